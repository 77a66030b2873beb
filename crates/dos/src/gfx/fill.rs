//! Pixels, rectangles and the fills that everything solid is made of.

use super::canvas::Run;
use super::video::PATTERN_OFFSET;
use super::{Bitmap, Canvas, Point, Rect, cycles};
use crate::Width;

impl Canvas<'_, '_> {
    /// Sets one pixel.
    #[track_caller]
    pub fn pixel(&mut self, point: Point, colour: u8) {
        self.plot([(point, colour)]);
    }

    /// Sets many pixels, a plane at a time.
    #[track_caller]
    pub fn plot(&mut self, pixels: impl IntoIterator<Item = (Point, u8)>) {
        let (clip, layout) = (self.clip(), self.layout);
        let inside = pixels.into_iter().filter(|&(point, _)| clip.contains(point));
        let pixels: Vec<(Point, u8)> =
            inside.map(|(p, colour)| (self.on_surface(p), colour)).collect();
        self.spend(pixels.len() * cycles::POINT);
        for plane in 0..layout.planes {
            let mut pass = pixels.iter().filter(|((x, _), _)| layout.plane(*x) == plane).peekable();
            if pass.peek().is_some() {
                self.select(1 << plane);
            }
            for &(point, colour) in pass {
                self.store(layout.offset(point), &[colour], Width::Byte);
            }
        }
    }

    /// Reads one pixel; 0 outside the clip.
    #[track_caller]
    pub fn colour_at(&mut self, (x, y): Point) -> u8 {
        self.get(Rect::new(x, y, 1, 1))[(0, 0)]
    }

    /// Fills all that is inside the clip.
    #[track_caller]
    pub fn clear(&mut self, colour: u8) {
        self.fill(self.clip(), colour);
    }

    /// Fills a rectangle: on an unchained page, four pixels a byte.
    #[track_caller]
    pub fn fill(&mut self, rect: Rect, colour: u8) {
        let Some(rect) = self.visible(rect) else { return };
        self.spend(cycles::CALL + rect.height as usize * cycles::RUN);
        for column in self.layout.runs(rect) {
            self.select(column.mask);
            for run in self.layout.repeat(column, rect.height) {
                self.store_run(run, colour);
            }
        }
    }

    /// Fills many rectangles, with one Map Mask write for all the edges of each shape.
    #[track_caller]
    pub fn fill_all(&mut self, rects: impl IntoIterator<Item = Rect>, colour: u8) {
        let layout = self.layout;
        let mut runs: Vec<Run> = Vec::new();
        for rect in rects.into_iter().filter_map(|rect| self.visible(rect)) {
            layout.runs(rect).for_each(|column| runs.extend(layout.repeat(column, rect.height)));
        }
        self.spend(cycles::CALL + runs.len() * cycles::RUN);
        let masks = runs.iter().fold(0u16, |masks, run| masks | 1 << run.mask);
        for mask in (1..16).filter(|mask| masks >> mask & 1 == 1) {
            self.select(mask);
            for &run in runs.iter().filter(|run| run.mask == mask) {
                self.store_run(run, colour);
            }
        }
    }

    /// Draws the outermost pixels of a rectangle.
    #[track_caller]
    pub fn outline(&mut self, rect: Rect, colour: u8) {
        let (row, column) = (Rect { height: 1, ..rect }, Rect { width: 1, ..rect });
        let far = [row.moved((0, rect.height - 1)), column.moved((rect.width - 1, 0))];
        self.clipped(rect).fill_all([row, column].into_iter().chain(far), colour);
    }

    /// Fills a rectangle with rows of four pixels, repeated from the surface's corner so that
    /// neighbouring fills line up. An unchained page takes them from the latches.
    #[track_caller]
    pub fn fill_pattern(&mut self, rect: Rect, pattern: &[[u8; 4]; 4]) {
        let Some(place) = self.visible(rect) else { return };
        if !self.layout.is_planar() {
            let colour =
                |(x, y): Point| pattern[(place.y + y) as usize % 4][(place.x + x) as usize % 4];
            let corner = rect.intersection(self.clip()).corner();
            return self.put(&Bitmap::from_fn(place.width, place.height, colour), corner);
        }
        self.spend(cycles::CALL + place.height as usize * cycles::RUN);
        for plane in 0..4 {
            self.select(1 << plane);
            self.store(PATTERN_OFFSET, &pattern.map(|row| row[plane]), Width::Word);
        }
        self.write_from_latches(true);
        for column in self.layout.runs(place) {
            self.select(column.mask);
            for row in 0..place.height as usize {
                self.load(PATTERN_OFFSET + (place.y as usize + row) % 4, &mut [0]);
                self.store_run(
                    Run { offset: column.offset + row * self.layout.pitch, ..column },
                    0,
                );
            }
        }
        self.write_from_latches(false);
    }

    /// Recolours the pixels that match the one at `start` and join it by their sides.
    ///
    /// Reading the card is slow, so each row that the flood reaches is read just once.
    #[track_caller]
    pub fn flood(&mut self, start: Point, colour: u8) {
        let (clip, old) = (self.clip(), self.colour_at(start));
        if !clip.contains(start) || old == colour {
            return;
        }
        let mut rows: Vec<Option<Bitmap>> = vec![None; clip.height as usize];
        let mut spans = Vec::new();
        let mut to_search = vec![Rect::new(start.0, start.1, 1, 1)];
        while let Some(search) = to_search.pop() {
            let Some(row) = rows.get_mut((search.y - clip.y) as usize) else { continue };
            let row = match row {
                Some(row) => row,
                None => row.insert(self.get(Rect { y: search.y, height: 1, ..clip })),
            };
            let pixels = row.pixels_mut();
            for x in (search.x - clip.x) as usize..(search.right() - clip.x) as usize {
                if pixels[x] == old {
                    let left = x - pixels[..x].iter().rev().take_while(|&&p| p == old).count();
                    let width = pixels[left..].iter().take_while(|&&p| p == old).count();
                    pixels[left..left + width].fill(colour);
                    let span = Rect::new(clip.x + left as i32, search.y, width as i32, 1);
                    spans.push(span);
                    to_search.extend([span.moved((0, -1)), span.moved((0, 1))]);
                }
            }
            self.spend(search.area() * cycles::MASK_TEST);
        }
        self.fill_all(spans, colour);
    }
}
