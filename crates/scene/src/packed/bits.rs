//! A stream of bits, most significant first, and the codes for numbers in it.

use super::{Precision, UnpackError};
use crate::schema::Quantity;

/// The exponent of a shortened float has five bits; its least normal value is 2^-14.
const EXPONENT_BITS: u32 = 5;
/// Times this, a shortened float has the bit pattern of an `f64` with its top exponent bits clear.
const REBIAS: f64 = f64::from_bits(15 << F64_MANTISSA);
const F64_MANTISSA: u32 = 52;
/// A short decimal's divisor, by its two-bit code.
const PLACES: [f64; 4] = [1.0, 10.0, 100.0, 1000.0];
/// The bits in its digits, by another.
const WIDTHS: [u32; 4] = [3, 6, 9, 14];

/// How one number is coded.
#[derive(Clone, Copy)]
pub(super) struct Context {
    /// The value that changes nothing: 0, or 1 for a factor.
    neutral: f32,
    /// The component before this one.
    pub previous: f32,
    /// The bits in a shortened float's mantissa. With none, floats are whole.
    mantissa: Option<u32>,
}

impl Context {
    /// For the first component of a vector, or for a number on its own.
    pub fn new(precision: Precision, quantity: Option<Quantity>) -> Self {
        let neutral = quantity.map_or(0.0, Quantity::neutral);
        Self { neutral, previous: neutral, mantissa: precision.mantissa_bits(quantity) }
    }

    /// The bits in a float, without its sign.
    fn float_bits(self) -> u32 {
        self.mantissa.map_or(31, |mantissa| EXPONENT_BITS + mantissa)
    }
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

    /// The first that fits of: `001` neutral, `000` as before, `01` an exact decimal, `1` a float.
    pub fn number(&mut self, value: f32, context: Context) {
        if value == context.neutral {
            return self.bits(0b001, 3);
        }
        if value == context.previous {
            return self.bits(0b000, 3);
        }
        let sign = u64::from(value < 0.0);
        if let Some((places, width, digits)) = short_decimal(value.abs()) {
            self.bits(0b01 << 5 | sign << 4 | (places << 2 | width) as u64, 7);
            return self.bits(digits, WIDTHS[width]);
        }
        self.bits(0b10 | sign, 2);
        let magnitude = match context.mantissa {
            None => value.abs().to_bits().into(),
            Some(kept) => {
                let dropped = F64_MANTISSA - kept;
                ((f64::from(value.abs()) * REBIAS).to_bits() + (1 << (dropped - 1))) >> dropped
            }
        };
        self.bits(magnitude, context.float_bits());
    }
}

/// The codes of the places and the width, and the digits, of a decimal that is exactly `value`.
fn short_decimal(value: f32) -> Option<(usize, usize, u64)> {
    let digits = |divisor: f64| (f64::from(value) * divisor).round();
    let places = PLACES.iter().position(|&divisor| (digits(divisor) / divisor) as f32 == value)?;
    let digits = digits(PLACES[places]) as u64;
    Some((places, WIDTHS.iter().position(|width| digits >> width == 0)?, digits))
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

    pub fn number(&mut self, context: Context) -> Result<f32, UnpackError> {
        let is_float = self.flag()?;
        if !is_float && !self.flag()? {
            return Ok(if self.flag()? { context.neutral } else { context.previous });
        }
        let is_negative = self.flag()?;
        let magnitude = if is_float {
            let bits = self.bits(context.float_bits())?;
            match context.mantissa {
                None => f32::from_bits(bits as u32),
                Some(kept) => (f64::from_bits(bits << (F64_MANTISSA - kept)) / REBIAS) as f32,
            }
        } else {
            let divisor = PLACES[self.bits(2)? as usize];
            let width = WIDTHS[self.bits(2)? as usize];
            (self.bits(width)? as f64 / divisor) as f32
        };
        if !magnitude.is_finite() {
            return Err(self.damaged("a number is not finite"));
        }
        Ok(if is_negative { -magnitude } else { magnitude })
    }
}
