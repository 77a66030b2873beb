//! Where in display memory an event writes.

use std::ops::Range;

use retrace_machine::{Action, Direction, Event, Trace};
use retrace_vga::{Card, PLANE_SIZE, Target, reg};

/// The addresses that an event writes, if it writes any.
#[inline]
pub(crate) fn addresses(event: &Event) -> Option<Range<u32>> {
    match event.action {
        Action::Write { address, width, .. } => Some(address..address + width as u32),
        Action::Transfer(transfer) if transfer.direction != Direction::Read => {
            Some(transfer.addresses())
        }
        _ => None,
    }
}

/// A range that holds every plane offset that `addresses` reach.
#[inline]
pub(crate) fn offsets_of(card: &Card, addresses: Range<u32>) -> Range<usize> {
    let offset = |address: u32| card.decode(address).map(|target| usize::from(target.offset));
    if addresses.len() == 1 {
        return offset(addresses.start).map_or(0..0, |only| only..only + 1);
    }
    let short = addresses.len() <= PLANE_SIZE / 4;
    match (offset(addresses.start), offset(addresses.end - 1)) {
        (None, None) if short => 0..0,
        (Some(first), Some(last)) if first <= last && last - first + 4 > addresses.len() - 1 => {
            first..last + 1
        }
        _ => 0..PLANE_SIZE,
    }
}

/// The bits of a word that a write takes from the CPU or the graphics controller. A latch copy
/// writes them all.
#[inline]
pub(crate) fn bits_written(card: &Card, target: Target) -> u32 {
    let mask = card.registers().value(reg::BIT_MASK);
    let copies = mask == 0 || card.registers().get(reg::WRITE_MODE) == 1;
    target.write_lanes & if copies { !0 } else { u32::from_ne_bytes([mask; 4]) }
}

/// Which blocks of addresses a trace writes, folded as the smallest window folds them.
pub(crate) struct Blocks([u64; 8]);

const BLOCK: u32 = 32;
const BLOCKS: u32 = 512;

impl Blocks {
    pub fn of(trace: &Trace) -> Self {
        let mut blocks = [0; 8];
        for addresses in trace.events.iter().filter_map(addresses) {
            for block in
                (addresses.start / BLOCK..addresses.end.div_ceil(BLOCK)).take(BLOCKS as usize)
            {
                blocks[(block % BLOCKS / 64) as usize] |= 1 << (block % 64);
            }
        }
        Self(blocks)
    }

    /// Whether the word at a plane offset may have been written.
    pub fn may_hold(&self, offset: u16) -> bool {
        let block = u32::from(offset) / BLOCK % BLOCKS;
        self.0[(block / 64) as usize] >> (block % 64) & 1 != 0
    }
}
