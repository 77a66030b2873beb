//! The three-way scan: each span as it was shown, from the old memory, and from the new.

use std::ops::Range;

use retrace_vga::{Beam, Card, Colour, Nanos, Planes, Screen, Span, Vertical, reg};

use super::Sighting;
use super::palette::PaletteScan;

/// Flickering dots followed up in one picture.
const MOST_FLICKERS: usize = 4096;

/// Which picture a changed dot showed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Side {
    Old,
    New,
}

/// A dot whose writes are to be found.
#[derive(Clone, Copy, Debug)]
pub(super) struct Probe {
    pub seen: Sighting,
    pub offset: u16,
    pub bits: u32,
    /// The word at that offset as the beam found it.
    pub shown: u32,
}

/// A span that the beam crosses outside the picture's time, so that it shows one side throughout.
#[derive(Clone, Copy)]
struct Outside {
    side: Side,
    /// How many of its dots count.
    dots: usize,
    /// Nanoseconds from the card's own scanline to the span's.
    later: i64,
}

/// Compares the spans of one picture with its old and new memory.
pub(super) struct Scan<'a> {
    old: &'a Planes,
    new: &'a Planes,
    written: Range<usize>,
    font_changed: Option<bool>,
    rows: [Vec<Colour>; 3],
    /// The changed dots of this frame: the first and last of each side in each span.
    sides: Vec<(Side, Probe)>,
    /// Those of the first torn frame; failing that, of the last frame that had any.
    pub telling: Vec<(Side, Probe)>,
    pub flickers: Vec<Probe>,
    pub palette: Option<PaletteScan>,
    /// The lines of this frame, so far.
    pub lines: Vec<Vertical>,
}

/// Whether a frame showed both pictures.
fn is_torn(sides: &[(Side, Probe)]) -> bool {
    sides.iter().any(|(side, _)| *side != sides[0].0)
}

impl<'a> Scan<'a> {
    pub fn new(
        old: &'a Planes,
        new: &'a Planes,
        written: Range<usize>,
        palette: Option<PaletteScan>,
        lines: Vec<Vertical>,
    ) -> Self {
        Self {
            old,
            new,
            written,
            font_changed: None,
            rows: Default::default(),
            sides: Vec::new(),
            telling: Vec::new(),
            flickers: Vec::new(),
            palette,
            lines,
        }
    }

    /// Takes in the part of the frame that was scanned before the picture began: all old.
    pub fn look_back(&mut self, card: &mut Card) {
        let (lines, current) = (std::mem::take(&mut self.lines), *card.vertical());
        self.preview(card, lines.iter().copied(), Side::Old, usize::MAX);
        self.preview(card, [current], Side::Old, card.rest_of_line().dots().start);
        self.lines = lines;
    }

    /// Takes in the part of the frame that is left when the picture ends: all new.
    pub fn look_ahead(&mut self, card: &mut Card) {
        self.compare(
            &card.rest_of_line(),
            Some(Outside { side: Side::New, dots: usize::MAX, later: 0 }),
        );
        self.preview(card, card.lines_ahead(), Side::New, usize::MAX);
        self.close_frame();
    }

    fn preview(
        &mut self,
        card: &mut Card,
        lines: impl IntoIterator<Item = Vertical>,
        side: Side,
        dots: usize,
    ) {
        if self.written.is_empty() && self.palette.is_none() {
            return;
        }
        let (now, line_time) =
            (i64::from(card.vertical().scanline), card.timing().time_of_lines(1).0.cast_signed());
        for line in lines.into_iter().filter(|line| line.display && dots > 0) {
            let later = (i64::from(line.scanline) - now) * line_time;
            card.preview(line, |span| self.compare(span, Some(Outside { side, dots, later })));
        }
    }

    /// Whether the span reads any word that differs between the three memories.
    fn reads_a_change(&mut self, span: &Span<'_>, outside: bool) -> bool {
        let (read, shown) = (span.offsets_read(), span.card().planes());
        let overlap = read.start.max(self.written.start)..read.end.min(self.written.end);
        let (old, new) = (self.old, self.new);
        if overlap.is_empty() {
            return false;
        }
        if read.len() < shown.len() {
            return old[overlap.clone()] != new[overlap.clone()]
                || (!outside && shown[overlap.clone()] != new[overlap]);
        }
        let written = self.written.clone();
        let font_changed = || {
            old[written.clone()]
                .iter()
                .zip(&new[written])
                .any(|(old, new)| (old ^ new) & 0xFF_0000 != 0)
        };
        span.fetches()
            .map(usize::from)
            .any(|at| old[at] != new[at] || (!outside && shown[at] != new[at]))
            || (!span.card().registers().is(reg::GRAPHICS)
                && *self.font_changed.get_or_insert_with(font_changed))
    }

    fn compare(&mut self, span: &Span<'_>, outside: Option<Outside>) {
        let Some(span) = span.picture() else { return };
        let (dots, side) = (span.dots(), outside.map(|outside| outside.side));
        let dots = dots.start..dots.end.min(outside.map_or(usize::MAX, |outside| outside.dots));
        let sight = |dot: usize| Sighting {
            beam: Beam { frame: span.card().frame(), scanline: span.scanline(), dot },
            time: Nanos(
                span.time_of(dot)
                    .0
                    .saturating_add_signed(outside.map_or(0, |outside| outside.later)),
            ),
        };
        if let Some(palette) = &mut self.palette {
            palette.span(&span, dots.clone(), side, sight);
        }
        if !self.reads_a_change(&span, outside.is_some()) {
            return;
        }
        self.rows.iter_mut().for_each(|row| row.resize(row.len().max(dots.len()), 0));
        let [old, new, shown] = self.rows.each_mut().map(|row| &mut row[..dots.len()]);
        span.draw_from(self.old, old);
        span.draw_from(self.new, new);
        let shown: &[Colour] = match side {
            Some(Side::Old) => old,
            Some(Side::New) => new,
            None => {
                span.draw_without_snow(shown);
                shown
            }
        };

        let (memory, old_memory, new_memory) = (span.card().planes(), self.old, self.new);
        let probe = |index: usize| {
            let source = span.source(dots.start + index)?;
            let at = usize::from(source.offset);
            // In text, a cell that is the same throughout has changed through its glyph.
            let same_cell =
                (old_memory[at] ^ new_memory[at] | memory[at] ^ new_memory[at]) & source.bits == 0;
            let (offset, bits) = source
                .glyph_offset
                .filter(|_| same_cell)
                .map_or((source.offset, source.bits), |glyph| (glyph, 0xFF_0000));
            Some(Probe {
                seen: sight(dots.start + index),
                offset,
                bits,
                shown: memory[usize::from(offset)],
            })
        };
        let rows = [&*old, &*new, shown];
        if shown != new {
            self.sides.extend(
                ends(rows, |old, new, shown| (shown == old) & (old != new))
                    .filter_map(probe)
                    .map(|probe| (Side::Old, probe)),
            );
        }
        if shown != old {
            self.sides.extend(
                ends(rows, |old, new, shown| (shown == new) & (old != new))
                    .filter_map(probe)
                    .map(|probe| (Side::New, probe)),
            );
        }
        if shown != old && shown != new && self.flickers.len() < MOST_FLICKERS {
            // A cell caught in the shifters may outlive its value; the span before has seen to that.
            let passing = |probe: &Probe| {
                [old_memory, new_memory]
                    .iter()
                    .all(|other| (other[usize::from(probe.offset)] ^ probe.shown) & probe.bits != 0)
            };
            self.flickers.extend(
                ends(rows, |old, new, shown| (shown != old) & (shown != new))
                    .filter_map(probe)
                    .filter(passing),
            );
        }
    }

    fn close_frame(&mut self) {
        if !self.sides.is_empty() && !is_torn(&self.telling) {
            std::mem::swap(&mut self.sides, &mut self.telling);
        }
        self.sides.clear();
    }
}

/// The first and the last dot that pass a test of its old, new and shown colours.
#[inline]
fn ends(
    [old, new, shown]: [&[Colour]; 3],
    test: impl Fn(Colour, Colour, Colour) -> bool,
) -> impl Iterator<Item = usize> {
    // Whole groups are tested without a branch, which the compiler turns into vector compares.
    const GROUP: usize = 32;
    let group = |number: usize| number * GROUP..shown.len().min((number + 1) * GROUP);
    let any_in = |&number: &usize| {
        let dots = old[group(number)].iter().zip(&new[group(number)]).zip(&shown[group(number)]);
        dots.fold(false, |any, ((&old, &new), &shown)| any | test(old, new, shown))
    };
    let passes = |&dot: &usize| test(old[dot], new[dot], shown[dot]);
    let groups = 0..shown.len().div_ceil(GROUP);
    let first = groups.clone().find(any_in).and_then(|number| group(number).find(passes));
    let last = first
        .and_then(|_| groups.rev().find(any_in))
        .and_then(|number| group(number).rfind(passes));
    first.into_iter().chain(last)
}

impl Screen for Scan<'_> {
    fn span(&mut self, span: &Span<'_>) {
        if span.ends_line() && span.scanline() >= self.lines.len() {
            self.lines.push(*span.card().vertical());
        }
        self.compare(span, None);
    }

    fn frame_end(&mut self, _: &Card) {
        self.lines.clear();
        self.close_frame();
    }
}
