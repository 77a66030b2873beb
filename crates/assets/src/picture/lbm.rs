//! LBM, Deluxe Paint's IFF files: `ILBM` in bit planes as on the Amiga, `PBM ` a byte a pixel.

use super::cursor::Cursor;
use super::{Cycle, Picture, check_size, opaque, unpack};
use crate::{Error, Palette, Result};

const FORMAT: &str = "LBM";
/// Bits of the CAMG chunk, the Amiga's display mode.
const HOLD_AND_MODIFY: u32 = 0x800;
const HALF_BRITE: u32 = 0x80;

/// The BMHD chunk.
struct Header {
    width: usize,
    height: usize,
    planes: usize,
    mask_plane: bool,
    packed: bool,
    transparent: Option<u8>,
}

/// What the chunks before BODY say.
#[derive(Default)]
struct Properties {
    header: Option<Header>,
    palette: Option<Palette>,
    display_mode: u32,
    cycles: Vec<Cycle>,
}

pub(super) fn decode(bytes: &[u8]) -> Result<Picture> {
    let mut file = Cursor::new(FORMAT, "header", bytes);
    file.take(8)?; // FORM and its length.
    let chunky = match &file.array()? {
        b"PBM " => true,
        b"ILBM" => false,
        other => return Err(Error::unsupported("IFF", format!("form {}", other.escape_ascii()))),
    };
    let mut properties = Properties::default();
    loop {
        let (name, length) = (file.array()?, file.be32()? as usize);
        if &name == b"BODY" {
            let body = &file.rest()[..length.min(file.rest().len())];
            return properties.picture(chunky, Cursor::new(FORMAT, "pixels", body));
        }
        properties.note(&name, Cursor::new(FORMAT, "header", file.take(length)?))?;
        // Chunks are padded to even lengths, by all but a few writers.
        if length % 2 == 1 && file.rest().first() == Some(&0) {
            file.byte()?;
        }
    }
}

impl Properties {
    fn note(&mut self, name: &[u8; 4], mut chunk: Cursor) -> Result<()> {
        match name {
            b"BMHD" => self.header = Some(Header::read(chunk)?),
            b"CMAP" => self.palette = Some(Palette::from_triples(chunk.rest())),
            b"CAMG" => self.display_mode = chunk.be32()?,
            b"CRNG" => self.cycles.extend(read_cycle(chunk)?),
            b"SHAM" | b"PCHG" | b"CTBL" => {
                return Err(Error::unsupported(FORMAT, "a palette for each line"));
            }
            _ => {}
        }
        Ok(())
    }

    fn picture(self, chunky: bool, body: Cursor) -> Result<Picture> {
        let header = self.header.ok_or(Error::damaged(FORMAT, "it has no BMHD chunk"))?;
        let Header { width, height, planes, transparent, .. } = header;
        if chunky && planes > 8 || !matches!(planes, 1..=8 | 24 | 32) {
            return Err(Error::unsupported(FORMAT, format!("{planes} bit planes")));
        }
        let layers = if chunky { vec![header.chunky(body)?] } else { header.planar(body)? };
        let pixels = match <[Vec<u8>; 1]>::try_from(layers) {
            Ok([indices]) => indices,
            Err(layers) => {
                let level = |layer: usize, i: usize| layers.get(layer).map_or(255, |l| l[i]);
                let pixel = |i| std::array::from_fn(|layer| level(layer, i));
                let rgba: Vec<[u8; 4]> = (0..width * height).map(pixel).collect();
                return Ok(Picture::from_rgba(width, height, &rgba));
            }
        };

        let mut palette = self.palette.unwrap_or_else(|| Palette::greys(1 << planes));
        if self.display_mode & HOLD_AND_MODIFY != 0 && planes >= 5 {
            let rows = pixels.chunks(width).flat_map(|row| hold_and_modify(row, planes, &palette));
            return Ok(Picture::from_rgba(width, height, &rows.collect::<Vec<_>>()));
        }
        if self.display_mode & HALF_BRITE != 0 && planes == 6 {
            palette = (0..64).map(|i| palette.colour(i % 32).map(|l| l >> (i / 32))).collect();
        }
        Ok(Picture { width, height, pixels, palette, transparent, cycles: self.cycles })
    }
}

impl Header {
    fn read(mut chunk: Cursor) -> Result<Self> {
        let (width, height) = (usize::from(chunk.be16()?), usize::from(chunk.be16()?));
        check_size(FORMAT, width, height)?;
        chunk.take(4)?; // Its position on the screen.
        let [planes, masking, compression, _] = chunk.array()?;
        let transparent = chunk.be16()? as u8;
        if compression > 1 {
            return Err(Error::unsupported(FORMAT, format!("compression {compression}")));
        }
        Ok(Self {
            width,
            height,
            planes: planes.into(),
            mask_plane: masking == 1,
            packed: compression == 1,
            transparent: (masking == 2).then_some(transparent),
        })
    }

    /// The first `length` bytes of the body, with ByteRun1 packing undone.
    fn expand(&self, mut body: Cursor, length: usize) -> Result<Vec<u8>> {
        if !self.packed {
            return Ok(body.take(length)?.to_vec());
        }
        let mut data = Vec::new();
        while data.len() < length {
            match body.byte()? {
                code @ 0..=127 => data.extend(body.take(usize::from(code) + 1)?),
                128 => {}
                code => data.resize(data.len() + 257 - usize::from(code), body.byte()?),
            }
        }
        data.truncate(length);
        Ok(data)
    }

    fn chunky(&self, body: Cursor) -> Result<Vec<u8>> {
        let stride = self.width.next_multiple_of(2);
        let data = self.expand(body, stride * self.height)?;
        Ok(data.chunks(stride).flat_map(|row| &row[..self.width]).copied().collect())
    }

    /// A byte a pixel for each eight planes: indices, or red, green, blue and alpha.
    fn planar(&self, body: Cursor) -> Result<Vec<Vec<u8>>> {
        let plane_bytes = self.width.div_ceil(16) * 2;
        let stride = plane_bytes * (self.planes + usize::from(self.mask_plane));
        let data = self.expand(body, stride * self.height)?;
        let mut layers = vec![vec![0; self.width * self.height]; self.planes.div_ceil(8)];
        for (y, row) in data.chunks(stride).enumerate() {
            for (plane, bits) in row.chunks(plane_bytes).take(self.planes).enumerate() {
                let pixels = &mut layers[plane / 8][y * self.width..][..self.width];
                for (pixel, bit) in pixels.iter_mut().zip(unpack(bits, 1)) {
                    *pixel |= bit << (plane % 8);
                }
            }
        }
        Ok(layers)
    }
}

/// A CRNG chunk, if it is switched on and moves.
fn read_cycle(mut chunk: Cursor) -> Result<Option<Cycle>> {
    /// The rate that means 60 steps a second.
    const FULL_RATE: i64 = 16384;
    /// Deluxe Paint stores this rate for a range that stands still.
    const STILL: u16 = 36;
    let (_, rate, flags) = (chunk.be16()?, chunk.be16()?, chunk.be16()?);
    let [low, high] = chunk.array()?;
    let (active, reversed) = (flags & 1 != 0, flags & 2 != 0);
    let speed = (i64::from(rate) * 60_000 / FULL_RATE) as i32;
    let millihertz = if reversed { -speed } else { speed };
    Ok((active && rate > STILL && low < high).then_some(Cycle { entries: low..=high, millihertz }))
}

/// Each HAM pixel is a palette entry, or its left neighbour with one primary replaced.
fn hold_and_modify(row: &[u8], planes: usize, palette: &Palette) -> impl Iterator<Item = [u8; 4]> {
    let bits = if planes > 6 { 6 } else { 4 };
    row.iter().scan(palette.colour(0), move |held, code| {
        let value = code & ((1 << bits) - 1);
        let level = value << (8 - bits) | value >> (2 * bits - 8);
        match code >> bits {
            0 => *held = palette.colour(value),
            1 => held[2] = level,
            2 => held[0] = level,
            _ => held[1] = level,
        }
        Some(opaque(*held))
    })
}
