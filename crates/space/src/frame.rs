//! The picture being drawn, with the depth of every pixel.
//!
//! A pixel is one word: its nearness (one over its depth) above its colour. The depth test is then
//! `max`, which does not care about order, so the picture is the same however the work is shared
//! between threads or vector lanes.

/// The longest side of a frame, in pixels.
pub const MAX_SIDE: usize = 8192;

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
    pub(crate) words: Vec<u32>,
    /// Empty until an object is drawn with an id.
    ids: Vec<Option<u32>>,
    id: Option<u32>,
}

impl Frame {
    pub(crate) fn new(width: usize, height: usize) -> Self {
        let (width, height) = (width.clamp(1, MAX_SIDE), height.clamp(1, MAX_SIDE));
        Self { width, height, words: vec![0; width * height], ids: Vec::new(), id: None }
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
        let nearness = self.words[self.index(x, y)?] & !COLOUR_BITS;
        (nearness != 0).then(|| f32::from_bits(nearness >> 1).recip())
    }

    /// The id of what a pixel shows: see [`Renderer::set_id`](crate::Renderer::set_id).
    pub fn id_at(&self, x: usize, y: usize) -> Option<u32> {
        *self.ids.get(self.index(x, y)?)?
    }

    fn index(&self, x: usize, y: usize) -> Option<usize> {
        (x < self.width && y < self.height).then(|| y * self.width + x)
    }

    pub(crate) fn clear_with(&mut self, background: impl Fn(usize, usize) -> u8) {
        for (y, row) in self.words.chunks_exact_mut(self.width).enumerate() {
            for (x, word) in row.iter_mut().enumerate() {
                *word = u32::from(background(x, y));
            }
        }
        self.ids.fill(None);
    }

    pub(crate) fn set_id(&mut self, id: Option<u32>) {
        self.id = id;
        if id.is_some() {
            self.ids.resize(self.words.len(), None);
        }
    }

    /// Offers each pixel of part of a row a new word, given its column and its present word, and
    /// keeps the nearer.
    #[inline(always)]
    pub(crate) fn span(
        &mut self,
        y: usize,
        columns: std::ops::Range<usize>,
        offer: impl Fn(usize, u32) -> u32,
    ) {
        let pixels = y * self.width + columns.start..y * self.width + columns.end;
        let words = columns.zip(&mut self.words[pixels.clone()]);
        match self.ids.get_mut(pixels) {
            None => words.for_each(|(x, word)| *word = offer(x, *word).max(*word)),
            Some(ids) => words.zip(ids).for_each(|((x, word), id)| {
                let offered = offer(x, *word);
                if offered > *word {
                    (*word, *id) = (offered, self.id);
                }
            }),
        }
    }
}
