//! The counters, ticked once a dot.

use retrace_vga::{Colour, PanLatch, StartLatch};

use super::{Model, bit};

/// What one dot is worth, when each nanosecond adds the clock's rate in Hz.
const DOT: u64 = 1_000_000_000;

/// A line as it was scanned, border and blanking included.
#[derive(Clone, Debug, Default)]
pub struct Scanline {
    pub scanline: usize,
    pub dots: Vec<Colour>,
    /// The displayed area and the whole raster, by the registers as the line began.
    pub sizes: [[usize; 2]; 2],
    pub ends_frame: bool,
}

#[derive(Default)]
pub struct Counters {
    /// When the dot under the beam began, and how much of it had gone by then.
    dot_began: u64,
    phase: u64,
    frame_began: u64,
    pub frame: u64,
    pub line: Scanline,

    /// Taken with the first dot of each line.
    held: Held,
    pub h_display: bool,
    pub h_blank: bool,

    y: usize,
    y_odd: bool,
    pub v_display: bool,
    pub v_blank: bool,
    pub v_sync: bool,
    pub interrupt: bool,

    pub row_address: u16,
    pub row_scan: u8,
    row_odd: bool,
    pub fonts: u8,
    start: u16,
    panning: Option<u8>,
    panning_zeroed: bool,

    /// The nibbles of the cell being shifted out.
    pub cell: [u8; 9],
    /// CGA snow: what the next fetch gets instead of memory.
    pub stolen: Option<u8>,
    /// DAC snow: its colour, and how many more dots show it.
    pub speck: (Colour, usize),
}

#[derive(Clone, Copy, Default)]
pub struct Held {
    hz: u64,
    pub width: usize,
    pub pan: usize,
}

impl Counters {
    pub fn at_power_on() -> Self {
        Self { h_display: true, v_display: true, ..Self::default() }
    }

    pub fn dot(&self) -> usize {
        self.line.dots.len()
    }
}

impl Model {
    /// Scans every dot that has ended by `now`.
    pub fn run_until(&mut self, now: u64) {
        loop {
            let held = self.held();
            let nanos = (DOT - self.beam.phase).div_ceil(held.hz);
            if self.beam.dot_began + nanos > now {
                return;
            }
            self.beam.dot_began += nanos;
            self.beam.phase = self.beam.phase + nanos * held.hz - DOT;
            if self.beam.dot() == 0 {
                (self.beam.held, self.beam.line.sizes) = (held, self.sizes());
            }
            let colour = self.shift_out();
            self.beam.line.dots.push(colour);
            if self.beam.dot().is_multiple_of(held.width) {
                self.end_character(self.beam.dot() / held.width - 1);
            }
        }
    }

    /// The clock, character width and panning of this line.
    pub fn held(&self) -> Held {
        if self.beam.dot() > 0 {
            return self.beam.held;
        }
        let crystal = if self.misc >> 2 & 3 == 1 { 28_322_000 } else { 25_175_000 };
        let width = if bit(self.sr[1], 0) { 8 } else { 9 };
        let pan = match self.beam.panning.filter(|_| !self.beam.panning_zeroed) {
            None => 0,
            Some(value) if bit(self.ar[0x10], 6) => value & 6,
            Some(value) if width == 8 => value & 7,
            Some(value @ 0..8) => value + 1,
            Some(_) => 0,
        };
        Held { hz: if bit(self.sr[1], 3) { crystal / 2 } else { crystal }, width, pan: pan.into() }
    }

    pub fn beam_status(&self) -> u8 {
        u8::from(!(self.beam.h_display && self.beam.v_display)) | u8::from(self.beam.v_sync) << 3
    }

    fn ten_bits(&self, low: usize, bit_8: usize, (high, bit_9): (usize, usize)) -> usize {
        usize::from(self.cr[low])
            + 256 * usize::from(bit(self.cr[7], bit_8))
            + 512 * usize::from(bit(self.cr[high], bit_9))
    }

    fn sizes(&self) -> [[usize; 2]; 2] {
        let scale = [self.held().width, 1 + usize::from(bit(self.cr[0x17], 2))];
        let total = [usize::from(self.cr[0]) + 5, self.ten_bits(6, 0, (7, 5)) + 2];
        let shown = [usize::from(self.cr[1]) + 1, self.ten_bits(0x12, 1, (7, 6)) + 1];
        [[0, 1].map(|n| shown[n].min(total[n]) * scale[n]), [0, 1].map(|n| total[n] * scale[n])]
    }

    fn end_character(&mut self, c: usize) {
        let blank_end = usize::from(self.cr[3] & 0x1F) + 32 * usize::from(bit(self.cr[5], 7));
        if c == self.cr[1].into() {
            self.beam.h_display = false;
        }
        if c == self.cr[2].into() {
            self.beam.h_blank = true;
        } else if c & 0x3F == blank_end {
            self.beam.h_blank = false;
        }
        if c + 1 == usize::from(self.cr[0]) + 5 || c + 1 == 0xFF + 5 {
            self.end_line();
        }
    }

    fn end_line(&mut self) {
        let mut line = std::mem::take(&mut self.beam.line);
        self.beam.line.scanline = line.scanline + 1;
        (self.beam.h_display, self.beam.stolen, self.beam.speck.1) = (true, None, 0);

        self.beam.row_odd = bit(self.cr[9], 7) && !self.beam.row_odd;
        if !self.beam.row_odd && self.beam.row_scan == self.cr[9] & 0x1F {
            self.begin_row(self.beam.row_address.wrapping_add(2 * u16::from(self.cr[0x13])), 0);
        } else if !self.beam.row_odd {
            self.beam.row_scan = (self.beam.row_scan + 1) % 32;
        }

        self.beam.y_odd = bit(self.cr[0x17], 2) && !self.beam.y_odd;
        if !self.beam.y_odd {
            self.end_count();
        }
        self.latch_panning(PanLatch::EachLine);

        if self.beam.line.scanline == 0 && self.beam.dot_began - self.beam.frame_began >= 1_000_000
        {
            self.beam.frame_began = self.beam.dot_began;
            self.beam.frame += 1;
            line.ends_frame = true;
        }
        self.lines.push(line);
    }

    fn end_count(&mut self) {
        let y = self.beam.y;
        if y == self.ten_bits(0x12, 1, (7, 6)) {
            self.beam.v_display = false;
            self.beam.interrupt |= self.cr[0x11] & 0x30 == 0x10;
        }
        if y == self.ten_bits(0x15, 3, (9, 5)) {
            self.beam.v_blank = true;
        } else if y & 0xFF == self.cr[0x16].into() {
            self.beam.v_blank = false;
        }
        if y == self.ten_bits(0x18, 4, (9, 6)) {
            self.begin_row(0, 0);
            self.beam.panning_zeroed = bit(self.ar[0x10], 5);
        }

        let wraps = y + 1 == self.ten_bits(6, 0, (7, 5)) + 2 || y + 1 == 0x3FF + 2;
        let y = if wraps { 0 } else { y + 1 };
        self.beam.y = y;
        if self.beam.v_sync && y & 0xF == usize::from(self.cr[0x11] & 0xF) {
            self.beam.v_sync = false;
            self.latch_start(StartLatch::SyncEnd);
            self.latch_panning(PanLatch::SyncEnd);
        }
        if y == self.ten_bits(0x10, 2, (7, 7)) && bit(self.cr[0x17], 7) {
            self.beam.v_sync = true;
            self.latch_start(StartLatch::SyncStart);
        }
        if wraps {
            (self.beam.line.scanline, self.beam.v_display) = (0, true);
            self.beam.panning_zeroed = false;
            self.latch_panning(PanLatch::FrameStart);
            self.begin_row(self.beam.start, self.cr[8] & 0x1F);
        }
    }

    fn begin_row(&mut self, address: u16, row_scan: u8) {
        let beam = &mut self.beam;
        (beam.row_address, beam.row_scan, beam.row_odd) = (address, row_scan, false);
        beam.fonts = self.sr[3];
    }

    fn latch_start(&mut self, moment: StartLatch) {
        if self.config.start_latch == moment {
            let start = u16::from_be_bytes([self.cr[0x0C], self.cr[0x0D]]);
            self.beam.start = start.wrapping_add((self.cr[8] >> 5).into());
        }
    }

    fn latch_panning(&mut self, moment: PanLatch) {
        if self.config.pan_latch == moment {
            self.beam.panning = Some(self.ar[0x13]);
        }
    }
}
