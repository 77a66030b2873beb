//! The 387's numbers as memory holds them.

/// The format of a memory operand of 64 bits or fewer that arithmetic can use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Int16,
    Int32,
    Single,
    Double,
}

/// The NaN that an invalid operation gives. Hosts differ in theirs.
pub const INDEFINITE: f64 = f64::from_bits(0xFFF8 << 48);

/// `value`, with any NaN made the 387's own.
#[inline(always)]
pub fn definite(value: f64) -> f64 {
    if value.is_nan() { INDEFINITE } else { value }
}

/// A whole number as an integer of `bits` bits. What does not fit is the most negative one.
#[inline(always)]
pub fn to_integer(whole: f64, bits: u32) -> i64 {
    let indefinite = -1 << (bits - 1);
    if whole.abs() < -(indefinite as f64) { whole as i64 } else { indefinite }
}

/// An 80-bit operand: its low 64 bits and its high 16.
pub type Tenbyte = (u64, u16);

const SIGN: u16 = 0x8000;
const BIAS: i32 = 16383;
const INTEGER_BIT: u64 = 1 << 63;

pub fn from_extended((significand, top): Tenbyte) -> f64 {
    let size = match top & !SIGN {
        0x7FFF if significand << 1 == 0 => f64::INFINITY,
        0x7FFF => f64::NAN,
        exponent => libm::scalbn(significand as f64, i32::from(exponent) - BIAS - 63),
    };
    size.copysign(if top & SIGN == 0 { 1.0 } else { -1.0 })
}

pub fn to_extended(value: f64) -> Tenbyte {
    let value = definite(value);
    let sign = if value.is_sign_negative() { SIGN } else { 0 };
    if value == 0.0 {
        return (0, sign);
    }
    if !value.is_finite() {
        return (INTEGER_BIT | value.to_bits() << 11, sign | 0x7FFF);
    }
    let (fraction, exponent) = libm::frexp(value);
    (INTEGER_BIT | fraction.to_bits() << 11, sign | (exponent - 1 + BIAS) as u16)
}

const DECIMAL_DIGITS: u32 = 18;

pub fn from_decimal((low, top): Tenbyte) -> f64 {
    let digits = u128::from(top) << 64 | u128::from(low);
    let size = (0..DECIMAL_DIGITS)
        .rev()
        .fold(0, |sum, place| 10 * sum + (digits >> (4 * place)) as u64 % 16);
    if top & SIGN == 0 { size as f64 } else { -(size as f64) }
}

pub fn to_decimal(whole: f64) -> Tenbyte {
    let size = to_integer(whole, 64).unsigned_abs();
    if size >= 10u64.pow(DECIMAL_DIGITS) {
        return to_extended(INDEFINITE);
    }
    let digits: u128 = (0..DECIMAL_DIGITS)
        .map(|place| u128::from(size / 10u64.pow(place) % 10) << (4 * place))
        .sum();
    (digits as u64, (digits >> 64) as u16 | if whole.is_sign_negative() { SIGN } else { 0 })
}
