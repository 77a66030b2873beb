//! A stream of bits, most significant first, and the codes for numbers in it.

use super::{Precision, UnpackError};

/// The exponent of a shortened float has five bits; its least normal value is 2^-14.
const EXPONENT_BITS: u32 = 5;
/// Times this, a shortened float has the bit pattern of an `f32` with its top exponent bits clear.
const REBIAS: f32 = f32::from_bits((127 - 112) << 23);
const F32_MANTISSA: u32 = 23;
/// A short decimal's divisor, by its two-bit code.
const PLACES: [f64; 4] = [1.0, 10.0, 100.0, 1000.0];
const DIGITS_ORDER: u32 = 4;

/// What a number may be coded as "the same as", for three bits.
#[derive(Clone, Copy)]
pub(super) struct Context {
    /// The value that changes nothing: 0, or 1 for a factor.
    pub neutral: f32,
    /// The component before this one.
    pub previous: f32,
}

#[derive(Default)]
pub(super) struct Writer {
    pub bytes: Vec<u8>,
    pub length: usize,
}

impl Writer {
    pub fn bits(&mut self, value: u64, count: u32) {
        for bit in (0..count).rev() {
            if self.length.is_multiple_of(8) {
                self.bytes.push(0);
            }
            self.bytes[self.length / 8] |= ((value >> bit) as u8 & 1) << (7 - self.length % 8);
            self.length += 1;
        }
    }

    /// An exponential-Golomb code: values under 2^`order` take `order` + 1 bits.
    pub fn golomb(&mut self, value: u64, order: u32) {
        self.bits(0, (value + (1 << order)).ilog2() - order);
        self.bits(value + (1 << order), (value + (1 << order)).ilog2() + 1);
    }

    /// The shortest of: `001` neutral, `000` as before, `01` an exact decimal, `1` a float.
    pub fn number(&mut self, value: f32, context: Context, precision: Precision) {
        if value == context.neutral {
            return self.bits(0b001, 3);
        }
        if value == context.previous {
            return self.bits(0b000, 3);
        }
        let sign = u64::from(value < 0.0);
        if let Some((code, digits)) = short_decimal(value.abs(), precision.float_bits()) {
            self.bits(0b01 << 3 | sign << 2 | code, 5);
            return self.golomb(digits, DIGITS_ORDER);
        }
        self.bits(0b10 | sign, 2);
        let magnitude = match precision.mantissa_bits() {
            None => value.abs().to_bits(),
            Some(kept) => {
                let dropped = F32_MANTISSA - kept;
                ((value.abs() * REBIAS).to_bits() + (1 << (dropped - 1))) >> dropped
            }
        };
        self.bits(magnitude.into(), precision.float_bits() - 1);
    }
}

/// The code of the divisor and the digits that give exactly `value`, if they are no longer than a
/// float of `float_bits`.
fn short_decimal(value: f32, float_bits: u32) -> Option<(u64, u64)> {
    let digits = |divisor: f64| (f64::from(value) * divisor).round();
    let code = PLACES.iter().position(|&divisor| (digits(divisor) / divisor) as f32 == value)?;
    let digits = digits(PLACES[code]) as u64;
    let length = 4 + 2 * (digits + (1 << DIGITS_ORDER)).ilog2() + 1 - DIGITS_ORDER;
    (length <= float_bits).then_some((code as u64, digits))
}

impl Precision {
    /// A float's bits, with its sign.
    fn float_bits(self) -> u32 {
        self.mantissa_bits().map_or(32, |mantissa| 1 + EXPONENT_BITS + mantissa)
    }
}

pub(super) struct Reader<'a> {
    pub bytes: &'a [u8],
    pub position: usize,
}

impl Reader<'_> {
    pub fn damaged(&self, what: &'static str) -> UnpackError {
        UnpackError::Damaged { byte: self.position / 8, what }
    }

    pub fn bits(&mut self, count: u32) -> Result<u64, UnpackError> {
        let mut value = 0;
        for _ in 0..count {
            let byte = self.bytes.get(self.position / 8);
            let byte = byte.ok_or(UnpackError::Truncated(self.bytes.len()))?;
            value = value << 1 | u64::from(byte >> (7 - self.position % 8) & 1);
            self.position += 1;
        }
        Ok(value)
    }

    pub fn flag(&mut self) -> Result<bool, UnpackError> {
        Ok(self.bits(1)? == 1)
    }

    pub fn golomb(&mut self, order: u32) -> Result<u64, UnpackError> {
        let mut length = order;
        while !self.flag()? {
            length += 1;
            if length > 32 {
                return Err(self.damaged("a number is too long"));
            }
        }
        Ok((1 << length | self.bits(length)?) - (1 << order))
    }

    pub fn number(&mut self, context: Context, precision: Precision) -> Result<f32, UnpackError> {
        let is_float = self.flag()?;
        if !is_float && !self.flag()? {
            return Ok(if self.flag()? { context.neutral } else { context.previous });
        }
        let is_negative = self.flag()?;
        let magnitude = if is_float {
            let bits = self.bits(precision.float_bits() - 1)? as u32;
            match precision.mantissa_bits() {
                None => f32::from_bits(bits),
                Some(kept) => f32::from_bits(bits << (F32_MANTISSA - kept)) / REBIAS,
            }
        } else {
            let divisor = PLACES[self.bits(2)? as usize];
            (self.golomb(DIGITS_ORDER)? as f64 / divisor) as f32
        };
        if !magnitude.is_finite() {
            return Err(self.damaged("a number is not finite"));
        }
        Ok(if is_negative { -magnitude } else { magnitude })
    }
}
