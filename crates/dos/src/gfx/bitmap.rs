//! Pictures in the PC's own memory.

use std::ops::{Index, IndexMut};

use super::canvas::Layout;
use super::{Canvas, Point, Rect, cycles};
use crate::Pc;

/// The colour that a sprite lets the background through.
pub const TRANSPARENT: u8 = 0;

/// A byte a pixel in RAM: a sprite, a texture, a sheet of them, or a back buffer.
///
/// Indexing it by a [`Point`] and cutting it up cost no emulated time; drawing on it through
/// [`Bitmap::canvas`] does.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Bitmap {
    width: i32,
    height: i32,
    pixels: Vec<u8>,
}

impl Bitmap {
    /// A bitmap of colour 0.
    pub fn new(width: i32, height: i32) -> Bitmap {
        let (width, height) = (width.max(0), height.max(0));
        Bitmap { width, height, pixels: vec![0; Rect::new(0, 0, width, height).area()] }
    }

    /// Takes `pixels` as rows of `width`, from the top.
    ///
    /// # Panics
    /// If they are not a whole number of rows.
    #[track_caller]
    pub fn from_pixels(width: usize, pixels: Vec<u8>) -> Bitmap {
        assert!(pixels.len().is_multiple_of(width), "the pixels do not make rows of {width}");
        Bitmap { width: width as i32, height: (pixels.len() / width.max(1)) as i32, pixels }
    }

    /// A bitmap with each pixel's colour worked out from its place.
    pub fn from_fn(width: i32, height: i32, mut colour: impl FnMut(Point) -> u8) -> Bitmap {
        let mut bitmap = Bitmap::new(width, height);
        for y in 0..height {
            (0..).zip(bitmap.row_mut(y)).for_each(|(x, pixel)| *pixel = colour((x, y)));
        }
        bitmap
    }

    /// Its columns.
    pub fn width(&self) -> i32 {
        self.width
    }

    /// Its rows.
    pub fn height(&self) -> i32 {
        self.height
    }

    /// Its size, as a rectangle at (0, 0).
    pub fn bounds(&self) -> Rect {
        Rect::new(0, 0, self.width, self.height)
    }

    /// All its pixels, row after row.
    pub fn pixels(&self) -> &[u8] {
        &self.pixels
    }

    /// The same, to change. Say what the work costs with [`Pc::spend`].
    pub fn pixels_mut(&mut self) -> &mut [u8] {
        &mut self.pixels
    }

    /// One row.
    #[inline]
    pub fn row(&self, y: i32) -> &[u8] {
        &self.pixels[y as usize * self.width as usize..][..self.width as usize]
    }

    /// One row, to change.
    #[inline]
    pub fn row_mut(&mut self, y: i32) -> &mut [u8] {
        &mut self.pixels[y as usize * self.width as usize..][..self.width as usize]
    }

    /// A pixel's colour; [`TRANSPARENT`] outside the bitmap.
    #[inline]
    pub fn colour(&self, point: Point) -> u8 {
        if self.bounds().contains(point) { self[point] } else { TRANSPARENT }
    }

    /// A copy of a part, which is transparent where it reaches past the edges.
    pub fn crop(&self, part: Rect) -> Bitmap {
        Bitmap::from_fn(part.width, part.height, |(x, y)| self.colour((part.x + x, part.y + y)))
    }

    /// Cuts a sprite sheet into cells of one size, in reading order.
    pub fn cut(&self, width: i32, height: i32) -> Vec<Bitmap> {
        let grid = Rect::new(0, 0, self.width / width, self.height / height);
        grid.points()
            .map(|(x, y)| self.crop(Rect::new(x * width, y * height, width, height)))
            .collect()
    }

    /// A copy that faces the other way.
    pub fn mirrored(&self) -> Bitmap {
        Bitmap::from_fn(self.width, self.height, |(x, y)| self[(self.width - 1 - x, y)])
    }

    /// Starts drawing on it.
    pub fn canvas<'a, 'host>(&'a mut self, pc: &'a mut Pc<'host>) -> Canvas<'a, 'host> {
        let layout = Layout { base: 0, pitch: self.width as usize, planes: 1 };
        let bounds = self.bounds();
        Canvas::new(pc, Some(&mut self.pixels), layout, bounds)
    }

    /// Pixel-exact collision: where this sprite at `at` and `other` at `other_at` are both solid.
    pub fn contacts<'a>(
        &'a self,
        at: Point,
        other: &'a Bitmap,
        other_at: Point,
    ) -> impl Iterator<Item = Point> + 'a {
        let shared = self.bounds().at(at).intersection(other.bounds().at(other_at));
        shared.points().filter(move |&(x, y)| {
            self[(x - at.0, y - at.1)] != TRANSPARENT
                && other[(x - other_at.0, y - other_at.1)] != TRANSPARENT
        })
    }

    /// Whether there are any [`contacts`](Bitmap::contacts), at the cost of comparing bit masks.
    #[track_caller]
    pub fn touches(&self, pc: &mut Pc, at: Point, other: &Bitmap, other_at: Point) -> bool {
        let shared = self.bounds().at(at).intersection(other.bounds().at(other_at));
        let words = shared.height as usize * (shared.width as usize).div_ceil(16);
        pc.spend((cycles::CALL + words * cycles::RUN) as u32);
        self.contacts(at, other, other_at).next().is_some()
    }

    /// The pixels of each row of `part`, which must lie inside.
    pub(super) fn rows_of(&self, part: Rect) -> impl Iterator<Item = &[u8]> {
        (part.y..part.bottom()).map(move |y| &self.row(y)[part.x as usize..part.right() as usize])
    }
}

impl Index<Point> for Bitmap {
    type Output = u8;

    #[inline]
    fn index(&self, (x, y): Point) -> &u8 {
        &self.row(y)[x as usize]
    }
}

impl IndexMut<Point> for Bitmap {
    #[inline]
    fn index_mut(&mut self, (x, y): Point) -> &mut u8 {
        &mut self.row_mut(y)[x as usize]
    }
}
