//! Addition, logic, multiplication and division.

use retrace_machine::Width;

use crate::cpu::exec::Exec;
use crate::cpu::flags::Flags;
use crate::cpu::op::{Fault, Flow, Outcome};
use crate::cpu::registers::{AX, DX};
use crate::cpu::width::Operand;

/// Defines instructions that replace the destination `a` with a function of it and the source `b`.
macro_rules! binary {
    ($($name:ident: |$flags:ident, $width:ident, $a:ident, $b:ident| $result:expr;)*) => {$(
        #[inline(always)]
        pub fn $name(x: &mut Exec) -> Outcome {
            let (mut $flags, $width, $a, $b) = (x.cpu.flags, x.width(), x.dst()?, x.src()?);
            x.finish($result, $flags)
        }
    )*};
}

binary! {
    add: |flags, width, a, b| flags.add(width, a, b, false);
    adc: |flags, width, a, b| flags.add(width, a, b, flags.carry);
    sub: |flags, width, a, b| flags.subtract(width, a, b, false);
    sbb: |flags, width, a, b| flags.subtract(width, a, b, flags.carry);
    and: |flags, width, a, b| flags.logic(width, a & b);
    or: |flags, width, a, b| flags.logic(width, a | b);
    xor: |flags, width, a, b| flags.logic(width, a ^ b);
    imul: |flags, width, a, b| signed_product(&mut flags, width, a, b) as u32;
}

#[inline(always)]
pub fn cmp(x: &mut Exec) -> Outcome {
    let mut flags = x.cpu.flags;
    flags.subtract(x.width(), x.dst()?, x.src()?, false);
    x.set_flags(flags)
}

#[inline(always)]
pub fn test(x: &mut Exec) -> Outcome {
    let mut flags = x.cpu.flags;
    flags.logic(x.width(), x.dst()? & x.src()?);
    x.set_flags(flags)
}

#[inline(always)]
pub fn inc(x: &mut Exec) -> Outcome {
    let mut flags = x.cpu.flags;
    let result = flags.add(x.width(), x.dst()?, 1, false);
    flags.carry = x.cpu.flags.carry;
    x.finish(result, flags)
}

#[inline(always)]
pub fn dec(x: &mut Exec) -> Outcome {
    let mut flags = x.cpu.flags;
    let result = flags.subtract(x.width(), x.dst()?, 1, false);
    flags.carry = x.cpu.flags.carry;
    x.finish(result, flags)
}

#[inline(always)]
pub fn neg(x: &mut Exec) -> Outcome {
    let mut flags = x.cpu.flags;
    let result = flags.subtract(x.width(), 0, x.dst()?, false);
    x.finish(result, flags)
}

#[inline(always)]
pub fn not(x: &mut Exec) -> Outcome {
    let value = x.dst()?;
    x.set_dst(!value)
}

pub fn xadd(x: &mut Exec) -> Outcome {
    let (mut flags, old) = (x.cpu.flags, x.dst()?);
    let sum = flags.add(x.width(), old, x.src()?, false);
    x.finish(sum, flags)?;
    if x.form.dst != x.form.src || x.op.dst != x.op.src {
        x.write(x.form.src, x.op.src, old)?;
    }
    Ok(Flow::Next)
}

pub fn cmpxchg(x: &mut Exec) -> Outcome {
    let (mut flags, old, new) = (x.cpu.flags, x.dst()?, x.src()?);
    flags.subtract(x.width(), x.get(AX), old, false);
    if flags.zero() {
        return x.finish(new, flags);
    }
    x.set(AX, old);
    x.set_flags(flags)
}

#[inline(always)]
fn signed_product(flags: &mut Flags, width: Width, a: u32, b: u32) -> i64 {
    let product = i64::from(width.signed(a)) * i64::from(width.signed(b));
    flags.overflow = product != width.signed(product as u32).into();
    flags.carry = flags.overflow;
    product
}

/// IMUL with three operands.
#[inline(always)]
pub fn imul_by_immediate(x: &mut Exec) -> Outcome {
    let mut flags = x.cpu.flags;
    let product = signed_product(&mut flags, x.width(), x.src()?, x.immediate());
    x.finish(product as u32, flags)
}

/// AH:AL, DX:AX or EDX:EAX.
#[inline(always)]
fn accumulators(x: &Exec) -> u64 {
    match x.width() {
        Width::Byte => x.cpu.registers.word(AX).into(),
        width => u64::from(x.get(DX)) << width.bits() | u64::from(x.get(AX)),
    }
}

#[inline(always)]
fn set_accumulators(x: &mut Exec, high: u32, low: u32) -> Outcome {
    if x.width() == Width::Byte {
        x.cpu.registers.set_word(AX, u16::from_le_bytes([low as u8, high as u8]));
    } else {
        x.set(DX, high);
        x.set(AX, low);
    }
    Ok(Flow::Next)
}

#[inline(always)]
pub fn mul(x: &mut Exec) -> Outcome {
    let product = u64::from(x.dst()?) * u64::from(x.get(AX));
    let (mut flags, high) = (x.cpu.flags, (product >> x.width().bits()) as u32);
    (flags.carry, flags.overflow) = (high != 0, high != 0);
    set_accumulators(x, high, product as u32)?;
    x.set_flags(flags)
}

/// IMUL with one operand.
#[inline(always)]
pub fn imul_accumulator(x: &mut Exec) -> Outcome {
    let mut flags = x.cpu.flags;
    let product = signed_product(&mut flags, x.width(), x.dst()?, x.get(AX));
    set_accumulators(x, (product >> x.width().bits()) as u32, product as u32)?;
    x.set_flags(flags)
}

#[inline(always)]
pub fn div(x: &mut Exec) -> Outcome {
    let (dividend, divisor) = (accumulators(x), u64::from(x.dst()?));
    if dividend >> x.width().bits() >= divisor {
        return Err(Fault::DIVIDE);
    }
    set_accumulators(x, (dividend % divisor) as u32, (dividend / divisor) as u32)
}

#[inline(always)]
pub fn idiv(x: &mut Exec) -> Outcome {
    let (width, spare_bits) = (x.width(), 64 - 2 * x.width().bits());
    let dividend = (accumulators(x) << spare_bits) as i64 >> spare_bits;
    let divisor = i64::from(width.signed(x.dst()?));
    let quotient = dividend.checked_div(divisor).ok_or(Fault::DIVIDE)?;
    if quotient != width.signed(quotient as u32).into() {
        return Err(Fault::DIVIDE);
    }
    set_accumulators(x, (dividend - quotient * divisor) as u32, quotient as u32)
}
