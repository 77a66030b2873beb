//! The keyframer: where objects and the camera are at a given time.

use glam::Vec3;

use crate::model::{CameraKey, Ease, Key, Object, Scene, Transform};

/// One channel of one key.
#[derive(Clone, Copy, Debug)]
struct Knot {
    time: f32,
    value: Vec3,
    ease: Ease,
}

fn in_order(knots: impl Iterator<Item = Knot>) -> Vec<Knot> {
    let mut knots: Vec<Knot> = knots.collect();
    knots.sort_by(|a, b| a.time.total_cmp(&b.time));
    knots
}

/// A channel's value at `time`, if it has any keys. It rests before the first and after the last.
fn sample(knots: &[Knot], time: f32) -> Option<Vec3> {
    let next = knots.partition_point(|knot| knot.time <= time);
    if next == 0 || next == knots.len() {
        return knots.get(next.saturating_sub(1)).map(|knot| knot.value);
    }
    let (from, to) = (knots[next - 1], knots[next]);
    let span = to.time - from.time;
    let along = (time - from.time) / span;
    let (leaving, arriving) = match from.ease {
        Ease::Hold => return Some(from.value),
        Ease::Linear => return Some(from.value.lerp(to.value, along)),
        Ease::Gentle => (Vec3::ZERO, Vec3::ZERO),
        Ease::Smooth => (velocity(knots, next - 1) * span, velocity(knots, next) * span),
    };
    Some(hermite([from.value, to.value], [leaving, arriving], along))
}

/// The cubic between two points that has the given tangent at each.
pub(crate) fn hermite([from, to]: [Vec3; 2], [leaving, arriving]: [Vec3; 2], along: f32) -> Vec3 {
    let rest = 1.0 - along;
    from.lerp(to, along * along * (3.0 - 2.0 * along))
        + (leaving * rest - arriving * along) * (along * rest)
}

/// A spline's velocity at a knot. It does not look across a cut, nor overshoot into a pause.
fn velocity(knots: &[Knot], index: usize) -> Vec3 {
    let slope = |first: usize| {
        let (from, to) = (knots.get(first)?, knots.get(first + 1)?);
        let joined = from.ease != Ease::Hold && to.time > from.time;
        joined.then(|| (to.value - from.value) / (to.time - from.time))
    };
    match (index.checked_sub(1).and_then(slope), slope(index)) {
        (Some(before), Some(after)) if before == Vec3::ZERO || after == Vec3::ZERO => Vec3::ZERO,
        (Some(before), Some(after)) => before.midpoint(after),
        (before, after) => before.or(after).unwrap_or_default(),
    }
}

/// An object's keys, sorted into channels, so that any moment is quick to find however many there are.
#[derive(Clone, Debug)]
pub(crate) struct Tracks {
    at_rest: Transform,
    /// Position, rotation and scale.
    channels: [Vec<Knot>; 3],
    /// When the keys start again, if they do.
    period: Option<f32>,
}

impl Tracks {
    pub fn of(object: &Object) -> Self {
        let last = object.keys.iter().map(|key| key.time).fold(0.0, f32::max);
        let channel = |pick: fn(&Key) -> Option<Vec3>| {
            let knot = |key: &Key| Some(Knot { time: key.time, value: pick(key)?, ease: key.ease });
            in_order(object.keys.iter().filter_map(knot))
        };
        Self {
            at_rest: object.transform,
            channels: [
                channel(|it| it.position),
                channel(|it| it.rotation),
                channel(|it| it.scale),
            ],
            period: (object.looped && last > 0.0).then_some(last),
        }
    }

    pub fn at(&self, time: f32) -> Transform {
        let time = self.period.map_or(time, |period| time.rem_euclid(period));
        let [position, rotation, scale] = self.channels.each_ref().map(|knots| sample(knots, time));
        Transform {
            position: position.unwrap_or(self.at_rest.position),
            rotation: rotation.unwrap_or(self.at_rest.rotation),
            scale: scale.unwrap_or(self.at_rest.scale),
        }
    }
}

impl Object {
    /// Its place at `time`. A channel that no key gives stays as in [`Object::transform`].
    pub fn transform_at(&self, time: f32) -> Transform {
        Tracks::of(self).at(time)
    }
}

impl Scene {
    /// Where its keys put the camera at `time`, if it has any.
    pub fn camera_at(&self, time: f32) -> Option<CameraKey> {
        let channel = |pick: fn(&CameraKey) -> Vec3| {
            let knot = |key: &CameraKey| Knot { time: key.time, value: pick(key), ease: key.ease };
            sample(&in_order(self.camera.iter().map(knot)), time)
        };
        let lens = channel(|key| Vec3::new(key.fov, key.roll, 0.0))?;
        Some(CameraKey {
            time,
            position: channel(|key| key.position)?,
            target: channel(|key| key.target)?,
            fov: lens.x.clamp(1.0, 150.0),
            roll: lens.y,
            ease: Ease::Smooth,
        })
    }

    /// How far the picture has faded in at `time`, from 0 to 1.
    pub fn brightness_at(&self, time: f32) -> f32 {
        if self.fade == 0.0 {
            return 1.0;
        }
        (time.min(self.duration - time) / self.fade).clamp(0.0, 1.0)
    }
}
