//! The frames of an animation, kept on disk until the run has shown what size they should be.
//!
//! An animation has one size and a guest changes mode, often from text as it starts. Frames of
//! other sizes than the commonest are stretched to it, as a monitor would stretch them.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, Write};

use lz4_flex::frame::{FrameDecoder, FrameEncoder};
use retrace_vga::{Colour, Frame, Nanos};

use super::patch::{Canvas, Patch};

/// How a row is stored.
const AS_IN_LAST_FRAME: u8 = 0;
const AS_ROW_ABOVE: u8 = 1;
const EVERY_OTHER_DOT: u8 = 2;
const SPELLED_OUT: u8 = 3;

pub(super) struct Film {
    spool: FrameEncoder<File>,
    last: Frame,
    /// Each frame's size, and how long it was shown.
    shots: Vec<([usize; 2], Nanos)>,
}

impl Film {
    pub(super) fn new(scratch: File) -> Film {
        Film { spool: FrameEncoder::new(scratch), last: Frame::default(), shots: Vec::new() }
    }

    pub(super) fn add(&mut self, frame: &Frame, duration: Nanos) -> io::Result<()> {
        let size = [frame.width, frame.height];
        self.shots.push((size, duration));
        resize(&mut self.last, size);
        let mut halved = vec![0; frame.width / 2];
        for (y, last) in self.last.pixels.chunks_exact_mut(frame.width).enumerate() {
            let row = frame.row(y);
            if row == last {
                self.spool.write_all(&[AS_IN_LAST_FRAME])?;
                continue;
            }
            last.copy_from_slice(row);
            if y > 0 && row == frame.row(y - 1) {
                self.spool.write_all(&[AS_ROW_ABOVE])?;
            } else if halve(row, &mut halved) {
                self.spool.write_all(&[EVERY_OTHER_DOT])?;
                self.spool.write_all(bytemuck::cast_slice(&halved))?;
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
        let (mut frame, mut canvas) = (Frame::default(), Canvas::new(size));
        Ok(self.shots.into_iter().map(move |(shot_size, duration)| {
            resize(&mut frame, shot_size);
            read_rows(&mut spool, &mut frame)?;
            Ok(if shot_size == size {
                canvas.draw(&frame, duration)
            } else {
                canvas.draw(&stretched(&frame, size), duration)
            })
        }))
    }
}

fn resize(frame: &mut Frame, size: [usize; 2]) {
    if size != [frame.width, frame.height] {
        *frame = Frame::new(size);
    }
}

/// Takes every other dot of a row, and says whether that loses nothing.
fn halve(row: &[Colour], halved: &mut [Colour]) -> bool {
    let ((pairs, odd_one), mut lost) = (row.as_chunks(), 0);
    for (dot, &[left, right]) in halved.iter_mut().zip(pairs) {
        *dot = left;
        lost |= left ^ right;
    }
    lost == 0 && odd_one.is_empty()
}

fn read_rows(spool: &mut impl Read, frame: &mut Frame) -> io::Result<()> {
    let width = frame.width;
    let mut halved: Vec<Colour> = vec![0; width / 2];
    for start in (0..frame.height).map(|y| y * width) {
        let mut kind = [0];
        spool.read_exact(&mut kind)?;
        match kind[0] {
            AS_IN_LAST_FRAME => {}
            AS_ROW_ABOVE => frame.pixels.copy_within(start - width..start, start),
            EVERY_OTHER_DOT => {
                spool.read_exact(bytemuck::cast_slice_mut(&mut halved))?;
                let pairs = frame.pixels[start..].as_chunks_mut().0.iter_mut();
                pairs.zip(&halved).for_each(|(pair, &dot)| *pair = [dot; 2]);
            }
            _ => spool.read_exact(bytemuck::cast_slice_mut(&mut frame.pixels[start..][..width]))?,
        }
    }
    Ok(())
}

fn stretched(frame: &Frame, [width, height]: [usize; 2]) -> Frame {
    let mut result = Frame::new([width, height]);
    let columns: Vec<usize> = (0..width).map(|x| x * frame.width / width).collect();
    for (y, row) in result.pixels.chunks_exact_mut(width).enumerate() {
        let source = frame.row(y * frame.height / height);
        row.iter_mut().zip(&columns).for_each(|(pixel, &x)| *pixel = source[x]);
    }
    result
}
