//! The picture being drawn, with the depth of every pixel.
//!
//! A pixel is one word: its nearness (one over its depth) above its colour. The depth test is then
//! `max`, which does not care about order, so the picture is the same however the work is shared
//! between threads or vector lanes.

/// The longest side of a frame, in pixels.
pub const MAX_SIDE: usize = 8192;

/// The id of the background, and of whatever was drawn without one.
pub const NO_ID: u32 = u32::MAX;

/// The bits of a pixel's word that hold its colour.
pub(crate) const COLOUR_BITS: u32 = 0xFF;

/// A pixel's word. Positive floats sort as their bits do; without the sign, 16 bits of the mantissa
/// fit above the colour.
#[inline(always)]
pub(crate) fn word(nearness: f32, colour: u8) -> u32 {
    (nearness.to_bits() << 1) & !COLOUR_BITS | u32::from(colour)
}

/// Palette indices, their depths and, if asked for, which object each shows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frame {
    width: usize,
    height: usize,
    words: Vec<u32>,
    /// Empty until an object is drawn with an id.
    ids: Vec<u32>,
    /// The id of whatever is drawn next.
    pub(crate) id: u32,
}

impl Frame {
    pub(crate) fn new(width: usize, height: usize) -> Self {
        let (width, height) = (width.clamp(1, MAX_SIDE), height.clamp(1, MAX_SIDE));
        Self { width, height, words: vec![0; width * height], ids: Vec::new(), id: NO_ID }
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
        self.words.iter().map(|&word| word as u8).collect()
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
        &self.ids
    }

    #[inline]
    fn index(&self, x: usize, y: usize) -> Option<usize> {
        (x < self.width && y < self.height).then(|| y * self.width + x)
    }

    pub(crate) fn clear_with(&mut self, background: impl Fn(usize, usize) -> u8) {
        for (y, row) in self.words.chunks_exact_mut(self.width).enumerate() {
            for (x, word) in row.iter_mut().enumerate() {
                *word = u32::from(background(x, y));
            }
        }
        self.ids.fill(NO_ID);
    }

    pub(crate) fn set_id(&mut self, id: Option<u32>) {
        self.id = id.unwrap_or(NO_ID);
        if id.is_some() {
            self.ids.resize(self.words.len(), NO_ID);
        }
    }

    /// Lets `draw` raise any words that it likes.
    pub(crate) fn draw_words(&mut self, draw: impl FnOnce(&mut [u32])) {
        let before = self.words[..self.ids.len()].to_vec();
        draw(&mut self.words);
        for ((id, before), after) in self.ids.iter_mut().zip(before).zip(&self.words) {
            if before != *after {
                *id = self.id;
            }
        }
    }

    /// Offers a pixel a new word, given its present one, and keeps the nearer.
    #[inline(always)]
    pub(crate) fn plot(&mut self, x: usize, y: usize, offer: impl Fn(u32) -> u32) {
        self.span(
            y,
            x..x + 1,
            #[inline(always)]
            |_, shown| offer(shown),
        );
    }

    /// Offers each pixel of part of a row a new word, given its distance from the first and its
    /// present word, and keeps the nearer.
    #[inline(always)]
    pub(crate) fn span(
        &mut self,
        y: usize,
        columns: std::ops::Range<usize>,
        offer: impl Fn(i32, u32) -> u32,
    ) {
        let pixels = y * self.width + columns.start..y * self.width + columns.end;
        let words = &mut self.words[pixels.clone()];
        // Steps count in 32 bits, which lets the compiler vectorise these loops.
        let steps = 0..words.len() as i32;
        match self.ids.get_mut(pixels) {
            None => {
                for (step, word) in steps.zip(words) {
                    *word = offer(step, *word).max(*word);
                }
            }
            Some(ids) => {
                for ((step, word), id) in steps.zip(words).zip(ids) {
                    let offered = offer(step, *word);
                    *id = if offered > *word { self.id } else { *id };
                    *word = offered.max(*word);
                }
            }
        }
    }
}
