//! The fetch and the shift registers: one character clock of memory becomes a cell of nibbles.

use core::ops::Range;

use super::colours::Pairs;
use crate::crtc::MAX_CHARACTERS;
use crate::data_path::mux;
use crate::reg::*;
use crate::{Card, PLANE_SIZE, Planes};

/// The bit of Map Mask for the plane that holds the glyphs.
const FONT_PLANE: u8 = 1 << 2;

/// The dots of one character clock, four bits each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Cell {
    /// Two dots a byte, the first byte lowest and the first dot in the high nibble.
    pairs: u32,
    ninth: u8,
}

impl Cell {
    #[inline]
    fn graphics(pairs: u32) -> Self {
        Self { pairs, ninth: 0 }
    }

    /// The pair of nibbles that `dot` belongs to.
    pub fn pair(self, dot: usize) -> u8 {
        self.pairs.to_le_bytes().get(dot / 2).copied().unwrap_or((self.ninth & 0xF) * 0x11)
    }

    #[inline]
    pub fn dots<T: Copy>(self, table: &Pairs<T>) -> [T; 9] {
        let mut dots = [table[0][0]; 9];
        self.put(table, &mut dots);
        dots
    }

    #[inline]
    fn put<T: Copy, const WIDTH: usize>(self, table: &Pairs<T>, out: &mut [T; WIDTH]) {
        for (out, pair) in out.as_chunks_mut().0.iter_mut().zip(self.pairs.to_le_bytes()) {
            *out = table[usize::from(pair)];
        }
        if let Some(ninth) = out.get_mut(8) {
            *ninth = table[usize::from(self.pair(8))][0];
        }
    }
}

/// A byte's bits, bit 7 first, as the low bit of each nibble of a cell.
static BITS_TO_NIBBLES: [u32; 256] = {
    let mut table = [0; 256];
    let mut byte = 0;
    while byte < 256 {
        let mut dot = 0;
        while dot < 8 {
            table[byte] |= (byte as u32 >> (7 - dot) & 1) << (4 * (dot ^ 1));
            dot += 1;
        }
        byte += 1;
    }
    table
};

/// Plane p gives bit p of eight dots. It is a transposition, done without tables so that the
/// compiler can do several words at once.
#[inline]
fn shift_planar(word: u32) -> Cell {
    let exchange = |bits: u32, (mask, distance): (u32, u32)| {
        let differing = (bits ^ bits >> distance) & mask;
        bits ^ differing ^ differing << distance
    };
    let steps = [(0x1111_1111, 3), (0x0303_0303, 6), (0x00AA_00AA, 7), (0x0000_CCCC, 14)];
    Cell::graphics(steps.into_iter().fold(word, exchange))
}

/// Four dots of bit pairs from planes 0 and 2, then four from planes 1 and 3.
#[inline]
fn shift_cga(word: u32) -> Cell {
    let widen = |planes: u32| {
        let nibbles = (planes & 0xF0) >> 4
            | (planes & 0x0F) << 8
            | (planes & 0xF000) << 4
            | (planes & 0x0F00) << 16;
        (nibbles & 0x0C0C_0C0C) << 2 | nibbles & 0x0303_0303
    };
    Cell::graphics(widen(word & 0xFFFF) | widen(word >> 16) << 2)
}

/// The fetches of the card's current scanline. Cells count from the row address, before panning.
#[derive(Clone, Copy)]
pub(crate) struct Shifter<'a> {
    pub card: &'a Card,
}

impl Shifter<'_> {
    /// The address counter at a cell.
    #[inline]
    fn counter(self, cell: usize) -> u16 {
        let registers = self.card.registers();
        let slowdown = if registers.is(COUNT_BY_4) { 2 } else { registers.get(COUNT_BY_2) };
        self.card.vertical().row_address.wrapping_add((cell >> slowdown) as u16)
    }

    /// Cells that share one load of the shift registers, less one.
    #[inline]
    fn load_mask(self) -> usize {
        let registers = self.card.registers();
        if registers.is(LOAD_EVERY_FOURTH) { 3 } else { registers.get(LOAD_EVERY_SECOND).into() }
    }

    /// The plane offset that feeds a cell.
    #[inline]
    pub fn offset(self, cell: usize) -> u16 {
        self.card
            .registers()
            .fetch_offset(self.counter(cell & !self.load_mask()), self.card.vertical().row_scan)
    }

    /// The offsets that feed `cells`, if they are evenly spaced and each is loaded once.
    #[inline(always)]
    pub fn linear_offsets(self, cells: &Range<usize>) -> Option<Range<usize>> {
        let registers = self.card.registers();
        let (first, last) =
            (usize::from(self.offset(cells.start)), usize::from(self.offset(cells.end - 1)));
        let simple =
            self.load_mask() == 0 && !registers.is(COUNT_BY_2) && !registers.is(COUNT_BY_4);
        // A line is too short to jump twice, so if its ends agree then so does its middle.
        (simple && last == first + (cells.len() - 1) * registers.fetch_step())
            .then_some(first..last + 1)
    }

    /// A range that holds every offset that `cells` read, glyphs included.
    #[inline]
    pub fn offsets_read(self, cells: &Range<usize>) -> Range<usize> {
        self.offsets(cells, true)
    }

    /// The same, but without the glyphs while Map Mask keeps writes from their plane.
    #[inline]
    pub fn offsets_exposed(self, cells: &Range<usize>) -> Range<usize> {
        self.offsets(cells, self.card.registers().value(MAP_MASK) & FONT_PLANE != 0)
    }

    #[inline]
    fn offsets(self, cells: &Range<usize>, with_glyphs: bool) -> Range<usize> {
        self.linear_offsets(cells)
            .filter(|_| self.card.registers().is(GRAPHICS) || !with_glyphs)
            .unwrap_or(0..PLANE_SIZE)
    }

    /// What is in the shift registers at a cell. Between loads they act as one longer register.
    #[inline]
    fn word(self, planes: &Planes, cell: usize) -> u32 {
        let word = planes[usize::from(self.offset(cell))];
        match (self.load_mask(), cell & self.load_mask()) {
            (1, 1) => word >> 8 & 0x00FF_00FF,
            (_, late) => word >> (8 * late),
        }
    }

    /// One cell, from memory.
    #[inline]
    pub fn cell(self, planes: &Planes, cell: usize) -> Cell {
        self.shift(planes, cell, self.word(planes, cell))
    }

    /// One cell of CGA snow: the CPU's byte is both code and attribute.
    pub fn collided(self, cell: usize, byte: u8) -> Cell {
        self.shift(self.card.planes(), cell, u32::from(byte) * 0x0101)
    }

    /// One cell, from a word in the shift registers.
    #[inline]
    fn shift(self, planes: &Planes, cell: usize, word: u32) -> Cell {
        match self.mode() {
            Mode::Text => Text::new(self).shift(planes, self.counter(cell), word),
            Mode::Packed => Cell::graphics(word),
            Mode::Cga => shift_cga(word),
            Mode::Planar => shift_planar(word),
        }
    }

    #[inline]
    fn mode(self) -> Mode {
        let registers = self.card.registers();
        match (registers.is(GRAPHICS), registers.is(SHIFT_256), registers.is(SHIFT_CGA)) {
            (false, ..) => Mode::Text,
            (true, true, _) => Mode::Packed,
            (true, false, true) => Mode::Cga,
            (true, false, false) => Mode::Planar,
        }
    }

    /// Fills `out`, which is a whole number of cells, from the cell `first` on.
    pub fn fill<T: Copy, const WIDTH: usize>(
        self,
        planes: &Planes,
        first: usize,
        table: &Pairs<T>,
        out: &mut [[T; WIDTH]],
    ) {
        if out.is_empty() {
            return;
        }
        let cells = first..first + out.len();
        let mut gathered;
        let (words, step) = match self.linear_offsets(&cells) {
            Some(offsets) => (&planes[offsets], self.card.registers().fetch_step()),
            None => {
                gathered = [0; MAX_CHARACTERS + 1];
                gathered
                    .iter_mut()
                    .zip(cells)
                    .for_each(|(word, cell)| *word = self.word(planes, cell));
                (&gathered[..], 1)
            }
        };
        match self.mode() {
            Mode::Text => {
                let text = Text::new(self);
                run(words, step, table, out, |n, word| {
                    text.shift(planes, self.counter(first + n), word)
                });
            }
            Mode::Packed => run(words, step, table, out, |_, word| Cell::graphics(word)),
            Mode::Cga => run(words, step, table, out, |_, word| shift_cga(word)),
            Mode::Planar if step == 1 => {
                for (words, out) in words.chunks(BATCH).zip(out.chunks_mut(BATCH)) {
                    let mut pairs = [0; BATCH];
                    for (pairs, &word) in pairs.iter_mut().zip(words) {
                        *pairs = shift_planar(word).pairs;
                    }
                    run(&pairs, 1, table, out, |_, pairs| Cell::graphics(pairs));
                }
            }
            Mode::Planar => run(words, step, table, out, |_, word| shift_planar(word)),
        }
    }

    /// A test of whether two memories hold different words for the cell at an offset, or in text,
    /// different glyph rows.
    #[inline]
    pub fn difference_test(self) -> impl Fn([&Planes; 2], u16) -> bool {
        let text = (!self.card.registers().is(GRAPHICS)).then(|| Text::new(self));
        move |[a, b], offset| {
            let word = a[usize::from(offset)];
            word != b[usize::from(offset)]
                || text.as_ref().is_some_and(|text| {
                    let glyph = usize::from(text.glyph_offset(word));
                    a[glyph] != b[glyph]
                })
        }
    }

    /// The offset of the glyph row that a text cell's word selects.
    pub fn glyph_offset(self, word: u32) -> u16 {
        Text::new(self).glyph_offset(word)
    }
}

/// Planar cells are shifted this many at a time, by vector instructions, before they are coloured.
const BATCH: usize = 40;

/// The inner loop of scan-out, compiled once for each way of shifting.
#[inline]
fn run<T: Copy, const WIDTH: usize>(
    words: &[u32],
    step: usize,
    table: &Pairs<T>,
    out: &mut [[T; WIDTH]],
    shift: impl Fn(usize, u32) -> Cell,
) {
    for (n, out) in out.iter_mut().enumerate() {
        shift(n, words[n * step]).put(table, out);
    }
}

enum Mode {
    Text,
    Packed,
    Cga,
    Planar,
}

/// The character generator, set up for one scanline.
struct Text {
    /// This line of glyph 0 in font B and in font A.
    fonts: [u16; 2],
    /// The counter value that has the cursor, if the cursor is lit on this line.
    cursor: Option<u16>,
    underline: bool,
    line_graphics: bool,
    /// The attribute bit that blinks instead of brightening the background.
    blink_bit: u8,
    blinked: bool,
}

impl Text {
    #[inline]
    fn new(Shifter { card }: Shifter<'_>) -> Self {
        let (registers, vertical) = (card.registers(), card.vertical());
        let font = |low: crate::Field, high: crate::Field| {
            let [low, high] = [low, high].map(|field| u16::from(field.of(vertical.font_select)));
            low * 0x4000 + high * 0x2000 + u16::from(vertical.row_scan)
        };
        let cursor_rows = registers.get(CURSOR_FIRST_ROW)..=registers.get(CURSOR_LAST_ROW);
        let cursor_lit = !registers.is(CURSOR_OFF)
            && card.cursor_phase()
            && cursor_rows.contains(&vertical.row_scan);
        Self {
            fonts: [font(FONT_B, FONT_B_HIGH), font(FONT_A, FONT_A_HIGH)],
            cursor: cursor_lit.then(|| {
                registers.cursor_address().wrapping_add(registers.get(CURSOR_SKEW).into())
            }),
            underline: vertical.row_scan == registers.get(UNDERLINE_ROW),
            line_graphics: registers.is(LINE_GRAPHICS),
            blink_bit: registers.get(BLINK) << 7,
            blinked: card.blinked(),
        }
    }

    #[inline]
    fn glyph_offset(&self, word: u32) -> u16 {
        let [code, attribute, ..] = word.to_le_bytes();
        self.fonts[usize::from(attribute >> 3 & 1)] + 32 * u16::from(code)
    }

    #[inline]
    fn shift(&self, planes: &Planes, counter: u16, word: u32) -> Cell {
        let [code, attribute, ..] = word.to_le_bytes();
        let (glyph, ninth) = if self.cursor == Some(counter) {
            (0xFF, true)
        } else if self.blinked && attribute & self.blink_bit != 0 {
            (0, false)
        } else if self.underline && attribute & 0x77 == 0x01 {
            (0xFF, true)
        } else {
            let glyph = planes[usize::from(self.glyph_offset(word))].to_le_bytes()[2];
            (glyph, self.line_graphics && (0xC0..=0xDF).contains(&code) && glyph & 1 != 0)
        };
        let (foreground, background) = (attribute & 0xF, (attribute & !self.blink_bit) >> 4);
        let everywhere = |nibble: u8| u32::from(nibble) * 0x1111_1111;
        Cell {
            pairs: mux(
                BITS_TO_NIBBLES[usize::from(glyph)] * 0xF,
                everywhere(foreground),
                everywhere(background),
            ),
            ninth: if ninth { foreground } else { background },
        }
    }
}
