//! Moving the beam: catch up, then write.

use core::ops::Range;

use super::Card;
use super::line::InFlight;
use crate::output::{Colours, Shifter};
use crate::reg::*;
use crate::{BLACK, Nanos, PLANE_SIZE, Screen, Span, Speck, Vertical};

/// No monitor locks faster than this. If the counters wrap sooner, they scan the same frame again.
const SHORTEST_FRAME: Nanos = Nanos::from_millis(1);

/// What an access must check to know whether the beam has to catch up first.
#[derive(Clone, Debug, Default)]
pub(super) struct Watch {
    pub line_end: Nanos,
    /// When the beam leaves the displayed area; the past, on a line that is not displayed.
    pub display_end: Nanos,
    /// The same, but also the past while the screen is off.
    pub fetch_end: Nanos,
    /// The plane offsets at which a write may change the unscanned part of this line.
    pub offsets: Range<usize>,
    /// Whether a memory access during the display makes CGA snow.
    pub snowing: bool,
}

impl Watch {
    #[inline]
    pub fn overlaps(&self, offsets: &Range<usize>) -> bool {
        offsets.start < self.offsets.end && self.offsets.start < offsets.end
    }
}

impl Card {
    /// Scans every line that has ended by `now`, which delivers every frame that has.
    #[inline]
    pub fn advance(&mut self, now: Nanos, screen: &mut dyn Screen) {
        if now >= self.watch.line_end {
            self.finish_lines(now, screen);
        }
    }

    /// Scans up to the very dot that the beam has reached at `now`.
    pub fn catch_up(&mut self, now: Nanos, screen: &mut dyn Screen) {
        self.advance(now, screen);
        let dot = self.line.dot_at(now);
        if dot <= self.line.scanned.into() {
            return;
        }
        if self.config.speck == Speck::Hold {
            let mut last = [BLACK];
            Span { card: self, dots: dot - 1..dot }.draw(&mut last);
            [self.line.last_colour] = last;
        }
        self.scan_to(dot, screen);
        let (cell, within) = self.line.cell_at(dot);
        if within == 0 || dot >= self.line.displayed_dots() || !self.vertical.display {
            self.line.in_flight = None;
        } else if self.line.in_flight.is_none_or(|held| usize::from(held.cell) != cell) {
            let shifter = Shifter { card: self };
            let snow = self.line.collision.filter(|&(hit, _)| usize::from(hit) == cell);
            self.line.in_flight = Some(InFlight {
                cell: cell as u16,
                dots: shifter.cell(self.planes(), cell),
                snow: snow.map(|(_, byte)| shifter.collided(cell, byte)),
            });
        }
        self.line.collision.take_if(|(hit, _)| usize::from(*hit) < cell + usize::from(within != 0));
        self.watch_offsets();
    }

    #[cold]
    fn finish_lines(&mut self, now: Nanos, screen: &mut dyn Screen) {
        loop {
            let next = self.line.clock.after(self.line.dots());
            if now < next.start || next.start == Nanos::NEVER {
                return self.watch_line(next.start);
            }
            self.scan_to(self.line.dots(), screen);
            self.line.clock = next;
            self.begin_line();
            if self.vertical.scanline == 0 && next.start - self.frame_start >= SHORTEST_FRAME {
                self.begin_frame();
                self.rewatch();
                screen.frame_end(self);
            }
        }
    }

    #[inline]
    fn scan_to(&mut self, dot: usize, screen: &mut dyn Screen) {
        self.memory.serial += 1;
        screen.span(&Span { card: self, dots: self.line.scanned.into()..dot });
        self.line.scanned = dot as u16;
    }

    #[inline]
    fn begin_line(&mut self) {
        self.vertical.next_line(&self.registers, &self.config);
        let line = &mut self.line;
        line.restart(&self.registers, &self.vertical);
        if !line.steady {
            let plan = line.plan.next_line(&self.registers);
            line.steady = plan == line.plan;
            line.plan = plan;
            self.settings_serial += 1;
        }
    }

    fn begin_frame(&mut self) {
        self.frame += 1;
        self.frame_start = self.line.clock.start;
        let blinks = !self.registers.is(GRAPHICS) || self.registers.is(BLINK);
        if blinks && self.frame.is_multiple_of(8) {
            self.recolour_all();
        }
    }

    pub(super) fn recolour_all(&mut self) {
        self.colours = Colours::new(&self.registers, &self.dac, self.blinked());
        self.settings_serial += 1;
    }

    /// Follows a change to the horizontal timing or the clock, once the beam has caught up.
    pub(super) fn retime(&mut self) {
        let line = &mut self.line;
        if line.scanned == 0 {
            line.take_settings(&self.registers, &self.vertical);
        }
        let current = line.character_at(line.scanned.into());
        line.plan.revise(&self.registers, current);
        line.steady = false;
    }

    pub(super) fn rewatch(&mut self) {
        self.watch_line(self.line.clock.time_of(self.line.dots()));
    }

    #[inline]
    fn watch_line(&mut self, end: Nanos) {
        let line = &self.line;
        self.watch.line_end = end;
        self.watch.display_end = if self.vertical.display {
            line.clock.time_of(line.displayed_dots())
        } else {
            Nanos::ZERO
        };
        self.watch.fetch_end =
            if self.registers.video_on() { self.watch.display_end } else { Nanos::ZERO };
        self.watch_offsets();
    }

    #[inline]
    fn watch_offsets(&mut self) {
        self.watch.snowing = self.can_snow_like_a_cga();
        // A hidden picture is fetched all the same, and may be switched on in mid-cell.
        let unscanned = self.line.scanned.into()..self.line.displayed_dots();
        self.watch.offsets = if self.watch.snowing {
            0..PLANE_SIZE
        } else if self.vertical.display && !unscanned.is_empty() {
            Shifter { card: self }.offsets_exposed(&self.line.cells_of(&unscanned))
        } else {
            0..0
        };
    }

    /// The scanlines left in this frame after the current one, if no register changes.
    pub fn lines_ahead(&self) -> impl Iterator<Item = Vertical> + use<> {
        let (registers, config, mut line) = (self.registers, self.config, self.vertical);
        core::iter::from_fn(move || {
            line.next_line(&registers, &config);
            Some(line)
        })
        .take_while(|line| line.scanline != 0)
    }

    /// Shows `look` another scanline, as the present registers, palette and memory would draw it.
    /// The card is left as it was.
    pub fn preview<T>(&mut self, line: Vertical, look: impl FnOnce(&Span<'_>) -> T) -> T {
        let current = (core::mem::replace(&mut self.vertical, line), self.line.clone());
        self.line.restart(&self.registers, &line);
        let seen = look(&self.rest_of_line());
        (self.vertical, self.line) = current;
        seen
    }

    /// The part of the current line that has not been scanned, as it would be if nothing changed.
    #[inline]
    pub fn rest_of_line(&self) -> Span<'_> {
        Span { card: self, dots: self.line.scanned.into()..self.line.dots() }
    }

    /// Whether the whole of this line is black, whatever memory holds.
    #[inline]
    pub(crate) fn line_is_dark(&self) -> bool {
        self.vertical.blank || !self.registers.video_on()
    }

    /// Whether a dot of this line is blanked.
    pub(crate) fn is_blank(&self, dot: usize) -> bool {
        self.line_is_dark() || self.line.plan.is_blank(self.line.character_at(dot))
    }

    /// The dot at which this line stops showing memory; 0 if it shows none.
    #[inline]
    pub(crate) fn picture_end(&self) -> usize {
        let shown = self.vertical.display && self.indices.picture_on() && !self.line_is_dark();
        if shown { self.line.displayed_dots() } else { 0 }
    }
}
