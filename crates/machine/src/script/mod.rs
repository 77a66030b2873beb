//! Bus scripts: guests written as plain port and memory accesses, one command a line.
//!
//! `docs/bus-scripts.md` describes the format.

mod error;
mod parse;
mod run;
#[cfg(test)]
mod tests;
mod words;

pub use error::{Cause, ScriptError};
pub use run::ScriptGuest;

use error::Fault;

/// The largest script, in bytes.
pub const MAX_BYTES: usize = 16 << 20;
/// How deeply `repeat` and `forever` may nest.
pub const MAX_DEPTH: usize = 64;

/// A bus script that has been read and found well formed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Script {
    name: String,
    text: String,
    commands: Vec<Command>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Command {
    line: u32,
    op: Op,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Op {
    Mode(u8),
    Out {
        port: u16,
        bytes: Vec<u8>,
    },
    OutWords {
        port: u16,
        words: Vec<u16>,
    },
    /// With no expectation, the mask is zero.
    In {
        port: u16,
        mask: u8,
        expected: u8,
    },
    /// `poke` is a fill as long as its pattern.
    Fill {
        address: u32,
        count: u32,
        pattern: Vec<u8>,
    },
    Peek {
        address: u32,
        expected: Vec<u8>,
    },
    Copy {
        to: u32,
        from: u32,
        count: u32,
    },
    Until {
        port: u16,
        mask: u8,
        value: u8,
    },
    Delay {
        micros: u32,
    },
    Done,
    /// `repeat`, or with no count `forever`. `end` is the index of its [`Op::End`].
    Loop {
        count: Option<u32>,
        end: usize,
    },
    End,
}

impl Script {
    /// Reads a script. `name` is usually its path. Errors give all of it, and sites its last part.
    ///
    /// ```
    /// use retrace_machine::script::Script;
    ///
    /// let error = Script::parse("wide.vga", "mode 13h\nout 3C4h 0F02h").unwrap_err();
    /// assert_eq!((error.line, error.column), (2, 10));
    /// assert_eq!(error.cause.remedy(), "use `outw` to send a word");
    /// ```
    pub fn parse(name: &str, text: &str) -> Result<Script, ScriptError> {
        if text.len() > MAX_BYTES {
            return Err(ScriptError::new(name, "", Fault { span: 0..0, cause: Cause::TooLong }));
        }
        let text = words::tidy(text);
        match parse::commands(&text) {
            Ok(commands) => Ok(Script { name: name.to_owned(), text, commands }),
            Err(fault) => Err(ScriptError::new(name, &text, fault)),
        }
    }

    /// A guest that runs the script from its first line.
    ///
    /// ```
    /// use retrace_machine::{Profile, Session, script::Script};
    ///
    /// let script = Script::parse("dot.vga", "mode 13h\npoke A000:0000 15")?;
    /// let mut session = Session::new(Profile::Dx386, script.guest());
    /// assert_eq!(session.run_frames(3).rgb(0, 0), [255, 255, 255]);
    /// # Ok::<(), retrace_machine::script::ScriptError>(())
    /// ```
    pub fn guest(self) -> Box<ScriptGuest> {
        Box::new(ScriptGuest::new(self))
    }
}
