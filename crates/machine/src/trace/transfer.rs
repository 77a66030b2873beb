//! String instructions on display memory: one record, many timed accesses.

use std::ops::Range;

use retrace_vga::{Card, Nanos, Run, Screen};

use super::Width;
use crate::Pace;

/// Accesses at consecutive addresses, each as soon as the bus allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Transfer {
    /// The first address written; for a [`Direction::Read`], read.
    pub address: u32,
    /// For a write, where its bytes begin in the trace; for a copy, the first address read.
    pub source: u32,
    /// How many accesses.
    pub count: u16,
    /// The size of each.
    pub width: Width,
    /// Which way the bytes go.
    pub direction: Direction,
    /// What each costs.
    pub pace: Pace,
}

/// Which way a [`Transfer`] moves bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// To display memory: REP STOS, or REP MOVS from RAM.
    Write,
    /// From display memory to RAM.
    Read,
    /// Within display memory.
    Copy,
    /// Within display memory, at descending addresses. The others ascend.
    CopyDown,
}

/// How far a [`Transfer`] has got.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    /// Accesses made.
    pub done: usize,
    /// When the next one happens.
    pub now: Nanos,
}

impl From<Nanos> for Progress {
    /// The start of a transfer that begins then.
    fn from(now: Nanos) -> Self {
        Self { done: 0, now }
    }
}

impl Transfer {
    /// The addresses written, or for a [`Direction::Read`], read.
    #[inline]
    pub fn addresses(&self) -> Range<u32> {
        self.extent_from(self.address)
    }

    /// The addresses read, if it is a copy.
    #[inline]
    pub fn sources(&self) -> Option<Range<u32>> {
        matches!(self.direction, Direction::Copy | Direction::CopyDown)
            .then(|| self.extent_from(self.source))
    }

    /// The address of an access, and its source. They count from 0.
    #[inline]
    pub fn access(&self, number: usize) -> (u32, u32) {
        self.moved_by(number * self.width.bytes())
    }

    #[inline]
    fn moved_by(&self, bytes: usize) -> (u32, u32) {
        let descends = self.direction == Direction::CopyDown;
        let distance = if descends { bytes.wrapping_neg() } else { bytes } as u32;
        (self.address.wrapping_add(distance), self.source.wrapping_add(distance))
    }

    #[inline]
    fn extent_from(&self, first: u32) -> Range<u32> {
        let (width, bytes) = (self.width as u32, u32::from(self.count) * self.width as u32);
        match self.direction {
            Direction::CopyDown => (first + width).saturating_sub(bytes)..first + width,
            _ => first..first + bytes,
        }
    }

    /// Makes the accesses from `progress` on that come before `limit`. `bytes` are the trace's.
    #[inline]
    pub fn replay(
        &self,
        progress: Progress,
        limit: Nanos,
        bytes: &[u8],
        card: &mut Card,
        screen: &mut dyn Screen,
    ) -> Progress {
        self.in_steady_runs(progress, limit, card, screen, |card, run, part, screen| {
            let ((address, source), len) = (self.moved_by(part.start), part.len());
            match self.direction {
                Direction::Write => {
                    card.write_run(run, address, &bytes[source as usize..][..len], screen)
                }
                Direction::Copy => card.copy_run(run, address, source, len, screen),
                Direction::CopyDown => card.copy_run_down(run, address, source, len, screen),
                Direction::Read => read_each(card, run, address, len, screen, |_, _| {}),
            }
        })
    }

    /// Splits the transfer where its cost changes, which is at most twice a scanline, and hands
    /// `each` the timing and the bytes of every part.
    #[inline]
    pub(crate) fn in_steady_runs(
        &self,
        mut progress: Progress,
        limit: Nanos,
        card: &mut Card,
        screen: &mut dyn Screen,
        mut each: impl FnMut(&mut Card, Run, Range<usize>, &mut dyn Screen),
    ) -> Progress {
        let (count, width) = (usize::from(self.count), self.width.bytes());
        while progress.done < count && progress.now < limit {
            let Progress { done, now } = progress;
            card.advance(now, screen);
            let fetching = card.is_fetching(now);
            let step = self.pace.when(fetching);
            let steady_until = if fetching {
                card.next_status_change(now, retrace_vga::port::NOT_DISPLAYING)
            } else {
                card.line_times().end
            };
            let (until, left) = (steady_until.min(limit), (count - done) as u64);
            let accesses = if now + step * (left - 1) < until {
                left
            } else {
                now.steps_before(until, step).max(1)
            };
            progress = Progress { done: done + accesses as usize, now: now + step * accesses };
            each(
                card,
                Run { start: now, step, width },
                done * width..progress.done * width,
                screen,
            );
        }
        progress
    }
}

/// Reads `len` bytes, and hands `each` every one with its place in the run.
#[inline]
pub(crate) fn read_each(
    card: &mut Card,
    run: Run,
    address: u32,
    len: usize,
    screen: &mut dyn Screen,
    mut each: impl FnMut(usize, u8),
) {
    for n in 0..len {
        each(
            n,
            card.read(
                run.start + run.step * (n >> run.width.trailing_zeros()) as u64,
                address + n as u32,
                screen,
            ),
        );
    }
}
