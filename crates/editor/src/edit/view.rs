//! The viewport's camera.

use glam::{DVec2, DVec3};
use retrace_space::{Bounds, Camera, Lens};

use super::{Editor, Group};

/// The nearest and farthest that the eye may be from what it circles.
const REACH: [f64; 2] = [0.01, 1e6];

/// A view of an empty floor, from the front right.
pub(super) fn first_eye() -> Camera {
    Camera::new(DVec3::new(3.0, -5.5, 3.4), DVec3::Z * 0.5)
}

impl Editor {
    /// What the viewport looks through.
    pub fn viewpoint(&self) -> (Camera, Lens) {
        if self.through_camera {
            return self.world.camera(self.time);
        }
        // The scene's own field of view, so that a camera keyed from here sees what was seen.
        let key = self.world.scene().camera_at(self.time).unwrap_or_default();
        let near = self.eye.location.distance(self.eye.interest) / 500.0;
        (self.eye, Lens { field_of_view: f64::from(key.fov).to_radians(), near, ..Lens::default() })
    }

    /// The viewport's own camera. If the scene's was in use, it starts from there.
    fn free_eye(&mut self) -> &mut Camera {
        let from = self.viewpoint().0;
        if std::mem::take(&mut self.through_camera) && from.location != from.interest {
            self.eye = Camera::new(from.location, from.interest);
        }
        &mut self.eye
    }

    /// Starts from where the scene's camera does, or else from where everything can be seen.
    pub(super) fn find_first_view(&mut self) {
        self.through_camera = !self.scene.camera.is_empty();
        if self.through_camera {
            self.free_eye();
        } else {
            self.frame_selection();
        }
    }

    /// Circles what the viewport looks at, by radians to the right and upwards.
    pub fn orbit(&mut self, turn: DVec2) {
        self.free_eye().orbit(turn.x, turn.y);
    }

    /// Slides the view to the right and upwards, by shares of its height.
    pub fn pan(&mut self, shares: DVec2) {
        let (field_of_view, eye) = (self.viewpoint().1.field_of_view, self.free_eye());
        let height = 2.0 * eye.location.distance(eye.interest) * (field_of_view / 2.0).tan();
        eye.move_local(DVec3::new(shares.x, 0.0, shares.y) * height);
    }

    /// Multiplies the distance to what the viewport looks at.
    pub fn zoom(&mut self, factor: f64) {
        let eye = self.free_eye();
        let distance = eye.location.distance(eye.interest);
        eye.dolly((distance * factor).clamp(REACH[0], REACH[1]) / distance);
    }

    /// Looks along `direction`, at the same point from as far away.
    pub fn look_along(&mut self, direction: DVec3) {
        let eye = self.free_eye();
        eye.location = eye.interest - direction.normalize() * eye.location.distance(eye.interest);
    }

    /// Fits the selection into the viewport; or everything, if no object is selected.
    pub fn frame_selection(&mut self) {
        let mut bounds = self.selected_bounds().or_else(|| self.world.extent(self.time));
        if self.selection.last().0 == Group::Camera {
            let keys = self.world.scene().camera.iter().map(|key| key.position.as_dvec3());
            bounds = bounds.into_iter().chain(Bounds::around(keys)).reduce(Bounds::union);
        }
        let direction = self.free_eye().axes().y_axis;
        if let Some(bounds) = bounds.filter(|it| (REACH[0]..REACH[1]).contains(&it.diagonal())) {
            self.eye = Camera::framing(&bounds, direction, &self.viewpoint().1);
            // From farther off, there would be nothing to see but fog.
            let clear = f64::from(self.world.scene().environment.fog) / 2.0;
            if clear > 0.0 {
                self.zoom((clear / self.eye.location.distance(self.eye.interest)).min(1.0));
            }
        }
    }

    /// A box around the selected objects.
    pub fn selected_bounds(&self) -> Option<Bounds> {
        let each =
            self.selection.objects().iter().filter_map(|&it| self.world.bounds(it, self.time));
        each.reduce(Bounds::union)
    }
}
