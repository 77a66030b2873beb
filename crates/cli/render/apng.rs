//! Animated PNG: every colour exact, and each frame for as long as the card showed it.

use std::io::{self, Write};

use png::chunk::{IDAT, fcTL, fdAT};
use png::{BlendOp, ColorType, DisposeOp};
use retrace_lab::export::{png_encoder, png_error};

use super::deflate::deflate;
use super::patch::{Patch, change};
use crate::pipeline;

/// Delays are counted in these parts of a second. Sixteen bits of them outlast the longest frame.
const TICKS_PER_SECOND: u16 = 50_000;

pub(super) fn write(
    size: [usize; 2],
    frames: u32,
    patches: impl Iterator<Item = io::Result<Patch>>,
    out: impl Write,
) -> io::Result<()> {
    let mut encoder = png_encoder(size, out);
    encoder.set_color(ColorType::Rgba);
    encoder.set_animated(frames, 0)?;
    let mut writer = encoder.write_header().map_err(png_error)?;
    let mut sequence = 0u32..;
    let mut numbered = |body: &[u8]| [&sequence.next().unwrap_or(0).to_be_bytes(), body].concat();
    let mut is_first = true;
    let compress = |patch: Patch| (control(&patch), deflate(&patch.pixels, change));
    pipeline::in_order(patches, compress, |(control, data)| {
        writer.write_chunk(fcTL, &numbered(&control)).map_err(png_error)?;
        // The first frame is also the picture for a viewer that does not animate.
        let (kind, body) = if is_first { (IDAT, data) } else { (fdAT, numbered(&data)) };
        is_first = false;
        writer.write_chunk(kind, &body).map_err(png_error)
    })?;
    writer.finish().map_err(png_error)
}

/// The fields of a frame's `fcTL` chunk, after its sequence number.
fn control(Patch { corner, pixels, duration }: &Patch) -> Vec<u8> {
    let place = pixels.size().into_iter().chain(*corner).flat_map(|n| (n as u32).to_be_bytes());
    let ticks = (duration.as_secs_f64() * f64::from(TICKS_PER_SECOND)).round() as u16;
    let delay = [ticks, TICKS_PER_SECOND].into_iter().flat_map(u16::to_be_bytes);
    place.chain(delay).chain([DisposeOp::None as u8, BlendOp::Over as u8]).collect()
}
