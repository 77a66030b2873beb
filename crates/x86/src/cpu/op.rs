//! A decoded instruction, and how control passes from one to the next.
//!
//! Each instruction is written once, as a function of an [`Exec`] that looks at its operands'
//! [`Form`] as it runs. That is the *general* path, and it can do anything. The common instructions
//! are also compiled once for each form, with the form a constant: the *direct* path, which
//! reaches registers and plain RAM only. When it meets anything else (the card, code, a segment's
//! end), it gives up before it has changed a register, and the general path runs the instruction.
//!
//! A handler ends by calling the next, which an optimised build turns into a jump.

use std::cell::Cell;

use retrace_machine::{Machine, Width};

use super::Cpu;
use super::code::Code;
use super::exec::Exec;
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
            form: Form {
                width: Width::Word,
                dst: Kind::Register,
                src: Kind::Register,
                addressing: Width::Word,
            },
            dst: AX,
            src: AX,
            segment: DS,
            base: ZERO,
            index: ZERO,
            scale: 0,
        }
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
    let [op, next, ..] = ops else { return };
    let form =
        Form { width: Width::of(BYTES), dst: KINDS[DST], src: KINDS[SRC], addressing: Width::Word };
    match I::execute(&mut Exec::direct(cpu, machine, op, form, FLAGS)) {
        Ok(Flow::Next) => (next.run)(cpu, machine, code, &ops[1..]),
        Ok(Flow::Jump(ip)) => jump(cpu, machine, code, op, ip),
        Err(_) => run_general(cpu, machine, code, ops),
    }
}

/// The handler of any op.
#[inline(never)]
pub fn run_general(cpu: &mut Cpu, machine: &mut Machine, code: &Code, ops: &[Op]) {
    let [op, next, ..] = ops else { return };
    match execute(cpu, machine, op) {
        Flow::Next => (next.run)(cpu, machine, code, &ops[1..]),
        Flow::Jump(ip) => jump(cpu, machine, code, op, ip),
    }
}

/// Runs one op on the general path, and delivers its fault if it has one. Kept out of line: the
/// `Exec` on its stack would stop the caller ending in a jump.
#[inline(never)]
pub fn execute(cpu: &mut Cpu, machine: &mut Machine, op: &Op) -> Flow {
    let mut x = Exec::general(cpu, machine, op);
    match (op.general)(&mut x) {
        // The rest of this block may be what was overwritten.
        Ok(Flow::Next) if x.cpu.watch.tripped() => Flow::Jump(op.next_ip()),
        Ok(flow) => flow,
        Err(Fault(vector)) => Flow::Jump(x.interrupt(vector, op.ip)),
    }
}

/// Leaves a block at `op`, for the block at `ip` if there is one and time for it.
#[inline(always)]
pub fn jump(cpu: &mut Cpu, machine: &mut Machine, code: &Code, op: &Op, ip: u16) {
    cpu.ip = ip;
    cpu.budget.charge(op.cycles.into());
    // An unoptimised build makes real calls, so there the stack is unwound after every block.
    if !cfg!(debug_assertions)
        && cpu.budget.remains()
        && let Some((first, block)) = code.block(cpu.registers.word(CS), ip)
    {
        (first.run)(cpu, machine, code, block);
    }
}
