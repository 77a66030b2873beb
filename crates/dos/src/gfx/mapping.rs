//! Bitmaps scaled, turned and seen in perspective.
//!
//! All three work backwards, from each pixel of the screen to a texel, so there are no holes.

use super::{Bitmap, Canvas, Point, Rect, TRANSPARENT, cycles};

/// Says which place in a bitmap is seen at each place on the screen.
///
/// Its three rows, each multiplied by `(x, y, 1)`, give `(u, v, w)`; the texel is `(u / w, v / w)`.
/// Where `w` is not positive there is nothing: that is the sky above a floor. It is exact for
/// texels within a million of the origin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mapping(pub [[f32; 3]; 3]);

impl Mapping {
    /// Shows `texel` at `place`, magnified by `zoom` and turned clockwise by `angle` radians.
    pub fn turned(texel: [f32; 2], place: [f32; 2], angle: f32, zoom: f32) -> Mapping {
        let (sin, cos) = (libm::sinf(angle) / zoom, libm::cosf(angle) / zoom);
        let row = |dx: f32, dy: f32, at: f32| [dx, dy, at - dx * place[0] - dy * place[1]];
        Mapping([row(cos, sin, texel[0]), row(-sin, cos, texel[1]), [0.0, 0.0, 1.0]])
    }

    /// Pins a bitmap's corners, clockwise from its top left, to those of a convex quadrilateral.
    pub fn quad(bitmap: &Bitmap, corners: [[f32; 2]; 4]) -> Mapping {
        let [a, b, c, d] = corners.map(|[x, y]| [f64::from(x), f64::from(y), 1.0]);
        // The corners b and d and the opposite of a, each weighted by its depth, add up to c.
        let (left, top, diagonal) = (cross(d, a), cross(a, b), cross(b, d));
        let distance = |line: [f64; 3], sign: f64| {
            line.map(|term| sign * term / (line[0] * c[0] + line[1] * c[1] + line[2]))
        };
        let (u, v, rest) = (distance(left, 1.0), distance(top, 1.0), distance(diagonal, -1.0));
        let w = std::array::from_fn(|i| u[i] + v[i] + rest[i]);
        let times = |row: [f64; 3], size: i32| row.map(|term| (term * f64::from(size)) as f32);
        Mapping([times(u, bitmap.width()), times(v, bitmap.height()), times(w, 1)])
    }

    /// An endless floor, seen from `height` texels above `eye`, facing `heading` radians clockwise
    /// from the bitmap's top. `vanishing` is on the horizon, straight ahead; `focal` is the eye's
    /// distance from the screen in pixels.
    pub fn floor(
        eye: [f32; 2],
        height: f32,
        heading: f32,
        vanishing: [f32; 2],
        focal: f32,
    ) -> Mapping {
        let (sin, cos) = (libm::sinf(heading) * height, libm::cosf(heading) * height);
        let row = |right: f32, ahead: f32, at: f32| {
            [right, at, ahead * focal - right * vanishing[0] - at * vanishing[1]]
        };
        Mapping([row(cos, sin, eye[0]), row(sin, -cos, eye[1]), [0.0, 1.0, -vanishing[1]]])
    }

    /// The texel seen at the centre of a pixel, if any.
    pub fn texel(&self, pixel: Point) -> Option<Point> {
        let (texel, seen) = self.project(pixel);
        seen.then_some(texel.map(|place| place as i32).into())
    }

    /// A texel's place, in whole numbers, and whether it is seen at all.
    #[inline]
    fn project(&self, (x, y): Point) -> ([f32; 2], bool) {
        let (x, y) = (x as f32 + 0.5, y as f32 + 0.5);
        let term = |[per_x, per_y, rest]: [f32; 3]| per_x * x + (per_y * y + rest);
        let (u, v, w) = (term(self.0[0]), term(self.0[1]), term(self.0[2]));
        ([floor(u / w), floor(v / w)], w > 0.0)
    }

    /// Fills `pixels` from `start` rightwards, with `fold` bringing a place into a side's length.
    ///
    /// The arithmetic has a loop to itself, with no branch, so that the host does it in vectors.
    #[inline]
    fn sample(
        &self,
        bitmap: &Bitmap,
        start: Point,
        pixels: &mut [u8],
        fold: impl Fn(f32, f32) -> f32,
    ) {
        const BATCH: usize = 64;
        let (width, height) = (bitmap.width() as f32, bitmap.height() as f32);
        for (left, batch) in (start.0..).step_by(BATCH).zip(pixels.chunks_mut(BATCH)) {
            let mut indices = [0; BATCH];
            for (step, index) in indices.iter_mut().enumerate() {
                let ([u, v], seen) = self.project((left + step as i32, start.1));
                let (u, v) = (fold(u, width), fold(v, height));
                let inside = seen & (u >= 0.0) & (u < width) & (v >= 0.0) & (v < height);
                let place = whole(v).wrapping_mul(bitmap.width() as u32).wrapping_add(whole(u));
                *index = if inside { place } else { u32::MAX };
            }
            for (pixel, index) in batch.iter_mut().zip(indices) {
                *pixel = bitmap.pixels().get(index as usize).copied().unwrap_or(TRANSPARENT);
            }
        }
    }

    /// Without a change of depth along a row, a period routine needs no divides in its inner loop.
    fn cycles(&self) -> usize {
        if self.0[2][0] == 0.0 { cycles::TEXEL } else { cycles::PERSPECTIVE_TEXEL }
    }

    /// The part of a row of pixels in which a bitmap may be seen.
    fn narrow(&self, row: Rect, bitmap: Rect) -> Rect {
        let [u, v, w] = self.0;
        let short_of =
            |of: [f32; 3], size: i32| std::array::from_fn(|i| size as f32 * w[i] - of[i]);
        let (mut left, mut right) = (row.x as f32, row.right() as f32);
        for [per_x, per_y, rest] in [u, v, short_of(u, bitmap.width), short_of(v, bitmap.height)] {
            let edge = -(per_y * (row.y as f32 + 0.5) + rest) / per_x;
            if per_x > 0.0 {
                left = left.max(edge - 1.0);
            } else if per_x < 0.0 {
                right = right.min(edge + 2.0);
            }
        }
        Rect::new(left as i32, row.y, (right - left + 1.0).max(0.0) as i32, 1).intersection(row)
    }
}

impl Canvas<'_, '_> {
    /// Stretches a sprite over `rect`, leaving the background where it is transparent.
    #[track_caller]
    pub fn put_scaled(&mut self, sprite: &Bitmap, rect: Rect) {
        let shown = rect.intersection(self.clip());
        if sprite.bounds().is_empty() {
            return;
        }
        let texel = |pixel: i32, pixels: i32, texels: i32| {
            ((2 * i64::from(pixel) + 1) * i64::from(texels) / (2 * i64::from(pixels))) as i32
        };
        let column = |x: i32| texel(x - rect.x, rect.width, sprite.width()) as usize;
        let columns: Vec<usize> = (shown.x..shown.right()).map(column).collect();
        let mut seen = Bitmap::new(shown.width, shown.height);
        for y in shown.y..shown.bottom() {
            let texels = sprite.row(texel(y - rect.y, rect.height, sprite.height()));
            seen.row_mut(y - shown.y).iter_mut().zip(&columns).for_each(|(to, &x)| *to = texels[x]);
        }
        self.spend(shown.area() * cycles::TEXEL);
        self.put_solid(&seen, shown.corner());
    }

    /// Draws a sprite through a mapping, leaving the background where it is transparent.
    #[track_caller]
    pub fn put_mapped(&mut self, sprite: &Bitmap, mapping: &Mapping) {
        let spans: Vec<Rect> =
            self.clip().rows().map(|row| mapping.narrow(row, sprite.bounds())).collect();
        let around = spans.iter().copied().fold(Rect::default(), Rect::union);
        let mut seen = Bitmap::new(around.width, around.height);
        for span in spans.iter().filter(|span| !span.is_empty()) {
            let pixels = &mut seen.row_mut(span.y - around.y)[(span.x - around.x) as usize..];
            mapping.sample(sprite, span.corner(), &mut pixels[..span.area()], |place, _| place);
        }
        self.spend(spans.iter().map(|span| span.area() * mapping.cycles() + cycles::CALL).sum());
        self.put_solid(&seen, around.corner());
    }

    /// Fills `rect` through a mapping with a texture that repeats for ever; colour 0 where the
    /// mapping has nothing.
    #[track_caller]
    pub fn fill_mapped(&mut self, rect: Rect, texture: &Bitmap, mapping: &Mapping) {
        let shown = rect.intersection(self.clip());
        let mut seen = Bitmap::new(shown.width, shown.height);
        let wrap = |place: f32, side: f32| place - side * floor((place + 0.5) * side.recip());
        for row in shown.rows() {
            mapping.sample(texture, row.corner(), seen.row_mut(row.y - shown.y), wrap);
        }
        self.spend(shown.area() * mapping.cycles());
        self.put(&seen, shown.corner());
    }
}

fn cross(a: [f64; 3], b: [f64; 3]) -> [f64; 3] {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

/// Adding this leaves no bits for a fraction. `f32::floor` and `as` would do, but on the plainest
/// x86-64 they cannot be vectorised.
const ROUNDER: f32 = (3 << 22) as f32;

#[inline]
fn floor(value: f32) -> f32 {
    let nearest = (value + ROUNDER) - ROUNDER;
    nearest - if nearest > value { 1.0 } else { 0.0 }
}

#[inline]
fn whole(value: f32) -> u32 {
    (value + ROUNDER).to_bits().wrapping_sub(ROUNDER.to_bits())
}
