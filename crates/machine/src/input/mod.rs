//! What a person does to the machine: keys and the mouse, live or from a script.

mod key;
mod script;
#[cfg(test)]
mod tests;

pub use key::{Key, Modifiers, UnknownKey};
pub use script::{InputScript, InputScriptError};

/// One event at the keyboard or the mouse.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    /// A key goes down. The emulated keyboard repeats it while it is held.
    KeyDown(Key),
    /// A key comes up.
    KeyUp(Key),
    /// The mouse rolls.
    MouseMove {
        /// Mickeys to the right.
        dx: i16,
        /// Mickeys down.
        dy: i16,
    },
    /// The mouse rolls as far as it takes to put its pointer at a place on the screen.
    MouseTo {
        /// From 0 at the left edge to 65535 at the right.
        x: u16,
        /// From 0 at the top to 65535 at the bottom.
        y: u16,
    },
    /// A mouse button goes down.
    ButtonDown(Button),
    /// A mouse button comes up.
    ButtonUp(Button),
}

/// A mouse button, numbered as INT 33h numbers it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Button {
    /// The left button.
    Left = 0,
    /// The right button.
    Right = 1,
    /// The middle button.
    Middle = 2,
}
