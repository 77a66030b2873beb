//! One event, as text or as JSON.

use std::iter::repeat_n;

use retrace_machine::{Action, Direction};
use retrace_vga::{Card, port, reg};
use serde::Serialize;

pub(super) const HEADING: &str =
    "    time (ms) frame line  dot  site                access                       meaning";

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Kind {
    Out,
    In,
    Write,
    Read,
    Copy,
    Mark,
}

/// An event as it is printed.
#[derive(Serialize)]
pub(super) struct Line<'a> {
    /// Nanoseconds since the guest started.
    pub(super) time: u64,
    pub(super) frame: u64,
    pub(super) scanline: usize,
    pub(super) dot: usize,
    pub(super) site: &'a str,
    #[serde(flatten)]
    pub(super) access: Access,
    pub(super) operation: String,
    pub(super) meaning: String,
}

/// An action's numbers, whatever its kind.
#[derive(Serialize)]
pub(super) struct Access {
    pub(super) kind: Kind,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) port: Option<u16>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) address: Option<u32>,
    /// Where a copy reads.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) source: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<u32>,
    /// Bytes an access.
    pub(super) width: usize,
    /// Accesses.
    pub(super) count: u32,
}

impl Access {
    pub(super) fn of(action: Action, card: &Card) -> Access {
        let none = Access {
            kind: Kind::Mark,
            port: None,
            address: None,
            source: None,
            value: None,
            width: 0,
            count: 0,
        };
        let one = |kind, width, value| Access { kind, value: Some(value), width, count: 1, ..none };
        match action {
            Action::Out { port, width, value } => {
                Access { port: Some(port), ..one(Kind::Out, width.bytes(), value) }
            }
            Action::In { port, width, value } => {
                Access { port: Some(port), ..one(Kind::In, width.bytes(), value) }
            }
            Action::Status(poll) => {
                let port =
                    if card.registers().is(reg::COLOUR_PORTS) { port::STATUS } else { 0x3BA };
                Access { port: Some(port), count: poll.reads, ..one(Kind::In, 1, poll.last.into()) }
            }
            Action::Write { address, width, value } => {
                Access { address: Some(address), ..one(Kind::Write, width.bytes(), value) }
            }
            Action::Read { address, width, value } => {
                Access { address: Some(address), ..one(Kind::Read, width.bytes(), value) }
            }
            Action::Transfer(transfer) => {
                let (kind, source) = match transfer.direction {
                    Direction::Write => (Kind::Write, None),
                    Direction::Read => (Kind::Read, None),
                    Direction::Copy | Direction::CopyDown => (Kind::Copy, Some(transfer.source)),
                };
                let (width, count) = (transfer.width.bytes(), transfer.count.into());
                Access { kind, address: Some(transfer.address), source, width, count, ..none }
            }
            Action::Mark(_) | Action::Edit(_) => none,
        }
    }
}

impl Line<'_> {
    pub(super) fn write_json(&self, out: &mut Vec<u8>) {
        serde_json::to_writer(&mut *out, self).expect("a line is only numbers and strings");
        out.push(b'\n');
    }

    /// In the columns of [`HEADING`]. `write!` pads a character at a time, which would double the
    /// time that a trace takes.
    pub(super) fn write_text(&self, out: &mut Vec<u8>) {
        let mut digits = itoa::Buffer::new();
        for (number, width, padding, after) in [
            (self.time / 1_000_000, 6, b' ', "."),
            (self.time % 1_000_000, 6, b'0', " "),
            (self.frame, 5, b' ', " "),
            (self.scanline as u64, 4, b' ', " "),
            (self.dot as u64, 4, b' ', "  "),
        ] {
            let digits = digits.format(number);
            out.extend(repeat_n(padding, usize::saturating_sub(width, digits.len())));
            out.extend(digits.as_bytes());
            out.extend(after.as_bytes());
        }
        for (text, width) in [(self.site, 18), (&self.operation, 27)] {
            out.extend(text.as_bytes());
            out.extend(repeat_n(b' ', usize::saturating_sub(width, text.chars().count()) + 2));
        }
        out.extend(self.meaning.as_bytes());
        out.push(b'\n');
    }
}
