//! What a program can learn of the beam, and when that next changes.
//!
//! Each method takes a moment that the card has [advanced](Card::advance) to. The predictions hold
//! until a register is written, and let a host skip a wait instead of running it.

use super::Card;
use crate::Nanos;
use crate::output::Shifter;
use crate::port::{DIAGNOSTIC, NOT_DISPLAYING, VERTICAL_RETRACE};
use crate::reg::*;
use crate::time::DotClock;

impl Card {
    /// Input Status 1, without resetting the attribute flip-flop.
    #[inline]
    pub fn status(&self, now: Nanos) -> u8 {
        self.beam_status(now) | self.diagnostic_bits(now)
    }

    /// Input Status 1 without its diagnostic bits, which cost a fetch.
    #[inline]
    pub fn beam_status(&self, now: Nanos) -> u8 {
        let display = if now < self.watch.display_end { 0 } else { NOT_DISPLAYING };
        display | if self.vertical.sync { VERTICAL_RETRACE } else { 0 }
    }

    fn diagnostic_bits(&self, now: Nanos) -> u8 {
        let dot = self.line.dot_at(now);
        if self.is_blank(dot) {
            return 0;
        }
        let index = if dot < self.picture_end() {
            let (cell, dot) = self.line.cell_at(dot);
            let pair = Shifter { card: self }.cell(self.planes(), cell).pair(dot);
            self.colours.indices[usize::from(pair)][dot & 1]
        } else {
            self.colours.border_index
        };
        let [high, low] =
            [[2, 0], [5, 4], [3, 1], [7, 6]][usize::from(self.registers.get(STATUS_MULTIPLEXER))];
        (index >> high & 1) << 5 | (index >> low & 1) << 4
    }

    /// Whether the beam is using display memory, which makes the CPU wait longer for it.
    #[inline]
    pub fn is_fetching(&self, now: Nanos) -> bool {
        now < self.watch.fetch_end
    }

    /// The first moment after `now` at which any of the status bits in `mask` may differ.
    ///
    /// It is exact for bits 0 and 3 if they change within this frame, and otherwise the end of the
    /// frame. The diagnostic bits may change with every dot.
    #[inline]
    pub fn next_status_change(&self, now: Nanos, mask: u8) -> Nanos {
        let mut next = Nanos::NEVER;
        if mask & DIAGNOSTIC != 0 {
            next = self.line.clock.time_of(self.line.dot_at(now) + 1);
        }
        if mask & NOT_DISPLAYING != 0 {
            next = next.min(self.next_display_change(now));
        }
        if mask & VERTICAL_RETRACE != 0 {
            next = next.min(self.time_of_count(self.vertical.next_sync_edge(&self.registers)));
        }
        next
    }

    #[inline]
    fn next_display_change(&self, now: Nanos) -> Nanos {
        let undisplayed = self.registers.vertical_display_end() + 1;
        if now < self.watch.display_end {
            self.watch.display_end
        } else if self.vertical.display
            && self.vertical.lines_before(&self.registers, undisplayed) > 0
        {
            self.watch.line_end
        } else {
            self.time_of_count(0)
        }
    }

    /// When the frame next ends or the interrupt next sets, whichever is sooner.
    #[inline]
    pub fn next_event(&self) -> Nanos {
        self.time_of_count(self.vertical.next_interrupt(&self.registers).unwrap_or(0))
    }

    /// When the line counter reaches `count`, or wraps if that comes first.
    #[inline]
    fn time_of_count(&self, count: u16) -> Nanos {
        let registers = &self.registers;
        let line_dots = (usize::from(registers.value(HORIZONTAL_TOTAL)) + 5)
            * usize::from(registers.character_dots());
        let rate = DotClock::rate_of(registers.dot_clock_hz());
        let next_line = DotClock { rate, ..self.line.clock.after(self.line.dots()) };
        next_line.time_of(self.vertical.lines_before(registers, count) * line_dots)
    }
}
