//! The card's serialised form: its state, without what follows from it.

use alloc::vec::Vec;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::line::Line;
use super::{Card, Indices};
use crate::crtc::MAX_CHARACTERS;
use crate::data_path::{Decoder, Logic};
use crate::{Config, DacPort, Nanos, PLANE_SIZE, Register, Vertical};

const VERSION: u16 = 1;

#[derive(Serialize, Deserialize)]
struct Snapshot {
    version: u16,
    config: Config,
    registers: Vec<u8>,
    indices: Indices,
    palette: Vec<[u8; 3]>,
    dac_port: DacPort,
    latches: u32,
    planes: Vec<u32>,
    vertical: Vertical,
    line: Line,
    frame: u64,
    frame_start: Nanos,
}

impl Snapshot {
    /// Whether a running card could have written this. Scanning relies on these bounds.
    fn is_possible(&self) -> bool {
        let Line { clock, character_dots, pan, plan, scanned, .. } = &self.line;
        self.registers.len() == Register::all().count()
            && (self.palette.len(), self.planes.len()) == (256, PLANE_SIZE)
            && self.vertical.is_possible()
            && self.frame < u64::MAX / 2
            && clock.rate != 0
            && matches!((character_dots, pan), (8, 0..8) | (9, 0..9))
            && (1..=MAX_CHARACTERS).contains(&plan.total.into())
            && plan.display_end <= plan.total
            && usize::from(*scanned) < self.line.dots()
    }
}

impl Serialize for Card {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let snapshot = Snapshot {
            version: VERSION,
            config: self.config,
            registers: Register::all().map(|register| self.registers.value(register)).collect(),
            indices: self.indices,
            palette: self.dac.entries.to_vec(),
            dac_port: self.dac.port,
            latches: self.latches,
            planes: self.planes().to_vec(),
            vertical: self.vertical,
            line: self.line.clone(),
            frame: self.frame,
            frame_start: self.frame_start,
        };
        snapshot.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Card {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let saved = Snapshot::deserialize(deserializer)?;
        if saved.version != VERSION {
            let version = saved.version;
            return Err(Error::custom(format_args!(
                "this VGA snapshot is version {version}; open it with a newer retrace-vga"
            )));
        }
        if !saved.is_possible() {
            return Err(Error::custom(
                "this VGA snapshot is damaged: no card can be in that state",
            ));
        }
        let mut card = Self::new(saved.config);
        Register::all()
            .zip(saved.registers)
            .for_each(|(register, value)| card.registers.set(register, value));
        card.dac.entries.copy_from_slice(&saved.palette);
        card.memory.planes_mut(0..PLANE_SIZE).copy_from_slice(&saved.planes);
        (card.indices, card.dac.port, card.latches) =
            (saved.indices, saved.dac_port, saved.latches);
        (card.vertical, card.line, card.frame, card.frame_start) =
            (saved.vertical, saved.line, saved.frame, saved.frame_start);
        (card.decoder, card.logic) = (Decoder::new(&card.registers), Logic::new(&card.registers));
        card.recolour_all();
        card.rewatch();
        Ok(card)
    }
}
