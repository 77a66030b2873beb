//! Pictures of up to 256 colours, from PCX, LBM, BMP, GIF and PNG files.

mod bmp;
mod cursor;
mod gif;
mod lbm;
mod pcx;
mod png;
mod quantise;

use std::ops::RangeInclusive;

use crate::{Error, Palette, Result};

/// The longest side of a picture, in pixels.
pub const MAX_PICTURE_SIDE: usize = 16384;
/// The most pixels in a picture.
pub const MAX_PICTURE_PIXELS: usize = 64_000_000;

/// A picture as the VGA wants it: a byte a pixel, and a palette.
///
/// ```
/// let (red, clear) = ([255, 0, 0, 255], [0; 4]);
/// let picture = retrace_assets::Picture::from_rgba(3, 1, &[red, clear, red]);
/// assert_eq!((&picture.pixels[..], picture.transparent), (&[1, 0, 1][..], Some(0)));
/// assert_eq!(picture.palette.to_dac()[1], [63, 0, 0]);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    /// Pixels in a row.
    pub width: usize,
    /// Rows.
    pub height: usize,
    /// Palette indices, row after row from the top left.
    pub pixels: Vec<u8>,
    /// The colours. An index past its end is black.
    pub palette: Palette,
    /// The index that the file marks as see-through.
    pub transparent: Option<u8>,
    /// The runs of colours that the artist set turning. Only LBM files have any.
    pub cycles: Vec<Cycle>,
}

/// A run of palette entries that rotates as time passes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cycle {
    /// The entries.
    pub entries: RangeInclusive<u8>,
    /// Steps in 1000 seconds. A positive step moves each colour to the next higher entry.
    pub millihertz: i32,
}

type Decoder = fn(&[u8]) -> Result<Picture>;

impl Picture {
    /// Reads a picture file, telling its format from its contents.
    ///
    /// An indexed file keeps its indices and palette. A true-colour one keeps its exact colours
    /// if it has at most 256, and is quantised otherwise. An animation gives its first frame.
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        let expected = "a PCX, LBM, BMP, GIF or PNG picture";
        decoder_for(bytes).ok_or(Error::Unrecognised { expected })?(bytes)
    }

    /// Whether `bytes` begin as a file that [`Picture::decode`] reads.
    pub fn recognises(bytes: &[u8]) -> bool {
        decoder_for(bytes).is_some()
    }

    /// Makes a picture of at most 256 colours from red, green, blue and alpha values.
    ///
    /// Pixels that are more than half transparent take index 0.
    ///
    /// # Panics
    /// If there are not `width * height` pixels.
    pub fn from_rgba(width: usize, height: usize, rgba: &[[u8; 4]]) -> Self {
        assert_eq!(rgba.len(), width * height, "a picture needs width * height pixels");
        let (pixels, palette, transparent) = quantise::quantise(rgba);
        Self { transparent, ..Self::indexed(width, height, pixels, palette) }
    }

    /// The colour of every pixel, in the order of [`Picture::pixels`].
    pub fn colours(&self) -> impl Iterator<Item = [u8; 3]> {
        self.pixels.iter().map(|&index| self.palette.colour(index))
    }

    fn indexed(width: usize, height: usize, pixels: Vec<u8>, palette: Palette) -> Self {
        Self { width, height, pixels, palette, transparent: None, cycles: Vec::new() }
    }
}

fn decoder_for(bytes: &[u8]) -> Option<Decoder> {
    match bytes {
        [0x89, b'P', b'N', b'G', ..] => Some(png::decode),
        [b'G', b'I', b'F', b'8', ..] => Some(gif::decode),
        [b'B', b'M', ..] => Some(bmp::decode),
        [b'F', b'O', b'R', b'M', ..] => Some(lbm::decode),
        [0x0A, 0 | 2..=5, 0 | 1, 1 | 2 | 4 | 8, ..] => Some(pcx::decode),
        _ => None,
    }
}

/// Every decoder calls this before it allocates.
fn check_size(format: &'static str, width: usize, height: usize) -> Result<()> {
    if width == 0 || height == 0 {
        return Err(Error::damaged(format, format!("its size is {width}x{height}")));
    }
    if width.max(height) > MAX_PICTURE_SIDE || width * height > MAX_PICTURE_PIXELS {
        let megapixels = MAX_PICTURE_PIXELS / 1_000_000;
        return Err(Error::TooLarge {
            found: format!("a picture of {width}x{height}"),
            limit: format!("{MAX_PICTURE_SIDE} pixels a side and {megapixels} million in all"),
        });
    }
    Ok(())
}

/// The values in a row of 1, 2, 4 or 8 bits a pixel, leftmost in the high bits.
fn unpack(row: &[u8], bits: usize) -> impl Iterator<Item = u8> {
    let mask = u8::MAX >> (8 - bits);
    row.iter().flat_map(move |byte| (0..8 / bits).rev().map(move |i| (byte >> (i * bits)) & mask))
}

fn opaque([red, green, blue]: [u8; 3]) -> [u8; 4] {
    [red, green, blue, u8::MAX]
}
