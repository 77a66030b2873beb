//! PNG. Indexed files keep their indices; the rest go through the quantiser.

use std::io::Cursor;

use png::{ColorType, Decoder, DecodingError, Transformations};

use super::{Picture, check_size, unpack};
use crate::{Error, Palette, Result};

const FORMAT: &str = "PNG";
/// Deflate cannot make more than this many bytes out of one.
const BEST_RATIO: usize = 1032;

pub(super) fn decode(bytes: &[u8]) -> Result<Picture> {
    let mut decoder = Decoder::new(Cursor::new(bytes));
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let header = decoder.read_header_info().map_err(|error| explain("header", error))?;
    let (width, height) = (header.width as usize, header.height as usize);
    check_size(FORMAT, width, height)?;
    if header.raw_row_length() * height / BEST_RATIO > bytes.len() {
        return Err(Error::Truncated { format: FORMAT, part: "pixels" });
    }
    let indexed = header.color_type == ColorType::Indexed;
    if !indexed {
        decoder.set_transformations(Transformations::ALPHA | Transformations::STRIP_16);
    }

    let mut reader = decoder.read_info().map_err(|error| explain("header", error))?;
    let mut data = vec![0; reader.output_buffer_size().unwrap_or_default()];
    let frame = reader.next_frame(&mut data).map_err(|error| explain("pixels", error))?;
    let (width, height) = (frame.width as usize, frame.height as usize);
    data.truncate(frame.buffer_size());
    if frame.color_type == ColorType::Rgba {
        return Ok(Picture::from_rgba(width, height, data.as_chunks().0));
    }
    if !indexed {
        let greys = data.as_chunks().0.iter().map(|&[grey, alpha]| [grey, grey, grey, alpha]);
        return Ok(Picture::from_rgba(width, height, &greys.collect::<Vec<_>>()));
    }

    let info = reader.info();
    let palette = info.palette.as_ref().ok_or(Error::damaged(FORMAT, "it has no palette"))?;
    let rows = data.chunks(frame.line_size);
    let pixels = rows.flat_map(|row| unpack(row, frame.bit_depth as usize).take(width)).collect();
    let alphas = info.trns.as_deref().unwrap_or_default();
    Ok(Picture {
        transparent: alphas.iter().take(256).position(|&alpha| alpha == 0).map(|i| i as u8),
        ..Picture::indexed(width, height, pixels, Palette::from_triples(palette))
    })
}

fn explain(part: &'static str, error: DecodingError) -> Error {
    match error {
        DecodingError::IoError(error) => Error::decoding(FORMAT, part, error),
        other => Error::damaged(FORMAT, other.to_string().trim_end_matches('.')),
    }
}
