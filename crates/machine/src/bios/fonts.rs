//! INT 10h function 11h: the ROM's fonts, and loading fonts into the card.

use retrace_roms::fonts::{FONT_8X8, FONT_8X14, FONT_8X16};
use retrace_vga::reg;

use super::data_area::*;
use super::mode_set::DEFAULT_CURSOR;
use super::{Bios, GRAPHICS_MEMORY, Registers, ram, rom};
use crate::FarAddress;

/// The vector of INT 43h points at the font of the graphics modes.
pub(super) const GRAPHICS_FONT_VECTOR: u32 = 0x43 * 4;
/// That of INT 1Fh points at characters 128 to 255 for the CGA's graphics modes.
pub(super) const UPPER_FONT_VECTOR: u32 = 0x1F * 4;
/// Where the first PC kept characters 0 to 127, and where programs still look.
const PC_FONT: u32 = 0xF_FA6E;
/// An empty list of glyphs to replace in 9-dot modes.
const NO_ALTERNATES: FarAddress = rom(0x0FFE);
/// Bytes of plane 2 for each glyph.
const GLYPH_PITCH: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum RomFont {
    Rows8 = 8,
    Rows14 = 14,
    Rows16 = 16,
}

impl RomFont {
    pub(super) fn of_height(height: u8) -> RomFont {
        match height {
            ..=8 => RomFont::Rows8,
            9..=14 => RomFont::Rows14,
            _ => RomFont::Rows16,
        }
    }

    pub(super) fn glyphs(self) -> &'static [u8] {
        match self {
            RomFont::Rows8 => FONT_8X8,
            RomFont::Rows14 => FONT_8X14,
            RomFont::Rows16 => FONT_8X16,
        }
    }

    /// Where glyph `code` is in the ROM.
    fn address(self, code: u16) -> FarAddress {
        let start = match self {
            RomFont::Rows8 => 0x1000,
            RomFont::Rows14 => 0x2000,
            RomFont::Rows16 => 0x3000,
        };
        rom(start + code * self as u16)
    }
}

pub(super) fn install(ram: &mut [u8]) {
    for font in [RomFont::Rows8, RomFont::Rows14, RomFont::Rows16] {
        ram::set_bytes(ram, font.address(0).linear(), font.glyphs());
    }
    ram::set_bytes(ram, PC_FONT, &FONT_8X8[..128 * 8]);
    ram::set_bytes(ram, UPPER_FONT_VECTOR, &RomFont::Rows8.address(128).packed().to_le_bytes());
}

impl Bios<'_> {
    pub(super) fn font_service(&mut self, cpu: &mut Registers) {
        let function = cpu.al();
        match function {
            0x00..=0x02 | 0x04 | 0x10..=0x12 | 0x14 => {
                let height = self.load_text_font(cpu);
                if function & 0x10 != 0 {
                    self.fit_rows(height);
                }
            }
            0x03 => self.set(reg::CHARACTER_MAP_SELECT, cpu.bl()),
            0x20 => self.set_vector(UPPER_FONT_VECTOR, cpu.extra(cpu.bp)),
            0x21..=0x24 => self.choose_graphics_font(cpu),
            0x30 => self.locate_font(cpu),
            _ => {}
        }
    }

    /// Gives the height of the font.
    fn load_text_font(&mut self, cpu: &Registers) -> u8 {
        let font = match cpu.al() & 0x0F {
            0 => {
                let height = cpu.bh().clamp(1, GLYPH_PITCH as u8);
                let length = usize::from(cpu.cx.min(256)) * usize::from(height);
                let glyphs = self.read_far(cpu.extra(cpu.bp), length);
                self.load_glyphs(&glyphs, height, cpu.dl(), cpu.bl());
                return height;
            }
            1 => RomFont::Rows14,
            2 => RomFont::Rows8,
            _ => RomFont::Rows16,
        };
        self.load_glyphs(font.glyphs(), font as u8, 0, cpu.bl());
        font as u8
    }

    /// Copies glyphs into one of plane 2's eight fonts, starting at character `first`.
    pub(super) fn load_glyphs(&mut self, glyphs: &[u8], height: u8, first: u8, font: u8) {
        let start = usize::from(font & 3) * 0x4000 + usize::from(font >> 2 & 1) * 0x2000;
        self.with_plain_planes(1 << 2, |bios| {
            for (code, glyph) in (usize::from(first)..256).zip(glyphs.chunks(height.into())) {
                bios.write(GRAPHICS_MEMORY + (start + code * GLYPH_PITCH) as u32, glyph);
            }
        });
    }

    /// Makes as many rows of characters of this height as the screen holds.
    fn fit_rows(&mut self, height: u8) {
        let registers = *self.card().registers();
        let scanlines = (registers.vertical_display_end() + 1) >> registers.get(reg::SCAN_DOUBLING);
        let rows = (scanlines / u16::from(height)).clamp(1, 255);
        let page_size = (rows * 2).wrapping_mul(self.word(COLUMNS)).wrapping_add(0x100);
        self.set_field(reg::LAST_ROW_SCAN, height - 1);
        self.set_word(CELL_HEIGHT, height.into());
        self.set_byte(LAST_ROW, rows as u8 - 1);
        self.set_word(PAGE_SIZE, page_size);
        self.set_cursor_shape(DEFAULT_CURSOR);
    }

    pub(super) fn use_graphics_font(&mut self, font: RomFont) {
        self.set_vector(GRAPHICS_FONT_VECTOR, font.address(0));
    }

    fn choose_graphics_font(&mut self, cpu: &Registers) {
        let built_in = |font: RomFont| (font.address(0), font as u16);
        let (address, height) = match cpu.al() {
            0x21 => (cpu.extra(cpu.bp), cpu.cx),
            0x22 => built_in(RomFont::Rows14),
            0x23 => built_in(RomFont::Rows8),
            _ => built_in(RomFont::Rows16),
        };
        let rows = [cpu.dl(), 14, 25, 43].get(usize::from(cpu.bl())).copied().unwrap_or(25);
        self.set_vector(GRAPHICS_FONT_VECTOR, address);
        self.set_word(CELL_HEIGHT, height);
        self.set_byte(LAST_ROW, rows.wrapping_sub(1));
    }

    fn locate_font(&self, cpu: &mut Registers) {
        let font = match cpu.bh() {
            0 => self.vector(UPPER_FONT_VECTOR),
            1 => self.vector(GRAPHICS_FONT_VECTOR),
            2 => RomFont::Rows14.address(0),
            3 => RomFont::Rows8.address(0),
            4 => RomFont::Rows8.address(128),
            6 => RomFont::Rows16.address(0),
            _ => NO_ALTERNATES,
        };
        (cpu.es, cpu.bp, cpu.cx) = (font.segment, font.offset, self.word(CELL_HEIGHT));
        cpu.set_dl(self.byte(LAST_ROW));
    }
}
