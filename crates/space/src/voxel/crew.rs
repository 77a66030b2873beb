//! Sharing a frame's bricks between threads.
//!
//! Each helper draws the bricks that it takes into a layer of its own, and the layers are then
//! folded into the frame with the same `max` as the depth test. Who drew what cannot show.

use std::sync::atomic::{AtomicUsize, Ordering};

use fearless_simd::{Level, dispatch};
use glam::DAffine3;

use super::cloud::{Brick, Cloud};
use super::lanes;
use super::placed::Placed;
use crate::frame::LANES;
use crate::{Frame, View};

/// A helper must be woken and its layer folded in, which costs as much as drawing some points:
/// this many, and one more for every four pixels.
const POINTS_TO_WAKE: usize = 60_000;

/// How many bricks a thread takes at a time.
const SHARE: usize = 8;

/// The threads that draw clouds, and their memory.
#[derive(Clone, Debug, Default)]
pub(crate) struct Crew {
    /// The most threads to use; `None` for as many as rayon has.
    pub threads: Option<usize>,
    /// One for each helper; all zero between frames.
    layers: Vec<Vec<u32>>,
}

impl Crew {
    pub fn draw(&mut self, frame: &mut Frame, view: &View, clouds: &[(&Cloud, DAffine3)]) {
        let shares: Vec<(&Cloud, DAffine3, &[Brick])> = clouds
            .iter()
            .flat_map(|&(cloud, object)| {
                let m = view.matrix(&object);
                cloud.bricks.chunks(SHARE).map(move |bricks| (cloud, m, bricks))
            })
            .collect();
        let (level, width) = (Level::new(), frame.width());
        let taken = AtomicUsize::new(0);
        let work = |words: &mut [u32]| {
            while let Some((cloud, m, bricks)) = shares.get(taken.fetch_add(1, Ordering::Relaxed)) {
                for brick in
                    bricks.iter().filter_map(|brick| Placed::new(cloud, brick, m, &view.frustum))
                {
                    lanes::draw(level, &brick, words, width);
                }
            }
        };

        let points: usize = clouds.iter().map(|(cloud, _)| cloud.batches.len() * LANES).sum();
        frame.draw_words(|words| {
            let layers = self.layers_for(points, words.len());
            if layers.is_empty() {
                return work(words);
            }
            rayon::in_place_scope(|scope| {
                layers.iter_mut().for_each(|layer| scope.spawn(|_| work(layer)));
                work(words);
            });
            for layer in layers {
                dispatch!(level, _ => fold(words, layer));
            }
        });
    }

    /// A layer for each helper that is worth its cost.
    fn layers_for(&mut self, points: usize, pixels: usize) -> &mut [Vec<u32>] {
        // Helpers gain less and less while each costs the same, so the best number is a root.
        let worthwhile = (2 * points / (POINTS_TO_WAKE + pixels / 4)).isqrt();
        if worthwhile < 2 {
            return &mut [];
        }
        let threads = self.threads.unwrap_or_else(rayon::current_num_threads);
        let helpers = threads.clamp(1, worthwhile) - 1;
        self.layers.resize_with(helpers.max(self.layers.len()), || vec![0; pixels]);
        &mut self.layers[..helpers]
    }
}

/// Moves what is nearer in a layer to the frame, and leaves the layer clear.
#[inline(always)]
fn fold(words: &mut [u32], layer: &mut [u32]) {
    for (shown, offered) in words.iter_mut().zip(layer) {
        *shown = std::mem::take(offered).max(*shown);
    }
}
