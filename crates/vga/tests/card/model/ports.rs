//! Ports, index registers and the DAC's sequencing.

use super::{Model, bit};

const SR_MASKS: [u8; 5] = [0x03, 0x3D, 0x0F, 0x3F, 0x0E];
const GR_MASKS: [u8; 9] = [0x0F, 0x0F, 0x0F, 0x1F, 0x03, 0x7B, 0x0F, 0x0F, 0xFF];

fn ar_mask(index: usize) -> u8 {
    match index {
        0x10 => 0xEF,
        0x11 => 0xFF,
        0x13 | 0x14 => 0x0F,
        _ => 0x3F,
    }
}

fn cr_mask(index: usize) -> u8 {
    match index {
        0x08 | 0x0B | 0x14 => 0x7F,
        0x0A => 0x3F,
        0x17 => 0xEF,
        _ => 0xFF,
    }
}

impl Model {
    /// 3B0h or 3D0h.
    pub fn crtc_base(&self) -> u16 {
        if bit(self.misc, 0) { 0x3D0 } else { 0x3B0 }
    }

    pub fn outp(&mut self, port: u16, value: u8) {
        let (sr, gr) = (usize::from(self.sr_index), usize::from(self.gr_index));
        match port {
            0x3C3 => self.disabled = !bit(value, 0),
            _ if self.disabled => {}
            0x3C0 => self.write_attribute(value),
            0x3C2 => self.misc = value & 0xEF,
            0x3C4 => self.sr_index = value & 7,
            0x3C5 if sr < 5 => self.sr[sr] = value & SR_MASKS[sr],
            0x3C6 => self.pel_mask = value,
            0x3C7 => {
                (self.dac_address, self.dac_phase, self.dac_state) = (value, 0, 3);
                self.fetch_dac();
            }
            0x3C8 => (self.dac_address, self.dac_phase, self.dac_state) = (value, 0, 0),
            0x3C9 => {
                self.dac_holding[self.dac_phase] = value & 0x3F;
                self.dac_phase = (self.dac_phase + 1) % 3;
                if self.dac_phase == 0 {
                    self.dac[usize::from(self.dac_address)] = self.dac_holding;
                    self.dac_address = self.dac_address.wrapping_add(1);
                    self.dac_snow();
                }
            }
            0x3CE => self.gr_index = value & 15,
            0x3CF if gr < 9 => self.gr[gr] = value & GR_MASKS[gr],
            _ if port == self.crtc_base() + 4 => self.cr_index = value,
            _ if port == self.crtc_base() + 5 => self.write_crtc(value),
            _ if port == self.crtc_base() + 10 => self.feature = value,
            _ => {}
        }
    }

    pub fn inp(&mut self, port: u16) -> u8 {
        let indexed = |file: &[u8], index: u8| file.get(usize::from(index)).copied().unwrap_or(0);
        match port {
            0x3C3 => u8::from(!self.disabled),
            _ if self.disabled => 0xFF,
            0x3C0 => self.ar_index,
            0x3C1 => indexed(&self.ar, self.ar_index & 0x1F),
            0x3C2 => 0x10 | u8::from(self.beam.interrupt) << 7,
            0x3C4 => self.sr_index,
            0x3C5 => indexed(&self.sr, self.sr_index),
            0x3C6 => self.pel_mask,
            0x3C7 => self.dac_state,
            0x3C8 => self.dac_address,
            0x3C9 => {
                let level = self.dac_holding[self.dac_phase];
                self.dac_phase = (self.dac_phase + 1) % 3;
                if self.dac_phase == 0 {
                    self.fetch_dac();
                }
                level
            }
            0x3CA => self.feature,
            0x3CC => self.misc,
            0x3CE => self.gr_index,
            0x3CF => indexed(&self.gr, self.gr_index),
            _ if port == self.crtc_base() + 4 => self.cr_index,
            _ if port == self.crtc_base() + 5 => indexed(&self.cr, self.cr_index),
            _ if port == self.crtc_base() + 10 => {
                self.ar_data_next = false;
                self.beam_status() | self.echoed_bits()
            }
            _ => 0xFF,
        }
    }

    fn write_attribute(&mut self, value: u8) {
        let index = usize::from(self.ar_index & 0x1F);
        if !self.ar_data_next {
            self.ar_index = value & 0x3F;
        } else if index <= 0x14 && (index >= 0x10 || !bit(self.ar_index, 5)) {
            self.ar[index] = value & ar_mask(index);
        }
        self.ar_data_next = !self.ar_data_next;
    }

    fn write_crtc(&mut self, value: u8) {
        match (usize::from(self.cr_index), bit(self.cr[0x11], 7)) {
            (0..7, true) | (0x19.., _) => {}
            (7, true) => self.cr[7] = self.cr[7] & 0xEF | value & 0x10,
            (index, _) => self.cr[index] = value & cr_mask(index),
        }
        self.beam.interrupt &= bit(self.cr[0x11], 4);
    }

    fn fetch_dac(&mut self) {
        self.dac_holding = self.dac[usize::from(self.dac_address)];
        self.dac_address = self.dac_address.wrapping_add(1);
        self.dac_snow();
    }
}
