//! Starting and ending programs.

use std::collections::VecDeque;

use retrace_machine::FarAddress;

use super::error::{Error, Result};
use super::image::{Image, PSP_SIZE};
use super::{Dos, arena, fcb};
use crate::call::{Call, Reply, vector_address};
use crate::cpu::flags;
use crate::cpu::registers::{AX, BP, BX, CX, DI, DS, DX, ES, SI, SP, SS, Values};

/// The longest command line that a PSP holds.
pub const LONGEST_TAIL: usize = 126;
const ENVIRONMENT: &[u8] = b"COMSPEC=C:\\COMMAND.COM\0PATH=C:\\\0";
const LARGEST_ENVIRONMENT: usize = 0x8000;
/// An owner for memory that is about to be a program's.
const DOS_ITSELF: u16 = 8;

/// The fields of a program segment prefix.
mod psp {
    pub const MEMORY_END: u16 = 0x02;
    /// The vectors 22h to 24h as the program found them.
    pub const SAVED_VECTORS: u16 = 0x0A;
    pub const PARENT: u16 = 0x16;
    pub const HANDLES: u16 = 0x18;
    pub const ENVIRONMENT: u16 = 0x2C;
    pub const HANDLE_COUNT: u16 = 0x32;
    pub const HANDLE_TABLE: u16 = 0x34;
    pub const DISPATCHER: u16 = 0x50;
    pub const FILE_BLOCKS: [u16; 2] = [0x5C, 0x6C];
    pub const TAIL: u16 = 0x80;
}

/// A program that is waiting its turn.
pub struct Command {
    pub image: Image,
    /// From the root of the drive.
    pub name: String,
    /// The arguments, each with a space before it.
    pub tail: Vec<u8>,
}

/// A program that has started another, and goes on when that ends.
struct Parent {
    psp: u16,
    registers: Values,
    ip: u16,
    transfer_area: FarAddress,
}

#[derive(Default)]
pub struct Processes {
    pub queue: VecDeque<Command>,
    parents: Vec<Parent>,
    /// The running program's PSP.
    pub psp: u16,
    /// The last exit code, with 3 in the high byte if the program stayed resident.
    pub exit_status: u16,
    /// The segment at which the last program of the queue was put.
    pub origin: Option<u16>,
}

impl Dos {
    /// Starts the next program of the queue, or says that all have ended.
    pub(super) fn run_next(&mut self, call: &mut Call) -> Reply {
        let Some(command) = self.processes.queue.pop_front() else {
            return Reply::Exit(self.processes.exit_status as u8);
        };
        call.cpu.forget_calls(call.machine);
        if self.start(call, &command, ENVIRONMENT).is_err() {
            let cause =
                format!("there is not enough conventional memory left to load {}", command.name);
            return Reply::Stop { cause, remedy: "load fewer resident programs before it" };
        }
        self.processes.origin = Some(self.processes.psp + PSP_SIZE);
        Reply::Done
    }

    fn start(&mut self, call: &mut Call, command: &Command, variables: &[u8]) -> Result {
        let Command { image, name, tail } = command;
        let environment = [variables, b"\0\x01\0C:\\", name.as_bytes(), b"\0"].concat();
        let environment_at =
            arena::allocate(call, DOS_ITSELF, environment.len().div_ceil(16) as u16)?;
        let size = arena::largest(call)?.clamp(image.needs, image.wants);
        let psp = arena::allocate(call, DOS_ITSELF, size)
            .inspect_err(|_| _ = arena::free(call, environment_at))?;
        arena::set_owner(call, environment_at, psp)?;
        arena::set_owner(call, psp, psp)?;
        call.poke_bytes(FarAddress::new(environment_at, 0), &environment);

        let parent = if self.processes.parents.is_empty() { psp } else { self.processes.psp };
        write_psp(
            call,
            psp,
            [
                (psp::MEMORY_END, psp + size),
                (psp::PARENT, parent),
                (psp::ENVIRONMENT, environment_at),
            ],
            tail,
        );
        self.processes.psp = psp;
        self.transfer_area = FarAddress::new(psp, psp::TAIL);

        let origin = psp + PSP_SIZE;
        image.place(call, origin, origin);
        let [entry, stack] = match image.start {
            Some(start) => {
                start.map(|at| FarAddress::new(at.segment.wrapping_add(origin), at.offset))
            }
            None => {
                let stack = FarAddress::new(psp, (size.min(0x1000) << 4).wrapping_sub(2));
                call.poke_word(stack, 0); // So that RET reaches the INT 20h at the start of the PSP.
                [FarAddress::new(psp, 0x100), stack]
            }
        };
        // What MS-DOS happens to leave in the registers. Small intros depend on every one.
        call.cpu.registers.set_values(Values::default());
        call.set_words([
            (CX, 0x00FF),
            (DX, psp),
            (SI, entry.offset),
            (DI, stack.offset),
            (BP, 0x091C),
            (DS, psp),
            (ES, psp),
        ]);
        call.set_far(SS, SP, stack);
        call.cpu.go_to(entry);
        call.cpu.set_flags_word(flags::PRIVILEGE | flags::INTERRUPT);
        Ok(())
    }

    /// Function 4Bh: runs a program, or loads an overlay.
    pub(super) fn execute(&mut self, call: &mut Call) -> Result {
        let (path, block) = (self.path(call, call.far(DS, DX))?, call.far(ES, BX));
        let image =
            Image::parse(&self.drive.open(&path)?.borrow().bytes).or(Err(Error::InvalidFormat))?;
        match call.al() {
            0x00 => {
                let inherited =
                    call.peek_word(FarAddress::new(self.processes.psp, psp::ENVIRONMENT));
                let given = call.peek_word(block);
                let variables = variables(call, if given == 0 { inherited } else { given });
                let tail_at = call.peek_far(block.plus(2));
                let length = call.peek_byte(tail_at).min(LONGEST_TAIL as u8);
                let command = Command {
                    image,
                    name: super::names::for_dos(&path),
                    tail: call.peek_bytes(tail_at.plus(1), length.into()),
                };

                call.set_carry(false);
                let registers = call.cpu.registers.values();
                self.processes.parents.push(Parent {
                    psp: self.processes.psp,
                    registers,
                    ip: call.cpu.ip,
                    transfer_area: self.transfer_area,
                });
                self.start(call, &command, &variables)
                    .inspect_err(|_| _ = self.processes.parents.pop())
            }
            0x03 => {
                let (segment, relocation) = (call.peek_word(block), call.peek_word(block.plus(2)));
                image.place(call, segment, relocation);
                call.set_carry(false);
                Ok(())
            }
            _ => Err(Error::InvalidFunction),
        }
    }

    /// Ends the running program. If it stays resident, it keeps that many paragraphs.
    pub(super) fn terminate(&mut self, call: &mut Call, code: u8, resident: Option<u16>) -> Reply {
        let psp = self.processes.psp;
        let vectors = call.peek_bytes(FarAddress::new(psp, psp::SAVED_VECTORS), 12);
        call.poke_bytes(vector_address(0x22), &vectors);
        // A program that has trampled the arena may still end. The next to be loaded finds out.
        if let Some(size) = resident {
            _ = arena::resize(call, psp, size.max(6));
        } else {
            _ = arena::free_all(call, psp);
            self.files.close_all(psp);
        }
        self.drive.flush();
        self.processes.exit_status =
            u16::from_be_bytes([if resident.is_some() { 3 } else { 0 }, code]);

        let Some(parent) = self.processes.parents.pop() else { return self.run_next(call) };
        (self.processes.psp, self.transfer_area) = (parent.psp, parent.transfer_area);
        call.cpu.registers.set_values(parent.registers);
        call.cpu.ip = parent.ip;
        call.set_words([(AX, 0)]);
        Reply::Done
    }
}

/// The variables of the environment at `segment`, each with the zero that ends it.
fn variables(call: &mut Call, segment: u16) -> Vec<u8> {
    let mut all = Vec::new();
    while all.len() < LARGEST_ENVIRONMENT {
        let variable = call.peek_until(FarAddress::new(segment, all.len() as u16), 0, 0x1000);
        if variable.is_empty() {
            break;
        }
        all.extend(variable.into_iter().chain([0]));
    }
    all
}

fn write_psp(call: &mut Call, segment: u16, words: [(u16, u16); 3], tail: &[u8]) {
    let at = |offset| FarAddress::new(segment, offset);
    call.poke_bytes(at(0), &[0; 0x100]);
    call.poke_bytes(at(0), &[0xCD, 0x20]); // int 20h
    call.poke_bytes(at(psp::DISPATCHER), &[0xCD, 0x21, 0xCB]); // int 21h / retf
    words.into_iter().for_each(|(offset, value)| call.poke_word(at(offset), value));
    let vectors = call.peek_bytes(vector_address(0x22), 12);
    call.poke_bytes(at(psp::SAVED_VECTORS), &vectors);
    call.poke_bytes(at(psp::HANDLES), &[&[1, 1, 1, 0, 2][..], &[0xFF; 15]].concat());
    call.poke_word(at(psp::HANDLE_COUNT), 20);
    call.poke_far(at(psp::HANDLE_TABLE), at(psp::HANDLES));
    let mut arguments = tail.split(u8::is_ascii_whitespace).filter(|argument| !argument.is_empty());
    for block in psp::FILE_BLOCKS {
        fcb::parse(call, arguments.next().unwrap_or_default(), at(block), 0);
    }
    call.poke_bytes(at(psp::TAIL), &[&[tail.len() as u8], tail, b"\r"].concat());
}
