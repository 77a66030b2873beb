//! Particles and stars on the screen: soft discs, blended before the colours are dithered.

use std::ops::Range;

use glam::{DVec3, Vec2, Vec3A, Vec4};
use retrace_space::View;

use crate::random::Random;
use crate::world::World;

/// The least radius that cannot fall between pixels.
const LEAST_RADIUS: f32 = 0.9;
/// Stars are put this far away.
const FIRMAMENT: f64 = 1e12;

/// A pixel before it is dithered: red, green, blue and depth.
pub(super) type Dot = [f32; 4];

pub(super) struct Sprite {
    centre: Vec2,
    radius: f32,
    depth: f32,
    colour: Vec3A,
    strength: f32,
    smoke: bool,
}

impl Sprite {
    /// The stars and particles in view, furthest first.
    pub fn all(world: &World, view: &View, eye: DVec3, size: Vec2, time: f32) -> Vec<Self> {
        let mut sprites = Vec::new();
        let mut add = |place: DVec3, width: f32, colour: Vec3A, strength: f32, smoke: bool| {
            let Some(seen) = view.project(place) else { return };
            let (centre, depth) = (seen.pixel.as_vec2(), seen.depth as f32);
            let exact = width / 2.0 * view.scale().y as f32 / depth;
            // The cap bounds the work when the camera flies through a cloud of them.
            let radius = exact.clamp(LEAST_RADIUS, (size.y / 8.0).max(LEAST_RADIUS));
            if centre.cmpgt(Vec2::splat(-radius)).all() && centre.cmplt(size + radius).all() {
                let strength = strength * (exact / radius).min(radius / exact).max(0.0);
                sprites.push(Self { centre, radius, depth, colour, strength, smoke });
            }
        };
        let environment = &world.scene().environment;
        let mut random = Random::new(0, 1);
        for _ in 0..environment.stars {
            let (direction, magnitude, warmth) = (random.direction(), random.unit(), random.unit());
            let colour = Vec3A::new(0.7, 0.8, 1.0).lerp(Vec3A::new(1.0, 0.9, 0.75), warmth);
            // Fog is thickest at the horizon, and hides the stars there.
            let clearness =
                if environment.fog > 0.0 { (3.0 * direction.z).clamp(0.0, 1.0) } else { 1.0 };
            let width = 2.2 * FIRMAMENT / view.scale().y;
            let strength = (0.15 + magnitude * magnitude * magnitude) * clearness;
            add(eye + direction.as_dvec3() * FIRMAMENT, width as f32, colour, strength, false);
        }
        for particle in world.particles(time) {
            let place = particle.position.as_dvec3();
            let clearness = 1.0 - world.looks().light.fogginess(place.distance(eye) as f32);
            let strength = particle.strength * clearness * if particle.smoke { 0.5 } else { 1.0 };
            add(place, particle.size, particle.colour.into(), strength, particle.smoke);
        }
        sprites.sort_by(|a, b| b.depth.total_cmp(&a.depth));
        sprites
    }

    /// Draws the part of the sprite that is in `rows`, whose dots are `band`.
    pub fn blend(&self, band: &mut [Dot], rows: Range<usize>, width: usize) {
        let covered = |middle: f32, within: Range<usize>| {
            let [first, end] =
                [middle - self.radius, middle + self.radius].map(|it| (it + 0.5) as usize);
            first.max(within.start)..end.min(within.end)
        };
        let per_area = (self.radius * self.radius).recip();
        for y in covered(self.centre.y, rows.clone()) {
            for x in covered(self.centre.x, 0..width) {
                let dot = &mut band[(y - rows.start) * width + x];
                let pixel = Vec2::new(x as i32 as f32, y as i32 as f32) + 0.5;
                let within = 1.0 - pixel.distance_squared(self.centre) * per_area;
                if within > 0.0 && self.depth < dot[3] {
                    let colour = Vec3A::from_vec4(Vec4::from(*dot));
                    let covered = if self.smoke { colour } else { Vec3A::ZERO };
                    let added = (self.colour - covered) * (within * within * self.strength);
                    *dot = (colour + added).extend(dot[3]).into();
                }
            }
        }
    }
}
