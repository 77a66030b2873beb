//! The pipeline, folded into one matrix an object: M = S·J·C·O.
//!
//! O places the object, C moves the eye to the origin, J turns the line of sight onto y, and S
//! scales to pixels. V = M·P then takes nine multiplies and nine adds, and the pixel is
//! (Vx/Vy, Vz/Vy), with Vy the depth. This follows Sean Barrett's notes in the
//! rec.games.programmer FAQ of 1993.

use glam::{DAffine3, DMat3, DVec2, DVec3};

use crate::clip::Frustum;
use crate::{Camera, Lens};

/// A camera, a lens and a picture size, ready to project points.
///
/// Pixel (0, 0) is at the top left and covers the square from (0, 0) to (1, 1).
///
/// ```
/// use retrace_space::{Camera, Lens, View, glam::DVec3};
///
/// let view = View::new(&Camera::default(), &Lens::default(), 320, 240);
/// let ahead = view.project(DVec3::Y * 5.0).unwrap();
/// assert_eq!((ahead.pixel.to_array(), ahead.depth), ([160.0, 120.0], 5.0));
/// assert_eq!(view.project(DVec3::NEG_Y), None);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct View {
    /// S·J. C is kept apart: see [`View::matrix`].
    to_screen: DMat3,
    eye: DVec3,
    scale: DVec2,
    pub(crate) frustum: Frustum,
}

/// Where a point appears.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Projected {
    /// Pixels from the left and from the top.
    pub pixel: DVec2,
    /// Distance ahead of the eye, along the line of sight.
    pub depth: f64,
}

impl Projected {
    /// The divides that finish the pipeline.
    fn of(v: DVec3) -> Self {
        Self { pixel: DVec2::new(v.x, v.z) / v.y, depth: v.y }
    }
}

impl View {
    /// The view from `camera` through `lens` onto `width` by `height` pixels.
    pub fn new(camera: &Camera, lens: &Lens, width: usize, height: usize) -> Self {
        let size = DVec2::new(width as f64, height as f64);
        let centre = size / 2.0;
        let scale_y = centre.y / libm::tan(lens.field_of_view / 2.0);
        let scale = DVec2::new(scale_y / lens.pixel_aspect, scale_y);
        let s = DMat3::from_cols_array_2d(&[
            [scale.x, centre.x, 0.0],
            [0.0, 1.0, 0.0],
            [0.0, centre.y, -scale.y],
        ])
        .transpose();
        let j = camera.axes().transpose();
        let frustum = Frustum { near: lens.near, min: DVec2::ZERO, max: size };
        Self { to_screen: s * j, eye: camera.location, scale, frustum }
    }

    /// M for an object whose world matrix is `object`.
    ///
    /// C·O comes first, because subtracting two nearby positions is exact however far both are
    /// from the origin. What is left is small enough for `f32`.
    pub fn matrix(&self, object: &DAffine3) -> DAffine3 {
        DAffine3::from_mat3_translation(
            self.to_screen * object.matrix3,
            self.transform(object.translation),
        )
    }

    /// Where a point of the world appears, on the screen or off it; `None` behind the near plane.
    pub fn project(&self, point: DVec3) -> Option<Projected> {
        let v = self.transform(point);
        (v.y >= self.frustum.near).then(|| Projected::of(v))
    }

    /// The ends of as much of a line in the world as is on the screen.
    pub fn project_line(&self, from: DVec3, to: DVec3) -> Option<[Projected; 2]> {
        let ends = self.frustum.clip_line([from, to].map(|end| self.transform(end)))?;
        Some(ends.map(|end| {
            let Projected { pixel, depth } = Projected::of(end);
            // The right and bottom edges belong to pixels that are off the screen.
            Projected { pixel: pixel.max(DVec2::ZERO).min(self.frustum.max - 1e-6), depth }
        }))
    }

    /// The point of the world that appears at `pixel`, `depth` ahead of the eye.
    pub fn unproject(&self, pixel: DVec2, depth: f64) -> DVec3 {
        self.eye + self.ray(pixel) * depth
    }

    /// The step in the world that goes from the eye through `pixel` to a depth of one unit.
    pub fn ray(&self, pixel: DVec2) -> DVec3 {
        self.to_screen.inverse() * DVec3::new(pixel.x, 1.0, pixel.y)
    }

    /// How many pixels, across and down, one unit covers at a depth of one unit.
    pub fn scale(&self) -> DVec2 {
        self.scale
    }

    fn transform(&self, point: DVec3) -> DVec3 {
        self.to_screen * (point - self.eye)
    }
}
