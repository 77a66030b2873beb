//! Characters and pixels in display memory, in each of its four layouts.

use retrace_vga::reg;

use super::data_area::*;
use super::fonts::{GRAPHICS_FONT_VECTOR, UPPER_FONT_VECTOR};
use super::modes::{Layout, Mode};
use super::text::{Cell, Ink};
use super::{Bios, GRAPHICS_MEMORY};

/// The bit of a colour that asks for exclusive or, in modes of up to 16 colours.
const XOR: u8 = 0x80;
/// Clocks that the BIOS's loops spend on each row of a glyph.
const GLYPH_ROW_CYCLES: u32 = 40;

impl Layout {
    /// Bytes across a character.
    fn cell_bytes(self) -> u16 {
        match self {
            Layout::Text => 2,
            Layout::Cga { bits } => bits.into(),
            Layout::Planar => 1,
            Layout::Linear => 8,
        }
    }
}

/// Packs the set bits of a glyph's row into pixels of `colour`, `bits` wide, from the top down.
fn expand(row: u8, bits: u8, colour: u8) -> [u8; 2] {
    let pixel = |x: u8| u16::from(row >> (7 - x) & 1) * u16::from(colour & ((1 << bits) - 1));
    (0..8).fold(0u16, |packed, x| packed | pixel(x) << (16 - bits * (x + 1))).to_be_bytes()
}

impl Bios<'_> {
    pub(super) fn layout(&self) -> Layout {
        Mode::numbered(self.byte(MODE)).map_or(Layout::Text, |mode| mode.layout)
    }

    pub(super) fn memory_start(&self) -> u32 {
        match self.layout() {
            Layout::Text if self.byte(MODE) == 7 => 0xB_0000,
            Layout::Text | Layout::Cga { .. } => 0xB_8000,
            Layout::Planar | Layout::Linear => GRAPHICS_MEMORY,
        }
    }

    pub(super) fn last_column(&self) -> u8 {
        (self.word(COLUMNS).clamp(1, 256) - 1) as u8
    }

    pub(super) fn cell_height(&self) -> u8 {
        self.word(CELL_HEIGHT).clamp(1, 32) as u8
    }

    /// `page`, or 0 in a mode that has only one, where callers leave anything in BH.
    pub(super) fn page_or_only(&self, page: u8) -> u8 {
        let has_pages = matches!(self.layout(), Layout::Text | Layout::Planar);
        if has_pages && self.word(PAGE_SIZE) <= 0x8000 { page & 7 } else { 0 }
    }

    pub(super) fn page_offset(&self, page: u8) -> u16 {
        self.word(PAGE_SIZE).wrapping_mul(self.page_or_only(page).into())
    }

    /// How many lines of memory a character takes.
    fn cell_lines(&self) -> u16 {
        if self.layout() == Layout::Text { 1 } else { self.cell_height().into() }
    }

    /// Offsets wrap at 64 KB, as they do in the ROM's 16-bit arithmetic.
    pub(super) fn offset(&self, page: u8, line: u16, byte: u16) -> u16 {
        let layout = self.layout();
        let pitch = self.word(COLUMNS).wrapping_mul(layout.cell_bytes());
        let line_start = match layout {
            Layout::Cga { .. } => (line / 2).wrapping_mul(pitch).wrapping_add((line & 1) * 0x2000),
            _ => line.wrapping_mul(pitch),
        };
        self.page_offset(page).wrapping_add(line_start).wrapping_add(byte)
    }

    pub(super) fn cell_offset(&self, cell: Cell, line: u16) -> u16 {
        let byte = u16::from(cell.column) * self.layout().cell_bytes();
        self.offset(cell.page, u16::from(cell.row) * self.cell_lines() + line, byte)
    }

    pub(super) fn cell_address(&self, cell: Cell, line: u16) -> u32 {
        self.memory_start() + u32::from(self.cell_offset(cell, line))
    }

    /// Runs `draw` in a write mode, if the mode is planar.
    fn in_write_mode(&mut self, write_mode: u8, draw: impl FnOnce(&mut Self)) {
        if self.layout() != Layout::Planar {
            return draw(self);
        }
        self.set(reg::GRAPHICS_MODE, write_mode);
        draw(self);
        self.set(reg::GRAPHICS_MODE, 0);
    }

    pub(super) fn copy_cells(&mut self, to: Cell, from: Cell, columns: u32) {
        let length = columns * u32::from(self.layout().cell_bytes());
        self.in_write_mode(1, |bios| {
            for line in 0..bios.cell_lines() {
                bios.copy(bios.cell_address(to, line), bios.cell_address(from, line), length);
            }
        });
    }

    pub(super) fn clear_cells(&mut self, first: Cell, columns: u32, blank: u8) {
        let length = columns * u32::from(self.layout().cell_bytes());
        let pattern = [if self.layout() == Layout::Text { b' ' } else { blank }, blank];
        self.in_write_mode(2, |bios| {
            for line in 0..bios.cell_lines() {
                bios.fill(bios.cell_address(first, line), length, pattern);
            }
        });
    }

    fn glyph(&mut self, character: u8) -> Vec<u8> {
        let height = self.cell_height();
        let (mut font, index) = match self.layout() {
            Layout::Cga { .. } if character >= 128 => {
                (self.vector(UPPER_FONT_VECTOR), character - 128)
            }
            _ => (self.vector(GRAPHICS_FONT_VECTOR), character),
        };
        font.offset = font.offset.wrapping_add(u16::from(index) * u16::from(height));
        self.read_far(font, height.into())
    }

    pub(super) fn draw_character(&mut self, cell: Cell, character: u8, ink: Ink) {
        let (layout, colour) = (self.layout(), ink.colour);
        if layout == Layout::Text {
            let length = if ink.keeps_attribute { 1 } else { 2 };
            return self.write(self.cell_address(cell, 0), &[character, colour][..length]);
        }
        for (line, row) in (0..).zip(self.glyph(character)) {
            let address = self.cell_address(cell, line);
            self.spend(GLYPH_ROW_CYCLES);
            match layout {
                Layout::Cga { bits } => {
                    let colour = colour | u8::from(bits == 1); // With two colours, text is always lit.
                    for (address, pixels) in
                        (address..).zip(expand(row, bits, colour)).take(bits.into())
                    {
                        self.merge(address, 0xFF, pixels, colour & XOR != 0);
                    }
                }
                Layout::Planar => {
                    if colour & XOR == 0 {
                        self.write(address, &[0]);
                    }
                    self.paint_planes(address, row, colour);
                }
                _ => {
                    self.write(address, &[7, 6, 5, 4, 3, 2, 1, 0].map(|x| (row >> x & 1) * colour))
                }
            }
        }
    }

    /// The character and attribute of a cell. In a graphics mode, the glyph that its pixels match.
    pub(super) fn read_character(&mut self, cell: Cell) -> [u8; 2] {
        if self.layout() == Layout::Text {
            let address = self.cell_address(cell, 0);
            return [self.read(address), self.read(address + 1)];
        }
        let (left, top) = (u16::from(cell.column) * 8, u16::from(cell.row) * self.cell_lines());
        let lines = top..top + self.cell_lines();
        let mut lit = |x, y| u8::from(self.read_pixel(cell.page, x, y) != 0);
        let rows: Vec<u8> =
            lines.map(|y| (left..left + 8).fold(0, |row, x| row << 1 | lit(x, y))).collect();
        [(0..=255).find(|&character| self.glyph(character) == rows).unwrap_or(0), 0]
    }

    /// A pixel's address, its mask, and how far that is from the bottom of the byte.
    fn locate(&self, page: u8, x: u16, y: u16) -> (u32, u8, u8) {
        let bits = self.layout().cell_bytes();
        let per_byte = 8 / bits;
        let shift = ((per_byte - 1 - x % per_byte) * bits) as u8;
        let address = self.memory_start() + u32::from(self.offset(page, y, x / per_byte));
        (address, (0xFF >> (8 - bits)) << shift, shift)
    }

    pub(super) fn write_pixel(&mut self, page: u8, x: u16, y: u16, colour: u8) {
        let (address, mask, shift) = self.locate(page, x, y);
        match self.layout() {
            Layout::Text => {}
            Layout::Cga { .. } => self.merge(address, mask, colour << shift, colour & XOR != 0),
            Layout::Planar => self.paint_planes(address, mask, colour),
            Layout::Linear => self.write_byte(address, colour),
        }
    }

    pub(super) fn read_pixel(&mut self, page: u8, x: u16, y: u16) -> u8 {
        let (address, mask, shift) = self.locate(page, x, y);
        match self.layout() {
            Layout::Text => 0,
            Layout::Planar => (0..4).rev().fold(0, |colour, plane| {
                self.set(reg::READ_MAP_SELECT, plane);
                colour << 1 | (self.read(address) & mask) >> shift
            }),
            _ => (self.read(address) & mask) >> shift,
        }
    }

    fn merge(&mut self, address: u32, mask: u8, pixels: u8, xor: bool) {
        let kept = self.read(address) & if xor { 0xFF } else { !mask };
        self.write(address, &[kept ^ (pixels & mask)]);
    }

    /// Gives `colour` to the pixels of `mask` in one planar byte.
    fn paint_planes(&mut self, address: u32, mask: u8, colour: u8) {
        let xor = colour & XOR != 0;
        if xor {
            self.set(reg::DATA_ROTATE, reg::FUNCTION.mask);
        }
        self.set(reg::BIT_MASK, mask);
        self.in_write_mode(2, |bios| {
            bios.read(address); // Loads the latches.
            bios.write(address, &[colour]);
        });
        self.set(reg::BIT_MASK, 0xFF);
        if xor {
            self.set(reg::DATA_ROTATE, 0);
        }
    }
}
