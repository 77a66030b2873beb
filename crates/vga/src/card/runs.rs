//! String instructions on display memory: many accesses at once, wherever the beam cannot tell.

use core::ops::Range;

use super::Card;
use crate::data_path::{Addressing, mux, splat};
use crate::reg::{CHAIN_ODD_EVEN, READ_MODE, READ_PLANE};
use crate::{Nanos, Screen};

/// The most bytes taken at once. It is more than a scanline has time for, but the BIOS takes no time.
const LONGEST_PART: usize = 512;

/// The timing of a string instruction: accesses of `width` bytes, the first at `start` and the
/// rest `step` apart.
#[derive(Clone, Copy, Debug)]
pub struct Run {
    /// When the first access happens.
    pub start: Nanos,
    /// The time from each access to the next.
    pub step: Nanos,
    /// Bytes an access: 1, 2 or 4.
    pub width: usize,
}

impl Run {
    #[inline]
    fn time_of(self, byte: usize) -> Nanos {
        self.start + self.step * (byte / self.width.max(1)) as u64
    }
}

impl Card {
    /// Writes `bytes` from `address` up. The result is that of [`write`](Self::write) for each.
    pub fn write_run(&mut self, run: Run, address: u32, bytes: &[u8], screen: &mut dyn Screen) {
        self.split_at_lines(run, bytes.len(), screen, |card, part, screen| {
            let first = address.wrapping_add(part.start as u32);
            match card.clear_of_beam(first, part.len()) {
                Some(offsets) => card.store_run(first, offsets, &bytes[part]),
                None => part.for_each(|n| {
                    card.write(run.time_of(n), address.wrapping_add(n as u32), bytes[n], screen)
                }),
            }
        });
    }

    /// Copies `len` bytes within display memory, each access a read and then a write at the same
    /// moment. A byte-wide copy moves all four planes through the latches.
    pub fn copy_run(&mut self, run: Run, to: u32, from: u32, len: usize, screen: &mut dyn Screen) {
        self.copy::<false>(run, [to, from], len, screen);
    }

    /// The same with the direction flag set: `to` and `from` are the addresses of the first access,
    /// and each of the others is below the one before.
    pub fn copy_run_down(
        &mut self,
        run: Run,
        to: u32,
        from: u32,
        len: usize,
        screen: &mut dyn Screen,
    ) {
        self.copy::<true>(run, [to, from], len, screen);
    }

    #[inline]
    fn copy<const DOWN: bool>(
        &mut self,
        run: Run,
        first: [u32; 2],
        len: usize,
        screen: &mut dyn Screen,
    ) {
        let width = run.width.clamp(1, 4);
        // The lowest addresses that a part of the run writes and reads.
        let lowest = |part: Range<usize>| {
            let distance = if DOWN { width.wrapping_sub(part.end) } else { part.start };
            first.map(|address| address.wrapping_add(distance as u32))
        };
        self.split_at_lines(run, len, screen, |card, mut part, screen| {
            let [to, from] = lowest(part.clone());
            if !DOWN && width == 1 && card.copy_latches(to, from, part.len()) {
                return;
            }
            // The last access is always made alone, so that it leaves the latches as it should.
            let most = part.start..part.start + (part.len() - 1) / width * width;
            let ([to, from], [_, last]) =
                (lowest(most.clone()), lowest(most.end..most.end + width));
            if card.decode(last).is_some() && card.copy_plainly::<DOWN>(to, from, most.len()) {
                part.start = most.end;
            }
            for n in part.clone().step_by(width) {
                let (now, [to, from]) = (run.time_of(n), lowest(n..n + width));
                let width = width.min(part.end - n);
                let value = card.read_wide(now, from, width, screen);
                card.write_wide(now, to, width, value, screen);
            }
        });
    }

    /// Hands `each` the bytes of a run that fall in each scanline, with the beam on that line.
    #[inline]
    fn split_at_lines(
        &mut self,
        run: Run,
        len: usize,
        screen: &mut dyn Screen,
        mut each: impl FnMut(&mut Self, Range<usize>, &mut dyn Screen),
    ) {
        let (mut done, mut now) = (0, run.start);
        while done < len {
            self.advance(now, screen);
            // Counting bytes as accesses overestimates, but spares a short run any division.
            if len - done <= LONGEST_PART
                && now + run.step * (len - done) as u64 <= self.watch.line_end
            {
                return each(self, done..len, screen);
            }
            let width = run.width.clamp(1, 4);
            let accesses = now
                .steps_before(self.watch.line_end, run.step)
                .clamp(1, (LONGEST_PART / width) as u64);
            let end = len.min(done + accesses as usize * width);
            each(self, done..end, screen);
            (done, now) = (end, now + run.step * accesses);
        }
    }

    /// The offsets that a run reaches, if the rest of this line reads none of them.
    #[inline]
    fn clear_of_beam(&self, address: u32, len: usize) -> Option<Range<usize>> {
        self.decoder.decode_run(address, len).filter(|offsets| !self.watch.overlaps(offsets))
    }

    #[inline]
    fn store_run(&mut self, address: u32, offsets: Range<usize>, bytes: &[u8]) {
        let lanes = self.decoder.enabled_lanes;
        match self.decoder.addressing {
            Addressing::Planar => {
                let words = self.memory.planes_mut(offsets.clone())[offsets].iter_mut().zip(bytes);
                if self.logic.plain {
                    words.for_each(|(word, &byte)| *word = mux(lanes, splat(byte), *word));
                } else {
                    words.for_each(|(word, &byte)| {
                        *word = mux(lanes, self.logic.write_data(self.latches, byte), *word)
                    });
                }
            }
            Addressing::Chain4 if self.logic.plain => {
                self.store_groups(address, offsets, bytes, u32::from_le_bytes)
            }
            Addressing::OddEven if self.logic.plain && self.registers.is(CHAIN_ODD_EVEN) => {
                let word = |[even, odd]: [u8; 2]| u32::from_le_bytes([even, odd, even, odd]);
                self.store_groups(address, offsets, bytes, word)
            }
            _ => self.store_each(address, bytes),
        }
    }

    /// Stores where each aligned group of `N` addresses makes one `word`, `N` offsets after the last.
    #[inline]
    fn store_groups<const N: usize>(
        &mut self,
        address: u32,
        offsets: Range<usize>,
        bytes: &[u8],
        word: impl Fn([u8; N]) -> u32,
    ) {
        let lanes = self.decoder.enabled_lanes;
        let (head, rest) = bytes.split_at((address.wrapping_neg() as usize % N).min(bytes.len()));
        let (groups, tail) = rest.as_chunks::<N>();
        let first = offsets.start + if head.is_empty() { 0 } else { N };
        let words = self.memory.planes_mut(offsets)[first..].as_chunks_mut::<N>().0;
        let places = words.iter_mut().map(|words| &mut words[0]).zip(groups);
        match lanes {
            u32::MAX => places.for_each(|(place, &group)| *place = word(group)),
            _ => places.for_each(|(place, &group)| *place = mux(lanes, word(group), *place)),
        }
        self.store_each(address, head);
        self.store_each(address + (bytes.len() - tail.len()) as u32, tail);
    }

    #[inline]
    fn store_each(&mut self, address: u32, bytes: &[u8]) {
        for (address, &byte) in (address..).zip(bytes) {
            if let Some(target) = self.decode(address) {
                self.store(target, byte);
            }
        }
    }

    /// What reads in mode 0 from `address` up would give. `offsets` are those that they reach.
    #[inline]
    fn peek_run(&self, address: u32, offsets: Range<usize>, bytes: &mut [u8]) {
        match self.decoder.addressing {
            Addressing::Chain4 => self.peek_groups(address, offsets, bytes, u32::to_le_bytes),
            Addressing::OddEven if self.registers.is(CHAIN_ODD_EVEN) => {
                let even = 8 * (self.registers.get(READ_PLANE) & 2);
                let pair = |word: u32| ((word >> even) as u16).to_le_bytes();
                self.peek_groups(address, offsets, bytes, pair)
            }
            _ => self.peek_each(address, bytes),
        }
    }

    /// The reverse of [`store_groups`](Self::store_groups).
    #[inline]
    fn peek_groups<const N: usize>(
        &self,
        address: u32,
        offsets: Range<usize>,
        bytes: &mut [u8],
        group: impl Fn(u32) -> [u8; N],
    ) {
        let len = bytes.len();
        let (head, rest) = bytes.split_at_mut((address.wrapping_neg() as usize % N).min(len));
        let (groups, tail) = rest.as_chunks_mut::<N>();
        let first = offsets.start + if head.is_empty() { 0 } else { N };
        for (bytes, words) in groups.iter_mut().zip(self.planes()[first..].as_chunks::<N>().0) {
            *bytes = group(words[0]);
        }
        self.peek_each(address, head);
        self.peek_each(address + (len - tail.len()) as u32, tail);
    }

    #[inline]
    fn peek_each(&self, address: u32, bytes: &mut [u8]) {
        (address..).zip(bytes).for_each(|(address, byte)| *byte = self.peek(address));
    }

    /// Does a copy that the beam cannot meet, and that neither uses the latches nor reads what it has
    /// written; false if this is not one. It leaves the latches alone.
    #[inline]
    fn copy_plainly<const DOWN: bool>(&mut self, to: u32, from: u32, len: usize) -> bool {
        if !self.logic.plain || self.registers.is(READ_MODE) {
            return false;
        }
        let (Some(written), Some(read)) =
            (self.clear_of_beam(to, len), self.decoder.decode_run(from, len))
        else {
            return false;
        };
        let lead = if DOWN { to.wrapping_sub(from) } else { from.wrapping_sub(to) };
        if written.start < read.end && read.start < written.end && lead as usize > LONGEST_PART {
            return false;
        }
        let bytes = &mut [0; LONGEST_PART][..len];
        self.peek_run(from, read, bytes);
        self.store_run(to, written, bytes);
        true
    }

    /// Does a latch copy that the beam cannot meet; false if this is not one.
    #[inline]
    fn copy_latches(&mut self, to: u32, from: u32, len: usize) -> bool {
        let (Some(to), Some(from)) =
            (self.clear_of_beam(to, len), self.decoder.decode_run(from, len))
        else {
            return false;
        };
        if self.decoder.addressing != Addressing::Planar || !self.logic.stores_latches() {
            return false;
        }
        let (lanes, planes) = (self.decoder.enabled_lanes, self.memory.planes_mut(to.clone()));
        for (to, from) in to.zip(from) {
            self.latches = planes[from];
            planes[to] = mux(lanes, self.latches, planes[to]);
        }
        true
    }
}
