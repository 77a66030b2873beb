//! An island of points, with its light and shadows worked into their colours.

use glam::{Vec3, u16vec3};

use rayon::prelude::*;
use retrace_space::Ramp;
use retrace_space::voxel::{Cloud, Voxel};

use super::paintbox::{Paintbox, Rgb};
use crate::flat::dice::Dice;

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

    /// A point for each cell within a circle, and more down the face of each cliff. The island
    /// comes in strips, which are made on every core.
    pub fn raise(&self, seed: u64) -> Vec<Cloud> {
        const STRIP: usize = 32;
        let heights = heights(&mut Dice::new(seed));
        let strip = |first: usize| {
            let (mut dice, mut voxels) =
                (Dice::new(first as u64), Vec::with_capacity(STRIP * SIDE));
            for y in first..(first + STRIP).min(SIDE - 1) {
                let rows = [y - 1, y, y + 1].map(|y| &heights[y * SIDE..][..SIDE]);
                self.raise_row(y, rows, &mut dice, &mut voxels);
            }
            Cloud::new(&voxels)
        };
        (1..SIDE - 1).into_par_iter().step_by(STRIP).map(strip).collect()
    }

    fn raise_row(
        &self,
        y: usize,
        [south, row, north]: [&[f32]; 3],
        dice: &mut Dice,
        voxels: &mut Vec<Voxel>,
    ) {
        let reach = ((SIDE / 2 - 1).pow(2) - y.abs_diff(SIDE / 2).pow(2)).isqrt();
        let mut shadow_top = 0.0_f32;
        for x in SIDE / 2 - reach..SIDE / 2 + reach {
            let (height, grain) = (row[x], jitter(dice));
            let mut put =
                |z, colour| voxels.push(Voxel { cell: u16vec3(x as u16, y as u16, z), colour });
            if height <= 0.0 {
                put(0, self.sea.dithered(1.0 + height / SHELF, 0.5 + grain));
                continue;
            }
            shadow_top = height.max(shadow_top + SUN.z / SUN.x);
            let normal = Vec3::new(row[x - 1] - row[x + 1], south[x] - north[x], 2.0).normalize();
            let sunshine = normal.dot(SUN).max(0.0) * (1.0 - (shadow_top - height) / 3.0).max(0.0);
            let ramp = self.cover(height * (1.0 + 0.15 * grain), normal.z);
            let colour = ramp.shade(0.22 * normal.z + 0.85 * sunshine + 0.06 * grain);
            let lowest = row[x - 1].min(row[x + 1]).min(south[x].min(north[x]));
            let top = height as u16;
            put(top, colour);
            (lowest as u16 + 1..top).for_each(|z| put(z, colour));
        }
    }

    /// What grows or lies at a height, on ground that is this level.
    fn cover(&self, height: f32, level: f32) -> Ramp {
        match height {
            ..3.5 => self.sand,
            _ if level < 0.5 => self.rock,
            ..28.0 => self.grass,
            ..66.0 => self.forest,
            ..112.0 => self.rock,
            _ => self.snow,
        }
    }
}

/// From -0.5 to 0.5.
fn jitter(dice: &mut Dice) -> f32 {
    dice.bits() as i32 as f32 / 4_294_967_296.0
}

/// Each cell's height above the sea: noise at every scale, on a dome.
fn heights(dice: &mut Dice) -> Vec<f32> {
    let (mut side, mut noise) = (4, vec![0.0_f32; 16]);
    while side < SIDE {
        (noise, side) = (doubled(&noise, side), 2 * side);
        let roughness = 12.0 / side as f32;
        // The finest scale is left smooth: it would only sparkle.
        if side < SIDE {
            noise.iter_mut().for_each(|height| *height += jitter(dice) * roughness);
        }
    }
    let from_middle = |index: i32| index as f32 / (SIDE / 2) as f32 - 1.0;
    for (y, row) in (0..).zip(noise.chunks_exact_mut(SIDE)) {
        for (x, height) in (0..).zip(row) {
            let dome = 1.0 - glam::vec2(from_middle(x), from_middle(y)).length_squared();
            let land = dome * (0.55 * dome + 0.35 + 0.55 * *height) - 0.25;
            // The shore is gentle, and the hills steep.
            let above = land.max(0.0);
            *height = 4.0 * SHELF * land.min(0.0) + 40.0 * above + 185.0 * above * above;
        }
    }
    noise
}

/// A square of heights, smoothly stretched to twice the side.
fn doubled(heights: &[f32], side: usize) -> Vec<f32> {
    let mut doubled = vec![0.0; 4 * heights.len()];
    let mut blended = vec![0.0; side + 1];
    let row = |y: usize| &heights[y.min(side - 1) * side..][..side];
    let mix = |near: f32, far: f32| 0.75 * near + 0.25 * far;
    for (y, stretched) in doubled.chunks_exact_mut(2 * side).enumerate() {
        let (near, far) = (row(y / 2 + y % 2), row(y / 2 + 1 - y % 2));
        for (blended, (&near, &far)) in blended.iter_mut().zip(near.iter().zip(far)) {
            *blended = mix(near, far);
        }
        blended[side] = blended[side - 1];
        for (two, pair) in stretched.as_chunks_mut().0.iter_mut().zip(blended.windows(2)) {
            *two = [mix(pair[0], pair[1]), mix(pair[1], pair[0])];
        }
    }
    doubled
}
