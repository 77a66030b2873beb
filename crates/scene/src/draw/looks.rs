//! Everything about a scene's appearance that its geometry does not change.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use glam::{Vec3, Vec3A};

use super::atlas::{AREA, Atlas};
use super::lanes::{LANES, Lanes, Triple};
use super::light::{Hit, Light};
use super::palette::Palette;
use crate::model::{Colour, Scene};
use crate::random::Random;
use crate::world::World;

/// How many colours of each kind the palette is fitted to.
const SKY: usize = 1600;
const SURFACES: usize = 6400;
const PARTICLES: usize = 1000;

#[derive(Debug)]
pub(crate) struct Looks {
    pub palette: Palette,
    pub(super) light: Light,
}

impl Looks {
    pub fn of(world: &World) -> Self {
        let light = Light::of(world);
        let colours = dispatch!(Level::new(), simd => likely_colours(simd, world.scene(), &light));
        Self { palette: Palette::fitted(colours), light }
    }

    /// Whether two scenes have the same looks.
    pub fn are_alike(a: &Scene, b: &Scene) -> bool {
        (&a.environment, &a.textures, &a.materials, &a.emitters)
            == (&b.environment, &b.textures, &b.materials, &b.emitters)
    }
}

/// Colours that the scene could show, from wherever it is seen.
#[inline(always)]
fn likely_colours<S: Simd>(simd: S, scene: &Scene, light: &Light) -> Vec<Vec3A> {
    let mut random = Random::new(0, 0);
    let mut rows = vec![[[0.0; 4]; LANES]; (SKY + SURFACES) / LANES];
    let (sky, surfaces) = rows.split_at_mut(SKY / LANES);
    for (nth, rows) in sky.iter_mut().enumerate() {
        // The sky changes fastest round the sun and near the horizon, so most looks go there.
        let (sight, unused) = Triple::load(
            simd,
            &draw(&mut random, |random| {
                let aim =
                    if nth % 3 == 0 { light.sun * (1.0 + 9.0 * random.unit()) } else { Vec3::ZERO };
                let sight = aim + random.direction();
                (sight.with_z(sight.z.abs() * if nth % 3 == 1 { random.unit() } else { 1.0 }), 0.0)
            }),
        );
        light.sky(simd, sight, 0.0).store(unused, rows);
    }
    for (rows, finish) in surfaces.iter_mut().zip(light.finishes.iter().cycle()) {
        let (sight, distance) = Triple::load(
            simd,
            &draw(&mut random, |random| {
                let sight = random.direction() * Vec3::new(1.0, 1.0, 0.4);
                (sight, random.unit() * random.unit() * scene.environment.fog)
            }),
        );
        let (normal, sunlit) = Triple::load(
            simd,
            &draw(&mut random, |random| {
                (random.direction() + light.sun * 0.7, (3.0 * random.unit() - 0.7).clamp(0.0, 1.0))
            }),
        );
        let uv = [(); 2].map(|()| [(); LANES].map(|()| random.unit()));
        let texel = light.atlas.sample(
            Lanes::splat(simd, finish.texture.unwrap_or(Atlas::WHITE)),
            [Lanes::load_array(simd, uv[0]), Lanes::load_array(simd, uv[1])],
            Lanes::splat(simd, if finish.texture.is_some() { 4.0 } else { AREA as f32 }),
        );
        let (gradient, shine) =
            (Lanes::splat(simd, finish.gradient), Lanes::splat(simd, finish.shine));
        light
            .surface(simd, Hit { sight, distance, normal, texel, gradient, shine, sunlit })
            .store(distance, rows);
    }

    let mut colours: Vec<Vec3A> =
        rows.as_flattened().iter().map(|row| Vec3A::from_slice(row)).collect();
    for emitter in scene.emitters.iter().cycle().take(PARTICLES) {
        let behind = colours[(random.unit() * (SKY + SURFACES) as f32) as usize];
        let colour = Vec3A::from(Colour::blend(&emitter.colour, random.unit()));
        let strength = random.unit();
        colours.push(if emitter.smoke {
            behind.lerp(colour, strength)
        } else {
            behind * random.unit() + colour * (2.0 * strength * strength)
        });
    }
    colours
}

/// A random direction and a random number for each lane.
fn draw(random: &mut Random, one: impl Fn(&mut Random) -> (Vec3, f32)) -> [[f32; 4]; LANES] {
    [(); LANES]
        .map(|()| one(random))
        .map(|(way, number)| way.normalize_or(Vec3::Z).extend(number).into())
}
