//! The colour and depth of each pixel of a triangle.
//!
//! One over the depth is linear across the screen, and so is any value of the surface divided by
//! the depth. Each pixel divides the one by the other, which keeps textures and light in perspective.
//!
//! Rows are filled eight pixels at a time, and the smallest triangles a pixel at a time. Only exactly
//! rounded operations are used, so the two ways agree, and so does every CPU.

use std::ops::{Add, Mul, Sub};

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8, u32x8};
use glam::{DVec2, DVec3, Vec2, Vec3};

use crate::colour::dither_lanes;
use crate::frame::{COLOUR_BITS, Frame, word, words};
use crate::mesh::each;
use crate::raster::{Rows, Snapped};
use crate::{Paint, Texture, dither};

/// A corner on the screen.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Vertex {
    pub at: Snapped,
    /// One over the depth.
    pub nearness: f64,
    /// The texture coordinates in x and y, and the brightness in z.
    pub varying: DVec3,
}

/// Fills triangles with one paint.
pub(crate) struct Brush<'a> {
    pub paint: Paint<'a>,
    /// The share of its brightness that a surface loses with each unit of depth.
    pub fade: f32,
    /// Whether to dither between shades. A face of one brightness looks better without.
    pub dithers: bool,
}

impl Brush<'_> {
    pub fn fill(&self, level: Level, frame: &mut Frame, triangle: &[Vertex; 3]) {
        let textured = matches!(self.paint, Paint::Texture(_) | Paint::ShadedTexture(..));
        if textured || self.dithers {
            dispatch!(level, simd => self.fill_varied(simd, frame, triangle));
        } else if let Some(colour) = self.colour(0, 0, triangle[0].varying.as_vec3()) {
            dispatch!(level, simd => fill_plain(simd, frame, triangle, colour));
        }
    }

    #[inline(always)]
    fn fill_varied<S: Simd>(&self, simd: S, frame: &mut Frame, triangle: &[Vertex; 3]) {
        let plane = Plane::through(triangle, |vertex| vertex.varying.extend(1.0) * vertex.nearness);
        let across = plane.across.as_vec4();
        let corners = each(*triangle, |vertex| vertex.at);
        for (y, columns) in Rows::of(corners, frame.width(), frame.height()) {
            let first = plane.at(columns.start, y).as_vec4();
            let thresholds = self.thresholds(simd, columns.start, y);
            frame.span(
                simd,
                y,
                columns,
                #[inline(always)]
                |steps, shown| {
                    let (u, v) = (steps * across.x + first.x, steps * across.y + first.y);
                    let (light, nearness) =
                        (steps * across.z + first.z, steps * across.w + first.w);
                    self.offer_lanes(thresholds, shown, nearness, [u, v, light])
                },
            );
        }
    }

    #[inline(always)]
    fn thresholds<S: Simd>(&self, simd: S, x: usize, y: usize) -> f32x8<S> {
        if self.dithers { dither_lanes(simd, x, y) } else { f32x8::splat(simd, 0.5) }
    }

    /// [`Brush::offer`], for each lane. Where the surface is hidden, the word is one that loses.
    #[inline(always)]
    fn offer_lanes<S: Simd>(
        &self,
        thresholds: f32x8<S>,
        shown: u32x8<S>,
        nearness: f32x8<S>,
        [u, v, light]: [f32x8<S>; 3],
    ) -> u32x8<S> {
        let simd = shown.simd;
        if !words(nearness, u32x8::splat(simd, COLOUR_BITS)).simd_gt(shown).any_true() {
            return shown;
        }
        let depth = 1.0 / nearness;
        let light = light * (depth * (1.0 - depth * self.fade));
        let (mut colours, mut hole) = (u32x8::splat(simd, 0), u32x8::splat(simd, u32::MAX));
        match self.paint {
            Paint::Colour(colour) | Paint::Shaded(colour, _) => colours += u32::from(colour),
            Paint::Ramp(ramp) => colours = ramp.dithered_lanes(light, thresholds),
            Paint::Texture(texture) | Paint::ShadedTexture(texture, _) => {
                let size = texture.size();
                colours = texture.texel_lanes(u * depth * size.x, v * depth * size.y);
                hole = u32x8::splat(simd, texture.transparent.map_or(u32::MAX, u32::from));
            }
        }
        let is_hole = colours.simd_eq(hole);
        if let Paint::Shaded(_, table) | Paint::ShadedTexture(_, table) = self.paint {
            colours = table.dithered_lanes(colours, light, thresholds);
        }
        is_hole.select(shown, words(nearness, colours))
    }

    /// The word for a pixel that now has `shown`. Unless the surface is hidden there, `divided` is
    /// asked for its varying values over its depth.
    #[inline(always)]
    pub fn offer(
        &self,
        x: usize,
        y: usize,
        shown: u32,
        nearness: f32,
        divided: impl FnOnce() -> Vec3,
    ) -> u32 {
        if word(nearness, u8::MAX) <= shown {
            return shown;
        }
        let depth = nearness.recip();
        let surface = divided() * Vec3::new(depth, depth, depth * (1.0 - depth * self.fade));
        self.colour(x, y, surface).map_or(shown, |colour| word(nearness, colour))
    }

    /// The colour for some texture coordinates and brightness; `None` in a hole.
    #[inline(always)]
    fn colour(&self, x: usize, y: usize, surface: Vec3) -> Option<u8> {
        let threshold = if self.dithers { dither(x, y) } else { 0.5 };
        Some(match self.paint {
            Paint::Colour(colour) => colour,
            Paint::Ramp(ramp) => ramp.dithered(surface.z, threshold),
            Paint::Shaded(colour, table) => table.dithered(colour, surface.z, threshold),
            Paint::Texture(texture) => opaque(texture, surface)?,
            Paint::ShadedTexture(texture, table) => {
                table.dithered(opaque(texture, surface)?, surface.z, threshold)
            }
        })
    }
}

/// Fills with one colour, so that only the depth varies.
#[inline(always)]
fn fill_plain<S: Simd>(simd: S, frame: &mut Frame, triangle: &[Vertex; 3], colour: u8) {
    let plane = Plane::through(triangle, |vertex| vertex.nearness);
    let (across, colours) = (plane.across as f32, u32x8::splat(simd, colour.into()));
    let corners = each(*triangle, |vertex| vertex.at);
    for (y, columns) in Rows::of(corners, frame.width(), frame.height()) {
        let first = plane.at(columns.start, y) as f32;
        frame.span(
            simd,
            y,
            columns,
            #[inline(always)]
            |steps, _| words(steps * across + first, colours),
        );
    }
}

#[inline(always)]
fn opaque(texture: &Texture, surface: Vec3) -> Option<u8> {
    let texel = texture.texel(Vec2::new(surface.x, surface.y) * texture.size());
    (texture.transparent != Some(texel)).then_some(texel)
}

/// A value that is linear across the screen.
struct Plane<T> {
    origin: DVec2,
    value: T,
    across: T,
    down: T,
}

impl<T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f64, Output = T>> Plane<T> {
    #[inline(always)]
    fn through(triangle: &[Vertex; 3], value_at: impl Fn(Vertex) -> T) -> Self {
        let [origin, b, c] = each(*triangle, |vertex| vertex.at.in_pixels());
        let [value, at_b, at_c] = each(*triangle, value_at);
        let (b, c, to_b, to_c) = (b - origin, c - origin, at_b - value, at_c - value);
        let per_area = b.perp_dot(c).recip();
        let across = (to_b * c.y - to_c * b.y) * per_area;
        let down = (to_c * b.x - to_b * c.x) * per_area;
        Self { origin, value, across, down }
    }

    #[inline(always)]
    fn at(&self, x: usize, y: usize) -> T {
        let offset = DVec2::new(f64::from(x as u32), f64::from(y as u32)) - self.origin;
        self.value + self.across * offset.x + self.down * offset.y
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::{Ramp, ShadeTable};

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1993), failure_persistence: None, ..ProptestConfig::default()
        })]

        #[test]
        fn every_vector_level_paints_what_the_scalar_path_does(
            lanes in prop::array::uniform4(prop::array::uniform8(
                prop_oneof![4 => -2.0..2.0_f32, 1 => prop::num::f32::ANY]
            )),
            shown in prop::array::uniform8(any::<u32>()),
            (x, y, dithers) in (0..9_usize, 0..9_usize, any::<bool>()),
        ) {
            let [nearness, u, v, light] = lanes;
            // What becomes of a NaN's bits is up to the CPU, and no depth is one.
            let nearness = nearness.map(|it| it.max(f32::MIN));
            let (ramp, table) = (Ramp::new(9, 70), ShadeTable::from_ramps(&[Ramp::new(0, 200)]));
            let mut texture = Texture::from_fn(8, 4, |x, y| (x % 3 * 40 + x * y) as u8);
            texture.transparent = Some(0);
            for paint in [
                Paint::Colour(7),
                Paint::Ramp(ramp),
                Paint::Shaded(90, &table),
                Paint::Texture(&texture),
                Paint::ShadedTexture(&texture, &table),
            ] {
                let brush = Brush { paint, fade: 0.1, dithers };
                let scalar: [u32; 8] = std::array::from_fn(|at| {
                    let divided = || Vec3::new(u[at], v[at], light[at]);
                    brush.offer(x + at, y, shown[at], nearness[at], divided).max(shown[at])
                });
                for level in [Level::baseline(), Level::new()] {
                    let vector = dispatch!(level, simd => {
                        let [nearness, u, v, light] =
                            [nearness, u, v, light].map(|it| f32x8::load_array(simd, it));
                        let (thresholds, shown) =
                            (brush.thresholds(simd, x, y), u32x8::load_array(simd, shown));
                        brush.offer_lanes(thresholds, shown, nearness, [u, v, light]).max(shown).to_array()
                    });
                    prop_assert_eq!(vector, scalar, "{:?}", level);
                }
            }
        }
    }
}
