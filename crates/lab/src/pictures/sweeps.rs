//! Boundaries in a guest that never waits: it has begun again when it rewrites most of its pixels in
//! the order in which it first wrote them.
//!
//! The order matters. Scattered drawing also comes back to every pixel in the end, but never in turn.

use retrace_vga::{Nanos, PLANE_SIZE};

use super::Position;

/// Fewer pixels than this are one shape being built up, not a picture.
const SMALLEST_PICTURE: u32 = 32;

/// Eight pixels at each plane offset, then the DAC's entries.
const PIXELS: usize = 8 * PLANE_SIZE + 256;

/// What a write has shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sweep {
    /// A picture ended back at this position and time.
    Ended(Position, Nanos),
    /// The guest repeats itself, but not over most of what it has written: all before this write was
    /// setting up.
    SetUp,
}

/// A place where the guest may have begun again.
struct Lap {
    position: Position,
    time: Nanos,
    /// The rank of the pixel that it began with, and of the last that it rewrote.
    first: u32,
    last: u32,
    /// The first rank given out since.
    from: u32,
    in_turn: u32,
}

#[derive(Default)]
pub(crate) struct Sweeps {
    /// Each pixel's place in the order of writing.
    ranks: Vec<u32>,
    next_rank: u32,
    /// The first rank of the open picture.
    from: u32,
    lap: Option<Lap>,
}

impl Sweeps {
    /// The number by which a pixel of display memory goes.
    #[inline]
    pub fn pixel(offset: u16, bits: u32) -> usize {
        let first = bits.trailing_zeros() as usize % 32;
        let whole_bytes = bits >> first & 0xFF == 0xFF;
        8 * usize::from(offset) + if whole_bytes { first / 8 } else { first % 8 }
    }

    /// The number by which a DAC entry goes.
    pub fn entry(entry: u8) -> usize {
        8 * PLANE_SIZE + usize::from(entry)
    }

    /// A picture has begun, for another reason.
    pub fn restart(&mut self) {
        if self.next_rank > u32::MAX / 2 {
            *self = Self::default();
        }
        self.next_rank = self.next_rank.max(1);
        (self.from, self.lap) = (self.next_rank, None);
    }

    /// Follows a write. `start` is the place and time of its event, if a picture could begin there.
    #[inline]
    pub fn write(&mut self, pixel: usize, start: Option<(Position, Nanos)>) -> Option<Sweep> {
        if self.ranks.is_empty() {
            self.ranks = vec![0; PIXELS];
            self.restart();
        }
        let (rank, mut sweep) = (self.ranks[pixel], None);
        let rewritten = rank >= self.from;
        if rewritten && self.next_rank - rank < SMALLEST_PICTURE {
            return None;
        }
        match &mut self.lap {
            _ if !rewritten => {}
            Some(lap) if rank == lap.from => {
                self.restart();
                sweep = Some(Sweep::SetUp);
            }
            Some(lap) if rank > lap.from => return None,
            Some(lap) if rank > lap.first => {
                let size = lap.from - lap.first;
                lap.in_turn += u32::from(
                    rank > lap.last && rank - lap.last <= SMALLEST_PICTURE.max(size / 16),
                );
                lap.last = rank;
                if lap.in_turn > (lap.from - self.from) / 2 {
                    sweep = Some(Sweep::Ended(lap.position, lap.time));
                    (self.from, self.lap) = (lap.from, None);
                }
            }
            _ => {
                if let Some((position, time)) = start {
                    let from = self.next_rank;
                    self.lap =
                        Some(Lap { position, time, first: rank, last: rank, from, in_turn: 1 });
                }
            }
        }
        self.ranks[pixel] = self.next_rank;
        self.next_rank += 1;
        sweep
    }
}
