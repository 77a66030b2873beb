//! Which pixels a triangle covers.
//!
//! Corners are snapped to 1/256 of a pixel and all that follows is exact. A pixel is covered if its
//! centre is inside, or on a top or left edge, so faces that share an edge never both draw a pixel
//! and never both miss it.

use std::hint::select_unpredictable;
use std::ops::Range;

use fearless_simd::i32x16;
use fearless_simd::prelude::*;
use glam::{DVec2, IVec2, IVec3};

use crate::mesh::each;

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
    #[inline(always)]
    pub fn new(pixel: DVec2) -> Self {
        /// Added to a small number, this leaves the nearest integer in the low bits. Unlike a cast,
        /// that vectorises.
        const ROUNDER: f64 = (3_u64 << 51) as f64;
        let held = pixel.max(DVec2::splat(-32768.0)).min(DVec2::splat(32768.0));
        let rounded = (held - 0.5) * ONE as f64 + ROUNDER;
        Self { x: rounded.x.to_bits() as i32, y: rounded.y.to_bits() as i32 }
    }

    /// The position in pixels, where pixel centres are whole numbers.
    pub(crate) fn in_pixels(self) -> DVec2 {
        DVec2::new(self.x.into(), self.y.into()) / ONE as f64
    }
}

/// Twice a triangle's area: positive if its corners go anticlockwise as seen on the screen.
#[inline(always)]
pub fn signed_area([a, b, c]: [Snapped; 3]) -> i64 {
    i64::from(c.x - a.x) * i64::from(b.y - a.y) - i64::from(b.x - a.x) * i64::from(c.y - a.y)
}

/// The first column and row whose centres are in the box around a triangle, and how many of each
/// there are. In a dense mesh there are often none.
#[inline(always)]
pub(crate) fn centres([a, b, c]: [Snapped; 3]) -> (IVec2, IVec2) {
    let first = IVec2::new(next_centre(a.x.min(b.x).min(c.x)), next_centre(a.y.min(b.y).min(c.y)));
    let end = IVec2::new(next_centre(a.x.max(b.x).max(c.x)), next_centre(a.y.max(b.y).max(c.y)));
    (first, end - first)
}

/// A triangle within a square of 4x4 pixels. All sixteen are tested at once, by the same rule as in
/// [`scan`], whose branches would take most of a dense mesh's time.
pub(crate) struct Speck {
    /// The square's top left pixel.
    pub first: IVec2,
    /// For each corner, twice the area between that pixel's centre and the opposite edge.
    areas: IVec3,
    across: IVec3,
    down: IVec3,
}

impl Speck {
    pub const SIDE: i32 = 4;

    #[inline(always)]
    pub fn new(corners: [Snapped; 3]) -> Self {
        let (first, _) = centres(corners);
        let [a, b, c] = each(corners, |at| IVec2::new(at.x, at.y) - first * ONE as i32);
        let areas = IVec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
        let across = IVec3::new(b.y - c.y, c.y - a.y, a.y - b.y) * ONE as i32;
        let down = IVec3::new(c.x - b.x, a.x - c.x, b.x - a.x) * ONE as i32;
        let sign = areas.element_sum().signum();
        Self { first, areas: areas * sign, across: across * sign, down: down * sign }
    }

    /// A bit for each covered pixel, in reading order.
    #[inline(always)]
    pub fn covered<S: Simd>(&self, simd: S) -> u64 {
        let column = i32x16::load_array(simd, [0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3]);
        let row = i32x16::load_array(simd, [0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3]);
        let mut signs = i32x16::splat(simd, 0);
        for edge in 0..3 {
            let (across, down) = (self.across[edge], self.down[edge]);
            // The inside is to the right of a left edge and below a top one.
            let top_left = (across > 0) | (across == 0) & (down > 0);
            signs |= column * across + row * down + (self.areas[edge] - i32::from(!top_left));
        }
        signs.simd_ge(0).to_bitmask()
    }

    /// Each corner's share in a pixel, given from the top left one. They do not sum to 1.
    #[inline(always)]
    pub fn weights(&self, offset: IVec2) -> IVec3 {
        self.areas + self.across * offset.x + self.down * offset.y
    }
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
    Rows::of(corners, width, height).for_each(|(y, columns)| span(y, columns));
}

/// What [`scan`] finds, as an iterator.
pub(crate) struct Rows {
    rows: Range<i64>,
    /// The row in which `short` gives way to `lower`.
    bend: i64,
    long: Edge,
    short: Edge,
    lower: Edge,
    width: i64,
}

impl Rows {
    #[inline(always)]
    pub fn of(corners: [Snapped; 3], width: usize, height: usize) -> Self {
        let in_order = |a: Snapped, b: Snapped| if a.y <= b.y { (a, b) } else { (b, a) };
        let (upper, lower) = in_order(corners[0], corners[1]);
        let (lower, bottom) = in_order(lower, corners[2]);
        let (top, middle) = in_order(upper, lower);

        let row = |corner: Snapped| i64::from(next_centre(corner.y)).clamp(0, height as i64);
        let (first, bend) = (row(top), row(middle));
        Self {
            rows: first..row(bottom),
            bend,
            long: Edge::new(top, bottom, first),
            short: Edge::new(top, middle, first),
            lower: Edge::new(middle, bottom, bend),
            width: width as i64,
        }
    }
}

impl Iterator for Rows {
    type Item = (usize, Range<usize>);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let y = self.rows.next()?;
            if y == self.bend {
                self.short = self.lower;
            }
            let (a, b) = (self.long.descend(), self.short.descend());
            let (first, end) = (a.min(b).max(0), a.max(b).min(self.width));
            if first < end {
                return Some((y as usize, first as usize..end as usize));
            }
        }
    }
}

/// A descending edge, stepped from row to row as a whole number and a fraction, with no error.
#[derive(Clone, Copy)]
struct Edge {
    /// The first column whose centre is on it or to its right.
    column: i64,
    remainder: i64,
    /// What a row adds to each of those.
    step: (i64, i64),
    divisor: i64,
}

impl Edge {
    /// The edge in row `y`. A level edge is in no row, so it is never asked.
    #[inline(always)]
    fn new(from: Snapped, to: Snapped, y: i64) -> Self {
        let (across, down) = (i64::from(to.x - from.x), i64::from(to.y - from.y).max(1));
        let scaled_x = i64::from(from.x) * down + (y * ONE - i64::from(from.y)) * across;
        let divisor = down * ONE;
        let divide = |dividend: i64| (dividend.div_euclid(divisor), dividend.rem_euclid(divisor));
        let (column, remainder) = divide(scaled_x + divisor - 1);
        Self { column, remainder, step: divide(across * ONE), divisor }
    }

    /// Gives the column, and moves to the next row.
    #[inline(always)]
    fn descend(&mut self) -> i64 {
        let (column, remainder) = (self.column, self.remainder + self.step.1);
        let carries = remainder >= self.divisor;
        self.remainder = select_unpredictable(carries, remainder - self.divisor, remainder);
        self.column += self.step.0 + i64::from(carries);
        column
    }
}

/// The first row or column whose centre is at or past a coordinate.
#[inline(always)]
fn next_centre(coordinate: i32) -> i32 {
    (coordinate + ONE as i32 - 1) >> SUBPIXEL_BITS
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;

    #[test]
    fn a_speck_covers_what_a_scan_does() {
        // Every triangle on a grid of half pixels, so that many centres are exactly on an edge.
        let places = || (0..64).map(|n| Snapped { x: n % 8 * 128 - 128, y: n / 8 * 128 - 128 });
        for corners in
            places().flat_map(|a| places().flat_map(move |b| places().map(move |c| [a, b, c])))
        {
            if signed_area(corners) != 0 {
                let speck = Speck::new(corners);
                let (left, top) = (speck.first.x as usize, speck.first.y as usize);
                let mut scanned = 0;
                scan(corners, 9, 9, |y, columns| {
                    columns.for_each(|x| scanned |= 1 << (4 * (y - top) + x - left))
                });
                for level in [Level::baseline(), Level::new()] {
                    assert_eq!(
                        dispatch!(level, simd => speck.covered(simd)),
                        scanned,
                        "{corners:?}"
                    );
                }
            }
        }
    }
}
