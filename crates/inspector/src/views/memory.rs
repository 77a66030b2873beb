//! All of display memory as a picture, and any RAM likewise.
//!
//! Display memory is laid out as the CRTC counts: 65536 cells, in rows as long as the Offset
//! register says. A copy of the card draws it, so it is right in every mode, text included.

use std::collections::HashMap;
use std::ops::Range;

use retrace_vga::{Card, Colour, Frame, PLANE_SIZE, Screen, Span, colour, port, reg};

use super::scan_frame;

/// The most cells and scanlines that the copy of the card scans at once.
const MOST_CELLS: usize = 250;
const MOST_LINES: usize = 1000;

/// How display memory is folded into a picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    /// Cells a row.
    pub pitch: usize,
    /// Width and height of a cell in pixels.
    pub cell: [usize; 2],
}

/// Some cells of some rows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Block {
    /// Across.
    pub cells: Range<usize>,
    /// Down.
    pub rows: Range<usize>,
}

/// The parts of memory that the CRTC shows. A part that wraps is several blocks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outlines {
    /// The page that this frame shows.
    pub shown: Vec<Block>,
    /// The page that the next frame will show, if retrace has latched another.
    pub latched: Vec<Block>,
    /// The page that the Start Address registers name, if it has yet to be latched.
    pub pending: Vec<Block>,
    /// What shows below the split.
    pub split: Vec<Block>,
}

impl Layout {
    /// The layout that the card's registers give.
    pub fn of(card: &Card) -> Self {
        let registers = card.registers();
        let pitch = match registers.row_pitch() {
            0 => displayed_cells(card).next_multiple_of(2),
            pitch => pitch.into(),
        };
        let rows_differ = !registers.is(reg::GRAPHICS) || !registers.is(reg::LINEAR_BIT_13);
        let height = if rows_differ { registers.get(reg::LAST_ROW_SCAN) + 1 } else { 1 };
        let width = registers.character_dots() >> registers.get(reg::EIGHT_BIT_PIXELS);
        Self { pitch, cell: [width.into(), height.into()] }
    }

    /// Rows in all.
    pub fn rows(self) -> usize {
        PLANE_SIZE.div_ceil(self.pitch)
    }

    /// Some rows, as the card would show them.
    pub fn picture(self, card: &Card, rows: Range<usize>) -> Frame {
        let [width, height] = self.cell;
        let mut frame = Frame::new([self.pitch * width, rows.len() * height]);
        for row in rows.clone().step_by(MOST_LINES / height) {
            for cell in (0..self.pitch).step_by(MOST_CELLS) {
                let mut scanner = self.scanner(card, (row * self.pitch + cell) as u16);
                let origin = [cell * width, (row - rows.start) * height];
                let dots = vec![
                    0;
                    MOST_CELLS.min(self.pitch - cell)
                        * usize::from(card.registers().character_dots())
                ];
                scan_frame(&mut scanner, &mut Tile { frame: &mut frame, origin, width, dots });
            }
        }
        frame
    }

    /// A copy of the card that is about to scan the largest raster it can, from `start`.
    fn scanner(self, card: &Card, start: u16) -> Card {
        let (mut card, [high, low]) = (card.clone(), start.to_be_bytes());
        let (now, registers) = (card.line_times().end, *card.registers());
        let with = |field: retrace_vga::Field, value: u8| {
            (field.register, field.with(registers.value(field.register), value))
        };
        let crtc_mode = reg::LINES_BY_2.with(with(reg::SYNCS_ON, 1).1, 0);
        for (register, value) in [
            (reg::SUBSYSTEM_ENABLE, 1),
            (reg::RESET, 3),
            with(reg::SCREEN_OFF, 0),
            with(reg::CURSOR_OFF, 1),
            (reg::CRTC_MODE, crtc_mode),
            (reg::HORIZONTAL_TOTAL, 0xFF),
            (reg::HORIZONTAL_DISPLAY_END, MOST_CELLS as u8),
            (reg::HORIZONTAL_BLANK_START, 0xFF),
            (reg::HORIZONTAL_BLANK_END, 0x82),
            (reg::HORIZONTAL_RETRACE_END, 0),
            // Every vertical value is 3xxh, so the display ends a few lines short of the total.
            (reg::OVERFLOW, 0xFF),
            (reg::MAXIMUM_SCAN_LINE, 0x60 | (self.cell[1] as u8 - 1)),
            (reg::VERTICAL_DISPLAY_END, 0xF0),
            (reg::VERTICAL_BLANK_START, 0xF2),
            (reg::VERTICAL_RETRACE_START, 0xF4),
            (reg::VERTICAL_RETRACE_END, 0x06),
            (reg::VERTICAL_BLANK_END, 0xF8),
            (reg::VERTICAL_TOTAL, 0xFA),
            (reg::LINE_COMPARE, 0xFF),
            (reg::PRESET_ROW_SCAN, 0),
            (reg::PEL_PANNING, 8),
            (reg::OFFSET, (self.pitch / 2) as u8),
            (reg::START_ADDRESS_HIGH, high),
            (reg::START_ADDRESS_LOW, low),
        ] {
            card.set_register(now, register, value, &mut ());
        }
        card.reset_flip_flop();
        card.write_port(now, port::ATTRIBUTE, port::PALETTE_ADDRESS_SOURCE, &mut ());
        // The frame under way may be past its retrace; the next one latches the address.
        scan_frame(&mut card, &mut ());
        scan_frame(&mut card, &mut ());
        card
    }

    /// Some rows of one plane: its bytes as colours in 256 colours, else its bits.
    pub fn plane(self, card: &Card, plane: usize, rows: Range<usize>) -> Frame {
        let registers = card.registers();
        let bytes = (rows.start * self.pitch..rows.end * self.pitch).map(|cell| {
            let offset = registers.fetch_offset(cell as u16, 0);
            card.planes()[usize::from(offset)].to_le_bytes()[plane]
        });
        if registers.is(reg::EIGHT_BIT_PIXELS) {
            return indexed(card, [self.pitch, rows.len()], bytes);
        }
        let mut frame = Frame::new([8 * self.pitch, rows.len()]);
        for (pixels, byte) in frame.pixels.chunks_exact_mut(8).zip(bytes) {
            for (bit, pixel) in pixels.iter_mut().enumerate() {
                *pixel = colour([if byte << bit & 0x80 == 0 { 0 } else { 56 }; 3]);
            }
        }
        frame
    }

    /// Where the pages and the split lie.
    pub fn outlines(self, card: &Card) -> Outlines {
        let (registers, vertical) = (card.registers(), card.vertical());
        let lines = card.timing().displayed_size()[1] >> registers.get(reg::LINES_BY_2);
        let above = lines.min(usize::from(registers.line_compare()) + 1);
        let lines_a_row = registers.row_height();
        let page = |start: u16, lines: usize| {
            self.blocks(start.into(), displayed_cells(card), lines.div_ceil(lines_a_row))
        };
        let unless = |start: u16, same: u16| page(start, if start == same { 0 } else { above });
        let written =
            registers.start_address().wrapping_add(registers.get(reg::BYTE_PANNING).into());
        Outlines {
            shown: page(vertical.frame_start_address, above),
            latched: unless(vertical.latched_start, vertical.frame_start_address),
            pending: unless(written, vertical.latched_start),
            split: page(0, lines - above),
        }
    }

    fn blocks(self, start: usize, cells: usize, rows: usize) -> Vec<Block> {
        let before_wrap = rows.min((PLANE_SIZE - start).div_ceil(self.pitch));
        let wrapped = (start + before_wrap * self.pitch) % PLANE_SIZE;
        let blocks = [(start, before_wrap), (wrapped, rows - before_wrap)].map(|(start, rows)| {
            let (left, top) = (start % self.pitch, start / self.pitch);
            let right = left + cells.min(self.pitch);
            [
                Block { cells: left..right.min(self.pitch), rows: top..top + rows },
                Block { cells: 0..right.saturating_sub(self.pitch), rows: top + 1..top + 1 + rows },
            ]
        });
        blocks.into_iter().flatten().filter(|it| it.cells.len() * it.rows.len() > 0).collect()
    }
}

fn displayed_cells(card: &Card) -> usize {
    usize::from(card.registers().value(reg::HORIZONTAL_DISPLAY_END)) + 1
}

/// Takes what the copy of the card scans into one part of the picture.
struct Tile<'a> {
    frame: &'a mut Frame,
    origin: [usize; 2],
    /// Pixels a cell.
    width: usize,
    dots: Vec<Colour>,
}

impl Screen for Tile<'_> {
    fn span(&mut self, span: &Span<'_>) {
        let ([x, y], line) = (self.origin, span.scanline());
        if line < MOST_LINES && y + line < self.frame.height {
            let row = &mut self.frame.pixels[(y + line) * self.frame.width..][x..self.frame.width];
            let (pixels, registers) =
                (row.len().min(MOST_CELLS * self.width), span.card().registers());
            if !registers.is(reg::EIGHT_BIT_PIXELS) {
                return span.draw(&mut row[..pixels]);
            }
            span.draw(&mut self.dots);
            // Two dots make a pixel, and a ninth dot makes none.
            let cells = self.dots.chunks_exact(registers.character_dots().into());
            for (pixels, dots) in row[..pixels].as_chunks_mut().0.iter_mut().zip(cells) {
                *pixels = [dots[0], dots[2], dots[4], dots[6]];
            }
        }
    }
}

/// Bytes as a picture in the card's palette, black where they run out.
pub fn indexed(card: &Card, size: [usize; 2], bytes: impl Iterator<Item = u8>) -> Frame {
    let (mut frame, palette) = (Frame::new(size), card.dac().entries.map(colour));
    for (pixel, byte) in frame.pixels.iter_mut().zip(bytes) {
        *pixel = palette[usize::from(byte)];
    }
    frame
}

/// Where in RAM a copy of the 256-colour page on show begins. Each run of pixels that the page has
/// only once votes for the start that would put it where RAM has it.
pub fn find_back_buffer(card: &Card, ram: &[u8]) -> Option<usize> {
    const RUN: usize = 8;
    let (registers, start) = (card.registers(), card.vertical().frame_start_address);
    let page: Vec<u8> = (0..16_000)
        .map(|cell| registers.fetch_offset(start.wrapping_add(cell), 0))
        .flat_map(|offset| card.planes()[usize::from(offset)].to_le_bytes())
        .collect();
    let mut places = HashMap::new();
    for (place, run) in page.array_windows::<RUN>().enumerate() {
        places.entry(run).and_modify(|only| *only = None).or_insert(Some(place));
    }
    let mut votes = vec![0; ram.len()];
    for (address, run) in ram.array_windows::<RUN>().enumerate() {
        if let Some(start) = places.get(run).and_then(|&place| address.checked_sub(place?)) {
            votes[start] += 1;
        }
    }
    (0..ram.len()).filter(|&start| votes[start] > RUN).max_by_key(|&start| votes[start])
}

#[cfg(test)]
mod tests {
    use retrace_machine::{Profile, Session, script::Script};

    use super::*;

    fn after(script: &str) -> Session {
        let mut session = Session::new(Profile::Dx486, Script::parse("", script).unwrap().guest());
        session.run_frames(12);
        session
    }

    #[test]
    fn the_first_page_of_memory_looks_like_the_screen() {
        for (mode, window, [across, down]) in [
            (3, "B800", [1, 1]),
            (4, "B800", [1, 2]),
            (0x12, "A000", [1, 1]),
            (0x13, "A000", [2, 2]),
        ] {
            let fill = format!("fill {window}:0000 32768 1 2 3 65 23 42 7");
            let session = after(&format!("mode {mode}\noutw 3D4h 0x200A\n{fill}"));
            let (card, screen) = (session.machine().card(), session.frame());
            let layout = Layout::of(card);
            let memory = layout.picture(card, 0..layout.rows());
            for (x, y) in (0..screen.height).flat_map(|y| (0..screen.width).map(move |x| (x, y))) {
                assert_eq!(
                    memory.rgb(x / across, y / down),
                    screen.rgb(x, y),
                    "mode {mode}: {x}, {y}"
                );
            }
        }
    }

    #[test]
    fn a_wide_and_a_deep_byte_are_in_their_places_and_planes() {
        let session = after("mode 12h\noutw 3D4h 0xC813\noutw 3C4h 0x0202\npoke A000:FFDC 0x80");
        let card = session.machine().card();
        let (layout, [cell, row]) = (Layout::of(card), [0xFFDC % 400, 0xFFDC / 400]);
        assert_eq!(layout.picture(card, 0..layout.rows()).rgb(8 * cell, row), [0, 170, 0]);
        let is_lit = |plane| layout.plane(card, plane, row..row + 1).rgb(8 * cell, 0) != [0; 3];
        assert_eq!([0, 1, 2, 3].map(is_lit), [false, true, false, false]);
    }

    #[test]
    fn a_page_is_outlined_round_both_wraps_and_above_the_split() {
        let split = "outw 3D4h 0x0F07\noutw 3D4h 0x8009\noutw 3D4h 0xC718";
        let session = after(&format!("mode 0Dh\noutw 3D4h 0xFF0C\n{split}"));
        let outlines = Layout::of(session.machine().card()).outlines(session.machine().card());
        let block = |cells, rows| Block { cells, rows };
        assert_eq!(
            outlines.shown,
            [block(0..40, 1632..1639), block(24..40, 0..93), block(0..24, 1..94)]
        );
        assert_eq!(outlines.split, [block(0..40, 0..100)]);
        assert!(outlines.latched.is_empty() && outlines.pending.is_empty());
    }

    #[test]
    fn a_back_buffer_is_found_among_near_copies() {
        let session = after("mode 13h\nfill A000:0000 64000 1 2 3 4 5 6 7\npoke A000:5000 9 8 9 8");
        let (card, mut ram) = (session.machine().card(), vec![0; 300_000]);
        assert_eq!(find_back_buffer(card, &ram), None);
        let page: Vec<u8> = (0xA0000..0xAFA00).map(|address| card.peek(address)).collect();
        ram[30_000..40_000].copy_from_slice(&page[..10_000]);
        ram[123_457..][..64_000].copy_from_slice(&page);
        assert_eq!(find_back_buffer(card, &ram), Some(123_457));
    }
}
