//! Shifts and rotates. The count is taken modulo 32, and a count of 0 changes nothing.

use retrace_machine::Width;

use crate::cpu::exec::Exec;
use crate::cpu::op::{Flow, Outcome};
use crate::cpu::registers::CX;
use crate::cpu::width::Operand;

/// Defines instructions that move the destination `a` by `count` bits, 1 to 31. Code for the 8086
/// always shifts `ONCE` or by CL.
macro_rules! shifts {
    ($($name:ident: |$flags:ident, $width:ident, $a:ident, $count:ident| $result:block)*) => {$(
        #[inline(always)]
        pub fn $name<const ONCE: bool>(x: &mut Exec) -> Outcome {
            let (mut $flags, $width, $a, $count) = (x.cpu.flags, x.width(), x.dst()?, if ONCE { 1 } else { x.src()? & 31 });
            if $count == 0 {
                return Ok(Flow::Next);
            }
            x.finish($result, $flags)
        }
    )*};
}

shifts! {
    shl: |flags, width, a, count| {
        let shifted = u64::from(a) << count;
        let carry = shifted >> width.bits() & 1 != 0;
        flags.set(width, shifted as u32, carry, carry != width.top_bit(shifted as u32))
    }
    shr: |flags, width, a, count| {
        flags.set(width, a >> count, a >> (count - 1) & 1 != 0, top_bits_differ(width, a >> count))
    }
    sar: |flags, width, a, count| {
        let a = width.signed(a);
        flags.set(width, (a >> count) as u32, a >> (count - 1) & 1 != 0, false)
    }
    rol: |flags, width, a, count| {
        let result = repeated(width, a).rotate_left(count);
        flags.carry = result & 1 != 0;
        flags.overflow = flags.carry != width.top_bit(result);
        result
    }
    ror: |flags, width, a, count| {
        let result = repeated(width, a).rotate_right(count);
        flags.carry = width.top_bit(result);
        flags.overflow = top_bits_differ(width, result);
        result
    }
    rcl: |flags, width, a, count| {
        let (ring, count) = ring(width, a, flags.carry, count);
        let result = ring << count | ring >> (width.bits() + 1 - count);
        flags.carry = result >> width.bits() & 1 != 0;
        flags.overflow = flags.carry != width.top_bit(result as u32);
        result as u32
    }
    rcr: |flags, width, a, count| {
        let (ring, count) = ring(width, a, flags.carry, count);
        let result = ring >> count | ring << (width.bits() + 1 - count);
        flags.carry = result >> width.bits() & 1 != 0;
        flags.overflow = top_bits_differ(width, result as u32);
        result as u32
    }
}

#[inline(always)]
fn top_bits_differ(width: Width, value: u32) -> bool {
    width.top_bit(value ^ value << 1)
}

/// `value` repeated to fill 32 bits, so that a 32-bit rotate serves any width.
#[inline(always)]
fn repeated(width: Width, value: u32) -> u32 {
    value * (u32::MAX / width.mask())
}

/// `value` with the carry above it, and `count` less any whole turns of that.
#[inline(always)]
fn ring(width: Width, value: u32, carry: bool, count: u32) -> (u64, u32) {
    let count = if count > width.bits() { count % (width.bits() + 1) } else { count };
    (u64::from(carry) << width.bits() | u64::from(value), count)
}

/// The count of SHLD and SHRD: their third operand.
#[inline(always)]
fn double_count<const BY_CL: bool>(x: &Exec) -> u32 {
    (if BY_CL { x.cpu.registers.byte(CX).into() } else { x.immediate() }) & 31
}

#[inline(always)]
pub fn shld<const BY_CL: bool>(x: &mut Exec) -> Outcome {
    let (mut flags, width, count) = (x.cpu.flags, x.width(), double_count::<BY_CL>(x));
    let (a, fill) = (x.dst()?, x.src()?);
    if count == 0 {
        return Ok(Flow::Next);
    }
    let pair = u64::from(a) << 32 | u64::from(repeated(width, fill));
    let (result, carry) =
        ((pair >> (32 - count)) as u32, pair >> (32 + width.bits() - count) & 1 != 0);
    x.finish(flags.set(width, result, carry, carry != width.top_bit(result)), flags)
}

#[inline(always)]
pub fn shrd<const BY_CL: bool>(x: &mut Exec) -> Outcome {
    let (mut flags, width, count) = (x.cpu.flags, x.width(), double_count::<BY_CL>(x));
    let (a, fill) = (x.dst()?, x.src()?);
    if count == 0 {
        return Ok(Flow::Next);
    }
    let pair = u64::from(repeated(width, fill)) << width.bits() | u64::from(a);
    let (result, carry) = ((pair >> count) as u32, pair >> (count - 1) & 1 != 0);
    x.finish(flags.set(width, result, carry, top_bits_differ(width, result)), flags)
}
