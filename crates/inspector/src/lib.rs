//! Retrace's window: playback, sound, stepping and panels.
//!
//! An [`Inspector`] is the logic, and needs no window. The guest runs only at the head of its
//! trace; what is on show is a [`Cursor`] in the history, so stepping either way is a replay and a
//! breakpoint is a search. A [`Window`] lays an inspector out with egui, and [`shell`] puts that on
//! the screen. [`run`] does all three.

mod catalogue;
mod command;
pub mod files;
mod keys;
mod model;
pub mod shell;
mod ui;
mod views;

pub use catalogue::{Catalogue, Demo, Opener, Origin, Request, Variant};
pub use command::{Command, Panel, Purpose, Step, View, Way, WindowCommand};
pub use model::{Breakpoint, Cursor, Inspector, Marker, Run};
pub use shell::WindowError;
pub use ui::Window;
pub use views::probe::Probe;

/// The guest that a window opens on.
#[derive(Clone, Debug)]
pub struct Start {
    /// The guest.
    pub origin: Origin,
    /// Pauses once this many frames have been shown.
    pub pause_at: Option<u64>,
}

/// Opens the window on a guest, or on the gallery, and returns when it closes.
pub fn run(catalogue: Catalogue, start: Option<Start>) -> Result<(), WindowError> {
    let mut inspector = Inspector::new(catalogue);
    if let Some(Start { origin, pause_at }) = start {
        inspector.open(origin.into());
        inspector.pause_at = pause_at;
    }
    shell::run("Retrace", &mut Window::new(inspector))
}
