//! The palette DAC: 256 colours of 18 bits, behind one address and one holding register.

/// A colour as the card puts it out: red, green, blue and FFh, in that order in memory.
pub type Colour = u32;

/// The colour of blanking.
pub const BLACK: Colour = colour([0, 0, 0]);

/// Widens the DAC's 6-bit levels to 8 bits.
pub const fn colour([red, green, blue]: [u8; 3]) -> Colour {
    const fn widen(level: u8) -> u8 {
        level << 2 | level >> 4
    }
    u32::from_ne_bytes([widen(red), widen(green), widen(blue), 0xFF])
}

/// The DAC's state.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dac {
    /// Red, green and blue of each entry, 0 to 63.
    pub entries: [[u8; 3]; 256],
    /// Its port side.
    pub port: DacPort,
}

/// How far the CPU has got with a transfer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct DacPort {
    /// The entry that the next transfer moves.
    pub address: u8,
    /// The component that comes next: 0 red, 1 green, 2 blue.
    pub phase: u8,
    /// The colour in transit.
    pub holding: [u8; 3],
    /// Whether the address was last set for reading.
    pub reading: bool,
}

impl DacPort {
    /// Setting either address abandons a partial colour.
    pub(crate) fn select(&mut self, address: u8, reading: bool) {
        *self = Self { address, phase: 0, reading, ..*self };
    }

    /// Moves to the next component; true if that finished a colour.
    #[inline]
    pub(crate) fn step(&mut self) -> bool {
        self.phase = if self.phase >= 2 { 0 } else { self.phase + 1 };
        self.phase == 0
    }

    #[inline]
    pub(crate) fn component(&mut self) -> &mut u8 {
        &mut self.holding[usize::from(self.phase.min(2))]
    }

    /// The entry to transfer. The address moves on.
    #[inline]
    pub(crate) fn take_address(&mut self) -> u8 {
        let address = self.address;
        self.address = address.wrapping_add(1);
        address
    }
}
