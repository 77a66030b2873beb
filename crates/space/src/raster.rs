//! Which pixels a triangle covers.
//!
//! Corners are snapped to 1/256 of a pixel and all that follows is exact. A pixel is covered if its
//! centre is inside, or on a top or left edge, so faces that share an edge never both draw a pixel
//! and never both miss it.

use std::ops::Range;

use glam::DVec2;

const SUBPIXEL_BITS: u32 = 8;
const ONE: i64 = 1 << SUBPIXEL_BITS;

/// A place on the screen in 256ths of a pixel, from the centre of the top left pixel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Snapped {
    x: i32,
    y: i32,
}

impl Snapped {
    /// Snaps a position in pixels, held within 32,768 pixels of the origin.
    #[inline]
    pub fn new(pixel: DVec2) -> Self {
        const REACH: f64 = 32768.0;
        // Made positive first, so that the cast rounds down.
        let snap = |value: f64| {
            let raised = ((value + REACH) * ONE as f64 + 0.5).clamp(0.0, 2.0 * REACH * ONE as f64);
            raised as i32 - (REACH as i64 * ONE + ONE / 2) as i32
        };
        Self { x: snap(pixel.x), y: snap(pixel.y) }
    }

    /// The position in pixels, where pixel centres are whole numbers.
    pub(crate) fn in_pixels(self) -> DVec2 {
        DVec2::new(self.x.into(), self.y.into()) / ONE as f64
    }
}

/// Twice a triangle's area: positive if its corners go anticlockwise as seen on the screen.
#[inline]
pub fn signed_area([a, b, c]: [Snapped; 3]) -> i64 {
    i64::from(c.x - a.x) * i64::from(b.y - a.y) - i64::from(b.x - a.x) * i64::from(c.y - a.y)
}

/// Whether the box around a triangle holds a pixel's centre. In a dense mesh most do not.
#[inline]
pub(crate) fn may_cover([a, b, c]: [Snapped; 3]) -> bool {
    let straddles =
        |a: i32, b: i32, c: i32| next_centre(a.min(b).min(c)) != next_centre(a.max(b).max(c));
    straddles(a.x, b.x, c.x) & straddles(a.y, b.y, c.y)
}

/// Calls `span` with each row of a `width` by `height` screen that the triangle covers, and the
/// columns covered.
#[inline(always)]
pub fn scan(
    corners: [Snapped; 3],
    width: usize,
    height: usize,
    mut span: impl FnMut(usize, Range<usize>),
) {
    let in_order = |a: Snapped, b: Snapped| if a.y <= b.y { (a, b) } else { (b, a) };
    let (upper, lower) = in_order(corners[0], corners[1]);
    let (lower, bottom) = in_order(lower, corners[2]);
    let (top, middle) = in_order(upper, lower);

    let row = |corner: Snapped| next_centre(corner.y).clamp(0, height as i64);
    let bend = row(middle);
    for y in row(top)..row(bottom) {
        let (from, to) = if y < bend { (top, middle) } else { (middle, bottom) };
        let column = |x: i64| x.max(0).min(width as i64) as usize;
        let (a, b) = (column(crossing(top, bottom, y)), column(crossing(from, to, y)));
        if a != b {
            span(y as usize, a.min(b)..a.max(b));
        }
    }
}

/// The first row or column whose centre is at or past a coordinate.
#[inline(always)]
fn next_centre(coordinate: i32) -> i64 {
    (i64::from(coordinate) + ONE - 1) >> SUBPIXEL_BITS
}

/// The first column whose centre is on or to the right of a descending edge, in row `y`.
#[inline(always)]
fn crossing(from: Snapped, to: Snapped, y: i64) -> i64 {
    let (across, down) = (i64::from(to.x - from.x), i64::from(to.y - from.y));
    let scaled_x = i64::from(from.x) * down + (y * ONE - i64::from(from.y)) * across;
    (scaled_x + down * ONE - 1).div_euclid(down * ONE)
}
