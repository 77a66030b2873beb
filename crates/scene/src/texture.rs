//! Generates textures. Every pattern is built on a lattice that wraps, so that it tiles.

use std::f32::consts::TAU;

use glam::{FloatExt, IVec2, Vec2};
use rayon::prelude::*;

use crate::model::{Blend, Layer, Pattern, Texture};
use crate::random::Random;

/// A generated texture: [`Image::SIDE`] values square, from 0 to 1.
#[derive(Clone, Debug, PartialEq)]
pub struct Image {
    /// Bottom row first.
    values: Vec<f32>,
}

impl Image {
    /// Values along each side.
    pub const SIDE: usize = 128;

    /// Lays a texture's layers one over another.
    pub fn generate(texture: &Texture) -> Self {
        let painters: Vec<Painter<'_>> = texture.layers.iter().map(Painter::new).collect();
        let value = |index: usize| {
            let texel = Vec2::new((index % Self::SIDE) as f32, (index / Self::SIDE) as f32);
            let uv = (texel + 0.5) / Self::SIDE as f32;
            painters.iter().fold(0.0, |below, painter| painter.over(below, uv))
        };
        Self { values: (0..Self::SIDE * Self::SIDE).into_par_iter().map(value).collect() }
    }

    /// The values as they are seen, row by row from the top.
    pub fn values(&self) -> impl Iterator<Item = f32> {
        self.values.chunks_exact(Self::SIDE).rev().flatten().copied()
    }

    /// The values, row by row from the bottom.
    pub(crate) fn rows(&self) -> &[f32] {
        &self.values
    }

    /// The value at `uv`, blended from the four nearest. (0, 0) is the bottom left; it repeats.
    pub fn sample(&self, uv: Vec2) -> f32 {
        let (values, side) = (&self.values, Self::SIDE);
        let (cell, along) = split(uv * side as f32 - 0.5);
        let pair = |at: i32| [at as usize % side, at.wrapping_add(1) as usize % side];
        let [left, right] = pair(cell.x);
        let row = |y: usize| values[y * side + left].lerp(values[y * side + right], along.x);
        let [below, above] = pair(cell.y);
        row(below).lerp(row(above), along.y)
    }
}

/// The lattice cell that holds a point, and where in it the point is.
#[inline(always)]
fn split(point: Vec2) -> (IVec2, Vec2) {
    // `floor` is a library call on the baseline x86-64.
    let floor = |value: f32| (value as i32).saturating_sub(i32::from(value < 0.0));
    let cell = IVec2::new(floor(point.x), floor(point.y));
    (cell, point - cell.as_vec2())
}

/// Draws one layer.
struct Painter<'a> {
    layer: &'a Layer,
    repeats: IVec2,
    /// A shuffle of the byte values, which hashes lattice points.
    shuffle: [u8; 256],
    /// A point of the unit square for each hash.
    points: [Vec2; 256],
}

impl<'a> Painter<'a> {
    fn new(layer: &'a Layer) -> Self {
        let mut random = Random::new(layer.seed.into(), 0);
        let mut shuffle = std::array::from_fn(|index| index as u8);
        for last in 1..shuffle.len() {
            shuffle.swap(last, (random.unit() * (last + 1) as f32) as usize);
        }
        let points = std::array::from_fn(|_| Vec2::new(random.unit(), random.unit()));
        let repeats = IVec2::new(layer.across as i32, layer.up as i32).max(IVec2::ONE);
        Self { layer, repeats, shuffle, points }
    }

    /// What the layer makes of the value `below` it, at `uv`.
    fn over(&self, below: f32, mut uv: Vec2) -> f32 {
        let Layer { warp, contrast, blend, amount, .. } = *self.layer;
        if warp > 0.0 {
            let bend = |shift: f32| self.fractal(uv + shift, IVec2::splat(4), 2, |noise| noise);
            uv += Vec2::new(bend(0.37), bend(0.71)) * warp;
        }
        let value = ((self.pattern(uv) - 0.5) * contrast + 0.5).clamp(0.0, 1.0);
        let joined = match blend {
            Blend::Mix => value,
            Blend::Add => below + value,
            Blend::Subtract => below - value,
            Blend::Multiply => below * value,
            Blend::Darken => below.min(value),
            Blend::Lighten => below.max(value),
        };
        below.lerp(joined, amount).clamp(0.0, 1.0)
    }

    fn pattern(&self, uv: Vec2) -> f32 {
        let point = uv * self.repeats.as_vec2();
        let (cell, within) = split(point);
        let wave = |along: f32| 0.5 - 0.5 * libm::cosf(along * TAU);
        match self.layer.pattern {
            Pattern::Noise { octaves } => 0.5 + self.fractal(uv, self.repeats, octaves, |it| it),
            Pattern::Ridges { octaves } => {
                let crest = |noise: f32| (1.0 - 2.0 * noise.abs()) * (1.0 - 2.0 * noise.abs());
                self.fractal(uv, self.repeats, octaves, crest) / 2.0
            }
            Pattern::Cells => self.cells(cell, within),
            Pattern::Checker => ((cell.x + cell.y) & 1) as f32,
            Pattern::Tiles { gap, stagger, vary } => {
                let (cell, within) = split(point + Vec2::X * stagger * (cell.y & 1) as f32);
                let on_tile = (within - 0.5).abs().max_element() <= (1.0 - gap) / 2.0;
                if on_tile { 1.0 - vary * self.point(cell, self.repeats).x } else { 0.0 }
            }
            Pattern::Stripes => wave(within.x),
            Pattern::Bands => wave(within.y),
            Pattern::Spots => wave(0.5 + (within - 0.5).length().min(0.5)),
            Pattern::Ramp => within.y,
        }
    }

    /// The random point that belongs to a cell of a lattice that repeats every `period`.
    #[inline]
    fn point(&self, cell: IVec2, period: IVec2) -> Vec2 {
        // Nearly every cell is within the first period, and division is slow.
        let wrap = |at: i32, period: i32| {
            if (0..period).contains(&at) { at } else { at.rem_euclid(period) }
        };
        let cell = IVec2::new(wrap(cell.x, period.x), wrap(cell.y, period.y));
        let column = self.shuffle[usize::from(cell.x as u8 ^ period.x as u8)];
        self.points[usize::from(self.shuffle[usize::from(column.wrapping_add(cell.y as u8))])]
    }

    /// The height, at a point `within` a cell, of the random plane through one of its corners.
    #[inline(always)]
    fn slope(&self, cell: IVec2, within: Vec2, corner: IVec2, period: IVec2) -> f32 {
        (self.point(cell + corner, period) * 2.0 - 1.0).dot(within - corner.as_vec2())
    }

    /// Octaves of gradient noise, each reshaped by `shape` and half as strong as the last.
    fn fractal(&self, uv: Vec2, repeats: IVec2, octaves: u32, shape: impl Fn(f32) -> f32) -> f32 {
        let octave = |octave: u32| {
            let period = repeats << octave;
            // Shifted, or every octave would be zero at the same lattice points.
            let (cell, within) = split(uv * period.as_vec2() + 0.31 * octave as f32);
            let slope = |x: i32, y: i32| self.slope(cell, within, IVec2::new(x, y), period);
            let ease = within * within * (3.0 - 2.0 * within);
            let (below, above) =
                (slope(0, 0).lerp(slope(1, 0), ease.x), slope(0, 1).lerp(slope(1, 1), ease.x));
            shape(below.lerp(above, ease.y)) / (1 << octave) as f32
        };
        (0..octaves).map(octave).sum()
    }

    /// How much nearer the nearest cell's point is than the next nearest.
    fn cells(&self, cell: IVec2, within: Vec2) -> f32 {
        let (mut nearest, mut next) = (f32::MAX, f32::MAX);
        for step in (0..9).map(|index| IVec2::new(index % 3 - 1, index / 3 - 1)) {
            let centre = step.as_vec2() + 0.1 + 0.8 * self.point(cell + step, self.repeats);
            let distance = centre.distance(within);
            next = next.min(distance.max(nearest));
            nearest = nearest.min(distance);
        }
        (1.5 * (next - nearest)).min(1.0).sqrt()
    }
}
