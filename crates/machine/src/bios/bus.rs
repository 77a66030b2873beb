//! How the video BIOS reaches the card and the data area.

use retrace_vga::{Card, Field, Register, Unit, port, reg};

use super::{CRTC_PORT, ram};
use crate::{FarAddress, Machine, Mark, Site, VIDEO_MEMORY, Width};

/// The physical address of a byte of a table, which wraps within its segment and at 1 MiB.
fn byte_of(table: FarAddress, index: usize) -> u32 {
    table.plus(index as u16).linear() & 0xF_FFFF
}

/// A call of the video BIOS that is under way.
pub(super) struct Bios<'a> {
    machine: &'a mut Machine,
    site: Site,
}

impl<'a> Bios<'a> {
    pub(super) fn new(machine: &'a mut Machine, site: Site) -> Bios<'a> {
        Bios { machine, site }
    }

    pub(super) fn at_once(&mut self, work: impl FnOnce(&mut Bios<'_>)) {
        let site = self.site;
        self.machine.at_once(|machine| work(&mut Bios::new(machine, site)));
    }

    pub(super) fn spend(&mut self, cycles: u32) {
        self.machine.stall(self.machine.time_of(cycles));
    }

    pub(super) fn mark(&mut self, mark: Mark) {
        self.machine.mark(self.site, mark);
    }

    pub(super) fn byte(&self, address: u32) -> u8 {
        ram::byte(&self.machine.ram[..], address)
    }

    pub(super) fn word(&self, address: u32) -> u16 {
        ram::word(&self.machine.ram[..], address)
    }

    pub(super) fn vector(&self, address: u32) -> FarAddress {
        FarAddress::new(self.word(address + 2), self.word(address))
    }

    pub(super) fn set_bytes(&mut self, address: u32, bytes: &[u8]) {
        ram::set_bytes(&mut self.machine.ram[..], address, bytes);
    }

    pub(super) fn set_vector(&mut self, address: u32, pointer: FarAddress) {
        self.set_bytes(address, &pointer.packed().to_le_bytes());
    }

    pub(super) fn set_byte(&mut self, address: u32, value: u8) {
        self.set_bytes(address, &[value]);
    }

    pub(super) fn set_word(&mut self, address: u32, value: u16) {
        self.set_bytes(address, &value.to_le_bytes());
    }

    pub(super) fn set_bits(&mut self, address: u32, bits: u8, on: bool) {
        ram::set_bits(&mut self.machine.ram[..], address, bits, on);
    }

    /// A table of the caller's. Sizecoders keep theirs in display memory.
    pub(super) fn read_far(&mut self, table: FarAddress, length: usize) -> Vec<u8> {
        let byte = |address| match VIDEO_MEMORY.contains(&address) {
            true => self.read(address),
            false => self.byte(address),
        };
        (0..length).map(|index| byte_of(table, index)).map(byte).collect()
    }

    pub(super) fn write_far(&mut self, table: FarAddress, bytes: &[u8]) {
        for (index, &byte) in bytes.iter().enumerate() {
            self.write_byte(byte_of(table, index), byte);
        }
    }

    pub(super) fn read(&mut self, address: u32) -> u8 {
        self.machine.read(self.site, address, Width::Byte) as u8
    }

    pub(super) fn write_byte(&mut self, address: u32, byte: u8) {
        self.machine.write(self.site, address, Width::Byte, byte.into());
    }

    pub(super) fn write(&mut self, address: u32, bytes: &[u8]) {
        let mut done = 0;
        while done < bytes.len() {
            done += self.machine.write_run(
                self.site,
                address + done as u32,
                Width::Byte,
                &bytes[done..],
            );
        }
    }

    /// REP STOSW, or STOSB for an odd length.
    pub(super) fn fill(&mut self, address: u32, length: u32, pattern: [u8; 2]) {
        let width = if length.is_multiple_of(2) { Width::Word } else { Width::Byte };
        let mut done = 0;
        while done < length as usize {
            let left = (length as usize - done) / width.bytes();
            let made = self.machine.fill_run(
                self.site,
                address + done as u32,
                width,
                left,
                &pattern,
                done,
            );
            done += made * width.bytes();
        }
    }

    /// REP MOVSB, which a copy through the latches needs.
    pub(super) fn copy(&mut self, to: u32, from: u32, length: u32) {
        let mut done = 0;
        while done < length {
            let left = (length - done) as usize;
            done +=
                self.machine.copy_run(self.site, to + done, from + done, Width::Byte, left) as u32;
        }
    }

    pub(super) fn inp(&mut self, port: u16) -> u8 {
        self.machine.inp(self.site, port, Width::Byte) as u8
    }

    pub(super) fn out(&mut self, port: u16, value: u8) {
        self.machine.outp(self.site, port, Width::Byte, value.into());
    }

    /// The card, for what the ROM would read back from it.
    pub(super) fn card(&self) -> &Card {
        self.machine.card()
    }

    pub(super) fn get(&self, register: Register) -> u8 {
        self.card().registers().value(register)
    }

    pub(super) fn set(&mut self, register: Register, value: u8) {
        let index_port = match register.unit() {
            Unit::Attribute => return self.set_attributes([(register, value)]),
            Unit::Sequencer => port::SEQUENCER_INDEX,
            Unit::Graphics => port::GRAPHICS_INDEX,
            Unit::Crtc => self.word(CRTC_PORT),
            Unit::General => unreachable!("these have ports of their own"),
        };
        let word = u16::from_le_bytes([register.index(), value]);
        self.machine.outp(self.site, index_port, Width::Word, word.into());
    }

    pub(super) fn set_field(&mut self, field: Field, value: u8) {
        self.set(field.register, field.with(self.get(field.register), value));
    }

    /// The picture is off meanwhile if a palette register is among them.
    pub(super) fn set_attributes(&mut self, changes: impl IntoIterator<Item = (Register, u8)>) {
        self.inp(self.word(CRTC_PORT).wrapping_add(port::STATUS - port::CRTC_INDEX));
        for (register, value) in changes {
            let picture = if register > reg::PALETTE_F { port::PALETTE_ADDRESS_SOURCE } else { 0 };
            self.out(port::ATTRIBUTE, register.index() | picture);
            self.out(port::ATTRIBUTE, value);
        }
        self.out(port::ATTRIBUTE, port::PALETTE_ADDRESS_SOURCE);
    }

    /// Runs `work` with `planes` laid out plainly at A0000h, then puts the mode back.
    pub(super) fn with_plain_planes(&mut self, planes: u8, work: impl FnOnce(&mut Self)) {
        let plain = [
            (reg::MAP_MASK, planes),
            (reg::MEMORY_MODE, 0x06),
            (reg::GRAPHICS_MODE, self.get(reg::GRAPHICS_MODE) & 0x60),
            (reg::GRAPHICS_MISC, self.get(reg::GRAPHICS_MISC) & 0x01 | 0x04),
        ];
        self.with_registers(plain, work);
    }

    /// Runs `work` with these values in registers, then puts back the earlier ones.
    pub(super) fn with_registers<const N: usize>(
        &mut self,
        values: [(Register, u8); N],
        work: impl FnOnce(&mut Self),
    ) {
        let earlier = values.map(|(register, _)| (register, self.get(register)));
        values.into_iter().for_each(|(register, value)| self.set(register, value));
        work(self);
        earlier.into_iter().for_each(|(register, value)| self.set(register, value));
    }
}
