//! The general and segment registers.

use retrace_machine::{FarAddress, Width};

use super::width::Operand;

/// A register, as the place of its lowest byte in [`Registers`]. AL, AX and EAX are all [`AX`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reg(pub u8);

impl Reg {
    /// The general register with this number in an instruction.
    pub const fn general(number: usize) -> Reg {
        Reg(4 * number as u8)
    }

    /// The segment register with this number in an instruction.
    pub const fn segment(number: usize) -> Reg {
        Reg::general(8 + number)
    }

    /// AH for AX, and so on.
    pub const fn high_byte(self) -> Reg {
        Reg(self.0 + 1)
    }
}

pub const AX: Reg = Reg::general(0);
pub const CX: Reg = Reg::general(1);
pub const DX: Reg = Reg::general(2);
pub const BX: Reg = Reg::general(3);
pub const SP: Reg = Reg::general(4);
pub const BP: Reg = Reg::general(5);
pub const SI: Reg = Reg::general(6);
pub const DI: Reg = Reg::general(7);
pub const ES: Reg = Reg::segment(0);
pub const CS: Reg = Reg::segment(1);
pub const SS: Reg = Reg::segment(2);
pub const DS: Reg = Reg::segment(3);
pub const FS: Reg = Reg::segment(4);
pub const GS: Reg = Reg::segment(5);
pub const AH: Reg = AX.high_byte();
/// Always 0: the base or index of an address that has none.
pub const ZERO: Reg = Reg::segment(6);

/// The register file. It has room for any [`Reg`], so no access needs a bounds check.
#[derive(Clone, Debug, PartialEq, Eq)]
#[repr(align(4))]
pub struct Registers([u8; 260]);

impl Default for Registers {
    fn default() -> Registers {
        Registers([0; 260])
    }
}

impl Registers {
    #[inline(always)]
    pub fn get(&self, reg: Reg, width: Width) -> u32 {
        width.get(&self.0, reg.0.into())
    }

    #[inline(always)]
    pub fn set(&mut self, reg: Reg, width: Width, value: u32) {
        if width == Width::Byte {
            // A host CPU stalls on a load wider than the store before it, and `mov bl, ..` followed
            // by `[bx]` is everywhere. So a byte is stored as its whole word.
            let (whole, shift) = (Reg(reg.0 & !1), u32::from(reg.0 & 1) * 8);
            let other_half = self.word(whole) & (0xFF00 >> shift);
            self.set_word(whole, other_half | u16::from(value as u8) << shift);
        } else {
            width.put(&mut self.0, reg.0.into(), value);
        }
    }

    #[inline(always)]
    pub fn word(&self, reg: Reg) -> u16 {
        self.get(reg, Width::Word) as u16
    }

    #[inline(always)]
    pub fn set_word(&mut self, reg: Reg, value: u16) {
        Width::Word.put(&mut self.0, reg.0.into(), value.into());
    }

    #[inline(always)]
    pub fn byte(&self, reg: Reg) -> u8 {
        self.get(reg, Width::Byte) as u8
    }

    #[inline(always)]
    pub fn set_byte(&mut self, reg: Reg, value: u8) {
        self.set(reg, Width::Byte, value.into());
    }

    /// Adds `amount` to a register, wrapping at `width`, and gives the sum.
    #[inline(always)]
    pub fn add(&mut self, reg: Reg, width: Width, amount: i32) -> u32 {
        let sum = self.get(reg, width).wrapping_add_signed(amount) & width.mask();
        self.set(reg, width, sum);
        sum
    }

    /// The address at which a segment begins.
    #[inline(always)]
    pub fn base(&self, segment: Reg) -> u32 {
        u32::from(self.word(segment)) << 4
    }

    /// The address of `segment:offset`, both held in registers.
    pub fn far(&self, segment: Reg, offset: Reg) -> FarAddress {
        FarAddress { segment: self.word(segment), offset: self.word(offset) }
    }

    pub fn set_far(&mut self, segment: Reg, offset: Reg, address: FarAddress) {
        self.set_word(segment, address.segment);
        self.set_word(offset, address.offset);
    }
}
