//! The colour and depth of each pixel of a triangle.
//!
//! One over the depth is linear across the screen, and so is any value of the surface divided by
//! the depth. Each pixel divides the one by the other, which keeps textures and light in perspective.

use glam::{DVec2, DVec3, DVec4, Vec2, Vec3, Vec4, Vec4Swizzles};

use crate::frame::{Frame, word};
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
    #[inline]
    pub fn fill(&self, frame: &mut Frame, triangle: &[Vertex; 3]) {
        let threshold = |x, y| if self.dithers { dither(x, y) } else { 0.5 };
        let even = triangle[0].varying.z as f32;
        match self.paint {
            Paint::Colour(colour) => fill_plain(frame, triangle, colour),
            Paint::Ramp(ramp) if !self.dithers => fill_plain(frame, triangle, ramp.shade(even)),
            Paint::Shaded(colour, table) if !self.dithers => {
                fill_plain(frame, triangle, table.shade(colour, even));
            }
            Paint::Ramp(ramp) => self.fill_varied(frame, triangle, |x, y, surface| {
                Some(ramp.dithered(surface.z, dither(x, y)))
            }),
            Paint::Shaded(colour, table) => self.fill_varied(frame, triangle, |x, y, surface| {
                Some(table.dithered(colour, surface.z, dither(x, y)))
            }),
            Paint::Texture(texture) => {
                self.fill_varied(frame, triangle, |_, _, surface| opaque(texture, surface));
            }
            Paint::ShadedTexture(texture, table) => {
                self.fill_varied(frame, triangle, |x, y, surface| {
                    Some(table.dithered(opaque(texture, surface)?, surface.z, threshold(x, y)))
                });
            }
        }
    }

    /// Asks `colour` about each pixel that is not hidden, giving its place and what varies there.
    #[inline(always)]
    fn fill_varied(
        &self,
        frame: &mut Frame,
        triangle: &[Vertex; 3],
        colour: impl Fn(usize, usize, Vec3) -> Option<u8>,
    ) {
        for_each_pixel(frame, triangle, |x, y, divided, shown| {
            if word(divided.w, u8::MAX) <= shown {
                return shown;
            }
            let depth = divided.w.recip();
            let surface =
                divided.xyz() * Vec3::new(depth, depth, depth * (1.0 - depth * self.fade));
            colour(x, y, surface).map_or(shown, |colour| word(divided.w, colour))
        });
    }
}

fn fill_plain(frame: &mut Frame, triangle: &[Vertex; 3], colour: u8) {
    for_each_pixel(frame, triangle, |_, _, divided, _| word(divided.w, colour));
}

#[inline(always)]
fn opaque(texture: &Texture, surface: Vec3) -> Option<u8> {
    let texel = texture.texel(Vec2::new(surface.x, surface.y) * texture.size());
    (texture.transparent != Some(texel)).then_some(texel)
}

/// Offers each covered pixel a word made from its place, the varying values and 1 over its depth,
/// and its present word.
#[inline(always)]
fn for_each_pixel(
    frame: &mut Frame,
    triangle: &[Vertex; 3],
    offer: impl Fn(usize, usize, Vec4, u32) -> u32,
) {
    let plane = Plane::through(triangle);
    let step = plane.across.as_vec4();
    scan(triangle.map(|vertex| vertex.at), frame.width(), frame.height(), |y, columns| {
        let left = columns.start;
        let first = plane.at(DVec2::new(left as i32 as f64, y as i32 as f64)).as_vec4();
        frame.span(y, columns, |x, shown| {
            offer(x, y, first + step * (x - left) as i32 as f32, shown)
        });
    });
}

/// Four values that are linear across the screen.
struct Plane {
    origin: DVec2,
    value: DVec4,
    across: DVec4,
    down: DVec4,
}

impl Plane {
    #[inline(always)]
    fn through(triangle: &[Vertex; 3]) -> Self {
        let [origin, b, c] = triangle.map(|vertex| vertex.at.in_pixels());
        let [value, at_b, at_c] =
            triangle.map(|vertex| vertex.varying.extend(1.0) * vertex.nearness);
        let (b, c, to_b, to_c) = (b - origin, c - origin, at_b - value, at_c - value);
        let per_area = b.perp_dot(c).recip();
        let across = (to_b * c.y - to_c * b.y) * per_area;
        let down = (to_c * b.x - to_b * c.x) * per_area;
        Self { origin, value, across, down }
    }

    #[inline(always)]
    fn at(&self, pixel: DVec2) -> DVec4 {
        let offset = pixel - self.origin;
        self.value + self.across * offset.x + self.down * offset.y
    }
}
