//! Flying a camera round a model: a temple, or the user's OBJ file.

use glam::{DAffine3, DVec2, DVec3, Vec2, dvec3, vec2, vec3};
use retrace_dos::{Pc, Profile};
use retrace_space::{Bounds, Camera, Controls, Lens, Material, Mesh, Paint, Ramp};

use super::paintbox::{Paintbox, WHITE};
use super::pilot::{self, KEY_SETTINGS, Pilot};
use super::stage::{HEIGHT, Stage, caption};
use super::studio::{DUSK, Studio};
use super::{model, shapes};
use crate::flat::controls::program;
use crate::{Demo, DemoError, Main, Setup, Variant};

pub const DEMO: Demo = Demo {
    name: "fly",
    about: "A camera with all six moves, round a temple or your own OBJ model.",
    keys: pilot::KEYS,
    settings: &pilot::settings::<{ 1 + KEY_SETTINGS }>(&[model::UP_SETTING]),
    opens: &["obj"],
    variants: &[Variant::new("", "It circles the model until you take the controls.", start)
        .on(Profile::Dx486)],
};

/// A shadow costs as much as its model, so a larger one goes without.
const MOST_TRIANGLES_WITH_SHADOW: usize = 20_000;

struct Piece {
    mesh: Mesh,
    ramp: Ramp,
    /// It is drawn once in each.
    places: Vec<DAffine3>,
}

fn start(setup: &Setup) -> Result<Main, DemoError> {
    let pilot = Pilot::new(setup)?;
    let mut paintbox = Paintbox::new();
    let studio = Studio::new(&mut paintbox);
    let pieces = match &setup.file {
        None => temple(&mut paintbox),
        Some(path) => on_the_floor(model::open(path, setup, &mut paintbox)?),
    };
    program(move |pc| fly(pc, pilot, &paintbox, &studio, &pieces))
}

fn fly(pc: &mut Pc, mut pilot: Pilot, paintbox: &Paintbox, studio: &Studio, pieces: &[Piece]) {
    let placed =
        || pieces.iter().flat_map(|piece| piece.places.iter().map(move |place| (piece, place)));
    let triangles: usize = placed().map(|(piece, _)| piece.mesh.triangles.len()).sum();
    let boxes = placed().filter_map(|(piece, place)| Some(piece.mesh.bounds()?.transformed(place)));
    let bounds =
        boxes.reduce(Bounds::union).unwrap_or(Bounds { min: DVec3::ZERO, max: DVec3::ONE });

    let (lens, controls) = (Lens::default(), Controls::for_model(&bounds));
    let mut camera = Camera::framing(&bounds, dvec3(-0.45, 1.0, -0.3), &lens);
    let mut stage = Stage::open(pc, paintbox);
    while stage.next(pc) {
        match pilot.read(pc, stage.step) {
            Some(input) => controls.fly(&mut camera, &input),
            None => camera.orbit(0.3 * stage.step, 0.0),
        }
        let renderer = &mut stage.renderer;
        renderer.look(&camera, &lens);
        // The lamp stays over the left shoulder, so that the side in view is the side that is lit.
        let axes = camera.axes();
        let shoulder = (axes.x_axis * -0.55 - axes.y_axis * 0.75).with_z(0.7);
        (renderer.light.towards, renderer.light.ambient) = (shoulder.as_vec3(), 0.25);
        studio.draw(renderer, &camera);
        for (piece, place) in placed() {
            // Exported models are often open, or wound the wrong way.
            renderer.draw_mesh(
                &piece.mesh,
                place,
                &Material::gouraud(Paint::Ramp(piece.ramp)).two_sided(),
            );
            if triangles <= MOST_TRIANGLES_WITH_SHADOW {
                studio.shadow(renderer, &piece.mesh, place, None);
            }
        }
        stage.show(pc, |canvas| {
            caption(canvas, (6, HEIGHT - 14), &format!("{triangles} triangles"), WHITE)
        });
    }
}

fn on_the_floor(parts: Vec<(Mesh, Ramp)>) -> Vec<Piece> {
    let lowest =
        parts.iter().filter_map(|(mesh, _)| mesh.bounds()).map(|it| it.min.z).fold(0.0, f64::min);
    let place = DAffine3::from_translation(DVec3::Z * (0.03 - lowest));
    parts.into_iter().map(|(mesh, ramp)| Piece { mesh, ramp, places: vec![place] }).collect()
}

/// Steps, a ring of columns and a dome, over a golden knot.
fn temple(paintbox: &mut Paintbox) -> Vec<Piece> {
    let marble = paintbox.ramp(64, &[DUSK, [112, 88, 116], [208, 180, 170], [255, 248, 228]]);
    let copper = paintbox.ramp(48, &[DUSK, [20, 92, 104], [56, 168, 150], [200, 250, 220]]);
    let gold = paintbox.ramp(48, &[DUSK, [150, 70, 24], [240, 170, 40], [255, 250, 210]]);

    let raised = |z: f64| DAffine3::from_translation(DVec3::Z * z);
    let ring = |z: f64| -> Vec<DAffine3> {
        let turns =
            (0..10).map(|n| DAffine3::from_rotation_z(f64::from(n) * std::f64::consts::TAU / 10.0));
        turns
            .map(|turn| turn * DAffine3::from_translation(DVec2::new(2.0, 0.0).extend(z)))
            .collect()
    };
    let steps =
        [(0.0, 0.45), (2.4, 0.45), (2.4, 0.3), (2.7, 0.3), (2.7, 0.15), (3.0, 0.15), (3.0, 0.0)];
    let beam =
        [(1.7, 0.4), (2.45, 0.4), (2.45, 0.3), (2.25, 0.25), (2.25, 0.0), (1.7, 0.0), (1.7, 0.4)];
    let column = [(0.24, 2.2), (0.14, 2.05), (0.17, 1.0), (0.18, 0.2), (0.25, 0.1), (0.25, 0.0)];
    let plinth = [(0.0, 0.4), (0.55, 0.4), (0.4, 0.3), (0.4, 0.1), (0.6, 0.0)];
    let dome = shapes::lathe(32, 8, |down| {
        Vec2::from_angle((1.0 - down) * std::f32::consts::FRAC_PI_2) * vec2(2.1, 1.1)
    });
    let finial = raised(4.3) * DAffine3::from_scale(DVec3::splat(0.2));
    let idol =
        raised(1.7) * DAffine3::from_rotation_x(1.5) * DAffine3::from_scale(DVec3::splat(0.85));
    [
        (turned(32, &steps), marble, vec![raised(0.0)]),
        (turned(12, &column), marble, ring(0.45)),
        (shapes::block(vec3(0.26, 0.26, 0.04)), marble, ring(2.65)),
        (turned(32, &beam), marble, vec![raised(2.68)]),
        (turned(16, &plinth), copper, vec![raised(0.45)]),
        (dome, copper, vec![raised(3.05)]),
        (shapes::ball(12, 6), gold, vec![finial]),
        (shapes::knot(72, 8), gold, vec![idol]),
    ]
    .map(|(mesh, ramp, places)| Piece { mesh, ramp, places })
    .into()
}

/// Turns an outline of straight lines, each point a radius and a height, on the lathe.
fn turned(sides: u32, outline: &[(f32, f32)]) -> Mesh {
    let rows = outline.len() as u32 - 1;
    let point = |down: f32| Vec2::from(outline[(down * rows as f32 + 0.5) as usize]);
    shapes::lathe(sides, rows, point).smoothed(35_f32.to_radians())
}
