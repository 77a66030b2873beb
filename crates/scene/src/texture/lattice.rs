//! A random point for each cell of a lattice that repeats, and the gradient noise made from them.
//!
//! Noise is most of a texture's cost, so it is made eight texels at a time. Only exactly rounded
//! operations are used, so every CPU agrees.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8, i32x8};
use glam::{IVec2, Vec2};

use super::{Image, Row};
use crate::random::Random;

const LANES: usize = 8;

/// What is done to each octave of noise before it is added.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Octave {
    Plain,
    /// Folded, so that it peaks sharply where it was 0.
    Crested,
}

pub(super) struct Lattice {
    /// A shuffle of the byte values, which hashes a column.
    shuffle: [u8; 256],
    /// A point of the unit square for each sum of a column's hash and a row.
    points: [Vec2; 256],
}

impl Lattice {
    pub fn new(seed: u32) -> Self {
        let mut random = Random::new(seed.into(), 0);
        let mut shuffle = std::array::from_fn(|index| index as u8);
        for last in 1..shuffle.len() {
            shuffle.swap(last, (random.unit() * (last + 1) as f32) as usize);
        }
        let points: [_; 256] = std::array::from_fn(|_| Vec2::new(random.unit(), random.unit()));
        Self { shuffle, points: shuffle.map(|index| points[usize::from(index)]) }
    }

    /// The point of any cell, in a lattice that repeats every `period`.
    #[inline]
    pub fn point(&self, cell: IVec2, period: IVec2) -> Vec2 {
        // Nearly every cell is within the first period, and division is slow.
        let wrap = |at: i32, period: i32| {
            if (0..period).contains(&at) { at } else { at.rem_euclid(period) }
        };
        self.wrapped_point(wrap(cell.x, period.x), wrap(cell.y, period.y), period.x)
    }

    #[inline(always)]
    fn wrapped_point(&self, column: i32, row: i32, columns: i32) -> Vec2 {
        let hash = self.shuffle[usize::from(column as u8 ^ columns as u8)];
        self.points[usize::from(hash.wrapping_add(row as u8))]
    }

    /// Octaves of gradient noise at each of `uvs`, each half as strong as the last.
    pub fn fractal(
        &self,
        uvs: &Row<Vec2>,
        repeats: IVec2,
        octaves: u32,
        shape: Octave,
    ) -> Row<f32> {
        let (us, vs) = (uvs.map(|uv| uv.x), uvs.map(|uv| uv.y));
        let mut sums = [0.0; Image::SIDE];
        dispatch!(Level::new(), simd => for octave in 0..octaves {
            // Shifted, or every octave would be zero at the same lattice points.
            let (period, shift) = (repeats << octave, 0.31 * octave as f32);
            let groups = us.as_chunks::<LANES>().0.iter().zip(vs.as_chunks::<LANES>().0);
            for (sum, (u, v)) in sums.as_chunks_mut::<LANES>().0.iter_mut().zip(groups) {
                let across = Axis::new(f32x8::load_array_ref(simd, u), period.x as f32, shift);
                let up = Axis::new(f32x8::load_array_ref(simd, v), period.y as f32, shift);
                let mut noise = self.noise(&across, &up, period.x);
                if shape == Octave::Crested {
                    noise = (1.0 - 2.0 * noise.abs()) * (1.0 - 2.0 * noise.abs());
                }
                (f32x8::load_array_ref(simd, sum) + noise / (1 << octave) as f32).store_array(sum);
            }
        });
        sums
    }

    /// A blend of the random planes through the four corners of each lane's cell.
    #[inline(always)]
    fn noise<S: Simd>(&self, across: &Axis<S>, up: &Axis<S>, columns: i32) -> f32x8<S> {
        let simd = across.within.simd;
        let mut heights = [[f32x8::splat(simd, 0.0); 2]; 2];
        for (y, heights) in heights.iter_mut().enumerate() {
            for (x, height) in heights.iter_mut().enumerate() {
                let (mut xs, mut ys) = ([0.0; LANES], [0.0; LANES]);
                for lane in 0..LANES {
                    let point =
                        self.wrapped_point(across.cells[x][lane], up.cells[y][lane], columns);
                    (xs[lane], ys[lane]) = point.into();
                }
                *height = (f32x8::load_array(simd, xs) * 2.0 - 1.0) * (across.within - x as f32)
                    + (f32x8::load_array(simd, ys) * 2.0 - 1.0) * (up.within - y as f32);
            }
        }
        up.blend([across.blend(heights[0]), across.blend(heights[1])])
    }
}

/// Where each lane is along one axis of the lattice.
struct Axis<S: Simd> {
    /// The lattice lines before and after it, brought into the first period.
    cells: [[i32; LANES]; 2],
    within: f32x8<S>,
}

impl<S: Simd> Axis<S> {
    #[inline(always)]
    fn new(coordinate: f32x8<S>, period: f32, shift: f32) -> Self {
        let place = coordinate * period + shift;
        let cell = place.floor();
        let before = cell - (cell / period).floor() * period;
        let after = (before + 1.0).simd_lt(period).select(before + 1.0, before * 0.0);
        Self {
            cells: [before.to_int::<i32x8<S>>().to_array(), after.to_int::<i32x8<S>>().to_array()],
            within: place - cell,
        }
    }

    /// From the value on the line before to that on the line after, easing in and out.
    #[inline(always)]
    fn blend(&self, [before, after]: [f32x8<S>; 2]) -> f32x8<S> {
        let ease = self.within * self.within * (3.0 - 2.0 * self.within);
        before * (1.0 - ease) + after * ease
    }
}
