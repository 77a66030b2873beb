//! The functions that take a path, and directory searches.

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
const LONGEST_PATH: u16 = 128;
/// Searches that can be going on at once. An older one finds nothing more.
const MOST_SEARCHES: usize = 64;

const VOLUME_LABEL: u8 = 0x08;
const DIRECTORY: u8 = 0x10;
const ARCHIVE: u8 = 0x20;

/// The fields of the transfer area during a search. DOS keeps its own in the first 21 bytes.
mod found {
    pub const SEARCH: u16 = 0x00;
    pub const POSITION: u16 = 0x02;
    pub const ENTRY: u16 = 0x15;
}

/// What the latest searches found.
#[derive(Default)]
pub struct Searches {
    results: Vec<(u16, Vec<(String, Entry)>)>,
    count: u16,
}

fn attributes(entry: Entry) -> u8 {
    if entry == Entry::Directory { DIRECTORY } else { ARCHIVE }
}

/// Whether a drive's number, with 0 for the current one and 1 for A, means C.
fn check_drive(number: u8) -> Result {
    if number == 0 || number == DRIVE_C + 1 { Ok(()) } else { Err(Error::InvalidDrive) }
}

fn text(call: &mut Call, at: FarAddress) -> String {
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

    pub(super) fn find_first(&mut self, call: &mut Call) -> Result {
        let (name, wanted) = (text(call, call.far(DS, DX)), call.byte(CX));
        let (directory, pattern) =
            name.split_at(name.rfind(['\\', '/', ':']).map_or(0, |separator| separator + 1));
        let (directory, pattern) =
            (self.drive.resolve(&format!("{directory}."))?, names::padded(pattern.as_bytes()));
        let dots = [".", ".."]
            .into_iter()
            .filter(|_| directory.parent().is_some() && pattern.starts_with(b"????????"));
        let names = self
            .drive
            .names(&directory)
            .into_iter()
            .filter(|name| !name.starts_with('.') && names::matches(&pattern, name));
        let entries = names.filter_map(|name| {
            Some((names::short(&name), self.drive.entry(&directory.join(name))?))
        });
        let is_wanted = |(_, entry): &(String, Entry)| {
            wanted != VOLUME_LABEL && attributes(*entry) & DIRECTORY & !wanted == 0
        };
        let results = dots
            .map(|dots| (dots.into(), Entry::Directory))
            .chain(entries)
            .filter(is_wanted)
            .collect();

        let searches = &mut self.searches;
        searches.count = searches.count.wrapping_add(1);
        searches.results.truncate(MOST_SEARCHES - 1);
        searches.results.insert(0, (searches.count, results));
        call.poke_word(self.transfer_area.plus(found::SEARCH), searches.count);
        call.poke_word(self.transfer_area.plus(found::POSITION), 0);
        self.find_next(call)
    }

    pub(super) fn find_next(&mut self, call: &mut Call) -> Result {
        let at = self.transfer_area;
        let (search, position) =
            (call.peek_word(at.plus(found::SEARCH)), call.peek_word(at.plus(found::POSITION)));
        let results = self.searches.results.iter().find(|(number, _)| *number == search);
        let (name, entry) = results
            .and_then(|(_, results)| results.get(usize::from(position)))
            .ok_or(Error::NoMoreFiles)?;
        let size = if let Entry::File { size } = *entry {
            u32::try_from(size).unwrap_or(u32::MAX)
        } else {
            0
        };
        call.poke_word(at.plus(found::POSITION), position.saturating_add(1));
        let name = &name.as_bytes()[..name.len().min(12)];
        call.poke_bytes(
            at.plus(found::ENTRY),
            &[&[attributes(*entry)][..], &STAMP.to_le_bytes(), &size.to_le_bytes(), name, b"\0"]
                .concat(),
        );
        call.set_words([(AX, 0)]);
        Ok(())
    }
}

/// Function 29h: copies a name from DS:SI into the file control block at ES:DI.
pub fn parse_name(call: &mut Call) {
    let line = call.peek_until(call.far(DS, SI), b'\r', LONGEST_PATH);
    let (drive, rest) = match line.trim_ascii_start() {
        [letter, b':', rest @ ..] => (letter & 0x1F, rest),
        rest => (0, rest),
    };
    let length =
        rest.iter().take_while(|byte| **byte > b' ' && !b"\"+,/:;<=>[\\]|".contains(byte)).count();
    let name = names::padded(&rest[..length]);
    call.poke_bytes(call.far(ES, DI), &[&[drive][..], &name].concat());
    call.set_words([(SI, call.word(SI).wrapping_add((line.len() - rest.len() + length) as u16))]);
    call.set_byte(AX, if check_drive(drive).is_ok() { name.contains(&b'?').into() } else { 0xFF });
}
