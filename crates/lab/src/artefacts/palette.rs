//! Tears in the palette: one frame shows some changed entries old and others new.
//!
//! An entry written more than once in a picture is a raster effect, so a palette cannot flicker.

use retrace_vga::{Dac, Span};

use super::scan::Side;
use super::{Fault, Sighting};
use crate::pictures::Recolouring;
use crate::{Kind, Medium};

/// The writes to entries that a picture wrote exactly once, in order.
pub(crate) fn entries_written_once(writes: &[Recolouring]) -> Vec<Recolouring> {
    let mut counts = [0_u32; 256];
    writes.iter().for_each(|write| counts[usize::from(write.entry)] += 1);
    writes.iter().filter(|write| counts[usize::from(write.entry)] == 1).copied().collect()
}

/// Where each entry was first shown in one frame, as its old colour and as its new.
type Seen = [[Option<Sighting>; 2]; 256];

pub(super) struct PaletteScan {
    writes: Vec<Recolouring>,
    /// How many of them the beam has left behind, and so which colour each entry has.
    made: usize,
    sides: [Side; 256],
    /// The changed entries that this frame has not yet shown in that colour.
    sought: [bool; 256],
    /// Each frame that showed a changed entry.
    frames: Vec<(u64, Box<Seen>)>,
    indices: Vec<u8>,
}

impl PaletteScan {
    /// `None` if these writes cannot tear: they change nothing, or share one vertical gap.
    pub fn new(writes: &[Recolouring], old: &Dac, new: &Dac) -> Option<Self> {
        let mut writes = entries_written_once(writes);
        writes.retain(|write| {
            old.entries[usize::from(write.entry)] != new.entries[usize::from(write.entry)]
        });
        let frame = writes.first()?.cause.beam.frame;
        if writes.iter().all(|write| !write.in_view && write.cause.beam.frame == frame) {
            return None;
        }
        Some(Self {
            writes,
            made: 0,
            sides: [Side::Old; 256],
            sought: [false; 256],
            frames: Vec::new(),
            indices: Vec::new(),
        })
    }

    /// Takes in a span of the picture area. It shows one side throughout if it is `outside` the
    /// picture's time.
    pub fn span(
        &mut self,
        span: &Span<'_>,
        outside: Option<Side>,
        sight: impl Fn(usize) -> Sighting,
    ) {
        let (frame, dots) = (span.card().frame(), span.dots());
        if self.frames.last().is_none_or(|(last, _)| *last != frame) {
            self.frames.push((frame, Box::new([[None; 2]; 256])));
            self.writes.iter().for_each(|write| self.sought[usize::from(write.entry)] = true);
        }
        let Some((_, seen)) = self.frames.last_mut() else { return };
        // The card ends a span at each write, so a write is behind a span if behind its first dot.
        let begun = span.time_of(dots.start + 1);
        let made = |write: &&Recolouring| {
            outside.map_or(write.cause.time < begun, |side| side == Side::New)
        };
        for write in self.writes[self.made..].iter().take_while(made) {
            self.sides[usize::from(write.entry)] = Side::New;
            self.sought[usize::from(write.entry)] = true;
            self.made += 1;
        }

        self.indices.resize(dots.len(), 0);
        span.dac_indices(0, &mut self.indices);
        for (dot, entry) in dots.zip(&self.indices).map(|(dot, &entry)| (dot, usize::from(entry))) {
            if self.sought[entry] && span.source(dot).is_some() {
                seen[entry][self.sides[entry] as usize] = Some(sight(dot));
                self.sought[entry] = false;
            }
        }
    }

    /// The first write whose entry was shown on the other side of the beam from the first's.
    pub fn tear(&self) -> Option<Fault> {
        self.frames.iter().find_map(|(_, seen)| {
            let mut sides = [false; 2];
            self.writes.iter().find_map(|write| {
                let [old, new] = seen[usize::from(write.entry)];
                let other = if sides[Side::New as usize] { old } else { new };
                sides = [sides[0] | old.is_some(), sides[1] | new.is_some()];
                other
                    .filter(|_| sides == [true; 2])
                    .map(|dot| Fault::new(Kind::Tear, Medium::Palette, write.cause, dot))
            })
        })
    }
}
