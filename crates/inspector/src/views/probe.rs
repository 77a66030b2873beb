//! All that is known of one dot of the screen.

use retrace_machine::Event;
use retrace_vga::{Beam, Card, Nanos, Source, Span};

use super::scan_undisturbed;
use crate::model::search::EachSpan;
use crate::{Inspector, Run, View};

/// Where a dot on the screen came from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Probe {
    /// Its place in display memory, its value and its colour.
    pub source: Source,
    /// The address at which the CPU reached it then, if it could.
    pub address: Option<u32>,
    /// The last write to it before the beam showed it, and where the beam was then; none if that
    /// is older than the history.
    pub writer: Option<(Event, Beam)>,
}

impl Probe {
    /// The planes that hold it.
    pub fn planes(&self) -> impl Iterator<Item = u8> {
        planes_of(self.source.bits)
    }
}

fn planes_of(bits: u32) -> impl Iterator<Item = u8> {
    (0..4).filter(move |plane| bits >> (8 * plane) & 0xFF != 0)
}

fn address_of(card: &Card, source: &Source) -> Option<u32> {
    let plane = planes_of(source.bits).next()?;
    let near = |window: u32| (0..4).map(move |n| window + u32::from(source.offset) + n);
    let candidates = [0xA_0000, 0xB_0000, 0xB_8000].into_iter().flat_map(near);
    let targets = candidates.filter_map(|address| Some((address, card.decode(address)?)));
    let reaching = targets.filter(|(_, target)| target.offset == source.offset);
    Some(reaching.min_by_key(|(_, target)| target.read_plane != plane)?.0)
}

impl Inspector {
    /// Looks into a pixel of a run's [`picture`](Self::picture), if it shows display memory.
    pub fn probe(&self, run: &Run, [dot, scanline]: [usize; 2]) -> Option<Probe> {
        let (history, cursor, beam) = (run.history(), run.cursor(), run.cursor().beam());
        let mut seen: Option<(Source, Option<u32>, Nanos)> = None;
        let mut watch = EachSpan(|span: &Span<'_>| {
            if span.scanline() == scanline && span.dots().contains(&dot) {
                let found = |source| (source, address_of(span.card(), &source), span.time_of(dot));
                seen = span.source(dot).map(found);
            }
        });
        if self.view == View::InMemory {
            scan_undisturbed(cursor.card(), &mut watch);
            seen = seen.map(|(source, address, _)| (source, address, cursor.time()));
        } else {
            let is_stale = self.view == View::Shown && (scanline, dot) >= (beam.scanline, beam.dot);
            let times = history.frame_times(beam.frame.checked_sub(is_stale.into())?);
            run.replay_at(times.start).run_to(history, times.end, &mut watch);
        }
        let (source, address, time) = seen?;
        let write = history.last_write(source.offset, source.bits, time);
        let writer = write.map(|write| (write, history.card_at(write.time).beam(write.time)));
        Some(Probe { source, address, writer })
    }
}
