//! Three solids, filled in each of the three ways.

use glam::{DAffine3, DVec3, Vec3, dvec3};
use retrace_dos::{Pc, Profile};
use retrace_space::{Camera, Lens, Material, Mesh, Paint, Pose, Ramp, ShadeTable, Texture};

use super::paintbox::{Paintbox, WHITE};
use super::shapes;
use super::stage::{Stage, centred, pixel};
use super::studio::{DUSK, Studio};
use crate::flat::controls::program;
use crate::{Demo, Start, Variant};

pub const DEMO: Demo = Demo {
    name: "solids",
    about: "Filled polygons, with clipping, culling and a depth buffer.",
    variants: &[
        variant("all", "Flat, Gouraud and textured, side by side.", |_| {
            program(|pc| solids(pc, [Fill::Flat, Fill::Gouraud, Fill::Texture]))
        }),
        variant("flat", "Each face takes one entry of a ramp.", |_| {
            program(|pc| solids(pc, [Fill::Flat; 3]))
        }),
        variant("gouraud", "Light is blended between the corners, along a ramp.", |_| {
            program(|pc| solids(pc, [Fill::Gouraud; 3]))
        }),
        variant("texture", "A divide at each pixel keeps straight lines straight.", |_| {
            program(|pc| solids(pc, [Fill::Texture; 3]))
        }),
    ],
    ..Demo::PLAIN
};

const fn variant(name: &'static str, about: &'static str, start: Start) -> Variant {
    Variant::new(name, about, start).on(Profile::Dx486)
}

#[derive(Clone, Copy)]
enum Fill {
    Flat,
    Gouraud,
    Texture,
}

struct Solid {
    mesh: Mesh,
    size: f64,
    pose: Pose,
    /// The axis that it spins about, whose length is the rate.
    spin: DVec3,
    ramp: Ramp,
    texture: Texture,
}

fn solids(pc: &mut Pc, fills: [Fill; 3]) {
    let mut paintbox = Paintbox::new();
    let studio = Studio::new(&mut paintbox);
    let mut solids = make_solids(&mut paintbox);
    let shades = ShadeTable::from_ramps(&solids.each_ref().map(|solid| solid.ramp));

    let mut stage = Stage::open(pc, &paintbox);
    while stage.next(pc) {
        let mut camera = Camera::new(dvec3(0.0, -7.4, 2.4), DVec3::Z * 1.2);
        camera.orbit(0.3 * libm::sin(stage.time * 0.35), 0.0);
        let renderer = &mut stage.renderer;
        renderer.look(&camera, &Lens::default());
        studio.draw(renderer, &camera);

        let mut labels = Vec::new();
        for (solid, fill) in solids.iter_mut().zip(fills) {
            solid.pose.turn_local(solid.spin, solid.spin.length() * stage.step);
            let object = solid.pose.matrix() * DAffine3::from_scale(DVec3::splat(solid.size));
            let (name, material) = match fill {
                Fill::Flat => ("flat", Material::flat(Paint::Ramp(solid.ramp))),
                Fill::Gouraud => ("Gouraud", Material::gouraud(Paint::Ramp(solid.ramp))),
                Fill::Texture => {
                    ("texture", Material::gouraud(Paint::ShadedTexture(&solid.texture, &shades)))
                }
            };
            renderer.draw_mesh(&solid.mesh, &object, &material);
            studio.shadow(renderer, &solid.mesh, &object, None);
            let in_front = solid.pose.position.with_z(0.0) * 0.85 - DVec3::Y;
            labels.extend(renderer.view().project(in_front).map(|at| (pixel(at.pixel), name)));
        }
        stage.show(pc, |canvas| {
            labels.iter().for_each(|&(at, name)| centred(canvas, at, name, WHITE))
        });
    }
}

fn make_solids(paintbox: &mut Paintbox) -> [Solid; 3] {
    let teal =
        paintbox.ramp(48, &[DUSK, [10, 84, 110], [20, 160, 160], [90, 220, 200], [235, 255, 245]]);
    let gold =
        paintbox.ramp(64, &[DUSK, [110, 44, 30], [190, 100, 24], [245, 180, 50], [255, 250, 215]]);
    let wood = paintbox.ramp(48, &[DUSK, [104, 50, 36], [186, 116, 62], [250, 210, 140]]);
    let solid = |mesh, size, x, spin, ramp, texture| {
        let mut pose = Pose::at(dvec3(x, 0.0, 1.6));
        pose.turn_local(dvec3(1.0, 0.3, 0.5), 1.0);
        Solid { mesh, size, pose, spin, ramp, texture }
    };
    let checks = Texture::from_fn(16, 8, |x, y| [teal.last, gold.shade(0.6)][(x + y) % 2]);
    let stripes =
        Texture::from_fn(32, 32, |x, y| [gold.shade(0.9), teal.shade(0.6)][(2 * x + y) / 16 % 2]);
    [
        solid(shapes::ball(12, 7), 1.05, -2.7, dvec3(0.2, 0.1, 0.8), teal, checks),
        solid(shapes::knot(96, 10), 1.5, 0.0, dvec3(0.35, 0.5, 0.3), gold, stripes),
        solid(shapes::block(Vec3::ONE), 0.7, 2.7, dvec3(0.5, -0.2, -0.6), wood, crate_side(wood)),
    ]
}

/// Planks, inside a frame with a diagonal brace.
fn crate_side(wood: Ramp) -> Texture {
    Texture::from_fn(64, 64, |x, y| {
        let (from_edge, from_brace) = (x.min(63 - x).min(y.min(63 - y)), x.abs_diff(y));
        let grain = ((x * 7 + y / 9 * 3) % 5) as f32 * 0.025;
        wood.shade(match (from_edge, from_brace) {
            (0, _) => 0.55,
            (1..8, _) | (8.., 0..6) => 1.0 - grain,
            (8..10, _) | (_, 6..9) => 0.3,
            _ if x % 11 == 9 => 0.35,
            _ => 0.75 - grain,
        })
    })
}
