//! The picture being drawn, with the depth of every pixel.
//!
//! A pixel is one word: its nearness (one over its depth) above its colour. The depth test is then
//! `max`, which does not care about order, so the picture is the same however the work is shared
//! between threads or vector lanes.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, u32x8};

/// The longest side of a frame, in pixels.
pub const MAX_SIDE: usize = 8192;

/// The id of the background, and of whatever was drawn without one.
pub const NO_ID: u32 = u32::MAX;

/// The bits of a pixel's word that hold its colour.
pub(crate) const COLOUR_BITS: u32 = 0xFF;

/// How many pixels of a row, or points of a cloud, are worked on at once.
pub(crate) const LANES: usize = 8;

/// A pixel's word. Positive floats sort as their bits do; without the sign, 16 bits of the mantissa
/// fit above the colour.
#[inline(always)]
pub(crate) fn word(nearness: f32, colour: u8) -> u32 {
    (nearness.to_bits() << 1) & !COLOUR_BITS | u32::from(colour)
}

/// [`word`], for each lane.
#[inline(always)]
pub(crate) fn words<S: Simd>(nearness: f32x8<S>, colours: u32x8<S>) -> u32x8<S> {
    (nearness.to_bits() << 1) & !COLOUR_BITS | colours
}

/// Palette indices, their depths and, if asked for, which object each shows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frame {
    width: usize,
    height: usize,
    /// With [`LANES`] to spare, so that a whole group can be read from any pixel on.
    words: Vec<u32>,
    /// The same length, or empty until an object is drawn with an id.
    ids: Vec<u32>,
    /// The id of whatever is drawn next.
    pub(crate) id: u32,
}

impl Frame {
    pub(crate) fn new(width: usize, height: usize) -> Self {
        let (width, height) = (width.clamp(1, MAX_SIDE), height.clamp(1, MAX_SIDE));
        Self { width, height, words: vec![0; width * height + LANES], ids: Vec::new(), id: NO_ID }
    }

    /// Pixels in a row.
    pub fn width(&self) -> usize {
        self.width
    }

    /// Rows.
    pub fn height(&self) -> usize {
        self.height
    }

    /// The palette indices, row by row from the top.
    pub fn pixels(&self) -> Vec<u8> {
        self.words[..self.area()].iter().map(|&word| word as u8).collect()
    }

    /// The depth of what a pixel shows, to one part in 65,536; `None` for the background.
    pub fn depth_at(&self, x: usize, y: usize) -> Option<f32> {
        let nearness = self.nearness_at(x, y);
        (nearness > 0.0).then(|| nearness.recip())
    }

    /// One over the depth of what a pixel shows; 0 for the background, and off the frame.
    #[inline]
    pub fn nearness_at(&self, x: usize, y: usize) -> f32 {
        self.index(x, y)
            .map_or(0.0, |index| f32::from_bits((self.words[index] & !COLOUR_BITS) >> 1))
    }

    /// The id of what a pixel shows: see [`Renderer::set_id`](crate::Renderer::set_id).
    pub fn id_at(&self, x: usize, y: usize) -> Option<u32> {
        self.ids.get(self.index(x, y)?).copied().filter(|&id| id != NO_ID)
    }

    /// Every pixel's id or [`NO_ID`], row by row. Empty until something is drawn with an id.
    pub fn ids(&self) -> &[u32] {
        self.ids.get(..self.area()).unwrap_or_default()
    }

    fn area(&self) -> usize {
        self.width * self.height
    }

    #[inline]
    fn index(&self, x: usize, y: usize) -> Option<usize> {
        (x < self.width && y < self.height).then(|| y * self.width + x)
    }

    /// Forgets all that was drawn, and gives the rows of words, for a background's colours.
    pub(crate) fn clear(&mut self) -> impl Iterator<Item = (usize, &mut [u32])> {
        self.ids.fill(NO_ID);
        self.words.chunks_exact_mut(self.width).take(self.height).enumerate()
    }

    pub(crate) fn set_id(&mut self, id: Option<u32>) {
        self.id = id.unwrap_or(NO_ID);
        if id.is_some() {
            self.ids.resize(self.words.len(), NO_ID);
        }
    }

    /// Lets `draw` raise any words that it likes.
    pub(crate) fn draw_words(&mut self, draw: impl FnOnce(&mut [u32])) {
        let (before, area) = (self.words[..self.ids.len()].to_vec(), self.area());
        draw(&mut self.words[..area]);
        for ((id, before), after) in self.ids.iter_mut().zip(before).zip(&self.words) {
            if before != *after {
                *id = self.id;
            }
        }
    }

    /// Offers a pixel a new word, given its present one, and keeps the nearer.
    #[inline(always)]
    pub(crate) fn plot(&mut self, x: usize, y: usize, offer: impl Fn(u32) -> u32) {
        let index = y * self.width + x;
        let (offered, shown) = (offer(self.words[index]), self.words[index]);
        self.words[index] = offered.max(shown);
        if let Some(id) = self.ids.get_mut(index) {
            *id = if offered > shown { self.id } else { *id };
        }
    }

    /// As [`Frame::plot`], for part of a row, a group of lanes at a time. `offer` is given each
    /// pixel's distance from the first, and its word: past the end, one that nothing can beat.
    #[inline(always)]
    pub(crate) fn span<S: Simd>(
        &mut self,
        simd: S,
        y: usize,
        columns: Range<usize>,
        offer: impl Fn(f32x8<S>, u32x8<S>) -> u32x8<S>,
    ) {
        let (mut steps, length) = (counting(simd), columns.len() as i32 as f32);
        let (mut first, end) = (y * self.width + columns.start, y * self.width + columns.end);
        while first < end {
            let words = &mut self.words[first..first + LANES];
            let shown = u32x8::from_slice(simd, words);
            let to_beat = steps.simd_lt(length).select(shown, u32x8::splat(simd, u32::MAX));
            let offered = offer(steps, to_beat);
            let wins = offered.simd_gt(to_beat);
            wins.select(offered, shown).store_slice(words);
            if let Some(ids) = self.ids.get_mut(first..first + LANES) {
                wins.select(u32x8::splat(simd, self.id), u32x8::from_slice(simd, ids))
                    .store_slice(ids);
            }
            steps += LANES as f32;
            first += LANES;
        }
    }
}

/// Each lane's own number.
#[inline(always)]
pub(crate) fn counting<S: Simd>(simd: S) -> f32x8<S> {
    f32x8::load_array(simd, [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0])
}
