//! A decoded instruction, and how control passes from one to the next.
//!
//! Each instruction is written once, as a function of an [`Exec`] that looks at its operands'
//! [`Form`] as it runs. That is the *general* path, and it can do anything. The common instructions
//! are also compiled once for each form, with the form a constant: the *direct* path, which
//! reaches registers and plain RAM only. When it meets anything else (the card, code, a segment's
//! end), it gives up before it has changed a register, and the general path runs the instruction.
//! For the instructions that programs draw with, that path too is compiled for each form.
//!
//! A handler ends by calling the next, which an optimised build turns into a jump.

use std::cell::Cell;
use std::hint::cold_path;

use retrace_machine::{Machine, Width};

use super::Cpu;
use super::code::Code;
use super::exec::{Exec, Reach};
use super::flags::Flags;
use super::registers::{AX, CS, DS, Reg, ZERO};
use super::width::Operand;

/// Where an operand is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Register,
    /// AH, CH, DH or BH.
    High,
    Memory,
    Immediate,
}

/// The size and the places of an instruction's operands.
#[derive(Clone, Copy, Debug)]
pub struct Form {
    pub width: Width,
    pub dst: Kind,
    pub src: Kind,
    /// The address size: of an offset, and of SI, DI and CX in string and loop instructions.
    pub addressing: Width,
}

impl Form {
    #[inline(always)]
    fn of(bytes: usize, dst: usize, src: usize) -> Form {
        Form { width: Width::of(bytes), dst: KINDS[dst], src: KINDS[src], addressing: Width::Word }
    }
}

/// One instruction, ready to run.
#[derive(Clone)]
pub struct Op {
    /// Runs this op and those that follow.
    pub run: Handler,
    /// Runs this op alone, on the general path.
    pub general: Instruction,
    /// The immediate operand, or a jump's target. A cell, because programs patch these.
    pub immediate: Cell<u32>,
    /// The displacement of the memory operand, or a second immediate.
    pub displacement: Cell<u32>,
    pub ip: u16,
    /// Clocks from the start of the block to the end of this instruction, if it leaves the block.
    pub cycles: u16,
    /// The clocks of this instruction that pass during an access to the card or a port.
    pub overlap: u8,
    pub length: u8,
    pub form: Form,
    pub dst: Reg,
    pub src: Reg,
    pub segment: Reg,
    pub base: Reg,
    pub index: Reg,
    /// How far the index is shifted left.
    pub scale: u8,
    /// For a jump: whether any flag may be read after it, if it is not taken and if it is.
    pub flags_read_after: [bool; 2],
}

impl Op {
    /// An op at `ip` that takes no bytes, no time and no operands.
    pub fn new(ip: u16, general: Instruction) -> Op {
        Op {
            run: run_general,
            general,
            immediate: Cell::new(0),
            displacement: Cell::new(0),
            ip,
            cycles: 0,
            overlap: 0,
            length: 0,
            form: Form::of(2, REGISTER, REGISTER),
            dst: AX,
            src: AX,
            segment: DS,
            base: ZERO,
            index: ZERO,
            scale: 0,
            flags_read_after: [true; 2],
        }
    }

    /// Whether this is one of the checks for patches, which only its handler can run.
    pub fn is_check(&self) -> bool {
        self.length == 0 && self.cycles == 0
    }

    #[inline(always)]
    pub fn next_ip(&self) -> u16 {
        self.ip.wrapping_add(self.length.into())
    }
}

/// Where an instruction sends control.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    Next,
    /// To this offset in the code segment, which the instruction may have changed.
    Jump(u16),
    /// To the offset in the op's immediate. The displacement remembers which block that is.
    Branch,
}

/// An exception, by its vector. The instruction has changed nothing that stops it being run again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fault(pub u8);

impl Fault {
    pub const DIVIDE: Fault = Fault(0);
    pub const BOUND: Fault = Fault(5);
    pub const INVALID_OPCODE: Fault = Fault(6);
    pub const STACK_OVERRUN: Fault = Fault(12);
    pub const SEGMENT_OVERRUN: Fault = Fault(13);
    /// Not an exception: the direct path has met something that it leaves to the general one.
    pub const DETOUR: Fault = Fault(0xFF);
}

pub type Outcome = Result<Flow, Fault>;
pub type Instruction = fn(&mut Exec) -> Outcome;
/// Runs the first of the ops, then goes on until the budget is spent or new code is reached.
pub type Handler = fn(&mut Cpu, &mut Machine, &Code, &[Op]);

/// An instruction as a type, so that it can be compiled into its direct handlers.
pub trait Inlined {
    /// If programs draw with it, it deserves handlers that get at the card too. This is their reach.
    const DRAWS: Option<Reach> = None;
    /// The instruction without any jump that has been fused to it.
    type Alone: Inlined;
    /// The condition of the jump in the next op, if its handlers take that too.
    const JUMP: Option<u8> = None;
    fn execute(x: &mut Exec) -> Outcome;
}

/// [`Kind`]s as const generic arguments.
pub const REGISTER: usize = 0;
pub const MEMORY: usize = 1;
pub const IMMEDIATE: usize = 2;
pub const HIGH: usize = 3;
const KINDS: [Kind; 4] = [Kind::Register, Kind::Memory, Kind::Immediate, Kind::High];

/// The direct handler of `I` for one form. Without `FLAGS`, it does not work out the flags.
pub fn run_direct<
    I: Inlined,
    const BYTES: usize,
    const DST: usize,
    const SRC: usize,
    const FLAGS: bool,
>(
    cpu: &mut Cpu,
    machine: &mut Machine,
    code: &Code,
    ops: &[Op],
) {
    let [op, next, ..] = ops else { return cold_path() };
    let (form, sets_flags) = (Form::of(BYTES, DST, SRC), FLAGS && I::JUMP.is_none());
    let mut x = Exec::new(cpu, machine, op, form, Reach::Ram, sets_flags);
    match I::execute(&mut x) {
        Ok(Flow::Next) => match (I::JUMP, x.flags) {
            (Some(condition), Some(flags)) => {
                jump_on(condition, flags, cpu, machine, code, &ops[1..])
            }
            _ => (next.run)(cpu, machine, code, &ops[1..]),
        },
        Ok(Flow::Jump(ip)) => jump(cpu, machine, code, op, ip),
        Ok(Flow::Branch) => branch(cpu, machine, code, op),
        Err(_) => {
            cold_path();
            if const { I::Alone::DRAWS.is_some() && (SRC == MEMORY || !matches!(DST, REGISTER | HIGH)) }
            {
                run_drawing::<I::Alone, BYTES, DST, SRC>(cpu, machine, code, ops)
            } else {
                run_general(cpu, machine, code, ops)
            }
        }
    }
}

/// Runs a conditional jump on flags that have not been stored yet.
#[inline(always)]
fn jump_on(
    condition: u8,
    flags: Flags,
    cpu: &mut Cpu,
    machine: &mut Machine,
    code: &Code,
    ops: &[Op],
) {
    let [op, next, ..] = ops else { return cold_path() };
    let mut keep = |taken: bool| {
        if op.flags_read_after[usize::from(taken)] {
            cpu.flags.replace(flags);
        }
    };
    if flags.satisfy(condition) {
        keep(true);
        branch(cpu, machine, code, op);
    } else {
        keep(false);
        (next.run)(cpu, machine, code, &ops[1..]);
    }
}

/// The general path of `I`, compiled for one form.
#[inline(never)]
fn run_drawing<I: Inlined, const BYTES: usize, const DST: usize, const SRC: usize>(
    cpu: &mut Cpu,
    machine: &mut Machine,
    code: &Code,
    ops: &[Op],
) {
    let [op, next, ..] = ops else { return cold_path() };
    let (form, reach) = (Form::of(BYTES, DST, SRC), I::DRAWS.unwrap_or(Reach::Anything));
    match I::execute(&mut Exec::new(cpu, machine, op, form, reach, true)) {
        Ok(_) if cpu.watch.tripped() => jump(cpu, machine, code, op, op.next_ip()),
        Ok(_) => (next.run)(cpu, machine, code, &ops[1..]),
        Err(_) => run_general(cpu, machine, code, ops),
    }
}

/// The handler of any op.
#[inline(never)]
pub fn run_general(cpu: &mut Cpu, machine: &mut Machine, code: &Code, ops: &[Op]) {
    let [op, next, ..] = ops else { return cold_path() };
    match execute(cpu, machine, op) {
        None => (next.run)(cpu, machine, code, &ops[1..]),
        Some(ip) => jump(cpu, machine, code, op, ip),
    }
}

/// Runs one op on the general path, and delivers its fault if it has one. Gives IP if it leaves
/// the block. Kept out of line: the `Exec` on its stack would stop the caller ending in a jump.
#[inline(never)]
pub fn execute(cpu: &mut Cpu, machine: &mut Machine, op: &Op) -> Option<u16> {
    let mut x = Exec::general(cpu, machine, op);
    match (op.general)(&mut x) {
        // The rest of this block may be what was overwritten.
        Ok(Flow::Next) => x.cpu.watch.tripped().then_some(op.next_ip()),
        Ok(Flow::Jump(ip)) => Some(ip),
        Ok(Flow::Branch) => Some(op.immediate.get() as u16),
        Err(Fault(vector)) => x.interrupt(vector, op.ip).ok(),
    }
}

/// Leaves a block at `op` for the one at `ip`, or returns if there is none or no time for it.
#[inline(always)]
fn jump(cpu: &mut Cpu, machine: &mut Machine, code: &Code, op: &Op, ip: u16) {
    if cpu.budget.allows_next_block(op) {
        enter(cpu, machine, code, ip);
    } else {
        cpu.ip = ip;
    }
}

/// Runs the block at CS:`ip`, if there is one. IP is stored only when the handlers return.
#[inline(always)]
pub fn enter(cpu: &mut Cpu, machine: &mut Machine, code: &Code, ip: u16) {
    match code.block(cpu.registers.word(CS), ip) {
        Some((first, block)) => (first.run)(cpu, machine, code, block),
        None => cpu.ip = ip,
    }
}

/// The link of a branch that has not been taken yet.
pub const UNLINKED: u32 = u32::MAX;

#[inline(always)]
fn branch(cpu: &mut Cpu, machine: &mut Machine, code: &Code, op: &Op) {
    if !cpu.budget.allows_next_block(op) {
        cold_path();
        cpu.ip = op.immediate.get() as u16;
        return;
    }
    match code.at(op.displacement.get()) {
        Some((first, block)) => (first.run)(cpu, machine, code, block),
        None => link(cpu, machine, code, op),
    }
}

#[cold]
#[inline(never)]
fn link(cpu: &mut Cpu, machine: &mut Machine, code: &Code, op: &Op) {
    cpu.ip = op.immediate.get() as u16;
    let Some((first, block)) = code.block(cpu.registers.word(CS), cpu.ip) else { return };
    // A block that begins with a check may soon have a newer version.
    if !first.is_check() {
        op.displacement.set(code.index(cpu.here()));
    }
    (first.run)(cpu, machine, code, block);
}

/// What the first op of a discarded block runs, since branches may still be linked to it.
pub fn run_discarded(cpu: &mut Cpu, machine: &mut Machine, code: &Code, ops: &[Op]) {
    enter(cpu, machine, code, ops[0].ip);
}
