//! What a surface looks like, and the light that falls on it.

use glam::Vec3;

use crate::{Ramp, ShadeTable, Texture};

/// Where a surface's colours come from.
#[derive(Clone, Copy, Debug)]
pub enum Paint<'a> {
    /// One palette entry, whatever the light.
    Colour(u8),
    /// The entry of a ramp that matches the light.
    Ramp(Ramp),
    /// One palette entry, dimmed through a table.
    Shaded(u8, &'a ShadeTable),
    /// A texture in correct perspective, whatever the light.
    Texture(&'a Texture),
    /// A texture in correct perspective, dimmed through a table.
    ShadedTexture(&'a Texture, &'a ShadeTable),
}

/// How light varies across a face.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shading {
    /// It does not: each face is lit by its own normal.
    Flat,
    /// It is worked out at each vertex's normal, blended and dithered.
    Gouraud,
}

/// How to draw a mesh.
#[derive(Clone, Copy, Debug)]
pub struct Material<'a> {
    /// Where the colours come from.
    pub paint: Paint<'a>,
    /// How light varies across a face.
    pub shading: Shading,
    /// Whether the backs of faces are drawn. A closed mesh never shows them.
    pub two_sided: bool,
}

impl<'a> Material<'a> {
    /// Flat shading, fronts only.
    pub fn flat(paint: Paint<'a>) -> Self {
        Self { paint, shading: Shading::Flat, two_sided: false }
    }

    /// Gouraud shading, fronts only.
    pub fn gouraud(paint: Paint<'a>) -> Self {
        Self { shading: Shading::Gouraud, ..Self::flat(paint) }
    }

    /// The same, with the backs of faces drawn too.
    #[must_use]
    pub fn two_sided(self) -> Self {
        Self { two_sided: true, ..self }
    }
}

/// A distant lamp, and how far the eye can see by it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    /// The direction of the lamp, in the world.
    pub towards: Vec3,
    /// The brightness, from 0 to 1, of a face that is turned away from it.
    pub ambient: f32,
    /// The depth at which everything has faded to the darkest shade. Infinite for no fading.
    pub range: f32,
}

impl Default for Light {
    /// Above and behind the left shoulder of a camera that faces along y.
    fn default() -> Self {
        Self { towards: Vec3::new(-0.45, -0.6, 0.66), ambient: 0.2, range: f32::INFINITY }
    }
}

impl Light {
    /// The brightness of a surface, from the cosine of the angle between its normal and the lamp.
    #[inline(always)]
    pub fn brightness(&self, cosine: f32) -> f32 {
        self.ambient + (1.0 - self.ambient) * cosine.max(0.0)
    }
}
