//! Where one picture ends and the next begins, and what each is made of.

mod boundaries;
mod stills;
mod sweeps;
mod tape;

use std::ops::Range;

use retrace_machine::{Action, Event, Site};
use retrace_vga::port::DAC_DATA;
use retrace_vga::{Beam, Card, Nanos};

pub(crate) use boundaries::Boundaries;
pub(crate) use stills::Stills;
pub(crate) use sweeps::{Sweep, Sweeps};
pub(crate) use tape::{Position, Tape};

/// An access, as a finding cites it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cause {
    pub site: Site,
    pub time: Nanos,
    pub beam: Beam,
}

/// A write of one DAC entry.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Recolouring {
    pub entry: u8,
    pub cause: Cause,
    /// Whether the beam was on a displayed line.
    pub in_view: bool,
}

/// What is known of a picture as its events go by.
#[derive(Clone, Debug, Default)]
pub(crate) struct Contents {
    /// Holds every plane offset written.
    pub offsets: Range<usize>,
    /// The frame of the first write, to memory or the palette.
    pub first_write: Option<u64>,
    /// The frame and the site of the last.
    pub last_write: Option<(u64, Site)>,
}

impl Contents {
    #[inline]
    pub fn add(&mut self, event: &Event, frame: u64, offsets: Range<usize>) {
        self.first_write.get_or_insert(frame);
        self.last_write = Some((frame, event.site));
        if self.offsets.is_empty() {
            self.offsets = offsets;
        } else if !offsets.is_empty() {
            self.offsets = self.offsets.start.min(offsets.start)..self.offsets.end.max(offsets.end);
        }
    }
}

/// The DAC entry that an event is about to store, by sending its blue.
#[inline]
pub(crate) fn entry_written(event: &Event, card: &Card) -> Option<u8> {
    let Action::Out { port: DAC_DATA, .. } = event.action else { return None };
    let dac = card.dac().port;
    (dac.phase == 2 && card.decode_port(DAC_DATA).is_some()).then_some(dac.address)
}
