//! Points and rectangles, in pixels: x grows to the right and y downwards.

/// An x and a y.
pub type Point = (i32, i32);

/// A rectangle. It is empty unless both its width and its height are positive.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rect {
    /// The leftmost column.
    pub x: i32,
    /// The top row.
    pub y: i32,
    /// Columns.
    pub width: i32,
    /// Rows.
    pub height: i32,
}

impl Rect {
    /// The rectangle with this top left corner and size.
    pub const fn new(x: i32, y: i32, width: i32, height: i32) -> Rect {
        Rect { x, y, width, height }
    }

    /// The first column past it.
    pub const fn right(self) -> i32 {
        self.x + self.width
    }

    /// The first row below it.
    pub const fn bottom(self) -> i32 {
        self.y + self.height
    }

    /// Its top left pixel.
    pub const fn corner(self) -> Point {
        (self.x, self.y)
    }

    /// Whether it has no pixels.
    pub const fn is_empty(self) -> bool {
        self.width <= 0 || self.height <= 0
    }

    /// How many pixels it has.
    pub const fn area(self) -> usize {
        if self.is_empty() { 0 } else { self.width as usize * self.height as usize }
    }

    /// The same size, with its corner at `(x, y)`.
    pub const fn at(self, (x, y): Point) -> Rect {
        Rect { x, y, ..self }
    }

    /// The same size, `(dx, dy)` further on.
    pub const fn moved(self, (dx, dy): Point) -> Rect {
        self.at((self.x + dx, self.y + dy))
    }

    /// Larger by `margin` on every side.
    pub const fn grown(self, margin: i32) -> Rect {
        Rect::new(
            self.x - margin,
            self.y - margin,
            self.width + 2 * margin,
            self.height + 2 * margin,
        )
    }

    /// Whether the pixel is inside.
    pub const fn contains(self, (x, y): Point) -> bool {
        self.x <= x && x < self.right() && self.y <= y && y < self.bottom()
    }

    /// Whether they share a pixel: collision by bounding box.
    pub fn overlaps(self, other: Rect) -> bool {
        !self.intersection(other).is_empty()
    }

    /// The pixels in both. If there are none, its width and height are 0.
    pub fn intersection(self, other: Rect) -> Rect {
        let (x, y) = (self.x.max(other.x), self.y.max(other.y));
        let (right, bottom) = (self.right().min(other.right()), self.bottom().min(other.bottom()));
        let shared = Rect::new(x, y, right - x, bottom - y);
        if shared.is_empty() { Rect::new(x, y, 0, 0) } else { shared }
    }

    /// The smallest rectangle around both.
    pub fn union(self, other: Rect) -> Rect {
        if self.is_empty() || other.is_empty() {
            return if self.is_empty() { other } else { self };
        }
        let (x, y) = (self.x.min(other.x), self.y.min(other.y));
        let (right, bottom) = (self.right().max(other.right()), self.bottom().max(other.bottom()));
        Rect::new(x, y, right - x, bottom - y)
    }

    /// Its pixels, row after row.
    pub fn points(self) -> impl Iterator<Item = Point> {
        (self.y..self.bottom()).flat_map(move |y| (self.x..self.right()).map(move |x| (x, y)))
    }

    /// Each of its rows, as a rectangle.
    pub fn rows(self) -> impl Iterator<Item = Rect> {
        (self.y..self.bottom()).map(move |y| Rect { y, height: 1, ..self })
    }
}

/// The parts of a picture that need drawing again, kept as rectangles that do not overlap.
#[derive(Clone, Debug, Default)]
pub struct DirtyRects(Vec<Rect>);

impl DirtyRects {
    /// Marks `rect`, merging it with any that it overlaps, so that no pixel is drawn twice.
    pub fn add(&mut self, mut rect: Rect) {
        while let Some(found) = self.0.iter().position(|other| other.overlaps(rect)) {
            rect = rect.union(self.0.swap_remove(found));
        }
        self.0.extend(Some(rect).filter(|rect| !rect.is_empty()));
    }

    /// Hands over the rectangles in the order that the beam meets them, leaving none.
    pub fn take(&mut self) -> Vec<Rect> {
        self.0.sort_by_key(|rect| (rect.y, rect.x));
        std::mem::take(&mut self.0)
    }
}

impl FromIterator<Rect> for DirtyRects {
    fn from_iter<I: IntoIterator<Item = Rect>>(rects: I) -> DirtyRects {
        let mut dirty = DirtyRects::default();
        rects.into_iter().for_each(|rect| dirty.add(rect));
        dirty
    }
}
