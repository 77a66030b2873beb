//! Textures, materials, the sky and the light.

use std::fmt;

use glam::{Vec2, Vec3};

use crate::limits;
use crate::schema::{Kind, Quantity, choice, record};

/// Red, green and blue, 0 to 255.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Colour(pub [u8; 3]);

impl Colour {
    /// The colour that a file writes as `#rrggbb`.
    pub const fn hex(rgb: u32) -> Self {
        let [_, red, green, blue] = rgb.to_be_bytes();
        Self([red, green, blue])
    }

    /// Reads `#rrggbb` or `#rgb`; the `#` may be left out.
    pub fn parse(text: &str) -> Option<Self> {
        let digits = text.trim().trim_start_matches('#').chars();
        let digits: Vec<u8> =
            digits.map(|it| Some(it.to_digit(16)? as u8)).collect::<Option<_>>()?;
        match digits.len() {
            3 => Some(Self(std::array::from_fn(|i| digits[i] * 17))),
            6 => Some(Self(std::array::from_fn(|i| digits[2 * i] * 16 + digits[2 * i + 1]))),
            _ => None,
        }
    }

    /// The three levels, from 0 to 1.
    pub fn levels(self) -> Vec3 {
        Vec3::from(self.0.map(f32::from)) / 255.0
    }

    /// The levels at `along`, from 0 to 1, in a gradient of evenly spaced stops.
    pub fn blend(stops: &[Self], along: f32) -> Vec3 {
        let Some(last) = stops.len().checked_sub(1) else { return Vec3::ZERO };
        let place = along.clamp(0.0, 1.0) * last as f32;
        let below = place as usize;
        stops[below].levels().lerp(stops[last.min(below + 1)].levels(), place - below as f32)
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(out, "#{red:02x}{green:02x}{blue:02x}")
    }
}

record! {
    /// A square of values from black to white, which tiles. Materials give it colour.
    pub struct Texture {
        /// What materials and maps call it.
        name: String = String::new() => Name,
        /// Patterns, laid one over another on black.
        layers: Vec<Layer> = Vec::new() => List(limits::STACK),
    }
}

record! {
    /// One pattern in a texture.
    pub struct Layer {
        /// What is drawn.
        pattern: Pattern = Pattern::default() => Choice,
        /// How many times it repeats from left to right.
        across: u32 = 4 => Count(1..=64),
        /// How many times it repeats from bottom to top.
        up: u32 = 4 => Count(1..=64),
        /// How far noise bends it, as a share of the texture.
        warp: f32 = 0.0 => Number(0.0..=1.0),
        /// Spreads its values away from mid-grey. A negative contrast inverts.
        contrast: f32 = 1.0 => Number(-64.0..=64.0),
        /// How it joins the layers below.
        blend: Blend = Blend::Mix => Choice,
        /// How strongly.
        amount: f32 = 1.0 => Number(0.0..=1.0),
        /// Picks its random numbers.
        seed: u32 = 0 => Count(0..=u32::MAX),
    }
}

choice! {
    /// What a layer draws.
    pub enum Pattern {
        /// Clouds.
        Noise = "noise" {
            /// Levels of ever finer detail.
            octaves: u32 = 4 => Count(1..=7),
        },
        /// Noise folded into sharp crests, like mountains.
        Ridges = "ridges" {
            /// Levels of ever finer detail.
            octaves: u32 = 4 => Count(1..=7),
        },
        /// Irregular stones, black at their joints.
        Cells = "cells",
        /// A chessboard.
        Checker = "checker",
        /// Rectangles with black joints: bricks, panels or windows.
        Tiles = "tiles" {
            /// The width of the joints, as a share of a tile.
            gap: f32 = 0.1 => Number(0.0..=1.0),
            /// How far every other row is shifted, as a share of a tile.
            stagger: f32 = 0.0 => Number(0.0..=1.0),
            /// How much darker than white a tile may be.
            vary: f32 = 0.0 => Number(0.0..=1.0),
        },
        /// Soft upright stripes.
        Stripes = "stripes",
        /// Soft level bands.
        Bands = "bands",
        /// Round spots that fade outwards.
        Spots = "spots",
        /// A rise from black at the bottom to white at the top.
        Ramp = "ramp",
    }
}

choice! {
    /// How a layer joins those below it.
    #[derive(Copy)]
    pub enum Blend {
        /// Covers them.
        Mix = "mix",
        /// Brightens them.
        Add = "add",
        /// Darkens them by its value.
        Subtract = "subtract",
        /// Masks them.
        Multiply = "multiply",
        /// Keeps the darker.
        Darken = "darken",
        /// Keeps the lighter.
        Lighten = "lighten",
    }
}

record! {
    /// What a surface looks like.
    pub struct Material {
        /// What objects call it.
        name: String = String::new() => Name,
        /// One colour, or a gradient from the texture's black to its white.
        colour: Vec<Colour> = vec![Colour::hex(0xB8B8B8)] => Gradient,
        /// The texture that picks from the gradient. With none, the last colour is used.
        texture: String = String::new() => OptionalLink(Kind::Texture),
        /// How many times the texture repeats, across and up.
        tile: Vec2 = Vec2::ONE => Pair,
        /// The strength of highlights.
        shine: f32 = 0.0 => Number(0.0..=1.0),
        /// How much it gives its own light. With a texture, the share of the gradient that does,
        /// from the white end.
        glow: f32 = 0.0 => Number(0.0..=1.0),
    }
}

record! {
    /// The sky and the light.
    pub struct Environment {
        /// The sky's gradient, from the horizon upwards. Fog takes the first colour.
        sky: Vec<Colour> = vec![Colour::hex(0x8898B0), Colour::hex(0x203050)] => Gradient,
        /// The direction in which the sun lies.
        sun: Vec3 = Vec3::new(-2.0, -3.0, 4.0) => Vector(Quantity::Length),
        /// The colour of its light.
        sunlight: Colour = Colour::hex(0xD0C8B8) => Colour,
        /// The light that reaches every surface.
        ambient: Colour = Colour::hex(0x505868) => Colour,
        /// Whether the sun casts shadows.
        shadows: bool = true => Flag,
        /// The distance at which fog hides everything, or 0 for clear air.
        fog: f32 = 0.0 => Number(0.0..=limits::NUMBER),
        /// A texture whose lighter parts drift overhead as clouds.
        clouds: String = String::new() => OptionalLink(Kind::Texture),
        /// How many stars there are.
        stars: u32 = 0 => Count(0..=16_383),
    }
}
