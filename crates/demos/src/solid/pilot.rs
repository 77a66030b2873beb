//! The table of keys, and reading it and the mouse once a picture.

use glam::I16Vec2;
use retrace_dos::{Key, MouseState, Pc};
use retrace_space::{Action, Input};

use crate::{DemoError, Setup};

/// Each action, the setting that gives it other keys, and its keys if none does.
const BINDINGS: [(Action, &str, &str); 14] = [
    (Action::Forward, "forward", "W Up"),
    (Action::Back, "back", "S Down"),
    (Action::Left, "left", "A"),
    (Action::Right, "right", "D"),
    (Action::Climb, "climb", "R"),
    (Action::Descend, "descend", "F"),
    (Action::TurnLeft, "turn-left", "Left"),
    (Action::TurnRight, "turn-right", "Right"),
    (Action::PitchUp, "pitch-up", "PageUp"),
    (Action::PitchDown, "pitch-down", "PageDown"),
    (Action::RollLeft, "roll-left", "Q"),
    (Action::RollRight, "roll-right", "E"),
    (Action::Fast, "fast", "Shift RightShift"),
    (Action::Depth, "depth", "Ctrl RightCtrl"),
];

type Pair = (&'static str, &'static str);

/// The default keys, as a demo lists them. The last two are the air moves.
pub const KEYS: &[Pair] = &[
    ("W, S or Up, Down", "forward, back"),
    ("A, D", "sideways"),
    ("Left, Right", "turn"),
    ("PageUp, PageDown", "pitch"),
    ("drag", "look; with Ctrl, move in and out"),
    ("Shift", "faster"),
    ("R, F", "climb, descend"),
    ("Q, E", "roll"),
];

/// The default keys for the ground moves alone.
pub const GROUND_KEYS: &[Pair] = KEYS.split_at(KEYS.len() - 2).0;

/// How many settings there are for keys.
pub const KEY_SETTINGS: usize = BINDINGS.len();

/// A demo's own settings, followed by one for each action's keys.
pub const fn settings<const N: usize>(own: &[Pair]) -> [Pair; N] {
    let mut all = [("", "the keys for this action, such as I+Up"); N];
    all.split_at_mut(N - KEY_SETTINGS).0.copy_from_slice(own);
    let mut index = 0;
    while index < KEY_SETTINGS {
        all[own.len() + index].0 = BINDINGS[index].1;
        index += 1;
    }
    all
}

/// The user, at the keyboard and the mouse.
pub struct Pilot {
    keys: Vec<(Key, Action)>,
    at_the_controls: bool,
}

impl Pilot {
    /// A key that a setting gives to an action loses its default meaning.
    pub fn new(setup: &Setup) -> Result<Self, DemoError> {
        let (mut chosen, mut usual) = (Vec::new(), Vec::new());
        for (action, name, default) in BINDINGS {
            let (text, keys) = match setup.settings.get(name) {
                Some(text) => (text.as_str(), &mut chosen),
                None => (default, &mut usual),
            };
            for word in text.split([' ', '+', ',']).filter(|word| !word.is_empty()) {
                let key: Key = word.parse().map_err(|_| DemoError::BadSetting {
                    name: name.into(),
                    value: text.into(),
                    wanted: "names of keys, such as I, Space or Up+Pad8".into(),
                })?;
                keys.push((key, action));
            }
        }
        usual.retain(|(key, _)| chosen.iter().all(|(taken, _)| taken != key));
        Ok(Self { keys: [chosen, usual].concat(), at_the_controls: false })
    }

    /// What the user has done in the last `seconds`. Until the first touch this is `None`, and the
    /// demo runs by itself.
    #[track_caller]
    pub fn read(&mut self, pc: &mut Pc, seconds: f64) -> Option<Input> {
        let mut held = Vec::new();
        for &(key, action) in &self.keys {
            if pc.is_down(key) {
                held.push(action);
            }
        }
        // Only while a button is down, so that a pointer passing over the window does nothing.
        let MouseState { motion, left, right, .. } = pc.mouse();
        let mouse = if left || right { I16Vec2::from(motion) } else { I16Vec2::ZERO };
        self.at_the_controls |= !held.is_empty() || mouse != I16Vec2::ZERO;
        self.at_the_controls.then(|| Input { held, mouse: mouse.as_dvec2(), seconds })
    }
}
