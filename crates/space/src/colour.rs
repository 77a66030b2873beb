//! Light and shade with 256 colours: ramps, shade tables and textures.
//!
//! Each look-up has a twin for a group of lanes, which gives exactly the same colours.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8, u32x8};
use glam::{Vec2, Vec3};

use crate::frame::LANES;

/// A run of palette entries that goes from dark to bright.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ramp {
    /// The darkest entry.
    pub first: u8,
    /// The brightest entry.
    pub last: u8,
}

impl Ramp {
    /// The entries from `first` to `last`, both included.
    pub const fn new(first: u8, last: u8) -> Self {
        Self { first, last }
    }

    /// The entry nearest to a brightness from 0 to 1.
    #[inline]
    pub fn shade(self, brightness: f32) -> u8 {
        self.dithered(brightness, 0.5)
    }

    /// One of the two entries on either side of a brightness, chosen by a threshold from [`dither`].
    #[inline(always)]
    pub fn dithered(self, brightness: f32, threshold: f32) -> u8 {
        self.first + level(brightness, self.last.saturating_sub(self.first), threshold)
    }

    #[inline(always)]
    pub(crate) fn dithered_lanes<S: Simd>(
        self,
        brightness: f32x8<S>,
        thresholds: f32x8<S>,
    ) -> u32x8<S> {
        levels(brightness, self.last.saturating_sub(self.first), thresholds) + u32::from(self.first)
    }

    /// Fills the ramp's entries of a palette with a gradient through evenly spaced colours.
    pub fn paint(self, palette: &mut [[u8; 3]; 256], stops: &[[u8; 3]]) {
        let Some(last_stop) = stops.len().checked_sub(1) else { return };
        let steps = f32::from(self.last.saturating_sub(self.first).max(1));
        for entry in self.first..=self.last {
            let along = f32::from(entry - self.first) / steps * last_stop as f32;
            let stop = along as usize;
            let (from, to) = (rgb(stops[stop]), rgb(stops[last_stop.min(stop + 1)]));
            let mixed = from.lerp(to, along - stop as f32) + 0.5;
            palette[usize::from(entry)] = mixed.to_array().map(|level| level as u8);
        }
    }
}

/// Rounds a brightness to one of the levels from 0 to `top`: up, if its fraction and `threshold`
/// make one.
#[inline(always)]
fn level(brightness: f32, top: u8, threshold: f32) -> u8 {
    (brightness * f32::from(top) + threshold).min(f32::from(top)) as u8
}

#[inline(always)]
fn levels<S: Simd>(brightness: f32x8<S>, top: u8, thresholds: f32x8<S>) -> u32x8<S> {
    let level = (brightness * f32::from(top) + thresholds).min_precise(f32::from(top)).max(0.0);
    level.to_int::<i32x8<S>>().cast_unsigned()
}

/// Bayer's 4x4 matrix, each row repeated so that a group of lanes can start in any column.
const THRESHOLDS: [[f32; 4 + LANES]; 4] = {
    const BAYER: [[u8; 4]; 4] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];
    let (mut rows, mut at) = ([[0.0; 4 + LANES]; 4], 0);
    while at < 4 * (4 + LANES) {
        rows[at % 4][at / 4] = (BAYER[at % 4][at / 4 % 4] as f32 + 0.5) / 16.0;
        at += 1;
    }
    rows
};

/// The threshold for a pixel in a 4x4 ordered dither: between 0 and 1, and one half on average.
#[inline(always)]
pub fn dither(x: usize, y: usize) -> f32 {
    THRESHOLDS[y % 4][x % 4]
}

/// The thresholds from (x, y) to the right. Every group after it in the row has the same.
#[inline(always)]
pub(crate) fn dither_lanes<S: Simd>(simd: S, x: usize, y: usize) -> f32x8<S> {
    f32x8::from_slice(simd, &THRESHOLDS[y % 4][x % 4..][..LANES])
}

/// The entries of a table whose length is a power of two.
#[inline(always)]
fn look_up<S: Simd>(table: &[u8], indices: u32x8<S>) -> u32x8<S> {
    // With these two, the compiler needs no check on each lane.
    assert!(!table.is_empty());
    let last = table.len() - 1;
    let mut entries = indices.to_array();
    for entry in &mut entries {
        *entry = table[*entry as usize & last].into();
    }
    u32x8::load_array(indices.simd, entries)
}

fn rgb(colour: [u8; 3]) -> Vec3 {
    Vec3::from(colour.map(f32::from))
}

/// Finds the entry of a palette that looks most like a colour.
///
/// ```
/// use retrace_space::{Matcher, glam::vec3};
///
/// let greys = std::array::from_fn(|level| [level as u8; 3]);
/// assert_eq!(Matcher::new(&greys).nearest(vec3(90.0, 0.0, 0.0)), 30);
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Matcher([[f32; 256]; 3]);

impl Matcher {
    /// How much a squared error in red, green and blue shows.
    pub const VISIBILITY: Vec3 = Vec3::new(3.0, 4.0, 2.0);

    /// Takes the palette apart into its channels, for searching.
    pub fn new(palette: &[[u8; 3]; 256]) -> Self {
        Self([0, 1, 2].map(|channel| palette.map(|entry| f32::from(entry[channel]))))
    }

    /// The nearest entry to some levels, which are on the palette's own scale.
    pub fn nearest(&self, wanted: Vec3) -> u8 {
        let ([red, green, blue], weights) = (&self.0, Self::VISIBILITY);
        // The error sits above the index, so that one vectorised `min` finds both.
        let keys = (0..256).map(|at| {
            let (r, g, b) = (red[at] - wanted.x, green[at] - wanted.y, blue[at] - wanted.z);
            let error = weights.x * r * r + weights.y * g * g + weights.z * b * b;
            error.to_bits() as i32 & !0xFF | at as i32
        });
        keys.fold(i32::MAX, i32::min) as u8
    }
}

/// For every colour, the palette entry that stands for it at each of 32 levels of light.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ShadeTable(Box<[[u8; 256]; Self::LEVELS]>);

impl ShadeTable {
    const LEVELS: usize = 32;

    /// A table from a function of a colour and a brightness from 0 to 1.
    pub fn from_fn(shade: impl Fn(u8, f32) -> u8) -> Self {
        Self(Box::new(std::array::from_fn(|level| {
            std::array::from_fn(|colour| {
                shade(colour as u8, level as f32 / (Self::LEVELS - 1) as f32)
            })
        })))
    }

    /// Darkens each colour by sliding it down its ramp. A colour on no ramp glows: it never dims.
    pub fn from_ramps(ramps: &[Ramp]) -> Self {
        Self::from_fn(|colour, brightness| {
            let ramp = ramps.iter().find(|ramp| (ramp.first..=ramp.last).contains(&colour));
            ramp.map_or(colour, |ramp| Ramp::new(ramp.first, colour).shade(brightness))
        })
    }

    /// Fades each colour towards `dark` and takes the nearest that the palette has.
    ///
    /// ```
    /// let greys = std::array::from_fn(|level| [level as u8; 3]);
    /// let shades = retrace_space::ShadeTable::from_palette(&greys, [14; 3]);
    /// assert_eq!([0.0, 1.0].map(|brightness| shades.shade(200, brightness)), [14, 200]);
    /// ```
    pub fn from_palette(palette: &[[u8; 3]; 256], dark: [u8; 3]) -> Self {
        let matcher = Matcher::new(palette);
        Self::from_fn(|colour, brightness| {
            matcher.nearest(rgb(dark).lerp(rgb(palette[usize::from(colour)]), brightness))
        })
    }

    /// The entry for `colour` at a brightness from 0 to 1.
    #[inline]
    pub fn shade(&self, colour: u8, brightness: f32) -> u8 {
        self.dithered(colour, brightness, 0.5)
    }

    #[inline(always)]
    pub(crate) fn dithered(&self, colour: u8, brightness: f32, threshold: f32) -> u8 {
        let level = level(brightness, Self::LEVELS as u8 - 1, threshold);
        self.0[usize::from(level)][usize::from(colour)]
    }

    #[inline(always)]
    pub(crate) fn dithered_lanes<S: Simd>(
        &self,
        colours: u32x8<S>,
        brightness: f32x8<S>,
        thresholds: f32x8<S>,
    ) -> u32x8<S> {
        let levels = levels(brightness, Self::LEVELS as u8 - 1, thresholds);
        look_up(self.0.as_flattened(), levels << 8 | colours)
    }
}

/// A picture of palette indices that repeats in both directions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Texture {
    width: usize,
    height: usize,
    texels: Vec<u8>,
    /// Texels of this index are holes.
    pub transparent: Option<u8>,
}

impl Texture {
    /// A texture whose texel at (x, y), from the top left, is `texel(x, y)`. Each side is rounded up
    /// to a power of two, which makes repeating a mask.
    pub fn from_fn(width: usize, height: usize, mut texel: impl FnMut(usize, usize) -> u8) -> Self {
        let (width, height) = (width.next_power_of_two(), height.next_power_of_two());
        let texels = (0..width * height).map(|index| texel(index % width, index / width)).collect();
        Self { width, height, texels, transparent: None }
    }

    /// Texels across and down.
    pub fn size(&self) -> Vec2 {
        Vec2::new(self.width as f32, self.height as f32)
    }

    /// The texel that covers a place given in texels.
    #[inline(always)]
    pub fn texel(&self, place: Vec2) -> u8 {
        let floor = |value: f32| (value as i32).wrapping_sub(i32::from(value < 0.0)) as usize;
        let (x, y) = (floor(place.x) & (self.width - 1), floor(place.y) & (self.height - 1));
        self.texels[y * self.width + x]
    }

    #[inline(always)]
    pub(crate) fn texel_lanes<S: Simd>(&self, x: f32x8<S>, y: f32x8<S>) -> u32x8<S> {
        let (x, y) = (floors(x) & (self.width as u32 - 1), floors(y) & (self.height as u32 - 1));
        look_up(&self.texels, y << self.width.ilog2() | x)
    }
}

#[inline(always)]
fn floors<S: Simd>(values: f32x8<S>) -> u32x8<S> {
    // A lane of a mask is -1 where it is set.
    (values.to_int_precise::<i32x8<S>>() + values.simd_lt(0.0).to_vector()).cast_unsigned()
}
