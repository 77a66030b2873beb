//! The packed form: the model as a stream of bits, with nothing that can be left out.
//!
//! Every record begins with one bit for each of its fields, set if the field follows. Names are not
//! stored; links are indices. `docs/scenes.md` gives the whole layout.

mod article;
mod bits;
mod pack;
mod unpack;

use std::fmt;
use std::str::FromStr;

pub use article::ArticleSizes;
pub use pack::Sizes;

use crate::limits;
use crate::schema::Quantity;

/// How a packed file begins. The last byte stops DOS's `type`, and is in no text file.
pub(crate) const MAGIC: &[u8; 4] = b"RSC\x1A";
/// The version of the packed form that this release writes, and the newest that it reads.
pub const PACKED_VERSION: u8 = 1;

/// The orders of the exponential-Golomb codes for counts, list lengths and variants.
const COUNT_ORDER: u32 = 3;
const LENGTH_ORDER: u32 = 1;
const VARIANT_ORDER: u32 = 1;

/// The bits in a link to one of `count` things.
fn link_bits(count: usize) -> u32 {
    count.max(2).next_power_of_two().ilog2()
}

/// How exactly numbers are packed, named for the most bytes that a transform can take.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Precision {
    /// Every number is exact.
    Bytes48 = 48,
    /// Lengths to one part in 2,097,152, and other numbers to one in 262,144.
    Bytes36 = 36,
    /// Lengths to one part in 65,536, and other numbers to one in 8,192.
    #[default]
    Bytes24 = 24,
}

impl Precision {
    /// Every precision, finest first.
    pub const ALL: [Self; 3] = [Self::Bytes48, Self::Bytes36, Self::Bytes24];

    /// The most that packing changes `value`, a component of a vector or else a plain number.
    pub fn error(self, value: f32, quantity: Option<Quantity>) -> f32 {
        const LEAST_NORMAL: f32 = 1.0 / 16_384.0;
        let size = value.abs().max(LEAST_NORMAL);
        self.mantissa_bits(quantity).map_or(0.0, |bits| size / (2 << bits) as f32)
    }

    /// Lengths get more, because a small thing may stand far from the origin.
    fn mantissa_bits(self, quantity: Option<Quantity>) -> Option<u32> {
        let extra = if quantity == Some(Quantity::Length) { 3 } else { 0 };
        match self {
            Self::Bytes48 => None,
            Self::Bytes36 => Some(17 + extra),
            Self::Bytes24 => Some(12 + extra),
        }
    }
}

impl fmt::Display for Precision {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        (*self as u8).fmt(out)
    }
}

impl FromStr for Precision {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Self::ALL.into_iter().find(|it| it.to_string() == text).ok_or("use 48, 36 or 24")
    }
}

/// Why some bytes are not a packed scene.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each variant's message describes it")]
pub enum UnpackError {
    #[error(
        "this is not a packed scene, which begins with `RSC`; make one with `retrace scene pack`"
    )]
    NotPacked,
    #[error("{}", crate::file::too_new((*.0).into(), PACKED_VERSION.into()))]
    TooNew(u8),
    #[error("the file is truncated: it ends after {0} bytes, in mid-scene; copy or pack it again")]
    Truncated(usize),
    #[error("the file is damaged at byte {byte}: {what}; copy or pack it again")]
    Damaged { byte: usize, what: &'static str },
    #[error("a packed scene may have at most {} MB; split the scene", limits::PACKED_BYTES >> 20)]
    TooLarge,
}
