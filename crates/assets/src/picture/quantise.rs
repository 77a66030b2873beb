//! True colour to 256 colours.

use std::collections::HashMap;

use color_quant::NeuQuant;

use crate::Palette;

/// NeuQuant learns from this many pixels, however many the picture has.
const TRAINING_PIXELS: usize = 60_000;
/// The fractional part of the golden ratio, in 32 bits: steps of it cover a picture evenly.
const GOLDEN_STEP: u32 = 0x9E37_79B9;

/// Gives the indices, their palette, and the transparent index if any pixel is see-through.
pub(super) fn quantise(rgba: &[[u8; 4]]) -> (Vec<u8>, Palette, Option<u8>) {
    let transparent = rgba.iter().any(|&pixel| solid(pixel).is_none()).then_some(0);
    let reserved = usize::from(transparent.is_some());
    let (pixels, colours) = exactly(rgba, reserved).unwrap_or_else(|| nearly(rgba, reserved));
    (pixels, std::iter::repeat_n([0; 3], reserved).chain(colours).collect(), transparent)
}

fn solid([red, green, blue, alpha]: [u8; 4]) -> Option<[u8; 3]> {
    (alpha >= 128).then_some([red, green, blue])
}

/// Numbers the colours in order of appearance, if they fit.
fn exactly(rgba: &[[u8; 4]], reserved: usize) -> Option<(Vec<u8>, Vec<[u8; 3]>)> {
    let mut colours = Vec::new();
    let mut indices: HashMap<[u8; 3], u8> = HashMap::new();
    let mut pixels = Vec::with_capacity(rgba.len());
    for run in rgba.chunk_by(|a, b| a == b) {
        let index = match solid(run[0]) {
            None => 0,
            Some(colour) if indices.contains_key(&colour) => indices[&colour],
            Some(colour) => {
                let index = u8::try_from(reserved + colours.len()).ok()?;
                indices.insert(colour, index);
                colours.push(colour);
                index
            }
        };
        pixels.resize(pixels.len() + run.len(), index);
    }
    Some((pixels, colours))
}

fn nearly(rgba: &[[u8; 4]], reserved: usize) -> (Vec<u8>, Vec<[u8; 3]>) {
    let quantiser = NeuQuant::new(1, 256 - reserved, training_set(rgba).as_flattened());
    // The DAC keeps six bits of each primary, so one search serves all colours that share them.
    let mut found: Vec<Option<u8>> = vec![None; 1 << 18];
    let mut index_of = |colour: [u8; 3]| {
        let key = colour.iter().fold(0, |key, level| key << 6 | usize::from(level >> 2));
        *found[key]
            .get_or_insert_with(|| (reserved + quantiser.index_of(&super::opaque(colour))) as u8)
    };
    let pixels = rgba.iter().map(|&pixel| solid(pixel).map_or(0, &mut index_of)).collect();
    (pixels, quantiser.color_map_rgb().as_chunks().0.to_vec())
}

/// An even sample of the solid pixels, repeating them if they are few.
fn training_set(rgba: &[[u8; 4]]) -> Vec<[u8; 4]> {
    let solids = rgba.iter().copied().filter_map(solid);
    let stride = (solids.clone().count() / TRAINING_PIXELS) | 1;
    let solids: Vec<[u8; 3]> = solids.step_by(stride).collect();
    let place = |step: u32| (u64::from(step.wrapping_mul(GOLDEN_STEP)) * solids.len() as u64) >> 32;
    (0..TRAINING_PIXELS as u32).map(|step| super::opaque(solids[place(step) as usize])).collect()
}
