//! INT 10h functions 0Bh and 10h: the attribute palette and the DAC.

use retrace_vga::{Register, Unit, port, reg};

use super::data_area::*;
use super::mode_set::SUM_TO_GREY;
use super::modes::Layout;
use super::palettes::Levels;
use super::{Bios, Registers};

impl Bios<'_> {
    pub(super) fn palette_service(&mut self, cpu: &mut Registers) {
        let chosen = Unit::Attribute.register(cpu.bl());
        let palette_and_border = || Unit::Attribute.registers().take(16).chain([reg::OVERSCAN]);
        let (table, count) = (cpu.extra(cpu.dx), usize::from(cpu.cx.min(256)));
        match cpu.al() {
            0x00 => self.set_attributes(chosen.map(|register| (register, cpu.bh()))),
            0x01 => self.set(reg::OVERSCAN, cpu.bh()),
            0x02 => {
                let values = self.read_far(table, 17);
                self.set_attributes(palette_and_border().zip(values));
            }
            0x03 => {
                self.set_field(reg::BLINK, cpu.bl() & 1);
                self.set_bits(CGA_MODE, 0x20, cpu.bl() & 1 != 0);
            }
            0x07 => cpu.set_bh(chosen.map_or(0, |register| self.get(register))),
            0x08 => cpu.set_bh(self.get(reg::OVERSCAN)),
            0x09 => {
                let values: Vec<u8> =
                    palette_and_border().map(|register| self.get(register)).collect();
                self.write_far(table, &values);
            }
            0x10 => self.set_colours(cpu.bl(), &[[cpu.dh(), cpu.ch(), cpu.cl()]]),
            0x12 => {
                let levels = self.read_far(table, count * 3);
                self.set_colours(cpu.bl(), levels.as_chunks().0);
            }
            0x13 if cpu.bl() == 0 => self.set_field(reg::SELECT_BITS_5_4, cpu.bh() & 1),
            0x13 => self.set(reg::COLOUR_SELECT, cpu.bh() << self.colour_page_shift()),
            0x15 => {
                let [red, green, blue] = self.colours(cpu.bl(), 1)[0];
                cpu.set_dh(red);
                cpu.cx = u16::from_be_bytes([green, blue]);
            }
            0x17 => {
                let colours = self.colours(cpu.bl(), count);
                self.write_far(table, colours.as_flattened());
            }
            0x18 => self.out(port::PEL_MASK, cpu.bl()),
            0x19 => cpu.bx = self.inp(port::PEL_MASK).into(),
            0x1A => {
                cpu.set_bh(self.get(reg::COLOUR_SELECT) >> self.colour_page_shift());
                cpu.set_bl(self.card().registers().get(reg::SELECT_BITS_5_4));
            }
            0x1B => {
                let greys: Vec<Levels> =
                    self.colours(cpu.bl(), count).into_iter().map(grey).collect();
                self.set_colours(cpu.bl(), &greys);
            }
            _ => {}
        }
    }

    /// The DAC is sixteen pages of 16 colours, or four of 64.
    fn colour_page_shift(&self) -> u8 {
        if self.card().registers().is(reg::SELECT_BITS_5_4) { 0 } else { 2 }
    }

    /// Function 0Bh: what a CGA's colour select register would do.
    pub(super) fn cga_colour_service(&mut self, cpu: &Registers) {
        const BRIGHT: u8 = 0x10;
        const CYAN_MAGENTA: u8 = 0x20;
        let earlier = self.byte(CGA_COLOUR);
        let select = match cpu.bh() {
            0 => earlier & !0x1F | cpu.bl() & 0x1F,
            _ => earlier & !CYAN_MAGENTA | (cpu.bl() & 1) << 5,
        };
        self.set_byte(CGA_COLOUR, select);
        let background = select & 7 | (select & 8) << 1;
        let mut changes: Vec<(Register, u8)> = Vec::new();
        if cpu.bh() == 0 {
            changes.push((reg::OVERSCAN, background));
            changes.extend((self.layout() != Layout::Text).then_some((reg::PALETTE_0, background)));
        }
        if self.layout() == (Layout::Cga { bits: 2 }) {
            let tint = select & BRIGHT | u8::from(select & CYAN_MAGENTA != 0);
            changes.extend(Unit::Attribute.registers().skip(1).zip([2 | tint, 4 | tint, 6 | tint]));
        }
        self.set_attributes(changes);
    }

    pub(super) fn set_colours(&mut self, first: u8, colours: &[Levels]) {
        let to_grey = self.byte(MODE_OPTIONS) & SUM_TO_GREY != 0;
        self.out(port::DAC_WRITE_INDEX, first);
        for &colour in colours {
            for level in if to_grey { grey(colour) } else { colour } {
                self.out(port::DAC_DATA, level);
            }
        }
    }

    fn colours(&mut self, first: u8, count: usize) -> Vec<Levels> {
        self.out(port::DAC_READ_INDEX, first);
        (0..count).map(|_| [(); 3].map(|()| self.inp(port::DAC_DATA))).collect()
    }
}

/// 30% red, 59% green and 11% blue.
fn grey(colour: Levels) -> Levels {
    let [red, green, blue] = colour.map(|level| u16::from(level & 0x3F));
    [((30 * red + 59 * green + 11 * blue + 50) / 100) as u8; 3]
}
