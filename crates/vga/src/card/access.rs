//! CPU reads and writes of display memory, one at a time.

use super::Card;
use crate::data_path::{Addressing, mux};
use crate::reg::CHAIN_ODD_EVEN;
use crate::{Nanos, Screen, Target};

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
        if let Some((lanes, data)) = self.in_one_word(address, width, value)
            && self.logic.plain
            && now < self.watch.line_end
            && let Some(Target { offset, .. }) = self.decode(address)
            && !self.watch.offsets.contains(&offset.into())
        {
            let (lanes, word) = (lanes & self.decoder.enabled_lanes, self.memory.word_mut(offset));
            *word = mux(lanes, data, *word);
        } else {
            self.write_each(now, address, width, value, screen);
        }
    }

    /// The planes that a wide write addresses and what it offers them, if it goes to a single offset.
    #[inline(always)]
    fn in_one_word(&self, address: u32, width: usize, value: u32) -> Option<(u32, u32)> {
        let plane = address as usize & 3;
        match self.decoder.addressing {
            Addressing::Chain4 if (2..=4 - plane).contains(&width) => {
                Some(((u32::MAX >> (32 - 8 * width)) << (8 * plane), value << (8 * plane)))
            }
            Addressing::OddEven
                if width == 2 && plane & 1 == 0 && self.registers.is(CHAIN_ODD_EVEN) =>
            {
                Some((u32::MAX, (value & 0xFFFF) * 0x1_0001))
            }
            _ => None,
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
    pub(super) fn store(&mut self, target: Target, byte: u8) {
        let word = self.memory.word_mut(target.offset);
        *word = mux(target.write_lanes, self.logic.write_data(self.latches, byte), *word);
    }
}
