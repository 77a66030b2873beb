//! Jumps, calls, returns and software interrupts.

use retrace_machine::{FarAddress, Width};

use crate::cpu::exec::Exec;
use crate::cpu::op::{Fault, Flow, Kind, Outcome};
use crate::cpu::registers::{CS, CX, SP};
use crate::cpu::width::Operand;

#[inline(always)]
fn branch(taken: bool) -> Outcome {
    Ok(if taken { Flow::Branch } else { Flow::Next })
}

/// JMP to an immediate.
#[inline(always)]
pub fn branch_always(_: &mut Exec) -> Outcome {
    branch(true)
}

/// Jcc.
#[inline(always)]
pub fn jump_if<const CONDITION: u8>(x: &mut Exec) -> Outcome {
    branch(x.cpu.flags.satisfy(CONDITION))
}

#[inline(always)]
pub fn jcxz(x: &mut Exec) -> Outcome {
    branch(x.pointer(CX) == 0)
}

#[inline(always)]
pub fn loop_(x: &mut Exec) -> Outcome {
    let count = x.advance(CX, -1);
    branch(count != 0)
}

/// Skips the rounds of a loop that only counts the destination down, all but the last that there is
/// time for. The immediate is the clocks of each.
#[inline(always)]
pub fn skip_countdown(x: &mut Exec) -> Outcome {
    let count = x.get(x.op.dst);
    let affordable = (x.cpu.budget.after(x.op) - 1).max(0) as u32 / x.immediate();
    let rounds = affordable.min(count.wrapping_sub(1) & x.width().mask());
    x.set(x.op.dst, count.wrapping_sub(rounds));
    x.cpu.budget.charge((rounds * x.immediate()) as i32);
    Ok(Flow::Next)
}

/// LOOPE and LOOPNE.
#[inline(always)]
pub fn loop_while<const ZERO: bool>(x: &mut Exec) -> Outcome {
    let count = x.advance(CX, -1);
    branch(count != 0 && x.cpu.flags.zero() == ZERO)
}

#[inline(always)]
pub fn jmp(x: &mut Exec) -> Outcome {
    Ok(Flow::Jump(x.dst()? as u16))
}

/// Callers matter only to the trace.
#[inline(always)]
fn note_call(x: &mut Exec, segment: u16) {
    if x.machine.is_recording() {
        x.cpu.calls.enter(Some(FarAddress::new(segment, x.op.ip)), x.cpu.stack());
    }
}

#[inline(always)]
pub fn call(x: &mut Exec) -> Outcome {
    let target = x.dst()?;
    x.push([x.op.next_ip().into()])?;
    note_call(x, x.cpu.registers.word(CS));
    Ok(if x.form.dst == Kind::Immediate { Flow::Branch } else { Flow::Jump(target as u16) })
}

#[inline(always)]
fn far_target(x: &mut Exec) -> Result<FarAddress, Fault> {
    let offset = x.dst()?;
    let segment = match x.form.dst {
        Kind::Memory => x.load_part(x.width().size(), Width::Word)?,
        _ => x.op.displacement.get(),
    };
    Ok(FarAddress::new(segment as u16, offset as u16))
}

#[inline(always)]
fn go_far(x: &mut Exec, target: FarAddress) -> Outcome {
    x.cpu.registers.set_word(CS, target.segment);
    Ok(Flow::Jump(target.offset))
}

#[inline(always)]
pub fn jmp_far(x: &mut Exec) -> Outcome {
    let target = far_target(x)?;
    go_far(x, target)
}

#[inline(always)]
pub fn call_far(x: &mut Exec) -> Outcome {
    let target = far_target(x)?;
    x.push([x.cpu.registers.word(CS).into(), x.op.next_ip().into()])?;
    note_call(x, x.cpu.registers.word(CS));
    go_far(x, target)
}

/// Drops the arguments that a RET names.
#[inline(always)]
fn release(x: &mut Exec) {
    x.cpu.registers.add(SP, Width::Word, x.immediate() as i32);
    if x.machine.is_recording() {
        x.cpu.calls.unwind(x.cpu.stack());
    }
}

#[inline(always)]
pub fn ret(x: &mut Exec) -> Outcome {
    let [ip] = x.pop()?;
    release(x);
    Ok(Flow::Jump(ip as u16))
}

#[inline(always)]
pub fn ret_far(x: &mut Exec) -> Outcome {
    let [ip, cs] = x.pop()?;
    release(x);
    go_far(x, FarAddress::new(cs as u16, ip as u16))
}

#[inline(always)]
pub fn iret(x: &mut Exec) -> Outcome {
    let [ip, cs, flags] = x.pop()?;
    release(x);
    x.cpu.set_flags_word(flags as u16);
    x.bus().heed_interrupts();
    if x.cpu.has_left_handler() {
        x.cpu.budget.end();
    }
    go_far(x, FarAddress::new(cs as u16, ip as u16))
}

#[inline(always)]
pub fn int(x: &mut Exec) -> Outcome {
    let segment = x.cpu.registers.word(CS);
    let ip = x.interrupt(x.immediate() as u8, x.op.next_ip())?;
    note_call(x, segment);
    Ok(Flow::Jump(ip))
}

pub fn into(x: &mut Exec) -> Outcome {
    if x.cpu.flags.overflow { int(x) } else { Ok(Flow::Next) }
}

pub fn bound(x: &mut Exec) -> Outcome {
    let width = x.width();
    let limits = width.signed(x.src()?)..=width.signed(x.load_part(width.size(), width)?);
    if limits.contains(&width.signed(x.dst()?)) { Ok(Flow::Next) } else { Err(Fault::BOUND) }
}
