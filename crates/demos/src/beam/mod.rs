//! Demos of the beam itself: what a program can do with it, and what it does to a program.

mod copper;
mod paint;
mod scroll;
mod snow;
mod tear;

pub const DEMOS: &[crate::Demo] = &[tear::DEMO, snow::DEMO, copper::DEMO, scroll::DEMO];
