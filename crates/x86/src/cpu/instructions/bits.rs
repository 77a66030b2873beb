//! Single bits: testing, scanning, and the flags.

use crate::cpu::exec::Exec;
use crate::cpu::flags::{self, Flags};
use crate::cpu::op::{Flow, Kind, Outcome};
use crate::cpu::registers::AX;
use crate::cpu::width::Operand;

/// Copies a bit to the carry, then stores `change(operand, bit)` if that gives a value.
#[inline(always)]
fn bit_test(x: &mut Exec, change: impl Fn(u32, u32) -> Option<u32>) -> Outcome {
    let (width, number) = (x.width(), x.src()?);
    let bit = 1 << (number & (width.bits() - 1));
    // A number in a register reaches any bit of memory round the operand.
    let skip = match x.form.src {
        Kind::Register => (width.signed(number) >> 3) as u32 & !(width.size() - 1),
        _ => 0,
    };
    let in_memory = x.form.dst == Kind::Memory;
    let old = if in_memory { x.load_part(skip, width)? } else { x.dst()? };
    match change(old, bit) {
        Some(new) if in_memory => x.store_part(skip, width, new)?,
        Some(new) => x.set(x.op.dst, new),
        None => {}
    }
    x.cpu.flags.carry = old & bit != 0;
    Ok(Flow::Next)
}

#[inline(always)]
pub fn bt(x: &mut Exec) -> Outcome {
    bit_test(x, |_, _| None)
}

#[inline(always)]
pub fn bts(x: &mut Exec) -> Outcome {
    bit_test(x, |value, bit| Some(value | bit))
}

#[inline(always)]
pub fn btr(x: &mut Exec) -> Outcome {
    bit_test(x, |value, bit| Some(value & !bit))
}

#[inline(always)]
pub fn btc(x: &mut Exec) -> Outcome {
    bit_test(x, |value, bit| Some(value ^ bit))
}

#[inline(always)]
fn bit_scan(x: &mut Exec, find: impl Fn(u32) -> u32) -> Outcome {
    let value = x.src()?;
    x.cpu.flags.assign(flags::ZERO, value == 0);
    if value == 0 { Ok(Flow::Next) } else { x.set_dst(find(value)) }
}

#[inline(always)]
pub fn bsf(x: &mut Exec) -> Outcome {
    bit_scan(x, u32::trailing_zeros)
}

#[inline(always)]
pub fn bsr(x: &mut Exec) -> Outcome {
    bit_scan(x, u32::ilog2)
}

/// SETcc. The immediate is the condition.
#[inline(always)]
pub fn set_if(x: &mut Exec) -> Outcome {
    x.set_dst(x.cpu.flags.satisfy(x.immediate() as u8).into())
}

#[inline(always)]
pub fn salc(x: &mut Exec) -> Outcome {
    x.cpu.registers.set_byte(AX, if x.cpu.flags.carry { 0xFF } else { 0 });
    Ok(Flow::Next)
}

/// CLC and STC.
#[inline(always)]
pub fn set_carry<const SET: bool>(x: &mut Exec) -> Outcome {
    x.cpu.flags.carry = SET;
    Ok(Flow::Next)
}

#[inline(always)]
pub fn cmc(x: &mut Exec) -> Outcome {
    x.cpu.flags.carry ^= true;
    Ok(Flow::Next)
}

/// CLD and CLI.
#[inline(always)]
pub fn clear_control<const FLAG: u16>(x: &mut Exec) -> Outcome {
    x.cpu.control &= !FLAG;
    Ok(Flow::Next)
}

#[inline(always)]
pub fn std(x: &mut Exec) -> Outcome {
    x.cpu.control |= flags::DIRECTION;
    Ok(Flow::Next)
}

/// The block ends one instruction later, which is when a waiting interrupt may be taken.
#[inline(always)]
pub fn sti(x: &mut Exec) -> Outcome {
    x.cpu.control |= flags::INTERRUPT;
    x.bus().heed_interrupts();
    Ok(Flow::Next)
}

#[inline(always)]
pub fn lahf(x: &mut Exec) -> Outcome {
    x.cpu.registers.set_high(AX, x.cpu.flags_word() as u8);
    Ok(Flow::Next)
}

#[inline(always)]
pub fn sahf(x: &mut Exec) -> Outcome {
    let overflow = x.cpu.flags.overflow;
    x.cpu.flags = Flags::from_bits(x.cpu.registers.high(AX).into());
    x.cpu.flags.overflow = overflow;
    Ok(Flow::Next)
}

#[inline(always)]
pub fn pushf(x: &mut Exec) -> Outcome {
    x.push([x.cpu.flags_word().into()])
}

#[inline(always)]
pub fn popf(x: &mut Exec) -> Outcome {
    let [word] = x.pop()?;
    x.cpu.set_flags_word(word as u16);
    x.bus().heed_interrupts();
    Ok(Flow::Jump(x.op.next_ip()))
}
