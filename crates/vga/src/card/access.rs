//! CPU reads and writes of display memory, one at a time and in runs.

use core::ops::Range;

use super::Card;
use crate::data_path::{Addressing, mux, splat};
use crate::{Nanos, Screen, Target};

/// The timing of a string instruction: accesses of `width` bytes at ascending addresses, the first
/// at `start` and the rest `step` apart.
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
    /// Reads a byte, which loads the latches. Outside the card's window it is FFh.
    #[inline(always)]
    pub fn read(&mut self, now: Nanos, address: u32, screen: &mut dyn Screen) -> u8 {
        self.advance(now, screen);
        let Some(target) = self.decode(address) else { return 0xFF };
        let byte = self.load(target);
        if self.watch.snowing {
            self.steal_fetch(now, byte, screen);
        }
        byte
    }

    /// Writes a byte. Outside the card's window nothing happens.
    #[inline(always)]
    pub fn write(&mut self, now: Nanos, address: u32, byte: u8, screen: &mut dyn Screen) {
        self.advance(now, screen);
        let Some(target) = self.decode(address) else { return };
        if self.watch.offsets.contains(&target.offset.into()) {
            self.meet_beam(now, byte, screen);
        }
        self.store(target, byte);
    }

    /// Reads `width` bytes, 1 to 4, at ascending addresses and all at the same moment. The latches
    /// keep only the last.
    #[inline(always)]
    pub fn read_wide(
        &mut self,
        now: Nanos,
        address: u32,
        width: usize,
        screen: &mut dyn Screen,
    ) -> u32 {
        let mut bytes = [0; 4];
        for (n, byte) in (0..).zip(bytes.iter_mut().take(width)) {
            *byte = self.read(now, address.wrapping_add(n), screen);
        }
        u32::from_le_bytes(bytes)
    }

    /// Writes the low `width` bytes of `value`, 1 to 4, at ascending addresses and all at the same
    /// moment.
    #[inline(always)]
    pub fn write_wide(
        &mut self,
        now: Nanos,
        address: u32,
        width: usize,
        value: u32,
        screen: &mut dyn Screen,
    ) {
        if width == 1 {
            return self.write(now, address, value as u8, screen);
        }
        // Under chain-4, bytes within one doubleword go to one offset, a plane each.
        let plane = address as usize & 3;
        if self.decoder.addressing == Addressing::Chain4
            && self.logic.plain
            && (2..=4 - plane).contains(&width)
            && now < self.watch.line_end
            && let Some(Target { offset, .. }) = self.decode(address)
            && !self.watch.offsets.contains(&offset.into())
        {
            let lanes = (u32::MAX >> (32 - 8 * width)) << (8 * plane) & self.decoder.enabled_lanes;
            let word = self.memory.word_mut(offset);
            *word = mux(lanes, value << (8 * plane), *word);
        } else {
            self.write_each(now, address, width, value, screen);
        }
    }

    #[inline(never)]
    fn write_each(
        &mut self,
        now: Nanos,
        address: u32,
        width: usize,
        value: u32,
        screen: &mut dyn Screen,
    ) {
        for (n, byte) in (0..).zip(value.to_le_bytes()).take(width) {
            self.write(now, address.wrapping_add(n), byte, screen);
        }
    }

    #[cold]
    fn meet_beam(&mut self, now: Nanos, byte: u8, screen: &mut dyn Screen) {
        if self.watch.snowing {
            self.steal_fetch(now, byte, screen)
        } else {
            self.catch_up(now, screen)
        }
    }

    #[inline]
    fn load(&mut self, target: Target) -> u8 {
        self.latches = self.planes()[usize::from(target.offset)];
        self.logic.read_data(self.latches, target.read_plane)
    }

    #[inline(always)]
    fn store(&mut self, target: Target, byte: u8) {
        let word = self.memory.word_mut(target.offset);
        *word = mux(target.write_lanes, self.logic.write_data(self.latches, byte), *word);
    }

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
        self.split_at_lines(run, len, screen, |card, part, screen| {
            let [to, from] = [to, from].map(|address| address.wrapping_add(part.start as u32));
            if run.width == 1 && card.copy_latches(to, from, part.len()) {
                return;
            }
            let width = run.width.clamp(1, 4);
            for n in (0..part.len()).step_by(width) {
                let (now, width) = (run.time_of(part.start + n), width.min(part.len() - n));
                let value = card.read_wide(now, from.wrapping_add(n as u32), width, screen);
                card.write_wide(now, to.wrapping_add(n as u32), width, value, screen);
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
            if now + run.step * (len - done) as u64 <= self.watch.line_end {
                return each(self, done..len, screen);
            }
            let accesses = now.steps_before(self.watch.line_end, run.step).max(1);
            let end = len.min(done + accesses as usize * run.width.max(1));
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
                let (head, rest) =
                    bytes.split_at((address.wrapping_neg() as usize & 3).min(bytes.len()));
                let (groups, tail) = rest.as_chunks::<4>();
                let first = offsets.start + if head.is_empty() { 0 } else { 4 };
                let words = self.memory.planes_mut(offsets)[first..].as_chunks_mut::<4>().0;
                for ([word, ..], group) in words.iter_mut().zip(groups) {
                    *word = mux(lanes, u32::from_le_bytes(*group), *word);
                }
                self.store_each(address, head);
                self.store_each(address + (bytes.len() - tail.len()) as u32, tail);
            }
            _ => self.store_each(address, bytes),
        }
    }

    #[inline]
    fn store_each(&mut self, address: u32, bytes: &[u8]) {
        for (address, &byte) in (address..).zip(bytes) {
            if let Some(target) = self.decode(address) {
                self.store(target, byte);
            }
        }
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
