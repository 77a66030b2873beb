//! The one place that knows how pixels are stored, and the only way that routines reach them.
//!
//! Memory is `planes` deep: one in RAM and mode 13h, four when unchained. A routine makes a pass
//! for each plane or mask of planes, so the same code is a plain loop on the first two and one Map
//! Mask write a pass on the third.

use std::ops::Range;

use super::{Point, Rect, cycles};
use crate::port::{GRAPHICS_INDEX, SEQUENCER_INDEX};
use crate::{Pc, VRAM, Width};

/// Where a surface's pixels are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Layout {
    /// The offset of pixel (0, 0).
    pub base: usize,
    /// Bytes from one row to the next.
    pub pitch: usize,
    /// Pixels at each offset: 1 or 4.
    pub planes: usize,
}

/// Pixels of one row that one Map Mask covers.
#[derive(Clone, Copy, Debug)]
pub(super) struct Run {
    pub mask: u8,
    pub offset: usize,
    pub bytes: usize,
}

impl Layout {
    #[inline]
    pub fn offset(self, (x, y): Point) -> usize {
        self.base + y as usize * self.pitch + (x as usize >> self.planes.trailing_zeros())
    }

    #[inline]
    pub fn plane(self, x: i32) -> usize {
        x as usize & (self.planes - 1)
    }

    pub fn is_planar(self) -> bool {
        self.planes > 1
    }

    /// The top row of `rect` as a ragged left edge, whole bytes, and a ragged right edge.
    #[inline]
    pub fn runs(self, rect: Rect) -> impl Iterator<Item = Run> {
        let all = (1 << self.planes) - 1;
        let (first, last) = (self.offset(rect.corner()), self.offset((rect.right() - 1, rect.y)));
        let mut left = all << self.plane(rect.x) & all;
        let mut right = all >> (self.planes - 1 - self.plane(rect.right() - 1));
        if first == last {
            (left, right) = (left & right, all);
        }
        let (before, after) = (usize::from(left != all), usize::from(right != all));
        let whole = last + 1 - first - before - after;
        [(left, first, before), (all, first + before, whole), (right, last, after)]
            .into_iter()
            .filter(|&(_, _, bytes)| bytes > 0)
            .map(|(mask, offset, bytes)| Run { mask, offset, bytes })
    }

    /// `run` on each of `rows` rows: one long run if they lie end to end.
    #[inline]
    pub fn repeat(self, run: Run, rows: i32) -> impl Iterator<Item = Run> {
        let rows = rows as usize;
        let (count, bytes) =
            if run.bytes == self.pitch { (1, run.bytes * rows) } else { (rows, run.bytes) };
        (0..count).map(move |row| Run { offset: run.offset + row * self.pitch, bytes, ..run })
    }
}

/// Something being drawn on: a [`Bitmap`](super::Bitmap) or a [`Page`](super::Page).
///
/// Everything is clipped, and coordinates may be anywhere within 2<sup>28</sup> of the origin.
/// On an unchained page a routine leaves Map Mask and Read Map Select as it last needed them.
pub struct Canvas<'a, 'host> {
    pub(super) pc: &'a mut Pc<'host>,
    /// The pixels, unless they are in the card.
    ram: Option<&'a mut [u8]>,
    pub(super) layout: Layout,
    /// In the caller's coordinates.
    clip: Rect,
    /// Where the caller's (0, 0) is on the surface.
    origin: Point,
}

impl<'a, 'host> Canvas<'a, 'host> {
    pub(super) fn new(
        pc: &'a mut Pc<'host>,
        ram: Option<&'a mut [u8]>,
        layout: Layout,
        clip: Rect,
    ) -> Self {
        Canvas { pc, ram, layout, clip, origin: (0, 0) }
    }

    /// The part that can be drawn on.
    pub fn clip(&self) -> Rect {
        self.clip
    }

    /// The same canvas, with nothing outside `rect` touched.
    pub fn clipped(&mut self, rect: Rect) -> Canvas<'_, 'host> {
        let (layout, clip, origin) = (self.layout, self.clip.intersection(rect), self.origin);
        Canvas { pc: self.pc, ram: self.ram.as_deref_mut(), layout, clip, origin }
    }

    /// The same canvas as a window on a larger world: what was (0, 0) is now `corner`.
    pub fn showing(mut self, corner: Point) -> Self {
        self.clip = self.clip.moved(corner);
        self.origin = (self.origin.0 - corner.0, self.origin.1 - corner.1);
        self
    }

    /// The PC, for whatever else must be done while the canvas is held.
    pub fn pc(&mut self) -> &mut Pc<'host> {
        self.pc
    }

    /// The visible part of `rect` in the surface's own coordinates, if there is any.
    #[inline]
    pub(super) fn visible(&self, rect: Rect) -> Option<Rect> {
        Some(rect.intersection(self.clip).moved(self.origin)).filter(|rect| !rect.is_empty())
    }

    /// One of the caller's points in the surface's own coordinates.
    #[inline]
    pub(super) fn on_surface(&self, (x, y): Point) -> Point {
        (x + self.origin.0, y + self.origin.1)
    }

    #[track_caller]
    #[inline]
    pub(super) fn spend(&mut self, cycles: usize) {
        self.pc.spend(cycles as u32);
    }

    /// Chooses the planes that writes go to.
    #[track_caller]
    #[inline]
    pub(super) fn select(&mut self, mask: u8) {
        if self.layout.is_planar() {
            self.pc.out_indexed(SEQUENCER_INDEX, 0x02, mask); // Map Mask.
        }
    }

    /// Chooses the plane that reads come from.
    #[track_caller]
    pub(super) fn select_for_reading(&mut self, plane: usize) {
        if self.layout.is_planar() {
            self.pc.out_indexed(GRAPHICS_INDEX, 0x04, plane as u8); // Read Map Select.
        }
    }

    /// Makes writes store the latches, whatever the CPU sends; or the reverse.
    #[track_caller]
    pub(super) fn write_from_latches(&mut self, on: bool) {
        self.pc.out_indexed(GRAPHICS_INDEX, 0x08, if on { 0x00 } else { 0xFF }); // Bit Mask.
    }

    #[track_caller]
    #[inline]
    pub(super) fn store(&mut self, offset: usize, bytes: &[u8], width: Width) {
        if let Some(ram) = &mut self.ram {
            ram[offset..][..bytes.len()].copy_from_slice(bytes);
            return self.spend(bytes.len() * cycles::RAM_BYTE);
        }
        for part in aligned(offset, bytes.len(), width) {
            match bytes[part.clone()] {
                [byte] => self.pc.poke(address(offset + part.start), byte),
                _ => self.pc.poke_block(address(offset + part.start), &bytes[part], width),
            }
        }
    }

    #[track_caller]
    #[inline]
    pub(super) fn load(&mut self, offset: usize, bytes: &mut [u8]) {
        if let Some(ram) = &self.ram {
            bytes.copy_from_slice(&ram[offset..][..bytes.len()]);
            return self.spend(bytes.len() * cycles::RAM_BYTE);
        }
        for part in aligned(offset, bytes.len(), Width::Word) {
            self.pc.peek_block(address(offset + part.start), &mut bytes[part], Width::Word);
        }
    }

    /// Fills a run, in whichever planes are selected.
    #[track_caller]
    #[inline]
    pub(super) fn store_run(&mut self, Run { offset, bytes, .. }: Run, colour: u8) {
        if let Some(ram) = &mut self.ram {
            ram[offset..][..bytes].fill(colour);
            return self.spend(bytes * cycles::RAM_BYTE);
        }
        for part in aligned(offset, bytes, Width::Word) {
            match part.len() {
                1 => self.pc.poke(address(offset + part.start), colour),
                len => self.pc.fill(address(offset + part.start), len, colour, Width::Word),
            }
        }
    }

    /// Copies a run within the card. Bytes, because the latches hold only the last one read.
    #[track_caller]
    #[inline]
    pub(super) fn copy_run(&mut self, run: Run, from: usize) {
        self.pc.copy(address(run.offset), address(from), run.bytes, Width::Byte);
    }
}

/// A word at an odd address takes two bus cycles, so a stray byte at either end goes by itself.
#[inline]
fn aligned(offset: usize, len: usize, width: Width) -> impl Iterator<Item = Range<usize>> {
    let odd = width.bytes() - 1;
    let start = (offset & odd).min(len);
    let end = len - ((len - start) & odd);
    [0..start, start..end, end..len].into_iter().filter(|part| !part.is_empty())
}

fn address(offset: usize) -> u32 {
    VRAM + offset as u32
}
