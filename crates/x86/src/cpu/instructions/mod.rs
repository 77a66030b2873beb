//! What each integer instruction does.
//!
//! Those marked `#[inline(always)]` also have direct handlers. Where the manual leaves a flag
//! undefined, it is set in whichever way is cheapest.

pub mod arithmetic;
pub mod bits;
pub mod control;
pub mod decimal;
pub mod moves;
pub mod ports;
pub mod shifts;
pub mod strings;
pub mod system;
