//! Handles, and the functions that take one.

use std::cell::Cell;
use std::path::Path;
use std::rc::Rc;

use retrace_machine::FarAddress;

use super::drive::File;
use super::error::{Error, Result};
use super::{Dos, directory};
use crate::call::Call;
use crate::cpu::registers::{AX, BX, CX, DS, DX, SI};

const MOST_HANDLES: usize = 255;

#[derive(Clone)]
enum Target {
    Console,
    /// NUL, and the serial and printer ports, which have nothing on them.
    Nothing,
    /// Copies of a handle share its position.
    File {
        file: File,
        position: Rc<Cell<u32>>,
        writable: bool,
    },
}

#[derive(Clone)]
struct Handle {
    target: Target,
    /// The PSP of the program that opened it.
    owner: u16,
}

pub struct Files(Vec<Option<Handle>>);

/// Standard input, output and error, the serial port and the printer.
impl Default for Files {
    fn default() -> Files {
        let targets =
            [Target::Console, Target::Console, Target::Console, Target::Nothing, Target::Nothing];
        let mut handles = Vec::from(targets.map(|target| Some(Handle { target, owner: 0 })));
        handles.resize(MOST_HANDLES, None);
        Files(handles)
    }
}

impl Files {
    fn slot(&mut self, number: u16) -> Result<&mut Option<Handle>> {
        self.0.get_mut(usize::from(number)).ok_or(Error::InvalidHandle)
    }

    fn get(&mut self, number: u16) -> Result<Handle> {
        self.slot(number)?.clone().ok_or(Error::InvalidHandle)
    }

    fn add(&mut self, handle: Handle) -> Result<u16> {
        let number = self.0.iter().position(Option::is_none).ok_or(Error::TooManyOpenFiles)?;
        self.0[number] = Some(handle);
        Ok(number as u16)
    }

    pub fn close_all(&mut self, owner: u16) {
        self.0.iter_mut().for_each(|slot| _ = slot.take_if(|handle| handle.owner == owner));
    }

    /// The size of an open file. A device has none.
    pub fn size(&mut self, number: u16) -> Result<u32> {
        Ok(match self.get(number)?.target {
            Target::File { file, .. } => file.borrow().bytes.len() as u32,
            Target::Console | Target::Nothing => 0,
        })
    }

    pub fn set_position(&mut self, number: u16, to: u32) -> Result {
        if let Target::File { position, .. } = self.get(number)?.target {
            position.set(to);
        }
        Ok(())
    }

    pub fn is_console(&mut self, number: u16) -> bool {
        self.get(number).is_ok_and(|handle| matches!(handle.target, Target::Console))
    }
}

/// What opening does, by whether the file is there.
#[derive(Clone, Copy)]
pub struct Opening {
    pub opens: bool,
    pub truncates: bool,
    pub creates: bool,
}

impl Opening {
    pub const EXISTING: Opening = Opening { opens: true, truncates: false, creates: false };
    pub const EMPTY: Opening = Opening { opens: false, truncates: true, creates: true };
    pub const NEW: Opening = Opening { opens: false, truncates: false, creates: true };
}

impl Dos {
    /// Opens the file named at `name` and puts its handle in AX. Says whether the file was there.
    pub(super) fn open(
        &mut self,
        call: &mut Call,
        name: FarAddress,
        opening: Opening,
        writable: bool,
    ) -> Result<bool> {
        let path = self.path(call, name)?;
        let existed = self.drive.entry(&path).is_some();
        call.set_words([(AX, self.open_path(&path, opening, writable)?)]);
        Ok(existed)
    }

    /// Opens a file or a device, and gives its handle.
    pub(super) fn open_path(
        &mut self,
        path: &Path,
        opening: Opening,
        writable: bool,
    ) -> Result<u16> {
        let exists = self.drive.entry(path).is_some();
        let as_file = |file| Target::File { file, position: Rc::default(), writable };
        let target =
            match path.file_stem().unwrap_or_default().to_ascii_uppercase().as_encoded_bytes() {
                b"CON" => Target::Console,
                b"NUL"
                | b"AUX"
                | b"PRN"
                | [b'C', b'O', b'M', b'1'..=b'4']
                | [b'L', b'P', b'T', b'1'..=b'3'] => Target::Nothing,
                _ if exists && opening.truncates || !exists && opening.creates => {
                    as_file(self.drive.create(path)?)
                }
                _ if exists && !opening.opens => return Err(Error::FileExists),
                _ => as_file(self.drive.open(path)?),
            };
        self.files.add(Handle { target, owner: self.processes.psp })
    }

    /// Function 6Ch, which says in CX whether it opened, made or emptied the file.
    pub(super) fn open_extended(&mut self, call: &mut Call) -> Result {
        let action = call.word(DX);
        let opening = Opening {
            opens: action & 0xF == 1,
            truncates: action & 0xF == 2,
            creates: action & 0x10 != 0,
        };
        let existed = self.open(call, call.far(DS, SI), opening, call.word(BX) & 3 != 0)?;
        call.set_words([(CX, if existed { 1 + 2 * u16::from(opening.truncates) } else { 2 })]);
        Ok(())
    }

    pub(super) fn close(&mut self, handle: u16) -> Result {
        self.files.slot(handle)?.take().ok_or(Error::InvalidHandle)?;
        self.drive.flush();
        Ok(())
    }

    pub(super) fn duplicate(&mut self, call: &mut Call) -> Result {
        let handle = Handle { owner: self.processes.psp, ..self.files.get(call.word(BX))? };
        call.set_words([(AX, self.files.add(handle)?)]);
        Ok(())
    }

    pub(super) fn redirect(&mut self, call: &Call) -> Result {
        *self.files.slot(call.word(CX))? = Some(self.files.get(call.word(BX))?);
        Ok(())
    }

    pub(super) fn read(&mut self, call: &mut Call) -> Result {
        let bytes = self.read_from(call.word(BX), call.word(CX).into())?;
        call.poke_bytes(call.far(DS, DX), &bytes);
        call.set_words([(AX, bytes.len() as u16)]);
        Ok(())
    }

    /// From the console, this takes what is left of a line that has been typed.
    pub(super) fn read_from(&mut self, handle: u16, wanted: usize) -> Result<Vec<u8>> {
        Ok(match self.files.get(handle)?.target {
            Target::Console => self.console.take_typed(wanted),
            Target::Nothing => Vec::new(),
            Target::File { file, position, .. } => {
                let contents = file.borrow();
                let rest = contents.bytes.get(position.get() as usize..).unwrap_or_default();
                let bytes = rest[..wanted.min(rest.len())].to_vec();
                position.set(position.get() + bytes.len() as u32);
                bytes
            }
        })
    }

    pub(super) fn write(&mut self, call: &mut Call) -> Result {
        let bytes = call.peek_bytes(call.far(DS, DX), call.word(CX).into());
        let written = self.write_to(call.word(BX), &bytes)?;
        call.set_words([(AX, written as u16)]);
        Ok(())
    }

    /// Says how many bytes were written: none if the disk is full. Writing none cuts a file short.
    pub(super) fn write_to(&mut self, handle: u16, bytes: &[u8]) -> Result<usize> {
        match self.files.get(handle)?.target {
            Target::Console => self.console.print(bytes),
            Target::Nothing => {}
            Target::File { writable: false, .. } => return Err(Error::AccessDenied),
            Target::File { file, position, .. } => {
                let (mut contents, start) = (file.borrow_mut(), position.get() as usize);
                let length = if bytes.is_empty() {
                    start
                } else {
                    contents.bytes.len().max(start + bytes.len())
                };
                if !self.drive.set_length(&mut contents, length) {
                    return Ok(0);
                }
                contents.bytes[start..][..bytes.len()].copy_from_slice(bytes);
                position.set((start + bytes.len()) as u32);
            }
        }
        Ok(bytes.len())
    }

    pub(super) fn seek(&mut self, call: &mut Call) -> Result {
        let mut reached = 0;
        if let Target::File { file, position, .. } = self.files.get(call.word(BX))?.target {
            let origins = [0, position.get(), file.borrow().bytes.len() as u32];
            reached = origins
                .get(usize::from(call.al()))
                .ok_or(Error::InvalidFunction)?
                .wrapping_add(call.long(CX, DX));
            position.set(reached);
        }
        call.set_long(DX, AX, reached);
        Ok(())
    }

    /// Function 44h.
    pub(super) fn control_device(&mut self, call: &mut Call) -> Result {
        let target = self.files.get(call.word(BX)).map(|handle| handle.target);
        match call.al() {
            0x00 => {
                let information = match target? {
                    Target::Console => 0x80D3,
                    Target::Nothing => 0x8084,
                    Target::File { .. } => directory::DRIVE_C.into(),
                };
                call.set_words([(AX, information), (DX, information)]);
            }
            0x01 => _ = target?,
            0x06 => {
                let is_ready = match target? {
                    Target::Console => self.console.has_character(call.machine),
                    Target::Nothing => false,
                    Target::File { file, position, .. } => {
                        (position.get() as usize) < file.borrow().bytes.len()
                    }
                };
                call.set_byte(AX, if is_ready { 0xFF } else { 0 });
            }
            0x07 => call.set_byte(AX, 0xFF),
            0x08 => call.set_words([(AX, 1)]), // The disk is fixed,
            0x09 | 0x0A => call.set_words([(DX, 0)]), // and local.
            _ => return Err(Error::InvalidFunction),
        }
        Ok(())
    }

    /// Function 57h. Every file has one date, so that runs repeat, and setting it does nothing.
    pub(super) fn file_time(&mut self, call: &mut Call) -> Result {
        self.files.get(call.word(BX))?;
        if call.al() == 0 {
            call.set_long(DX, CX, directory::STAMP);
        }
        Ok(())
    }
}
