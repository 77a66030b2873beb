//! DOS 5.0, as much of it as programs use: the console, files, memory and processes.
//!
//! Not modelled: batch files and COMMAND.COM, device drivers, and Ctrl+C.

mod arena;
mod console;
mod directory;
mod drive;
mod error;
mod fcb;
mod files;
mod image;
mod names;
mod process;
mod search;

use retrace_machine::{FarAddress, Wait};

use crate::bios::clock;
use crate::call::{Call, Reply, vector_address};
use crate::cpu::flags;
use crate::cpu::registers::{AX, BX, CX, DS, DX, ES};
use console::Console;
use directory::DRIVE_C;
pub use drive::{CAPACITY, Drive};
use error::{Error, Result};
use files::{Files, Opening};
pub use image::Image;
use process::Processes;
pub use process::{Command, LONGEST_TAIL};
use search::Searches;

/// A byte that is not zero while DOS is busy. It never is when a program can look.
const BUSY_FLAG: FarAddress = FarAddress::new(0x0070, 0x0001);
/// The table that function 52h gives. The word before it is the start of the arena.
const LIST_OF_LISTS: FarAddress = FarAddress::new(0x0070, 0x0026);
const STANDARD_OUTPUT: u16 = 1;
/// The major version in the low byte.
const VERSION: u16 = 0x0005;
/// The United States: the date order, the currency, and the separators.
const COUNTRY: &[u8] = b"\0\0$\0\0\0\0,\0.\0-\0:\0\0\x02\0";

pub struct Dos {
    pub console: Console,
    pub drive: Drive,
    pub processes: Processes,
    files: Files,
    searches: Searches,
    /// Where searches put what they find, and where file control blocks read and write.
    transfer_area: FarAddress,
    last_error: Option<Error>,
}

impl Dos {
    /// A DOS that will run these programs, one after another.
    pub fn new(drive: Drive, commands: Vec<Command>) -> Dos {
        let mut processes = Processes::default();
        processes.queue = commands.into();
        Dos {
            console: Console::default(),
            drive,
            processes,
            files: Files::default(),
            searches: Searches::default(),
            transfer_area: FarAddress::default(),
            last_error: None,
        }
    }

    /// Sets up memory and starts the first program.
    pub fn boot(&mut self, call: &mut Call) -> Reply {
        arena::install(call);
        call.poke_word(LIST_OF_LISTS.plus(2u16.wrapping_neg()), arena::FIRST);
        self.run_next(call)
    }

    /// Serves a vector, if it is one of DOS's.
    pub fn serve(&mut self, vector: u8, call: &mut Call) -> Option<Reply> {
        Some(match vector {
            // Games that can also boot from a disk end by restarting the PC.
            0x18 | 0x19 | 0x20 | 0x22 => self.terminate(call, 0, None),
            0x21 => self.function(call),
            0x27 => self.terminate(call, 0, Some(call.word(DX).div_ceil(16))),
            0x29 => {
                self.console.print(&[call.al()]);
                Reply::Done
            }
            // Registers that come back unchanged say that XMS, DPMI, Windows and the rest are absent.
            0x2F => Reply::Done,
            _ => return None,
        })
    }

    /// INT 21h.
    fn function(&mut self, call: &mut Call) -> Reply {
        match call.ah() {
            0x00 => return self.terminate(call, 0, None),
            0x01..=0x0C => return self.character_function(call),
            0x0D => self.drive.flush(),
            0x0E => call.set_byte(AX, DRIVE_C + 1),
            0x0F..=0x17 | 0x21..=0x24 | 0x27 | 0x28 => self.block_function(call),
            0x19 => call.set_byte(AX, DRIVE_C),
            0x1A => self.transfer_area = call.far(DS, DX),
            0x25 => call.poke_far(vector_address(call.al()), call.far(DS, DX)),
            0x29 => fcb::parse_name(call),
            0x2A => {
                call.set_words([(CX, clock::YEAR), (DX, clock::MONTH_AND_DAY)]);
                call.set_byte(AX, clock::WEEKDAY);
            }
            0x2B => call.set_byte(AX, 0xFF), // The date cannot be set, which also says that DESQview is absent.
            0x2C => {
                call.set_long(CX, DX, u32::from_be_bytes(clock::time(call.machine)));
                return Reply::Looked(Wait::Timer);
            }
            0x2D => {
                clock::set_time(call, call.long(CX, DX).to_be_bytes());
                call.set_byte(AX, 0);
            }
            0x2E => {}
            0x2F => call.set_far(ES, BX, self.transfer_area),
            0x30 => call.set_words([(AX, VERSION), (BX, 0xFF00), (CX, 0)]),
            0x31 => return self.terminate(call, call.al(), Some(call.word(DX))),
            0x33 => match call.al() {
                0x00 | 0x02 => call.set_byte(DX, 0), // Checking for Ctrl+C is off.
                0x05 => call.set_byte(DX, DRIVE_C + 1),
                0x06 => call.set_words([(BX, VERSION), (DX, 0)]),
                _ => {}
            },
            0x34 => call.set_far(ES, BX, BUSY_FLAG),
            0x35 => {
                let handler = call.peek_far(vector_address(call.al()));
                call.set_far(ES, BX, handler);
            }
            0x36 => self.free_space(call),
            0x37 => call.set_words([(AX, 0x3700), (DX, b'/'.into())]),
            0x3F if call.word(CX) > 0
                && self.files.is_console(call.word(BX))
                && !self.console.has_typed(call.machine) =>
            {
                return Reply::AwaitKey;
            }
            // When this succeeds the stack is another program's, so it sets the carry itself.
            0x4B => {
                return self
                    .execute(call)
                    .map_or_else(|error| self.fail(call, error), |()| Reply::Done);
            }
            0x4C => return self.terminate(call, call.al(), None),
            0x4D => call.set_words([(AX, std::mem::take(&mut self.processes.exit_status))]),
            0x50 => self.processes.psp = call.word(BX),
            0x51 | 0x62 => call.set_words([(BX, self.processes.psp)]),
            0x52 => call.set_far(ES, BX, LIST_OF_LISTS),
            0x54 => call.set_byte(AX, 0),
            0x59 => call.set_words([
                (AX, self.last_error.map_or(0, |error| error as u16)),
                (BX, 0x0D03),
                (CX, 0x0100),
            ]),
            0x63 => call.set_byte(AX, 0xFF), // There are no double-byte characters.
            _ => return self.fallible_function(call),
        }
        Reply::Done
    }

    /// The functions that report failure in the carry flag.
    fn fallible_function(&mut self, call: &mut Call) -> Reply {
        let name = call.far(DS, DX);
        let result = match call.ah() {
            0x38 => {
                call.poke_bytes(name, COUNTRY);
                call.set_words([(AX, 1), (BX, 1)]);
                Ok(())
            }
            0x39..=0x3B | 0x41 | 0x43 | 0x56 => self.on_path(call),
            0x3C => self.open(call, name, Opening::EMPTY, true).map(drop),
            0x3D => self.open(call, name, Opening::EXISTING, call.al() & 3 != 0).map(drop),
            0x3E => self.close(call.word(BX)),
            0x3F => self.read(call),
            0x40 => self.write(call),
            0x42 => self.seek(call),
            0x44 => self.control_device(call),
            0x45 => self.duplicate(call),
            0x46 => self.redirect(call),
            0x47 => self.current_directory(call),
            0x48 => self.allocate(call),
            0x49 => arena::free(call, call.word(ES)),
            0x4A => resize(call),
            0x4E => self.find_first(call),
            0x4F => self.find_next(call),
            0x57 => self.file_time(call),
            // Memory is always given out first fit, and there is no upper memory.
            0x58 => {
                call.set_words([(AX, 0)]);
                Ok(())
            }
            0x5B => self.open(call, name, Opening::NEW, true).map(drop),
            0x60 => self.full_name(call),
            0x67 => Ok(()),
            0x68 => {
                self.drive.flush();
                Ok(())
            }
            0x6C => self.open_extended(call),
            // DOS 5 has no long names, and this is how it says so.
            0x71 => {
                call.set_byte(AX, 0);
                call.set_carry(true);
                return Reply::Done;
            }
            _ => Err(Error::InvalidFunction),
        };
        call.set_carry(false);
        result.map_or_else(|error| self.fail(call, error), |()| Reply::Done)
    }

    fn fail(&mut self, call: &mut Call, error: Error) -> Reply {
        self.last_error = Some(error);
        call.set_words([(AX, error as u16)]);
        call.set_carry(true);
        if error == Error::InvalidFunction { Reply::Unknown } else { Reply::Done }
    }

    /// If there is not room, BX says how much there is.
    fn allocate(&self, call: &mut Call) -> Result {
        let (wanted, largest) = (call.word(BX), arena::largest(call)?);
        call.set_words([(BX, wanted.min(largest))]);
        let segment = arena::allocate(call, self.processes.psp, wanted)?;
        call.set_words([(AX, segment)]);
        Ok(())
    }

    fn print(&mut self, bytes: &[u8]) {
        // These functions have no way to say that standard output is closed.
        _ = self.write_to(STANDARD_OUTPUT, bytes);
    }

    /// Functions 01h to 0Ch.
    fn character_function(&mut self, call: &mut Call) -> Reply {
        match call.ah() {
            function @ (0x01 | 0x07 | 0x08) => {
                let Some(character) = self.console.character(call.machine) else {
                    return Reply::AwaitKey;
                };
                if function == 0x01 {
                    self.print(&[character]);
                }
                call.set_byte(AX, character);
            }
            0x06 if call.byte(DX) == 0xFF => {
                let character = self.console.character(call.machine);
                call.set_byte(AX, character.unwrap_or(0));
                call.set_flag(flags::ZERO, character.is_none());
                return if character.is_none() { Reply::Looked(Wait::Key) } else { Reply::Done };
            }
            0x02 | 0x06 => {
                self.print(&[call.byte(DX)]);
                call.set_byte(AX, call.byte(DX));
            }
            0x09 => {
                let text = call.peek_until(call.far(DS, DX), b'$', u16::MAX);
                if !text.is_empty() {
                    self.print(&text);
                }
                call.set_byte(AX, b'$');
            }
            0x0A => {
                let buffer = call.far(DS, DX);
                let Some(room) = call.peek_byte(buffer).checked_sub(1) else { return Reply::Done };
                let Some(line) = self.console.line(call.machine, room.into()) else {
                    return Reply::AwaitKey;
                };
                call.poke_bytes(buffer.plus(1), &[&[line.len() as u8][..], &line, b"\r"].concat());
            }
            0x0B => {
                call.set_byte(AX, if self.console.has_character(call.machine) { 0xFF } else { 0 });
                return Reply::Looked(Wait::Key);
            }
            0x0C => {
                self.console.discard_keys(call.machine);
                if matches!(call.al(), 0x01 | 0x06..=0x08 | 0x0A) {
                    // If that function has to wait, it is what is called again.
                    call.set_ah(call.al());
                    return self.character_function(call);
                }
            }
            _ => {} // The serial port and the printer.
        }
        Reply::Done
    }
}

/// If there is not room, BX says how much there is.
fn resize(call: &mut Call) -> Result {
    let (segment, wanted) = (call.word(ES), call.word(BX));
    let size = arena::resize(call, segment, wanted)?;
    call.set_words([(AX, segment), (BX, size)]);
    if size == wanted { Ok(()) } else { Err(Error::OutOfMemory) }
}
