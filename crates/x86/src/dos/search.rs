//! Directory searches, by path and by file control block.

use std::path::Path;

use retrace_machine::FarAddress;

use super::directory::{DIRECTORY, STAMP, attributes, text};
use super::drive::{Drive, Entry};
use super::error::{Error, Result};
use super::{Dos, names};
use crate::call::Call;
use crate::cpu::registers::{AX, CX, DS, DX};

/// Searches that can be going on at once. An older one finds nothing more.
const MOST_SEARCHES: usize = 64;
const VOLUME_LABEL: u8 = 0x08;
/// Where the transfer area gets what was found. DOS keeps its own state before it.
const FOUND: u16 = 0x15;

/// A name as DOS shows it, and what it names.
pub type Found = (String, Entry);

/// What the latest searches found. A program holds two words for each: its number, and how far it
/// has got.
#[derive(Default)]
pub struct Searches {
    results: Vec<(u16, Vec<Found>)>,
    count: u16,
}

impl Searches {
    pub fn begin(&mut self, call: &mut Call, state: FarAddress, results: Vec<Found>) {
        self.count = self.count.wrapping_add(1);
        self.results.truncate(MOST_SEARCHES - 1);
        self.results.insert(0, (self.count, results));
        call.poke_word(state, self.count);
        call.poke_word(state.plus(2), 0);
    }

    pub fn next(&self, call: &mut Call, state: FarAddress) -> Result<&Found> {
        let (search, position) = (call.peek_word(state), call.peek_word(state.plus(2)));
        call.poke_word(state.plus(2), position.saturating_add(1));
        let results = self.results.iter().find(|(number, _)| *number == search);
        results
            .and_then(|(_, results)| results.get(usize::from(position)))
            .ok_or(Error::NoMoreFiles)
    }
}

/// What a directory has that fits a pattern and the `wanted` attributes.
pub fn matching(drive: &Drive, directory: &Path, pattern: &[u8; 11], wanted: u8) -> Vec<Found> {
    let dots = [".", ".."]
        .into_iter()
        .filter(|_| directory.parent().is_some() && pattern.starts_with(b"????????"));
    let entries = drive
        .names(directory)
        .into_iter()
        .filter(|name| !name.starts_with('.') && names::matches(pattern, name))
        .filter_map(|name| Some((names::short(&name), drive.entry(&directory.join(name))?)));
    let is_wanted = |(_, entry): &Found| {
        wanted != VOLUME_LABEL && attributes(*entry) & DIRECTORY & !wanted == 0
    };
    dots.map(|dots| (dots.into(), Entry::Directory)).chain(entries).filter(is_wanted).collect()
}

impl Dos {
    /// Function 4Eh.
    pub(super) fn find_first(&mut self, call: &mut Call) -> Result {
        let name = text(call, call.far(DS, DX));
        let (directory, pattern) =
            name.split_at(name.rfind(['\\', '/', ':']).map_or(0, |separator| separator + 1));
        let directory = self.drive.resolve(&format!("{directory}."))?;
        let results =
            matching(&self.drive, &directory, &names::padded(pattern.as_bytes()), call.byte(CX));
        self.searches.begin(call, self.transfer_area, results);
        self.find_next(call)
    }

    /// Function 4Fh.
    pub(super) fn find_next(&self, call: &mut Call) -> Result {
        let (name, entry) = self.searches.next(call, self.transfer_area)?;
        let (name, size) = (&name.as_bytes()[..name.len().min(12)], entry.size().to_le_bytes());
        call.poke_bytes(
            self.transfer_area.plus(FOUND),
            &[&[attributes(*entry)][..], &STAMP.to_le_bytes(), &size, name, b"\0"].concat(),
        );
        call.set_words([(AX, 0)]);
        Ok(())
    }
}
