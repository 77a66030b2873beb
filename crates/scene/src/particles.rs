//! Particles, as a function of time alone: any moment can be drawn without running up to it.

use glam::{Affine3A, Vec3};

use crate::model::{Colour, Emitter};
use crate::random::Random;
use crate::schema::Kind;
use crate::world::World;

/// One particle at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Particle {
    /// Where it is.
    pub position: Vec3,
    /// How wide it is.
    pub size: f32,
    /// Its red, green and blue, from 0 to 1.
    pub colour: Vec3,
    /// How much of it is left, from 0 to 1.
    pub strength: f32,
    /// Whether it covers what is behind it, instead of adding light.
    pub smoke: bool,
}

impl World {
    /// Every particle that is alive at `time`.
    pub fn particles(&self, time: f32) -> Vec<Particle> {
        let mut particles = Vec::new();
        for (seed, emitter) in (0..).zip(&self.scene().emitters) {
            let parent = self.find(Kind::Object, &emitter.parent);
            let carrier =
                |time: f32| parent.map_or(Affine3A::IDENTITY, |it| self.place(it, Some(time)));
            particles.extend(
                (0..emitter.count).filter_map(|slot| emitter.particle(seed, slot, time, carrier)),
            );
        }
        particles
    }
}

impl Emitter {
    /// Each of the `count` slots holds one particle after another. This is the one there at `time`.
    fn particle(
        &self,
        seed: u64,
        slot: u32,
        time: f32,
        carrier: impl Fn(f32) -> Affine3A,
    ) -> Option<Particle> {
        let delay = if self.burst { 0.0 } else { slot as f32 / self.count as f32 };
        let lives = (time - self.start) / self.life - delay;
        let generation = lives.floor();
        let (spent, age) = (lives - generation, (lives - generation) * self.life);
        let in_full_flow = self.start == 0.0 && !self.burst;
        if generation < 0.0 && !in_full_flow || time - age >= self.end {
            return None;
        }
        let mut random = Random::new(seed << 32 | u64::from(slot), generation as i32 as u64);
        let place = carrier(time - age);
        let birthplace = place.transform_point3(self.position + self.area * random.in_cube());
        // The fourth root keeps most near the full speed, so that a burst is a shell.
        let scatter = random.direction() * self.scatter * random.unit().sqrt().sqrt();
        let velocity = place.transform_vector3(self.velocity) + scatter;
        Some(Particle {
            position: birthplace + (velocity + self.gravity * (age / 2.0)) * age,
            size: self.size * (1.0 + (self.growth - 1.0) * spent),
            colour: Colour::blend(&self.colour, spent),
            strength: (spent * 16.0).min(1.0) * (1.0 - spent * spent),
            smoke: self.smoke,
        })
    }
}
