//! The colour and depth of each pixel of a triangle.
//!
//! One over the depth is linear across the screen, and so is any value of the surface divided by
//! the depth. Each pixel divides the one by the other, which keeps textures and light in perspective.

use std::ops::{Add, Mul, Sub};

use glam::{DVec2, DVec3, Vec2, Vec3, Vec4Swizzles};

use crate::frame::{Frame, word};
use crate::mesh::each;
use crate::raster::{Snapped, scan};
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
    pub fn fill(&self, frame: &mut Frame, triangle: &[Vertex; 3]) {
        let textured = matches!(self.paint, Paint::Texture(_) | Paint::ShadedTexture(..));
        if textured || self.dithers {
            self.fill_varied(frame, triangle);
        } else if let Some(colour) = self.colour(0, 0, triangle[0].varying.as_vec3()) {
            fill_plain(frame, triangle, colour);
        }
    }

    fn fill_varied(&self, frame: &mut Frame, triangle: &[Vertex; 3]) {
        let plane = Plane::through(triangle, |vertex| vertex.varying.extend(1.0) * vertex.nearness);
        let across = plane.across.as_vec4();
        scan(each(*triangle, |vertex| vertex.at), frame.width(), frame.height(), |y, columns| {
            let left = columns.start;
            let first = plane.at(left, y).as_vec4();
            frame.span(
                y,
                columns,
                #[inline(always)]
                |step, shown| {
                    let divided = first + across * step as f32;
                    self.offer(left + step as usize, y, shown, divided.w, || divided.xyz())
                },
            );
        });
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
#[inline]
fn fill_plain(frame: &mut Frame, triangle: &[Vertex; 3], colour: u8) {
    let plane = Plane::through(triangle, |vertex| vertex.nearness);
    let across = plane.across as f32;
    scan(each(*triangle, |vertex| vertex.at), frame.width(), frame.height(), |y, columns| {
        let first = plane.at(columns.start, y) as f32;
        frame.span(y, columns, |step, _| word(first + across * step as f32, colour));
    });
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
