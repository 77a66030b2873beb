//! The general and segment registers.

use retrace_machine::{FarAddress, Width};

use super::slot::Slot;
use super::width::Operand;

/// A register's place in [`Registers`]. AL, AH, AX and EAX are all [`AX`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reg(pub u8);

impl Reg {
    /// The general register with this number in an instruction.
    pub const fn general(number: usize) -> Reg {
        Reg(number as u8)
    }

    /// The segment register with this number in an instruction.
    pub const fn segment(number: usize) -> Reg {
        Reg::general(8 + number)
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

/// Always 0: the base or index of an address that has none.
pub const ZERO: Reg = Reg::segment(6);

/// The value of every register.
pub type Values = [u32; ZERO.0 as usize];

/// A register's two words, each in place in a slot of its own, so that 16-bit code need not merge them.
#[derive(Default)]
struct Register {
    low: Slot,
    high: Slot,
}

/// The register file. It has room for any [`Reg`], so no access needs a bounds check.
pub struct Registers([Register; 256]);

impl Default for Registers {
    fn default() -> Registers {
        Registers(std::array::from_fn(|_| Register::default()))
    }
}

impl Registers {
    #[inline(always)]
    fn at(&self, reg: Reg) -> &Register {
        &self.0[usize::from(reg.0)]
    }

    pub fn values(&self) -> Values {
        std::array::from_fn(|n| self.get(Reg(n as u8), Width::Dword))
    }

    pub fn set_values(&mut self, values: Values) {
        (0..).zip(values).for_each(|(n, value)| self.set(Reg(n), Width::Dword, value));
    }

    /// The low `width` of a register.
    #[inline(always)]
    pub fn get(&self, reg: Reg, width: Width) -> u32 {
        let Register { low, high } = self.at(reg);
        match width {
            Width::Byte => low.get() & 0xFF,
            Width::Word => low.get(),
            Width::Dword => low.get() | high.get(),
        }
    }

    #[inline(always)]
    pub fn set(&mut self, reg: Reg, width: Width, value: u32) {
        let Register { low, high } = self.at(reg);
        low.set(if width == Width::Byte {
            low.get() & 0xFF00 | value & 0xFF
        } else {
            value & 0xFFFF
        });
        if width == Width::Dword {
            high.set(value & 0xFFFF_0000);
        }
    }

    /// AH for AX, and so on.
    #[inline(always)]
    pub fn high(&self, reg: Reg) -> u8 {
        (self.at(reg).low.get() >> 8) as u8
    }

    #[inline(always)]
    pub fn set_high(&mut self, reg: Reg, value: u8) {
        self.at(reg).low.set(self.get(reg, Width::Byte) | u32::from(value) << 8);
    }

    #[inline(always)]
    pub fn word(&self, reg: Reg) -> u16 {
        self.get(reg, Width::Word) as u16
    }

    #[inline(always)]
    pub fn set_word(&mut self, reg: Reg, value: u16) {
        self.set(reg, Width::Word, value.into());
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
        self.get(segment, Width::Word) << 4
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
