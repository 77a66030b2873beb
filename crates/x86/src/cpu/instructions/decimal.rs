//! Adjustments for binary-coded decimal.

use retrace_machine::Width;

use crate::cpu::exec::Exec;
use crate::cpu::flags::ADJUST;
use crate::cpu::op::{Fault, Flow, Outcome};
use crate::cpu::registers::AX;

fn low_digit_carried(x: &Exec) -> bool {
    x.cpu.registers.byte(AX) & 0xF > 9 || x.cpu.flags.adjust()
}

/// DAA with a `SIGN` of 1, DAS with -1.
pub fn adjust_packed<const SIGN: i32>(x: &mut Exec) -> Outcome {
    let al = i32::from(x.cpu.registers.byte(AX));
    let (low, high) = (low_digit_carried(x), al > 0x99 || x.cpu.flags.carry);
    let partial = al + SIGN * 6 * i32::from(low);
    let result = partial + SIGN * 0x60 * i32::from(high);
    x.cpu.flags.set(Width::Byte, result as u32, high || partial < 0, false);
    x.cpu.flags.assign(ADJUST, low);
    x.cpu.registers.set_byte(AX, result as u8);
    Ok(Flow::Next)
}

/// AAA with a `SIGN` of 1, AAS with -1.
pub fn adjust_unpacked<const SIGN: i32>(x: &mut Exec) -> Outcome {
    let carried = low_digit_carried(x);
    let ax = x.cpu.registers.add(AX, Width::Word, SIGN * 0x106 * i32::from(carried));
    x.cpu.registers.set_word(AX, ax as u16 & 0xFF0F);
    x.cpu.flags.set(Width::Byte, ax, carried, false);
    x.cpu.flags.assign(ADJUST, carried);
    Ok(Flow::Next)
}

#[inline(always)]
pub fn aam(x: &mut Exec) -> Outcome {
    let (al, base) = (x.cpu.registers.byte(AX), x.immediate() as u8);
    let tens = al.checked_div(base).ok_or(Fault::DIVIDE)?;
    x.cpu.registers.set_word(AX, u16::from_le_bytes([al % base, tens]));
    x.cpu.flags.logic(Width::Byte, (al % base).into());
    Ok(Flow::Next)
}

#[inline(always)]
pub fn aad(x: &mut Exec) -> Outcome {
    let tens = x.cpu.registers.high(AX).wrapping_mul(x.immediate() as u8);
    let sum = x.cpu.flags.add(Width::Byte, x.cpu.registers.byte(AX).into(), tens.into(), false);
    x.cpu.registers.set_word(AX, sum as u16);
    Ok(Flow::Next)
}
