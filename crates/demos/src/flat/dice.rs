//! Random numbers that are the same on every host for the same seed.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

use crate::{DemoError, Setup};

/// The entry in a demo's settings that [`seed`] reads.
pub const SEED: (&str, &str) = ("seed", "where the random numbers start");

pub fn seed(setup: &Setup) -> Result<u64, DemoError> {
    setup.number(SEED.0, 1993, 0..=u64::MAX)
}

#[derive(Clone)]
pub struct Dice(Pcg32);

impl Dice {
    pub fn new(seed: u64) -> Dice {
        Dice(Pcg32::new(seed, 0))
    }

    pub fn bits(&mut self) -> u32 {
        self.0.next_u32()
    }

    /// From 0 to just short of `limit`.
    pub fn below(&mut self, limit: usize) -> usize {
        ((u64::from(self.bits()) * limit as u64) >> 32) as usize
    }

    /// From `low` to `high`, with both.
    pub fn between(&mut self, low: i32, high: i32) -> i32 {
        low + self.below((high - low + 1) as usize) as i32
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> Option<T> {
        choices.get(self.below(choices.len())).copied()
    }
}
