//! Flicker in a guest that gives no sign of when its pictures are complete: a dot that keeps going
//! from A to B and soon back to A, and is caught at B.

use retrace_machine::Site;
use retrace_vga::{Beam, Card, Nanos, PLANE_SIZE, Span, reg};

use super::{Fault, Sighting};
use crate::pictures::Cause;
use crate::sites::{Sites, same_statement};
use crate::{Kind, Medium};

/// B is brief if it lasts less than about a frame.
const BRIEF: Nanos = Nanos::from_millis(16);
/// A dot that stays A for longer than this is not being redrawn over and over.
const RECURRING: Nanos = Nanos::from_millis(250);
/// Returns to the value before last, in a row, after which it is no accident.
const RETURNS: u8 = 4;
/// One statement may be an XOR, but it may also be copying a patterned sprite that moves.
const RETURNS_BY_ONE_STATEMENT: u8 = 12;

const PAGE: usize = 1024;

/// The last change to one pixel.
#[derive(Clone, Copy, Default)]
struct Change {
    /// The value before it.
    previous: u32,
    /// The last value that the pixel kept for long: its background.
    resting: u32,
    site: u32,
    time: Nanos,
    /// How long the previous value had lasted, in nanoseconds.
    previous_lasted: u32,
    returns: u8,
}

/// When the beam last fetched a plane offset.
#[derive(Clone, Copy, Default)]
struct Fetch {
    /// The end of the span.
    by: Nanos,
    scanline: u16,
    dot: u16,
}

#[derive(Default)]
pub(crate) struct Blinks {
    /// By plane offset and first plane, a page at a time as they are written.
    changes: Vec<Option<Box<[Change; PAGE]>>>,
    fetches: Vec<Fetch>,
    sites: Sites,
    /// Fetches matter only until the last change stops being brief.
    watch_until: Nanos,
}

impl Blinks {
    #[inline]
    pub fn span(&mut self, span: &Span<'_>) {
        if self.watch_until <= span.card().line_times().start {
            return;
        }
        let Some(picture) = span.picture() else { return };
        let (dots, scanline) = (picture.dots(), span.scanline() as u16);
        let (by, width) = (span.time_of(dots.end), span.card().registers().character_dots().into());
        for (offset, dot) in picture.fetches().zip((dots.start as u16..).step_by(width)) {
            self.fetches[usize::from(offset)] = Fetch { by, scanline, dot };
        }
    }

    /// Follows a write by `site`, which has taken the `lanes` of a word from `before` to what `card`
    /// holds. It is a fault if this ends a blink that the beam caught.
    #[inline]
    pub fn write(
        &mut self,
        card: &Card,
        site: Site,
        now: Nanos,
        offset: u16,
        lanes: u32,
        before: u32,
    ) -> Option<Fault> {
        let (before, after) = (before & lanes, card.planes()[usize::from(offset)] & lanes);
        if before == after {
            return None;
        }
        if self.changes.is_empty() {
            (self.changes, self.fetches) =
                (vec![None; 4 * PLANE_SIZE / PAGE], vec![Fetch::default(); PLANE_SIZE]);
        }
        let plane = lanes.trailing_zeros() as usize / 8;
        // Chain-4 uses every fourth offset; turning its two spare bits to the top keeps pixels dense.
        let pixel = 4 * usize::from(if card.registers().is(reg::CHAIN_4) {
            offset.rotate_right(2)
        } else {
            offset
        }) + plane;
        let change = &mut self.changes[pixel / PAGE]
            .get_or_insert_with(|| Box::new([Change::default(); PAGE]))[pixel % PAGE];

        let (last, lasted, site) = (*change, now - change.time, self.sites.number(site));
        let returns = if after == last.previous && lasted < RECURRING {
            last.returns.saturating_add(1)
        } else {
            0
        };
        let resting =
            if lasted >= BRIEF * 2 || last.time == Nanos::ZERO { before } else { last.resting };
        let previous_lasted = lasted.min(RECURRING).0 as u32;
        *change = Change { previous: before, resting, site, time: now, previous_lasted, returns };
        if returns >= RETURNS - 1 {
            self.watch_until = now + BRIEF * 2;
        }
        if returns < RETURNS || lasted >= BRIEF {
            return None;
        }

        // Where one site erases to the background and another draws, the erasure is what passes.
        // Otherwise it is much the shorter value, since noise and animation alternate evenly.
        let rested = Nanos(last.previous_lasted.into());
        let one_statement = same_statement(self.sites.site(site), self.sites.site(last.site));
        if one_statement && returns < RETURNS_BY_ONE_STATEMENT {
            return None;
        }
        let erases = |value: u32, lasts: Nanos| !one_statement && value == resting && lasts < BRIEF;
        let passing = erases(before, lasted) || (lasted * 2 <= rested && !erases(after, rested));
        let fetch = self.fetches[usize::from(offset)];
        let colour = |word: u32| card.dac().entries[(word >> (8 * plane)) as usize & 0xFF];
        let visible =
            !card.registers().is(reg::EIGHT_BIT_PIXELS) || colour(before) != colour(after);
        (passing && visible && fetch.by > last.time).then(|| {
            let frame = card.frame() - u64::from(fetch.by < card.frame_start());
            let beam = Beam { frame, scanline: fetch.scanline.into(), dot: fetch.dot.into() };
            let cause = Cause {
                site: self.sites.site(last.site),
                time: last.time,
                beam: beam_before(card, now, lasted),
            };
            Fault {
                blink: Some(last.time..now),
                ..Fault::new(
                    Kind::Flicker,
                    Medium::Memory,
                    cause,
                    Sighting { beam, time: fetch.by },
                )
            }
        })
    }
}

/// Where the beam was a little while before `now`.
fn beam_before(card: &Card, now: Nanos, ago: Nanos) -> Beam {
    let (timing, beam) = (card.timing(), card.beam(now));
    let (width, height) = (timing.horizontal.total as u64, timing.vertical.total as u64);
    let dots = (beam.frame * height + beam.scanline as u64) * width + beam.dot as u64;
    let dots = dots.saturating_sub(ago.0 * u64::from(timing.dot_clock_hz) / 1_000_000_000);
    Beam {
        frame: dots / width / height,
        scanline: (dots / width % height) as usize,
        dot: (dots % width) as usize,
    }
}
