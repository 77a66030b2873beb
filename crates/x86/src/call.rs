//! A program's call of the BIOS or DOS: its registers and memory, and what comes of it.

use retrace_machine::{FarAddress, Machine, Nanos, Site, Wait, Width};

use crate::cpu::registers::{AX, Reg};
use crate::cpu::{Cpu, flags};

/// What a service did.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reply {
    Done,
    /// It only looked at something that interrupts change, so a loop round it is a wait.
    Looked(Wait),
    /// It has done part of its work, and must be called again.
    Unfinished,
    /// It needs a key, and must be called again after the next interrupt.
    AwaitKey,
    /// It must be called again, until this moment has come.
    AwaitTime(Nanos),
    /// There is no such function. It has failed as it would on a real PC.
    Unknown,
    /// The last program has ended, with this exit code.
    Exit(u8),
    /// The run cannot go on.
    Stop {
        cause: String,
        remedy: &'static str,
    },
}

/// The CPU inside an interrupt's handler, with the caller's return address on top of the stack.
pub struct Call<'a> {
    pub cpu: &'a mut Cpu,
    pub machine: &'a mut Machine,
}

impl Call<'_> {
    pub fn ah(&self) -> u8 {
        self.cpu.registers.high(AX)
    }

    pub fn set_ah(&mut self, value: u8) {
        self.cpu.registers.set_high(AX, value);
    }

    pub fn al(&self) -> u8 {
        self.byte(AX)
    }

    pub fn byte(&self, reg: Reg) -> u8 {
        self.cpu.registers.byte(reg)
    }

    pub fn word(&self, reg: Reg) -> u16 {
        self.cpu.registers.word(reg)
    }

    /// Two registers as the high and low words of one number.
    pub fn long(&self, high: Reg, low: Reg) -> u32 {
        self.far(high, low).packed()
    }

    pub fn far(&self, segment: Reg, offset: Reg) -> FarAddress {
        self.cpu.registers.far(segment, offset)
    }

    pub fn set_byte(&mut self, reg: Reg, value: u8) {
        self.cpu.registers.set_byte(reg, value);
    }

    pub fn set_words<const N: usize>(&mut self, words: [(Reg, u16); N]) {
        words.into_iter().for_each(|(reg, value)| self.cpu.registers.set_word(reg, value));
    }

    pub fn set_long(&mut self, high: Reg, low: Reg, value: u32) {
        self.set_far(high, low, FarAddress::unpack(value));
    }

    pub fn set_far(&mut self, segment: Reg, offset: Reg, address: FarAddress) {
        self.cpu.registers.set_far(segment, offset, address);
    }

    pub fn site(&mut self) -> Site {
        self.cpu.site(self.cpu.ip)
    }

    /// Where the handler will return to.
    pub fn return_address(&mut self) -> FarAddress {
        self.peek_far(self.cpu.stack())
    }

    /// Sets or clears a flag in those that the handler will return with.
    pub fn set_flag(&mut self, flag: u16, set: bool) {
        let at = self.cpu.stack().plus(4);
        let others = self.peek_word(at) & !flag;
        self.poke_word(at, if set { others | flag } else { others });
    }

    pub fn set_carry(&mut self, set: bool) {
        self.set_flag(flags::CARRY, set);
    }

    pub fn peek_byte(&mut self, at: FarAddress) -> u8 {
        self.cpu.read(self.machine, at.linear(), Width::Byte) as u8
    }

    pub fn peek_word(&mut self, at: FarAddress) -> u16 {
        self.cpu.read(self.machine, at.linear(), Width::Word) as u16
    }

    pub fn peek_far(&mut self, at: FarAddress) -> FarAddress {
        FarAddress::new(self.peek_word(at.plus(2)), self.peek_word(at))
    }

    pub fn peek_bytes(&mut self, at: FarAddress, count: usize) -> Vec<u8> {
        let cpu = &mut *self.cpu;
        let addresses = at.linear()..at.linear() + count as u32;
        in_no_time(self.machine, addresses.end, |machine| {
            addresses.map(|at| cpu.read(machine, at, Width::Byte) as u8).collect()
        })
    }

    /// The bytes before the first `end`, or the first `limit` if there is none among them.
    pub fn peek_until(&mut self, at: FarAddress, end: u8, limit: u16) -> Vec<u8> {
        let cpu = &mut *self.cpu;
        in_no_time(self.machine, at.linear() + u32::from(limit), |machine| {
            (0..limit)
                .map(|n| cpu.read(machine, at.plus(n).linear(), Width::Byte) as u8)
                .take_while(|&byte| byte != end)
                .collect()
        })
    }

    pub fn poke_word(&mut self, at: FarAddress, value: u16) {
        self.cpu.write(self.machine, at.linear(), Width::Word, value.into());
    }

    pub fn poke_far(&mut self, at: FarAddress, pointer: FarAddress) {
        self.cpu.write(self.machine, at.linear(), Width::Dword, pointer.packed());
    }

    pub fn poke_bytes(&mut self, at: FarAddress, bytes: &[u8]) {
        let cpu = &mut *self.cpu;
        in_no_time(self.machine, at.linear() + bytes.len() as u32, |machine| {
            cpu.write_bytes(machine, at.linear(), bytes)
        });
    }
}

/// Runs `work` on memory below `end`. A service cannot stop for a frame's end, so if that reaches
/// the card, which takes time, the time passes afterwards.
fn in_no_time<T>(machine: &mut Machine, end: u32, work: impl FnOnce(&mut Machine) -> T) -> T {
    if end > retrace_machine::VIDEO_MEMORY.start { machine.at_once(work) } else { work(machine) }
}

/// Where the vector table holds a vector.
pub fn vector_address(vector: u8) -> FarAddress {
    FarAddress::new(0, 4 * u16::from(vector))
}
