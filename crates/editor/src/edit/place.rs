//! Moving, turning and scaling: what a gizmo's drag does to the scene.
//!
//! Every result is worked out from the scene as it was when the edit began, so that rounding does
//! not build up along a drag.

use std::collections::HashSet;

use glam::{Affine3A, Quat, Vec3};
use retrace_scene::limits;
use retrace_scene::model::{Key, Object, Shape, Transform};
use retrace_scene::schema::Kind;

use super::objects::follows;
use super::{Editor, Group, Refusal};

/// Where the gizmo stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Handle {
    /// The point that the selection turns and grows about.
    pub pivot: Vec3,
    /// The selection's own axes.
    pub axes: Quat,
}

/// All that a drag has done since it began.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Motion {
    /// A move in the world.
    Move(Vec3),
    /// A turn in the world, about the pivot.
    Turn(Quat),
    /// Factors along the handle's axes, about the pivot.
    Scale(Vec3),
}

impl Motion {
    fn apply(self, handle: Handle, mut place: Transform) -> Transform {
        let arm = place.position - handle.pivot;
        match self {
            Self::Move(step) => place.position = tidy(place.position + step),
            Self::Turn(turn) => {
                place.rotation = angles_near(turn * place.orientation(), place.rotation);
                if arm != Vec3::ZERO {
                    place.position = tidy(handle.pivot + turn * arm);
                }
            }
            Self::Scale(factors) => {
                place.scale = tidy_factors(place.scale * factors);
                if arm != Vec3::ZERO {
                    let arm = handle.axes * (factors * (handle.axes.inverse() * arm));
                    place.position = tidy(handle.pivot + arm);
                }
            }
        }
        place
    }
}

/// Rounds to thousandths, which people can read in a file, and keeps within the limits.
pub(crate) fn tidy(vector: Vec3) -> Vec3 {
    let within =
        |it: f32| if it.is_nan() { 0.0 } else { it.clamp(-limits::NUMBER, limits::NUMBER) };
    // Adding zero turns -0 into 0.
    ((vector * 1000.0).round() / 1000.0).map(within) + 0.0
}

/// As [`tidy`], but never down to zero, which no drag could undo.
fn tidy_factors(factors: Vec3) -> Vec3 {
    tidy(factors.abs().max(Vec3::splat(0.001)).copysign(factors))
}

/// Of all the angles that give `orientation`, those nearest to `old`. Keys blend angles, so a turn
/// past 180 degrees must go on to 190, not jump to -170.
fn angles_near(orientation: Quat, old: Vec3) -> Vec3 {
    let mut place = Transform::default();
    place.set_orientation(orientation.normalize());
    let other = place.rotation * Vec3::new(1.0, -1.0, 1.0) + 180.0;
    let [a, b] = [place.rotation, other].map(|it| it + ((old - it) / 360.0).round() * 360.0);
    let nearest = if a.distance(old) <= b.distance(old) { a } else { b };
    tidy((nearest * 100.0).round() / 100.0)
}

impl Editor {
    /// Where the gizmo stands, if the selection has a place. Only objects can be turned or scaled.
    pub fn handle(&self) -> Option<Handle> {
        let upright = |pivot: Vec3| Handle { pivot, axes: Quat::IDENTITY };
        let centre = || self.selected_bounds().map(|bounds| tidy(bounds.centre().as_vec3()));
        match self.selection.last() {
            (Group::Camera, _) => Some(upright(self.world.scene().camera_at(self.time)?.position)),
            (Group::Emitters, index) => Some(upright(self.emitter_position(index))),
            (Group::Objects, _) if self.selection.objects().len() > 1 => centre().map(upright),
            (Group::Objects, index) => {
                let object = &self.scene.objects[index];
                let place = self.world.scene().objects[index].transform_at(self.time);
                // A clone's own origin may be far from anything that it shows.
                let centre = matches!(object.shape, Shape::Clone { .. }).then(centre).flatten();
                Some(Handle { pivot: centre.unwrap_or(place.position), axes: place.orientation() })
            }
            _ => None,
        }
    }

    /// Where an emitter is in the world.
    pub fn emitter_position(&self, index: usize) -> Vec3 {
        self.carrier(index).transform_point3(self.world.scene().emitters[index].position)
    }

    fn carrier(&self, emitter: usize) -> Affine3A {
        let parent = self.find(Kind::Object, &self.scene.emitters[emitter].parent);
        parent.map_or(Affine3A::IDENTITY, |at| {
            self.world.scene().objects[at].transform_at(self.time).matrix()
        })
    }

    /// An object as it was when the edit began.
    fn before(&self, index: usize) -> &Object {
        self.history.present().objects.get(index).unwrap_or(&self.scene.objects[index])
    }

    /// Puts the selection where `motion` takes it. `handle` is the one that the drag began with.
    pub fn drag(&mut self, handle: Handle, motion: Motion) -> Result<(), Refusal> {
        match (self.selection.last(), motion) {
            ((Group::Camera, _), Motion::Move(step)) => {
                self.camera_key()?.position = tidy(handle.pivot + step);
            }
            ((Group::Emitters, index), Motion::Move(step)) => {
                let position = self.carrier(index).inverse().transform_point3(handle.pivot + step);
                if position.is_finite() {
                    self.scene.emitters[index].position = tidy(position);
                }
            }
            _ => {
                let chosen = self.chosen()?;
                let names: HashSet<&str> =
                    chosen.iter().map(|&at| &*self.before(at).name).collect();
                let movers = chosen.iter().map(|&index| (index, self.before(index)));
                let places: Vec<(usize, Transform)> = movers
                    .filter(|(_, object)| !follows(object, |name| names.contains(name)))
                    .map(|(at, object)| (at, motion.apply(handle, object.transform_at(self.time))))
                    .collect();
                self.place(&places)?;
            }
        }
        Ok(())
    }

    /// Puts objects in new places, and their tools with them. A channel that has keys is changed by
    /// a key under the playhead.
    pub fn place(&mut self, places: &[(usize, Transform)]) -> Result<(), Refusal> {
        type Channel = (fn(&mut Transform) -> &mut Vec3, fn(&mut Key) -> &mut Option<Vec3>);
        const CHANNELS: [Channel; 3] = [
            (|place| &mut place.position, |key| &mut key.position),
            (|place| &mut place.rotation, |key| &mut key.rotation),
            (|place| &mut place.scale, |key| &mut key.scale),
        ];
        for &(index, mut place) in places {
            let mut now = self.scene.objects[index].transform_at(self.time);
            for (of_place, of_key) in CHANNELS {
                let (value, object) = (*of_place(&mut place), &mut self.scene.objects[index]);
                if !object.keys.iter_mut().any(|key| of_key(key).is_some()) {
                    *of_place(&mut object.transform) = value;
                } else if value != *of_place(&mut now) {
                    *of_key(self.object_key(index)?) = Some(value);
                }
            }
        }
        let owners: Vec<usize> = places.iter().map(|&(index, _)| index).collect();
        for (owner, tool) in self.tools_of(&owners) {
            let before = |index: usize| self.before(index).transform;
            if let Some(place) =
                carried(before(tool), before(owner), self.scene.objects[owner].transform)
            {
                self.scene.objects[tool].transform = place;
            }
        }
        Ok(())
    }
}

/// Where a tool goes when its owner goes `from` one place `to` another, unless one is flat. A tool
/// that is turned within a stretched owner would shear, which no transform can: it comes close.
fn carried(tool: Transform, from: Transform, to: Transform) -> Option<Transform> {
    let matrix = to.matrix() * from.matrix().inverse() * tool.matrix();
    if !matrix.is_finite() || matrix.matrix3.determinant() == 0.0 {
        return None;
    }
    let position = tidy(matrix.translation.into());
    if (from.rotation, from.scale) == (to.rotation, to.scale) {
        return Some(Transform { position, ..tool });
    }
    let (scale, turn, _) = matrix.to_scale_rotation_translation();
    Some(Transform {
        position,
        rotation: angles_near(turn, tool.rotation),
        scale: tidy_factors(scale),
    })
}
