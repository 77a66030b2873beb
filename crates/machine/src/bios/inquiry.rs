//! INT 10h functions 12h, 1Ah and 1Bh, by which a program finds out that this is a VGA.

use retrace_vga::{port, reg};

use super::data_area::*;
use super::mode_set::{KEEP_PALETTE, SUM_TO_GREY, TEXT_200_LINES, TEXT_400_LINES};
use super::modes::Layout;
use super::{Bios, Registers, ram, rom};
use crate::FarAddress;

/// The display combination code of a VGA with a colour monitor.
pub(super) const COLOUR_VGA: u8 = 0x08;
const MEMORY_256_KB: u8 = 3;
const ABILITIES: FarAddress = rom(0x0100);

pub(super) fn install(ram: &mut [u8]) {
    // Modes 00h-07h and 0Dh-13h; three heights of text; eight fonts, two at once; the services.
    ram::set_bytes(
        ram,
        ABILITIES.linear(),
        &[0xFF, 0xE0, 0x0F, 0, 0, 0, 0, 0x07, 8, 2, 0xFF, 0x0C],
    );
}

impl Bios<'_> {
    pub(super) fn option_service(&mut self, cpu: &mut Registers) {
        let off = cpu.al() != 0;
        match cpu.bl() {
            0x10 => {
                cpu.bx = u16::from_be_bytes([u8::from(self.is_monochrome()), MEMORY_256_KB]);
                cpu.cx = u16::from(self.byte(SWITCHES) & 0x0F);
                return;
            }
            0x30 if cpu.al() <= 2 => {
                self.set_bits(MODE_OPTIONS, TEXT_200_LINES, cpu.al() == 0);
                self.set_bits(MODE_OPTIONS, TEXT_400_LINES, cpu.al() == 2);
            }
            0x31 => self.set_bits(MODE_OPTIONS, KEEP_PALETTE, off),
            0x32 => self.out(port::ENABLE, u8::from(!off)),
            0x33 => self.set_bits(MODE_OPTIONS, SUM_TO_GREY, !off),
            0x34 => self.set_bits(VIDEO_CONTROL, 1, off),
            0x36 => self.set_field(reg::SCREEN_OFF, u8::from(off)),
            _ => return,
        }
        cpu.set_al(0x12);
    }

    fn is_monochrome(&self) -> bool {
        self.word(CRTC_PORT) != port::CRTC_INDEX
    }

    /// Function 1Bh: 64 bytes that describe the present mode.
    pub(super) fn report_state(&mut self, cpu: &mut Registers) {
        let registers = *self.card().registers();
        let colours: u16 = match (self.layout(), self.byte(MODE)) {
            _ if self.is_monochrome() => 0,
            (Layout::Cga { bits }, _) => 1 << bits,
            (Layout::Linear, _) => 256,
            (_, 0x11) => 2,
            _ => 16,
        };
        let pages = match self.page_or_only(1) {
            0 => 1,
            _ => (0x1_0000 / u32::from(self.word(PAGE_SIZE).max(1))).min(8) as u8,
        };
        let scanlines = (u16::from(self.byte(LAST_ROW)) + 1) * u16::from(self.cell_height());
        let height_code =
            [200, 350, 400].iter().filter(|&&height| height < scanlines).count() as u8;
        let font = |low, high| registers.get(low) | registers.get(high) << 2;
        let fonts = [font(reg::FONT_B, reg::FONT_B_HIGH), font(reg::FONT_A, reg::FONT_A_HIGH)];
        let flags = self.byte(MODE_OPTIONS) & 0x0F
            | (!self.byte(VIDEO_CONTROL) & 1) << 4
            | registers.get(reg::BLINK) << 5;

        let mut state = ABILITIES.packed().to_le_bytes().to_vec();
        state.extend((MODE..=CGA_COLOUR).map(|address| self.byte(address)));
        state.extend([self.byte(LAST_ROW).wrapping_add(1), self.cell_height(), 0, COLOUR_VGA, 0]);
        state.extend(colours.to_le_bytes());
        state.extend([pages, height_code, fonts[0], fonts[1], flags, 0, 0, 0, MEMORY_256_KB]);
        state.resize(64, 0);
        self.write_far(cpu.extra(cpu.di), &state);
        cpu.set_al(0x1B);
    }
}
