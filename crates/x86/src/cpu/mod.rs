//! A real-mode 386 and 387: an interpreter over blocks that are decoded once.
//!
//! [`translate`] turns bytes into [`op`]s and keeps them in [`code`]. The ops run [`instructions`]
//! through [`exec`], which leaves all but plain RAM to [`bus`]. [`budget`] counts their clocks,
//! [`watch`] sees them overwritten, and [`idle`] sees when they only wait.
//!
//! Not modelled: protected mode, the prefetch queue, caches, and breakpoints. The 286 profile has
//! a 286's clocks but the same instructions.

mod budget;
mod bus;
mod calls;
mod code;
mod exec;
pub mod flags;
mod idle;
mod instructions;
mod op;
pub mod registers;
mod slot;
mod translate;
mod watch;
mod width;
mod x87;

use retrace_machine::{FarAddress, Machine, Mark, Site, Wait, Width};

use budget::Budget;
pub use bus::Board;
use calls::Calls;
use code::Code;
use exec::Exec;
use flags::Flags;
use idle::Idle;
use op::Op;
use registers::{CS, Registers, SP, SS};
use translate::Translator;
pub use translate::decoder;
use watch::Watch;
use x87::Fpu;

/// Where the BIOS is. What it does is put down to its caller.
pub const BIOS_SEGMENT: u16 = 0xF000;

const SINGLE_STEP: u8 = 1;
/// A run of this many clocks with no access is marked in the trace as computing.
const NOTABLE_CYCLES: u32 = 1024;
/// Hardware interrupts nested deeper than this are taken to have been abandoned.
const DEEPEST_NESTING: usize = 16;

/// Why the CPU stopped before its time was up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    /// HLT.
    Halt,
    /// Opcode F1h.
    Escape,
    /// The instruction at CS:IP would enter protected mode.
    ProtectedMode,
}

/// Everything that an instruction can change, but for the machine.
#[repr(C)] // The busiest fields come first, where the host's instructions reach them most cheaply.
pub struct Cpu {
    pub flags: Flags,
    budget: Budget,
    /// Between runs, the next instruction.
    pub ip: u16,
    /// The flags that arithmetic does not set.
    control: u16,
    watch: Watch,
    pub registers: Registers,
    fpu: Fpu,
    board: Board,
    exit: Option<Exit>,
    /// Set when a block is entered that was decoded from other opcodes than are there now.
    outdated: bool,
    /// SS:SP in each hardware interrupt's handler that has not returned.
    handlers: Vec<FarAddress>,
    /// The first access that ran past the end of its segment and was let through.
    pub first_overrun: Option<FarAddress>,
    idle: Idle,
    calls: Calls,
}

impl Cpu {
    #[inline(always)]
    pub fn stack(&self) -> FarAddress {
        self.registers.far(SS, SP)
    }

    /// CS:IP.
    pub fn here(&self) -> FarAddress {
        FarAddress::new(self.registers.word(CS), self.ip)
    }

    pub fn go_to(&mut self, address: FarAddress) {
        self.registers.set_word(CS, address.segment);
        self.ip = address.offset;
    }

    pub fn flags_word(&self) -> u16 {
        self.flags.bits() | self.control | 2
    }

    pub fn set_flags_word(&mut self, word: u16) {
        self.flags = Flags::from_bits(word);
        self.control =
            word & (flags::TRAP | flags::INTERRUPT | flags::DIRECTION | flags::PRIVILEGE);
    }

    /// The site of the instruction at `ip`.
    #[inline]
    pub fn site(&mut self, ip: u16) -> Site {
        self.calls.unwind(self.stack());
        let at = FarAddress::new(self.registers.word(CS), ip);
        match self.calls.caller(0) {
            Some(call) if at.segment == BIOS_SEGMENT => {
                Site::Code { at: call, caller: self.calls.caller(1) }
            }
            caller => Site::Code { at, caller },
        }
    }

    fn has_left_handler(&self) -> bool {
        self.handlers
            .last()
            .is_some_and(|entry| calls::unwound(self.stack().packed(), entry.packed()))
    }

    /// Runs `work` as an instruction at CS:IP that takes no time of its own.
    fn between_blocks<T>(&mut self, machine: &mut Machine, work: impl FnOnce(&mut Exec) -> T) -> T {
        let op = Op::new(self.ip, instructions::moves::nop);
        work(&mut Exec::general(self, machine, &op))
    }

    /// Reads any memory, as an instruction would.
    pub fn read(&mut self, machine: &mut Machine, address: u32, width: Width) -> u32 {
        self.between_blocks(machine, |x| x.bus().read(address, width))
    }

    /// Writes any memory, as an instruction would.
    pub fn write(&mut self, machine: &mut Machine, address: u32, width: Width, value: u32) {
        self.between_blocks(machine, |x| x.bus().write(address, width, value));
    }

    /// Copies `bytes` to any memory.
    pub fn write_bytes(&mut self, machine: &mut Machine, address: u32, bytes: &[u8]) {
        let range = address as usize..address as usize + bytes.len();
        if range.end <= retrace_machine::VIDEO_MEMORY.start as usize {
            machine.ram[range.clone()].copy_from_slice(bytes);
            self.between_blocks(machine, |x| x.bus().wrote(range));
        } else {
            (address..)
                .zip(bytes)
                .for_each(|(at, &byte)| self.write(machine, at, Width::Byte, byte.into()));
        }
    }

    /// Forgets the calls and interrupts of a program that has ended.
    pub fn forget_calls(&mut self, machine: &mut Machine) {
        self.calls = Calls::default();
        self.handlers.drain(..).for_each(|_| machine.mark(Site::Host, Mark::InterruptReturn));
    }

    /// Enters a handler, as an exception between two instructions does.
    pub fn trap(&mut self, machine: &mut Machine, vector: u8) {
        self.ip = self.between_blocks(machine, |x| x.interrupt(vector, x.op.ip).unwrap_or(x.op.ip));
        if machine.is_recording() {
            self.calls.enter(None, self.stack());
        }
    }

    /// Takes a hardware interrupt if one is waiting and allowed, and says whether it did.
    pub fn take_interrupt(&mut self, machine: &mut Machine) -> bool {
        if self.control & flags::INTERRUPT == 0 || !machine.chipset.interrupt_pending() {
            return false;
        }
        let Some(vector) = machine.chipset.acknowledge() else { return false };
        if self.handlers.len() == DEEPEST_NESTING {
            self.handlers.remove(0);
            machine.mark(Site::Host, Mark::InterruptReturn);
        }
        self.trap(machine, vector);
        self.handlers.push(self.stack());
        self.idle.disturb();
        machine.mark(self.site(self.ip), Mark::InterruptEntry(vector));
        machine.spend(translate::interrupt_cycles(machine.config().profile));
        true
    }

    /// To be called when the host has served the program. `looked` is given if the service only
    /// looked at something that cannot change before the horizon, so a loop round it may be skipped.
    pub fn note_service(&mut self, looked: Option<Wait>) {
        match looked {
            Some(wait) if self.idle.is_undisturbed() => self.idle.excuse(wait),
            _ => self.idle.disturb(),
        }
    }
}

/// The CPU, with the code that it has decoded.
pub struct Interpreter {
    pub cpu: Cpu,
    code: Code,
    translator: Translator,
}

impl Interpreter {
    pub fn new(board: Board) -> Interpreter {
        let cpu = Cpu {
            flags: Flags::default(),
            budget: Budget::default(),
            ip: 0,
            control: 0,
            watch: Watch::default(),
            registers: Registers::default(),
            fpu: Fpu::default(),
            board,
            exit: None,
            outdated: false,
            handlers: Vec::new(),
            first_overrun: None,
            idle: Idle::default(),
            calls: Calls::default(),
        };
        Interpreter { cpu, code: Code::default(), translator: Translator::default() }
    }

    /// Runs for a while: at least one instruction, and not much past the machine's horizon.
    pub fn run(&mut self, machine: &mut Machine) -> Option<Exit> {
        if self.cpu.control & flags::TRAP != 0 {
            return self.step(machine);
        }
        self.cpu.look_for_idling(machine);
        self.cpu.budget = Budget::grant(machine);
        if self.cpu.idle.is_undisturbed() {
            self.prepare_block(machine);
            run_generally(&mut self.cpu, machine, &self.code);
            self.cpu.budget.close(machine);
        } else {
            while self.cpu.budget.remains() {
                self.prepare_block(machine);
                let ip = self.cpu.ip;
                op::enter(&mut self.cpu, machine, &self.code, ip);
            }
            if machine.is_recording() && self.cpu.budget.unsettled() >= NOTABLE_CYCLES {
                machine.mark(self.cpu.site(self.cpu.ip), Mark::Spend);
            }
            self.cpu.budget.close(machine);
        }
        self.finish(machine)
    }

    /// Runs one instruction, decoded afresh.
    pub fn step(&mut self, machine: &mut Machine) -> Option<Exit> {
        let (stepping, stack) = (self.cpu.control & flags::TRAP != 0, self.cpu.registers.word(SS));
        self.discard_overwritten();
        self.cpu.idle.disturb();
        self.cpu.budget = Budget::default();
        let block = self.translator.single(&self.cpu, machine);
        (block[0].run)(&mut self.cpu, machine, &self.code, block);
        self.cpu.budget.close(machine);
        // There is no trap into a handler, nor between the loads of SS and SP.
        if stepping && self.cpu.control & flags::TRAP != 0 && self.cpu.registers.word(SS) == stack {
            self.cpu.trap(machine, SINGLE_STEP);
        }
        self.finish(machine)
    }

    fn finish(&mut self, machine: &mut Machine) -> Option<Exit> {
        while self.cpu.has_left_handler() {
            self.cpu.handlers.pop();
            machine.mark(self.cpu.site(self.cpu.ip), Mark::InterruptReturn);
        }
        self.cpu.exit.take()
    }

    fn discard_overwritten(&mut self) {
        while let Some(written) = self.cpu.watch.take_overwritten() {
            self.code.discard(written);
        }
    }

    /// Sees that there is a block at CS:IP.
    #[inline]
    fn prepare_block(&mut self, machine: &Machine) {
        self.discard_overwritten();
        let here = self.cpu.here();
        if std::mem::take(&mut self.cpu.outdated)
            || self.code.block(here.segment, here.offset).is_none()
        {
            self.translator.block(&mut self.cpu, machine, &mut self.code);
        }
    }
}

/// Runs the block at CS:IP on the general path, where stores are journalled.
fn run_generally(cpu: &mut Cpu, machine: &mut Machine, code: &Code) {
    let Some((_, block)) = code.at(code.index(cpu.here())) else { return };
    for (index, op) in block.iter().enumerate() {
        if op.is_check() {
            // A block that checks for patches runs as it always does.
            cpu.idle.disturb();
            return (op.run)(cpu, machine, code, &block[index..]);
        }
        if let Some(ip) = op::execute(cpu, machine, op) {
            cpu.budget.charge(op.cycles.into());
            cpu.ip = ip;
            return;
        }
    }
}
