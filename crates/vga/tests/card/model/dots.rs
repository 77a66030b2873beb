//! From the planes to the colour of one dot.

use retrace_vga::{Colour, Disturbance, Snow, Speck};

use super::{Model, bit};

fn rgba(levels: [u8; 3]) -> Colour {
    let [red, green, blue] = levels.map(|level| level * 4 + level / 16);
    Colour::from_ne_bytes([red, green, blue, 0xFF])
}

impl Model {
    /// The cell under the beam, and the beam's place in it.
    pub fn place(&self) -> (usize, usize) {
        let held = self.held();
        let panned = self.beam.dot() + held.pan;
        (panned / held.width, panned % held.width)
    }

    fn fetch_is_due(&self) -> bool {
        self.beam.dot() == 0 || self.place().1 == 0
    }

    pub(super) fn shift_out(&mut self) -> Colour {
        if self.fetch_is_due() {
            let stolen = self.beam.stolen.take();
            self.beam.cell = self.fetch(self.place().0, stolen);
        }
        let (speck, dots_left) = self.beam.speck;
        self.beam.speck.1 = dots_left.saturating_sub(1);
        if self.is_black() {
            rgba([0; 3])
        } else if dots_left > 0 {
            speck
        } else {
            rgba(self.dac[usize::from(self.dac_index(self.beam.cell))])
        }
    }

    fn is_dark(&self) -> bool {
        self.beam.v_blank || bit(self.sr[1], 5) || self.sr[0] != 3
    }

    fn is_black(&self) -> bool {
        self.beam.h_blank || self.is_dark()
    }

    fn shows_memory(&self) -> bool {
        self.beam.h_display && self.beam.v_display && bit(self.ar_index, 5)
    }

    fn address_counter(&self, cell: usize) -> u16 {
        let every = match (bit(self.cr[0x14], 5), bit(self.cr[0x17], 3)) {
            (true, _) => 4,
            (false, true) => 2,
            (false, false) => 1,
        };
        self.beam.row_address.wrapping_add((cell / every) as u16)
    }

    pub fn fetch_offset(&self, cell: usize) -> usize {
        let ma = usize::from(self.address_counter(cell));
        let mut offset = if bit(self.cr[0x14], 6) {
            ma * 4 + ma / 0x4000
        } else if bit(self.cr[0x17], 6) {
            ma
        } else {
            ma * 2 + ma / if bit(self.cr[0x17], 5) { 0x8000 } else { 0x2000 } % 2
        };
        for n in (0..2).filter(|&n| !bit(self.cr[0x17], n)) {
            offset = offset & !(0x2000 << n) | usize::from(bit(self.beam.row_scan, n)) << (13 + n);
        }
        offset % 0x1_0000
    }

    /// The four shift registers. Between loads they are chained, in pairs or all together.
    fn shifters(&self, cell: usize) -> [u8; 4] {
        let chained = match (bit(self.sr[1], 4), bit(self.sr[1], 2)) {
            (true, _) => 4,
            (false, true) => 2,
            (false, false) => 1,
        };
        let late = cell % chained;
        let offset = self.fetch_offset(cell - late);
        [0, 1, 2, 3]
            .map(|p| if p % chained + late < chained { self.planes[p + late][offset] } else { 0 })
    }

    fn fetch(&self, cell: usize, stolen: Option<u8>) -> [u8; 9] {
        let planes = stolen.map_or_else(|| self.shifters(cell), |byte| [byte, byte, 0, 0]);
        std::array::from_fn(|dot| {
            if !bit(self.ar[0x10], 0) {
                self.text_dot(cell, planes[0], planes[1], dot)
            } else if dot == 8 {
                0
            } else if bit(self.gr[5], 6) {
                if dot % 2 == 0 { planes[dot / 2] / 16 } else { planes[dot / 2] % 16 }
            } else if bit(self.gr[5], 5) {
                let pair = |p: usize| planes[p + dot / 4] >> (6 - dot % 4 * 2) & 3;
                pair(0) + 4 * pair(2)
            } else {
                (0..4).map(|p| u8::from(bit(planes[p], 7 - dot)) << p).sum()
            }
        })
    }

    fn text_dot(&self, cell: usize, code: u8, attribute: u8, dot: usize) -> u8 {
        let (row, blink) = (self.beam.row_scan, bit(self.ar[0x10], 3));
        let font_bits = if bit(attribute, 3) { [2, 3, 5] } else { [0, 1, 4] };
        let [low, middle, high] = font_bits.map(|n| usize::from(bit(self.beam.fonts, n)));
        let font = (low + 2 * middle) * 0x4000 + high * 0x2000;
        let glyph = self.planes[2][font + 32 * usize::from(code) + usize::from(row)];
        let inked = match dot {
            8 => bit(self.ar[0x10], 2) && code / 32 == 6 && bit(glyph, 0),
            _ => bit(glyph, 7 - dot),
        };
        let underlined = row == self.cr[0x14] & 0x1F && attribute & 0x77 == 1;
        let hidden = blink && bit(attribute, 7) && self.beam.frame % 32 >= 16;
        let cursor_cell = u16::from_be_bytes([self.cr[0x0E], self.cr[0x0F]])
            .wrapping_add((self.cr[0x0B] >> 5).into());
        let cursor = !bit(self.cr[0x0A], 5)
            && self.beam.frame % 16 < 8
            && self.address_counter(cell) == cursor_cell
            && (self.cr[0x0A] & 0x1F..=self.cr[0x0B] & 0x1F).contains(&row);
        if cursor || (inked || underlined) && !hidden {
            attribute % 16
        } else {
            attribute / 16 % if blink { 8 } else { 16 }
        }
    }

    fn dac_index(&self, cell: [u8; 9]) -> u8 {
        let (mode, enabled, dot) = (self.ar[0x10], self.ar[0x12] & 15, self.place().1);
        let palette = |index: u8| self.ar[usize::from(index)];
        let index = if !self.shows_memory() {
            self.ar[0x11]
        } else if bit(mode, 6) {
            let [high, low] = [dot & !1, (dot | 1).min(8)].map(|dot| palette(cell[dot] & enabled));
            high % 16 * 16 + low % 16
        } else {
            let mut index = cell[dot] & enabled;
            if bit(mode, 0) && bit(mode, 3) {
                let blinks = bit(cell[dot], 3) || !bit(enabled, 3);
                index = index % 8 + if blinks && self.beam.frame % 32 >= 16 { 0 } else { 8 };
            }
            let middle = if bit(mode, 7) { self.ar[0x14] % 4 } else { palette(index) / 16 };
            palette(index) % 16 + 16 * middle + 64 * (self.ar[0x14] / 4)
        };
        index & self.pel_mask
    }

    /// Status bits 5-4, which come from memory as it is now.
    pub(super) fn echoed_bits(&self) -> u8 {
        let index = self.dac_index(self.fetch(self.place().0, None));
        let (high, low) = [(2, 0), (5, 4), (3, 1), (7, 6)][usize::from(self.ar[0x12] >> 4)];
        if self.is_black() {
            0
        } else {
            32 * u8::from(bit(index, high)) + 16 * u8::from(bit(index, low))
        }
    }

    pub(super) fn dac_snow(&mut self) {
        if self.config.snow == Snow::Dac && !self.is_black() {
            let colour = match self.config.speck {
                Speck::Transferred => rgba(self.dac_holding),
                Speck::Hold => self.beam.line.dots.last().copied().unwrap_or(rgba([0; 3])),
            };
            self.beam.speck = (colour, 1 + usize::from(bit(self.ar[0x10], 6)));
            self.report_snow(self.beam.dot());
        }
    }

    pub(super) fn cga_snow(&mut self, byte: u8) {
        let eighty_columns = !bit(self.ar[0x10], 0) && !bit(self.sr[1], 3);
        if self.config.snow != Snow::Cga
            || !eighty_columns
            || self.is_dark()
            || !self.shows_memory()
        {
            return;
        }
        let (width, dot) = (self.held().width, self.beam.dot());
        let next_fetch = if self.fetch_is_due() { dot } else { dot + width - self.place().1 };
        let last_character = [usize::from(self.cr[1]), usize::from(self.cr[0]) + 4, 0xFF + 4];
        if next_fetch / width == dot / width || !last_character.contains(&(dot / width)) {
            self.beam.stolen = Some(byte);
            self.report_snow(next_fetch);
        }
    }

    /// Only where it begins is known: where it ends lies ahead of the beam.
    fn report_snow(&mut self, dot: usize) {
        let (snow, frame, scanline) = (self.config.snow, self.beam.frame, self.beam.line.scanline);
        self.snow.push(Disturbance { snow, frame, scanline, dots: dot..dot });
    }
}
