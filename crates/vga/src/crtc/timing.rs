//! The timing that a set of register values settles to.

use core::ops::Range;

use crate::reg::*;
use crate::{Nanos, Registers};

/// One direction of the raster, in dots or scanlines from the first displayed one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Axis {
    /// The period.
    pub total: usize,
    /// How much is displayed; more than `total` if the display never ends.
    pub displayed: usize,
    /// Blanking, if it ever starts. Its end lies beyond `total` if it carries over.
    pub blank: Option<Range<usize>>,
    /// The sync pulse, likewise.
    pub sync: Option<Range<usize>>,
}

/// The shape and rate of the raster, derived from the registers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Timing {
    /// The dot clock, after any halving.
    pub dot_clock_hz: u32,
    /// In dots.
    pub horizontal: Axis,
    /// In scanlines.
    pub vertical: Axis,
}

/// The first count after `start` whose low bits match `end`, on a counter that wraps at `total`.
/// With no match, the flag stays set for a whole period.
fn next_match(start: usize, total: usize, mask: usize, end: u8) -> usize {
    let (next, end) = (start + 1, usize::from(end));
    let before_wrapping = next + (end.wrapping_sub(next) & mask);
    if before_wrapping < total { before_wrapping } else { total + end.min(start) }
}

impl Axis {
    fn scaled(self, by: usize) -> Self {
        let scale = |range: Range<usize>| range.start * by..range.end * by;
        Self {
            total: self.total * by,
            displayed: self.displayed * by,
            blank: self.blank.map(scale),
            sync: self.sync.map(scale),
        }
    }
}

impl Timing {
    /// What these registers give.
    pub fn of(registers: &Registers) -> Self {
        let syncs = registers.is(SYNCS_ON);

        let total = usize::from(registers.value(HORIZONTAL_TOTAL)) + 5;
        let blank = usize::from(registers.value(HORIZONTAL_BLANK_START));
        let sync = usize::from(registers.value(HORIZONTAL_RETRACE_START));
        let delay = usize::from(registers.get(RETRACE_DELAY));
        let horizontal = Axis {
            total,
            displayed: usize::from(registers.value(HORIZONTAL_DISPLAY_END)) + 1,
            blank: (blank < total).then(|| {
                blank + 1..next_match(blank, total, 0x3F, registers.horizontal_blank_end()) + 1
            }),
            sync: (syncs && sync < total).then(|| {
                sync + delay
                    ..next_match(sync, total, 0x1F, registers.get(HORIZONTAL_SYNC_END)) + delay
            }),
        };

        let total = usize::from(registers.vertical_total()) + 2;
        let blank = usize::from(registers.vertical_blank_start());
        let sync = usize::from(registers.vertical_retrace_start());
        let vertical = Axis {
            total,
            displayed: usize::from(registers.vertical_display_end()) + 1,
            blank: (blank < total).then(|| {
                blank + 1..next_match(blank, total, 0xFF, registers.value(VERTICAL_BLANK_END)) + 1
            }),
            sync: (syncs && sync < total)
                .then(|| sync..next_match(sync, total, 0xF, registers.get(VERTICAL_SYNC_END))),
        };

        Self {
            dot_clock_hz: registers.dot_clock_hz(),
            horizontal: horizontal.scaled(registers.character_dots().into()),
            vertical: vertical.scaled(1 << registers.get(LINES_BY_2)),
        }
    }

    /// Width and height of the displayed area.
    pub fn displayed_size(&self) -> [usize; 2] {
        [&self.horizontal, &self.vertical].map(|axis| axis.displayed.min(axis.total))
    }

    /// How long the beam takes over that many dots.
    pub fn time_of_dots(&self, dots: usize) -> Nanos {
        Nanos(dots as u64 * 1_000_000_000 / u64::from(self.dot_clock_hz))
    }

    /// How long the beam takes over that many scanlines.
    pub fn time_of_lines(&self, lines: usize) -> Nanos {
        self.time_of_dots(lines * self.horizontal.total)
    }

    /// The length of a frame.
    pub fn frame_period(&self) -> Nanos {
        self.time_of_lines(self.vertical.total)
    }

    /// Scanlines a second.
    pub fn line_hz(&self) -> f64 {
        f64::from(self.dot_clock_hz) / self.horizontal.total as f64
    }

    /// Frames a second.
    pub fn frame_hz(&self) -> f64 {
        self.line_hz() / self.vertical.total as f64
    }
}
