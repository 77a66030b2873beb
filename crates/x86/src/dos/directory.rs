//! The functions that take a path or a drive.

use std::path::PathBuf;

use retrace_machine::FarAddress;

use super::drive::{CAPACITY, Entry};
use super::error::{Error, Result};
use super::{Dos, names};
use crate::bios::clock::YEAR;
use crate::call::Call;
use crate::cpu::registers::{AX, BX, CX, DI, DS, DX, ES, SI};

/// Counted from A.
pub const DRIVE_C: u8 = 2;
/// The date and time of every file: midnight on the day that runs begin.
pub const STAMP: u32 = ((YEAR as u32 - 1980) << 9 | 1 << 5 | 1) << 16;
pub const LONGEST_PATH: u16 = 128;

pub const DIRECTORY: u8 = 0x10;
const ARCHIVE: u8 = 0x20;

pub fn attributes(entry: Entry) -> u8 {
    if entry == Entry::Directory { DIRECTORY } else { ARCHIVE }
}

/// Whether a drive's number, with 0 for the current one and 1 for A, means C.
pub fn check_drive(number: u8) -> Result {
    if number == 0 || number == DRIVE_C + 1 { Ok(()) } else { Err(Error::InvalidDrive) }
}

/// The path that is written at an address.
pub fn text(call: &mut Call, at: FarAddress) -> String {
    String::from_utf8_lossy(&call.peek_until(at, 0, LONGEST_PATH)).into()
}

impl Dos {
    /// The path that is named at an address.
    pub(super) fn path(&self, call: &mut Call, name: FarAddress) -> Result<PathBuf> {
        self.drive.resolve(&text(call, name))
    }

    /// The functions whose first argument is a path at DS:DX and that open nothing.
    pub(super) fn on_path(&mut self, call: &mut Call) -> Result {
        let path = self.path(call, call.far(DS, DX))?;
        match call.ah() {
            0x39 => self.drive.make_directory(&path)?,
            0x3A => self.drive.remove_directory(&path)?,
            0x3B if self.drive.entry(&path) == Some(Entry::Directory) => self.drive.current = path,
            0x3B => return Err(Error::PathNotFound),
            0x41 => self.drive.remove(&path)?,
            0x56 => self.drive.rename(&path, &self.path(call, call.far(ES, DI))?)?,
            // Function 43h. Setting attributes does nothing.
            _ => {
                let entry = self.drive.entry(&path).ok_or(Error::FileNotFound)?;
                if call.al() == 0 {
                    call.set_words([(CX, attributes(entry).into())]);
                }
            }
        }
        Ok(())
    }

    pub(super) fn current_directory(&self, call: &mut Call) -> Result {
        check_drive(call.byte(DX))?;
        let name = names::for_dos(&self.drive.current);
        call.poke_bytes(
            call.far(DS, SI),
            &[&name.as_bytes()[..name.len().min(63)], b"\0"].concat(),
        );
        Ok(())
    }

    /// Function 60h.
    pub(super) fn full_name(&self, call: &mut Call) -> Result {
        let name = names::for_dos(&self.path(call, call.far(DS, SI))?);
        call.poke_bytes(call.far(ES, DI), format!("C:\\{name:.124}\0").as_bytes());
        Ok(())
    }

    /// Function 36h.
    pub(super) fn free_space(&self, call: &mut Call) {
        const CLUSTER: usize = 16 * 512;
        match check_drive(call.byte(DX)) {
            Ok(()) => call.set_words([
                (AX, 16),
                (BX, (self.drive.free() / CLUSTER) as u16),
                (CX, 512),
                (DX, (CAPACITY / CLUSTER) as u16),
            ]),
            Err(_) => call.set_words([(AX, 0xFFFF)]),
        }
    }
}
