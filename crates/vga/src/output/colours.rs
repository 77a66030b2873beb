//! The attribute controller and the DAC, folded into tables.
//!
//! Every mode shifts out four bits a dot. The tables take two dots at a time, because in 256
//! colours two dots make one pixel, and in the other modes it halves the look-ups.

use crate::reg::*;
use crate::{BLACK, Colour, Dac, Registers, Unit, colour};

/// For each pair of nibbles, first dot in the high one, what the two dots become.
pub(crate) type Pairs<T> = [[T; 2]; 256];

#[derive(Clone)]
pub(crate) struct Colours {
    pub indices: Pairs<u8>,
    pub dots: Pairs<Colour>,
    pub border_index: u8,
    pub border: Colour,
    /// Whether pair n is DAC entry n, as in mode 13h.
    direct: bool,
}

impl Colours {
    /// `blinked` is the half of the blink period in which blinking things are hidden.
    pub fn new(registers: &Registers, dac: &Dac, blinked: bool) -> Self {
        let pel_mask = registers.value(PEL_MASK);
        let palette: [u8; 16] =
            core::array::from_fn(|nibble| palette_entry(registers, nibble as u8, blinked));
        let selected = palette.map(|entry| with_colour_select(registers, entry) & pel_mask);
        let indices: Pairs<u8> = if registers.is(EIGHT_BIT_PIXELS) {
            core::array::from_fn(|pair| {
                [(palette[pair >> 4] << 4 | palette[pair & 0xF] & 0xF) & pel_mask; 2]
            })
        } else {
            core::array::from_fn(|pair| [selected[pair >> 4], selected[pair & 0xF]])
        };
        let look_up = |index: u8| colour(dac.entries[usize::from(index)]);
        let mut dots = [[BLACK; 2]; 256];
        for (dots, indices) in dots.iter_mut().zip(&indices) {
            *dots = indices.map(look_up);
        }
        let border_index = registers.value(OVERSCAN) & pel_mask;
        let direct = (0..=255).zip(&indices).all(|(pair, indices)| *indices == [pair; 2]);
        Self { indices, dots, border_index, border: look_up(border_index), direct }
    }

    /// Follows a change to one DAC entry.
    #[inline]
    pub fn recolour(&mut self, entry: u8, colour: Colour) {
        if entry == self.border_index {
            self.border = colour;
        }
        if self.direct {
            self.dots[usize::from(entry)] = [colour; 2];
            return;
        }
        for (dot, &index) in
            self.dots.as_flattened_mut().iter_mut().zip(self.indices.as_flattened())
        {
            *dot = if index == entry { colour } else { *dot };
        }
    }
}

/// Whether the blink counter changes what a nibble looks like.
fn graphics_blink(registers: &Registers) -> bool {
    registers.is(GRAPHICS) && registers.is(BLINK) && !registers.is(EIGHT_BIT_PIXELS)
}

fn palette_entry(registers: &Registers, nibble: u8, blinked: bool) -> u8 {
    let mut index = nibble & registers.get(SHOWN_PLANES);
    if graphics_blink(registers) {
        // Bit 3 is high unless the dot blinks and is in its hidden phase. With plane 3 disabled
        // every dot alternates; mode 0Fh makes the two halves of its palette differ in one colour.
        let blinks = index & 8 != 0 || registers.get(SHOWN_PLANES) & 8 == 0;
        index = index & 7 | if blinks && blinked { 0 } else { 8 };
    }
    Unit::Attribute.register(index).map_or(0, |register| registers.value(register))
}

fn with_colour_select(registers: &Registers, entry: u8) -> u8 {
    let low = if registers.is(SELECT_BITS_5_4) {
        entry & 0xF | registers.get(COLOUR_BITS_5_4) << 4
    } else {
        entry
    };
    low | registers.get(COLOUR_BITS_7_6) << 6
}
