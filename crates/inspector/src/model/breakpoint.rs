//! Reasons to pause. The guest knows nothing of them: each is a search of what it has done.

use std::fmt;
use std::ops::{Range, RangeInclusive};

use retrace_machine::{Action, Direction, Width};
use retrace_vga::{Card, Nanos, PortTarget, Register, Unit};

use super::{Run, search};

/// A reason to pause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Breakpoint {
    /// The beam begins this scanline.
    Scanline(usize),
    /// The guest writes this port.
    Port(u16),
    /// The guest writes this register.
    Register(Register),
    /// The guest writes any of these physical addresses of display memory.
    Memory(RangeInclusive<u32>),
    /// The beam shows an artefact.
    Finding,
}

impl fmt::Display for Breakpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Scanline(line) => write!(f, "scanline {line}"),
            Self::Port(port) => write!(f, "a write to port {port:X}h"),
            Self::Register(register) => write!(f, "a write to {}", register.name()),
            Self::Memory(range) => write!(f, "a write to {:X}h-{:X}h", range.start(), range.end()),
            Self::Finding => f.write_str("any artefact"),
        }
    }
}

impl Breakpoint {
    /// When it is first met, after the run's cursor and by `until`. An artefact is known only once
    /// its picture is complete, so one may be met behind the cursor, as far back as `resumed`.
    pub(super) fn next(&self, run: &Run, resumed: Nanos, until: Nanos) -> Option<Nanos> {
        let (history, replay) = (run.history(), || run.cursor().replay());
        match *self {
            Self::Scanline(line) => {
                search::time_of_beam(history, replay(), until, |beam| beam.scanline == line, 0)
            }
            Self::Finding => (run.occurrences().map(|occurrence| occurrence.time))
                .filter(|&time| resumed < time && time <= until)
                .min(),
            _ => search::next_access(history, replay(), until, |event, card| {
                self.is_met_by(event.action, card)
            })
            .map(|access| access.time),
        }
    }

    fn is_met_by(&self, action: Action, card: &Card) -> bool {
        let overlaps = |range: &RangeInclusive<u32>, written: Range<u32>| {
            written.start <= *range.end() && *range.start() < written.end
        };
        match (self, action) {
            (Self::Port(wanted), Action::Out { port, width, .. }) => {
                wanted.wrapping_sub(port) < width as u16
            }
            (Self::Register(wanted), Action::Out { port, width, value }) => {
                register_written(card, port, width, value) == Some(*wanted)
            }
            (Self::Memory(range), Action::Write { address, width, .. }) => {
                overlaps(range, address..address + width as u32)
            }
            (Self::Memory(range), Action::Transfer(transfer)) => {
                transfer.direction != Direction::Read && overlaps(range, transfer.addresses())
            }
            _ => false,
        }
    }
}

/// The register that an OUT reaches. A word sets the index, then the register that it selects.
fn register_written(card: &Card, port: u16, width: Width, value: u32) -> Option<Register> {
    match card.port_target(port) {
        PortTarget::Register(register) => Some(register),
        PortTarget::Index(unit) if width != Width::Byte && unit != Unit::Attribute => {
            unit.register(value as u8)
        }
        _ => None,
    }
}
