//! A sprite steered by its world matrix alone, after Henry Fortuna's tutorial.
//!
//! The matrix is on the screen. Each of its first three columns is one of the sprite's axes, and is
//! written in the colour that the axis is drawn in.

use std::f32::consts::TAU;

use glam::{DVec3, Vec2, Vec3, dvec3, vec2};
use retrace_dos::gfx::Canvas;
use retrace_dos::{Pc, Profile};
use retrace_space::Action::{self, *};
use retrace_space::{Camera, Controls, Input, Lens, Material, Paint, Pose, Ramp, Texture};

use super::paintbox::{AXIS_COLOURS, BLACK, Paintbox, WHITE};
use super::pilot::{self, KEY_SETTINGS, Pilot};
use super::shapes;
use super::stage::{Stage, caption, centred, pixel};
use super::studio::Studio;
use crate::flat::controls::program;
use crate::{Demo, Variant};

pub const DEMO: Demo = Demo {
    name: "walker",
    about: "A sprite that moves along and turns about its own axes, with its world matrix in view.",
    keys: pilot::KEYS,
    settings: &pilot::settings::<KEY_SETTINGS>(&[]),
    variants: &[Variant::new("", "Walking adds the green column to the white one.", |setup| {
        let pilot = Pilot::new(setup)?;
        program(|pc| walker(pc, pilot))
    })
    .on(Profile::Dx486)],
    ..Demo::PLAIN
};

/// What the sprite does by itself, and for how many seconds. It ends as it began.
const ROUTINE: [(&[Action], f64); 9] = [
    (&[Forward], 2.0),
    (&[Forward, PitchUp], 4.0),
    (&[Forward], 1.0),
    (&[Forward, TurnLeft], 2.0),
    (&[Climb], 0.5),
    (&[RollRight], 4.0),
    (&[Descend], 0.5),
    (&[Forward], 3.0),
    (&[Forward, TurnLeft], 2.0),
];

const STRIDE_FRAMES: usize = 12;

fn walker(pc: &mut Pc, mut pilot: Pilot) {
    let mut paintbox = Paintbox::new();
    let studio = Studio::new(&mut paintbox);
    let outfit = Outfit::new(&mut paintbox);
    let frames: [Texture; STRIDE_FRAMES] =
        std::array::from_fn(|frame| outfit.draw(frame as f32 / STRIDE_FRAMES as f32));
    // The figure is seen from its right, so the picture's right is its forward.
    let sprite = shapes::panel(Vec3::ZERO, Vec3::Y, Vec3::Z);

    let controls = Controls::with_speed(1.6);
    let (mut pose, mut strides) = (start(), 0.0_f64);
    let mut watched = pose.position;
    let mut stage = Stage::open(pc, &paintbox);
    while stage.next(pc) {
        let before = pose.position;
        match pilot.read(pc, stage.step) {
            Some(input) => controls.steer(&mut pose, &input),
            None => pose = routine(&controls, stage.time),
        }
        pose.position.z = pose.position.z.max(start().position.z);
        strides += (pose.position - before).dot(pose.axes().y_axis) / 1.6;
        let frame =
            &frames[(strides.rem_euclid(1.0) * STRIDE_FRAMES as f64) as usize % STRIDE_FRAMES];

        watched = pose.position.lerp(watched, libm::exp(-2.5 * stage.step));
        let camera = Camera::new(watched + dvec3(4.0, 2.3, 1.1), watched + DVec3::Z * 0.55);
        let renderer = &mut stage.renderer;
        renderer.light.towards = Vec3::new(0.7, -0.5, 0.8);
        renderer.look(&camera, &Lens::default());
        studio.draw(renderer, &camera);
        renderer.draw_mesh(
            &sprite,
            &pose.matrix(),
            &Material::flat(Paint::Texture(frame)).two_sided(),
        );
        studio.shadow(renderer, &sprite, &pose.matrix(), Some(frame));

        let mut labels = Vec::new();
        for (axis, (name, colour)) in ["x", "y", "z"].into_iter().zip(AXIS_COLOURS).enumerate() {
            let along = |length: f64| pose.position + pose.axes().col(axis) * length;
            renderer.draw_line(pose.position, along(1.25), colour);
            renderer.draw_point(along(1.25), 0.08, colour);
            labels.extend(
                renderer
                    .view()
                    .project(along(1.45))
                    .map(|at| (pixel(at.pixel - 3.0), name, colour)),
            );
        }
        stage.show(pc, |canvas| {
            labels.iter().for_each(|&(at, name, colour)| caption(canvas, at, name, colour));
            write_matrix(canvas, &pose);
        });
    }
}

/// Standing on the floor.
fn start() -> Pose {
    Pose::at(DVec3::Z * 0.97)
}

fn routine(controls: &Controls, time: f64) -> Pose {
    let mut left = time % ROUTINE.iter().map(|(_, seconds)| seconds).sum::<f64>();
    let mut pose = start();
    for (held, seconds) in ROUTINE {
        let seconds = seconds.min(left);
        controls.steer(&mut pose, &Input { held: held.to_vec(), seconds, ..Input::default() });
        left -= seconds;
    }
    pose
}

fn write_matrix(canvas: &mut Canvas, pose: &Pose) {
    let columns = pose.matrix().to_cols_array_2d();
    let inks = AXIS_COLOURS.into_iter().chain([WHITE]);
    let headings = ["right", "forward", "up", "place"];
    for (x, ((column, ink), heading)) in
        (52..).step_by(72).zip(columns.iter().zip(inks).zip(headings))
    {
        centred(canvas, (x, 4), heading, ink);
        for (y, value) in (16..).step_by(10).zip(column) {
            // Adding zero turns -0.00 into 0.00.
            centred(canvas, (x, y), &format!("{:+.2}", (value * 100.0).round() / 100.0 + 0.0), ink);
        }
    }
}

struct Outfit {
    skin: Ramp,
    coat: Ramp,
    trousers: Ramp,
    leather: Ramp,
}

/// A rounded stick: its ends, its radius, and its colours.
type Limb = (Vec2, Vec2, f32, Ramp);

impl Outfit {
    fn new(paintbox: &mut Paintbox) -> Self {
        Self {
            skin: paintbox.ramp(16, &[[110, 50, 40], [226, 150, 110], [255, 224, 190]]),
            coat: paintbox.ramp(16, &[[80, 24, 24], [230, 110, 30], [255, 214, 110]]),
            trousers: paintbox.ramp(16, &[[12, 28, 60], [26, 120, 150], [130, 220, 220]]),
            leather: paintbox.ramp(16, &[[16, 10, 16], [86, 48, 30], [176, 120, 70]]),
        }
    }

    /// The figure, some part of the way through a stride, in 64x64 texels.
    fn draw(&self, stride: f32) -> Texture {
        let limbs = self.limbs(stride);
        let mut texture = Texture::from_fn(64, 64, |x, y| {
            let at = vec2(x as f32, y as f32) + 0.5;
            let shade = |&(from, to, radius, ramp): &Limb| {
                let along =
                    ((at - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0);
                let out = (at - from.lerp(to, along)) / radius;
                let light = 0.75 + out.dot(vec2(0.25, -0.25)) - 0.3 * out.length_squared();
                (out.length_squared() <= 1.0).then(|| ramp.shade(light))
            };
            limbs.iter().rev().find_map(shade).unwrap_or(BLACK)
        });
        texture.transparent = Some(BLACK);
        texture
    }

    /// The figure's parts, the farthest first.
    fn limbs(&self, stride: f32) -> Vec<Limb> {
        let Self { skin, coat, trousers, leather } = *self;
        let hanging =
            |forward: f32, length: f32| Vec2::from_angle(-forward).rotate(Vec2::Y) * length;
        let beat = Vec2::from_angle(stride * TAU);
        let hip = vec2(31.0, 36.0 + 2.5 * beat.y * beat.y);
        let at = |x, y| hip + vec2(x, y);
        let side = |beat: Vec2, light: f32| {
            let dimmed = |ramp: Ramp| Ramp::new(ramp.first, ramp.shade(light));
            let (thigh, swing) = (0.12 + 0.5 * beat.y, -0.7 * beat.y);
            let knee = hip + hanging(thigh, 12.0);
            let shin = thigh - 0.15 - 0.85 * beat.x.max(0.0);
            let ankle = knee + hanging(shin, 12.0);
            let (shoulder, elbow) = (at(1.0, -15.0), at(1.0, -15.0) + hanging(swing, 8.0));
            let wrist = elbow + hanging(swing + 0.7, 7.0);
            [
                (knee, ankle, 2.8, dimmed(trousers)),
                (hip, knee, 3.6, dimmed(trousers)),
                (ankle, ankle + hanging(shin + 1.5, 5.0), 2.4, dimmed(leather)),
                (wrist, wrist + hanging(swing + 0.7, 2.0), 2.2, dimmed(skin)),
                (elbow, wrist, 2.3, dimmed(coat)),
                (shoulder, elbow, 2.8, dimmed(coat)),
            ]
        };
        let body = [
            (at(-6.0, -13.0), at(-6.5, -7.0), 4.2, leather),
            (at(1.0, -14.0), at(0.0, -3.0), 5.2, coat),
            (at(2.0, -25.0), at(2.5, -23.5), 5.2, skin),
            (at(7.5, -23.5), at(8.0, -23.0), 1.3, skin),
            (at(5.0, -25.0), at(5.0, -24.5), 0.8, Ramp::new(leather.first, leather.first)),
            (at(0.5, -31.0), at(3.0, -31.0), 3.6, leather),
            (at(-5.5, -27.5), at(10.0, -28.5), 1.2, leather),
        ];
        [&side(-beat, 0.6)[..], &body, &side(beat, 1.0)].concat()
    }
}
