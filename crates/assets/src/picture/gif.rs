//! GIF: the first frame, placed on the logical screen.

use gif::{ColorOutput, DecodeOptions, DecodingError, MemoryLimit};

use super::{Picture, check_size};
use crate::{Error, Palette, Result};

const FORMAT: &str = "GIF";

pub(super) fn decode(bytes: &[u8]) -> Result<Picture> {
    let mut options = DecodeOptions::new();
    options.set_color_output(ColorOutput::Indexed);
    options.set_memory_limit(MemoryLimit::Unlimited); // `check_size` is the limit.
    options.allow_unknown_blocks(true);
    let mut decoder = options.read_info(bytes).map_err(|error| explain("header", error))?;
    let frame = decoder.next_frame_info().map_err(|error| explain("header", error))?;
    let frame = frame.ok_or(Error::damaged(FORMAT, "it holds no picture"))?.clone();

    let (left, top) = (usize::from(frame.left), usize::from(frame.top));
    let (columns, rows) = (usize::from(frame.width), usize::from(frame.height));
    // Some writers state too small a screen, or none.
    let width = usize::from(decoder.width()).max(left + columns);
    let height = usize::from(decoder.height()).max(top + rows);
    check_size(FORMAT, columns, rows)?;
    check_size(FORMAT, width, height)?;

    let palette = decoder.palette().map_err(|error| explain("palette", error))?;
    let palette = Palette::from_triples(palette);
    let mut indices = vec![0; columns * rows];
    decoder.read_into_buffer(&mut indices).map_err(|error| explain("pixels", error))?;

    let background = frame.transparent.unwrap_or(decoder.bg_color().unwrap_or(0) as u8);
    let mut pixels = vec![background; width * height];
    for (line, row) in pixels.chunks_mut(width).skip(top).zip(indices.chunks(columns)) {
        line[left..left + columns].copy_from_slice(row);
    }
    Ok(Picture {
        transparent: frame.transparent,
        ..Picture::indexed(width, height, pixels, palette)
    })
}

fn explain(part: &'static str, error: DecodingError) -> Error {
    match error {
        DecodingError::UnexpectedEof => Error::Truncated { format: FORMAT, part },
        DecodingError::Io(error) => Error::decoding(FORMAT, part, error),
        other => Error::damaged(FORMAT, other),
    }
}
