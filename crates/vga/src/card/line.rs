//! The scanline under the beam.

use core::ops::Range;

use crate::crtc::LinePlan;
use crate::output::Cell;
use crate::time::DotClock;
use crate::{BLACK, Colour, Nanos, Registers, Vertical};

/// The clock, the character width and panning hold for a whole line.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Line {
    pub clock: DotClock,
    pub character_dots: u8,
    pub pan: u8,
    pub plan: LinePlan,
    /// Whether the next line is known to have the same plan, clock and character width.
    pub steady: bool,
    /// Dots already handed to the screen.
    pub scanned: u16,
    pub in_flight: Option<InFlight>,
    /// CGA snow: a cell, and the CPU's byte that it was given instead of memory.
    pub collision: Option<(u16, u8)>,
    /// DAC snow: dots, and the colour that they show.
    pub speck: Option<(Range<u16>, Colour)>,
    /// The last dot scanned, kept only for a DAC whose snow repeats it.
    pub last_colour: Colour,
}

/// A cell that is partly shifted out, which later writes are too late to change.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct InFlight {
    pub cell: u16,
    pub dots: Cell,
    /// What is shown instead, if the CPU took its fetch.
    pub snow: Option<Cell>,
}

impl Line {
    pub fn at_power_on(registers: &Registers) -> Self {
        let mut line = Self {
            clock: DotClock { start: Nanos::ZERO, carry: 0, rate: 1 },
            character_dots: 8,
            pan: 0,
            plan: LinePlan::default().next_line(registers),
            steady: false,
            scanned: 0,
            in_flight: None,
            collision: None,
            speck: None,
            last_colour: BLACK,
        };
        line.take_settings(registers, &Vertical::AT_POWER_ON);
        line
    }

    /// Returns to dot 0.
    #[inline]
    pub fn restart(&mut self, registers: &Registers, vertical: &Vertical) {
        (self.scanned, self.last_colour) = (0, BLACK);
        (self.in_flight, self.collision, self.speck) = (None, None, None);
        if self.steady {
            self.pan = vertical.pan_dots(registers);
        } else {
            self.take_settings(registers, vertical);
        }
    }

    #[inline]
    pub fn take_settings(&mut self, registers: &Registers, vertical: &Vertical) {
        self.clock.rate = DotClock::rate_of(registers.dot_clock_hz());
        self.character_dots = registers.character_dots();
        self.pan = vertical.pan_dots(registers);
    }

    /// Dots in the line.
    #[inline]
    pub fn dots(&self) -> usize {
        usize::from(self.plan.total) * usize::from(self.character_dots)
    }

    /// Dots in its displayed part.
    #[inline]
    pub fn displayed_dots(&self) -> usize {
        usize::from(self.plan.display_end) * usize::from(self.character_dots)
    }

    /// The dot under the beam, kept within the line.
    #[inline]
    pub fn dot_at(&self, now: Nanos) -> usize {
        self.clock.dot_at(now).min(self.dots() - 1)
    }

    /// The character counter at a dot. Constant divisors keep division off the hot path.
    #[inline]
    pub fn character_at(&self, dot: usize) -> usize {
        if self.character_dots == 8 { dot / 8 } else { dot / 9 }
    }

    /// The cell that a dot comes from after panning, and its place in that cell.
    #[inline]
    pub fn cell_at(&self, dot: usize) -> (usize, usize) {
        let panned = dot + usize::from(self.pan);
        let cell = self.character_at(panned);
        (cell, panned - cell * usize::from(self.character_dots))
    }

    /// The cells that one or more dots come from.
    #[inline]
    pub fn cells_of(&self, dots: &Range<usize>) -> Range<usize> {
        self.cell_at(dots.start).0..self.cell_at(dots.end - 1).0 + 1
    }

    /// The dots that show a cell.
    pub fn dots_of_cell(&self, cell: usize) -> Range<usize> {
        let start_of =
            |cell: usize| (cell * usize::from(self.character_dots)).saturating_sub(self.pan.into());
        start_of(cell)..start_of(cell + 1)
    }
}
