//! What can be wrong with a script, where, and what to do about it.

use std::fmt::Display;
use std::ops::Range;

use miette::{Diagnostic, LabeledSpan, NamedSource, SourceCode};

use super::parse::{USAGE, keyword};
use super::{MAX_BYTES, MAX_DEPTH};

/// A longer line is not quoted in a diagnostic.
const LONGEST_QUOTED_LINE: usize = 400;

/// A script that cannot be run.
#[derive(Debug, thiserror::Error)]
#[error("{}:{line}:{column}: {cause}", .text.name())]
pub struct ScriptError {
    /// The line, counted from 1.
    pub line: usize,
    /// The column in characters, counted from 1.
    pub column: usize,
    /// What is wrong there.
    pub cause: Cause,
    text: Box<NamedSource<String>>,
    quoted: Option<Range<usize>>,
}

/// What is wrong with a script. Each `String` is the word at fault.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)] // The messages say it.
pub enum Cause {
    #[error("`{0}` is not a command")]
    UnknownCommand(String),
    #[error("something is missing after `{after}`")]
    Missing { after: String, usage: &'static str },
    #[error("`{word}` is one word too many")]
    Surplus { word: String, usage: &'static str },
    #[error("`{0}` is not a number")]
    NotANumber(String),
    #[error("`{0}` is not a decimal number")]
    BareHexadecimal(String),
    #[error("`{number}` is too big for {what}")]
    TooBig { number: String, what: &'static str, most: u64 },
    #[error("`{0}` is too big for `out`")]
    WordForOut(String),
    #[error("`{0}` is not an address in the first megabyte")]
    NotAnAddress(String),
    #[error("this runs past the end of memory")]
    PastMemory { room: u32 },
    #[error("the BIOS has no mode `{0}`")]
    UnknownMode(String),
    #[error("this `{0}` is never closed")]
    Unclosed(String),
    #[error("this `end` closes nothing")]
    StrayEnd,
    #[error("blocks are nested more than {MAX_DEPTH} deep")]
    TooDeep,
    #[error("the script is larger than {} MB", MAX_BYTES >> 20)]
    TooLong,
    #[error("the file holds a zero byte, so it is UTF-16 or not text at all")]
    NotText,
}

impl Cause {
    /// What to do about it.
    pub fn remedy(&self) -> String {
        match self {
            Cause::UnknownCommand(_) => {
                format!("the commands are {}; `#` starts a comment", USAGE.map(keyword).join(", "))
            }
            Cause::Missing { usage, .. } => format!("write `{usage}`"),
            Cause::Surplus { usage, .. } => format!("write `{usage}`, one command a line"),
            Cause::NotANumber(_) => "write a whole number, as in 964, 0x3C4, 3C4h or $3C4".into(),
            Cause::BareHexadecimal(word) => format!("write `{word}h` if it is hexadecimal"),
            Cause::TooBig { most, .. } => format!("the largest is {most} ({most:X}h)"),
            Cause::WordForOut(_) => "use `outw` to send a word".into(),
            Cause::NotAnAddress(_) => "write an address as A000:0000 or 0xA0000".into(),
            Cause::PastMemory { room } => format!("there is room for {room} bytes"),
            Cause::UnknownMode(_) => {
                "use 0 to 7 or 0Dh to 13h, with 80h added to keep what is in memory".into()
            }
            Cause::Unclosed(_) => "add `end` after its body".into(),
            Cause::StrayEnd => "remove it, or start a block with `repeat N` or `forever`".into(),
            Cause::TooDeep => "check that each block has its `end`".into(),
            Cause::TooLong => "shorten it with `fill` and `repeat`".into(),
            Cause::NotText => "save the script as UTF-8 or ASCII".into(),
        }
    }
}

/// A cause, and the bytes of the script that it is about.
pub(super) struct Fault {
    pub(super) span: Range<usize>,
    pub(super) cause: Cause,
}

impl ScriptError {
    pub(super) fn new(name: &str, text: &str, Fault { span, cause }: Fault) -> ScriptError {
        let before = &text[..span.start];
        let line_start = before.rfind('\n').map_or(0, |end| end + 1);
        let line = text[line_start..].lines().next().unwrap_or_default();
        let is_quotable = !span.is_empty() && line.len() <= LONGEST_QUOTED_LINE;
        // A control character would act on the terminal. A space keeps the offsets.
        let printable = text.replace(|c: char| c.is_ascii_control() && !c.is_whitespace(), " ");
        ScriptError {
            line: before.matches('\n').count() + 1,
            column: before[line_start..].chars().count() + 1,
            cause,
            text: Box::new(NamedSource::new(name, printable)),
            quoted: is_quotable.then_some(span),
        }
    }
}

impl Diagnostic for ScriptError {
    fn help(&self) -> Option<Box<dyn Display + '_>> {
        Some(Box::new(self.cause.remedy()))
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(&*self.text)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(std::iter::once(LabeledSpan::underline(self.quoted.clone()?))))
    }
}
