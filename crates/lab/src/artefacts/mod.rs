//! Flicker, tears and snow: finding the faulty dots, the write behind each, and the time it lacked.

mod blame;
mod blinks;
mod budget;
mod cure;
mod judge;
mod palette;
mod rows;
mod scan;
mod snow;

use std::ops::{Range, RangeInclusive};

use retrace_vga::{Beam, Nanos};

pub(crate) use blinks::Blinks;
pub(crate) use budget::budget;
pub use cure::Cure;
pub(crate) use judge::{Picture, judge};
pub(crate) use palette::entries_written_once;
pub(crate) use snow::snowflake;

use crate::pictures::Cause;
use crate::sites::Place;
use crate::{Kind, Medium};

/// A dot, and when the beam showed it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Sighting {
    pub beam: Beam,
    pub time: Nanos,
}

/// An artefact that one site caused in the picture being judged.
#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub kind: Kind,
    pub medium: Medium,
    pub cause: Cause,
    pub first: Sighting,
    pub last_frame: u64,
    pub scanlines: RangeInclusive<usize>,
    /// For a recurring blink, found with no help from boundaries: how long the passing value lasted.
    pub blink: Option<Range<Nanos>>,
}

impl Fault {
    pub fn new(kind: Kind, medium: Medium, cause: Cause, first: Sighting) -> Self {
        Self {
            kind,
            medium,
            cause,
            first,
            last_frame: first.beam.frame,
            scanlines: first.beam.scanline..=first.beam.scanline,
            blink: None,
        }
    }
}

/// The faults of one picture, one for each kind and site.
#[derive(Default)]
pub(crate) struct Faults(pub Vec<Fault>);

/// Sites blamed in one picture. Past this, a report would be noise.
const MOST_FAULTS: usize = 64;

impl Faults {
    /// Adds a fault, which was seen no earlier than those before it.
    pub fn add(&mut self, fault: Fault) {
        let place = Place::from(fault.cause.site);
        match self
            .0
            .iter()
            .rposition(|known| known.kind == fault.kind && Place::from(known.cause.site) == place)
        {
            Some(index) => {
                let known = &mut self.0[index];
                known.last_frame = known.last_frame.max(fault.last_frame);
                known.scanlines = union(&known.scanlines, &fault.scanlines);
            }
            None if self.0.len() < MOST_FAULTS => self.0.push(fault),
            None => {}
        }
    }

    pub fn has(&self, kind: Kind) -> bool {
        self.0.iter().any(|fault| fault.kind == kind)
    }
}

/// The least range that holds both.
pub(crate) fn union<T: Ord + Copy>(
    a: &RangeInclusive<T>,
    b: &RangeInclusive<T>,
) -> RangeInclusive<T> {
    *a.start().min(b.start())..=*a.end().max(b.end())
}
