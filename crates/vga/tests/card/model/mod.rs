//! A slow VGA to hold the card to: raw register numbers, one bit and one dot at a time.
//!
//! It shares no code with the card, predicts nothing and caches nothing.

mod beam;
mod dots;
mod memory;
mod ports;

use retrace_vga::{Config, Disturbance};

pub use beam::{Counters, Scanline};

pub fn bit(byte: u8, n: usize) -> bool {
    byte >> n & 1 == 1
}

#[derive(Default)]
pub struct Model {
    pub config: Config,

    pub misc: u8,
    pub feature: u8,
    pub disabled: bool,
    pub sr: [u8; 5],
    pub gr: [u8; 9],
    pub ar: [u8; 21],
    pub cr: [u8; 25],
    sr_index: u8,
    gr_index: u8,
    ar_index: u8,
    cr_index: u8,
    ar_data_next: bool,

    pel_mask: u8,
    pub dac: Vec<[u8; 3]>,
    dac_address: u8,
    dac_phase: usize,
    dac_holding: [u8; 3],
    dac_state: u8,

    pub planes: [Vec<u8>; 4],
    pub latches: [u8; 4],

    pub beam: Counters,
    /// Finished lines and snow, for the test to take.
    pub lines: Vec<Scanline>,
    pub snow: Vec<Disturbance>,
}

impl Model {
    pub fn new(config: Config) -> Self {
        Self {
            config,
            dac: vec![[0; 3]; 256],
            planes: [(); 4].map(|()| vec![0; 0x1_0000]),
            beam: Counters::at_power_on(),
            ..Self::default()
        }
    }
}
