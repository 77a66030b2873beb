//! The 387's registers.
//!
//! They hold `f64`, so results have 53 bits of precision where the chip has 64. Exceptions are
//! never raised. A push onto a full stack overwrites the oldest value, and an empty register keeps
//! what it held, where the chip would give a NaN: small intros are written against emulators that
//! do the same.

mod formats;
pub mod instructions;

use super::slot::Slot;
pub use formats::Format;

/// Condition code bits of the status word.
const C0: u16 = 1 << 8;
const C1: u16 = 1 << 9;
const C2: u16 = 1 << 10;
const C3: u16 = 1 << 14;
const TOP_SHIFT: u16 = 11;

#[derive(Clone)]
pub struct Fpu {
    values: [f64; 8],
    /// What FILD last loaded into each register as 64 bits. Programs copy memory that way, which
    /// must not lose the bits that an `f64` has no room for.
    integers: [i64; 8],
    full: [bool; 8],
    top: Slot,
    control: u16,
    /// The condition codes.
    conditions: u16,
}

impl Default for Fpu {
    fn default() -> Fpu {
        Fpu {
            values: [0.0; 8],
            integers: [0; 8],
            full: [false; 8],
            top: Slot::default(),
            control: 0x037F,
            conditions: 0,
        }
    }
}

/// Equal when no instruction could tell them apart.
impl PartialEq for Fpu {
    fn eq(&self, other: &Fpu) -> bool {
        let state = |fpu: &Fpu| {
            (fpu.values.map(f64::to_bits), fpu.integers, fpu.full, fpu.control, fpu.status())
        };
        state(self) == state(other)
    }
}

impl Fpu {
    /// The register that is ST(`i`).
    #[inline(always)]
    fn physical(&self, i: u8) -> usize {
        (self.top.get() + u32::from(i)) as usize & 7
    }

    /// Makes ST(`i`) the top of the stack.
    #[inline(always)]
    fn turn(&mut self, i: u8) {
        self.top.set(self.physical(i) as u32);
    }

    #[inline(always)]
    fn get(&self, i: u8) -> f64 {
        self.values[self.physical(i)]
    }

    #[inline(always)]
    fn set(&mut self, i: u8, value: f64) {
        let number = self.physical(i);
        (self.values[number], self.full[number]) = (value, true);
    }

    #[inline(always)]
    fn push(&mut self, value: f64) {
        self.set(7, value);
        self.turn(7);
    }

    #[inline(always)]
    fn pop(&mut self, count: u8) {
        for _ in 0..count {
            self.full[self.physical(0)] = false;
            self.turn(1);
        }
    }

    fn status(&self) -> u16 {
        self.conditions | (self.physical(0) as u16) << TOP_SHIFT
    }

    fn set_status(&mut self, status: u16) {
        self.conditions = status & (C0 | C1 | C2 | C3);
        self.top.set((status >> TOP_SHIFT).into());
    }

    /// Two bits a register: 0 valid, 1 zero, 2 special, 3 empty.
    fn tags(&self) -> u16 {
        let tag = |number: usize| match self.values[number] {
            _ if !self.full[number] => 3,
            0.0 => 1,
            value if value.is_finite() => 0,
            _ => 2,
        };
        (0..8).map(|number| tag(number) << (2 * number)).sum()
    }

    fn set_tags(&mut self, tags: u16) {
        self.full = std::array::from_fn(|number| tags >> (2 * number) & 3 != 3);
    }

    /// 0 to nearest, 1 down, 2 up, 3 towards zero.
    #[inline(always)]
    fn rounding(&self) -> u16 {
        self.control >> 10 & 3
    }

    /// `value` as a whole number, rounded as the control word says.
    #[inline(always)]
    fn round(&self, value: f64) -> f64 {
        // Adding 2^52 leaves no bits for a fraction. `f64::round_ties_even` would be a library call.
        const NO_FRACTION: f64 = (1u64 << 52) as f64;
        let size = value.abs();
        let nearest = if size < NO_FRACTION {
            (size + NO_FRACTION - NO_FRACTION).copysign(value)
        } else {
            value
        };
        let rounded = match self.rounding() {
            0 => return nearest,
            1 if nearest > value => nearest - 1.0,
            2 if nearest < value => nearest + 1.0,
            3 if nearest.abs() > size => nearest.abs() - 1.0,
            _ => nearest,
        };
        rounded.copysign(value)
    }
}
