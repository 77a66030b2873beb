//! Animated GIF.
//!
//! Viewers show no GIF frame for less than 1/50 s. Dropping frames to keep time would hide or
//! invent flicker, so every frame is kept and the animation runs a little slow.

use std::io::{self, Write};

use rayon::prelude::*;
use retrace_lab::export::rgb_bytes;
use retrace_vga::Colour;

use super::BATCH;
use super::film::{Patch, UNCHANGED};

/// In hundredths of a second.
const SHORTEST_DELAY: u16 = 2;

pub(super) fn write(
    [width, height]: [usize; 2],
    mut patches: impl Iterator<Item = io::Result<Patch>>,
    out: impl Write,
) -> io::Result<()> {
    let mut encoder = gif::Encoder::new(out, width as u16, height as u16, &[]).map_err(io_error)?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(io_error)?;
    loop {
        let batch = patches.by_ref().take(BATCH).collect::<io::Result<Vec<Patch>>>()?;
        if batch.is_empty() {
            return encoder.into_inner().map(drop).map_err(io_error);
        }
        for frame in batch.par_iter().map(compress).collect::<Vec<_>>() {
            encoder.write_lzw_pre_encoded_frame(&frame).map_err(io_error)?;
        }
    }
}

fn io_error(error: gif::EncodingError) -> io::Error {
    match error {
        gif::EncodingError::Io(error) => error,
        other => io::Error::other(other),
    }
}

fn compress(patch: &Patch) -> gif::Frame<'static> {
    // A raster effect can show more colours than a GIF holds. Then near colours are merged.
    let merged = |bits: u8| index(&patch.pixels, Colour::from_ne_bytes([0xFF << bits; 4]));
    let (palette, indices) = index(&patch.changes, Colour::MAX)
        .or_else(|| (2..8).find_map(merged))
        .expect("one bit a channel makes eight colours");
    let mut frame = gif::Frame {
        delay: ((patch.duration.as_secs_f64() * 100.0).round() as u16).max(SHORTEST_DELAY),
        dispose: gif::DisposalMethod::Keep,
        transparent: palette.iter().position(|&entry| entry == UNCHANGED).map(|at| at as u8),
        left: patch.columns.start as u16,
        top: patch.rows.start as u16,
        width: patch.columns.len() as u16,
        height: patch.rows.len() as u16,
        palette: Some(rgb_bytes(&palette)),
        buffer: indices.into(),
        ..gif::Frame::default()
    };
    frame.make_lzw_pre_encoded();
    frame
}

/// A palette and each pixel's place in it, if 256 entries will do. Colours that agree in the bits
/// of `mask` share an entry.
fn index(pixels: &[Colour], mask: Colour) -> Option<(Vec<Colour>, Vec<u8>)> {
    let mut palette: Vec<Colour> = Vec::new();
    let mut guesses = [0u8; 1 << 14];
    let mut indices = vec![0; pixels.len()];
    for (&pixel, index) in pixels.iter().zip(&mut indices) {
        let matches = |entry: &Colour| (entry ^ pixel) & mask == 0;
        let guess = &mut guesses[((pixel & mask).wrapping_mul(0x9E37_79B1) >> 18) as usize];
        if !palette.get(usize::from(*guess)).is_some_and(matches) {
            let place = palette.iter().position(matches).unwrap_or_else(|| {
                palette.push(pixel);
                palette.len() - 1
            });
            *guess = u8::try_from(place).ok()?;
        }
        *index = *guess;
    }
    Some((palette, indices))
}
