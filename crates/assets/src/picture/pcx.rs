//! PCX, ZSoft's Paintbrush format. The `pcx` crate reads the pixels; the palette is worked out
//! here, because each generation of adapter kept it somewhere else.

use pcx::Reader;
use pcx::low_level::header::{Header, Version};

use super::{Picture, check_size, opaque};
use crate::{Error, Palette, Result};

const FORMAT: &str = "PCX";
const HEADER_BYTES: usize = 128;
/// A field of the header that the crate does not keep.
const PALETTE_INFO: usize = 68;
const GREYSCALE: u8 = 2;
/// A 256-colour palette ends the file, after this byte.
const PALETTE_MARK: u8 = 0x0C;
const PALETTE_BYTES: usize = 768;

pub(super) fn decode(bytes: &[u8]) -> Result<Picture> {
    let header = Header::load(&mut &*bytes).map_err(|e| Error::decoding(FORMAT, "header", e))?;
    let (width, height) = (usize::from(header.size.0), usize::from(header.size.1));
    check_size(FORMAT, width, height)?;

    // The palette is split off first, or a file short of rows would read it as pixels.
    let (mut body, trailer) = split_palette(&header, bytes);
    let failed = |error| Error::decoding(FORMAT, "pixels", error);
    let mut reader = Reader::new(&mut body).map_err(failed)?;
    let Some(colours) = header.palette_length() else {
        let mut rgba = Vec::new();
        let mut row = vec![[0; 3]; width];
        for _ in 0..height {
            reader.next_row_rgb(row.as_flattened_mut()).map_err(failed)?;
            rgba.extend(row.iter().copied().map(opaque));
        }
        return Ok(Picture::from_rgba(width, height, &rgba));
    };

    let mut pixels = Vec::new();
    for y in 0..height {
        pixels.resize((y + 1) * width, 0);
        reader.next_row_paletted(&mut pixels[y * width..]).map_err(failed)?;
    }
    let palette = match trailer.or_else(|| palette_before_padding(&header, body)) {
        Some(triples) => Palette::from_triples(triples),
        None if colours < 256 => header_palette(&header, colours.into(), bytes[PALETTE_INFO]),
        None if bytes[PALETTE_INFO] == GREYSCALE => Palette::greys(256),
        None => return Err(Error::Truncated { format: FORMAT, part: "palette" }),
    };
    Ok(Picture::indexed(width, height, pixels, palette))
}

fn split_palette<'a>(header: &Header, bytes: &'a [u8]) -> (&'a [u8], Option<&'a [u8]>) {
    match bytes.split_last_chunk::<PALETTE_BYTES>() {
        Some(([body @ .., PALETTE_MARK], triples))
            if header.palette_length() == Some(256) && body.len() >= HEADER_BYTES =>
        {
            (body, Some(triples))
        }
        _ => (bytes, None),
    }
}

/// A file sent by modem is padded to a whole block, so its palette is not at the very end.
fn palette_before_padding<'a>(header: &Header, after_pixels: &'a [u8]) -> Option<&'a [u8]> {
    // The last row's own padding, at up to two bytes for each, has not been read.
    let mut near = after_pixels.iter().take(2 * usize::from(header.lane_padding()) + 1);
    let mark = near.position(|&byte| byte == PALETTE_MARK)?;
    after_pixels[mark + 1..].get(..PALETTE_BYTES).filter(|_| header.palette_length() == Some(256))
}

fn header_palette(header: &Header, colours: usize, palette_info: u8) -> Palette {
    const BLACK: [u8; 3] = [0; 3];
    let stored = &header.palette[..colours];
    let absent = matches!(header.version, Version::V0 | Version::V3)
        || stored.iter().all(|colour| *colour == stored[0]);
    // A picture the size of a CGA screen may hold that card's settings in place of colours.
    match (stored, header.size) {
        ([_, _], _) if absent => Palette::greys(2),
        (&[[ink @ 16..=255, ..], BLACK], (640, 200)) => {
            [0, ink >> 4].map(rgbi).into_iter().collect()
        }
        (&[[background, ..], inks, BLACK, BLACK], (320, 200)) => {
            let inks = cga_inks(inks, palette_info);
            [background >> 4].into_iter().chain(inks).map(rgbi).collect()
        }
        ([_, _, _, _], _) if absent => [0, 11, 13, 15].map(rgbi).into_iter().collect(),
        _ if absent => (0..colours as u8).map(rgbi).collect(),
        _ => stored.iter().copied().collect(),
    }
}

/// Paintbrush IV, which sets PaletteInfo, stores the first ink's colour; earlier ones store flags.
fn cga_inks([flags, green, blue]: [u8; 3], palette_info: u8) -> [u8; 3] {
    let set = |bit: u8| flags >> bit & 1 == 1;
    let (no_burst, cyan, bright) = match palette_info {
        0 => (set(7), set(6), set(5)),
        _ => (false, green <= blue, green.max(blue) > 200),
    };
    let inks = match (no_burst, cyan) {
        (true, _) => [3, 4, 7],
        (false, true) => [3, 5, 7],
        (false, false) => [2, 4, 6],
    };
    inks.map(|ink| if bright { ink + 8 } else { ink })
}

/// One of the sixteen colours of the CGA and EGA.
fn rgbi(index: u8) -> [u8; 3] {
    const BROWN: u8 = 6;
    let level = |bit: u8| 0xAA * (index >> bit & 1) + 0x55 * (index >> 3);
    [level(2), if index == BROWN { 0x55 } else { level(1) }, level(0)]
}
