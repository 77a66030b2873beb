//! The six status flags, and the arithmetic that sets them.
//!
//! Zero, sign, parity and adjust are seldom read, so only the result that they come from is kept.

use super::width::Operand;
use retrace_machine::Width;

pub const CARRY: u16 = 1;
pub const PARITY: u16 = 1 << 2;
pub const ADJUST: u16 = 1 << 4;
pub const ZERO: u16 = 1 << 6;
pub const SIGN: u16 = 1 << 7;
pub const TRAP: u16 = 1 << 8;
pub const INTERRUPT: u16 = 1 << 9;
pub const DIRECTION: u16 = 1 << 10;
pub const OVERFLOW: u16 = 1 << 11;
/// IOPL and NT, which a 386 stores but does not act on in real mode. Programs tell it from a 286 by them.
pub const PRIVILEGE: u16 = 0b111 << 12;

/// The status flags.
#[derive(Clone, Copy, Debug, Default)]
pub struct Flags {
    /// The last result, sign-extended. Zero is read from the low half, sign from the top bit and
    /// parity from the low byte of both halves, so that POPF can make any combination.
    result: i64,
    /// The XOR of the last operands: where it differs from the result, there was a carry in.
    operands: u8,
    pub carry: bool,
    pub overflow: bool,
}

impl Flags {
    pub fn from_bits(bits: u16) -> Flags {
        let set = |flag: u16| bits & flag != 0;
        Flags {
            result: i64::from(!set(ZERO)) << 8
                | i64::from(!set(PARITY)) << 32
                | i64::from(set(SIGN)) << 63,
            operands: (bits & ADJUST) as u8,
            carry: set(CARRY),
            overflow: set(OVERFLOW),
        }
    }

    pub fn bits(&self) -> u16 {
        let bit = |flag: u16, set: bool| flag * u16::from(set);
        bit(CARRY, self.carry)
            | bit(PARITY, self.parity())
            | bit(ADJUST, self.adjust())
            | bit(ZERO, self.zero())
            | bit(SIGN, self.sign())
            | bit(OVERFLOW, self.overflow)
    }

    /// Sets or clears one flag, given as its bit.
    pub fn assign(&mut self, flag: u16, set: bool) {
        *self = Flags::from_bits(self.bits() & !flag | (flag * u16::from(set)));
    }

    #[inline(always)]
    pub fn zero(&self) -> bool {
        self.result as u32 == 0
    }

    #[inline(always)]
    pub fn sign(&self) -> bool {
        self.result < 0
    }

    #[inline(always)]
    pub fn parity(&self) -> bool {
        ((self.result ^ self.result >> 32) as u8).count_ones().is_multiple_of(2)
    }

    pub fn adjust(&self) -> bool {
        u16::from(self.operands ^ self.result as u8) & ADJUST != 0
    }

    /// Whether a condition holds, numbered as in the low four bits of Jcc and SETcc.
    #[inline(always)]
    pub fn satisfy(&self, condition: u8) -> bool {
        let holds = match condition >> 1 & 7 {
            0 => self.overflow,
            1 => self.carry,
            2 => self.zero(),
            3 => self.carry | self.zero(),
            4 => self.sign(),
            5 => self.parity(),
            6 => self.sign() != self.overflow,
            _ => self.zero() | (self.sign() != self.overflow),
        };
        holds != (condition & 1 != 0)
    }

    /// Sets every flag for `result`, which is returned cut to `width`.
    #[inline(always)]
    pub fn set(&mut self, width: Width, result: u32, carry: bool, overflow: bool) -> u32 {
        *self =
            Flags { result: width.signed(result).into(), operands: result as u8, carry, overflow };
        result & width.mask()
    }

    #[inline(always)]
    pub fn logic(&mut self, width: Width, result: u32) -> u32 {
        self.set(width, result, false, false)
    }

    #[inline(always)]
    pub fn add(&mut self, width: Width, a: u32, b: u32, carry: bool) -> u32 {
        let (high_a, high_b, unit) = at_top(width, a, b, carry);
        let (partial, carried) = high_a.overflowing_add(high_b);
        let (signed, overflowed) = (high_a as i32).overflowing_add(high_b as i32);
        let carry_out = carried | partial.overflowing_add(unit).1;
        let overflow = overflowed ^ signed.overflowing_add(unit as i32).1;
        let result =
            self.set(width, a.wrapping_add(b).wrapping_add(carry.into()), carry_out, overflow);
        self.operands = (a ^ b) as u8;
        result
    }

    #[inline(always)]
    pub fn subtract(&mut self, width: Width, a: u32, b: u32, borrow: bool) -> u32 {
        let (high_a, high_b, unit) = at_top(width, a, b, borrow);
        let (partial, borrowed) = high_a.overflowing_sub(high_b);
        let (signed, overflowed) = (high_a as i32).overflowing_sub(high_b as i32);
        let borrow_out = borrowed | (partial < unit);
        let overflow = overflowed ^ signed.overflowing_sub(unit as i32).1;
        let result =
            self.set(width, a.wrapping_sub(b).wrapping_sub(borrow.into()), borrow_out, overflow);
        self.operands = (a ^ b) as u8;
        result
    }

    /// Assignment that leaves out the padding, which the compiler would otherwise carry along.
    #[inline(always)]
    pub fn replace(&mut self, new: Flags) {
        (self.result, self.operands, self.carry, self.overflow) =
            (new.result, new.operands, new.carry, new.overflow);
    }
}

/// Operands moved to the top of 32 bits, where the host's own carry and overflow serve any width.
#[inline(always)]
fn at_top(width: Width, a: u32, b: u32, carry: bool) -> (u32, u32, u32) {
    let spare = 32 - width.bits();
    (a << spare, b << spare, u32::from(carry) << spare)
}
