//! Display memory: four planes of 64 KB.

use alloc::boxed::Box;
use core::ops::Range;

/// Bytes in a plane.
pub const PLANE_SIZE: usize = 0x1_0000;

/// Display memory as the card sees it: for each offset, a byte of each plane, plane 0 lowest.
pub type Planes = [u32; PLANE_SIZE];

/// Offsets that share one stamp.
const BLOCK: usize = 256;

/// Display memory, which remembers when each part was last written so that a line that cannot have
/// changed need not be drawn again.
#[derive(Clone)]
pub(crate) struct Memory {
    planes: Box<Planes>,
    /// Counts the spans scanned. A write is stamped with the last span before it.
    pub serial: u64,
    stamps: [u64; PLANE_SIZE / BLOCK],
    latest: u64,
}

impl Memory {
    pub fn new() -> Self {
        Self { planes: bytemuck::zeroed_box(), serial: 0, stamps: [0; _], latest: 0 }
    }

    #[inline]
    pub fn planes(&self) -> &Planes {
        &self.planes
    }

    #[inline]
    pub fn word_mut(&mut self, offset: u16) -> &mut u32 {
        self.stamps[usize::from(offset) / BLOCK] = self.serial;
        self.latest = self.serial;
        &mut self.planes[usize::from(offset)]
    }

    /// All of memory, for writing within `offsets`.
    #[inline]
    pub fn planes_mut(&mut self, offsets: Range<usize>) -> &mut Planes {
        self.stamps[blocks(offsets)].fill(self.serial);
        self.latest = self.serial;
        &mut self.planes
    }

    /// Whether any of `offsets` may have been written since the span numbered `serial`.
    #[inline(always)]
    pub fn written_since(&self, serial: u64, offsets: impl FnOnce() -> Range<usize>) -> bool {
        self.latest >= serial && {
            let offsets = offsets();
            offsets.len() == PLANE_SIZE
                || self.stamps[blocks(offsets)].iter().any(|&stamp| stamp >= serial)
        }
    }
}

#[inline]
fn blocks(offsets: Range<usize>) -> Range<usize> {
    offsets.start / BLOCK..offsets.end.div_ceil(BLOCK)
}
