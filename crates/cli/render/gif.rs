//! Animated GIF.
//!
//! Viewers show no GIF frame for less than 1/50 s. Dropping frames to keep time would hide or
//! invent flicker, so every frame is kept and the animation runs a little slow.

use std::io::{self, Write};
use std::iter::repeat_n;

use retrace_lab::export::rgb_bytes;
use retrace_vga::Colour;

use super::lzw;
use super::patch::{Patch, UNCHANGED, change, shown};
use super::rows::Indexed;
use crate::pipeline;

/// In hundredths of a second.
const SHORTEST_DELAY: u16 = 2;

pub(super) fn write(
    [width, height]: [usize; 2],
    patches: impl Iterator<Item = io::Result<Patch>>,
    out: impl Write,
) -> io::Result<()> {
    let mut encoder = gif::Encoder::new(out, width as u16, height as u16, &[]).map_err(io_error)?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(io_error)?;
    pipeline::in_order(patches, compress, |frame| {
        encoder.write_lzw_pre_encoded_frame(&frame).map_err(io_error)
    })?;
    encoder.into_inner().map(drop).map_err(io_error)
}

fn io_error(error: gif::EncodingError) -> io::Error {
    match error {
        gif::EncodingError::Io(error) => error,
        other => io::Error::other(other),
    }
}

fn compress(Patch { corner: [left, top], pixels, duration }: Patch) -> gif::Frame<'static> {
    // A raster effect can show more colours than a GIF holds. Then near colours are merged.
    let merged = |bits: u8| pixels.indexed(shown, Colour::from_ne_bytes([0xFF << bits; 4]));
    let Indexed { palette, rows } = (pixels.indexed(change, Colour::MAX))
        .or_else(|| (2..8).find_map(merged))
        .expect("one bit a channel makes eight colours");
    let [width, height] = rows.size();
    let every_row: Vec<&[u8]> = rows.runs().flat_map(|(row, count)| repeat_n(row, count)).collect();
    gif::Frame {
        delay: ((duration.as_secs_f64() * 100.0).round() as u16).max(SHORTEST_DELAY),
        dispose: gif::DisposalMethod::Keep,
        transparent: palette.iter().position(|&entry| entry == UNCHANGED).map(|at| at as u8),
        left: left as u16,
        top: top as u16,
        width: width as u16,
        height: height as u16,
        palette: Some(rgb_bytes(&palette)),
        buffer: lzw::compress(&every_row.concat(), palette.len()).into(),
        ..gif::Frame::default()
    }
}
