//! The string instructions, once and under REP.
//!
//! A repeated one moves as many elements at a time as it can. It stops when the CPU's time is up,
//! with IP still at itself, just as a real one does for an interrupt.

use std::ops::Range;

use retrace_machine::{VIDEO_MEMORY, Width};

use crate::cpu::exec::Exec;
use crate::cpu::flags::DIRECTION;
use crate::cpu::op::{Fault, Flow, Instruction, Outcome};
use crate::cpu::registers::{AX, CX, DI, DX, ES, Reg, SI};
use crate::cpu::width::Operand;

/// Moves each of the `pointers` on by `elements`.
#[inline(always)]
fn step<const N: usize>(x: &mut Exec, pointers: [Reg; N], elements: u32) -> Outcome {
    let bytes = (elements * x.width().size()) as i32;
    for pointer in pointers {
        x.advance(pointer, if x.cpu.control & DIRECTION == 0 { bytes } else { -bytes });
    }
    Ok(Flow::Next)
}

#[inline(always)]
fn source(x: &mut Exec) -> Result<u32, Fault> {
    x.load(x.op.segment, x.pointer(SI), x.width())
}

#[inline(always)]
fn destination(x: &mut Exec) -> Result<u32, Fault> {
    x.load(ES, x.pointer(DI), x.width())
}

#[inline(always)]
pub fn lods(x: &mut Exec) -> Outcome {
    let value = source(x)?;
    x.set(AX, value);
    step(x, [SI], 1)
}

#[inline(always)]
pub fn stos(x: &mut Exec) -> Outcome {
    x.store(ES, x.pointer(DI), x.width(), x.get(AX))?;
    step(x, [DI], 1)
}

#[inline(always)]
pub fn movs(x: &mut Exec) -> Outcome {
    let value = source(x)?;
    x.store(ES, x.pointer(DI), x.width(), value)?;
    step(x, [SI, DI], 1)
}

#[inline(always)]
pub fn cmps(x: &mut Exec) -> Outcome {
    let (a, b) = (source(x)?, destination(x)?);
    x.cpu.flags.subtract(x.form.width, a, b, false);
    step(x, [SI, DI], 1)
}

#[inline(always)]
pub fn scas(x: &mut Exec) -> Outcome {
    let (a, b) = (x.get(AX), destination(x)?);
    x.cpu.flags.subtract(x.form.width, a, b, false);
    step(x, [DI], 1)
}

pub fn ins(x: &mut Exec) -> Outcome {
    let (port, width) = (x.cpu.registers.word(DX), x.width());
    let value = x.bus().input(port, width);
    x.store(ES, x.pointer(DI), width, value)?;
    step(x, [DI], 1)
}

pub fn outs(x: &mut Exec) -> Outcome {
    let (port, width, value) = (x.cpu.registers.word(DX), x.width(), source(x)?);
    if x.cpu.board.devices {
        x.bus().access(|machine, site| machine.outs(site, port, width, value));
    }
    step(x, [SI], 1)
}

/// Runs `some` until CX is 0, `goes_on` fails or the time is up. Given CX, `some` does at least one
/// element and says how many.
#[inline(always)]
fn repeat(
    x: &mut Exec,
    some: impl Fn(&mut Exec, u32) -> Result<u32, Fault>,
    goes_on: impl Fn(&Exec) -> bool,
) -> Outcome {
    let mut count = x.pointer(CX);
    while count > 0 {
        let done = some(x, count)?;
        count = x.advance(CX, (done as i32).wrapping_neg());
        if !goes_on(x) {
            break;
        }
        if count > 0 && x.cpu.budget.after(x.op) <= 0 {
            return Ok(Flow::Jump(x.op.ip));
        }
    }
    Ok(Flow::Next)
}

/// Charges for elements in RAM. The op's immediate is the clocks of each.
#[inline(always)]
fn charge(x: &mut Exec, elements: u32) -> Result<u32, Fault> {
    x.cpu.budget.charge((elements * x.immediate()) as i32);
    Ok(elements)
}

#[inline(always)]
fn one(x: &mut Exec, element: Instruction) -> Result<u32, Fault> {
    element(x)?;
    charge(x, 1)
}

pub fn rep_lods(x: &mut Exec) -> Outcome {
    repeat(x, |x, _| one(x, lods), |_| true)
}

pub fn rep_ins(x: &mut Exec) -> Outcome {
    repeat(x, |x, _| one(x, ins), |_| true)
}

pub fn rep_outs(x: &mut Exec) -> Outcome {
    repeat(x, |x, _| one(x, outs), |_| true)
}

/// REPE CMPS, or REPNE.
pub fn rep_cmps<const EQUAL: bool>(x: &mut Exec) -> Outcome {
    let some = |x: &mut Exec, count: u32| {
        let passed = match (in_ram(x, x.op.segment, SI), in_ram(x, ES, DI)) {
            (Some(a), Some(b)) => pass_over(x, count.min(a.elements).min(b.elements), |n| {
                (a.element(x, n) == b.element(x, n)) == EQUAL
            }),
            _ => 0,
        };
        step(x, [SI, DI], passed)?;
        Ok(charge(x, passed)? + one(x, cmps)?)
    };
    repeat(x, some, |x| x.cpu.flags.zero() == EQUAL)
}

/// REPE SCAS, or REPNE.
pub fn rep_scas<const EQUAL: bool>(x: &mut Exec) -> Outcome {
    let some = |x: &mut Exec, count: u32| {
        let (sought, within) = (x.get(AX), in_ram(x, ES, DI));
        let passed = within.map_or(0, |within| {
            pass_over(x, count.min(within.elements), |n| (within.element(x, n) == sought) == EQUAL)
        });
        step(x, [DI], passed)?;
        Ok(charge(x, passed)? + one(x, scas)?)
    };
    repeat(x, some, |x| x.cpu.flags.zero() == EQUAL)
}

/// How many elements a search `goes_on` past. It leaves at least one of `count`, to set the flags.
#[inline(always)]
fn pass_over(x: &Exec, count: u32, goes_on: impl Fn(u32) -> bool) -> u32 {
    let last = affordable(x, count) - 1;
    (0..last).find(|&n| !goes_on(n)).unwrap_or(last)
}

/// Elements that follow one another in one kind of memory.
#[derive(Clone, Copy)]
struct Stretch {
    /// Of the first.
    address: u32,
    elements: u32,
    descends: bool,
    on_card: bool,
}

impl Stretch {
    #[inline(always)]
    fn element(self, x: &Exec, number: u32) -> u32 {
        let distance = number * x.width().size();
        let address = if self.descends { self.address - distance } else { self.address + distance };
        x.width().get(&x.machine.ram[..], address as usize)
    }

    /// The addresses of the first `count` elements.
    #[inline(always)]
    fn bytes(self, count: u32, width: Width) -> Range<usize> {
        let (first, len) = (self.address as usize, count as usize * width.bytes());
        let start = if self.descends { first + width.bytes() - len } else { first };
        start..start + len
    }
}

/// The stretch that begins at `segment:pointer`, if there is one.
#[inline(always)]
fn stretch(x: &Exec, segment: Reg, pointer: Reg) -> Option<Stretch> {
    let offset = x.pointer(pointer);
    let address = x.cpu.registers.base(segment).wrapping_add(offset);
    let (on_card, descends) = (address >= VIDEO_MEMORY.start, x.cpu.control & DIRECTION != 0);
    let memory = if on_card { VIDEO_MEMORY } else { 0..VIDEO_MEMORY.start };
    let whole = |bytes: u32| bytes >> x.width().size().trailing_zeros();
    let above = whole(memory.end.saturating_sub(address).min(0x1_0000u32.saturating_sub(offset)));
    let elements = if descends { whole(offset.min(address - memory.start)) + 1 } else { above };
    let usable = above > 0 && (x.cpu.board.devices || !on_card);
    usable.then_some(Stretch { address, elements, descends, on_card })
}

#[inline(always)]
fn in_ram(x: &Exec, segment: Reg, pointer: Reg) -> Option<Stretch> {
    stretch(x, segment, pointer).filter(|stretch| !stretch.on_card)
}

/// As many of `count` elements in RAM as there is time for.
#[inline(always)]
fn affordable(x: &Exec, count: u32) -> u32 {
    let left = x.cpu.budget.after(x.op).max(0) as u32;
    if count * x.immediate() <= left { count } else { left / x.immediate() + 1 }
}

pub fn rep_stos(x: &mut Exec) -> Outcome {
    repeat(x, fill, |_| true)
}

fn fill(x: &mut Exec, count: u32) -> Result<u32, Fault> {
    let Some(to) = stretch(x, ES, DI).filter(|to| !(to.descends && to.on_card)) else {
        return one(x, stos);
    };
    let (count, width, value) = (count.min(to.elements), x.width(), x.get(AX));
    let all = value.to_le_bytes();
    let pattern = &all[..width.bytes()];
    let pattern = if pattern.iter().all(|&byte| byte == all[0]) { &all[..1] } else { pattern };
    let done = if to.on_card {
        x.bus().access(|machine, site| {
            machine.fill_run(site, to.address, width, count as usize, pattern, 0)
        }) as u32
    } else {
        let count = affordable(x, count);
        let range = to.bytes(count, width);
        let ram = &mut x.machine.ram[range.clone()];
        match *pattern {
            [byte] => ram.fill(byte),
            [low, high] => ram.as_chunks_mut().0.fill([low, high]),
            _ => ram.as_chunks_mut().0.fill(all),
        }
        x.bus().wrote(range);
        charge(x, count)?
    };
    step(x, [DI], done)?;
    Ok(done)
}

pub fn rep_movs(x: &mut Exec) -> Outcome {
    repeat(x, copy, |_| true)
}

fn copy(x: &mut Exec, count: u32) -> Result<u32, Fault> {
    let (Some(from), Some(to)) = (stretch(x, x.op.segment, SI), stretch(x, ES, DI)) else {
        return one(x, movs);
    };
    let (count, width) = (count.min(from.elements).min(to.elements), x.width());
    let done = if from.on_card || to.on_card {
        x.bus().access(|machine, site| match to.descends {
            false => machine.copy_run(site, to.address, from.address, width, count as usize),
            true => machine.copy_run_down(site, to.address, from.address, width, count as usize),
        }) as u32
    } else {
        // A destination just ahead of the source reads what was just written, which unpackers rely on.
        let (ahead, behind) = if to.descends { (from, to) } else { (to, from) };
        let gap = ahead.address.wrapping_sub(behind.address) >> width.size().trailing_zeros();
        let count = affordable(x, count.min(gap.max(1)));
        x.machine.ram.copy_within(from.bytes(count, width), to.bytes(count, width).start);
        charge(x, count)?
    };
    if !to.on_card {
        x.bus().wrote(to.bytes(done, width));
    }
    step(x, [SI, DI], done)?;
    Ok(done)
}
