//! The colour of the sky, and of a surface under it.

use fearless_simd::prelude::*;
use glam::Vec3;

use super::atlas::Atlas;
use super::lanes::{Lanes, Triple, saturate, word};
use crate::model::{Colour, Material};
use crate::schema::Kind;
use crate::world::World;

/// The entries in a gradient's table.
const STEPS: usize = 256;

/// A material, as places in the tables.
#[derive(Clone, Copy, Debug)]
pub(super) struct Finish {
    pub texture: Option<f32>,
    pub gradient: f32,
    pub shine: f32,
    pub tile: glam::Vec2,
}

/// Points of surfaces, as the eye sees them. The vectors have unit length.
#[derive(Clone, Copy)]
pub(super) struct Hit<S: Simd> {
    /// From the eye to the point.
    pub sight: Triple<S>,
    pub distance: Lanes<S>,
    pub normal: Triple<S>,
    /// The texture's value there.
    pub texel: Lanes<S>,
    pub gradient: Lanes<S>,
    pub shine: Lanes<S>,
    /// How much of the sun it sees, from 0 to 1.
    pub sunlit: Lanes<S>,
}

/// The sky, the sun and the materials of a scene.
#[derive(Debug)]
pub(super) struct Light {
    pub atlas: Atlas,
    pub sun: Vec3,
    /// Each material, and then the one for surfaces that have none.
    pub finishes: Vec<Finish>,
    /// The sky's gradient and then each material's: a colour, and how much of its light is its own.
    gradients: Vec<u32>,
    sunlight: Vec3,
    ambient: Vec3,
    clouds: Option<f32>,
    /// One over the distance at which fog hides everything.
    fog: f32,
}

impl Light {
    pub fn of(world: &World) -> Self {
        let (scene, environment) = (world.scene(), &world.scene().environment);
        let texture = |name: &str| world.find(Kind::Texture, name).map(Atlas::start);
        let mut gradients = Vec::new();
        let mut add_gradient = |stops: &[Colour], glow: &dyn Fn(f32) -> f32| {
            let places = (0..STEPS).map(|step| step as f32 / (STEPS - 1) as f32);
            gradients
                .extend(places.map(|at| word(Colour::blend(stops, at).extend(glow(at)).into())));
            (gradients.len() - STEPS) as f32
        };
        add_gradient(&environment.sky, &|_| 0.0);
        let finish = |material: &Material| {
            const GLOW_EDGE: f32 = 0.125;
            let Material { glow, shine, tile, .. } = *material;
            let texture = texture(&material.texture);
            let gradient = add_gradient(&material.colour, &|along| match texture {
                Some(_) => (along - 1.0 + glow * (1.0 + GLOW_EDGE)) / GLOW_EDGE,
                None => glow,
            });
            Finish { texture, gradient, shine, tile }
        };
        let finishes = scene.materials.iter().chain([&Material::default()]).map(finish).collect();
        Self {
            atlas: Atlas::of((0..).map_while(|texture| world.image(texture))),
            sun: environment.sun.normalize_or(Vec3::Z),
            finishes,
            gradients,
            sunlight: environment.sunlight.levels(),
            ambient: environment.ambient.levels(),
            clouds: texture(&environment.clouds),
            fog: if environment.fog > 0.0 { environment.fog.recip().min(f32::MAX) } else { 0.0 },
        }
    }

    pub fn finish(&self, material: Option<u8>) -> Finish {
        self.finishes[material.map_or(self.finishes.len() - 1, usize::from)]
    }

    /// How much of something at this distance is lost in the fog.
    pub fn fogginess(&self, distance: f32) -> f32 {
        glam::FloatExt::smoothstep(distance * self.fog, 0.0, 1.0)
    }

    #[inline(always)]
    fn gradient<S: Simd>(&self, start: Lanes<S>, along: Lanes<S>) -> (Triple<S>, Lanes<S>) {
        Triple::look_up(&self.gradients, start + saturate(along) * (STEPS - 1) as f32 + 0.5)
    }

    /// The sky's gradient where the sine of the elevation is `rise`. It changes fastest low down.
    #[inline(always)]
    fn sky_at<S: Simd>(&self, rise: Lanes<S>) -> Triple<S> {
        self.gradient(Lanes::splat(rise.simd, 0.0), saturate(rise).sqrt()).0
    }

    /// The air in some direction: the sky's gradient, and the glare round the sun.
    #[inline(always)]
    fn haze<S: Simd>(&self, simd: S, sight: Triple<S>) -> Triple<S> {
        let glare = squared(sight.dot(Triple::splat(simd, self.sun)), 3);
        self.sky_at(sight.z)
            + Triple::splat(simd, self.sunlight) * (0.16 * glare + 0.3 * squared(glare, 4))
    }

    /// The sky in some direction, with the sun and the clouds.
    #[inline(always)]
    pub fn sky<S: Simd>(&self, simd: S, sight: Triple<S>, time: f32) -> Triple<S> {
        const SUN_COSINE: f32 = 0.9992;
        const WIND: [f32; 2] = [0.006, 0.002];
        let disc = saturate((sight.dot(Triple::splat(simd, self.sun)) - SUN_COSINE) * 5000.0);
        let clear = self.haze(simd, sight) + Triple::splat(simd, self.sunlight + 0.3) * disc;
        let Some(clouds) = self.clouds else { return clear };
        let reach = 0.22 / (sight.z.abs() + 0.12);
        let uv = [sight.x * reach + WIND[0] * time, sight.y * reach + WIND[1] * time];
        let cover = self.atlas.sample(Lanes::splat(simd, clouds), uv, Lanes::splat(simd, 1.0));
        let thickness = saturate(2.5 * (cover - 0.5));
        let cloud = Triple::splat(simd, self.ambient * 0.9)
            + Triple::splat(simd, self.sunlight) * (1.0 - 0.45 * thickness);
        clear.lerp(cloud, 0.9 * thickness * saturate(7.0 * sight.z))
    }

    #[inline(always)]
    pub fn surface<S: Simd>(&self, simd: S, hit: Hit<S>) -> Triple<S> {
        let Hit { sight, normal, shine, sunlit, .. } = hit;
        let (sun, sunlight) = (Triple::splat(simd, self.sun), Triple::splat(simd, self.sunlight));
        let (paint, glow) = self.gradient(hit.gradient, hit.texel);
        let towards_sun = normal.dot(sun);
        // Ambient light leans towards the sky and the sun, so that shapes still read in shadow.
        let light = Triple::splat(simd, self.ambient)
            * (0.85 + 0.2 * normal.z + 0.15 * towards_sun)
            + sunlight * (saturate(towards_sun) * sunlit);
        let mut colour = paint * light.lerp(Triple::splat(simd, Vec3::ONE), glow);
        if shine.simd_gt(0.0).any_true() {
            let facing = sight.dot(normal);
            let bounce = sight - normal * (2.0 * facing);
            let grazing = 0.1 + 0.7 * squared(1.0 - facing.abs(), 2);
            let highlight = squared(bounce.dot(sun), 5) * sunlit * saturate(8.0 * towards_sun);
            colour = colour.lerp(self.sky_at(bounce.z.abs()), grazing * shine)
                + sunlight * (highlight * shine);
        }
        if self.fog > 0.0 {
            let share = saturate(hit.distance * self.fog);
            colour = colour.lerp(self.haze(simd, sight), share * share * (3.0 - 2.0 * share));
        }
        colour
    }
}

/// `value` squared so many times over, or as good as nothing if it is negative.
#[inline(always)]
fn squared<S: Simd>(value: Lanes<S>, times: u32) -> Lanes<S> {
    // Without the floor, high powers become subnormal, which is very slow.
    let mut power = value.max_precise(0.125);
    for _ in 0..times {
        power *= power;
    }
    power
}
