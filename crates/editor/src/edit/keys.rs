//! Keys on objects and on the camera. The key being edited is always the one under the playhead.

use retrace_scene::model::{CameraKey, Key};
use retrace_scene::{Scene, limits};

use super::place::tidy;
use super::{Editor, Group, Refusal, Selection};

/// Keys that are closer than this, in seconds, are at the same time.
const INSTANT: f32 = 0.005;

/// A row of the timeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Track {
    /// The camera's keys.
    Camera,
    /// The keys of the object with this index.
    Object(usize),
}

impl Track {
    /// The time of each key.
    pub fn times(self, scene: &Scene) -> Vec<f32> {
        match self {
            Self::Camera => scene.camera.iter().map(|key| key.time).collect(),
            Self::Object(index) => scene.objects[index].keys.iter().map(|key| key.time).collect(),
        }
    }

    /// What the keys belong to.
    pub fn selection(self) -> Selection {
        match self {
            Self::Camera => Selection::one(Group::Camera, 0),
            Self::Object(index) => Selection::of_objects([index]),
        }
    }

    /// The index of the key at `time`.
    pub fn key_at(self, scene: &Scene, time: f32) -> Option<usize> {
        self.times(scene).iter().position(|key| (key - time).abs() < INSTANT)
    }
}

impl Editor {
    /// The track of the selected object, or else the camera's.
    pub fn track(&self) -> Track {
        match self.selection.last() {
            (Group::Objects, index) => Track::Object(index),
            _ => Track::Camera,
        }
    }

    /// Moves the playhead, to a hundredth of a second.
    pub fn seek(&mut self, time: f32) {
        self.time = ((time * 100.0).round() / 100.0).clamp(0.0, limits::SECONDS);
    }

    /// Moves the playhead to the track's next key, or its previous one.
    pub fn seek_key(&mut self, forward: bool) {
        let (times, now) = (self.track().times(&self.scene).into_iter(), self.time);
        let nearest = if forward {
            times.filter(|&time| time > now + INSTANT).reduce(f32::min)
        } else {
            times.filter(|&time| time < now - INSTANT).reduce(f32::max)
        };
        self.time = nearest.unwrap_or(now);
    }

    /// Keys the selected objects where they are now.
    pub fn key_objects(&mut self) -> Result<(), Refusal> {
        for index in self.chosen()? {
            let now = self.scene.objects[index].transform_at(self.time);
            let key = self.object_key(index)?;
            (key.position, key.rotation, key.scale) =
                (Some(now.position), Some(now.rotation), Some(now.scale));
        }
        Ok(())
    }

    /// Keys the camera to see what the viewport sees.
    pub fn key_camera(&mut self) -> Result<(), Refusal> {
        let eye = self.viewpoint().0;
        let key = self.camera_key()?;
        (key.position, key.target) = (tidy(eye.location.as_vec3()), tidy(eye.interest.as_vec3()));
        Ok(())
    }

    /// Deletes the track's key under the playhead.
    pub fn delete_key(&mut self) -> Result<(), Refusal> {
        let key = self.track().key_at(&self.scene, self.time).ok_or(Refusal::NeedsKey)?;
        match self.track() {
            Track::Camera => drop(self.scene.camera.remove(key)),
            Track::Object(index) => drop(self.scene.objects[index].keys.remove(key)),
        }
        Ok(())
    }

    /// Moves the track's key under the playhead, and the playhead with it, unless another key is
    /// in the way.
    pub fn move_key(&mut self, to: f32) {
        let track = self.track();
        let Some(key) = track.key_at(&self.scene, self.time) else { return };
        if track.key_at(&self.scene, to).is_some() {
            return;
        }
        self.seek(to);
        match track {
            Track::Camera => {
                self.scene.camera[key].time = self.time;
                self.scene.camera.sort_by(|a, b| a.time.total_cmp(&b.time));
            }
            Track::Object(index) => {
                let keys = &mut self.scene.objects[index].keys;
                keys[key].time = self.time;
                keys.sort_by(|a, b| a.time.total_cmp(&b.time));
            }
        }
    }

    /// An object's key under the playhead, added with no channels if there is none.
    pub(super) fn object_key(&mut self, index: usize) -> Result<&mut Key, Refusal> {
        let slot = self.slot(Track::Object(index))?;
        let new = Key { time: self.time, ..Key::default() };
        Ok(slot.fill(&mut self.scene.objects[index].keys, new))
    }

    /// The camera's key under the playhead, added where the camera is if there is none.
    pub(super) fn camera_key(&mut self) -> Result<&mut CameraKey, Refusal> {
        let slot = self.slot(Track::Camera)?;
        let new =
            CameraKey { time: self.time, ..self.scene.camera_at(self.time).unwrap_or_default() };
        Ok(slot.fill(&mut self.scene.camera, new))
    }

    fn slot(&self, track: Track) -> Result<Slot, Refusal> {
        let times = track.times(&self.scene);
        match track.key_at(&self.scene, self.time) {
            Some(key) => Ok(Slot::Taken(key)),
            None if times.len() < limits::KEYS => {
                Ok(Slot::Free(times.partition_point(|&time| time < self.time)))
            }
            None => Err(Refusal::Full { noun: "key", limit: limits::KEYS }),
        }
    }
}

/// The place in a track for a key under the playhead.
enum Slot {
    Taken(usize),
    Free(usize),
}

impl Slot {
    fn fill<K>(self, keys: &mut Vec<K>, new: K) -> &mut K {
        match self {
            Self::Taken(index) => &mut keys[index],
            Self::Free(index) => keys.insert_mut(index, new),
        }
    }
}
