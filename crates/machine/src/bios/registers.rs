//! The CPU registers that carry a BIOS call's arguments and results.

use crate::FarAddress;

/// The registers that INT 10h reads and writes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)] // They are the CPU's.
pub struct Registers {
    pub ax: u16,
    pub bx: u16,
    pub cx: u16,
    pub dx: u16,
    pub di: u16,
    pub bp: u16,
    pub es: u16,
}

macro_rules! halves {
    ($($word:ident: $high:ident $set_high:ident $low:ident $set_low:ident;)*) => {
        impl Registers {$(
            #[doc = concat!("The high byte of `", stringify!($word), "`.")]
            pub fn $high(&self) -> u8 {
                (self.$word >> 8) as u8
            }

            #[doc = concat!("The low byte of `", stringify!($word), "`.")]
            pub fn $low(&self) -> u8 {
                self.$word as u8
            }

            #[doc = concat!("Sets the high byte of `", stringify!($word), "`.")]
            pub fn $set_high(&mut self, value: u8) {
                self.$word = u16::from_be_bytes([value, self.$low()]);
            }

            #[doc = concat!("Sets the low byte of `", stringify!($word), "`.")]
            pub fn $set_low(&mut self, value: u8) {
                self.$word = u16::from_be_bytes([self.$high(), value]);
            }
        )*}
    };
}

halves! {
    ax: ah set_ah al set_al;
    bx: bh set_bh bl set_bl;
    cx: ch set_ch cl set_cl;
    dx: dh set_dh dl set_dl;
}

impl Registers {
    /// `ES:offset`.
    pub(super) fn extra(&self, offset: u16) -> FarAddress {
        FarAddress::new(self.es, offset)
    }
}
