//! INT 10h function 00h.

use retrace_vga::{Register, Unit, port, reg};

use super::data_area::*;
use super::fonts::RomFont;
use super::modes::{KEEP_MEMORY, Layout, Mode};
use super::{Bios, GRAPHICS_MEMORY};
use crate::Mark;

// Bits of `MODE_OPTIONS`.
pub(super) const SUM_TO_GREY: u8 = 0x02;
pub(super) const KEEP_PALETTE: u8 = 0x08;
pub(super) const TEXT_400_LINES: u8 = 0x10;
pub(super) const TEXT_200_LINES: u8 = 0x80;

pub(super) const DEFAULT_CURSOR: u16 = 0x0607;
const BLANK_CELL: [u8; 2] = [b' ', 0x07];
/// What a CGA's mode control register holds in each of its modes.
const CGA_MODES: [u8; 8] = [0x2C, 0x28, 0x2D, 0x29, 0x2A, 0x2E, 0x1E, 0x29];

impl Bios<'_> {
    /// The screen stays off until all is ready, so a mode set shows black and makes no snow.
    pub(super) fn set_mode(&mut self, request: u8) {
        let Some(mode) = Mode::numbered(request) else { return };
        let mode = &self.at_chosen_height(mode);
        self.record_mode(request, mode);
        self.program_timing(mode);
        self.program_colours(mode);
        let clears = request & KEEP_MEMORY == 0;
        let font = RomFont::of_height(mode.cell_height);
        if mode.layout == Layout::Text {
            self.load_glyphs(font.glyphs(), mode.cell_height, 0, 0);
            if clears {
                self.fill(self.memory_start(), 0x8000, BLANK_CELL);
            }
        } else if clears {
            self.with_plain_planes(0x0F, |bios| bios.fill(GRAPHICS_MEMORY, 0x1_0000, [0, 0]));
        }
        self.use_graphics_font(if mode.layout == Layout::Text { RomFont::Rows8 } else { font });
        self.set(reg::CLOCKING_MODE, mode.sequencer[0]);
        self.mark(Mark::ModeSet(request & !KEEP_MEMORY));
    }

    /// A text mode with the 350 or 200 scanlines that function 12h may have asked for.
    fn at_chosen_height(&self, mode: &Mode) -> Mode {
        let options = self.byte(MODE_OPTIONS);
        let mut mode = mode.clone();
        let (like, cell_height) =
            if options & TEXT_200_LINES != 0 { (0x0E, 8) } else { (0x10, 14) };
        if mode.layout == Layout::Text
            && options & TEXT_400_LINES == 0
            && let Some(like) = Mode::numbered(like)
        {
            let crtc = |register: Register| usize::from(register.index());
            for register in [
                reg::MAXIMUM_SCAN_LINE,
                reg::VERTICAL_RETRACE_START,
                reg::VERTICAL_RETRACE_END,
                reg::VERTICAL_DISPLAY_END,
                reg::VERTICAL_BLANK_START,
                reg::VERTICAL_BLANK_END,
            ] {
                mode.crtc[crtc(register)] = like.crtc[crtc(register)];
            }
            mode.crtc[crtc(reg::MAXIMUM_SCAN_LINE)] |= cell_height - 1;
            mode.crtc[crtc(reg::CURSOR_START)] = cell_height - 3;
            mode.crtc[crtc(reg::CURSOR_END)] = cell_height - 2;
            mode.misc = reg::COLOUR_PORTS.with(like.misc, reg::COLOUR_PORTS.of(mode.misc));
            mode.sequencer[0] |= reg::EIGHT_DOTS.mask;
            mode.attribute[3] = 0; // No panning, as it is spelled with eight dots.
            mode.cell_height = cell_height;
        }
        mode
    }

    fn record_mode(&mut self, request: u8, mode: &Mode) {
        let number = request & !KEEP_MEMORY;
        let is_colour = reg::COLOUR_PORTS.of(mode.misc) != 0;
        self.set_byte(MODE, number);
        self.set_word(COLUMNS, mode.columns.into());
        self.set_word(PAGE_SIZE, mode.page_size);
        self.set_word(PAGE_START, 0);
        self.set_bytes(CURSORS, &[0; 16]);
        self.set_word(CURSOR_SHAPE, DEFAULT_CURSOR);
        self.set_byte(PAGE, 0);
        self.set_word(CRTC_PORT, if is_colour { port::CRTC_INDEX } else { 0x3B4 });
        if let Some(&control) = CGA_MODES.get(usize::from(number)) {
            self.set_bytes(CGA_MODE, &[control, if number == 6 { 0x3F } else { 0x30 }]);
        }
        self.set_byte(LAST_ROW, mode.rows - 1);
        self.set_word(CELL_HEIGHT, mode.cell_height.into());
        self.set_bits(VIDEO_CONTROL, KEEP_MEMORY, request & KEEP_MEMORY != 0);
    }

    fn program_timing(&mut self, mode: &Mode) {
        let [clocking, rest @ ..] = mode.sequencer;
        self.out(port::ENABLE, 1);
        self.set(reg::RESET, 1); // The clock may change only under a synchronous reset.
        self.set(reg::CLOCKING_MODE, clocking | reg::SCREEN_OFF.mask);
        self.set_each(Unit::Sequencer.registers().skip(2), rest);
        self.out(port::MISC_OUTPUT, mode.misc);
        self.set(reg::RESET, 3);
        self.set_field(reg::PROTECT, 0);
        self.set_each(Unit::Crtc.registers(), mode.crtc);
        let [graphics_mode, misc, dont_care] = mode.graphics;
        self.set_each(
            Unit::Graphics.registers(),
            [0, 0, 0, 0, 0, graphics_mode, misc, dont_care, 0xFF],
        );
    }

    fn program_colours(&mut self, mode: &Mode) {
        let keeps_palette = self.byte(MODE_OPTIONS) & KEEP_PALETTE != 0;
        let values = mode.palette.into_iter().chain(mode.attribute).chain([0]);
        let skipped = if keeps_palette { mode.palette.len() } else { 0 };
        self.set_attributes(Unit::Attribute.registers().zip(values).skip(skipped));
        self.out(port::PEL_MASK, 0xFF);
        if !keeps_palette {
            self.set_colours(0, &mode.dac.colours());
        }
    }

    fn set_each(
        &mut self,
        registers: impl Iterator<Item = Register>,
        values: impl IntoIterator<Item = u8>,
    ) {
        for (register, value) in registers.zip(values) {
            self.set(register, value);
        }
    }
}
