//! Loading, fading and cycling colours while the beam is blanked, so that no DAC snows.

use std::ops::RangeInclusive;

use super::cycles;
use crate::{Nanos, Pc};

/// Red, green and blue for every entry of the DAC, from 0 to 63.
pub type Colours = [[u8; 3]; 256];

/// Every entry black.
pub const BLACK: Colours = [[0; 3]; 256];

/// From the start of the retrace to the end of blanking, in the mode that has least.
const BLANKING: Nanos = Nanos::from_micros(900);
/// Entries sent between looks at the clock.
const BATCH: usize = 32;

/// Waits for the retrace and loads entries from `first` on. What does not fit in the blanking
/// waits for the next: a 286 needs two for all 256.
#[track_caller]
pub fn load(pc: &mut Pc, first: u8, colours: &[[u8; 3]]) {
    pc.wait_retrace();
    let mut began = pc.now();
    let (mut deadline, mut batch_time) = (began + BLANKING, Nanos::ZERO);
    for (entry, batch) in (first..=u8::MAX).step_by(BATCH).zip(colours.chunks(BATCH)) {
        if began + batch_time > deadline {
            pc.wait_retrace();
            began = pc.now();
            deadline = began + BLANKING;
        }
        pc.set_palette(entry, batch);
        let now = pc.now();
        (began, batch_time) = (now, now - began);
    }
}

/// The colour that is `step / steps` of the way from one to another.
pub fn mix(from: [u8; 3], to: [u8; 3], step: u32, steps: u32) -> [u8; 3] {
    let (step, steps) = if step < steps { (step, steps) } else { (1, 1) };
    let level = |a: u8, b: u8| u32::from(a) * (steps - step) + u32::from(b) * step;
    std::array::from_fn(|primary| ((level(from[primary], to[primary]) + steps / 2) / steps) as u8)
}

/// The same for a whole palette.
pub fn blend(from: &Colours, to: &Colours, step: u32, steps: u32) -> Colours {
    std::array::from_fn(|entry| mix(from[entry], to[entry], step, steps))
}

/// Changes from one palette to another in `steps` loads.
#[track_caller]
pub fn fade(pc: &mut Pc, from: &Colours, to: &Colours, steps: u32) {
    for step in 1..=steps.max(1) {
        pc.spend((size_of::<Colours>() * cycles::BLEND) as u32);
        load(pc, 0, &blend(from, to, step, steps));
    }
}

/// Moves each colour in `entries` up by `steps`, the last coming round to the first, and gives the
/// part of the palette that must now be loaded.
pub fn cycle(colours: &mut Colours, entries: RangeInclusive<u8>, steps: i32) -> &[[u8; 3]] {
    let range = usize::from(*entries.start())..=usize::from(*entries.end());
    let part = colours.get_mut(range).unwrap_or_default();
    part.rotate_right(steps.checked_rem_euclid(part.len() as i32).unwrap_or(0) as usize);
    part
}
