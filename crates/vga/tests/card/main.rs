//! The card against a dot-at-a-time model, and against the laws of the hardware.

mod absurd;
mod against_model;
mod model;
mod modes;
mod registers;
mod script;
mod timing;
mod twins;

use proptest::test_runner::{Config, RngSeed};

/// The same cases on every run. `PROPTEST_CASES` asks for more of them.
fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(0x3DA),
        failure_persistence: None,
        ..Config::default()
    }
}
