//! Chooses 256 colours for a scene, and dithers any other colour between two of them.

use std::sync::atomic::{AtomicU32, Ordering};

use fearless_simd::i32x8;
use fearless_simd::prelude::*;
use glam::{IVec3, Vec3A};
use retrace_space::Matcher;

use super::lanes::{Lanes, Triple, saturate};

/// The DAC's highest level.
const TOP: f32 = 63.0;
const VISIBILITY: Vec3A = Vec3A::from_array(Matcher::VISIBILITY.to_array());

#[derive(Debug)]
pub(crate) struct Palette {
    entries: [[u8; 3]; 256],
    matcher: Matcher,
    /// For each DAC colour: two entries, the second's share in 255ths, and 1. Zero until needed.
    mixes: Vec<AtomicU32>,
}

impl Palette {
    /// Black, white, and the means of 254 groups of `samples`, found by halving the most varied.
    pub fn fitted(mut samples: Vec<Vec3A>) -> Self {
        samples.iter_mut().for_each(|sample| *sample = sample.saturate() * TOP);
        let mut groups = vec![Group::of(&mut samples)];
        while groups.len() < 254 {
            let errors = groups.iter().map(|group| group.spread.element_sum()).enumerate();
            let worst = errors.filter(|&(_, error)| error > 1.0).max_by(|a, b| a.1.total_cmp(&b.1));
            let Some((worst, _)) = worst else { break };
            let halves = groups.swap_remove(worst).split();
            groups.extend(halves);
        }
        groups.sort_by(|a, b| a.mean.dot(VISIBILITY).total_cmp(&b.mean.dot(VISIBILITY)));

        let mut entries = [[0; 3]; 256];
        for (entry, group) in entries[1..].iter_mut().zip(groups) {
            *entry = (group.mean + 0.5).to_array().map(|level| level as u8);
        }
        entries[255] = [TOP as u8; 3];
        let mixes = (0..1 << 18).map(|_| AtomicU32::new(0)).collect();
        Self { entries, matcher: Matcher::new(&entries), mixes }
    }

    pub fn entries(&self) -> &[[u8; 3]; 256] {
        &self.entries
    }

    /// Sets up to eight pixels to the entries for their colours. Thresholds are between 0 and 1.
    #[inline(always)]
    pub(super) fn dither<S: Simd>(
        &self,
        colour: Triple<S>,
        threshold: Lanes<S>,
        pixels: &mut [u8],
    ) {
        let red = (saturate(colour.x) * TOP + threshold).floor();
        let green = (saturate(colour.y) * TOP + threshold).floor();
        let blue = (saturate(colour.z) * TOP + threshold).floor();
        let keys = ((red * 64.0 + green) * 64.0 + blue).to_int::<i32x8<S>>().to_array();
        let thresholds = (threshold * 255.0).to_int::<i32x8<S>>().to_array();
        for ((pixel, key), threshold) in pixels.iter_mut().zip(keys).zip(thresholds) {
            let slot = &self.mixes[key as usize];
            let mut mix = slot.load(Ordering::Relaxed);
            if mix == 0 {
                // Threads that race here find the same answer.
                mix = self.mix((IVec3::new(key >> 12, key >> 6, key) & 63).as_vec3a());
                slot.store(mix, Ordering::Relaxed);
            }
            let takes_second = threshold < i32::from((mix >> 16) as u8);
            *pixel = (mix >> (8 * u32::from(takes_second))) as u8;
        }
    }

    /// The nearest entry, and one on the other side of the colour to make up the difference.
    #[cold]
    fn mix(&self, wanted: Vec3A) -> u32 {
        let colour = |entry: u8| Vec3A::from(self.entries[usize::from(entry)].map(f32::from));
        let near = self.matcher.nearest(wanted.into());
        let miss = wanted - colour(near);
        let far = self.matcher.nearest((wanted + 2.0 * miss).into());
        let reach = colour(far) - colour(near);
        let share = (miss * VISIBILITY).dot(reach) / (reach * VISIBILITY).dot(reach).max(1.0);
        u32::from_le_bytes([near, far, (share * 255.0) as u8, 1])
    }
}

/// Samples that one palette entry could stand for.
struct Group<'a> {
    samples: &'a mut [Vec3A],
    mean: Vec3A,
    /// The visible error in each channel, if it did.
    spread: Vec3A,
}

impl<'a> Group<'a> {
    fn of(samples: &'a mut [Vec3A]) -> Self {
        let count = samples.len().max(1) as f32;
        let mean = samples.iter().sum::<Vec3A>() / count;
        let squares: Vec3A = samples.iter().map(|sample| (sample - mean) * (sample - mean)).sum();
        // A large group counts for less than its size, so that rare colours get entries too.
        Self { samples, mean, spread: squares * VISIBILITY / count.sqrt() }
    }

    fn split(self) -> [Self; 2] {
        let channel = self.spread.max_position();
        let mut darker = 0;
        for at in 0..self.samples.len() {
            if self.samples[at][channel] < self.mean[channel] {
                self.samples.swap(darker, at);
                darker += 1;
            }
        }
        let (dark, light) = self.samples.split_at_mut(darker);
        [Self::of(dark), Self::of(light)]
    }
}
