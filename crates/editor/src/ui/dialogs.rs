//! Questions and help, over the panels.

use std::path::{MAIN_SEPARATOR, Path};

use egui::text::{CCursor, CCursorRange};
use egui::{Button, Context, Grid, Id, Key, Modal, ScrollArea, TextEdit, Ui};
use retrace_inspector::shell::{theme, widgets};

use super::Window;
use super::commands::MENUS;
use crate::Editor;

/// What is being asked or shown.
pub(super) enum Dialog {
    Help,
    /// What to do with unsaved work.
    Close,
    /// Which file to use.
    Path {
        purpose: Purpose,
        typed: String,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Open,
    Save,
}

const MOUSE: [(&str, &str); 6] = [
    ("Click", "Select"),
    ("Shift+click", "Select more"),
    ("Drag", "Orbit"),
    ("Right-drag", "Pan"),
    ("Wheel", "Zoom"),
    ("Ctrl+drag", "Snap the gizmo"),
];

impl Dialog {
    pub fn path(purpose: Purpose, editor: &Editor) -> Self {
        let mut typed = editor.path().to_string_lossy().into_owned();
        if purpose == Purpose::Open {
            typed.truncate(folder_part(&typed).len());
        }
        Self::Path { purpose, typed }
    }
}

impl Window {
    pub(super) fn dialog(&mut self, context: &Context) {
        let Some(mut dialog) = self.dialog.take() else { return };
        let id = Id::new(std::mem::discriminant(&dialog));
        let frame = egui::Frame::window(&context.style());
        let shown = Modal::new(id).frame(frame).show(context, |ui| match &mut dialog {
            Dialog::Help => help(ui),
            Dialog::Close => self.ask_about_work(ui),
            Dialog::Path { purpose, typed } => self.ask_for_path(ui, *purpose, typed),
        });
        if shown.inner || shown.should_close() {
            context.request_repaint();
        } else {
            self.dialog = Some(dialog);
        }
    }

    /// Returns true once it is answered.
    fn ask_about_work(&mut self, ui: &mut Ui) -> bool {
        ui.set_width(400.0);
        ui.heading("Save before closing?");
        let can_keep = self.editor.draft_path().is_some();
        ui.label(format!("{} has unsaved changes.", self.editor.path().display()));
        if can_keep {
            ui.weak("If you keep them for later, they come back when you next edit this scene.");
        }
        ui.add_space(8.0);
        let is_default = pressed_enter(ui) && ui.memory(|memory| memory.focused().is_none());
        let answer = |ui: &mut Ui| {
            if ui.add(Button::new("Save").selected(true)).clicked() || is_default {
                return Some(self.editor.save());
            }
            if ui.add_enabled(can_keep, Button::new("Keep for later")).clicked() {
                return Some(true);
            }
            if ui.button("Discard").clicked() {
                self.editor.discard();
                return Some(true);
            }
            ui.button("Cancel").clicked().then_some(false)
        };
        let closing = ui.horizontal(answer).inner;
        self.closing = closing == Some(true);
        closing.is_some()
    }

    /// Returns true once it is answered. The folder's scenes are listed, to be clicked.
    fn ask_for_path(&mut self, ui: &mut Ui, purpose: Purpose, typed: &mut String) -> bool {
        let verb = if purpose == Purpose::Open { "Open" } else { "Save" };
        ui.set_width(400.0);
        ui.heading(format!("{verb} a scene"));
        let entered = pressed_enter(ui);
        let mut field = TextEdit::singleline(typed)
            .hint_text("name.toml")
            .desired_width(f32::INFINITY)
            .show(ui);
        if !field.response.has_focus() {
            field.response.request_focus();
            field.state.cursor.set_char_range(Some(CCursorRange::one(CCursor::new(usize::MAX))));
            field.state.store(ui.ctx(), field.response.id);
        }
        let folder = folder_part(typed).to_owned();
        ScrollArea::vertical()
            .auto_shrink(false)
            .max_height(180.0)
            .min_scrolled_height(180.0)
            .show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                for name in scenes_and_folders(Path::new(".").join(&folder).as_path()) {
                    let path = format!("{folder}{name}");
                    if ui.selectable_label(*typed == path, name).clicked() {
                        *typed = path;
                    }
                }
            });
        if let Some(notice) = self.editor.notice.as_ref().filter(|notice| notice.is_fault) {
            ui.colored_label(theme::FAULT, &notice.text);
        }
        let is_named = folder_part(typed).len() < typed.trim_end().len();
        let buttons = |ui: &mut Ui| {
            let chosen = ui.add_enabled(is_named, Button::new(verb).selected(true)).clicked();
            (is_named && (chosen || entered), ui.button("Cancel").clicked())
        };
        let (chosen, cancelled) = ui.horizontal(buttons).inner;
        let mut path = Path::new(typed.trim()).to_owned();
        if path.extension().is_none() && !path.exists() {
            path.set_extension("toml");
        }
        match purpose {
            _ if !chosen => cancelled,
            Purpose::Open => path == self.editor.path() || self.open(&path),
            Purpose::Save => self.editor.save_as(&path),
        }
    }
}

fn pressed_enter(ui: &Ui) -> bool {
    ui.input(|input| input.key_pressed(Key::Enter))
}

/// A typed path, up to and including its last separator.
fn folder_part(typed: &str) -> &str {
    typed.trim_end_matches(|letter| !std::path::is_separator(letter))
}

/// What a folder holds that is worth listing; nothing, while its name is half typed.
fn scenes_and_folders(folder: &Path) -> Vec<String> {
    let listed = |entry: std::fs::DirEntry| {
        let name = entry.file_name().into_string().ok().filter(|name| !name.starts_with('.'))?;
        let is_scene = [".toml", ".rsc"].iter().any(|end| name.to_lowercase().ends_with(end));
        if is_scene {
            Some(name)
        } else {
            entry.path().is_dir().then(|| format!("{name}{MAIN_SEPARATOR}"))
        }
    };
    let mut names: Vec<String> =
        folder.read_dir().into_iter().flatten().flatten().filter_map(listed).collect();
    names.sort();
    names.insert(0, format!("..{MAIN_SEPARATOR}"));
    names
}

/// Returns true when it is dismissed.
fn help(ui: &mut Ui) -> bool {
    let mut tables = vec![("Mouse", MOUSE.map(|(key, label)| (key.to_owned(), label)).to_vec())];
    for (title, groups) in MENUS {
        let keyed =
            groups.concat().into_iter().filter_map(|it| Some((it.key_name(ui.ctx())?, it.label)));
        tables.push((title, keyed.collect()));
    }
    ui.set_width(570.0);
    ui.heading("Keys and mouse");
    ScrollArea::vertical().max_height(ui.ctx().content_rect().height() - 130.0).show(ui, |ui| {
        for row in tables.chunks(3) {
            ui.columns(3, |columns| {
                for (ui, (title, lines)) in columns.iter_mut().zip(row) {
                    widgets::section(ui, title);
                    Grid::new(title).spacing([6.0, 2.0]).min_row_height(18.0).show(ui, |ui| {
                        for (key, label) in lines {
                            widgets::key_cap(ui, key);
                            ui.small(*label);
                            ui.end_row();
                        }
                    });
                }
            });
        }
    });
    ui.add_space(6.0);
    ui.button("Close").clicked()
}
