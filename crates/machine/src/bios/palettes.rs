//! What a mode set loads into the DAC. The tables in the ROM follow rules, so here are the rules.

/// Six-bit red, green and blue.
pub type Levels = [u8; 3];

/// One of the BIOS's four DAC loads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Dac {
    Mono,
    Cga,
    Ega,
    Vga,
}

impl Dac {
    pub(super) fn colours(self) -> [Levels; 256] {
        std::array::from_fn(|index| match (self, index as u8) {
            (Dac::Vga, index) => vga(index),
            (_, 64..) => [0; 3],
            (Dac::Mono, index) => [[0, 42, 42, 63][usize::from(index >> 3 & 3)]; 3],
            (Dac::Cga, index) => cga(index),
            (Dac::Ega, index) => [2, 1, 0].map(|n| 42 * bit(index, n) + 21 * bit(index, n + 3)),
        })
    }
}

/// The 256 colours that mode 13h starts with.
pub fn default_palette() -> [Levels; 256] {
    Dac::Vga.colours()
}

fn bit(index: u8, n: u8) -> u8 {
    index >> n & 1
}

fn cga(index: u8) -> Levels {
    const DARK_YELLOW: u8 = 6;
    const BROWN: Levels = [42, 21, 0];
    match index & 0b1_0111 {
        DARK_YELLOW => BROWN,
        _ => [2, 1, 0].map(|n| 42 * bit(index, n) + 21 * bit(index, 4)),
    }
}

fn vga(index: u8) -> Levels {
    const GREYS: [u8; 16] = [0, 5, 8, 11, 14, 17, 20, 24, 28, 32, 36, 40, 45, 50, 56, 63];
    /// Nine wheels of 24 hues: three brightnesses by three saturations.
    const WHEELS: [[u8; 5]; 9] = [
        [0, 16, 31, 47, 63],
        [31, 39, 47, 55, 63],
        [45, 49, 54, 58, 63],
        [0, 7, 14, 21, 28],
        [14, 17, 21, 24, 28],
        [20, 22, 24, 26, 28],
        [0, 4, 8, 12, 16],
        [8, 10, 12, 14, 16],
        [11, 12, 13, 15, 16],
    ];
    match usize::from(index) {
        0..8 => cga(index),
        8..16 => cga(index + 8),
        grey @ 16..32 => [GREYS[grey - 16]; 3],
        entry @ 32..248 => [0, 16, 8].map(|lead| {
            let hue = (entry - 32 + lead) % 24;
            WHEELS[(entry - 32) / 24][hue.min(16usize.saturating_sub(hue)).min(4)]
        }),
        _ => [0; 3],
    }
}
