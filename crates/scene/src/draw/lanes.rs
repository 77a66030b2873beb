//! Eight pixels at a time. Only exactly rounded operations are used, so every CPU agrees.
//!
//! Everything that takes lanes is `#[inline(always)]`, to be compiled for the level that
//! `dispatch!` chose.

use std::ops::{Add, Mul, Sub};

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x8, i32x8, mask32x8, u32x8};
use glam::Vec3;

pub(super) const LANES: usize = 8;

/// A number for each of eight pixels.
pub(super) type Lanes<S> = f32x8<S>;

/// A vector, or a colour, for each of eight pixels.
#[derive(Clone, Copy)]
pub(super) struct Triple<S: Simd> {
    pub x: Lanes<S>,
    pub y: Lanes<S>,
    pub z: Lanes<S>,
}

impl<S: Simd> Triple<S> {
    #[inline(always)]
    pub fn splat(simd: S, all: Vec3) -> Self {
        let (x, y) = (Lanes::splat(simd, all.x), Lanes::splat(simd, all.y));
        Self { x, y, z: Lanes::splat(simd, all.z) }
    }

    /// Takes eight rows of four apart: the first three columns, and the fourth.
    #[inline(always)]
    pub fn load(simd: S, rows: &[[f32; 4]; LANES]) -> (Self, Lanes<S>) {
        let low = f32x4::load_four_interleaved(simd, rows[..4].as_flattened());
        let high = f32x4::load_four_interleaved(simd, rows[4..].as_flattened());
        let (x, y) = (low[0].combine(high[0]), low[1].combine(high[1]));
        (Self { x, y, z: low[2].combine(high[2]) }, low[3].combine(high[3]))
    }

    /// The reverse of [`Triple::load`].
    #[inline(always)]
    pub fn store(self, fourth: Lanes<S>, rows: &mut [[f32; 4]; LANES]) {
        let [x, y, z, w] = [self.x.split(), self.y.split(), self.z.split(), fourth.split()];
        f32x4::store_four_interleaved([x.0, y.0, z.0, w.0], rows[..4].as_flattened_mut());
        f32x4::store_four_interleaved([x.1, y.1, z.1, w.1], rows[4..].as_flattened_mut());
    }

    /// The words of `table` at `index`, taken apart into bytes that run from 0 to 1.
    #[inline(always)]
    pub fn look_up(table: &[u32], index: Lanes<S>) -> (Self, Lanes<S>) {
        let mut words = [0; LANES];
        for (word, at) in words.iter_mut().zip(index.to_int::<i32x8<S>>().to_array()) {
            *word = table.get(at as usize).copied().unwrap_or_default();
        }
        let words = u32x8::load_array(index.simd, words);
        (Self { x: byte(words, 0), y: byte(words, 1), z: byte(words, 2) }, byte(words, 3))
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> Lanes<S> {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    #[inline(always)]
    pub fn lerp(self, other: Self, along: Lanes<S>) -> Self {
        self + (other - self) * along
    }

    #[inline(always)]
    pub fn select(mask: mask32x8<S>, yes: Self, no: Self) -> Self {
        Self {
            x: mask.select(yes.x, no.x),
            y: mask.select(yes.y, no.y),
            z: mask.select(yes.z, no.z),
        }
    }
}

#[inline(always)]
fn byte<S: Simd>(words: u32x8<S>, nth: u32) -> Lanes<S> {
    ((words >> (8 * nth)) & 0xFF).cast_signed().to_float::<Lanes<S>>() * (1.0 / 255.0)
}

/// Four values from 0 to 1 as a word for [`Triple::look_up`].
pub(super) fn word(values: [f32; 4]) -> u32 {
    u32::from_le_bytes(values.map(|value| (value * 255.0 + 0.5) as u8))
}

/// Held between 0 and 1. What is not a number becomes 0.
#[inline(always)]
pub(super) fn saturate<S: Simd>(value: Lanes<S>) -> Lanes<S> {
    value.max_precise(0.0).min(1.0)
}

macro_rules! operator {
    ($trait:ident, $method:ident) => {
        impl<S: Simd> $trait for Triple<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self {
                    x: self.x.$method(other.x),
                    y: self.y.$method(other.y),
                    z: self.z.$method(other.z),
                }
            }
        }
    };
}

operator!(Add, add);
operator!(Sub, sub);
operator!(Mul, mul);

impl<S: Simd> Mul<Lanes<S>> for Triple<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: Lanes<S>) -> Self {
        self * Self { x: factor, y: factor, z: factor }
    }
}
