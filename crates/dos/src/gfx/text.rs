//! Text in the ROM fonts.

use retrace_roms::fonts::{FONT_8X8, FONT_8X14, FONT_8X16};

use super::blit::solid_runs;
use super::{Bitmap, Canvas, Point, Rect, cycles};

/// 256 glyphs, eight pixels wide: a byte a row, with the leftmost pixel in bit 7.
///
/// Text is a string or bytes of code page 437, so keep strings to ASCII.
#[derive(Clone, Copy, Debug)]
pub struct Font(pub &'static [u8]);

impl Font {
    /// The ROM's 8x8 font.
    pub const SMALL: Font = Font(FONT_8X8);
    /// The ROM's 8x14 font.
    pub const MEDIUM: Font = Font(FONT_8X14);
    /// The ROM's 8x16 font.
    pub const LARGE: Font = Font(FONT_8X16);

    /// The rows in a glyph.
    pub fn height(self) -> i32 {
        (self.0.len() / 256) as i32
    }

    /// A line of text as a bitmap, to put, scale or turn.
    pub fn render(self, text: impl AsRef<[u8]>, ink: u8, paper: u8) -> Bitmap {
        let (text, height) = (text.as_ref(), self.height());
        let mut bitmap = Bitmap::new(8 * text.len() as i32, height);
        for y in 0..height {
            for (cell, &code) in bitmap.row_mut(y).as_chunks_mut::<8>().0.iter_mut().zip(text) {
                let bits = self.0[(i32::from(code) * height + y) as usize];
                *cell = std::array::from_fn(|x| if bits << x & 0x80 != 0 { ink } else { paper });
            }
        }
        bitmap
    }
}

impl Canvas<'_, '_> {
    /// Writes a line of text over the background, with its top left corner at `at`.
    #[track_caller]
    pub fn text(&mut self, at: Point, text: impl AsRef<[u8]>, font: Font, ink: u8) {
        let strokes = font.render(text, 1, 0);
        let spans = (0..strokes.height()).flat_map(|y| {
            solid_runs(strokes.row(y))
                .map(move |run| Rect::new(run.start as i32, y, run.len() as i32, 1))
        });
        self.fill_all(spans.map(|span| span.moved(at)), ink);
    }

    /// Writes a line of text with paper behind it. Each pixel is written once, so it can replace
    /// other text in view without flicker.
    #[track_caller]
    pub fn label(&mut self, at: Point, text: impl AsRef<[u8]>, font: Font, ink: u8, paper: u8) {
        let label = font.render(text, ink, paper);
        self.spend(label.bounds().area() / 4 * cycles::RUN); // Four pixels a look-up.
        self.put(&label, at);
    }
}
