//! Animated PNG: every colour exact, and each frame for as long as the card showed it.

use std::io::{self, Write};

use retrace_lab::export::png_encoder;

use super::film::Patch;

/// Delays are counted in these parts of a second. Sixteen bits of them outlast the longest frame.
const TICKS_PER_SECOND: u16 = 50_000;

pub(super) fn write(
    size: [usize; 2],
    frames: u32,
    patches: impl Iterator<Item = io::Result<Patch>>,
    out: impl Write,
) -> io::Result<()> {
    let mut encoder = png_encoder(size, out);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_animated(frames, 0)?;
    encoder.set_blend_op(png::BlendOp::Over)?;
    let mut writer = encoder.write_header()?;
    for patch in patches {
        let Patch { columns, rows, changes, duration, .. } = patch?;
        let ticks = (duration.as_secs_f64() * f64::from(TICKS_PER_SECOND)).round() as u16;
        writer.set_frame_delay(ticks, TICKS_PER_SECOND)?;
        writer.reset_frame_position()?;
        writer.set_frame_dimension(columns.len() as u32, rows.len() as u32)?;
        writer.set_frame_position(columns.start as u32, rows.start as u32)?;
        writer.write_image_data(bytemuck::cast_slice(&changes))?;
    }
    Ok(writer.finish()?)
}
