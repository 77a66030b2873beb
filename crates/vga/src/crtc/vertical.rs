//! The line and row counters, and the values that are latched as they run.
//!
//! Start Address is latched at vertical retrace, so a page flip writes it first and waits
//! afterwards (Abrash, Black Book, chapter 23).

use crate::reg::*;
use crate::{Config, PanLatch, Registers, StartLatch};

/// The line counter overflows after this line if the total was lowered beneath it.
const LAST_POSSIBLE_LINE: u16 = 0x3FF + 1;

/// The CRTC's state on the current scanline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Vertical {
    /// Scanlines since the first displayed one.
    pub scanline: u16,
    /// The line counter, which differs from `scanline` only when it is halved.
    pub counter: u16,
    /// Whether this line is in the displayed area.
    pub display: bool,
    /// Whether it is blanked.
    pub blank: bool,
    /// Whether it is in the vertical sync pulse.
    pub sync: bool,
    /// Whether it is below the split.
    pub split: bool,
    /// The value that the address counter starts this line with.
    pub row_address: u16,
    /// The line within the character row.
    pub row_scan: u8,
    /// The start address, with byte panning, as last latched.
    pub latched_start: u16,
    /// The row address that this frame began with.
    pub frame_start_address: u16,
    /// Pel panning as last latched.
    pub latched_panning: u8,
    /// Character Map Select as it was when this row began.
    pub font_select: u8,
    /// Whether the retrace interrupt is pending.
    pub interrupt: bool,
    panning_stopped: bool,
    /// The second scanline of a count, when the line counter is halved.
    counter_repeat: bool,
    /// The second scanline of a row scan, when scans are doubled.
    row_repeat: bool,
}

impl Vertical {
    pub(crate) const AT_POWER_ON: Self = Self {
        scanline: 0,
        counter: 0,
        display: true,
        blank: false,
        sync: false,
        split: false,
        row_address: 0,
        row_scan: 0,
        latched_start: 0,
        frame_start_address: 0,
        latched_panning: 8, // The one value that moves nothing in any mode.
        font_select: 0,
        interrupt: false,
        panning_stopped: false,
        counter_repeat: false,
        row_repeat: false,
    };

    /// Ends this scanline and begins the next. `scanline` returns to 0 at the vertical total.
    #[inline]
    pub(crate) fn next_line(&mut self, registers: &Registers, config: &Config) {
        self.scanline = self.scanline.wrapping_add(1);
        self.next_row_scan(registers);
        self.counter_repeat = registers.is(LINES_BY_2) && !self.counter_repeat;
        if !self.counter_repeat {
            self.count(registers, config);
        }
        if config.pan_latch == PanLatch::EachLine {
            self.latched_panning = registers.value(PEL_PANNING);
        }
    }

    #[inline]
    fn next_row_scan(&mut self, registers: &Registers) {
        self.row_repeat = registers.is(SCAN_DOUBLING) && !self.row_repeat;
        if self.row_repeat {
            return;
        }
        if self.row_scan == registers.get(LAST_ROW_SCAN) {
            self.begin_row(registers, self.row_address.wrapping_add(registers.row_pitch()), 0);
        } else {
            self.row_scan = self.row_scan.wrapping_add(1) & 0x1F;
        }
    }

    #[inline]
    fn begin_row(&mut self, registers: &Registers, address: u16, row_scan: u8) {
        (self.row_address, self.row_scan, self.row_repeat) = (address, row_scan, false);
        self.font_select = registers.value(CHARACTER_MAP_SELECT);
    }

    /// Compares the line that has ended, steps the counter, and compares the line that begins.
    #[inline]
    fn count(&mut self, registers: &Registers, config: &Config) {
        let ended = self.counter;
        if ended == registers.vertical_display_end() {
            self.display = false;
            self.interrupt |= interrupt_enabled(registers);
        }
        self.blank &= ended as u8 != registers.value(VERTICAL_BLANK_END);
        self.blank |= ended == registers.vertical_blank_start();
        if ended == registers.line_compare() {
            self.split = true;
            self.panning_stopped = registers.is(SPLIT_STOPS_PANNING);
            self.begin_row(registers, 0, 0);
        }

        let wraps = ended >= LAST_POSSIBLE_LINE || ended == registers.vertical_total() + 1;
        self.counter = if wraps { 0 } else { ended + 1 };
        if self.sync && self.counter & 0xF == registers.get(VERTICAL_SYNC_END).into() {
            self.sync = false;
            self.latch(
                registers,
                config.start_latch == StartLatch::SyncEnd,
                config.pan_latch == PanLatch::SyncEnd,
            );
        }
        if self.counter == registers.vertical_retrace_start() && registers.is(SYNCS_ON) {
            self.sync = true;
            self.latch(registers, config.start_latch == StartLatch::SyncStart, false);
        }
        if wraps {
            self.latch(registers, false, config.pan_latch == PanLatch::FrameStart);
            (self.scanline, self.display, self.split, self.panning_stopped) =
                (0, true, false, false);
            self.frame_start_address = self.latched_start;
            self.begin_row(registers, self.latched_start, registers.get(FIRST_ROW_SCAN));
        }
    }

    fn latch(&mut self, registers: &Registers, start: bool, panning: bool) {
        if start {
            self.latched_start =
                registers.start_address().wrapping_add(registers.get(BYTE_PANNING).into());
        }
        if panning {
            self.latched_panning = registers.value(PEL_PANNING);
        }
    }

    /// How many dots this line is moved left.
    #[inline]
    pub(crate) fn pan_dots(&self, registers: &Registers) -> u8 {
        if self.panning_stopped { 0 } else { registers.pan_dots(self.latched_panning) }
    }

    /// Whole scanlines between this one and the line counter's reaching `count`, or its wrapping
    /// if that comes first.
    #[inline]
    pub(crate) fn lines_before(&self, registers: &Registers, count: u16) -> usize {
        let last = registers.vertical_total() + 1;
        let wrap = 1 + if last >= self.counter { last } else { LAST_POSSIBLE_LINE };
        let count = if count > self.counter { count.min(wrap) } else { wrap };
        let counts = usize::from(count.saturating_sub(self.counter + 1));
        if registers.is(LINES_BY_2) {
            2 * counts + usize::from(!self.counter_repeat)
        } else {
            counts
        }
    }

    /// The count at which the sync flag next changes.
    pub(crate) fn next_sync_edge(&self, registers: &Registers) -> u16 {
        let next = self.counter + 1;
        if self.sync {
            next + (u16::from(registers.get(VERTICAL_SYNC_END)).wrapping_sub(next) & 0xF)
        } else {
            registers.vertical_retrace_start()
        }
    }

    /// The count at which the interrupt next sets, if it can.
    #[inline]
    pub(crate) fn next_interrupt(&self, registers: &Registers) -> Option<u16> {
        (!self.interrupt && interrupt_enabled(registers))
            .then(|| registers.vertical_display_end() + 1)
    }

    /// Whether a restored snapshot could have come from a running card.
    #[cfg(feature = "serde")]
    pub(crate) fn is_possible(&self) -> bool {
        self.counter <= LAST_POSSIBLE_LINE && self.row_scan <= 0x1F
    }
}

#[inline]
fn interrupt_enabled(registers: &Registers) -> bool {
    registers.is(INTERRUPT_ARMED) && !registers.is(INTERRUPT_DISABLED)
}
