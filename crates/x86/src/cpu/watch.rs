//! Noticing writes to code that has been decoded.

use std::ops::Range;

use super::width::Operand;
use retrace_machine::Width;

/// One past the highest address that real mode can name, FFFF:FFFF, with room for a dword there.
pub const ADDRESSES: usize = 0x11_0000;

/// A zeroed table with an entry for each address. The host commits only the pages that are used.
pub fn table<T: Copy + Default>() -> Box<[T; ADDRESSES]> {
    vec![T::default(); ADDRESSES]
        .try_into()
        .unwrap_or_else(|_| unreachable!("the length is ADDRESSES"))
}

/// The bytes that decoded blocks depend on. It is kept by the byte, because programs keep their
/// variables among their code.
pub struct Watch {
    watched: Box<[u8; ADDRESSES]>,
    /// The writes that have changed watched bytes, and whose blocks are still to be discarded.
    overwritten: Vec<Range<usize>>,
}

impl Default for Watch {
    fn default() -> Watch {
        Watch { watched: table(), overwritten: Vec::new() }
    }
}

impl Watch {
    #[inline(always)]
    pub fn covers(&self, address: usize, width: Width) -> bool {
        width.get(&self.watched[..], address) != 0
    }

    pub fn covers_any(&self, range: Range<usize>) -> bool {
        self.watched[range].iter().fold(0, |any, watched| any | watched) != 0
    }

    pub fn add(&mut self, address: usize) {
        self.watched[address] = 1;
    }

    pub fn trip(&mut self, range: Range<usize>) {
        self.watched[range.clone()].fill(0);
        self.overwritten.push(range);
    }

    #[inline(always)]
    pub fn tripped(&self) -> bool {
        !self.overwritten.is_empty()
    }

    pub fn take_overwritten(&mut self) -> Option<Range<usize>> {
        self.overwritten.pop()
    }
}
