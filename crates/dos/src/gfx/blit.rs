//! Moving rectangles of pixels: get, put, masked, XOR, and copies within the card.

use std::ops::Range;

use super::canvas::Run;
use super::{Bitmap, Canvas, Page, Point, Rect, TRANSPARENT, cycles};
use crate::Width;

/// Something that [`Canvas::copy`] can take pixels from: a [`Bitmap`] or a [`Page`].
pub trait Source {
    /// Its size, as a rectangle at (0, 0).
    fn bounds(&self) -> Rect;

    /// Copies `part`, which is inside it, to `at`, where all of it is inside the clip.
    #[track_caller]
    fn copy_to(&self, canvas: &mut Canvas, part: Rect, at: Point);
}

/// The columns of a rectangle that share a plane.
#[derive(Clone, Copy)]
struct Pass {
    /// The first of them, counted from the rectangle's left.
    first: usize,
    plane: usize,
    /// Where they are in the rectangle's top row.
    run: Run,
}

impl Canvas<'_, '_> {
    /// Reads a rectangle into RAM. What lies outside the clip comes back as 0.
    #[track_caller]
    pub fn get(&mut self, rect: Rect) -> Bitmap {
        let mut bitmap = Bitmap::new(rect.width, rect.height);
        let Some(place) = self.visible(rect) else { return bitmap };
        let corner = self.on_surface(rect.corner());
        let part = place.moved((-corner.0, -corner.1));
        let mut bytes = Vec::new();
        for Pass { first, plane, run } in self.passes(place) {
            self.select_for_reading(plane);
            bytes.resize(run.bytes, 0);
            for (row, y) in (part.y..part.bottom()).enumerate() {
                self.load(run.offset + row * self.layout.pitch, &mut bytes);
                let pixels = bitmap.row_mut(y)[part.x as usize + first..].iter_mut();
                pixels.step_by(self.layout.planes).zip(&bytes).for_each(|(to, from)| *to = *from);
            }
        }
        bitmap
    }

    /// Draws every pixel of a bitmap, with its top left corner at `at`.
    #[track_caller]
    pub fn put(&mut self, bitmap: &Bitmap, at: Point) {
        self.copy(bitmap, bitmap.bounds(), at);
    }

    /// Draws `part` of a bitmap or a page, with the part's top left corner at `at`.
    ///
    /// Between unchained pages the pixels go through the latches, four to a byte, if they stay in
    /// their planes (x moves by a multiple of 4) and the two places do not overlap.
    #[track_caller]
    pub fn copy(&mut self, source: &impl Source, part: Rect, at: Point) {
        let (dx, dy) = (at.0 - part.x, at.1 - part.y);
        let shown = part.intersection(source.bounds()).moved((dx, dy)).intersection(self.clip());
        if !shown.is_empty() {
            source.copy_to(self, shown.moved((-dx, -dy)), shown.corner());
        }
    }

    /// Slides what is inside the clip by `(dx, dy)`. The strips that it leaves keep their pixels.
    #[track_caller]
    pub fn scroll(&mut self, (dx, dy): Point) {
        let target = self.clip().intersection(self.clip().moved((dx, dy)));
        let pixels = self.get(target.moved((-dx, -dy)));
        self.put(&pixels, target.corner());
    }

    /// Draws a sprite, testing each pixel and leaving the background where it is [`TRANSPARENT`].
    #[track_caller]
    pub fn put_masked(&mut self, sprite: &Bitmap, at: Point) {
        self.spend(sprite.bounds().at(at).intersection(self.clip()).area() * cycles::MASK_TEST);
        self.put_solid(sprite, at);
    }

    /// XORs a sprite into the picture. Doing it again takes it out.
    #[track_caller]
    pub fn put_xor(&mut self, sprite: &Bitmap, at: Point) {
        let mut pixels = self.get(sprite.bounds().at(at));
        pixels.pixels_mut().iter_mut().zip(sprite.pixels()).for_each(|(to, from)| *to ^= from);
        self.spend(sprite.bounds().area() * cycles::XOR);
        self.put(&pixels, at);
    }

    /// Writes a sprite's solid pixels a byte at a time. The caller charges for finding them.
    #[track_caller]
    pub(super) fn put_solid(&mut self, sprite: &Bitmap, at: Point) {
        let Some(place) = self.visible(sprite.bounds().at(at)) else { return };
        let corner = self.on_surface(at);
        let part = place.moved((-corner.0, -corner.1));
        for Pass { first, plane, run } in self.passes(place) {
            self.select(1 << plane);
            let bytes = gather(sprite, part, first, self.layout.planes);
            for (row, bytes) in bytes.chunks(run.bytes).enumerate() {
                for solid in solid_runs(bytes) {
                    let offset = run.offset + row * self.layout.pitch + solid.start;
                    self.store(offset, &bytes[solid], Width::Byte);
                }
            }
        }
    }

    /// A pass for each plane that `place` touches, charged for stepping down its rows.
    #[track_caller]
    fn passes(&mut self, place: Rect) -> impl Iterator<Item = Pass> + use<> {
        let (layout, width) = (self.layout, place.width as usize);
        let count = layout.planes.min(width);
        self.spend(cycles::CALL + count * place.height as usize * cycles::RUN);
        (0..count).map(move |first| {
            let (x, bytes) = (place.x + first as i32, (width - first).div_ceil(layout.planes));
            let plane = layout.plane(x);
            let run = Run { mask: 1 << plane, offset: layout.offset((x, place.y)), bytes };
            Pass { first, plane, run }
        })
    }
}

impl Source for Bitmap {
    fn bounds(&self) -> Rect {
        self.bounds()
    }

    fn copy_to(&self, canvas: &mut Canvas, part: Rect, at: Point) {
        let place = part.at(canvas.on_surface(at));
        for Pass { first, run, .. } in canvas.passes(place) {
            canvas.select(run.mask);
            let bytes = gather(self, part, first, canvas.layout.planes);
            for (n, run) in canvas.layout.repeat(run, place.height).enumerate() {
                canvas.store(run.offset, &bytes[n * run.bytes..][..run.bytes], Width::Word);
            }
        }
    }
}

impl Source for Page {
    fn bounds(&self) -> Rect {
        self.bounds()
    }

    fn copy_to(&self, canvas: &mut Canvas, part: Rect, at: Point) {
        let (from, to, place) = (self.layout, canvas.layout, part.at(canvas.on_surface(at)));
        let same_planes =
            from.is_planar() && to.is_planar() && from.plane(part.x) == to.plane(place.x);
        if !same_planes || from == to && part.overlaps(place) {
            let pixels = self.canvas(canvas.pc).get(part);
            return canvas.put(&pixels, at);
        }
        canvas.spend(cycles::CALL + place.height as usize * cycles::RUN);
        canvas.write_from_latches(true);
        for (source, target) in from.runs(part).zip(to.runs(place)) {
            canvas.select(target.mask);
            for row in 0..place.height as usize {
                let run = Run { offset: target.offset + row * to.pitch, ..target };
                canvas.copy_run(run, source.offset + row * from.pitch);
            }
        }
        canvas.write_from_latches(false);
    }
}

/// Every `planes`th pixel of each row of `part`, from its column `first`.
///
/// This costs no emulated time: a period program kept its bitmaps already sorted by plane.
pub(super) fn gather(bitmap: &Bitmap, part: Rect, first: usize, planes: usize) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(part.area() / planes + part.height as usize);
    for row in bitmap.rows_of(part) {
        if planes == 1 {
            bytes.extend_from_slice(row);
        } else {
            // As a shift of whole words, which the compiler does many at a time.
            let (groups, rest) = row.as_chunks();
            bytes
                .extend(groups.iter().map(|&four| (u32::from_le_bytes(four) >> (8 * first)) as u8));
            bytes.extend(rest.get(first));
        }
    }
    bytes
}

/// Where a row is not transparent.
pub(super) fn solid_runs(row: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + row[end..].iter().position(|&pixel| pixel != TRANSPARENT)?;
        end = start + row[start..].iter().take_while(|&&pixel| pixel != TRANSPARENT).count();
        Some(start..end)
    })
}
