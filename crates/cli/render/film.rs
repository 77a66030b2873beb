//! The frames of an animation, kept on disk until the run has shown what size they should be.
//!
//! An animation has one size and a guest changes mode, often from text as it starts. Frames of
//! other sizes than the commonest are stretched to it, as a monitor would stretch them.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, Write};
use std::ops::Range;

use lz4_flex::frame::{FrameDecoder, FrameEncoder};
use retrace_vga::{Colour, Frame, Nanos};

/// How a row is stored.
const AS_IN_LAST_FRAME: u8 = 0;
const AS_ROW_ABOVE: u8 = 1;
const SPELLED_OUT: u8 = 2;

/// Transparent, which no colour of the card is.
pub(super) const UNCHANGED: Colour = 0;

pub(super) struct Film {
    spool: FrameEncoder<File>,
    last: Frame,
    /// Each frame's size, and how long it was shown.
    shots: Vec<([usize; 2], Nanos)>,
}

/// The rectangle in which a frame differs from the one before; at least one pixel.
pub(super) struct Patch {
    pub(super) columns: Range<usize>,
    pub(super) rows: Range<usize>,
    pub(super) pixels: Vec<Colour>,
    /// The same pixels, but [`UNCHANGED`] where they are as before.
    pub(super) changes: Vec<Colour>,
    pub(super) duration: Nanos,
}

impl Film {
    pub(super) fn new(scratch: File) -> Film {
        Film { spool: FrameEncoder::new(scratch), last: Frame::default(), shots: Vec::new() }
    }

    pub(super) fn add(&mut self, frame: &Frame, duration: Nanos) -> io::Result<()> {
        let size = [frame.width, frame.height];
        self.shots.push((size, duration));
        resize(&mut self.last, size);
        for (y, last) in self.last.pixels.chunks_exact_mut(frame.width).enumerate() {
            let row = frame.row(y);
            if row == last {
                self.spool.write_all(&[AS_IN_LAST_FRAME])?;
                continue;
            }
            last.copy_from_slice(row);
            if y > 0 && row == frame.row(y - 1) {
                self.spool.write_all(&[AS_ROW_ABOVE])?;
            } else {
                self.spool.write_all(&[SPELLED_OUT])?;
                self.spool.write_all(bytemuck::cast_slice(row))?;
            }
        }
        Ok(())
    }

    /// The size that most frames have; of equals, the latest.
    pub(super) fn size(&self) -> [usize; 2] {
        let mut counts = BTreeMap::new();
        for (size, _) in &self.shots {
            *counts.entry(*size).or_insert(0) += 1;
        }
        self.shots.iter().map(|&(size, _)| size).max_by_key(|size| counts[size]).unwrap_or([1, 1])
    }

    /// Each frame as a change to the one before.
    pub(super) fn patches(self) -> io::Result<impl Iterator<Item = io::Result<Patch>>> {
        let size = self.size();
        let mut file = self.spool.finish()?;
        file.rewind()?;
        let mut spool = FrameDecoder::new(BufReader::new(file));
        let mut frame = Frame::default();
        let mut canvas = Frame { pixels: vec![UNCHANGED; size[0] * size[1]], ..Frame::new(size) };
        Ok(self.shots.into_iter().map(move |(shot_size, duration)| {
            resize(&mut frame, shot_size);
            read_rows(&mut spool, &mut frame)?;
            Ok(if shot_size == size {
                patch(&mut canvas, &frame, duration)
            } else {
                patch(&mut canvas, &stretched(&frame, size), duration)
            })
        }))
    }
}

fn resize(frame: &mut Frame, size: [usize; 2]) {
    if size != [frame.width, frame.height] {
        *frame = Frame::new(size);
    }
}

fn read_rows(spool: &mut impl Read, frame: &mut Frame) -> io::Result<()> {
    let width = frame.width;
    for start in (0..frame.height).map(|y| y * width) {
        let mut kind = [0];
        spool.read_exact(&mut kind)?;
        match kind[0] {
            AS_IN_LAST_FRAME => {}
            AS_ROW_ABOVE => frame.pixels.copy_within(start - width..start, start),
            _ => spool.read_exact(bytemuck::cast_slice_mut(&mut frame.pixels[start..][..width]))?,
        }
    }
    Ok(())
}

fn stretched(frame: &Frame, [width, height]: [usize; 2]) -> Frame {
    let mut result = Frame::new([width, height]);
    for (y, row) in result.pixels.chunks_exact_mut(width).enumerate() {
        let source = frame.row(y * frame.height / height);
        for (x, pixel) in row.iter_mut().enumerate() {
            *pixel = source[x * frame.width / width];
        }
    }
    result
}

/// Brings `canvas` up to `frame`, and says what that took.
fn patch(canvas: &mut Frame, frame: &Frame, duration: Nanos) -> Patch {
    let mut changed: Option<(Range<usize>, Range<usize>)> = None;
    for y in (0..frame.height).filter(|&y| canvas.row(y) != frame.row(y)) {
        let differs = || canvas.row(y).iter().zip(frame.row(y)).map(|(old, new)| old != new);
        let left = differs().position(|differs| differs).unwrap_or(0);
        let right = differs().rposition(|differs| differs).unwrap_or(0) + 1;
        let (columns, rows) = changed.get_or_insert((left..right, y..y));
        *columns = columns.start.min(left)..columns.end.max(right);
        rows.end = y + 1;
    }
    let (columns, rows) = changed.unwrap_or((0..1, 0..1));
    let cut = |frame: &Frame| {
        rows.clone().map(|y| &frame.row(y)[columns.clone()]).collect::<Vec<_>>().concat()
    };
    let (mut changes, pixels) = (cut(canvas), cut(frame));
    for (old, &new) in changes.iter_mut().zip(&pixels) {
        *old = if *old == new { UNCHANGED } else { new };
    }
    let band = rows.start * frame.width..rows.end * frame.width;
    canvas.pixels[band.clone()].copy_from_slice(&frame.pixels[band]);
    Patch { columns, rows, pixels, changes, duration }
}
