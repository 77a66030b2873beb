//! Retrace's scene modeller, `retrace scene edit`.
//!
//! An [`Editor`] is the scene in hand with its selection, history and file, and needs no window.
//! A [`Window`] lays out the panels on one, and [`run`] opens that on the screen.
//!
//! ```
//! use retrace_editor::Editor;
//! use retrace_scene::model::{Modifier, Shape};
//!
//! let folder = tempfile::tempdir()?;
//! let path = folder.path().join("ball.toml");
//! let mut editor = Editor::open(&path)?;
//! editor.perform(|editor| editor.add_shape(Shape::default()));
//! editor.perform(|editor| editor.add_modifier(0, Modifier::Butterfly { levels: 2 }));
//! assert_eq!(editor.world().triangles(), 12 * 16);
//! editor.undo();
//! drop(editor);
//!
//! // It was never saved, and is not lost.
//! assert_eq!(Editor::open(&path)?.world().triangles(), 12);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod edit;
mod ui;

use std::path::PathBuf;

use retrace_inspector::shell::{self, WindowError};
use retrace_machine::Session;
use retrace_scene::Scene;

pub use edit::{
    Editor, Group, Guides, Handle, Motion, Notice, Picture, Refusal, Row, Selection, StoreError,
    Track, Tree, UNDO_STEPS,
};
pub use ui::Window;

const TITLE: &str = "Retrace scene editor";

/// Why the editor could not run.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The scene could not be opened.
    #[error(transparent)]
    Store(#[from] StoreError),
    /// There is no window.
    #[error(transparent)]
    Window(#[from] WindowError),
}

/// Edits the scene at `path`, which need not exist yet, until the window is closed.
///
/// `make_session` makes the guest that plays a scene on the emulated VGA.
pub fn run(
    path: PathBuf,
    make_session: impl Fn(&Scene) -> Result<Session, String> + 'static,
) -> Result<(), Error> {
    let mut window = Window::new(Editor::open(&path)?, make_session);
    let outcome = shell::run(TITLE, &mut window);
    // However the window ended, an edit that was under way goes into the draft.
    drop(window.into_editor());
    Ok(outcome?)
}
