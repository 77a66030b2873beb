//! Generates textures. Every pattern is built on a lattice that wraps, so that it tiles.

mod lattice;

use std::array;
use std::f32::consts::TAU;

use glam::{FloatExt, IVec2, Vec2};
use rayon::prelude::*;

use crate::model::{Blend, Layer, Pattern, Texture};
use lattice::{Lattice, Octave};

/// Something for each texel of a row.
type Row<T> = [T; Image::SIDE];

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
        let mut rows = vec![[0.0; Self::SIDE]; Self::SIDE];
        rows.par_iter_mut().enumerate().for_each(|(y, row)| {
            let uvs = array::from_fn(|x| (Vec2::new(x as f32, y as f32) + 0.5) / Self::SIDE as f32);
            painters.iter().for_each(|painter| painter.paint(row, uvs));
        });
        Self { values: rows.into_flattened() }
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
    lattice: Lattice,
}

impl<'a> Painter<'a> {
    fn new(layer: &'a Layer) -> Self {
        let repeats = IVec2::new(layer.across as i32, layer.up as i32).max(IVec2::ONE);
        Self { layer, repeats, lattice: Lattice::new(layer.seed) }
    }

    /// Lays the layer over a row, whose texels are at `uvs`.
    fn paint(&self, row: &mut Row<f32>, mut uvs: Row<Vec2>) {
        let Layer { warp, contrast, blend, amount, .. } = *self.layer;
        if warp > 0.0 {
            let [across, up] = [0.37, 0.71].map(|shift| {
                self.lattice.fractal(&uvs.map(|uv| uv + shift), IVec2::splat(4), 2, Octave::Plain)
            });
            uvs = array::from_fn(|x| uvs[x] + Vec2::new(across[x], up[x]) * warp);
        }
        for (below, value) in row.iter_mut().zip(self.pattern(&uvs)) {
            let value = ((value - 0.5) * contrast + 0.5).clamp(0.0, 1.0);
            let joined = match blend {
                Blend::Mix => value,
                Blend::Add => *below + value,
                Blend::Subtract => *below - value,
                Blend::Multiply => *below * value,
                Blend::Darken => below.min(value),
                Blend::Lighten => below.max(value),
            };
            *below = below.lerp(joined, amount).clamp(0.0, 1.0);
        }
    }

    fn pattern(&self, uvs: &Row<Vec2>) -> Row<f32> {
        let fractal = |octaves, shape| self.lattice.fractal(uvs, self.repeats, octaves, shape);
        let each = |value: &dyn Fn(Vec2) -> f32| uvs.map(|uv| value(uv * self.repeats.as_vec2()));
        let wave = |along: f32| 0.5 - 0.5 * libm::cosf(along * TAU);
        let within = |point: Vec2| split(point).1;
        match self.layer.pattern {
            Pattern::Noise { octaves } => fractal(octaves, Octave::Plain).map(|it| 0.5 + it),
            Pattern::Ridges { octaves } => fractal(octaves, Octave::Crested).map(|it| it / 2.0),
            Pattern::Cells => each(&|point| self.cells(point)),
            Pattern::Checker => each(&|point| (split(point).0.element_sum() & 1) as f32),
            Pattern::Tiles { gap, stagger, vary } => each(&|point| {
                let (cell, within) =
                    split(point + Vec2::X * stagger * (split(point).0.y & 1) as f32);
                let on_tile = (within - 0.5).abs().max_element() <= (1.0 - gap) / 2.0;
                if on_tile { 1.0 - vary * self.lattice.point(cell, self.repeats).x } else { 0.0 }
            }),
            Pattern::Stripes => each(&|point| wave(within(point).x)),
            Pattern::Bands => each(&|point| wave(within(point).y)),
            Pattern::Spots => each(&|point| wave(0.5 + (within(point) - 0.5).length().min(0.5))),
            Pattern::Ramp => each(&|point| within(point).y),
        }
    }

    /// How much nearer the nearest cell's point is than the next nearest.
    fn cells(&self, point: Vec2) -> f32 {
        let (cell, within) = split(point);
        let (mut nearest, mut next) = (f32::MAX, f32::MAX);
        for step in (0..9).map(|index| IVec2::new(index % 3 - 1, index / 3 - 1)) {
            let centre = step.as_vec2() + 0.1 + 0.8 * self.lattice.point(cell + step, self.repeats);
            let square = centre.distance_squared(within);
            next = next.min(square.max(nearest));
            nearest = nearest.min(square);
        }
        (1.5 * (next.sqrt() - nearest.sqrt())).min(1.0).sqrt()
    }
}
