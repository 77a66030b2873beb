//! A DOS program as a guest.

use std::collections::BTreeSet;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use retrace_machine::{
    Failure, FarAddress, Guest, Machine, Mark, Nanos, Site, SiteInfo, Status, Wait,
};

use crate::bios::{Bios, rom};
use crate::call::{Call, Reply};
use crate::cpu::{Board, Exit, Interpreter};
use crate::disassembly;
use crate::dos::{CAPACITY, Command, Dos, Drive, Image, LONGEST_TAIL};
use crate::symbols::Symbols;

/// The clocks of a service's own code, besides its INT and IRET.
const SERVICE_CYCLES: u32 = 60;
const DEBUG_TRAP: u8 = 1;

/// How to run a [`Program`].
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Its command line.
    pub arguments: Vec<String>,
    /// Whether what it writes goes to its folder. If not, it goes to an overlay in memory.
    pub write: bool,
    /// Programs to run first, which may stay resident.
    pub residents: Vec<PathBuf>,
}

/// Why a [`Program`] could not be loaded.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each message says what its variant means")]
pub enum LoadError {
    #[error("cannot read {}: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error(
        "{name} is not a program that DOS can load: {cause}; check that it is a whole .COM or .EXE file"
    )]
    Malformed { name: String, cause: String },
    #[error("the arguments come to {0} characters, and DOS takes {LONGEST_TAIL}; shorten them")]
    LongArguments(usize),
}

/// A .COM or .EXE program, with the CPU, BIOS and DOS that it runs on.
pub struct Program {
    interpreter: Interpreter,
    bios: Bios,
    dos: Dos,
    symbols: Symbols,
    booted: bool,
    /// What the CPU is halted for, if it is.
    halted: Option<Wait>,
    /// An exit that waits for the last of the output to be drawn.
    exit_code: Option<u8>,
    /// The vector and function of each service that was called and is missing.
    unknown: BTreeSet<(u8, u8)>,
    is_stub: bool,
}

fn command(name: &str, file: &[u8], arguments: &[String]) -> Result<Command, LoadError> {
    let image = Image::parse(file)
        .map_err(|cause| LoadError::Malformed { name: name.into(), cause: cause.to_string() })?;
    let tail: Vec<u8> =
        arguments.iter().flat_map(|argument| format!(" {argument}").into_bytes()).collect();
    if tail.len() > LONGEST_TAIL {
        return Err(LoadError::LongArguments(tail.len()));
    }
    Ok(Command { image, name: name.to_ascii_uppercase(), tail })
}

fn read_command(path: &Path, arguments: &[String]) -> Result<Command, LoadError> {
    let mut file = Vec::new();
    std::fs::File::open(path)
        .and_then(|open| open.take(CAPACITY as u64).read_to_end(&mut file))
        .map_err(|cause| LoadError::Unreadable { path: path.into(), cause })?;
    command(&path.file_name().unwrap_or_default().to_string_lossy(), &file, arguments)
}

impl Program {
    /// Loads a program, with its folder as drive C. A NASM listing or a linker map beside it, with
    /// the same name and the extension `lst` or `map`, gives its sites their symbols and lines.
    pub fn load(path: &Path, options: &Options) -> Result<Program, LoadError> {
        let command = read_command(path, &options.arguments)?;
        let folder =
            path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let drive = Drive::new(folder, options.write)
            .map_err(|cause| LoadError::Unreadable { path: folder.into(), cause })?;
        let symbols = Symbols::beside(folder, path, &command.image.bytes);
        Program::new(command, drive, symbols, options)
    }

    /// A program that is already in memory. Its drive starts empty and is never written out.
    pub fn from_bytes(name: &str, image: &[u8], options: &Options) -> Result<Program, LoadError> {
        Program::new(
            command(name, image, &options.arguments)?,
            Drive::default(),
            Symbols::default(),
            options,
        )
    }

    fn new(
        command: Command,
        drive: Drive,
        symbols: Symbols,
        options: &Options,
    ) -> Result<Program, LoadError> {
        let is_stub = command.image.is_stub;
        let commands = options
            .residents
            .iter()
            .map(|path| read_command(path, &[]))
            .chain([Ok(command)])
            .collect::<Result<_, _>>()?;
        Ok(Program {
            interpreter: Interpreter::new(Board::PC),
            bios: Bios::default(),
            dos: Dos::new(drive, commands),
            symbols,
            booted: false,
            halted: None,
            exit_code: None,
            unknown: BTreeSet::new(),
            is_stub,
        })
    }

    fn run_frame(&mut self, machine: &mut Machine) -> Result<Status, Failure> {
        if !std::mem::replace(&mut self.booted, true) {
            let mut call = Call { cpu: &mut self.interpreter.cpu, machine };
            Bios::install(&mut call);
            let reply = self.dos.boot(&mut call);
            self.act_on(reply, machine)?;
        }
        while !(machine.at_horizon() && machine.attend()) {
            let cpu = &mut self.interpreter.cpu;
            if self.dos.console.is_drawing() {
                self.dos.console.draw_character(machine, cpu.site(cpu.ip));
            } else if let Some(code) = self.exit_code {
                return Ok(Status::Exited(code));
            } else if cpu.take_interrupt(machine) {
                self.halted = None;
            } else if let Some(wait) = self.halted {
                machine.mark(cpu.site(cpu.ip), Mark::Wait(wait));
                machine.idle_until(Nanos::NEVER);
            } else {
                match self.interpreter.run(machine) {
                    None => {}
                    Some(Exit::Halt) => self.halted = Some(Wait::Halt),
                    Some(Exit::Escape) => self.escape(machine)?,
                    Some(Exit::ProtectedMode) => {
                        let at = self.interpreter.cpu.here();
                        let remedy = "Retrace runs real-mode programs only; one that needs a DOS extender, DPMI or flat real mode cannot run";
                        return Err(failure(
                            at,
                            format!("the program enters protected mode at {at}"),
                            remedy,
                        ));
                    }
                }
            }
        }
        Ok(Status::Running)
    }

    /// Serves the handler that the CPU has stopped in.
    fn escape(&mut self, machine: &mut Machine) -> Result<(), Failure> {
        let cpu = &mut self.interpreter.cpu;
        let Some(vector) = rom::vector_at(cpu.here()) else {
            cpu.trap(machine, DEBUG_TRAP);
            return Ok(());
        };
        let mut call = Call { cpu, machine };
        if matches!(vector, 0x00 | 0x06) {
            return Err(unhandled_fault(vector, call.return_address(), machine));
        }
        let function = if vector == 0x33 { call.al() } else { call.ah() };
        call.machine.spend(SERVICE_CYCLES);
        let reply =
            self.dos.serve(vector, &mut call).unwrap_or_else(|| self.bios.serve(vector, &mut call));
        if reply == Reply::Unknown {
            self.unknown.insert((vector, function));
        }
        self.act_on(reply, machine)
    }

    fn act_on(&mut self, reply: Reply, machine: &mut Machine) -> Result<(), Failure> {
        let cpu = &mut self.interpreter.cpu;
        cpu.note_service(if let Reply::Looked(wait) = reply { Some(wait) } else { None });
        match reply {
            Reply::Done | Reply::Looked(_) | Reply::Unknown => {}
            Reply::Unfinished => cpu.ip = cpu.ip.wrapping_sub(1),
            Reply::AwaitKey => {
                cpu.ip = cpu.ip.wrapping_sub(1);
                self.halted = Some(Wait::Key);
            }
            Reply::AwaitTime(moment) => {
                cpu.ip = cpu.ip.wrapping_sub(1);
                machine.mark(cpu.site(cpu.ip), Mark::Wait(Wait::Timer));
                machine.idle_until(moment);
            }
            Reply::Exit(code) => self.exit_code = Some(code),
            Reply::Stop { cause, remedy } => {
                return Err(Failure { site: Site::Host, ..failure(cpu.here(), cause, remedy) });
            }
        }
        Ok(())
    }

    /// What the symbols say of an address.
    fn place(&self, address: FarAddress) -> Option<String> {
        self.symbols.describe(
            address,
            self.dos.processes.origin.filter(|_| self.dos.processes.queue.is_empty())?,
        )
    }
}

fn failure(at: FarAddress, cause: String, remedy: &str) -> Failure {
    Failure {
        site: Site::Code { at, caller: None },
        cause,
        remedy: Some(remedy.into()),
        unmet_expectation: false,
    }
}

/// A divide error or an invalid opcode that the program has no handler for.
fn unhandled_fault(vector: u8, at: FarAddress, machine: &Machine) -> Failure {
    let instruction = disassembly::instruction(&machine.ram[..], at);
    if vector == 0 {
        let cause = format!(
            "divide error at {at}: `{instruction}` divides by zero, or its quotient is too large"
        );
        failure(at, cause, "check the divisor, and the high half of the dividend")
    } else {
        let cause = format!("the CPU has no such instruction as `{instruction}`, at {at}");
        failure(
            at,
            cause,
            "Retrace's CPU is a real-mode 386 with a 387, and has no MMX or SSE; if these bytes are data, the program has lost its way",
        )
    }
}

impl Guest for Program {
    fn run(&mut self, mut machine: Box<Machine>) -> (Box<Machine>, Status) {
        let status = self.run_frame(&mut machine).unwrap_or_else(Status::Failed);
        (machine, status)
    }

    fn describe(&self, site: Site, machine: &Machine) -> SiteInfo {
        let name = site.to_string();
        let Site::Code { at, caller } = site else {
            return SiteInfo { name, ..SiteInfo::default() };
        };
        let caller = caller.map(|caller| match self.place(caller) {
            Some(place) => format!("called from {caller}, {place}"),
            None => format!("called from {caller}"),
        });
        let detail = self
            .place(at)
            .into_iter()
            .chain(caller)
            .reduce(|place, caller| format!("{place}; {caller}"));
        SiteInfo { name, detail, listing: disassembly::round(&machine.ram[..], at) }
    }

    fn take_output(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.dos.console.output)
    }

    fn notices(&self) -> Vec<String> {
        let mut notices = Vec::new();
        if self.is_stub {
            notices.push("this program is for Windows, OS/2 or a DOS extender, which Retrace lacks; only its real-mode stub ran".into());
        }
        if !self.unknown.is_empty() {
            let services: Vec<_> = self
                .unknown
                .iter()
                .map(|(vector, function)| format!("INT {vector:02X}h function {function:02X}h"))
                .collect();
            notices.push(format!(
                "the program called services that Retrace lacks, which failed: {}",
                services.join(", ")
            ));
        }
        if let Some(at) = self.interpreter.cpu.first_overrun {
            notices.push(format!("the access at {at} ran past the end of its segment; Retrace made it, but a real 286 or later would fault"));
        }
        if self.dos.drive.has_unsaved_changes() {
            notices.push(
                "the program's changes to files were not saved; give --write to keep them".into(),
            );
        }
        notices.extend(
            self.dos
                .drive
                .failures
                .iter()
                .map(|(path, cause)| format!("cannot save {}: {cause}", path.display())),
        );
        notices
    }
}
