//! The two faults that put a CPU access on the screen.

use core::ops::Range;

use super::Card;
use crate::reg::*;
use crate::{Colour, Disturbance, Nanos, Screen, Snow, Speck};

impl Card {
    /// Only 80-column text needs every memory cycle.
    #[inline]
    pub(super) fn can_snow_like_a_cga(&self) -> bool {
        self.config.snow == Snow::Cga
            && !self.registers.is(GRAPHICS)
            && !self.registers.is(HALF_CLOCK)
            && self.picture_end() > 0
    }

    /// The CPU takes the next fetch, and the display latches the CPU's byte as code and attribute.
    #[cold]
    pub(super) fn steal_fetch(&mut self, now: Nanos, byte: u8, screen: &mut dyn Screen) {
        self.catch_up(now, screen);
        let (cell, within) = self.line.cell_at(self.line.scanned.into());
        let cell = cell + usize::from(within != 0 && self.line.scanned != 0);
        let dots = self.line.dots_of_cell(cell);
        if dots.start < self.picture_end() {
            self.line.collision = Some((cell as u16, byte));
            self.disturb(dots.start..dots.end.min(self.picture_end()), screen);
        }
    }

    /// Palette RAM serves the CPU instead of the pixel under the beam.
    #[cold]
    pub(super) fn steal_palette(
        &mut self,
        now: Nanos,
        transferred: Colour,
        screen: &mut dyn Screen,
    ) {
        self.catch_up(now, screen);
        let dot = usize::from(self.line.scanned);
        if self.is_blank(dot) {
            return;
        }
        let shown = match self.config.speck {
            Speck::Transferred => transferred,
            Speck::Hold => self.line.last_colour,
        };
        let dots =
            dot..self.line.dots().min(dot + 1 + usize::from(self.registers.get(EIGHT_BIT_PIXELS)));
        self.line.speck = Some((dots.start as u16..dots.end as u16, shown));
        self.disturb(dots, screen);
    }

    fn disturb(&self, dots: Range<usize>, screen: &mut dyn Screen) {
        screen.snow(&Disturbance {
            snow: self.config.snow,
            frame: self.frame,
            scanline: self.vertical.scanline.into(),
            dots,
        });
    }
}
