//! The editor without its window: the scene in hand, and all that can be done to it.

mod history;
mod keys;
mod members;
mod objects;
mod picture;
mod place;
mod room;
mod selection;
mod store;
mod tree;
mod view;

use std::path::{Path, PathBuf};

use retrace_scene::schema::Kind;
use retrace_scene::{Precision, Rebuilt, Scene, Sizes, World, limits};
use retrace_space::Camera;

pub use history::UNDO_STEPS;
pub use keys::Track;
pub use picture::{Guides, Picture};
pub use place::{Handle, Motion};
pub use selection::{Group, Selection};
pub use store::StoreError;
pub use tree::{Row, Tree};

use history::History;
pub(crate) use place::tidy;
use store::Store;

/// Why an edit was not made. The scene is as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each variant's message describes it")]
pub enum Refusal {
    #[error("select an object first: click it in the viewport or in the tree")]
    NeedsObject,
    #[error("select the object to change, then Shift-click the one to change it with")]
    NeedsTwo,
    #[error("select something in the tree first")]
    NeedsMember,
    #[error("there is no key under the playhead; click one on the timeline")]
    NeedsKey,
    #[error("the limit is {limit} {noun}s; delete one first")]
    Full { noun: &'static str, limit: usize },
    #[error("a name must have from 1 to {} bytes", limits::TEXT)]
    BadName,
    #[error("another {noun} is called `{name}`; choose a different name")]
    NameTaken { noun: &'static str, name: String },
    #[error("`{user}` is made from `{original}`; delete both, or hide `{original}` instead")]
    InUse { original: String, user: String },
}

/// Something that the user should know.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Notice {
    /// The words.
    pub text: String,
    /// Whether something failed.
    pub is_fault: bool,
}

/// A scene being edited.
///
/// Change [`Editor::scene`] in any way, or through [`Editor::perform`]. [`Editor::rebuild`] shows
/// the change, and [`Editor::commit`] makes all since the last commit one step to undo.
#[derive(Debug)]
pub struct Editor {
    /// The scene, faults and all.
    pub scene: Scene,
    /// What is selected.
    pub selection: Selection,
    /// The playhead, in seconds.
    pub time: f32,
    /// The latest thing to tell the user.
    pub notice: Option<Notice>,
    /// Whether the viewport shows what the scene's camera sees.
    pub through_camera: bool,
    /// The viewport's own camera.
    eye: Camera,
    world: World,
    /// The scene that `world` was given.
    built: Scene,
    revision: u64,
    sizes: Sizes,
    history: History,
    store: Store,
    /// The revision that was last offered to the draft, and whether it could be written.
    drafted: (u64, bool),
}

impl Editor {
    /// Opens a scene, with any work that was left unsaved; or starts one, if there is no such file.
    pub fn open(path: &Path) -> Result<Self, StoreError> {
        let mut store = Store::open(path)?;
        let (draft, scene) = (store.recover()?, store.saved.clone());
        let mut editor = Self {
            selection: Selection::default(),
            time: 0.0,
            notice: None,
            through_camera: false,
            eye: view::first_eye(),
            world: World::default(),
            built: Scene::default(),
            revision: 0,
            sizes: scene.packed_sizes(Precision::default()),
            history: History::new(scene.clone()),
            scene,
            store,
            drafted: (0, true),
        };
        if editor.path() != path {
            editor
                .tell(format!("A packed scene is saved as text, in {}.", editor.path().display()));
        }
        if let Some(draft) = draft {
            editor.scene = draft;
            editor.tell("Unsaved work was recovered. Undo shows the file as it was saved.".into());
        }
        editor.build();
        editor.drafted.0 = editor.revision;
        editor.commit();
        editor.find_first_view();
        Ok(editor)
    }

    /// The scene as it was last rebuilt.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The scene, to change, beside what was last built of it.
    pub(crate) fn split(&mut self) -> (&mut Scene, &World) {
        (&mut self.scene, &self.world)
    }

    /// A number that grows whenever the world changes.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The size of the scene when packed at the default precision.
    pub fn sizes(&self) -> &Sizes {
        &self.sizes
    }

    /// Brings the world up to date with the scene, making again only what has changed.
    pub fn rebuild(&mut self) -> Rebuilt {
        if self.scene == self.built { Rebuilt::default() } else { self.build() }
    }

    fn build(&mut self) -> Rebuilt {
        self.built.clone_from(&self.scene);
        self.revision += 1;
        self.selection.keep_within(&self.scene);
        self.sizes = self.scene.packed_sizes(Precision::default());
        self.world.update(&self.scene)
    }

    /// Ends the edit that is under way: it becomes one step to undo, and goes into the draft.
    pub fn commit(&mut self) {
        self.history.record(&self.scene, &self.selection);
        self.keep_draft();
    }

    /// Makes one edit as a step of its own. A refusal becomes the notice.
    pub fn perform(&mut self, edit: impl FnOnce(&mut Self) -> Result<(), Refusal>) {
        self.commit();
        let selection = self.selection.clone();
        self.notice = None;
        let outcome = edit(self);
        self.report(outcome);
        self.history.record(&self.scene, &selection);
        self.keep_draft();
    }

    /// Whether there is a step to undo.
    pub fn can_undo(&self) -> bool {
        self.history.can_undo()
    }

    /// Whether there is a step to redo.
    pub fn can_redo(&self) -> bool {
        self.history.can_redo()
    }

    /// Takes back the last step.
    pub fn undo(&mut self) {
        self.travel(History::undo);
    }

    /// Makes the last undone step again.
    pub fn redo(&mut self) {
        self.travel(History::redo);
    }

    fn travel(&mut self, step: fn(&mut History, &mut Selection)) {
        self.commit();
        step(&mut self.history, &mut self.selection);
        self.scene.clone_from(self.history.present());
        self.notice = None;
        self.keep_draft();
    }

    /// The file that saving writes.
    pub fn path(&self) -> &Path {
        &self.store.path
    }

    /// The file that holds unsaved work, unless that could not be written.
    pub fn draft_path(&self) -> Option<PathBuf> {
        self.drafted.1.then(|| self.store.draft_path())
    }

    /// Whether the scene differs from its file.
    pub fn is_modified(&self) -> bool {
        self.scene != self.store.saved
    }

    /// Rebuilds, and puts the scene where it would survive a crash.
    pub fn keep_draft(&mut self) {
        self.rebuild();
        if self.drafted.0 != self.revision {
            let outcome = self.store.keep_draft(&self.scene);
            self.drafted = (self.revision, self.report(outcome).is_some());
        }
    }

    /// Saves, and says whether that worked. The notice tells the rest.
    pub fn save(&mut self) -> bool {
        let path = self.store.path.clone();
        self.save_as(&path)
    }

    /// As [`Editor::save`], to a file that then becomes the scene's.
    pub fn save_as(&mut self, path: &Path) -> bool {
        self.commit();
        let outcome = self.store.save_as(path, &self.scene);
        let Some(backup) = self.report(outcome) else { return false };
        let kept = backup.map(|it| format!(" What it replaced is in {}.", it.display()));
        self.tell(format!("Saved {}.{}", path.display(), kept.unwrap_or_default()));
        true
    }

    /// Goes back to what the file holds now, as a step that can be undone.
    pub fn revert(&mut self) {
        self.commit();
        let news = self.store.news();
        let Some(news) = self.report(news) else { return };
        if let Some((scene, text)) = news {
            self.store.agree(scene, text);
        }
        self.tell(format!("Loaded {}.", self.path().display()));
        self.discard();
    }

    /// Goes back to the scene as it was last read or saved, which removes the draft.
    pub fn discard(&mut self) {
        self.scene.clone_from(&self.store.saved);
        self.build();
        self.commit();
    }

    /// Takes in changes that another program has made to the file, unless work here is unsaved.
    pub fn follow_file(&mut self) {
        let news = self.store.news();
        match self.report(news).flatten() {
            None => {}
            Some(_) if !self.is_modified() => self.revert(),
            Some(_) => self.tell(
                "The file has changed on disk. Revert loads it; Save keeps it as a backup.".into(),
            ),
        }
    }

    /// Makes an error the notice.
    pub fn report<T>(&mut self, outcome: Result<T, impl ToString>) -> Option<T> {
        let fault = |error: &_| Notice { text: ToString::to_string(error), is_fault: true };
        outcome.inspect_err(|error| self.notice = Some(fault(error))).ok()
    }

    fn tell(&mut self, text: String) {
        self.notice = Some(Notice { text, is_fault: false });
    }

    /// The index of the texture, material or object that has this name.
    pub fn find(&self, kind: Kind, name: &str) -> Option<usize> {
        self.scene.names(kind).iter().position(|&own| own == name && !name.is_empty())
    }
}
