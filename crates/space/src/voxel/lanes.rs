//! The vector path: eight points at a time, on the best instructions that the CPU has.
//!
//! Only operations that IEEE 754 defines exactly are used, with no fused multiply-add and no
//! approximate reciprocal, so every CPU gives the same pixels.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8, i32x8, u32x8};

use super::placed::{Footprint, Placed};
use crate::frame::{self, COLOUR_BITS, LANES};

/// How many batches plotting trails projection by. It then never waits for a divide, and the CPU's
/// vector and integer units work side by side.
const LAG: usize = 4;

/// Draws a brick into rows of `width` words.
pub(super) fn draw(level: Level, brick: &Placed, words: &mut [u32], width: usize) {
    dispatch!(level, simd => match brick.footprint {
        Footprint::Square(1) => squares::<_, 1>(simd, brick, words, width),
        Footprint::Square(2) => squares::<_, 2>(simd, brick, words, width),
        Footprint::Square(3) => squares::<_, 3>(simd, brick, words, width),
        Footprint::Square(4) => squares::<_, 4>(simd, brick, words, width),
        _ => brick.draw_singly(words, width),
    });
}

#[inline(always)]
fn squares<S: Simd, const SIDE: usize>(simd: S, brick: &Placed, words: &mut [u32], width: usize) {
    let (right, bottom, side) = (width as f32, (words.len() / width) as f32, SIDE as f32);
    // Coordinates are masked but not shifted down, so the axes are scaled to match. Powers of two
    // change no rounding.
    let per_x = brick.axes.x_axis / 256.0;
    let per_y = brick.axes.y_axis / 65536.0;
    let (per_z, corner) = (brick.axes.z_axis, brick.corner);

    let last_place = (words.len() - (SIDE - 1) * width - SIDE) as u32;

    let mut queue = [Pending::default(); LAG];
    for (index, batch) in brick.batches.iter().enumerate() {
        let points = u32x8::load_array_ref(simd, batch);
        let x: f32x8<S> = (points & 0xFF00).cast_signed().to_float();
        let y: f32x8<S> = (points & 0xFF_0000).cast_signed().to_float();
        let z: f32x8<S> = (points >> 24).cast_signed().to_float();
        let vx = (x * per_x.x + y * per_y.x) + (z * per_z.x + corner.x);
        let vy = (x * per_x.y + y * per_y.y) + (z * per_z.y + corner.y);
        let vz = (x * per_x.z + y * per_y.z) + (z * per_z.z + corner.z);
        let nearness = f32x8::splat(simd, 1.0) / vy;
        let (mut column, mut row) = (vx * nearness, vz * nearness);
        let mut offer = frame::words(nearness, points & COLOUR_BITS);
        if !brick.inside {
            let seen = vy.simd_ge(brick.near)
                & column.simd_ge(1.0 - side)
                & column.simd_lt(right)
                & row.simd_ge(1.0 - side)
                & row.simd_lt(bottom);
            offer = seen.select(offer, u32x8::splat(simd, 0));
            column = column.max(0.0).min(right - side);
            row = row.max(0.0).min(bottom - side);
        }
        let place = row.to_int::<i32x8<S>>() * width as i32 + column.to_int::<i32x8<S>>();

        let pending = &mut queue[index % LAG];
        if index >= LAG {
            pending.plot::<SIDE>(words, width);
        }
        place.cast_unsigned().min(last_place).store_array(&mut pending.places);
        offer.store_array(&mut pending.offers);
    }
    for pending in queue.iter().take(brick.batches.len()) {
        pending.plot::<SIDE>(words, width);
    }
}

/// A batch that is projected and not yet plotted.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Pending {
    places: [u32; LANES],
    offers: [u32; LANES],
}

impl Pending {
    #[inline(always)]
    fn plot<const SIDE: usize>(&self, words: &mut [u32], width: usize) {
        for lane in 0..LANES {
            for row in 0..SIDE {
                for column in 0..SIDE {
                    let shown = &mut words[self.places[lane] as usize + row * width + column];
                    *shown = self.offers[lane].max(*shown);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::{DAffine3, DVec3, U16Vec3};
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::voxel::{Cloud, Voxel};
    use crate::{Camera, Lens, View};

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1993), failure_persistence: None, ..ProptestConfig::default()
        })]

        #[test]
        fn every_vector_level_draws_what_the_scalar_path_does(
            points in prop::collection::vec(([0..400_u16, 0..400, 0..400], any::<u8>()), 1..3000),
            from in [-1.0..1.0, -1.0..1.0, -1.0..1.0],
            distance in 0.0..1500.0,
            (width, height) in (1..330_usize, 1..250_usize),
        ) {
            let voxels: Vec<_> =
                points.iter().map(|&(cell, colour)| Voxel { cell: U16Vec3::from(cell), colour }).collect();
            let (cloud, middle) = (Cloud::new(&voxels), DVec3::splat(200.0));
            let camera = Camera::new(middle + DVec3::from(from) * distance, middle);
            let view = View::new(&camera, &Lens::default(), width, height);
            let m = view.matrix(&DAffine3::IDENTITY);
            let bricks: Vec<_> =
                cloud.bricks.iter().filter_map(|brick| Placed::new(&cloud, brick, &m, &view.frustum)).collect();

            let mut scalar = vec![0; width * height];
            bricks.iter().for_each(|brick| brick.draw_singly(&mut scalar, width));
            for level in [Level::baseline(), Level::new()] {
                let mut vector = vec![0; width * height];
                bricks.iter().for_each(|brick| draw(level, brick, &mut vector, width));
                prop_assert!(vector == scalar, "{level:?} differs");
            }
        }
    }
}
