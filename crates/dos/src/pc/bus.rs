//! Ports and memory, a byte at a time and in blocks.

use retrace_machine::{Machine, Site, Width};

use super::Pc;

/// CPU clocks for the TEST and the jump of a polling loop.
const POLL_CYCLES: u32 = 6;

impl Pc<'_> {
    /// An 8-bit IN.
    #[track_caller]
    #[inline]
    pub fn inp(&mut self, port: u16) -> u8 {
        self.act(|machine, site| machine.inp(site, port, Width::Byte)) as u8
    }

    /// An 8-bit OUT.
    #[track_caller]
    #[inline]
    pub fn outp(&mut self, port: u16, value: u8) {
        self.act(|machine, site| machine.outp(site, port, Width::Byte, value.into()));
    }

    /// A 16-bit OUT: the low byte to `port`, the high byte to the next port.
    #[track_caller]
    #[inline]
    pub fn outpw(&mut self, port: u16, value: u16) {
        self.act(|machine, site| machine.outp(site, port, Width::Word, value.into()));
    }

    /// An index and its data, in one 16-bit OUT.
    #[track_caller]
    #[inline]
    pub fn out_indexed(&mut self, port: u16, index: u8, value: u8) {
        self.outpw(port, u16::from_le_bytes([index, value]));
    }

    /// REP OUTSB.
    #[track_caller]
    pub fn out_block(&mut self, port: u16, bytes: &[u8]) {
        for &byte in bytes {
            self.act(|machine, site| machine.outs(site, port, Width::Byte, byte.into()));
        }
    }

    /// Polls a port until `value & mask == wanted`. It takes as long as the loop would, but a wait
    /// on the status port costs the host almost nothing.
    #[track_caller]
    #[inline]
    pub fn wait_until(&mut self, port: u16, mask: u8, wanted: u8) {
        let wanted = wanted & mask;
        while self.act(|machine, site| {
            let value = machine.poll(site, port, mask, POLL_CYCLES, |bits| bits == wanted);
            machine.spend(POLL_CYCLES);
            value & mask != wanted
        }) {}
    }

    /// Reads a byte at a physical address, such as [`VRAM`](crate::VRAM)` + 5`.
    #[track_caller]
    #[inline]
    pub fn peek(&mut self, address: u32) -> u8 {
        self.peek_wide(address, Width::Byte) as u8
    }

    /// Writes a byte.
    #[track_caller]
    #[inline]
    pub fn poke(&mut self, address: u32, value: u8) {
        self.poke_wide(address, value.into(), Width::Byte);
    }

    /// Reads one, two or four bytes in one access.
    #[track_caller]
    #[inline]
    pub fn peek_wide(&mut self, address: u32, width: Width) -> u32 {
        self.act(|machine, site| machine.read(site, address, width))
    }

    /// Writes the low one, two or four bytes of `value` in one access.
    #[track_caller]
    #[inline]
    pub fn poke_wide(&mut self, address: u32, value: u32, width: Width) {
        self.act(|machine, site| machine.write(site, address, width, value));
    }

    /// REP STOS: `len` bytes of one value, `width` at a time.
    #[track_caller]
    #[inline]
    pub fn fill(&mut self, address: u32, len: usize, value: u8, width: Width) {
        self.block(len, width, |machine, site, at, width, count| {
            machine.fill_run(site, address.wrapping_add(at as u32), width, count, &[value], 0)
        });
    }

    /// REP MOVS from the guest's own memory, `width` at a time.
    #[track_caller]
    #[inline]
    pub fn poke_block(&mut self, address: u32, bytes: &[u8], width: Width) {
        self.block(bytes.len(), width, |machine, site, at, width, count| {
            machine.write_run(
                site,
                address.wrapping_add(at as u32),
                width,
                &bytes[at..at + count * width.bytes()],
            )
        });
    }

    /// REP MOVS to the guest's own memory, `width` at a time.
    #[track_caller]
    #[inline]
    pub fn peek_block(&mut self, address: u32, bytes: &mut [u8], width: Width) {
        self.block(bytes.len(), width, |machine, site, at, width, count| {
            machine.read_run(
                site,
                address.wrapping_add(at as u32),
                width,
                &mut bytes[at..at + count * width.bytes()],
            )
        });
    }

    /// REP MOVS of `len` bytes between physical addresses. A latch copy must be a byte wide.
    #[track_caller]
    #[inline]
    pub fn copy(&mut self, to: u32, from: u32, len: usize, width: Width) {
        self.block(len, width, |machine, site, at, width, count| {
            machine.copy_run(
                site,
                to.wrapping_add(at as u32),
                from.wrapping_add(at as u32),
                width,
                count,
            )
        });
    }

    /// Repeats `run` until `len` bytes are done; any too few for a whole access go singly. `run` is
    /// given the bytes done so far, a width and a count, and says how many accesses it made.
    #[track_caller]
    #[inline]
    fn block(
        &mut self,
        len: usize,
        width: Width,
        mut run: impl FnMut(&mut Machine, Site, usize, Width, usize) -> usize,
    ) {
        let mut at = 0;
        while at < len {
            let width = if len - at < width.bytes() { Width::Byte } else { width };
            let count = (len - at) >> width.bytes().trailing_zeros();
            at += width.bytes() * self.act(|machine, site| run(machine, site, at, width, count));
        }
    }
}
