//! A mouse driver's pointer, in each layout of display memory.
//!
//! A driver interrupts any drawing, so it leaves the card as it found it. A real one saves the
//! latches in spare display memory; this one looks at the planes without loading them.

use retrace_vga::{port, reg};

use super::Bios;
use super::data_area::*;
use super::modes::Layout;
use super::text::Cell;
use crate::{Machine, Site};

/// A driver's coordinates are this many across, in every mode.
const WIDTH: i16 = 640;
/// The side of a graphics pointer, in bits of its masks.
const SIDE: i16 = 16;
/// What a graphics pointer inverts in a pixel of 256 colours.
const WHITE: u8 = 0x0F;
/// Clocks that a driver spends on each byte under its pointer.
const BYTE_CYCLES: u32 = 30;

/// A pointer, and what it covers.
#[derive(Clone, Debug)]
pub struct Pointer {
    /// In a graphics mode, each row's bits to keep and then to invert, leftmost highest.
    pub masks: [[u16; 2]; SIDE as usize],
    /// The point within those that points.
    pub hot_spot: [i16; 2],
    /// In a text mode, the bits of a character and its attribute to keep and then to invert.
    pub text_masks: [u16; 2],
    /// Each address that is covered, with its byte in each plane.
    covered: Vec<(u32, [u8; 4])>,
}

/// A white arrow with a black edge, or in text a cell of inverted colours.
impl Default for Pointer {
    fn default() -> Self {
        const ARROW: [u16; 18] = [
            0, 0, 0x4000, 0x6000, 0x7000, 0x7800, 0x7C00, 0x7E00, 0x7F00, 0x7F80, 0x7C00, 0x6C00,
            0x4600, 0x0600, 0x0300, 0x0300, 0, 0,
        ];
        let masks = std::array::from_fn(|row| {
            let near = ARROW[row] | ARROW[row + 1] | ARROW[row + 2];
            [!(near << 1 | near | near >> 1), ARROW[row + 1]]
        });
        Self { masks, hot_spot: [0, 0], text_masks: [0x77FF, 0x7700], covered: Vec::new() }
    }
}

/// The screen of the present mode, in a driver's coordinates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PointerGrid {
    /// Its width and height.
    pub size: [i16; 2],
    /// Those of one pixel or character. Positions are reported as multiples of them.
    pub step: [i16; 2],
}

impl PointerGrid {
    /// That of the mode in the data area.
    pub fn of(machine: &mut Machine) -> Self {
        Bios::new(machine, Site::Host).pointer_grid()
    }
}

/// A byte of display memory, with its bits to keep and then to invert.
struct Patch {
    address: u32,
    keep: u8,
    invert: u8,
}

impl Pointer {
    /// Puts back what the pointer covers, and draws it at `position` if there is one.
    pub fn show(&mut self, machine: &mut Machine, site: Site, position: Option<[i16; 2]>) {
        if self.covered.is_empty() && position.is_none() {
            return;
        }
        Bios::new(machine, site).at_once(|bios| {
            bios.put_bytes(&std::mem::take(&mut self.covered));
            let mut drawn = Vec::new();
            for patch in position.map_or(Vec::new(), |position| self.patches(bios, position)) {
                let under = bios.peek_planes(patch.address);
                self.covered.push((patch.address, under));
                drawn.push((patch.address, under.map(|byte| byte & patch.keep ^ patch.invert)));
            }
            bios.put_bytes(&drawn);
        });
    }

    fn patches(&self, bios: &Bios<'_>, [x, y]: [i16; 2]) -> Vec<Patch> {
        let (PointerGrid { size, step }, page) = (bios.pointer_grid(), bios.byte(PAGE));
        let on_screen = |x: i32, y: i32, width: i16| {
            (0..width.into()).contains(&x) && (0..size[1].into()).contains(&y)
        };
        let layout = bios.layout();
        // The CGA's masks are of bits, so that two make a pixel of four colours.
        let (column, width, bits_a_byte) = match layout {
            Layout::Text if on_screen(x.into(), y.into(), size[0]) => {
                let cell = Cell { page, row: (y / step[1]) as u8, column: (x / step[0]) as u8 };
                let [keep, invert] = self.text_masks.map(u16::to_le_bytes);
                let half = |n: usize| Patch {
                    address: bios.cell_address(cell, 0) + n as u32,
                    keep: keep[n],
                    invert: invert[n],
                };
                return vec![half(0), half(1)];
            }
            Layout::Text => return Vec::new(),
            Layout::Cga { .. } => (x / step[0] * step[0], size[0], 8),
            Layout::Planar => (x / step[0], size[0] / step[0], 8),
            Layout::Linear => (x / step[0], size[0] / step[0], 1),
        };
        let left = i32::from(column) - i32::from(self.hot_spot[0]);
        let top = i32::from(y) - i32::from(self.hot_spot[1]);
        let mut patches: Vec<Patch> = Vec::new();
        for (y, masks) in (top..).zip(self.masks) {
            for (x, bit) in (left..).zip((0..SIDE).rev()).filter(|&(x, _)| on_screen(x, y, width)) {
                let offset = bios.offset(page, y as u16, (x / bits_a_byte) as u16);
                let address = bios.memory_start() + u32::from(offset);
                let [pixel, white] =
                    if layout == Layout::Linear { [0xFF, WHITE] } else { [0x80 >> (x % 8); 2] };
                let [keeps, inverts] = masks.map(|mask| (mask >> bit & 1) as u8);
                let mut patch = patches.pop_if(|last| last.address == address).unwrap_or(Patch {
                    address,
                    keep: 0xFF,
                    invert: 0,
                });
                patch.keep &= !(pixel * (1 - keeps));
                patch.invert |= white * inverts;
                patches.push(patch);
            }
        }
        patches.retain(|patch| (patch.keep, patch.invert) != (0xFF, 0));
        patches
    }
}

impl Bios<'_> {
    fn pointer_grid(&self) -> PointerGrid {
        let (columns, rows) =
            (i16::from(self.last_column()) + 1, i16::from(self.byte(LAST_ROW)) + 1);
        let narrow = i16::from(columns <= 40);
        if self.layout() == Layout::Text {
            let step = [8 << narrow, 8];
            PointerGrid { size: [columns * step[0], rows * step[1]], step }
        } else {
            let height = match self.byte(MODE) {
                0x0F | 0x10 => 350,
                0x11 | 0x12 => 480,
                _ => 200,
            };
            PointerGrid { size: [WIDTH, height], step: [1 << narrow, 1] }
        }
    }

    /// What an address holds in each plane, or four times over if the mode is not planar.
    fn peek_planes(&mut self, address: u32) -> [u8; 4] {
        self.spend(BYTE_CYCLES);
        match self.card().decode(address).filter(|_| self.layout() == Layout::Planar) {
            Some(target) => self.card().planes()[usize::from(target.offset)].to_le_bytes(),
            None => [self.card().peek(address); 4],
        }
    }

    fn put_bytes(&mut self, bytes: &[(u32, [u8; 4])]) {
        let put_plane = |bios: &mut Self, plane: usize| {
            bytes.iter().for_each(|(address, planes)| bios.write(*address, &[planes[plane]]));
        };
        if self.layout() != Layout::Planar || bytes.is_empty() {
            return put_plane(self, 0);
        }
        let indices = *self.card().indices();
        let plain = [
            (reg::MAP_MASK, 0x0F),
            (reg::ENABLE_SET_RESET, 0),
            (reg::DATA_ROTATE, 0),
            (reg::GRAPHICS_MODE, 0),
            (reg::BIT_MASK, 0xFF),
        ];
        self.with_registers(plain, |bios| {
            for plane in 0..4 {
                bios.set(reg::MAP_MASK, 1 << plane);
                put_plane(bios, plane);
            }
        });
        self.out(port::SEQUENCER_INDEX, indices.sequencer);
        self.out(port::GRAPHICS_INDEX, indices.graphics);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Config, Width, bios};

    #[test]
    fn the_pointer_leaves_the_card_as_it_found_it() {
        let mut machine = Machine::new(Config::default());
        bios::set_mode(&mut machine, Site::Host, 0x12);
        machine.write(Site::Host, 0xA_0000 + 80, Width::Dword, 0x1234_5678);
        machine.read(Site::Host, 0xA_0000 + 80, Width::Byte);
        // Set/reset, XOR, write mode 2, a bit mask; two planes, with another index left selected.
        for (port, word) in [(0x3CE, 0x0F01), (0x3CE, 0x1803), (0x3CE, 0x0205), (0x3CE, 0x3C08)] {
            machine.outp(Site::Host, port, Width::Word, word);
        }
        machine.outp(Site::Host, 0x3C4, Width::Word, 0x0502);
        machine.outp(Site::Host, 0x3C4, Width::Byte, 0x04);
        let state = |machine: &Machine| {
            let card = machine.card();
            (*card.registers(), *card.indices(), card.latches())
        };
        let (before, planes) = (state(&machine), machine.card().planes().to_vec());

        let mut pointer = Pointer::default();
        pointer.show(&mut machine, Site::Host, Some([3, 0]));
        assert_eq!(state(&machine), before);
        assert_eq!(machine.card().planes()[80], u32::from_ne_bytes([0x78 & !0x1E | 0x08; 4]));
        pointer.show(&mut machine, Site::Host, None);
        assert!(state(&machine) == before && machine.card().planes()[..] == planes);
    }
}
