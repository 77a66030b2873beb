//! The colour of the sky and of a lit surface, and the palette that those call for.

use std::sync::Arc;

use glam::{Vec2, Vec3A, Vec3Swizzles, Vec4, Vec4Swizzles};

use super::palette::Palette;
use crate::model::{Colour, Material, Scene};
use crate::random::Random;
use crate::texture::Image;
use crate::world::World;

/// Everything about a scene's appearance that its geometry does not change.
#[derive(Debug)]
pub(crate) struct Looks {
    pub palette: Palette,
    pub light: Light,
    /// Each material, and then the one for surfaces that have none.
    finishes: Vec<Finish>,
}

impl Looks {
    pub fn of(world: &World) -> Self {
        let scene = world.scene();
        let materials = scene.materials.iter().cloned().chain([Material::default()]);
        let finishes: Vec<Finish> =
            materials.map(|material| Finish::of(&material, world)).collect();
        let light = Light::of(world);
        Self { palette: Palette::fitted(likely_colours(scene, &light, &finishes)), light, finishes }
    }

    /// Whether two scenes have the same looks.
    pub fn are_alike(a: &Scene, b: &Scene) -> bool {
        (&a.environment, &a.textures, &a.materials, &a.emitters)
            == (&b.environment, &b.textures, &b.materials, &b.emitters)
    }

    pub fn finish(&self, material: Option<u8>) -> &Finish {
        &self.finishes[material.map_or(self.finishes.len() - 1, usize::from)]
    }
}

/// A gradient as a table.
#[derive(Debug)]
struct Gradient(Box<[Vec4; 256]>);

impl Gradient {
    /// The fourth component of each entry is `extra` of its place.
    fn of(stops: &[Colour], extra: impl Fn(f32) -> f32) -> Self {
        let entry = |along: f32| Colour::blend(stops, along).extend(extra(along));
        Self(Box::new(std::array::from_fn(|index| entry(index as f32 / 255.0))))
    }

    #[inline(always)]
    fn at(&self, along: f32) -> Vec4 {
        self.0[usize::from((along * 255.0 + 0.5) as u8)]
    }
}

/// A material, ready to draw with.
#[derive(Debug)]
pub(crate) struct Finish {
    pub image: Option<Arc<Image>>,
    pub tile: Vec2,
    /// The colour of each texture value, and how much of its light is its own.
    gradient: Gradient,
    shine: f32,
}

impl Finish {
    fn of(material: &Material, world: &World) -> Self {
        const GLOW_EDGE: f32 = 0.125;
        let threshold = 1.0 - material.glow * (1.0 + GLOW_EDGE);
        let image = world.image_named(&material.texture).cloned();
        let glow = |along: f32| match image {
            Some(_) => ((along - threshold) / GLOW_EDGE).clamp(0.0, 1.0),
            None => material.glow,
        };
        let gradient = Gradient::of(&material.colour, glow);
        Self { image, tile: material.tile, gradient, shine: material.shine }
    }
}

/// A point of a surface, as the eye sees it. The vectors have unit length.
#[derive(Clone, Copy)]
pub(super) struct Hit {
    /// From the eye to the point.
    pub sight: Vec3A,
    pub distance: f32,
    pub normal: Vec3A,
    /// The texture's value there.
    pub texel: f32,
    /// How much of the sun it sees, from 0 to 1.
    pub sunlit: f32,
}

/// The sky and the sun.
#[derive(Debug)]
pub(crate) struct Light {
    pub sun: Vec3A,
    sunlight: Vec3A,
    ambient: Vec3A,
    sky: Gradient,
    clouds: Option<Arc<Image>>,
    /// One over the distance at which fog hides everything.
    fog: f32,
}

impl Light {
    fn of(world: &World) -> Self {
        let environment = &world.scene().environment;
        Self {
            sun: environment.sun.normalize_or(glam::Vec3::Z).into(),
            sunlight: environment.sunlight.levels().into(),
            ambient: environment.ambient.levels().into(),
            sky: Gradient::of(&environment.sky, |_| 0.0),
            clouds: world.image_named(&environment.clouds).cloned(),
            fog: if environment.fog > 0.0 { environment.fog.recip() } else { 0.0 },
        }
    }

    /// The air in some direction: the sky's gradient, and the glare round the sun.
    #[inline(always)]
    fn haze(&self, sight: Vec3A) -> Vec3A {
        let glare = squared(sight.dot(self.sun).max(0.0), 3);
        let gradient = Vec3A::from_vec4(self.sky.at(sight.z.max(0.0).sqrt()));
        gradient + self.sunlight * (0.16 * glare + 0.3 * squared(glare, 4))
    }

    /// The sky in some direction, with the sun and the clouds.
    #[inline(always)]
    pub(super) fn sky(&self, sight: Vec3A, time: f32) -> Vec3A {
        const SUN_COSINE: f32 = 0.9992;
        const WIND: Vec2 = Vec2::new(0.006, 0.002);
        let disc = ((sight.dot(self.sun) - SUN_COSINE) * 5000.0).clamp(0.0, 1.0);
        let clear = self.haze(sight) + (self.sunlight + 0.3) * disc;
        let Some(clouds) = self.clouds.as_ref().filter(|_| sight.z > 0.0) else { return clear };
        let cover = clouds.sample(sight.xy() * (0.22 / (sight.z + 0.12)) + WIND * time);
        let thickness = (2.5 * (cover - 0.5)).clamp(0.0, 1.0);
        let cloud = self.ambient * 0.9 + self.sunlight * (1.0 - 0.45 * thickness);
        clear.lerp(cloud, thickness * (6.0 * sight.z).min(0.9))
    }

    /// How much of something at this distance is lost in the fog.
    #[inline(always)]
    pub(super) fn fogginess(&self, distance: f32) -> f32 {
        let share = (distance * self.fog).min(1.0);
        share * share * (3.0 - 2.0 * share)
    }

    #[inline(always)]
    pub(super) fn surface(&self, finish: &Finish, hit: Hit) -> Vec3A {
        let Hit { sight, normal, .. } = hit;
        let paint = finish.gradient.at(hit.texel);
        let towards_sun = normal.dot(self.sun);
        // Ambient light leans towards the sky and the sun, so that shapes still read in shadow.
        let light = self.ambient * (0.85 + 0.2 * normal.z + 0.15 * towards_sun)
            + self.sunlight * (towards_sun.max(0.0) * hit.sunlit);
        let mut colour = Vec3A::from(paint.xyz()) * light.lerp(Vec3A::ONE, paint.w);
        if finish.shine > 0.0 {
            let facing = sight.dot(normal);
            let bounce = sight - 2.0 * facing * normal;
            let grazing = 0.1 + 0.7 * squared(1.0 - facing.abs(), 2);
            let highlight = squared(bounce.dot(self.sun).max(0.0), 5) * hit.sunlit;
            let mirrored = Vec3A::from_vec4(self.sky.at(bounce.z.abs().sqrt()));
            colour = colour.lerp(mirrored, grazing * finish.shine)
                + self.sunlight * (highlight * finish.shine);
        }
        if self.fog > 0.0 {
            colour = colour.lerp(self.haze(sight), self.fogginess(hit.distance));
        }
        colour
    }
}

/// `value` squared so many times over.
#[inline(always)]
fn squared(value: f32, times: u32) -> f32 {
    // Without the floor, high powers become subnormal, which is very slow.
    (0..times).fold(value.max(0.1), |power, _| power * power)
}

/// Colours that the scene could show, from wherever it is seen.
fn likely_colours(scene: &Scene, light: &Light, finishes: &[Finish]) -> Vec<Vec3A> {
    const SKY: usize = 1500;
    const SURFACES: usize = 6000;
    const PARTICLES: usize = 1000;
    let mut random = Random::new(0, 0);
    let mut colours = Vec::new();
    for nth in 0..SKY {
        // A third of the looks are towards the sun, where the sky changes fastest.
        let aim = if nth % 3 == 0 { light.sun * (1.0 + 9.0 * random.unit()) } else { Vec3A::ZERO };
        let sight = aim + Vec3A::from(random.direction());
        let sight = sight.with_z(sight.z.abs() * if nth % 3 == 1 { random.unit() } else { 1.0 });
        colours.push(light.sky(sight.normalize_or(Vec3A::Z), 0.0));
    }
    for finish in finishes.iter().cycle().take(SURFACES) {
        let (sight, normal) = (Vec3A::from(random.direction()), Vec3A::from(random.direction()));
        let uv = random.in_cube().xy();
        let hit = Hit {
            sight: sight.with_z(sight.z * 0.4).normalize_or(Vec3A::Y),
            distance: random.unit() * random.unit() * scene.environment.fog,
            normal: (normal + light.sun * 0.7).normalize_or(Vec3A::Z),
            texel: finish.image.as_ref().map_or(1.0, |image| image.sample(uv)),
            sunlit: (3.0 * random.unit() - 0.7).clamp(0.0, 1.0),
        };
        colours.push(light.surface(finish, hit));
    }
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
