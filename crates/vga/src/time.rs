//! Time, and its exact conversion to dots.

use core::fmt;
use core::ops::{Add, AddAssign, Mul, Sub};

/// A moment since power-on, or a duration, in nanoseconds. Arithmetic saturates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Nanos(pub u64);

impl Nanos {
    /// Power-on, or no time at all.
    pub const ZERO: Self = Self(0);
    /// Later than every moment.
    pub const NEVER: Self = Self(u64::MAX);

    /// That many microseconds.
    pub const fn from_micros(micros: u64) -> Self {
        Self(micros.saturating_mul(1_000))
    }

    /// That many milliseconds.
    pub const fn from_millis(millis: u64) -> Self {
        Self(millis.saturating_mul(1_000_000))
    }

    /// In seconds, for display.
    pub fn as_secs_f64(self) -> f64 {
        self.0 as f64 / 1e9
    }

    /// How many of the moments `self`, `self + step`, ... come before `end`.
    #[inline]
    pub fn steps_before(self, end: Self, step: Self) -> u64 {
        (end - self).0.div_ceil(step.0.max(1))
    }
}

impl Add for Nanos {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl AddAssign for Nanos {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Nanos {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl Mul<u64> for Nanos {
    type Output = Self;
    #[inline]
    fn mul(self, times: u64) -> Self {
        Self(self.0.saturating_mul(times))
    }
}

/// In the unit that suits its size: `480 ns`, `31.8 µs`, `14.27 ms`, `1.250 s`.
impl fmt::Display for Nanos {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let nanos = self.0 as f64;
        f.pad(&match self.0 {
            0..1_000 => alloc::format!("{nanos} ns"),
            1_000..1_000_000 => alloc::format!("{:.1} µs", nanos / 1e3),
            1_000_000..1_000_000_000 => alloc::format!("{:.2} ms", nanos / 1e6),
            _ => alloc::format!("{:.3} s", nanos / 1e9),
        })
    }
}

/// The dot clock, measured from the start of a scanline.
///
/// Phase counts in 1/2,000,000 of a dot, in which every VGA clock, halved or not, advances by a
/// whole number each nanosecond. The remainder is carried, so lines never drift.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct DotClock {
    /// The first whole nanosecond of dot 0.
    pub start: Nanos,
    /// The phase already reached at `start`.
    pub carry: u16,
    /// Phase a nanosecond.
    pub rate: u16,
}

const PHASE_PER_DOT: u64 = 2_000_000;

impl DotClock {
    pub fn rate_of(hz: u32) -> u16 {
        (hz / 500) as u16
    }

    /// The dot under the beam at `now`.
    #[inline]
    pub fn dot_at(self, now: Nanos) -> usize {
        (((now - self.start) * u64::from(self.rate)).0.saturating_add(self.carry.into())
            / PHASE_PER_DOT) as usize
    }

    /// When the beam reaches `dot`.
    #[inline]
    pub fn time_of(self, dot: usize) -> Nanos {
        self.after(dot).start
    }

    /// The same clock, measured from `dots` later.
    #[inline]
    pub fn after(self, dots: usize) -> Self {
        let phase = (dots as u64 * PHASE_PER_DOT).saturating_sub(self.carry.into());
        let nanos = phase.div_ceil(self.rate.into());
        Self {
            start: self.start + Nanos(nanos),
            carry: (nanos * u64::from(self.rate) - phase) as u16,
            ..self
        }
    }
}
