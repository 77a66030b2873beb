//! Random numbers that are the same on every host and in every release.

use glam::Vec3;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

/// A stream of numbers, chosen by a seed.
pub(crate) struct Random(Pcg32);

impl Random {
    pub fn new(seed: u64, stream: u64) -> Self {
        // Nearby seeds begin alike in PCG, so they are spread out first.
        let spread = (seed ^ stream.rotate_left(32)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        Self(Pcg32::new(spread ^ (spread >> 29), stream))
    }

    /// From 0 up to 1.
    pub fn unit(&mut self) -> f32 {
        (self.0.next_u32() >> 8) as f32 / (1 << 24) as f32
    }

    /// A point in the unit cube about the origin.
    pub fn in_cube(&mut self) -> Vec3 {
        Vec3::new(self.unit(), self.unit(), self.unit()) - 0.5
    }

    /// A unit vector, any as likely as another.
    pub fn direction(&mut self) -> Vec3 {
        loop {
            let point = self.in_cube();
            if (1e-4..0.25).contains(&point.length_squared()) {
                return point.normalize();
            }
        }
    }
}
