//! The world matrix of a rigid object.
//!
//! The matrix is the whole state. Its columns are the object's own axes as the world sees them, so
//! moving forward adds some of a column to the position, and no angle is ever stored.

use glam::{DAffine3, DMat3, DVec3};

/// Where an object is and which way it faces.
///
/// ```
/// use retrace_space::{Pose, glam::DVec3};
///
/// let mut ship = Pose::default();
/// ship.turn_local(DVec3::Z, 90_f64.to_radians()); // Turn left,
/// ship.move_local(DVec3::Y * 5.0); // then go forward.
/// assert!(ship.position.abs_diff_eq(DVec3::new(-5.0, 0.0, 0.0), 1e-12));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    /// The object's origin in the world.
    pub position: DVec3,
    axes: DMat3,
}

impl Pose {
    /// An object at `position` whose axes are the world's.
    pub fn at(position: DVec3) -> Self {
        Self { position, axes: DMat3::IDENTITY }
    }

    /// The rotation. Its columns are the object's right, forward and up.
    pub fn axes(&self) -> DMat3 {
        self.axes
    }

    /// The world matrix, O, which takes the object's coordinates to the world's.
    pub fn matrix(&self) -> DAffine3 {
        DAffine3::from_mat3_translation(self.axes, self.position)
    }

    /// Moves by `step.x` to the object's right, `step.y` forward and `step.z` up.
    pub fn move_local(&mut self, step: DVec3) {
        self.position += self.axes * step;
    }

    /// Turns on the spot about an axis given in the object's coordinates: O becomes O·R.
    pub fn turn_local(&mut self, axis: DVec3, radians: f64) {
        self.axes = square_up(self.axes * rotation(axis, radians));
    }

    /// Turns on the spot about an axis given in the world's coordinates: O becomes R·O.
    pub fn turn_world(&mut self, axis: DVec3, radians: f64) {
        self.turn_about(self.position, axis, radians);
    }

    /// Swings about the line through `pivot` along `axis`: O becomes T(pivot)·R·T(-pivot)·O.
    pub fn turn_about(&mut self, pivot: DVec3, axis: DVec3, radians: f64) {
        let turn = rotation(axis, radians);
        self.position = pivot + turn * (self.position - pivot);
        self.axes = square_up(turn * self.axes);
    }
}

/// A right-handed turn about an axis of any length. An axis of no length turns nothing.
pub(crate) fn rotation(axis: DVec3, radians: f64) -> DMat3 {
    axis.try_normalize().map_or(DMat3::IDENTITY, |axis| DMat3::from_axis_angle(axis, radians))
}

/// Removes the rounding error of one product, which would otherwise add up to a shear.
fn square_up(axes: DMat3) -> DMat3 {
    let forward = axes.y_axis.normalize();
    let right = forward.cross(axes.z_axis).normalize();
    DMat3::from_cols(right, forward, right.cross(forward))
}
