//! An island of points, with its light and shadows worked into their colours.

use glam::{Vec3, u16vec3};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;
use retrace_space::Ramp;
use retrace_space::voxel::Voxel;

use super::paintbox::{Paintbox, Rgb};

/// Cells along a side.
pub const SIDE: usize = 1024;

/// The direction of the sun. It has no y, so that shadows fall along the rows.
pub const SUN: Vec3 = Vec3::new(-0.8, 0.0, 0.6);

/// The colour of the sea beyond the island's shelf.
pub const DEEP_SEA: Rgb = [22, 66, 128];

/// How deep the sea is where it takes that colour.
const SHELF: f32 = 26.0;

/// The island's colours.
pub struct Ground {
    sea: Ramp,
    sand: Ramp,
    grass: Ramp,
    forest: Ramp,
    rock: Ramp,
    snow: Ramp,
}

impl Ground {
    /// Takes 116 entries of the palette.
    pub fn new(paintbox: &mut Paintbox) -> Self {
        Self {
            sea: paintbox.ramp(
                24,
                &[DEEP_SEA, [24, 90, 150], [30, 128, 172], [60, 180, 190], [190, 240, 225]],
            ),
            sand: paintbox.ramp(12, &[[84, 84, 104], [250, 228, 168]]),
            grass: paintbox.ramp(24, &[[20, 48, 56], [74, 124, 54], [176, 204, 88]]),
            forest: paintbox.ramp(16, &[[10, 30, 46], [34, 86, 48], [92, 148, 62]]),
            rock: paintbox.ramp(24, &[[36, 38, 66], [124, 104, 100], [224, 192, 154]]),
            snow: paintbox.ramp(16, &[[96, 116, 180], [255, 253, 245]]),
        }
    }

    /// A point for each cell within a circle, and more down the face of each cliff.
    pub fn raise(&self, random: &mut Pcg32) -> Vec<Voxel> {
        let heights = heights(random);
        let mut voxels = Vec::with_capacity(SIDE * SIDE);
        for y in 1..SIDE - 1 {
            let [south, row, north] = [y - 1, y, y + 1].map(|y| &heights[y * SIDE..][..SIDE]);
            let reach = ((SIDE / 2 - 1).pow(2).saturating_sub(y.abs_diff(SIDE / 2).pow(2))).isqrt();
            let mut shadow_top = 0.0_f32;
            for x in SIDE / 2 - reach..SIDE / 2 + reach {
                let (height, grain) = (row[x], random.next_u32() as i32 as f32 / 2_f32.powi(32));
                let mut put = |z: u16, colour| {
                    voxels.push(Voxel { cell: u16vec3(x as u16, y as u16, z), colour })
                };
                if height <= 0.0 {
                    put(0, self.sea.dithered(1.0 + height / SHELF, 0.5 + grain));
                    continue;
                }
                shadow_top = height.max(shadow_top + SUN.z / SUN.x);
                let normal =
                    Vec3::new(row[x - 1] - row[x + 1], south[x] - north[x], 2.0).normalize();
                let sunshine =
                    normal.dot(SUN).max(0.0) * (1.0 - (shadow_top - height) / 3.0).max(0.0);
                let ramp = self.cover(height * (1.0 + 0.25 * grain), normal.z);
                let colour = ramp.shade(0.22 * normal.z + 0.85 * sunshine + 0.08 * grain);
                let lowest = row[x - 1].min(row[x + 1]).min(south[x].min(north[x]));
                let top = height as u16;
                (top.min(lowest as u16 + 1)..top + 1).for_each(|z| put(z, colour));
            }
        }
        voxels
    }

    /// What grows or lies at a height, on ground that is this level.
    fn cover(&self, height: f32, level: f32) -> Ramp {
        match height {
            ..3.5 => self.sand,
            _ if level < 0.62 => self.rock,
            ..32.0 => self.grass,
            ..72.0 => self.forest,
            ..112.0 => self.rock,
            _ => self.snow,
        }
    }
}

/// Each cell's height above the sea: noise at every scale, on a dome.
fn heights(random: &mut Pcg32) -> Vec<f32> {
    let (mut side, mut noise) = (4, vec![0.0_f32; 16]);
    while side < SIDE {
        let roughness = 5.0 * libm::powf(side as f32, -0.95) / 2_f32.powi(32);
        noise = doubled(&noise, side);
        noise.iter_mut().for_each(|height| *height += random.next_u32() as i32 as f32 * roughness);
        side *= 2;
    }
    for (y, row) in noise.chunks_exact_mut(SIDE).enumerate() {
        for (x, height) in (0..SIDE as i32).zip(row) {
            let out = (glam::vec2(x as f32, y as f32) / (SIDE / 2) as f32 - 1.0).length_squared();
            let land = (1.0 - out) * (0.85 + 0.8 * *height) - 0.25;
            // Low ground is gentle, and high ground steep.
            let peak = land.max(0.0);
            *height = land * SHELF * 4.0 * (if land > 0.0 { 0.5 } else { 1.0 })
                + 170.0 * peak * peak * peak;
        }
    }
    noise
}

/// A square of heights, smoothly stretched to twice the side.
fn doubled(heights: &[f32], side: usize) -> Vec<f32> {
    let mut doubled = Vec::with_capacity(4 * heights.len());
    let row = |y: usize| &heights[y.min(side - 1) * side..][..side];
    for y in 0..2 * side {
        let (near, far) = (row(y / 2), row((y / 2 + y % 2 * 2).saturating_sub(1)));
        let mut blended: Vec<f32> =
            near.iter().zip(far).map(|(near, far)| 0.75 * near + 0.25 * far).collect();
        blended.push(blended[side - 1]);
        let pairs = blended.windows(2);
        doubled.extend(
            pairs.flat_map(|pair| {
                [0.75 * pair[0] + 0.25 * pair[1], 0.25 * pair[0] + 0.75 * pair[1]]
            }),
        );
    }
    doubled
}
