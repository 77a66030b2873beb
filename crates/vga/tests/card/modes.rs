//! Register values of the standard modes, and a card set to one. The benchmarks use these too.

use retrace_vga::{Card, Config, Monitor, Nanos, Run, port};

#[derive(Clone, Copy, Debug)]
pub struct Mode {
    pub misc: u8,
    /// 01h to 04h.
    pub sequencer: [u8; 4],
    /// 05h to 07h.
    pub graphics: [u8; 3],
    /// 10h to 13h.
    pub attribute: [u8; 4],
    pub crtc: [u8; 25],
}

#[rustfmt::skip]
pub const MODE_03: Mode = Mode {
    misc: 0x67, sequencer: [0x00, 0x03, 0x00, 0x02], graphics: [0x10, 0x0E, 0x00],
    attribute: [0x0C, 0x00, 0x0F, 0x08],
    crtc: [0x5F, 0x4F, 0x50, 0x82, 0x55, 0x81, 0xBF, 0x1F, 0x00, 0x4F, 0x0D, 0x0E, 0x00,
           0x00, 0x00, 0x00, 0x9C, 0x8E, 0x8F, 0x28, 0x1F, 0x96, 0xB9, 0xA3, 0xFF],
};

#[rustfmt::skip]
pub const MODE_04: Mode = Mode {
    misc: 0x63, sequencer: [0x09, 0x03, 0x00, 0x02], graphics: [0x30, 0x0F, 0x00],
    attribute: [0x01, 0x00, 0x03, 0x00],
    crtc: [0x2D, 0x27, 0x28, 0x90, 0x2B, 0x80, 0xBF, 0x1F, 0x00, 0xC1, 0x00, 0x00, 0x00,
           0x00, 0x00, 0x00, 0x9C, 0x8E, 0x8F, 0x14, 0x00, 0x96, 0xB9, 0xA2, 0xFF],
};

#[rustfmt::skip]
pub const MODE_12: Mode = Mode {
    misc: 0xE3, sequencer: [0x01, 0x0F, 0x00, 0x06], graphics: [0x00, 0x05, 0x0F],
    attribute: [0x01, 0x00, 0x0F, 0x00],
    crtc: [0x5F, 0x4F, 0x50, 0x82, 0x54, 0x80, 0x0B, 0x3E, 0x00, 0x40, 0x00, 0x00, 0x00,
           0x00, 0x00, 0x00, 0xEA, 0x8C, 0xDF, 0x28, 0x00, 0xE7, 0x04, 0xE3, 0xFF],
};

#[rustfmt::skip]
pub const MODE_13: Mode = Mode {
    misc: 0x63, sequencer: [0x01, 0x0F, 0x00, 0x0E], graphics: [0x40, 0x05, 0x0F],
    attribute: [0x41, 0x00, 0x0F, 0x00],
    crtc: [0x5F, 0x4F, 0x50, 0x82, 0x54, 0x80, 0xBF, 0x1F, 0x00, 0x41, 0x00, 0x00, 0x00,
           0x00, 0x00, 0x00, 0x9C, 0x8E, 0x8F, 0x28, 0x40, 0x96, 0xB9, 0xA3, 0xFF],
};

#[rustfmt::skip]
pub const MODE_X: Mode = Mode {
    misc: 0xE3, sequencer: [0x01, 0x0F, 0x00, 0x06],
    crtc: [0x5F, 0x4F, 0x50, 0x82, 0x54, 0x80, 0x0D, 0x3E, 0x00, 0x41, 0x00, 0x00, 0x00,
           0x00, 0x00, 0x00, 0xEA, 0xAC, 0xDF, 0x28, 0x00, 0xE7, 0x06, 0xE3, 0xFF],
    ..MODE_13
};

/// The bytes that set one register behind an index port.
pub fn indexed(index_port: u16, index: u8, value: u8) -> [(u16, u8); 2] {
    let data_port = if index_port == port::ATTRIBUTE { index_port } else { index_port + 1 };
    [(index_port, index), (data_port, value)]
}

impl Mode {
    /// The OUTs that set the mode, with palette register n = n and all 256 colours different.
    pub fn writes(&self) -> Vec<(u16, u8)> {
        let file = |index_port: u16, values: Vec<u8>| {
            (0..).zip(values).flat_map(move |(index, value)| indexed(index_port, index, value))
        };
        let colours = (0..=255).flat_map(|entry: u8| [entry % 64, entry / 4, 63 - entry % 61]);
        [(port::MISC_OUTPUT, self.misc), (port::PEL_MASK, 0xFF), (port::DAC_WRITE_INDEX, 0)]
            .into_iter()
            .chain(colours.map(|level| (port::DAC_DATA, level)))
            .chain(file(port::SEQUENCER_INDEX, [&[3], &self.sequencer[..]].concat()))
            .chain(file(port::GRAPHICS_INDEX, [&[0; 5], &self.graphics[..], &[0xFF]].concat()))
            .chain(file(port::CRTC_INDEX, self.crtc.to_vec()))
            .chain(file(port::ATTRIBUTE, (0..16).chain(self.attribute).collect()))
            .chain([(port::ATTRIBUTE, port::PALETTE_ADDRESS_SOURCE)])
            .collect()
    }
}

/// The byte that a plane starts with at an offset. It has no pattern that could hide a wrong fetch.
pub fn noise(plane: usize, offset: usize) -> u8 {
    let mixed = (4 * offset + plane + 1) as u32;
    let mixed = mixed.wrapping_mul(0x9E37_79B1);
    ((mixed ^ mixed >> 15).wrapping_mul(0x85EB_CA6B) >> 24) as u8
}

/// A card at time 0, with [`noise`] in every plane and then the mode set.
pub fn card_in(mode: &Mode, config: Config) -> Card {
    let mut card = Card::new(config);
    let send = |card: &mut Card, writes: &[(u16, u8)]| {
        writes.iter().for_each(|&(port, value)| card.write_port(Nanos::ZERO, port, value, &mut ()))
    };
    send(&mut card, &[(port::MISC_OUTPUT, 2)]);
    send(&mut card, &indexed(port::SEQUENCER_INDEX, 4, 6));
    send(&mut card, &indexed(port::GRAPHICS_INDEX, 8, 0xFF));
    for plane in 0..4 {
        send(&mut card, &indexed(port::SEQUENCER_INDEX, 2, 1 << plane));
        let bytes: Vec<u8> = (0..0x1_0000).map(|offset| noise(plane, offset)).collect();
        let at_once = Run { start: Nanos::ZERO, step: Nanos::ZERO, width: 1 };
        card.write_run(at_once, 0xA_0000, &bytes, &mut ());
    }
    send(&mut card, &mode.writes());
    card
}

/// Scans to the end of the frame, and says when that was.
pub fn finish_frame(card: &mut Card, monitor: &mut Monitor) -> Nanos {
    let frame = card.frame();
    while card.frame() == frame {
        card.advance(card.next_event(), monitor);
    }
    card.frame_start()
}
