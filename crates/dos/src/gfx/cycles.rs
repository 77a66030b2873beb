//! What each inner loop costs the CPU, in clocks, apart from its accesses to the card.
//!
//! These are estimates: the usual assembly loop for each job, counted in 386 timings.

/// Calling a routine, clipping, and working out its first address.
pub const CALL: usize = 80;
/// Stepping to the next row or run and loading the string registers.
pub const RUN: usize = 14;
/// A byte of a string instruction in RAM.
pub const RAM_BYTE: usize = 1;
/// Stepping along a line and addressing the pixel.
pub const POINT: usize = 20;
/// Loading a sprite's pixel, testing it and looping.
pub const MASK_TEST: usize = 12;
/// Combining a pixel with another, two at a time.
pub const XOR: usize = 3;
/// One edge's step down a polygon, or a circle's.
pub const EDGE: usize = 24;
/// Turning a pixel of a sprite into an entry of a derived table.
pub const COMPILE: usize = 40;
/// Fetching a texel by stepping in fixed point.
pub const TEXEL: usize = 10;
/// The same with a divide every sixteen pixels.
pub const PERSPECTIVE_TEXEL: usize = 16;
/// Looking at one cell of a tile map.
pub const TILE: usize = 16;
/// Mixing one primary of two colours.
pub const BLEND: usize = 24;
