//! Video modes: the BIOS's, and the unchained ones that games made from mode 13h.
//!
//! The register values are those of Abrash's Black Book and of TWEAK.

/// A video mode. A BIOS mode's number converts to one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mode {
    /// One of the BIOS's: 00h-07h or 0Dh-13h.
    Bios(u8),
    /// 320x200, unchained: four pages, 70 Hz.
    Y,
    /// 320x240, with square pixels: three pages, 60 Hz.
    X,
    /// Two pages, 70 Hz.
    Unchained320x400,
    /// One page, 70 Hz.
    Unchained360x400,
    /// One page, 60 Hz.
    Unchained360x480,
    /// Four pages, 57 Hz.
    Unchained256x256,
}

impl From<u8> for Mode {
    fn from(number: u8) -> Self {
        Self::Bios(number)
    }
}

/// CRTC registers as they go to the port: the value in the high byte, the index in the low.
type CrtcWords = &'static [u16];

const LINES_480: CrtcWords = &[0x0D06, 0x3E07, 0xEA10, 0xDF12, 0xE715, 0x0616, 0x2C11];
const DOTS_720: CrtcWords = &[0x6B00, 0x5901, 0x5A02, 0x8E03, 0x5E04, 0x8A05, 0x2D13];
const SINGLE_SCAN: CrtcWords = &[0x4009];
const SQUARE_512: CrtcWords = &[
    0x3F01, 0x4002, 0x4A04, 0x9A05, 0x2306, 0xB207, 0x6109, 0x0A10, 0xFF12, 0x2013, 0x0715, 0x1A16,
    0x2C11,
];

impl Mode {
    /// Width and height in pixels.
    pub const fn size(self) -> [usize; 2] {
        match self {
            Self::Bios(number) => match number & 0x7F {
                0x00 | 0x01 => [360, 400],
                0x06 | 0x0E => [640, 200],
                0x0F | 0x10 => [640, 350],
                0x11 | 0x12 => [640, 480],
                0x04 | 0x05 | 0x0D | 0x13 => [320, 200],
                _ => [720, 400],
            },
            Self::Y => [320, 200],
            Self::X => [320, 240],
            Self::Unchained320x400 => [320, 400],
            Self::Unchained360x400 => [360, 400],
            Self::Unchained360x480 => [360, 480],
            Self::Unchained256x256 => [256, 256],
        }
    }

    /// Pixels across.
    pub const fn width(self) -> usize {
        self.size()[0]
    }

    /// Pixels down.
    pub const fn height(self) -> usize {
        self.size()[1]
    }

    /// Miscellaneous Output, and the CRTC registers that differ from unchained mode 13h.
    pub(crate) fn retiming(self) -> Option<(u8, &'static [CrtcWords])> {
        match self {
            Self::Bios(_) | Self::Y => None,
            Self::X => Some((0xE3, &[LINES_480])),
            Self::Unchained320x400 => Some((0x63, &[SINGLE_SCAN])),
            Self::Unchained360x400 => Some((0x67, &[DOTS_720, SINGLE_SCAN])),
            Self::Unchained360x480 => Some((0xE7, &[DOTS_720, LINES_480, SINGLE_SCAN])),
            Self::Unchained256x256 => Some((0xE3, &[SQUARE_512])),
        }
    }
}
