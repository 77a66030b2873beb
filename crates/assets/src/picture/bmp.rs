//! BMP: Windows and OS/2 headers, 1 to 32 bits a pixel, run-length coding and bit fields.

use super::cursor::Cursor;
use super::{Picture, check_size, unpack};
use crate::{Error, Palette, Result};

const FORMAT: &str = "BMP";
const FILE_HEADER_BYTES: usize = 14;
const OS2_HEADER_BYTES: usize = 12;
const WINDOWS_HEADER_BYTES: usize = 40;
/// Headers at least this long have an alpha mask.
const ALPHA_HEADER_BYTES: usize = 56;

#[derive(Clone, Copy)]
enum Coding {
    Indexed,
    RunLength,
    /// The masks of red, green, blue and alpha.
    Fields([u32; 4]),
}

struct Header {
    width: usize,
    height: usize,
    top_down: bool,
    bits: usize,
    coding: Coding,
}

pub(super) fn decode(bytes: &[u8]) -> Result<Picture> {
    let mut file = Cursor::new(FORMAT, "header", bytes);
    file.take(10)?; // The signature, and a file size that writers often get wrong.
    let pixels_at = file.le32()? as usize;
    let header_bytes = file.le32()? as usize;
    let header = Header::read(header_bytes, file)?;
    let Header { width, height, .. } = header;

    let mut body = Cursor::new(FORMAT, "pixels", bytes);
    let before_pixels = body.take(pixels_at)?;
    let pixels = match header.coding {
        Coding::Fields(masks) => {
            return Ok(Picture::from_rgba(width, height, &header.true_colours(body, masks)?));
        }
        Coding::RunLength => header.expand_runs(body)?,
        Coding::Indexed => {
            header.rows(body)?.flat_map(|row| unpack(row, header.bits).take(width)).collect()
        }
    };

    // The palette fills the gap between the headers and the pixels.
    let table = before_pixels.get(FILE_HEADER_BYTES + header_bytes..).unwrap_or_default();
    let entries = table.chunks_exact(if header_bytes == OS2_HEADER_BYTES { 3 } else { 4 });
    let palette: Palette = entries.take(1 << header.bits).map(|e| [e[2], e[1], e[0]]).collect();
    if palette.colours().is_empty() {
        return Err(Error::damaged(FORMAT, "it has no palette"));
    }
    Ok(Picture::indexed(width, height, pixels, palette))
}

impl Header {
    fn read(length: usize, mut file: Cursor) -> Result<Self> {
        let (width, height) = match length {
            OS2_HEADER_BYTES => (file.le16()?.into(), file.le16()?.into()),
            16..=124 => (file.le32()? as i32, file.le32()? as i32),
            _ => return Err(Error::damaged(FORMAT, format!("no header has {length} bytes"))),
        };
        let (_planes, bits) = (file.le16()?, usize::from(file.le16()?));
        let compression = if length >= 20 { file.le32()? } else { 0 };
        let coding = match (compression, bits) {
            (0, 1 | 2 | 4 | 8) => Coding::Indexed,
            (0, 16) => Coding::Fields([0x7C00, 0x03E0, 0x001F, 0]),
            (0, 24 | 32) => Coding::Fields([0xFF_0000, 0xFF00, 0xFF, 0]),
            (1, 8) | (2, 4) => Coding::RunLength,
            (3 | 6, 16 | 32) => {
                file.take(WINDOWS_HEADER_BYTES - 20)?;
                let has_alpha = compression == 6 || length >= ALPHA_HEADER_BYTES;
                let (red, green, blue) = (file.le32()?, file.le32()?, file.le32()?);
                Coding::Fields([red, green, blue, if has_alpha { file.le32()? } else { 0 }])
            }
            _ => {
                let feature = format!("compression {compression} at {bits} bits a pixel");
                return Err(Error::unsupported(FORMAT, feature));
            }
        };
        if width < 0 {
            return Err(Error::damaged(FORMAT, format!("its width is {width}")));
        }
        let top_down = height < 0;
        let (width, height) = (width as usize, height.unsigned_abs() as usize);
        check_size(FORMAT, width, height)?;
        Ok(Self { width, height, top_down, bits, coding })
    }

    /// Turns a row's number on the screen into its number in the file, and back.
    fn flip(&self, row: usize) -> usize {
        if self.top_down { row } else { self.height - 1 - row }
    }

    /// The rows from the top, without their padding.
    fn rows<'a>(&self, mut body: Cursor<'a>) -> Result<impl Iterator<Item = &'a [u8]>> {
        let used = (self.width * self.bits).div_ceil(8);
        let stride = used.next_multiple_of(4);
        let data = body.take(stride * (self.height - 1) + used)?;
        Ok((0..self.height).map(move |y| &data[self.flip(y) * stride..][..used]))
    }

    fn true_colours(&self, body: Cursor, masks: [u32; 4]) -> Result<Vec<[u8; 4]>> {
        let pixels = self.rows(body)?.flat_map(|row| row.chunks(self.bits / 8));
        let words = pixels.map(|bytes| bytes.iter().rfold(0, |word, &b| word << 8 | u32::from(b)));
        let mut rgba: Vec<[u8; 4]> = words.map(|word| masks.map(|m| field(word, m))).collect();
        // With no alpha mask, or one that the writer never filled in, the picture is opaque.
        if rgba.iter().all(|pixel| pixel[3] == 0) {
            rgba.iter_mut().for_each(|pixel| pixel[3] = u8::MAX);
        }
        Ok(rgba)
    }

    fn expand_runs(&self, mut body: Cursor) -> Result<Vec<u8>> {
        let mut pixels = vec![0; self.width * self.height];
        let (mut x, mut y) = (0, 0);
        // Some writers stop after the last pixel, with no end marks.
        while y < self.height && (y + 1, x) < (self.height, self.width) {
            let row = &mut pixels[self.flip(y) * self.width..][..self.width];
            let (count, packed) = match body.array()? {
                [0, 0] => {
                    (x, y) = (0, y + 1);
                    continue;
                }
                [0, 1] => break,
                [0, 2] => {
                    (x, y) = (x + usize::from(body.byte()?), y + usize::from(body.byte()?));
                    continue;
                }
                [0, count] => {
                    (count, body.take((usize::from(count) * self.bits).div_ceil(16) * 2)?)
                }
                [count, value] => (count, &[value; 255][..]),
            };
            let values = unpack(packed, self.bits).take(count.into());
            row.iter_mut().skip(x).zip(values).for_each(|(pixel, value)| *pixel = value);
            x += usize::from(count);
        }
        Ok(pixels)
    }
}

/// The bits of `word` under `mask`, scaled to 0..=255.
fn field(word: u32, mask: u32) -> u8 {
    let Some(most) = mask.checked_shr(mask.trailing_zeros()) else { return 0 };
    let value = (word & mask) >> mask.trailing_zeros();
    match most {
        0xFF => value as u8,
        _ => ((u64::from(value) * 255 + u64::from(most / 2)) / u64::from(most)) as u8,
    }
}
