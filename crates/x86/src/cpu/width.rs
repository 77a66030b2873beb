//! Arithmetic on values of a given [`Width`], which are all carried as `u32`.

use retrace_machine::Width;

/// A width as the size of an operand.
pub trait Operand: Copy {
    /// The width of `bytes` bytes. Anything but 1 and 2 is a dword.
    fn of(bytes: usize) -> Self;

    /// In bytes.
    fn size(self) -> u32;

    /// The little-endian value at `bytes[at..]`.
    fn get(self, bytes: &[u8], at: usize) -> u32;

    /// Stores `value` at `bytes[at..]`, low byte first.
    fn put(self, bytes: &mut [u8], at: usize, value: u32);

    #[inline(always)]
    fn bits(self) -> u32 {
        8 * self.size()
    }

    #[inline(always)]
    fn mask(self) -> u32 {
        u32::MAX >> (32 - self.bits())
    }

    #[inline(always)]
    fn top_bit(self, value: u32) -> bool {
        value >> (self.bits() - 1) & 1 != 0
    }

    #[inline(always)]
    fn signed(self, value: u32) -> i32 {
        ((value << (32 - self.bits())) as i32) >> (32 - self.bits())
    }
}

impl Operand for Width {
    #[inline(always)]
    fn of(bytes: usize) -> Width {
        match bytes {
            1 => Width::Byte,
            2 => Width::Word,
            _ => Width::Dword,
        }
    }

    #[inline(always)]
    fn size(self) -> u32 {
        self as u32
    }

    #[inline(always)]
    fn get(self, bytes: &[u8], at: usize) -> u32 {
        match self {
            Width::Byte => bytes[at].into(),
            Width::Word => u16::from_le_bytes(array(bytes, at)).into(),
            Width::Dword => u32::from_le_bytes(array(bytes, at)),
        }
    }

    #[inline(always)]
    fn put(self, bytes: &mut [u8], at: usize, value: u32) {
        match self {
            Width::Byte => bytes[at] = value as u8,
            Width::Word => bytes[at..at + 2].copy_from_slice(&(value as u16).to_le_bytes()),
            Width::Dword => bytes[at..at + 4].copy_from_slice(&value.to_le_bytes()),
        }
    }
}

#[inline(always)]
fn array<const N: usize>(bytes: &[u8], at: usize) -> [u8; N] {
    let mut array = [0; N];
    array.copy_from_slice(&bytes[at..at + N]);
    array
}
