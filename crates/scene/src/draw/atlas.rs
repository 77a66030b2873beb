//! Every texture at every size in one table, so that eight pixels can read eight different ones.

use fearless_simd::prelude::*;
use fearless_simd::u32x8;

use super::lanes::{Lanes, Triple, saturate, word};
use crate::texture::Image;

/// The texels in a texture at its full size.
pub(super) const AREA: usize = Image::SIDE * Image::SIDE;

/// A texture's copy with `side` texels a side begins `side * side` words after the texture does.
/// Each word holds a texel and the three above it and to its right, so one read is enough to blend.
#[derive(Debug)]
pub(super) struct Atlas(Vec<u32>);

impl Atlas {
    /// Where a texture begins that is white, so long as it is read at its smallest size.
    pub const WHITE: f32 = 0.0;

    pub fn of<'a>(images: impl Iterator<Item = &'a Image>) -> Self {
        let mut words = vec![u32::MAX; 2];
        for image in images {
            let start = words.len();
            words.resize(start + 2 * AREA, 0);
            let (mut values, mut side) = (image.rows().to_vec(), Image::SIDE);
            while side > 0 {
                let corners = |x: usize, y: usize| {
                    let at =
                        |x: usize, y: usize| values[(y & (side - 1)) * side + (x & (side - 1))];
                    [at(x, y), at(x + 1, y), at(x, y + 1), at(x + 1, y + 1)]
                };
                let texels =
                    |side: usize| (0..side).flat_map(move |y| (0..side).map(move |x| (x, y)));
                for (slot, (x, y)) in words[start + side * side..].iter_mut().zip(texels(side)) {
                    *slot = word(corners(x, y));
                }
                let mean = |(x, y): (usize, usize)| corners(2 * x, 2 * y).iter().sum::<f32>() / 4.0;
                values = texels(side / 2).map(mean).collect();
                side /= 2;
            }
        }
        Self(words)
    }

    /// Where one of the scene's textures begins.
    pub fn start(texture: usize) -> f32 {
        (2 + texture * 2 * AREA) as f32
    }

    /// The mean value of a patch about (u, v) that covers `texels` of the full-sized texture.
    #[inline(always)]
    pub fn sample<S: Simd>(
        &self,
        start: Lanes<S>,
        [u, v]: [Lanes<S>; 2],
        texels: Lanes<S>,
    ) -> Lanes<S> {
        // The side halves for each factor of four, which is done on the floats' exponents.
        let exponent: u32x8<S> = texels.max_precise(1.0).min(AREA as f32).to_bits() >> 23;
        let halvings = (exponent - 127) >> 1;
        let side = Lanes::from_bits((Image::SIDE as f32).to_bits() - (halvings << 23));
        let ((column, across), (row, up)) = (split(u, side), split(v, side));
        let (texel, last) = Triple::look_up(&self.0, start + (side + row) * side + column);
        let below = texel.x + (texel.y - texel.x) * across;
        let above = texel.z + (last - texel.z) * across;
        below + (above - below) * up
    }
}

/// The texel whose centre is last before a coordinate, and how far on the coordinate is.
#[inline(always)]
fn split<S: Simd>(coordinate: Lanes<S>, side: Lanes<S>) -> (Lanes<S>, Lanes<S>) {
    let shifted = coordinate - 0.5 / side;
    let place = saturate(shifted - shifted.floor()) * side;
    let texel = place.floor().min(side - 1.0);
    (texel, place - texel)
}
