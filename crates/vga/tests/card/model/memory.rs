//! The CPU's way to the planes, one bit at a time.

use super::{Model, bit};

impl Model {
    /// The first address of the window, and its size.
    pub fn window(&self) -> (u32, u32) {
        match self.gr[6] >> 2 {
            0 => (0xA_0000, 0x2_0000),
            1 => (0xA_0000, 0x1_0000),
            2 => (0xB_0000, 0x8000),
            _ => (0xB_8000, 0x8000),
        }
    }

    /// The plane offset, the planes written and the plane read.
    fn locate(&self, address: u32) -> Option<(usize, u8, usize)> {
        let (start, size) = self.window();
        if self.disabled || !bit(self.misc, 1) || !(start..start + size).contains(&address) {
            return None;
        }
        let a = (address - start) as usize % if bit(self.sr[4], 1) { 0x1_0000 } else { 0x4000 };
        let read_plane = usize::from(self.gr[4]);
        Some(if bit(self.sr[4], 3) {
            (a & !3, self.sr[2] & 1 << (a & 3), a & 3)
        } else if !bit(self.sr[4], 2) {
            let offset = if bit(self.gr[6], 1) { a & !1 } else { a };
            (offset, self.sr[2] & 5 << (a & 1), (read_plane & 2) + (a & 1))
        } else {
            (a, self.sr[2], read_plane)
        })
    }

    pub fn read(&mut self, address: u32) -> u8 {
        let Some((offset, _, plane)) = self.locate(address) else { return 0xFF };
        self.latches = [0, 1, 2, 3].map(|p| self.planes[p][offset]);
        let matches = |n: usize| {
            (0..4).all(|p| !bit(self.gr[7], p) || bit(self.latches[p], n) == bit(self.gr[2], p))
        };
        let byte = if bit(self.gr[5], 3) { byte_of(matches) } else { self.latches[plane] };
        self.cga_snow(byte);
        byte
    }

    pub fn write(&mut self, address: u32, cpu: u8) {
        let Some((offset, planes, _)) = self.locate(address) else { return };
        for p in (0..4).filter(|&p| bit(planes, p)) {
            self.planes[p][offset] = byte_of(|n| self.written_bit(cpu, p, n));
        }
        self.cga_snow(cpu);
    }

    fn written_bit(&self, cpu: u8, p: usize, n: usize) -> bool {
        let latch = bit(self.latches[p], n);
        let rotated = bit(cpu, (n + usize::from(self.gr[3] & 7)) % 8);
        let (set_reset, mask) = (bit(self.gr[0], p), bit(self.gr[8], n));
        let (value, mask) = match self.gr[5] & 3 {
            0 if bit(self.gr[1], p) => (set_reset, mask),
            0 => (rotated, mask),
            1 => (latch, false),
            2 => (bit(cpu, p), mask),
            _ => (set_reset, mask && rotated),
        };
        match (mask, self.gr[3] >> 3) {
            (false, _) => latch,
            (true, 0) => value,
            (true, 1) => value && latch,
            (true, 2) => value || latch,
            (true, _) => value != latch,
        }
    }
}

fn byte_of(bit: impl Fn(usize) -> bool) -> u8 {
    (0..8).map(|n| u8::from(bit(n)) << n).sum()
}
