//! Pictures as the encoders take them. The card shows most rows twice and most pixels two dots
//! wide, and neither need be worked on twice.

use retrace_vga::Colour;

/// A picture in which a row that repeats is kept once.
#[derive(PartialEq)]
pub(super) struct Rows<T> {
    width: usize,
    pixels: Vec<T>,
    /// How many times each kept row appears.
    counts: Vec<usize>,
}

/// A picture of at most 256 colours.
pub(super) struct Indexed {
    pub(super) palette: Vec<Colour>,
    pub(super) rows: Rows<u8>,
}

impl<T: Copy + PartialEq> Rows<T> {
    /// A picture with no rows yet, and room for the usual share of `height`.
    pub(super) fn new([width, height]: [usize; 2]) -> Self {
        Rows { width, pixels: Vec::with_capacity(width * height.div_ceil(2)), counts: Vec::new() }
    }

    pub(super) fn push(&mut self, row: &[T]) {
        match self.counts.last_mut() {
            Some(count) if self.pixels.ends_with(row) => *count += 1,
            _ => {
                self.pixels.extend_from_slice(row);
                self.counts.push(1);
            }
        }
    }

    pub(super) fn size(&self) -> [usize; 2] {
        [self.width, self.counts.iter().sum()]
    }

    /// Each kept row from the top, and how many times it appears.
    pub(super) fn runs(&self) -> impl Iterator<Item = (&[T], usize)> {
        self.pixels.chunks_exact(self.width).zip(self.counts.iter().copied())
    }
}

impl Rows<Colour> {
    /// The picture of each pixel's `colour`, if 256 entries will do. Colours that agree in the bits
    /// of `mask` share an entry.
    pub(super) fn indexed(
        &self,
        colour: impl Fn(Colour) -> Colour,
        mask: Colour,
    ) -> Option<Indexed> {
        let mut palette = Palette { entries: Vec::new(), mask, guesses: [0; _] };
        let mut pixels = vec![0; self.pixels.len()];
        let (pairs, odd_one) = self.pixels.as_chunks();
        for (&[left, right], places) in pairs.iter().zip(pixels.as_chunks_mut().0) {
            let place = palette.place_of(colour(left))?;
            *places = [place, if right == left { place } else { palette.place_of(colour(right))? }];
        }
        if let &[last] = odd_one {
            pixels[self.pixels.len() - 1] = palette.place_of(colour(last))?;
        }
        let rows = Rows { width: self.width, pixels, counts: self.counts.clone() };
        Some(Indexed { palette: palette.entries, rows })
    }
}

const GUESS_BITS: u32 = 14;

/// The colours met so far.
struct Palette {
    entries: Vec<Colour>,
    mask: Colour,
    /// Where the last colour with each hash was found.
    guesses: [u8; 1 << GUESS_BITS],
}

impl Palette {
    /// Adds the colour if it is new; none if there is no room.
    #[inline]
    fn place_of(&mut self, colour: Colour) -> Option<u8> {
        let Palette { entries, mask, guesses } = self;
        let matches = |entry: &Colour| (entry ^ colour) & *mask == 0;
        let hash = (colour & *mask).wrapping_mul(0x9E37_79B1) >> (u32::BITS - GUESS_BITS);
        let guess = &mut guesses[hash as usize];
        if !entries.get(usize::from(*guess)).is_some_and(matches) {
            let place = entries.iter().position(matches).unwrap_or_else(|| {
                entries.push(colour);
                entries.len() - 1
            });
            *guess = u8::try_from(place).ok()?;
        }
        Some(*guess)
    }
}
