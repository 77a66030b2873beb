//! Where the eye is, what it looks at, and the moves that it can make.

use glam::{DMat3, DVec3};

use crate::Bounds;
use crate::pose::rotation;

/// How close to straight up or down an orbit or a level pitch may look. At the pole itself the
/// picture would spin.
const STEEPEST: f64 = 89.0_f64.to_radians();

/// A camera's placement. Any three vectors give a usable view: see [`Camera::axes`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// The eye.
    pub location: DVec3,
    /// The point of interest, which is seen in the middle of the picture.
    pub interest: DVec3,
    /// Which way is up. It need not be square to the line of sight.
    pub up: DVec3,
}

impl Default for Camera {
    fn default() -> Self {
        Self::new(DVec3::ZERO, DVec3::Y)
    }
}

impl Camera {
    /// An upright camera at `location` that looks at `interest`.
    pub fn new(location: DVec3, interest: DVec3) -> Self {
        Self { location, interest, up: DVec3::Z }
    }

    /// An upright camera that looks along `direction` and sees all of `bounds`, in a picture that
    /// is at least as wide as it is high.
    pub fn framing(bounds: &Bounds, direction: DVec3, lens: &Lens) -> Self {
        let distance = bounds.diagonal() / 2.0 / libm::sin(lens.field_of_view / 2.0);
        let centre = bounds.centre();
        Self::new(centre - direction.normalize_or(DVec3::Y) * distance, centre)
    }

    /// The camera's right, forward and up, as the columns of a rotation: the transpose of J.
    ///
    /// A camera that looks at itself faces along y. One that looks along its up vector keeps the
    /// world's x to its right if it can.
    pub fn axes(&self) -> DMat3 {
        let forward = (self.interest - self.location).normalize_or(DVec3::Y);
        let right = [forward.cross(self.up.normalize_or(DVec3::Z)), DVec3::X]
            .into_iter()
            .map(|side| side.reject_from_normalized(forward))
            .find(|side| side.length() > 1e-9)
            .map_or_else(|| forward.any_orthonormal_vector(), DVec3::normalize);
        DMat3::from_cols(right, forward, right.cross(forward))
    }

    /// Moves by `step.x` to the camera's right, `step.y` forward and `step.z` up.
    pub fn move_local(&mut self, step: DVec3) {
        self.move_world(self.axes() * step);
    }

    /// Moves the eye and the point of interest together.
    pub fn move_world(&mut self, step: DVec3) {
        self.location += step;
        self.interest += step;
    }

    /// Turns about one of the camera's own axes: x pitches up, y rolls right and z turns left.
    pub fn turn_local(&mut self, axis: DVec3, radians: f64) {
        let axes = self.axes();
        let turn = rotation(axes * axis, radians);
        self.interest = self.location + turn * (self.interest - self.location);
        self.up = turn * axes.z_axis;
    }

    /// Turns `left` about the up vector and tilts `up`, short of the vertical, as a head does. The
    /// horizon stays level.
    pub fn look_around(&mut self, left: f64, up: f64) {
        self.interest = self.location + self.swung_sight(left, up);
    }

    /// Circles the point of interest, `right` about the up vector and `up` towards the pole.
    pub fn orbit(&mut self, right: f64, up: f64) {
        self.location = self.interest - self.swung_sight(right, -up);
    }

    /// Multiplies the distance from the point of interest by `factor`.
    pub fn dolly(&mut self, factor: f64) {
        self.location = self.interest.lerp(self.location, factor);
    }

    /// The line of sight after a turn about the up vector and a tilt that stops short of it.
    fn swung_sight(&self, left: f64, up: f64) -> DVec3 {
        let axes = self.axes();
        let rise = axes.y_axis.dot(self.up.normalize_or(DVec3::Z));
        let elevation = libm::asin(rise.clamp(-1.0, 1.0));
        let tilt = (elevation + up).clamp(-STEEPEST, STEEPEST) - elevation;
        rotation(self.up, left) * rotation(axes.x_axis, tilt) * (self.interest - self.location)
    }
}

/// The window that a camera looks through.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lens {
    /// The angle from the top of the picture to the bottom, in radians.
    pub field_of_view: f64,
    /// A pixel's width over its height: 1 at 320x240, and 5/6 at 320x200, on a 4:3 tube.
    pub pixel_aspect: f64,
    /// Nothing nearer than this is drawn. It must be above zero. Depth is kept to a relative
    /// precision, so a small value costs nothing, and there is no far plane.
    pub near: f64,
}

impl Default for Lens {
    fn default() -> Self {
        Self { field_of_view: 50_f64.to_radians(), pixel_aspect: 1.0, near: 0.01 }
    }
}

impl Lens {
    /// The default lens for a video mode of this size that fills a 4:3 tube.
    pub fn for_tube(width: usize, height: usize) -> Self {
        Self { pixel_aspect: (4 * height) as f64 / (3 * width) as f64, ..Self::default() }
    }
}
