//! Reads the fields of a binary file in order, reporting where it is cut short.

use crate::{Error, Result};

pub(super) struct Cursor<'a> {
    rest: &'a [u8],
    format: &'static str,
    part: &'static str,
}

impl<'a> Cursor<'a> {
    /// Reads `bytes`, which are the named part of a file in the named format.
    pub fn new(format: &'static str, part: &'static str, bytes: &'a [u8]) -> Self {
        Self { rest: bytes, format, part }
    }

    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    pub fn take(&mut self, count: usize) -> Result<&'a [u8]> {
        match self.rest.split_off(..count) {
            Some(taken) => Ok(taken),
            None => Err(Error::Truncated { format: self.format, part: self.part }),
        }
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let bytes = self.take(N)?;
        Ok(std::array::from_fn(|i| bytes[i]))
    }

    pub fn byte(&mut self) -> Result<u8> {
        self.array().map(u8::from_le_bytes)
    }

    pub fn le16(&mut self) -> Result<u16> {
        self.array().map(u16::from_le_bytes)
    }

    pub fn le32(&mut self) -> Result<u32> {
        self.array().map(u32::from_le_bytes)
    }

    pub fn be16(&mut self) -> Result<u16> {
        self.array().map(u16::from_be_bytes)
    }

    pub fn be32(&mut self) -> Result<u32> {
        self.array().map(u32::from_be_bytes)
    }
}
