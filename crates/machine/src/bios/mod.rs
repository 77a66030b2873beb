//! The BIOS: video services, the key queue, the tick count and a mouse pointer, for every kind of guest.
//!
//! It reaches the card only through the bus, so its work is timed and traced like a guest's, at
//! the site of the call. All its state is in the [`data_area`].
//!
//! ```
//! use retrace_machine::{Config, Machine, Site, bios};
//!
//! let mut machine = Machine::new(Config::default());
//! bios::set_mode(&mut machine, Site::Host, 0x13);
//! let mut cpu = bios::Registers { ax: 0x0F00, ..Default::default() };
//! bios::int10(&mut machine, Site::Host, &mut cpu);
//! assert_eq!((cpu.al(), cpu.ah()), (0x13, 40));
//! ```
//!
//! Not modelled: the light pen, saving state (1Ch), the save-pointer table, and VESA, whose
//! functions return their registers unchanged, as a plain VGA's BIOS does.

mod bus;
mod colours;
pub mod data_area;
mod draw;
mod fonts;
mod inquiry;
pub mod keyboard;
mod mode_set;
mod modes;
mod palettes;
mod pointer;
mod ram;
mod registers;
#[cfg(test)]
mod tests;
mod text;

pub use palettes::default_palette;
pub use pointer::{Pointer, PointerGrid};
pub use registers::Registers;

use crate::{FarAddress, Machine, Site};
use bus::Bios;
use data_area::*;
use text::{Cell, Direction, Ink};

const GRAPHICS_MEMORY: u32 = 0xA_0000;
/// Clocks to enter a service, save registers, find the function and return.
const CALL_CYCLES: u32 = 180;
const TICKS_PER_DAY: u32 = 0x18_00B0;

/// An address in the card's ROM.
const fn rom(offset: u16) -> FarAddress {
    FarAddress::new(0xC000, offset)
}

/// Leaves the machine as the self-test does.
pub(crate) fn power_on(machine: &mut Machine) {
    let memory = &mut machine.ram[..];
    // An option ROM's signature and its size in blocks of 512 bytes. Programs look for the name.
    ram::set_bytes(memory, rom(0).linear(), &[0x55, 0xAA, 64]);
    ram::set_bytes(memory, rom(0x1E).linear(), b"IBM VGA compatible");
    ram::set_word(memory, EQUIPMENT, 0x0026); // 80-column colour, a mouse and a coprocessor.
    ram::set_bytes(memory, VIDEO_CONTROL, &[0x60, 0xF9, 0x51, inquiry::COLOUR_VGA]);
    fonts::install(memory);
    inquiry::install(memory);
    keyboard::install(memory);
    set_mode(machine, Site::Host, 0x03);
}

/// Whether the BIOS can set a mode. Bit 7, which keeps display memory, may be set.
pub fn has_mode(mode: u8) -> bool {
    modes::Mode::numbered(mode).is_some()
}

/// Sets a video mode, as INT 10h function 00h does. An unknown mode changes nothing.
pub fn set_mode(machine: &mut Machine, site: Site, mode: u8) {
    Bios::new(machine, site).at_once(|bios| bios.set_mode(mode));
}

/// A call of the video BIOS.
pub fn int10(machine: &mut Machine, site: Site, cpu: &mut Registers) {
    machine.spend(CALL_CYCLES);
    let mut bios = Bios::new(machine, site);
    match cpu.ah() {
        // These can outlast a frame.
        0x00 | 0x06..=0x0A | 0x0E | 0x11 | 0x13 => bios.at_once(|bios| bios.serve(cpu)),
        _ => bios.serve(cpu),
    }
}

/// Counts a timer tick, as INT 8 does.
pub fn tick(machine: &mut Machine) {
    let next = ticks(machine).wrapping_add(1);
    if next == TICKS_PER_DAY {
        ram::set_bits(&mut machine.ram[..], MIDNIGHT, 1, true);
    }
    let next = if next == TICKS_PER_DAY { 0 } else { next };
    ram::set_bytes(&mut machine.ram[..], TICKS, &next.to_le_bytes());
}

/// Timer ticks since midnight, 18.2 a second.
pub fn ticks(machine: &Machine) -> u32 {
    let half = |address| u32::from(ram::word(&machine.ram[..], address));
    half(TICKS) | half(TICKS + 2) << 16
}

impl Bios<'_> {
    fn serve(&mut self, cpu: &mut Registers) {
        let (shown, page) = (self.byte(PAGE), self.page_or_only(cpu.bh()));
        let ink = Ink { colour: cpu.bl(), keeps_attribute: cpu.ah() != 0x09 };
        let window = [Cell::new(shown, cpu.cx), Cell::new(shown, cpu.dx)];
        match cpu.ah() {
            0x00 => self.set_mode(cpu.al()),
            0x01 => self.set_cursor_shape(cpu.cx),
            0x02 => self.move_cursor(Cell::new(page, cpu.dx)),
            0x03 => (cpu.dx, cpu.cx) = (self.cursor(page).position(), self.word(CURSOR_SHAPE)),
            0x05 => self.show_page(self.page_or_only(cpu.al())),
            0x06 => self.scroll(Direction::Up, cpu.al(), window, cpu.bh()),
            0x07 => self.scroll(Direction::Down, cpu.al(), window, cpu.bh()),
            0x08 => cpu.ax = u16::from_le_bytes(self.read_character(self.cursor(page))),
            0x09 | 0x0A => self.repeat_character(cpu, ink),
            0x0B => self.cga_colour_service(cpu),
            0x0C => self.write_pixel(page, cpu.cx, cpu.dx, cpu.al()),
            0x0D => cpu.set_al(self.read_pixel(page, cpu.cx, cpu.dx)),
            0x0E => self.teletype(shown, cpu.al(), ink),
            0x0F => {
                let mode = self.byte(MODE) | self.byte(VIDEO_CONTROL) & modes::KEEP_MEMORY;
                cpu.ax = u16::from_be_bytes([self.byte(COLUMNS), mode]);
                cpu.set_bh(shown);
            }
            0x10 => self.palette_service(cpu),
            0x11 => self.font_service(cpu),
            0x12 => self.option_service(cpu),
            0x13 => self.write_string(cpu),
            0x1A => {
                if cpu.al() == 0 {
                    cpu.bx = inquiry::COLOUR_VGA.into();
                }
                cpu.set_al(0x1A);
            }
            0x1B => self.report_state(cpu),
            _ => {}
        }
    }
}
