//! A background that follows the camera: a ramp, by the elevation of each pixel's ray.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u32x8};
use glam::{DVec2, Vec3};

use crate::colour::dither_lanes;
use crate::frame::{LANES, counting};
use crate::{Frame, Ramp, View};

pub(crate) fn paint(frame: &mut Frame, view: &View, sky: Ramp, below: u8) {
    let ray = |x, y| view.ray(DVec2::new(x, y)).as_vec3();
    let corner = ray(0.5, 0.5);
    let (across, down) = (ray(1.5, 0.5) - corner, ray(0.5, 1.5) - corner);
    let rays = Rays { corner, across, down };
    for (y, row) in frame.clear() {
        dispatch!(Level::new(), simd => paint_row(simd, &rays, y, row, sky, below));
    }
}

/// The top left pixel's ray, and what the next column and the next row add to it.
struct Rays {
    corner: Vec3,
    across: Vec3,
    down: Vec3,
}

#[inline(always)]
fn paint_row<S: Simd>(simd: S, rays: &Rays, y: usize, row: &mut [u32], sky: Ramp, below: u8) {
    let (Rays { corner, across, .. }, down) = (rays, rays.down * y as f32);
    let (thresholds, below) = (dither_lanes(simd, 0, y), u32x8::splat(simd, below.into()));
    let mut column = counting(simd);
    for words in row.chunks_mut(LANES) {
        let x = column * across.x + corner.x + down.x;
        let y = column * across.y + corner.y + down.y;
        let z = column * across.z + corner.z + down.z;
        let shades = sky.dithered_lanes(2.0 * z / (x * x + y * y + z * z).sqrt(), thresholds);
        let colours = z.simd_le(0.0).select(below, shades).to_array();
        match words.first_chunk_mut() {
            Some(whole) => *whole = colours,
            None => words.copy_from_slice(&colours[..words.len()]),
        }
        column += LANES as f32;
    }
}
