//! The readers, on files written here.

mod meshes;
mod palettes;
mod pictures;
mod songs;
mod voxels;
mod writers;

use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1993), failure_persistence: None, ..Config::default() }
}
