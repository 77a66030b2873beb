//! Real-mode DOS programs as Retrace guests: a 386 and 387, the BIOS, and DOS.
//!
//! A [`Program`] is a [`Guest`](retrace_machine::Guest) like any other, so the inspector and
//! `check` work on it with no code of their own.
//!
//! ```
//! use retrace_machine::{Profile, Session, Status};
//! use retrace_x86::{Options, Program};
//!
//! // mov dl, '!' / mov ah, 2 / int 21h / mov ax, 4C07h / int 21h
//! let image = [0xB2, b'!', 0xB4, 0x02, 0xCD, 0x21, 0xB8, 0x07, 0x4C, 0xCD, 0x21];
//! let program = Program::from_bytes("BANG.COM", &image, &Options::default())?;
//! let mut session = Session::new(Profile::Dx386, Box::new(program));
//! assert_eq!(session.run_frame(), &Status::Exited(7));
//! assert_eq!(session.take_output(), b"!");
//! # Ok::<(), retrace_x86::LoadError>(())
//! ```

mod bare;
mod bios;
mod call;
mod cpu;
mod disassembly;
mod dos;
mod program;
mod symbols;

pub use bare::{BareCpu, State};
pub use program::{LoadError, Options, Program};
