//! Light and shade with 256 colours: ramps, shade tables and textures.

use glam::{Vec2, Vec3};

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

/// The threshold for a pixel in a 4x4 ordered dither: between 0 and 1, and one half on average.
#[inline(always)]
pub fn dither(x: usize, y: usize) -> f32 {
    const BAYER: [[f32; 4]; 4] = [
        [0.5, 8.5, 2.5, 10.5],
        [12.5, 4.5, 14.5, 6.5],
        [3.5, 11.5, 1.5, 9.5],
        [15.5, 7.5, 13.5, 5.5],
    ];
    BAYER[y % 4][x % 4] / 16.0
}

fn rgb(colour: [u8; 3]) -> Vec3 {
    Vec3::from(colour.map(f32::from))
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
    pub fn from_palette(palette: &[[u8; 3]; 256], dark: [u8; 3]) -> Self {
        let [red, green, blue] = [0, 1, 2].map(|part| palette.map(|entry| f32::from(entry[part])));
        Self::from_fn(|colour, brightness| {
            let wanted = rgb(dark).lerp(rgb(palette[usize::from(colour)]), brightness);
            // The error sits above the index, so the least key names the nearest entry.
            let keys = (0..256).map(|entry| {
                let (r, g, b) =
                    (red[entry] - wanted.x, green[entry] - wanted.y, blue[entry] - wanted.z);
                (3.0 * r * r + 4.0 * g * g + 2.0 * b * b).to_bits() as i32 & !0xFF | entry as i32
            });
            keys.fold(i32::MAX, i32::min) as u8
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
}
