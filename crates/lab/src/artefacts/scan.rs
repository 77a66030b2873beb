//! The three-way scan: each span as it was shown, from the old memory, and from the new.

use std::ops::Range;

use retrace_vga::{Beam, Card, Nanos, PLANE_SIZE, Planes, Screen, Span, Vertical};

use super::Sighting;
use super::palette::PaletteScan;
use super::rows::{Look, Rows};

/// Flickering dots followed up in one picture.
const MOST_FLICKERS: usize = 4096;

/// Plane 2's byte of a word.
const FONT_PLANE: u32 = 0xFF_0000;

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

impl Probe {
    /// The probe of a dot, unless it is blanked.
    fn new(span: &Span<'_>, seen: Sighting, memories: [&Planes; 2]) -> Option<Self> {
        let source = span.source(seen.beam.dot)?;
        let at = |offset: u16, bits: u32| Self {
            seen,
            offset,
            bits,
            shown: span.card().planes()[usize::from(offset)],
        };
        let cell = at(source.offset, source.bits);
        // In text, a cell that is the same throughout has changed through its glyph.
        let same_cell = !memories.iter().any(|memory| cell.differs_in(memory));
        Some(source.glyph_offset.filter(|_| same_cell).map_or(cell, |glyph| at(glyph, FONT_PLANE)))
    }

    fn differs_in(&self, memory: &Planes) -> bool {
        (memory[usize::from(self.offset)] ^ self.shown) & self.bits != 0
    }
}

/// What the words that a span reads hold.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Words {
    /// The same as both pictures.
    Unchanged,
    /// The same as one.
    All(Side),
    /// Something else.
    Mixed,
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
    /// Whether the two memories differ at all.
    changes: bool,
    rows: Rows<'a>,
    /// The offsets and words of the last row in this frame to give probes of one side.
    probed_row: Option<(Range<usize>, Words)>,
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
pub(super) fn is_torn(sides: &[(Side, Probe)]) -> bool {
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
            changes: old[written.clone()] != new[written.clone()],
            written,
            rows: Rows::new(old, new),
            probed_row: None,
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
        if !self.changes && self.palette.is_none() {
            return;
        }
        let (now, line_time) =
            (i64::from(card.vertical().scanline), card.timing().time_of_lines(1).0.cast_signed());
        for line in lines.into_iter().filter(|line| line.display && dots > 0) {
            let later = (i64::from(line.scanline) - now) * line_time;
            card.preview(line, |span| self.compare(span, Some(Outside { side, dots, later })));
        }
    }

    /// How the words that a span reads stand between the old picture and the new.
    fn words(&mut self, span: &Span<'_>, read: &Range<usize>, outside: Option<Side>) -> Words {
        let overlap = read.start.max(self.written.start)..read.end.min(self.written.end);
        if overlap.is_empty() {
            return Words::Unchanged;
        }
        let (old, new) = (self.old, self.new);
        let shown = outside.map_or(span.card().planes(), |side| [old, new][side as usize]);
        let same = |a: &Planes, b: &Planes| match read.len() {
            _ if std::ptr::eq(a, b) => true,
            PLANE_SIZE => span.where_different([[a, b]]).is_none(),
            _ => a[overlap.clone()] == b[overlap.clone()],
        };
        // A span that begins mid-line may have a cell of other words still in the shifters.
        let whole = outside.is_some() || span.dots().start == 0;
        match (same(shown, old), same(shown, new)) {
            (true, true) => Words::Unchanged,
            (true, false) if whole => Words::All(Side::Old),
            (false, true) if whole => Words::All(Side::New),
            _ => Words::Mixed,
        }
    }

    fn compare(&mut self, span: &Span<'_>, outside: Option<Outside>) {
        let dots = 0..outside.map_or(usize::MAX, |outside| outside.dots);
        let Some(span) = span.picture().and_then(|span| span.within(dots)) else { return };
        let side = outside.map(|outside| outside.side);
        let later = outside.map_or(0, |outside| outside.later);
        let sight = |dot: usize| Sighting {
            beam: Beam { frame: span.card().frame(), scanline: span.scanline(), dot },
            time: Nanos(span.time_of(dot).0.saturating_add_signed(later)),
        };
        if let Some(palette) = &mut self.palette {
            palette.span(&span, side, sight);
        }
        let read = span.offsets_read();
        let words = self.words(&span, &read, side);
        // The second scan of a doubled row has nothing to add.
        let row = (read, words);
        if words == Words::Unchanged || self.probed_row.as_ref() == Some(&row) {
            return;
        }

        let (old, new, shown) = (self.old, self.new, span.card().planes());
        let probe = |dot: usize| Probe::new(&span, sight(dot), [old, new]);
        if let Words::All(side) = words {
            let probes = self.sides.len();
            let changed = self.rows.ends(span.where_different([[old, new]]), Look::Changed);
            self.sides.extend(changed.filter_map(probe).map(|probe| (side, probe)));
            self.probed_row =
                Some(row).filter(|(read, _)| self.sides.len() > probes && read.len() < PLANE_SIZE);
            return;
        }

        for (side, other) in [(Side::Old, new), (Side::New, old)] {
            let part = span.where_different([[shown, other], [old, new]]);
            let showing = self.rows.ends(part, Look::Showing(side));
            self.sides.extend(showing.filter_map(probe).map(|probe| (side, probe)));
        }
        if self.flickers.len() < MOST_FLICKERS {
            let part = span.where_different([[shown, old], [shown, new]]);
            let neither = self.rows.ends(part, Look::Neither);
            // A cell in the shifters may outlive its value; the span before has seen to that.
            let passing = |probe: &Probe| probe.differs_in(old) && probe.differs_in(new);
            self.flickers.extend(neither.filter_map(probe).filter(passing));
        }
    }

    fn close_frame(&mut self) {
        if !self.sides.is_empty() && !is_torn(&self.telling) {
            std::mem::swap(&mut self.sides, &mut self.telling);
        }
        self.sides.clear();
        self.probed_row = None;
    }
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
