//! Tunes an imported module as ProTracker does, on a PAL Amiga.
//!
//! The importer turns periods into notes, and the player turns those back at concert pitch, so that
//! C-2 gets period 424 in place of 428. Finetune makes up the difference. Since that gives the
//! file's own periods back, slides cover the right intervals too.

use xmrs::prelude::{Finetune, InstrumentType, Module, Track, TrackEffect};

/// Pitch is counted here in the player's own steps.
const SEMITONE: i32 = 256;
/// From 424 to 428.
const FLATTER: i32 = 44;

pub(super) fn as_protracker(module: &mut Module) {
    for instrument in &mut module.instrument {
        let InstrumentType::Default(instrument) = &mut instrument.instr_type else { continue };
        for sample in instrument.sample.iter_mut().flatten() {
            let mut pitch = steps(sample.finetune) - FLATTER;
            // Finetune reaches only a semitone each way.
            if pitch < -SEMITONE {
                (sample.relative_pitch, pitch) = (sample.relative_pitch - 1, pitch + SEMITONE);
            }
            sample.finetune = Finetune::from_ratio(pitch, SEMITONE);
        }
    }
    let cells = module.tracks.iter_mut().filter_map(Track::rows_mut).flatten();
    for effect in cells.flat_map(|cell| &mut cell.effects) {
        if let TrackEffect::InstrumentFineTune(finetune) = effect {
            // The importer reads E5x as FastTracker does, with 8 in tune; here x is a signed nibble.
            let pitch = steps(*finetune).rem_euclid(2 * SEMITONE) - SEMITONE;
            *finetune = Finetune::from_ratio((pitch - FLATTER).max(-SEMITONE), SEMITONE);
        }
    }
}

fn steps(finetune: Finetune) -> i32 {
    i32::from(finetune.into_q15().raw()) * SEMITONE / 0x8000
}
