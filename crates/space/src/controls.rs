//! Game controls: from the keys that are held and the mouse's travel to a camera's move.
//!
//! This follows Philip McBride's "Game Controls for QuickDraw 3D". Moves are scaled by the size of
//! the model, and turns are not. A step and a turn at once make an arc, which is followed exactly,
//! so a journey ends in the same place however many frames it is cut into.

use glam::{DVec2, DVec3};

use crate::pose::rotation;
use crate::{Bounds, Camera, Pose};

/// What a key does while it is held.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// Moves along y.
    Forward,
    /// Moves against y.
    Back,
    /// Moves sideways, against x.
    Left,
    /// Moves sideways, along x.
    Right,
    /// Moves along z.
    Climb,
    /// Moves against z.
    Descend,
    /// Turns about z.
    TurnLeft,
    /// Turns back about z.
    TurnRight,
    /// Lifts the nose, about x.
    PitchUp,
    /// Drops the nose.
    PitchDown,
    /// Drops the left wing, about y.
    RollLeft,
    /// Drops the right wing.
    RollRight,
    /// Multiplies every move, but no turn, by [`Controls::boost`].
    Fast,
    /// Makes the mouse move forward and back instead of pitching.
    Depth,
}

/// What the user did during one frame.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Input {
    /// The actions whose keys are down: any number, in any order.
    pub held: Vec<Action>,
    /// How far the mouse went, to the right and towards the user, in its own counts.
    pub mouse: DVec2,
    /// How long the frame lasted.
    pub seconds: f64,
}

/// How fast things go.
///
/// ```
/// use retrace_space::{Action, Camera, Controls, Input, glam::DVec3};
///
/// let mut camera = Camera::default();
/// let input = Input { held: vec![Action::Forward], seconds: 0.5, ..Input::default() };
/// Controls::with_speed(4.0).walk(&mut camera, &input);
/// assert_eq!(camera.location, DVec3::Y * 2.0);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Controls {
    /// Units a second.
    pub speed: f64,
    /// Radians a second.
    pub turn_rate: f64,
    /// What [`Action::Fast`] multiplies the speed by.
    pub boost: f64,
    /// How many seconds of a held key one count of the mouse is worth.
    pub mouse_seconds: f64,
}

impl Controls {
    /// Controls that move at `speed` units a second, and take four seconds to turn full circle.
    pub fn with_speed(speed: f64) -> Self {
        Self { speed, turn_rate: 90_f64.to_radians(), boost: 3.0, mouse_seconds: 0.003 }
    }

    /// Controls that take three seconds to cross a model, whatever its size.
    pub fn for_model(bounds: &Bounds) -> Self {
        Self::with_speed(bounds.diagonal() / 3.0)
    }

    /// Air moves: all six, on the camera's own axes.
    pub fn fly(&self, camera: &mut Camera, input: &Input) {
        let (step, turn) = self.motion(input);
        camera.move_local(chord(step, turn));
        camera.turn_local(turn, turn.length());
    }

    /// Ground moves: the camera steps and turns on the plane that is square to its up vector,
    /// wherever it is looking. It may look up and down, but not climb or roll.
    pub fn walk(&self, camera: &mut Camera, input: &Input) {
        let (step, turn) = self.motion(input);
        let step = chord(step.with_z(0.0), DVec3::Z * turn.z);
        let right = camera.axes().x_axis;
        let ahead = camera.up.cross(right).normalize_or_zero();
        camera.move_world(right * step.x + ahead * step.y);
        camera.look_around(turn.z, turn.x);
    }

    /// All six moves, on an object's own axes.
    pub fn steer(&self, pose: &mut Pose, input: &Input) {
        let (step, turn) = self.motion(input);
        pose.move_local(chord(step, turn));
        pose.turn_local(turn, turn.length());
    }

    /// The distance to go along each local axis, and the angle to turn about each.
    fn motion(&self, input: &Input) -> (DVec3, DVec3) {
        use Action::*;
        let held = |action| input.held.contains(&action);
        let net = |more, less| f64::from(i8::from(held(more)) - i8::from(held(less)));
        // Two keys at once go no faster than one.
        let heading = DVec3::new(net(Right, Left), net(Forward, Back), net(Climb, Descend));
        let mut step = heading.normalize_or_zero() * input.seconds;
        let mut turn =
            DVec3::new(net(PitchUp, PitchDown), net(RollRight, RollLeft), net(TurnLeft, TurnRight))
                * input.seconds;

        let mouse = input.mouse * self.mouse_seconds;
        turn.z -= mouse.x;
        if held(Depth) {
            step.y -= mouse.y;
        } else {
            turn.x -= mouse.y;
        }
        let boost = if held(Fast) { self.boost } else { 1.0 };
        (step * self.speed * boost, turn * self.turn_rate)
    }
}

/// Where something ends up that goes steadily by `step` along its own axes while they turn steadily
/// by `turn`. Along the axis of the turn the path is straight; across it, an arc of a circle.
fn chord(step: DVec3, turn: DVec3) -> DVec3 {
    let Some(axis) = turn.try_normalize() else { return step };
    let half = turn.length() / 2.0;
    let along = step.project_onto_normalized(axis);
    along + rotation(axis, half) * (step - along) * (libm::sin(half) / half)
}
