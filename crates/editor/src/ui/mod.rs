//! The window: panels that show an [`Editor`] and pass the user's wishes to it.

mod bars;
mod command;
mod commands;
mod curve;
mod dialogs;
mod form;
mod gizmo;
mod markers;
mod outliner;
mod preview;
mod properties;
mod timeline;
mod typing;
mod viewport;

use std::path::{Path, PathBuf};
use std::time::Duration;

use egui::{
    CentralPanel, Context, Frame, Id, SidePanel, StrokeKind, TopBottomPanel, ViewportCommand,
};
use retrace_inspector::shell::{App, FileWatch, Pictures, Player, theme};
use retrace_machine::{Session, Status};
use retrace_scene::Scene;

use crate::{Editor, Group};
use dialogs::Dialog;

/// In a narrower window the tree shares a column with the properties.
const WIDE: f32 = 1000.0;
/// The most seconds of an unfinished edit that a crash can lose.
const DRAFT_PERIOD: f64 = 2.0;

type MakeSession = dyn Fn(&Scene) -> Result<Session, String>;

/// The editor's panels. As an [`App`] it can be laid out with no window.
pub struct Window {
    editor: Editor,
    make_session: Box<MakeSession>,
    /// The scene on the emulated PC, while it plays there.
    player: Option<Player>,
    /// Whether the playhead is running.
    previewing: bool,
    viewport: viewport::Viewport,
    outliner: outliner::Outliner,
    swatch: preview::Swatch,
    icons: Vec<(&'static str, egui::TextureHandle)>,
    dialog: Option<Dialog>,
    /// Commands to run once the panels are laid out.
    queued: Vec<fn(&mut Self)>,
    /// The widget that had the keyboard, and whether a menu was open, when the last frame ended.
    focus: Option<Id>,
    popup_open: bool,
    /// Whether the last press was on a key of the timeline.
    key_in_hand: bool,
    drafted_at: f64,
    watch: Option<(PathBuf, FileWatch)>,
    title: String,
    closing: bool,
}

impl Window {
    /// Panels on `editor`. `make_session` makes the guest that plays a scene on the VGA.
    pub fn new(
        editor: Editor,
        make_session: impl Fn(&Scene) -> Result<Session, String> + 'static,
    ) -> Self {
        Self {
            editor,
            make_session: Box::new(make_session),
            player: None,
            previewing: false,
            viewport: viewport::Viewport::default(),
            outliner: outliner::Outliner::default(),
            swatch: preview::Swatch::default(),
            icons: Vec::new(),
            dialog: None,
            queued: Vec::new(),
            focus: None,
            popup_open: false,
            key_in_hand: false,
            drafted_at: 0.0,
            watch: None,
            title: String::new(),
            closing: false,
        }
    }

    /// The editor that it shows.
    pub fn editor(&self) -> &Editor {
        &self.editor
    }

    /// Ends any edit that is under way, and gives the editor back.
    pub fn into_editor(mut self) -> Editor {
        self.editor.commit();
        self.editor
    }

    fn toggle_player(&mut self) {
        self.set_previewing(false);
        if self.player.take().is_none() {
            self.editor.notice = None;
            let session = (self.make_session)(&self.editor.scene);
            self.player = self.editor.report(session).map(Player::new);
        }
    }

    /// Deletes what was last clicked: a key, or else the selection.
    fn delete(&mut self) {
        let is_key = self.key_in_hand || self.editor.selection.last().0 == Group::Camera;
        self.editor.perform(if is_key { Editor::delete_key } else { Editor::delete });
    }

    fn set_previewing(&mut self, previewing: bool) {
        self.previewing = previewing;
        self.editor.seek(self.editor.time);
    }

    /// Whether the window may close now. If not, the user is asked what to do with their work.
    fn ask_to_close(&mut self) -> bool {
        self.editor.commit();
        let is_asking = matches!(self.dialog, Some(Dialog::Close));
        self.dialog = self.editor.is_modified().then_some(Dialog::Close);
        self.dialog.is_none() || is_asking && self.editor.draft_path().is_some()
    }

    /// Turns to another scene, unless that would lose work.
    fn open(&mut self, path: &Path) -> bool {
        self.editor.commit();
        let opened = if self.editor.is_modified() && self.editor.draft_path().is_none() {
            Err("this scene's changes could not be kept; save or revert them first".to_owned())
        } else {
            Editor::open(path).map_err(|error| error.to_string())
        };
        let Some(editor) = self.editor.report(opened) else { return false };
        (self.editor, self.player) = (editor, None);
        (self.viewport, self.outliner, self.swatch) = Default::default();
        true
    }

    fn follow_files(&mut self, context: &Context) {
        if let Some(path) = context.input(|it| it.raw.dropped_files.first()?.path.clone()) {
            self.open(&path);
        }
        let path = self.editor.path();
        match &self.watch {
            Some((watched, watch)) if watched == path => {
                if !context.input(|it| it.pointer.any_down()) && watch.changed() {
                    self.editor.follow_file();
                }
            }
            _ => self.watch = Some((path.into(), FileWatch::start(context, path.into()))),
        }
    }

    fn panels(&mut self, context: &Context, pictures: &mut Pictures) {
        let side = Frame::new().fill(theme::PANEL);
        let is_wide = context.content_rect().width() >= WIDE;
        // The properties come first, so that a field is finished before a click selects elsewhere.
        let right = SidePanel::right(Id::new(("properties", is_wide))).frame(side);
        right.default_width(if is_wide { 310.0 } else { 270.0 }).width_range(270.0..=480.0).show(
            context,
            |ui| {
                if !is_wide {
                    let tree = TopBottomPanel::top("short tree").frame(side).resizable(true);
                    let tree = tree.default_height(ui.available_height() / 3.0).min_height(80.0);
                    tree.show_inside(ui, |ui| self.outliner(ui));
                }
                self.properties(ui);
            },
        );
        if is_wide {
            let left = SidePanel::left("tree").frame(side).default_width(200.0);
            left.width_range(150.0..=400.0).show(context, |ui| self.outliner(ui));
        }
        let shelf =
            TopBottomPanel::top("shelf").frame(theme::bar().inner_margin(egui::vec2(8.0, 4.0)));
        shelf.show(context, |ui| self.shelf(ui));
        TopBottomPanel::bottom("timeline")
            .frame(theme::bar())
            .show(context, |ui| self.timeline(ui));
        CentralPanel::default().frame(backdrop()).show(context, |ui| self.viewport(ui, pictures));
    }

    fn play(&mut self, context: &Context, pictures: &mut Pictures) {
        let Some(player) = &mut self.player else { return };
        CentralPanel::default().frame(backdrop().inner_margin(10)).show(context, |ui| {
            let rect = player.show(ui, pictures).rect;
            ui.painter().rect_stroke(rect, 0, (1.0, theme::LINE), StrokeKind::Outside);
        });
        match player.session().status() {
            Status::Running => return,
            Status::Exited(_) => {}
            Status::Failed(failure) => drop(self.editor.report::<()>(Err(failure))),
        }
        self.player = None;
    }

    /// Runs the commands, and ends the edit that is under way once the user has let go of it.
    fn finish_frame(&mut self, context: &Context) {
        let revision = self.editor.revision();
        self.editor.rebuild();
        for command in std::mem::take(&mut self.queued) {
            command(self);
            context.request_repaint();
        }
        let (now, is_held) = context.input(|input| (input.time, input.pointer.any_down()));
        let focus = context.memory(|memory| memory.focused());
        let is_typing = std::mem::replace(&mut self.focus, focus) == focus && focus.is_some();
        self.popup_open = egui::Popup::is_any_open(context);
        if !is_held && !is_typing {
            self.editor.commit();
            self.drafted_at = now;
        } else if now - self.drafted_at >= DRAFT_PERIOD {
            self.editor.keep_draft();
            self.drafted_at = now;
        } else {
            context.request_repaint_after(Duration::from_secs_f64(DRAFT_PERIOD));
        }
        if self.editor.revision() != revision {
            context.request_repaint();
        }

        let mark = if self.editor.is_modified() { "*" } else { "" };
        let title = format!("{}{mark} - {}", self.editor.path().display(), crate::TITLE);
        if title != self.title {
            context.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
        if self.closing {
            context.send_viewport_cmd(ViewportCommand::Close);
        }
    }
}

fn backdrop() -> Frame {
    Frame::new().fill(theme::BACKDROP)
}

impl App for Window {
    fn show(&mut self, context: &Context, pictures: &mut Pictures) {
        if self.icons.is_empty() {
            self.icons = preview::shape_icons(context);
            context.add_plugin(typing::TypeAhead::default());
        }
        self.follow_files(context);
        self.read_keys(context);
        self.key_in_hand &= !context.input(|input| input.pointer.any_pressed());
        if self.previewing {
            let passed = context.input(|input| input.stable_dt);
            self.editor.time = (self.editor.time + passed) % self.editor.world().scene().duration;
            context.request_repaint_after(Duration::from_secs(1) / 60);
        }
        TopBottomPanel::top("menus").frame(theme::bar()).show(context, |ui| self.menu_bar(ui));
        TopBottomPanel::bottom("status")
            .frame(theme::bar())
            .show(context, |ui| self.status_bar(ui));
        if self.player.is_some() {
            self.play(context, pictures);
        } else {
            self.panels(context, pictures);
        }
        self.dialog(context);
        self.finish_frame(context);
    }

    fn may_close(&mut self) -> bool {
        self.ask_to_close()
    }
}
