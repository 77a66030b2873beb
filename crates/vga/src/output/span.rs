//! A stretch of one scanline over which nothing changed, and the one renderer that draws it.

use core::ops::Range;

use super::colours::Pairs;
use super::shifter::{Cell, Shifter};
use crate::card::InFlight;
use crate::reg::*;
use crate::{BLACK, Card, Colour, Nanos, Planes, Snow};

/// Receives what the beam scans. [`Monitor`](crate::Monitor) makes frames of it; `()` drops it.
pub trait Screen {
    /// The beam has crossed a span. Spans arrive in order and cover every dot of the raster.
    fn span(&mut self, span: &Span<'_>);

    /// A frame has ended, and the card is at the top of the next.
    fn frame_end(&mut self, _card: &Card) {}

    /// The access being made has disturbed dots that the beam is about to scan.
    fn snow(&mut self, _disturbance: &Disturbance) {}
}

impl Screen for () {
    fn span(&mut self, _: &Span<'_>) {}
}

impl<S: Screen> Screen for Option<S> {
    #[inline]
    fn span(&mut self, span: &Span<'_>) {
        self.iter_mut().for_each(|screen| screen.span(span));
    }

    fn frame_end(&mut self, card: &Card) {
        self.iter_mut().for_each(|screen| screen.frame_end(card));
    }

    fn snow(&mut self, disturbance: &Disturbance) {
        self.iter_mut().for_each(|screen| screen.snow(disturbance));
    }
}

/// Dots spoiled by snow.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Disturbance {
    /// The fault at work.
    pub snow: Snow,
    /// The frame.
    pub frame: u64,
    /// The scanline.
    pub scanline: usize,
    /// The dots, which may lie in the border.
    pub dots: Range<usize>,
}

/// Where a displayed dot comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Source {
    /// The plane offset that was fetched.
    pub offset: u16,
    /// The bits of that offset's word (a byte a plane) that make this dot.
    pub bits: u32,
    /// In text, the offset of the glyph's row in plane 2.
    pub glyph_offset: Option<u16>,
    /// The pixel's value: 8 bits in 256 colours, else 4.
    pub value: u8,
    /// The DAC entry that it selects.
    pub dac_index: u8,
    /// The colour of that entry.
    pub colour: Colour,
}

/// Everything but memory that decides a line's dots. Equal keys and equal memory give equal lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct LineKey {
    settings: u64,
    line: u64,
}

/// Consecutive dots of a scanline, with the card as it was while the beam crossed them.
///
/// A span costs nothing until it is drawn. The methods that fill `out` start at the span's first
/// dot; `out` may be shorter than the span.
#[derive(Clone)]
pub struct Span<'a> {
    pub(crate) card: &'a Card,
    pub(crate) dots: Range<usize>,
}

impl<'a> Span<'a> {
    /// The card, for its registers, counters and memory.
    #[inline]
    pub fn card(&self) -> &'a Card {
        self.card
    }

    /// The scanline, from 0 at the first displayed one.
    #[inline]
    pub fn scanline(&self) -> usize {
        self.card.vertical().scanline.into()
    }

    /// The dots, from 0 at the first displayed one.
    #[inline]
    pub fn dots(&self) -> Range<usize> {
        self.dots.clone()
    }

    /// Whether the scanline ends with this span.
    #[inline]
    pub fn ends_line(&self) -> bool {
        self.dots.end == self.card.line.dots()
    }

    /// When the beam reaches a dot of this scanline.
    pub fn time_of(&self, dot: usize) -> Nanos {
        self.card.line.clock.time_of(dot)
    }

    /// The part of the span that shows display memory, if any does.
    #[inline]
    pub fn picture(&self) -> Option<Self> {
        self.within(0..self.card.picture_end())
    }

    /// A range that holds every plane offset that this span reads, glyphs included.
    #[inline]
    pub fn offsets_read(&self) -> Range<usize> {
        self.picture().map_or(0..0, |picture| self.shifter().offsets_read(&picture.cells()))
    }

    /// Those at which a write may change it, as long as its [key](Self::line_key) stays the same.
    #[inline]
    pub(super) fn offsets_exposed(&self) -> Range<usize> {
        self.picture().map_or(0..0, |picture| self.shifter().offsets_exposed(&picture.cells()))
    }

    /// The plane offset fetched for each character clock of the span's picture.
    pub fn fetches(&self) -> impl Iterator<Item = u16> + 'a {
        let shifter = self.shifter();
        self.picture().map_or(0..0, |picture| picture.cells()).map(move |cell| shifter.offset(cell))
    }

    /// The part of the span that lies within `dots`, if any does.
    #[inline]
    pub fn within(&self, dots: Range<usize>) -> Option<Self> {
        let dots = dots.start.max(self.dots.start)..dots.end.min(self.dots.end);
        (!dots.is_empty()).then_some(Self { card: self.card, dots })
    }

    /// The part of the picture from the first to the last character clock for which both memories
    /// of every pair hold different words or glyphs. One that is already in the shift registers
    /// counts too, since it may come from neither.
    #[inline]
    pub fn where_different<const N: usize>(&self, pairs: [[&Planes; 2]; N]) -> Option<Self> {
        let (picture, shifter, line) = (self.picture()?, self.shifter(), &self.card.line);
        let cells = picture.cells();
        let (test, step) = (shifter.difference_test(), self.card.registers().fetch_step());
        let differs = |offset: u16| pairs.iter().all(|&pair| test(pair, offset));
        let ends = match shifter.linear_offsets(&cells) {
            Some(offsets) => {
                first_and_last(cells.len(), |n| differs((offsets.start + n * step) as u16))
            }
            None => first_and_last(cells.len(), |n| differs(shifter.offset(cells.start + n))),
        };
        let [first, last] = match line.in_flight {
            Some(held) if usize::from(held.cell) == cells.start => {
                [0, ends.map_or(0, |[_, last]| last)]
            }
            _ => ends?,
        }
        .map(|n| cells.start + n);
        picture.within(line.dots_of_cell(first).start..line.dots_of_cell(last).end)
    }

    /// Draws the span as the viewer sees it, with border, blanking and snow.
    pub fn draw(&self, out: &mut [Colour]) {
        self.draw_without_snow(out);
        let line = &self.card.line;
        if let Some(InFlight { cell, snow: Some(dots), .. }) = line.in_flight {
            self.put_cell(cell.into(), dots, out);
        }
        if let Some((cell, byte)) = line.collision {
            self.put_cell(cell.into(), self.shifter().collided(cell.into(), byte), out);
        }
        if let Some((dots, colour)) = &line.speck {
            self.part(out, usize::from(dots.start)..dots.end.into()).fill(*colour);
            self.blank(BLACK, out);
        }
    }

    /// Draws the span as a card without snow would.
    pub fn draw_without_snow(&self, out: &mut [Colour]) {
        self.draw_from(self.card.planes(), out);
        if let Some(InFlight { cell, dots, .. }) = self.card.line.in_flight {
            self.put_cell(cell.into(), dots, out);
        }
    }

    /// Draws the span as it would be with other contents in display memory, and no snow.
    #[inline]
    pub fn draw_from(&self, planes: &Planes, out: &mut [Colour]) {
        let colours = &self.card.colours;
        self.render(planes, &colours.dots, colours.border, BLACK, out);
    }

    /// The DAC entry that each dot selects; `blank` where the dot is blanked.
    pub fn dac_indices(&self, blank: u8, out: &mut [u8]) {
        let colours = &self.card.colours;
        self.render(self.card.planes(), &colours.indices, colours.border_index, blank, out);
    }

    /// Where a dot of this scanline comes from, if it shows display memory.
    pub fn source(&self, dot: usize) -> Option<Source> {
        let (card, shifter) = (self.card, self.shifter());
        if dot >= card.picture_end() || card.is_blank(dot) {
            return None;
        }
        let (registers, (cell, dot)) = (card.registers(), card.line.cell_at(dot));
        let offset = shifter.offset(cell);
        let pair = shifter.cell(card.planes(), cell).pair(dot);
        let joined = registers.is(EIGHT_BIT_PIXELS);
        let bits_of = |dot: usize| match (
            registers.is(GRAPHICS),
            registers.is(SHIFT_256),
            registers.is(SHIFT_CGA),
        ) {
            (false, ..) => 0xFFFF,
            _ if dot == 8 => 0,
            (true, true, _) => 0xF << (4 * (dot ^ 1)),
            (true, false, true) => (0x00C0_00C0 >> (2 * (dot & 3))) << (8 * (dot / 4)),
            (true, false, false) => 0x8080_8080 >> dot,
        };
        Some(Source {
            offset,
            bits: if joined && dot < 8 { bits_of(dot) | bits_of(dot ^ 1) } else { bits_of(dot) },
            glyph_offset: (!registers.is(GRAPHICS))
                .then(|| shifter.glyph_offset(card.planes()[usize::from(offset)])),
            value: if joined { pair } else { pair >> (4 * (!dot & 1)) & 0xF },
            dac_index: card.colours.indices[usize::from(pair)][dot & 1],
            colour: card.colours.dots[usize::from(pair)][dot & 1],
        })
    }

    #[inline]
    fn shifter(&self) -> Shifter<'a> {
        Shifter { card: self.card }
    }

    /// The cells that the span's dots come from.
    #[inline]
    fn cells(&self) -> Range<usize> {
        self.card.line.cells_of(&self.dots)
    }

    /// The part of `out` that holds `dots`.
    #[inline]
    fn part<'o, T>(&self, out: &'o mut [T], dots: Range<usize>) -> &'o mut [T] {
        let len = out.len().min(self.dots.len());
        let clip = |dot: usize| dot.saturating_sub(self.dots.start).min(len);
        &mut out[clip(dots.start)..clip(dots.end.max(dots.start))]
    }

    fn render<T: Copy>(
        &self,
        planes: &Planes,
        table: &Pairs<T>,
        border: T,
        blank: T,
        out: &mut [T],
    ) {
        let picture_end = self.card.picture_end();
        let picture = self.part(out, 0..picture_end);
        match self.card.line.character_dots {
            8 => self.render_picture::<T, 8>(planes, table, picture),
            _ => self.render_picture::<T, 9>(planes, table, picture),
        }
        self.part(out, picture_end..usize::MAX).fill(border);
        self.blank(blank, out);
    }

    /// Whole cells go straight to `out`; a cell cut by panning or by the span's ends goes alone.
    #[inline]
    fn render_picture<T: Copy, const WIDTH: usize>(
        &self,
        planes: &Planes,
        table: &Pairs<T>,
        out: &mut [T],
    ) {
        let shifter = self.shifter();
        let part_of_cell = |cell: usize, from: usize, out: &mut [T]| {
            if !out.is_empty() {
                out.copy_from_slice(
                    &shifter.cell(planes, cell).dots(table)[from..from + out.len()],
                );
            }
        };
        let (cell, within) = self.card.line.cell_at(self.dots.start);
        let (head, rest) = out.split_at_mut(((WIDTH - within) % WIDTH).min(out.len()));
        let (whole, tail) = rest.as_chunks_mut::<WIDTH>();
        let first_whole = cell + usize::from(within != 0);
        part_of_cell(cell, within, head);
        shifter.fill(planes, first_whole, table, whole);
        part_of_cell(first_whole + whole.len(), 0, tail);
    }

    /// Replaces the dots of one cell.
    fn put_cell(&self, cell: usize, dots: Cell, out: &mut [Colour]) {
        let (line, dots) = (&self.card.line, dots.dots(&self.card.colours.dots));
        let place = line.dots_of_cell(cell);
        let place = place.start.max(self.dots.start)..place.end.min(self.card.picture_end());
        for (out, dot) in self.part(out, place.clone()).iter_mut().zip(place) {
            *out = dots[line.cell_at(dot).1];
        }
        self.blank(BLACK, out);
    }

    /// Blanking overrides all else.
    #[inline]
    fn blank<T: Copy>(&self, blank: T, out: &mut [T]) {
        let line = &self.card.line;
        if self.card.line_is_dark() {
            return self.part(out, self.dots()).fill(blank);
        }
        let end = self.dots.end.min(self.dots.start + out.len());
        let width = usize::from(line.character_dots);
        for character in line
            .plan
            .blanked(line.character_at(self.dots.start)..line.character_at(end + width - 1))
        {
            self.part(out, character * width..(character + 1) * width).fill(blank);
        }
    }

    /// The key of this line, if the span starts it and nothing disturbs it.
    #[inline]
    pub(super) fn line_key(&self) -> Option<LineKey> {
        let (registers, vertical, line) =
            (self.card.registers(), self.card.vertical(), &self.card.line);
        let row_bits = if registers.is(GRAPHICS) { registers.banked_row_bits() } else { 0xFF };
        let [low, high] = vertical.row_address.to_le_bytes();
        let flags = u8::from(vertical.display) | u8::from(vertical.blank) << 1;
        (self.dots.start == 0 && line.speck.is_none() && line.collision.is_none()).then_some(
            LineKey {
                settings: self.card.settings_serial,
                line: u64::from_le_bytes([
                    low,
                    high,
                    vertical.row_scan & row_bits,
                    line.pan,
                    line.character_dots,
                    vertical.font_select,
                    flags,
                    0,
                ]),
            },
        )
    }
}

/// The least and the greatest number below `count` that pass a test.
#[inline(always)]
fn first_and_last(count: usize, test: impl Fn(usize) -> bool) -> Option<[usize; 2]> {
    let first = (0..count).find(|&n| test(n))?;
    Some([first, (first + 1..count).rfind(|&n| test(n)).unwrap_or(first)])
}
