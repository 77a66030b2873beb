//! What each x87 instruction does.
//!
//! An op's `dst` and `src` number stack registers here. `POPS` is how many registers an instruction
//! pops when it is done.

use std::cmp::Ordering;
use std::f64::consts::{LN_2, LOG2_E};
use std::num::FpCategory;

use super::formats::{self, Tenbyte, definite, to_integer};
use super::{C0, C1, C2, C3, Format, Fpu};
use crate::cpu::exec::Exec;
use crate::cpu::flags::Flags;
use crate::cpu::op::{Fault, Flow, Kind, Outcome};
use crate::cpu::width::Operand;
use retrace_machine::Width::{self, Dword, Word};

#[inline(always)]
fn load_qword(x: &mut Exec, skip: u32) -> Result<u64, Fault> {
    Ok(u64::from(x.load_part(skip, Dword)?) | u64::from(x.load_part(skip + 4, Dword)?) << 32)
}

#[inline(always)]
fn store_qword(x: &mut Exec, skip: u32, value: u64) -> Result<(), Fault> {
    x.store_part(skip, Dword, value as u32)?;
    x.store_part(skip + 4, Dword, (value >> 32) as u32)
}

fn load_tenbyte(x: &mut Exec, skip: u32) -> Result<Tenbyte, Fault> {
    Ok((load_qword(x, skip)?, x.load_part(skip + 8, Word)? as u16))
}

fn store_tenbyte(x: &mut Exec, skip: u32, (low, top): Tenbyte) -> Result<(), Fault> {
    store_qword(x, skip, low)?;
    x.store_part(skip + 8, Word, top.into())
}

#[inline(always)]
fn source(x: &mut Exec) -> Result<f64, Fault> {
    if x.form.src != Kind::Memory {
        return Ok(x.cpu.fpu.get(x.op.src.0));
    }
    Ok(match x.format {
        Format::Int16 => Word.signed(x.load_part(0, Word)?).into(),
        Format::Int32 => Dword.signed(x.load_part(0, Dword)?).into(),
        Format::Single => f32::from_bits(x.load_part(0, Dword)?).into(),
        Format::Double => f64::from_bits(load_qword(x, 0)?),
    })
}

#[inline(always)]
fn pushing(x: &mut Exec, value: f64) -> Outcome {
    x.cpu.fpu.push(value);
    Ok(Flow::Next)
}

#[inline(always)]
fn popping(x: &mut Exec, count: u8) -> Outcome {
    x.cpu.fpu.pop(count);
    Ok(Flow::Next)
}

/// Defines instructions that replace the destination `a` with a function of it and the source `b`.
macro_rules! arithmetic {
    ($($name:ident: |$a:ident, $b:ident| $result:expr;)*) => {$(
        #[inline(always)]
        pub fn $name<const POPS: u8>(x: &mut Exec) -> Outcome {
            let ($a, $b) = (x.cpu.fpu.get(x.op.dst.0), source(x)?);
            x.cpu.fpu.set(x.op.dst.0, $result);
            popping(x, POPS)
        }
    )*};
}

arithmetic! {
    fadd: |a, b| a + b;
    fsub: |a, b| a - b;
    fsubr: |a, b| b - a;
    fmul: |a, b| a * b;
    fdiv: |a, b| a / b;
    fdivr: |a, b| b / a;
}

/// Defines instructions that work on the top of the stack, with `a` for ST(0) and `b` for ST(1).
macro_rules! on_stack {
    ($($name:ident: |$fpu:ident, $a:pat_param, $b:pat_param| $effect:expr;)*) => {$(
        #[inline(always)]
        pub fn $name(x: &mut Exec) -> Outcome {
            let $fpu = &mut x.cpu.fpu;
            let ($a, $b) = ($fpu.get(0), $fpu.get(1));
            $effect;
            Ok(Flow::Next)
        }
    )*};
}

on_stack! {
    fchs: |fpu, a, _| fpu.set(0, -a);
    fabs: |fpu, a, _| fpu.set(0, a.abs());
    fsqrt: |fpu, a, _| fpu.set(0, a.sqrt());
    frndint: |fpu, a, _| fpu.set(0, fpu.round(a));
    fscale: |fpu, a, b| fpu.set(0, libm::scalbn(a, b as i32));
    f2xm1: |fpu, a, _| fpu.set(0, libm::expm1(a * LN_2));
    fsin: |fpu, a, _| fpu.trigonometry(a, |a| [libm::sin(a)]);
    fcos: |fpu, a, _| fpu.trigonometry(a, |a| [libm::cos(a)]);
    fsincos: |fpu, a, _| fpu.trigonometry(a, |a| libm::sincos(a).into());
    fptan: |fpu, a, _| fpu.trigonometry(a, |a| [libm::tan(a), 1.0]);
    fpatan: |fpu, a, b| fpu.replace(2, [libm::atan2(b, a)]);
    fyl2x: |fpu, a, b| fpu.replace(2, [b * libm::log2(a)]);
    fyl2xp1: |fpu, a, b| fpu.replace(2, [b * libm::log1p(a) * LOG2_E]);
    fxtract: |fpu, a, _| fpu.replace(1, exponent_and_significand(a));
    fprem: |fpu, a, b| fpu.remainder(a, b, false);
    fprem1: |fpu, a, b| fpu.remainder(a, b, true);
    ftst: |fpu, a, _| fpu.conditions = comparison(a, 0.0);
    fxam: |fpu, a, _| fpu.conditions = class(a, fpu.full[fpu.physical(0)]);
    fincstp: |fpu, _, _| fpu.turn(1);
    fdecstp: |fpu, _, _| fpu.turn(7);
    fninit: |fpu, _, _| *fpu = Fpu { values: fpu.values, ..Fpu::default() };
}

impl Fpu {
    #[inline(always)]
    fn replace<const N: usize>(&mut self, operands: u8, results: [f64; N]) {
        self.pop(operands);
        results.into_iter().for_each(|result| self.push(result));
    }

    /// What FIST stores in 16 or 32 bits.
    #[inline(always)]
    fn integer(&self, value: f64, bits: u32) -> u32 {
        // Adding 1.5 * 2^52 leaves the nearest whole number in the low bits of the significand.
        const LOW_BITS: f64 = (3u64 << 51) as f64;
        if self.rounding() == 0 && value.abs() < f64::from(i32::MAX >> (32 - bits)) {
            return (value + LOW_BITS).to_bits() as u32;
        }
        to_integer(self.round(value), bits) as u32
    }

    /// The chip refuses an angle of 2^63 or more, and says so in C2.
    #[inline(always)]
    fn trigonometry<const N: usize>(&mut self, angle: f64, function: impl Fn(f64) -> [f64; N]) {
        if angle.is_finite() && angle.abs() >= -(i64::MIN as f64) {
            self.conditions |= C2;
        } else {
            self.conditions &= !C2;
            let results = function(angle);
            self.set(0, results[0]);
            results[1..].iter().for_each(|&result| self.push(result));
        }
    }

    /// Always reduces in full, so C2 is never left set. C0, C3 and C1 get the quotient's low bits.
    fn remainder(&mut self, a: f64, b: f64, to_nearest: bool) {
        let (mut remainder, quotient) = libm::remquo(a, b);
        let mut quotient = quotient.unsigned_abs();
        if !to_nearest && remainder * a.signum() < 0.0 {
            remainder += b.copysign(a);
            quotient = quotient.wrapping_sub(1);
        }
        self.set(0, remainder);
        self.conditions = [C1, C3, C0]
            .into_iter()
            .zip(0..)
            .map(|(code, bit)| code * (quotient >> bit & 1) as u16)
            .sum();
    }
}

fn exponent_and_significand(value: f64) -> [f64; 2] {
    let (fraction, exponent) = libm::frexp(value);
    match value.classify() {
        FpCategory::Zero => [f64::NEG_INFINITY, value],
        FpCategory::Infinite | FpCategory::Nan => [value.abs(), value],
        _ => [f64::from(exponent - 1), 2.0 * fraction],
    }
}

fn class(value: f64, full: bool) -> u16 {
    let sign = if definite(value).is_sign_negative() { C1 } else { 0 };
    sign | match value.classify() {
        _ if !full => C3 | C0,
        FpCategory::Nan => C0,
        FpCategory::Infinite => C2 | C0,
        FpCategory::Zero => C3,
        FpCategory::Normal | FpCategory::Subnormal => C2,
    }
}

#[inline(always)]
fn comparison(a: f64, b: f64) -> u16 {
    match a.partial_cmp(&b) {
        Some(Ordering::Greater) => 0,
        Some(Ordering::Less) => C0,
        Some(Ordering::Equal) => C3,
        None => C3 | C2 | C0,
    }
}

#[inline(always)]
pub fn fcom<const POPS: u8>(x: &mut Exec) -> Outcome {
    x.cpu.fpu.conditions = comparison(x.cpu.fpu.get(0), source(x)?);
    popping(x, POPS)
}

/// C0, C2 and C3 lie eight bits above the carry, parity and zero flags.
pub fn fcomi<const POPS: u8>(x: &mut Exec) -> Outcome {
    x.cpu.flags = Flags::from_bits(comparison(x.cpu.fpu.get(0), source(x)?) >> 8);
    popping(x, POPS)
}

/// FCMOVcc. The immediate is the condition.
pub fn move_if(x: &mut Exec) -> Outcome {
    if x.cpu.flags.satisfy(x.immediate() as u8) {
        let value = source(x)?;
        x.cpu.fpu.set(0, value);
    }
    Ok(Flow::Next)
}

/// FLD and FILD.
#[inline(always)]
pub fn fld(x: &mut Exec) -> Outcome {
    let value = source(x)?;
    pushing(x, value)
}

/// FLD1, FLDPI and the like. The immediate and the displacement are the halves of the constant.
#[inline(always)]
pub fn load_constant(x: &mut Exec) -> Outcome {
    pushing(x, f64::from_bits(u64::from(x.op.displacement.get()) << 32 | u64::from(x.immediate())))
}

/// FST and FIST.
#[inline(always)]
pub fn fst<const POPS: u8>(x: &mut Exec) -> Outcome {
    let value = x.cpu.fpu.get(0);
    match x.format {
        _ if x.form.src != Kind::Memory => x.cpu.fpu.set(x.op.src.0, value),
        Format::Int16 => x.store_part(0, Word, x.cpu.fpu.integer(value, 16))?,
        Format::Int32 => x.store_part(0, Dword, x.cpu.fpu.integer(value, 32))?,
        Format::Single => x.store_part(0, Dword, (definite(value) as f32).to_bits())?,
        Format::Double => store_qword(x, 0, definite(value).to_bits())?,
    }
    popping(x, POPS)
}

pub fn fild_qword(x: &mut Exec) -> Outcome {
    let integer = load_qword(x, 0)? as i64;
    x.cpu.fpu.integers[x.cpu.fpu.physical(7)] = integer;
    pushing(x, integer as f64)
}

pub fn fistp_qword(x: &mut Exec) -> Outcome {
    let fpu = &x.cpu.fpu;
    let (value, loaded) = (fpu.get(0), fpu.integers[fpu.physical(0)]);
    let integer = if value == loaded as f64 { loaded } else { to_integer(fpu.round(value), 64) };
    store_qword(x, 0, integer as u64)?;
    popping(x, 1)
}

pub fn fld_extended(x: &mut Exec) -> Outcome {
    let value = formats::from_extended(load_tenbyte(x, 0)?);
    pushing(x, value)
}

pub fn fstp_extended(x: &mut Exec) -> Outcome {
    store_tenbyte(x, 0, formats::to_extended(x.cpu.fpu.get(0)))?;
    popping(x, 1)
}

pub fn fbld(x: &mut Exec) -> Outcome {
    let value = formats::from_decimal(load_tenbyte(x, 0)?);
    pushing(x, value)
}

pub fn fbstp(x: &mut Exec) -> Outcome {
    store_tenbyte(x, 0, formats::to_decimal(x.cpu.fpu.round(x.cpu.fpu.get(0))))?;
    popping(x, 1)
}

#[inline(always)]
pub fn fxch(x: &mut Exec) -> Outcome {
    let (top, other) = (x.cpu.fpu.get(0), x.cpu.fpu.get(x.op.src.0));
    x.cpu.fpu.set(0, other);
    x.cpu.fpu.set(x.op.src.0, top);
    Ok(Flow::Next)
}

pub fn ffree<const POPS: u8>(x: &mut Exec) -> Outcome {
    x.cpu.fpu.full[x.cpu.fpu.physical(x.op.src.0)] = false;
    popping(x, POPS)
}

#[inline(always)]
pub fn fnstsw(x: &mut Exec) -> Outcome {
    x.set_dst(x.cpu.fpu.status().into())
}

#[inline(always)]
pub fn fnstcw(x: &mut Exec) -> Outcome {
    x.set_dst(x.cpu.fpu.control.into())
}

#[inline(always)]
pub fn fldcw(x: &mut Exec) -> Outcome {
    x.cpu.fpu.control = control_word(x.dst()?);
    Ok(Flow::Next)
}

/// Bit 6 always reads as 1, and bits 7 and 13 to 15 as 0.
#[inline(always)]
fn control_word(written: u32) -> u16 {
    written as u16 & 0x1F3F | 0x40
}

/// The environment is seven fields of the operand size. The last four, which locate an exception, are zero.
const ENVIRONMENT_FIELDS: u32 = 7;

pub fn fnstenv(x: &mut Exec) -> Outcome {
    let (fpu, width) = (&x.cpu.fpu, x.width());
    for (value, field) in [fpu.control, fpu.status(), fpu.tags(), 0, 0, 0, 0].into_iter().zip(0..) {
        x.store_part(field * width.size(), width, value.into())?;
    }
    x.cpu.fpu.control |= 0x3F;
    Ok(Flow::Next)
}

pub fn fldenv(x: &mut Exec) -> Outcome {
    let field = x.width().size();
    let (control, status, tags) =
        (x.load_part(0, Word)?, x.load_part(field, Word)?, x.load_part(2 * field, Word)?);
    x.cpu.fpu.control = control_word(control);
    x.cpu.fpu.set_status(status as u16);
    x.cpu.fpu.set_tags(tags as u16);
    Ok(Flow::Next)
}

/// Where FNSAVE puts ST(`i`).
fn saved_register(width: Width, i: u8) -> u32 {
    ENVIRONMENT_FIELDS * width.size() + 10 * u32::from(i)
}

pub fn fnsave(x: &mut Exec) -> Outcome {
    fnstenv(x)?;
    for i in 0..8 {
        store_tenbyte(x, saved_register(x.width(), i), formats::to_extended(x.cpu.fpu.get(i)))?;
    }
    fninit(x)
}

pub fn frstor(x: &mut Exec) -> Outcome {
    fldenv(x)?;
    for i in 0..8 {
        let value = formats::from_extended(load_tenbyte(x, saved_register(x.width(), i))?);
        x.cpu.fpu.values[x.cpu.fpu.physical(i)] = value;
    }
    Ok(Flow::Next)
}
