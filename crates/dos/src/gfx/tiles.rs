//! Tile maps, redrawn only where they differ from what a page already shows.

use super::{Bitmap, Canvas, DirtyRects, Point, Rect, Source, cycles};

/// A world made of square tiles.
#[derive(Clone, Debug)]
pub struct TileMap<S> {
    /// A tile number for each cell. Beyond its edges is tile 0.
    pub cells: Bitmap,
    /// The tiles in reading order: a [`Bitmap`], or for latch copies a [`Page`](super::Page).
    pub sheet: S,
    /// A tile's side in pixels; for latch copies, a multiple of 4.
    pub size: i32,
}

impl<S: Source> TileMap<S> {
    /// The cells that a rectangle of the world's pixels touches.
    pub fn cells_under(&self, rect: Rect) -> Rect {
        let cell = |pixel: i32| pixel.div_euclid(self.size);
        let (x, y) = (cell(rect.x), cell(rect.y));
        Rect::new(x, y, cell(rect.right() - 1) + 1 - x, cell(rect.bottom() - 1) + 1 - y)
    }

    /// Draws all of the world that is inside the canvas's clip.
    #[track_caller]
    pub fn draw(&self, canvas: &mut Canvas) {
        for cell in self.cells_under(canvas.clip()).points() {
            self.draw_cell(canvas, cell);
        }
    }

    #[track_caller]
    fn draw_cell(&self, canvas: &mut Canvas, cell: Point) {
        let (size, tile) = (self.size, i32::from(self.cells.colour(cell)));
        let across = self.sheet.bounds().width / size;
        let part = Rect::new(tile % across * size, tile / across * size, size, size);
        canvas.copy(&self.sheet, part, (cell.0 * size, cell.1 * size));
    }
}

/// Remembers what one page shows of a [`TileMap`]. Keep one for each page.
///
/// The page is a tile wider and taller than the screen. Panning scrolls it by less than a tile;
/// when the camera moves further, only the cells that now want another tile are drawn.
#[derive(Clone, Debug, Default)]
pub struct TileView {
    shown: Vec<Option<u8>>,
    /// The world's pixel at the page's corner.
    corner: Point,
    /// In the page's coordinates.
    soiled: DirtyRects,
}

impl TileView {
    /// Brings a page up to date for a camera whose top left is at `camera`, and returns its canvas
    /// in the world's coordinates, ready for sprites.
    #[track_caller]
    pub fn refresh<'a, 'host>(
        &mut self,
        page: Canvas<'a, 'host>,
        map: &TileMap<impl Source>,
        camera: Point,
    ) -> Canvas<'a, 'host> {
        let snapped = |pixel: i32| pixel - pixel.rem_euclid(map.size);
        self.corner = (snapped(camera.0), snapped(camera.1));
        let mut canvas = page.showing(self.corner);
        let cells = map.cells_under(canvas.clip());
        self.shown.resize(cells.area(), None);
        canvas.spend(cells.area() * cycles::TILE);

        for rect in self.soiled.take() {
            map.draw(&mut canvas.clipped(rect.moved(self.corner)));
        }
        for (cell, shown) in cells.points().zip(&mut self.shown) {
            let wanted = Some(map.cells.colour(cell));
            if std::mem::replace(shown, wanted) != wanted {
                map.draw_cell(&mut canvas, cell);
            }
        }
        canvas
    }

    /// Notes that a sprite covers this part of the world, for the next refresh to wipe.
    pub fn soil(&mut self, rect: Rect) {
        // Whole bytes, so that the wiping needs no edge masks.
        let rect = rect.moved((-self.corner.0, -self.corner.1));
        let (left, right) = (rect.x & !3, (rect.right() + 3) & !3);
        self.soiled.add(Rect { x: left, width: right - left, ..rect });
    }

    /// Where `camera` is on the page since the last refresh: the place to pan to.
    pub fn pan(&self, camera: Point) -> Point {
        (camera.0 - self.corner.0, camera.1 - self.corner.1)
    }
}
