//! Boxes aligned with the axes.

use glam::{DAffine3, DVec3};

/// The smallest box, aligned with the axes, that holds some points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The corner with the least coordinates.
    pub min: DVec3,
    /// The corner with the greatest.
    pub max: DVec3,
}

impl Bounds {
    /// The box around `points`, or `None` if there are none.
    pub fn around(points: impl IntoIterator<Item = DVec3>) -> Option<Self> {
        points.into_iter().map(|point| Self { min: point, max: point }).reduce(Self::union)
    }

    /// The box that holds both.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The middle of the box.
    pub fn centre(&self) -> DVec3 {
        self.min.midpoint(self.max)
    }

    /// The distance between opposite corners: one number for a model's size.
    pub fn diagonal(&self) -> f64 {
        self.min.distance(self.max)
    }

    /// The eight corners. Bits 0, 1 and 2 of an index choose the greater x, y and z.
    pub fn corners(&self) -> [DVec3; 8] {
        std::array::from_fn(|corner| {
            let greater = glam::BVec3::new(corner & 1 != 0, corner & 2 != 0, corner & 4 != 0);
            DVec3::select(greater, self.max, self.min)
        })
    }

    /// The matrix that moves the box's centre to the origin and scales its diagonal to `diagonal`.
    pub fn fit(&self, diagonal: f64) -> DAffine3 {
        DAffine3::from_scale(DVec3::splat(diagonal / self.diagonal()))
            * DAffine3::from_translation(-self.centre())
    }

    /// The box around this one once `object` has placed it.
    #[must_use]
    pub fn transformed(&self, object: &DAffine3) -> Self {
        let centre = object.transform_point3(self.centre());
        let reach = object.matrix3.abs() * ((self.max - self.min) / 2.0);
        Self { min: centre - reach, max: centre + reach }
    }
}
