//! Movements that are worked out from the time, so that they need no state.

use std::f32::consts::TAU;

/// Where something is after travelling `distance` to and fro between 0 and `limit`.
pub fn bounce(distance: i32, limit: i32) -> i32 {
    limit - (distance.rem_euclid(2 * limit.max(1)) - limit).abs().min(limit)
}

/// An angle that goes once round in `period` steps.
pub fn angle(step: u32, period: u32) -> f32 {
    (step % period) as f32 * TAU / period as f32
}

/// A sine wave between -1 and 1 that repeats every `period` steps.
pub fn wave(step: u32, period: u32) -> f32 {
    libm::sinf(angle(step, period))
}
