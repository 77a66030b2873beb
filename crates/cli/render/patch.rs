//! A frame of an animation, as a change to the one before.

use std::ops::Range;

use retrace_vga::{BLACK, Colour, Frame, Nanos};

use super::rows::Rows;

/// Transparent, which no colour of the card is.
pub(super) const UNCHANGED: Colour = 0;
/// The bits that every colour of the card has.
const ALPHA: Colour = BLACK;

/// The rectangle in which a frame differs from the one before; at least one pixel.
pub(super) struct Patch {
    pub(super) corner: [usize; 2],
    /// Those that are as before lack their alpha. Read them through [`change`] or [`shown`].
    pub(super) pixels: Rows<Colour>,
    pub(super) duration: Nanos,
}

/// A pixel of a patch, or [`UNCHANGED`] if it is as before.
pub(super) fn change(pixel: Colour) -> Colour {
    if pixel & ALPHA == 0 { UNCHANGED } else { pixel }
}

/// A pixel of a patch, whether or not it is as before.
pub(super) fn shown(pixel: Colour) -> Colour {
    pixel | ALPHA
}

/// What a viewer has drawn so far.
pub(super) struct Canvas(Frame);

impl Canvas {
    pub(super) fn new(size: [usize; 2]) -> Canvas {
        Canvas(Frame { pixels: vec![UNCHANGED; size[0] * size[1]], ..Frame::new(size) })
    }

    /// Draws a frame of the canvas's size, and says what that took.
    pub(super) fn draw(&mut self, frame: &Frame, duration: Nanos) -> Patch {
        let (columns, rows) = self.difference(frame).unwrap_or((0..1, 0..1));
        let corner = [columns.start, rows.start];
        let mut pixels = Rows::new([columns.len(), rows.len()]);
        let mut marked = vec![0; columns.len()];
        for y in rows {
            let old = &mut self.0.pixels[y * frame.width..][columns.clone()];
            for ((marked, old), &new) in
                marked.iter_mut().zip(old).zip(&frame.row(y)[columns.clone()])
            {
                *marked = if *old == new { new & !ALPHA } else { new };
                *old = new;
            }
            pixels.push(&marked);
        }
        Patch { corner, pixels, duration }
    }

    /// The columns and rows outside which `frame` is the same.
    fn difference(&self, frame: &Frame) -> Option<(Range<usize>, Range<usize>)> {
        let is_changed = |&y: &usize| self.0.row(y) != frame.row(y);
        let rows = (0..frame.height).find(is_changed)?..(0..frame.height).rfind(is_changed)? + 1;
        let (mut left, mut right) = (frame.width, 0);
        for (old, new) in rows.clone().map(|y| (self.0.row(y), frame.row(y))) {
            let differs = |&x: &usize| old[x] != new[x];
            if old[..left] != new[..left] {
                left = (0..left).find(differs)?;
            }
            if old[right..] != new[right..] {
                right = (right..frame.width).rfind(differs)? + 1;
            }
        }
        Some((left..right, rows))
    }
}
