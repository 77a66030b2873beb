//! File control blocks: how DOS 1 named and opened files. They reach the current directory only.

use std::path::PathBuf;

use retrace_machine::FarAddress;

use super::directory::{DRIVE_C, LONGEST_PATH, STAMP, attributes, check_drive};
use super::error::{Error, Result};
use super::files::Opening;
use super::search::{Found, matching};
use super::{Dos, names};
use crate::call::Call;
use crate::cpu::registers::{AX, CX, DI, DS, DX, ES, SI};

/// The fields of a block, after its drive.
mod field {
    pub const NAME: u16 = 0x01;
    /// Word: the current record, in 128s. A search keeps its state here instead.
    pub const BLOCK: u16 = 0x0C;
    pub const RECORD_SIZE: u16 = 0x0E;
    pub const FILE_SIZE: u16 = 0x10;
    /// Where function 17h has the new name.
    pub const NEW_NAME: u16 = 0x11;
    pub const DATE_AND_TIME: u16 = 0x14;
    /// Word: ours, among the bytes that DOS reserves.
    pub const HANDLE: u16 = 0x18;
    /// Byte: the rest of the current record.
    pub const RECORD: u16 = 0x20;
    pub const RANDOM_RECORD: u16 = 0x21;
}

/// The first byte of an extended block, which has seven more before the drive. The last of them is
/// the attributes to search for.
const EXTENDED: u8 = 0xFF;
const EXTENSION_BYTES: u16 = 7;
const RECORDS_A_BLOCK: u32 = 128;
const USUAL_RECORD_SIZE: u16 = 128;

/// What a function puts in AL.
mod status {
    pub const DONE: u8 = 0;
    /// The end of the file, or a full disk.
    pub const NO_MORE: u8 = 1;
    pub const PAST_THE_SEGMENT: u8 = 2;
    pub const PART_OF_A_RECORD: u8 = 3;
    pub const FAILED: u8 = 0xFF;
}

/// A block in the program's memory.
#[derive(Clone, Copy)]
struct Block {
    at: FarAddress,
    /// Those of an extended block.
    attributes: Option<u8>,
}

impl Block {
    fn given(call: &mut Call) -> Block {
        let at = call.far(DS, DX);
        if call.peek_byte(at) != EXTENDED {
            return Block { at, attributes: None };
        }
        let attributes = Some(call.peek_byte(at.plus(EXTENSION_BYTES - 1)));
        Block { at: at.plus(EXTENSION_BYTES), attributes }
    }

    fn name(self, call: &mut Call, field: u16) -> Result<[u8; 11]> {
        check_drive(call.peek_byte(self.at))?;
        let name = std::array::from_fn(|n| call.peek_byte(self.at.plus(field + n as u16)));
        Ok(names::padded(names::unpadded(&name).as_bytes()))
    }

    fn record_size(self, call: &mut Call) -> u16 {
        match call.peek_word(self.at.plus(field::RECORD_SIZE)) {
            0 => USUAL_RECORD_SIZE,
            size => size,
        }
    }

    fn record(self, call: &mut Call) -> u32 {
        u32::from(call.peek_word(self.at.plus(field::BLOCK))) * RECORDS_A_BLOCK
            + u32::from(call.peek_byte(self.at.plus(field::RECORD)))
    }

    fn set_record(self, call: &mut Call, record: u32) {
        call.poke_word(self.at.plus(field::BLOCK), (record / RECORDS_A_BLOCK) as u16);
        call.poke_bytes(self.at.plus(field::RECORD), &[(record % RECORDS_A_BLOCK) as u8]);
    }

    /// The field has a fourth byte only for small records. A PSP's first block has no room for it.
    fn random_record_bytes(self, call: &mut Call) -> usize {
        if self.record_size(call) < 64 { 4 } else { 3 }
    }

    fn random_record(self, call: &mut Call) -> u32 {
        let unused_bits = 8 * (4 - self.random_record_bytes(call));
        call.peek_far(self.at.plus(field::RANDOM_RECORD)).packed() & u32::MAX >> unused_bits
    }

    fn set_random_record(self, call: &mut Call, record: u32) {
        let bytes = self.random_record_bytes(call);
        call.poke_bytes(self.at.plus(field::RANDOM_RECORD), &record.to_le_bytes()[..bytes]);
    }
}

impl Dos {
    /// Functions 0Fh to 17h, 21h to 24h, 27h and 28h.
    pub(super) fn block_function(&mut self, call: &mut Call) {
        let (block, done) = (Block::given(call), |()| status::DONE);
        let status = match call.ah() {
            0x0F => self.open_block(call, block, Opening::EXISTING).map(done),
            0x10 => self.close(call.peek_word(block.at.plus(field::HANDLE))).map(done),
            0x11 | 0x12 => self.search_by_block(call, block).map(done),
            0x13 => self.remove_by_block(call, block).map(done),
            0x16 => self.open_block(call, block, Opening::EMPTY).map(done),
            0x17 => self.rename_by_block(call, block).map(done),
            0x23 => self.files_of(call, block).map(|files| {
                let records = files[0].1.size().div_ceil(block.record_size(call).into());
                block.set_random_record(call, records);
                status::DONE
            }),
            0x24 => {
                let record = block.record(call);
                return block.set_random_record(call, record);
            }
            _ => self.transfer_records(call, block).or(Ok(status::NO_MORE)),
        };
        self.last_error = status.err().or(self.last_error);
        call.set_byte(AX, status.unwrap_or(status::FAILED));
    }

    /// The files that a block's name fits, if there are any.
    fn files_of(&self, call: &mut Call, block: Block) -> Result<Vec<Found>> {
        let files = matching(&self.drive, &self.drive.current, &block.name(call, field::NAME)?, 0);
        if files.is_empty() { Err(Error::FileNotFound) } else { Ok(files) }
    }

    /// A block names no directory, whatever bytes it holds.
    fn beside(&self, name: &str) -> Result<PathBuf> {
        if name.contains(['\\', '/']) { Err(Error::FileNotFound) } else { self.drive.resolve(name) }
    }

    fn open_block(&mut self, call: &mut Call, block: Block, opening: Opening) -> Result {
        let path = self.beside(&names::unpadded(&block.name(call, field::NAME)?))?;
        let handle = self.open_path(&path, opening, true)?;
        let at = |field| block.at.plus(field);
        call.poke_bytes(block.at, &[DRIVE_C + 1]);
        call.poke_word(at(field::BLOCK), 0);
        call.poke_word(at(field::RECORD_SIZE), USUAL_RECORD_SIZE);
        call.poke_bytes(at(field::FILE_SIZE), &self.files.size(handle)?.to_le_bytes());
        call.poke_bytes(at(field::DATE_AND_TIME), &STAMP.rotate_left(16).to_le_bytes());
        call.poke_word(at(field::HANDLE), handle);
        Ok(())
    }

    /// Puts the drive and a directory entry in the transfer area, extended if the block is.
    fn search_by_block(&mut self, call: &mut Call, block: Block) -> Result {
        let state = block.at.plus(field::BLOCK);
        if call.ah() == 0x11 {
            let (pattern, wanted) = (block.name(call, field::NAME)?, block.attributes.unwrap_or(0));
            let results = matching(&self.drive, &self.drive.current, &pattern, wanted);
            self.searches.begin(call, state, results);
        }
        let (name, entry) = self.searches.next(call, state)?;
        let mut found = block.attributes.map_or(vec![], |it| vec![EXTENDED, 0, 0, 0, 0, 0, it]);
        found.push(DRIVE_C + 1);
        match name.starts_with('.') {
            true => found.extend(format!("{name:11}").bytes()),
            false => found.extend(names::padded(name.as_bytes())),
        }
        found.push(attributes(*entry));
        found.extend([&[0; 10][..], &STAMP.to_le_bytes(), &[0; 2]].concat());
        found.extend(entry.size().to_le_bytes());
        call.poke_bytes(self.transfer_area, &found);
        Ok(())
    }

    fn remove_by_block(&mut self, call: &mut Call, block: Block) -> Result {
        let files = self.files_of(call, block)?;
        files.iter().try_for_each(|(name, _)| self.drive.remove(&self.beside(name)?))
    }

    /// A `?` in the new name keeps the old name's character.
    fn rename_by_block(&mut self, call: &mut Call, block: Block) -> Result {
        let pattern = block.name(call, field::NEW_NAME)?;
        for (name, _) in self.files_of(call, block)? {
            let old = names::padded(name.as_bytes());
            let new = std::array::from_fn(|n| if pattern[n] == b'?' { old[n] } else { pattern[n] });
            self.drive.rename(&self.beside(&name)?, &self.beside(&names::unpadded(&new))?)?;
        }
        Ok(())
    }

    /// Reads or writes the next record (14h, 15h), a chosen one (21h, 22h) or several (27h, 28h).
    fn transfer_records(&mut self, call: &mut Call, block: Block) -> Result<u8> {
        let (function, size) = (call.ah(), usize::from(block.record_size(call)));
        let (in_turn, several) = (function <= 0x15, function >= 0x27);
        let first = if in_turn { block.record(call) } else { block.random_record(call) };
        let wanted = size * if several { usize::from(call.word(CX)) } else { 1 };
        let handle = call.peek_word(block.at.plus(field::HANDLE));
        self.files.set_position(handle, first.saturating_mul(size as u32))?;

        let fits = usize::from(self.transfer_area.offset) + wanted <= 0x1_0000;
        let moved = if !fits {
            0
        } else if matches!(function, 0x14 | 0x21 | 0x27) {
            let mut bytes = self.read_from(handle, wanted)?;
            let read = bytes.len();
            bytes.resize(read.next_multiple_of(size), 0);
            call.poke_bytes(self.transfer_area, &bytes);
            read
        } else {
            let bytes = call.peek_bytes(self.transfer_area, wanted);
            let written = self.write_to(handle, &bytes)?;
            let file_size = self.files.size(handle)?;
            call.poke_bytes(block.at.plus(field::FILE_SIZE), &file_size.to_le_bytes());
            written
        };

        let records = moved.div_ceil(size) as u32;
        let next = first.wrapping_add(records);
        block.set_record(call, if in_turn || several { next } else { first });
        if several {
            block.set_random_record(call, next);
            call.set_words([(CX, records as u16)]);
        }
        Ok(match moved {
            _ if !fits => status::PAST_THE_SEGMENT,
            _ if moved == wanted => status::DONE,
            _ if moved % size != 0 => status::PART_OF_A_RECORD,
            _ => status::NO_MORE,
        })
    }
}

/// Bits of AL for function 29h. Those that keep a part do so only if the text has none.
mod parsing {
    pub const SKIPS_A_SEPARATOR: u8 = 1;
    pub const KEEPS_DRIVE: u8 = 2;
    pub const KEEPS_STEM: u8 = 4;
    pub const KEEPS_EXTENSION: u8 = 8;
}

/// Fills in the drive and name of the block at `at` from the start of `text`, and gives the rest.
pub fn parse<'a>(call: &mut Call, text: &'a [u8], at: FarAddress, options: u8) -> &'a [u8] {
    let text = match text.trim_ascii_start() {
        [b':' | b';' | b',' | b'=' | b'+', rest @ ..]
            if options & parsing::SKIPS_A_SEPARATOR != 0 =>
        {
            rest.trim_ascii_start()
        }
        text => text,
    };
    let (drive, text) = match text {
        [letter, b':', rest @ ..] if letter.is_ascii_alphabetic() => (letter & 0x1F, rest),
        _ => (0, text),
    };
    let length = |text: &[u8]| {
        text.iter().take_while(|byte| **byte > b' ' && !b"\"+,./:;<=>[\\]|".contains(byte)).count()
    };
    let stem = length(text);
    let extension = text[stem..].strip_prefix(b".").map_or(0, |rest| 1 + length(rest));
    let (name, rest) = text.split_at(stem + extension);
    let name = names::padded(name);
    for (offset, part, is_given, keeps) in [
        (0, &[drive][..], drive != 0, parsing::KEEPS_DRIVE),
        (field::NAME, &name[..8], stem > 0, parsing::KEEPS_STEM),
        (field::NAME + 8, &name[8..], extension > 0, parsing::KEEPS_EXTENSION),
    ] {
        if is_given || options & keeps == 0 {
            call.poke_bytes(at.plus(offset), part);
        }
    }
    call.poke_bytes(at.plus(field::BLOCK), &[0; 4]);
    rest
}

/// Function 29h: parses the name at DS:SI into the block at ES:DI, and says if it has wildcards.
pub fn parse_name(call: &mut Call) {
    let (line, at) = (call.peek_until(call.far(DS, SI), b'\r', LONGEST_PATH), call.far(ES, DI));
    let parsed = &line[..line.len() - parse(call, &line, at, call.al()).len()];
    call.set_words([(SI, call.word(SI).wrapping_add(parsed.len() as u16))]);
    let is_wild = parsed.contains(&b'?') || parsed.contains(&b'*');
    let drive = check_drive(call.peek_byte(at));
    call.set_byte(AX, drive.map_or(status::FAILED, |()| is_wild.into()));
}
