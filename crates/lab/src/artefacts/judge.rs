//! The verdict on one picture.
//!
//! Its events are replayed under a beam that compares what it meets with the memory before and
//! after; then again, to see who wrote the dots that matter.

use std::ops::Range;

use retrace_machine::Event;
use retrace_vga::{Card, Nanos, Vertical};

use super::blame::{Writers, find_writers};
use super::palette::PaletteScan;
use super::scan::{Probe, Scan, Side, is_torn};
use super::{Fault, Faults};
use crate::pictures::{Cause, Recolouring};
use crate::sites::same_statement;
use crate::{Kind, Medium};

/// A complete picture.
pub(crate) struct Picture<'a, Events> {
    pub events: Events,
    /// When it ends.
    pub end: Nanos,
    /// The card then.
    pub new: &'a Card,
    /// Holds every plane offset that it writes.
    pub offsets: Range<usize>,
    pub recolourings: &'a [Recolouring],
    /// Whether its boundaries come from sweeps alone.
    pub guessed: bool,
    /// Whether the guest flips pages. Its race is then with the latch, not with the beam.
    pub flips: bool,
}

/// Adds a picture's flicker and tears to `faults`, and gives its margin to the beam if it changed
/// anything in view. `card` and `lines` stand at the picture's start, and are left at its end: `lines` are
/// the scanlines of the frame so far.
pub(crate) fn judge<'a, Events>(
    picture: &Picture<'_, Events>,
    card: &mut Card,
    lines: &mut Vec<Vertical>,
    faults: &mut Faults,
) -> Option<Nanos>
where
    Events: Iterator<Item = (&'a Event, &'a [u8])> + Clone,
{
    let palette = PaletteScan::new(picture.recolourings, card.dac(), picture.new.dac());
    let mut shown = card.clone();
    let mut scan = Scan::new(
        card.planes(),
        picture.new.planes(),
        picture.offsets.clone(),
        palette,
        std::mem::take(lines),
    );
    scan.look_back(&mut shown);
    picture.events.clone().for_each(|(event, bytes)| event.replay(bytes, &mut shown, &mut scan));
    shown.catch_up(picture.end, &mut scan);
    scan.look_ahead(&mut shown);
    let Scan { telling, flickers, palette, lines: scanned, .. } = scan;
    *lines = scanned;

    let flickered = !flickers.is_empty();
    let probes = match flickered {
        true => flickers,
        false if picture.flips && !is_torn(&telling) => Vec::new(),
        false => telling.iter().map(|&(_, probe)| probe).collect(),
    };
    let writers = if probes.is_empty() {
        Vec::new()
    } else {
        find_writers(card, picture.events.clone(), &probes)
    };
    *card = shown;

    if flickered {
        for (probe, writers) in probes.iter().zip(&writers) {
            // A guessed picture may hold two of the guest's own. Then the same code wrote both values.
            let redrawn = |cause: &Cause| {
                picture.guessed
                    && writers.last.is_some_and(|last| same_statement(cause.site, last.site))
            };
            let Some(cause) = writers.shown.filter(|cause| !redrawn(cause)) else { continue };
            faults.add(Fault::new(Kind::Flicker, Medium::Memory, cause, probe.seen));
        }
    }
    if flickered || faults.has(Kind::Flicker) {
        return None;
    }
    let tears =
        tear(&telling, &writers).into_iter().chain(palette.and_then(|palette| palette.tear()));
    tears.for_each(|fault| faults.add(fault));
    margin(&probes, &writers, card.timing().frame_period())
}

/// The first write that landed on the other side of the beam from the picture's first.
fn tear(sides: &[(Side, Probe)], writers: &[Writers]) -> Option<Fault> {
    let written = || {
        sides
            .iter()
            .zip(writers)
            .filter_map(|(&(side, probe), writers)| Some((side, probe, writers.last?)))
    };
    let (first_side, ..) = written().min_by_key(|(.., cause)| cause.time)?;
    let (_, probe, cause) =
        written().filter(|(side, ..)| *side != first_side).min_by_key(|(.., cause)| cause.time)?;
    Some(Fault::new(Kind::Tear, Medium::Memory, cause, probe.seen))
}

/// The least time from a dot's write to the beam's next pass over it.
fn margin(probes: &[Probe], writers: &[Writers], period: Nanos) -> Option<Nanos> {
    let spare = |(probe, writers): (&Probe, &Writers)| {
        let ahead = probe.seen.time.0.cast_signed() - writers.last?.time.0.cast_signed();
        Some(Nanos(ahead.rem_euclid(period.0.cast_signed()).cast_unsigned()))
    };
    probes.iter().zip(writers).filter_map(spare).min()
}
