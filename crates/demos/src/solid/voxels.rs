//! A world of coloured points, a million million units from the origin: an island with balloons
//! over it, or the user's model.

use std::f32::consts::PI;
use std::path::Path;

use glam::{DAffine3, DVec2, DVec3, Vec2, Vec3, dvec3, vec2};

use retrace_assets::VoxelModel;
use retrace_dos::{Pc, Profile};
use retrace_space::voxel::{self, Cloud, Voxel};
use retrace_space::{Bounds, Camera, Controls, Lens, Light, Mesh, Pose, Ramp};

use super::island::{self, DEEP_SEA, Ground, SUN};
use super::paintbox::{Paintbox, WHITE};
use super::pilot::{self, KEY_SETTINGS, Pilot};
use super::stage::{HEIGHT, Stage, caption};
use super::{model, shapes};
use crate::flat::controls::program;
use crate::flat::dice::{SEED, seed};
use crate::flat::file;
use crate::{Demo, DemoError, Main, Setup, Variant};

pub const DEMO: Demo = Demo {
    name: "voxels",
    about: "A million coloured points, or your own MagicaVoxel model, far from the origin.",
    keys: pilot::KEYS,
    settings: &pilot::settings::<{ 3 + KEY_SETTINGS }>(&[
        SEED,
        ("mesh", "an OBJ file to turn into points and show"),
        model::UP_SETTING,
    ]),
    opens: &["vox"],
    variants: &[Variant::new("", "Fly close: the points grow, and leave no holes.", start)
        .on(Profile::Dx486)],
};

/// Where the world is. An `f32` could not tell apart places 65,536 units from here.
const FAR_AWAY: DVec3 = DVec3::new(1e12, -1e12, 0.0);

/// About how many points a user's model is made across.
const DETAIL: u16 = 320;

/// Each balloon's distance from the middle of the island, its bearing, and its height.
const FLEET: [(f64, f64, f64); 9] = [
    (430.0, 4.9, 190.0),
    (330.0, 4.0, 250.0),
    (380.0, 0.3, 150.0),
    (250.0, 2.0, 290.0),
    (480.0, 3.1, 130.0),
    (180.0, 5.9, 330.0),
    (520.0, 1.2, 270.0),
    (600.0, 2.4, 340.0),
    (560.0, 5.7, 90.0),
];

/// One use of a cloud.
struct Thing {
    cloud: usize,
    /// Centres and scales the cloud.
    fit: DAffine3,
    pose: Pose,
    /// Radians a second about the middle of the world.
    drift: f64,
}

struct World {
    paintbox: Paintbox,
    sky: Ramp,
    /// The colour below the horizon.
    below: u8,
    clouds: Vec<Cloud>,
    things: Vec<Thing>,
    camera: Camera,
    controls: Controls,
}

fn start(setup: &Setup) -> Result<Main, DemoError> {
    let pilot = Pilot::new(setup)?;
    let seed = seed(setup)?;
    let world = match (&setup.file, setup.settings.get("mesh")) {
        (Some(path), _) => World::of_model(|paintbox| open_vox(path, paintbox))?,
        (None, Some(path)) => {
            World::of_model(|paintbox| open_mesh(Path::new(path), setup, paintbox))?
        }
        (None, None) => World::island(seed),
    };
    program(|pc| voxels(pc, pilot, world))
}

fn voxels(pc: &mut Pc, mut pilot: Pilot, world: World) {
    let World { paintbox, sky, below, clouds, mut things, mut camera, controls } = world;
    let points: usize = things.iter().map(|thing| clouds[thing.cloud].len()).sum();
    let mut stage = Stage::open(pc, &paintbox);
    while stage.next(pc) {
        match pilot.read(pc, stage.step) {
            Some(input) => controls.fly(&mut camera, &input),
            None => camera.orbit(0.15 * stage.step, 0.0),
        }
        for thing in &mut things {
            // Carried round, but not turned, so that its light stays on the sun's side.
            let mut carried = thing.pose;
            carried.turn_about(FAR_AWAY, DVec3::Z, thing.drift * stage.step);
            thing.pose.position = carried.position;
        }
        let placed: Vec<_> =
            things.iter().map(|it| (&clouds[it.cloud], it.pose.matrix() * it.fit)).collect();
        stage.renderer.look(&camera, &Lens { near: 0.5, ..Lens::default() });
        stage.renderer.clear_to_sky(sky, below);
        stage.renderer.draw_clouds(&placed);
        stage.show(pc, |canvas| {
            caption(canvas, (6, HEIGHT - 24), &format!("{points} points"), WHITE);
            caption(canvas, (6, HEIGHT - 14), &format!("x {:.2}", camera.location.x), WHITE);
        });
    }
}

impl World {
    fn island(seed: u64) -> Self {
        let mut paintbox = Paintbox::new();
        let sky =
            paintbox.ramp(32, &[[214, 224, 230], [140, 186, 232], [84, 142, 220], [50, 100, 196]]);
        let below = paintbox.ramp(1, &[DEEP_SEA]).first;
        let ground = Ground::new(&mut paintbox);
        let [red, yellow, white, violet] =
            [[255, 70, 56], [255, 214, 60], [255, 250, 240], [170, 96, 240]]
                .map(|silk| paintbox.ramp(20, &[[24, 20, 56], silk]));

        let liveries = [[red, white], [yellow, red], [violet, yellow]];
        let (land, balloons) = rayon::join(|| ground.raise(seed), || liveries.map(balloon));

        let middle = (island::SIDE / 2) as f64;
        let fit = DAffine3::from_translation(dvec3(-middle, -middle, 0.0));
        let mut things: Vec<Thing> = (0..land.len())
            .map(|cloud| Thing { cloud, fit, pose: Pose::at(FAR_AWAY), drift: 0.0 })
            .collect();
        things.extend(FLEET.into_iter().enumerate().map(|(index, (radius, bearing, height))| {
            let livery = index % balloons.len();
            Thing {
                cloud: land.len() + livery,
                fit: bounds(&balloons[livery]).fit(100.0),
                pose: Pose::at(FAR_AWAY + (DVec2::from_angle(bearing) * radius).extend(height)),
                drift: -20.0 / radius,
            }
        }));
        let clouds = land.into_iter().chain(balloons).collect();
        let camera =
            Camera::new(FAR_AWAY + dvec3(-120.0, -700.0, 240.0), FAR_AWAY + DVec3::Z * 70.0);
        Self {
            paintbox,
            sky,
            below,
            clouds,
            things,
            camera,
            controls: Controls::with_speed(middle / 4.0),
        }
    }

    fn of_model(
        open: impl FnOnce(&mut Paintbox) -> Result<Vec<Voxel>, DemoError>,
    ) -> Result<Self, DemoError> {
        let mut paintbox = Paintbox::new();
        let sky = paintbox.ramp(12, &[[44, 48, 68], [92, 104, 140], [52, 64, 108]]);
        let cloud = Cloud::new(&open(&mut paintbox)?);
        let pose = Pose::at(FAR_AWAY);
        let whole = bounds(&cloud).transformed(&pose.matrix());
        Ok(Self {
            paintbox,
            sky,
            below: sky.first,
            clouds: vec![cloud],
            things: vec![Thing { cloud: 0, fit: DAffine3::IDENTITY, pose, drift: 0.0 }],
            camera: Camera::framing(&whole, dvec3(0.45, 1.0, -0.45), &Lens::default()),
            controls: Controls::for_model(&whole),
        })
    }
}

fn bounds(cloud: &Cloud) -> Bounds {
    cloud.bounds().unwrap_or(Bounds { min: DVec3::ZERO, max: DVec3::ONE })
}

/// A hot-air balloon, sampled from a mesh, with gores in two colours.
fn balloon(silks: [Ramp; 2]) -> Cloud {
    const ENVELOPE: f32 = 0.8;
    let mesh = shapes::lathe(24, 20, |down| match down {
        ..=ENVELOPE => {
            let turn = Vec2::from_angle((0.5 - down / ENVELOPE * 0.95) * PI);
            let taper = turn.y.min(0.0).powi(2);
            vec2(turn.x * (1.0 - 0.3 * taper), turn.y - 0.35 * taper)
        }
        ..0.88 => vec2(0.02, -1.48),
        ..0.93 => vec2(0.15, -1.5),
        ..0.98 => vec2(0.13, -1.7),
        _ => vec2(0.0, -1.7),
    });
    let light = Light { ambient: 0.42, ..Light::default() };
    Cloud::new(&voxel::sample(&mesh, 128, |point| {
        let brightness = light.brightness(point.normal.dot(SUN));
        match point.uv.y {
            ..=ENVELOPE => silks[(point.uv.x * 12.0) as usize % 2].shade(brightness),
            _ => silks[0].shade(0.2),
        }
    }))
}

/// The light on a user's model. It cannot move, so it comes from two sides.
fn daylight(normal: Vec3) -> f32 {
    let lamp = |towards: Vec3| normal.dot(towards).max(0.0);
    0.44 + 0.58 * lamp(Vec3::new(-0.25, -0.6, 0.76)) + 0.25 * lamp(Vec3::new(0.45, 0.8, 0.4))
}

fn open_vox(path: &Path, paintbox: &mut Paintbox) -> Result<Vec<Voxel>, DemoError> {
    let model = file::open(path, VoxelModel::decode)?;
    let solid: Vec<Voxel> =
        model.cubes.iter().map(|&(cell, colour)| Voxel { cell: cell.into(), colour }).collect();

    let mut uses = model.colours.map(|colour| (colour, 0));
    solid.iter().for_each(|voxel| uses[usize::from(voxel.colour)].1 += 1);
    let ramps = paintbox.mix(&uses);
    let across = solid.iter().map(|voxel| voxel.cell.max_element()).fold(0, u16::max) + 1;
    Ok(voxel::skin(&solid, (DETAIL / across).min(32), |point| {
        ramps[usize::from(point.colour)]
            .shade(daylight(point.normal) * (0.4 + 0.6 * point.openness))
    }))
}

fn open_mesh(path: &Path, setup: &Setup, paintbox: &mut Paintbox) -> Result<Vec<Voxel>, DemoError> {
    // The parts are joined, so that they share one grid. A vertex's u says which it came from.
    let (mut whole, mut ramps) = (Mesh::default(), Vec::new());
    for (part, ramp) in model::open(path, setup, paintbox)? {
        let first = whole.positions.len() as u32;
        whole
            .triangles
            .extend(part.triangles.iter().map(|triangle| triangle.map(|vertex| first + vertex)));
        whole.positions.extend(part.positions);
        whole.normals.extend(part.normals);
        whole.uvs.resize(whole.positions.len(), vec2(ramps.len() as f32 + 0.5, 0.0));
        ramps.push(ramp);
    }
    Ok(voxel::sample(&whole, 2 * DETAIL, |point| {
        ramps[point.uv.x as usize].shade(daylight(point.normal))
    }))
}
