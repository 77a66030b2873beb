//! A screen that collects spans into frames.

use alloc::vec::Vec;

use super::span::LineKey;
use crate::{BLACK, Card, Colour, Screen, Span};

/// A picture from the card: one pixel a dot clock, one row a scanline. Mode 13h is 640 by 400.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Frame {
    /// Pixels a row.
    pub width: usize,
    /// Rows.
    pub height: usize,
    /// Width and height of the displayed area, at the top left. It is the whole frame unless the
    /// monitor shows the [whole raster](Monitor::whole_raster).
    pub displayed: [usize; 2],
    /// Row after row.
    pub pixels: Vec<Colour>,
}

impl Frame {
    /// A black frame.
    pub fn new([width, height]: [usize; 2]) -> Self {
        Self {
            width,
            height,
            displayed: [width, height],
            pixels: alloc::vec![BLACK; width * height],
        }
    }

    /// One row.
    pub fn row(&self, y: usize) -> &[Colour] {
        &self.pixels[y * self.width..][..self.width]
    }

    /// Red, green and blue of one pixel.
    pub fn rgb(&self, x: usize, y: usize) -> [u8; 3] {
        let [red, green, blue, _] = self.row(y)[x].to_ne_bytes();
        [red, green, blue]
    }

    /// The pixels as RGBA bytes.
    pub fn rgba(&self) -> &[u8] {
        bytemuck::cast_slice(&self.pixels)
    }
}

/// What a row was drawn from, and the serial of the span that drew it.
type Drawn = Option<(LineKey, u64)>;

#[derive(Clone, Default)]
struct Buffer {
    frame: Frame,
    rows: Vec<Drawn>,
    /// Rows that the beam has reached in this frame.
    reached: usize,
}

impl Buffer {
    /// Becomes black, in the memory that it has: fresh pages cost more than drawing on them.
    fn resize(&mut self, [width, height]: [usize; 2]) {
        (self.frame.width, self.frame.height, self.reached) = (width, height, 0);
        self.frame.pixels.clear();
        self.frame.pixels.resize(width * height, BLACK);
        self.rows.clear();
        self.rows.resize(height, None);
    }
}

/// Turns what the beam scans into [`Frame`]s.
///
/// A frame takes its size from the registers as its second scanline begins. A row is drawn again
/// only if its memory, a register or a colour has changed since the buffer last held it.
#[derive(Clone, Default)]
pub struct Monitor {
    whole_raster: bool,
    scanning: Buffer,
    finished: Buffer,
    sized: bool,
    last_serial: u64,
}

impl Monitor {
    /// A monitor of the displayed area.
    pub fn new() -> Self {
        Self::default()
    }

    /// A monitor that also shows border and blanking, right of and below the displayed area.
    pub fn whole_raster() -> Self {
        Self { whole_raster: true, ..Self::default() }
    }

    /// The last complete frame; empty until there is one.
    pub fn frame(&self) -> &Frame {
        &self.finished.frame
    }

    /// The frame being scanned. Only what is above and left of the beam is current.
    pub fn partial_frame(&self) -> &Frame {
        &self.scanning.frame
    }

    #[cold]
    fn fit(&mut self, card: &Card) {
        let timing = card.timing();
        let displayed = timing.displayed_size();
        let size = if self.whole_raster {
            [timing.horizontal.total, timing.vertical.total]
        } else {
            displayed
        };
        let buffer = &mut self.scanning;
        if size != [buffer.frame.width, buffer.frame.height] {
            buffer.resize(size);
        }
        buffer.frame.displayed = displayed;
        self.sized = true;
    }
}

impl Screen for Monitor {
    #[inline]
    fn span(&mut self, span: &Span<'_>) {
        let (memory, y, dots) = (&span.card.memory, span.scanline(), span.dots());
        if memory.serial != self.last_serial + 1 {
            // This is another card, or a restored one: its stamps say nothing of our rows.
            self.scanning.rows.fill(None);
            self.finished.rows.fill(None);
        }
        self.last_serial = memory.serial;
        if !self.sized || (y <= 1 && dots.start == 0) {
            self.fit(span.card);
        }

        let Buffer { frame: Frame { width, height, pixels, .. }, rows, reached } =
            &mut self.scanning;
        let width = *width;
        if y >= *height || dots.start >= width {
            return;
        }
        *reached = y + 1;
        let key = span.line_key().filter(|_| dots.end >= width);
        let holds = |drawn: Drawn| {
            drawn.is_some_and(|(drawn, serial)| {
                Some(drawn) == key && !memory.written_since(serial, || span.offsets_exposed())
            })
        };
        if holds(rows[y]) {
            // The row is already what it would be drawn as.
        } else if y > 0 && holds(rows[y - 1]) {
            pixels.copy_within((y - 1) * width..y * width, y * width);
        } else {
            let row = &mut pixels[y * width..][..width];
            span.draw(&mut row[dots.start..]);
            if span.ends_line() {
                row[dots.end.min(width)..].fill(BLACK);
            }
        }
        rows[y] = key.map(|key| (key, memory.serial));
    }

    fn frame_end(&mut self, _: &Card) {
        let Buffer { frame, rows, reached } = &mut self.scanning;
        frame.pixels[*reached * frame.width..].fill(BLACK);
        rows[*reached..].fill(None);
        *reached = 0;
        core::mem::swap(&mut self.scanning, &mut self.finished);
        self.sized = false;
    }
}
