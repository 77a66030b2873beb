//! What the scenery of these demos is painted with.

use retrace_dos::gfx::palette::Colours;
use retrace_dos::gfx::{Bitmap, Font, Point};

/// Consecutive DAC entries that run smoothly through some colours.
#[derive(Clone, Copy)]
pub struct Ramp {
    pub first: u8,
    pub len: u8,
    pub stops: &'static [[u8; 3]],
}

impl Ramp {
    /// The colour that is `along` the ramp, from 0 to 1.
    pub fn colour(self, along: f32) -> [u8; 3] {
        let place = along.clamp(0.0, 1.0) * (self.stops.len() - 1) as f32;
        let stop = (place as usize).min(self.stops.len() - 2);
        let ([from, to], mix) = ([self.stops[stop], self.stops[stop + 1]], place - stop as f32);
        [0, 1, 2].map(|n| (f32::from(from[n]) * (1.0 - mix) + f32::from(to[n]) * mix + 0.5) as u8)
    }

    /// The entry that is `along` the ramp, dithered for the pixel at `(x, y)`.
    pub fn shade(self, along: f32, (x, y): Point) -> u8 {
        let threshold = [[0.125, 0.625], [0.875, 0.375]][y as usize & 1][x as usize & 1];
        self.first + (along.clamp(0.0, 1.0) * f32::from(self.len - 1) + threshold) as u8
    }
}

/// A palette that holds these ramps, and black elsewhere.
pub fn palette_of(ramps: &[Ramp]) -> Colours {
    let mut colours = [[0; 3]; 256];
    for ramp in ramps {
        for (step, colour) in (0..ramp.len).zip(&mut colours[ramp.first.into()..]) {
            *colour = ramp.colour(f32::from(step) / f32::from(ramp.len - 1));
        }
    }
    colours
}

/// A sine with a period of 1.
pub fn wave(turns: f32) -> f32 {
    libm::sinf(turns * std::f32::consts::TAU)
}

/// A number from 0 to 1 that depends on the point, but not visibly.
pub fn scatter((x, y): Point) -> f32 {
    let mixed = (x as u32).wrapping_mul(0x9E37_79B1) ^ (y as u32).wrapping_mul(0x7FEB_352D);
    ((mixed ^ mixed >> 15).wrapping_mul(0x846C_A68B) >> 16) as f32 / 65_536.0
}

/// Letters `scale` times the size of the ROM's, centred, shaded from top to bottom.
pub fn headline(picture: &mut Bitmap, top: i32, text: &str, font: Font, scale: i32, ink: Ramp) {
    let letters = font.render(text, 1, 0);
    let (width, height) = (scale * letters.width(), scale * letters.height());
    let left = (picture.width() - width) / 2;
    for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
        if letters[(x / scale, y / scale)] != 0 {
            picture[(left + x, top + y)] = ink.shade(y as f32 / height as f32, (x, y));
        }
    }
}
