//! The video BIOS's fonts: code page 437, a byte a row, leftmost dot in bit 7.
//!
//! Public domain, from Joseph Gil's collection; `fonts/README.md` gives their origin.
//!
//! ```
//! let capital_a = &retrace_roms::fonts::FONT_8X8[usize::from(b'A') * 8..][..8];
//! assert_eq!(capital_a[0], 0b0011_0000);
//! ```

/// The font of the 200-line graphics modes.
pub static FONT_8X8: &[u8; 256 * 8] = include_bytes!("../fonts/8x8.bin");
/// The font of the 350-line modes.
pub static FONT_8X14: &[u8; 256 * 14] = include_bytes!("../fonts/8x14.bin");
/// The font of the text modes and the 480-line modes.
pub static FONT_8X16: &[u8; 256 * 16] = include_bytes!("../fonts/8x16.bin");
