//! Every command, once: the menus, the buttons, the keys and the help all read this table.

use egui::{Button, Context, Event, Key, KeyboardShortcut, Modifiers, Response, Ui};
use glam::DVec3;
use retrace_scene::model::{Modifier, Shape};

use super::dialogs::{Dialog, Purpose};
use super::gizmo::Tool;
use super::{Window, preview};
use crate::{Editor, Selection};

/// Something that the user can ask for.
#[derive(Clone, Copy)]
pub(super) struct Command {
    pub label: &'static str,
    pub about: &'static str,
    shortcut: Option<KeyboardShortcut>,
    run: fn(&mut Window),
    enabled: fn(&Window) -> bool,
    /// Whether it shows as switched on.
    lit: fn(&Window) -> bool,
}

const fn command(label: &'static str, about: &'static str, run: fn(&mut Window)) -> Command {
    Command { label, about, shortcut: None, run, enabled: |_| true, lit: |_| false }
}

impl Command {
    const fn key(self, modifiers: Modifiers, key: Key) -> Self {
        Self { shortcut: Some(KeyboardShortcut::new(modifiers, key)), ..self }
    }

    const fn when(self, enabled: fn(&Window) -> bool) -> Self {
        Self { enabled, ..self }
    }

    const fn lit(self, lit: fn(&Window) -> bool) -> Self {
        Self { lit, ..self }
    }

    /// Its key, as this platform writes it.
    pub fn key_name(&self, context: &Context) -> Option<String> {
        self.shortcut.map(|shortcut| context.format_shortcut(&shortcut))
    }
}

const PLAIN: Modifiers = Modifiers::NONE;
const SHIFT: Modifiers = Modifiers::SHIFT;
const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = CTRL.plus(SHIFT);

fn has_object(window: &Window) -> bool {
    !window.editor.selection.objects().is_empty()
}

fn has_two(window: &Window) -> bool {
    window.editor.selection.objects().len() > 1
}

fn has_key(Window { editor, .. }: &Window) -> bool {
    editor.track().key_at(&editor.scene, editor.time).is_some()
}

pub(super) use table::*;

#[rustfmt::skip]
mod table {
    use super::*;

    const OPEN: Command = command("Open…", "Opens another scene. Unsaved work here is kept for next time.",
        |it| it.dialog = Some(Dialog::path(Purpose::Open, &it.editor))).key(CTRL, Key::O);
    const SAVE: Command = command("Save", "Writes the scene's file.",
        |it| { it.editor.save(); }).key(CTRL, Key::S);
    const SAVE_AS: Command = command("Save as…", "Writes the scene to another file.",
        |it| it.dialog = Some(Dialog::path(Purpose::Save, &it.editor))).key(CTRL_SHIFT, Key::S);
    const REVERT: Command = command("Revert", "Goes back to what the file holds. This can be undone.",
        |it| it.editor.revert());
    const QUIT: Command = command("Quit", "Closes the editor.",
        |it| it.closing = it.ask_to_close()).key(CTRL, Key::Q);

    const UNDO: Command = command("Undo", "Takes back the last edit.",
        |it| it.editor.undo()).key(CTRL, Key::Z).when(|it| it.editor.can_undo());
    const REDO: Command = command("Redo", "Makes the last undone edit again.",
        |it| it.editor.redo()).key(CTRL_SHIFT, Key::Z).when(|it| it.editor.can_redo());
    const SELECT_ALL: Command = command("Select all", "Selects every object that is shown.",
        |it| it.editor.select_all()).key(CTRL, Key::A);
    const SELECT_NONE: Command = command("Select none", "Shows the scene's own settings.",
        |it| it.editor.selection = Selection::default()).key(PLAIN, Key::Escape);
    pub const DUPLICATE: Command = command("Duplicate", "Makes an independent double of each selected object.",
        |it| it.editor.perform(Editor::duplicate)).key(CTRL, Key::D).when(has_object);
    pub const HIDE: Command = command("Hide or show", "A hidden object is not drawn, though its clones and copies are.",
        |it| it.editor.perform(Editor::toggle_hidden)).key(PLAIN, Key::H).when(has_object);
    pub const DELETE: Command = command("Delete", "Deletes what is selected, or the key that was just clicked.",
        Window::delete).key(PLAIN, Key::Delete);

    pub const COPY: Command = command("Copy", "Makes a copy of each selected object that follows changes to its surface.",
        |it| it.editor.perform(Editor::copy)).key(SHIFT, Key::D).when(has_object);
    pub const CLONE: Command = command("Clone", "Merges the selected objects into one new object, which follows them and can repeat.",
        |it| it.editor.perform(Editor::make_clone)).key(PLAIN, Key::L).when(has_object);
    pub const GROUP: Command = command("Group", "Makes a clone that takes the selected objects' place, and hides them.",
        |it| it.editor.perform(Editor::group)).key(CTRL, Key::G).when(has_object);
    pub const UNION: Command = command("Union", "Click one object, Shift-click others: this adds them to the first, as one solid.",
        |it| it.editor.perform(|it| it.combine(|with| Modifier::Union { with }))).when(has_two);
    pub const DIFFERENCE: Command = command("Difference", "Click one object, Shift-click others: this cuts them out of the first.",
        |it| it.editor.perform(|it| it.combine(|with| Modifier::Difference { with }))).when(has_two);
    pub const INTERSECTION: Command = command("Intersection", "Click one object, Shift-click others: this keeps what is inside them all.",
        |it| it.editor.perform(|it| it.combine(|with| Modifier::Intersection { with }))).when(has_two);

    pub const MOVE: Command = command("Move", "The gizmo moves. Hold Ctrl for quarters of a unit.",
        |it| it.viewport.gizmo.tool = Tool::Move).key(PLAIN, Key::W).lit(|it| it.viewport.gizmo.tool == Tool::Move);
    pub const TURN: Command = command("Turn", "The gizmo turns. Hold Ctrl for steps of 15 degrees.",
        |it| it.viewport.gizmo.tool = Tool::Turn).key(PLAIN, Key::E).lit(|it| it.viewport.gizmo.tool == Tool::Turn);
    pub const SCALE: Command = command("Scale", "The gizmo scales. Hold Ctrl for quarters.",
        |it| it.viewport.gizmo.tool = Tool::Scale).key(PLAIN, Key::R).lit(|it| it.viewport.gizmo.tool == Tool::Scale);
    const OWN_AXES: Command = command("Object's own axes", "The gizmo follows the object's axes, not the world's.",
        |it| it.viewport.gizmo.local ^= true).key(PLAIN, Key::X).lit(|it| it.viewport.gizmo.local);

    const FRAME: Command = command("Frame the selection", "Fits the selection, or else everything, into the viewport.",
        |it| it.editor.frame_selection()).key(PLAIN, Key::F);
    const FRONT: Command = command("From the front", "Looks along y.",
        |it| it.editor.look_along(DVec3::Y)).key(PLAIN, Key::Num1);
    const SIDE: Command = command("From the side", "Looks back along x.",
        |it| it.editor.look_along(-DVec3::X)).key(PLAIN, Key::Num2);
    const TOP: Command = command("From above", "Looks down.",
        |it| it.editor.look_along(DVec3::new(0.0, 0.02, -1.0))).key(PLAIN, Key::Num3);
    pub const CAMERA: Command = command("Camera view", "Shows what the scene's camera sees, in the VGA's 320x240 pixels.",
        |it| it.editor.through_camera ^= true).key(PLAIN, Key::Num0).lit(|it| it.editor.through_camera);
    pub const WIRES: Command = command("Wires", "Draws the selection's triangles.",
        |it| it.viewport.guides.wires ^= true).key(PLAIN, Key::Z).lit(|it| it.viewport.guides.wires);
    const FLOOR: Command = command("Floor", "Draws a grid at height 0.",
        |it| it.viewport.guides.floor ^= true).key(PLAIN, Key::G).lit(|it| it.viewport.guides.floor);
    pub const HELP: Command = command("Help", "Lists the keys and what the mouse does.",
        |it| it.dialog = Some(Dialog::Help)).key(PLAIN, Key::F1);

    pub const KEY_OBJECT: Command = command("Key object", "Records the selected objects' places at the playhead. From then on, moving them sets keys.",
        |it| it.editor.perform(Editor::key_objects)).key(PLAIN, Key::K).when(has_object);
    pub const KEY_CAMERA: Command = command("Key camera", "Makes the scene's camera see this view at the playhead.",
        |it| it.editor.perform(Editor::key_camera)).key(PLAIN, Key::C);
    pub const DELETE_KEY: Command = command("Delete key", "Deletes the key under the playhead.",
        |it| it.editor.perform(Editor::delete_key)).key(SHIFT, Key::K).when(has_key);
    const START: Command = command("To the start", "Moves the playhead to 0.",
        |it| it.editor.seek(0.0)).key(PLAIN, Key::Home);
    pub const PREVIOUS_KEY: Command = command("Previous key", "Moves the playhead back to a key.",
        |it| it.editor.seek_key(false)).key(PLAIN, Key::Comma);
    pub const NEXT_KEY: Command = command("Next key", "Moves the playhead on to a key.",
        |it| it.editor.seek_key(true)).key(PLAIN, Key::Period);
    pub const PREVIEW: Command = command("Preview", "Runs the playhead, or stops it.",
        |it| it.set_previewing(!it.previewing)).key(PLAIN, Key::Space).lit(|it| it.previewing);
    pub const PLAY: Command = command("Play on the VGA", "Runs the scene, as it is now, on the emulated PC.",
        Window::toggle_player).key(PLAIN, Key::F5);

    /// Each menu's title and its groups of commands.
    pub const MENUS: [(&str, &[&[Command]]); 5] = [
        ("File", &[&[OPEN, SAVE, SAVE_AS, REVERT], &[QUIT]]),
        ("Edit", &[&[UNDO, REDO], &[SELECT_ALL, SELECT_NONE], &[DUPLICATE, HIDE, DELETE]]),
        ("Object", &[&[MOVE, TURN, SCALE, OWN_AXES], &[COPY, CLONE, GROUP], &[UNION, DIFFERENCE, INTERSECTION]]),
        ("View", &[&[FRAME, FRONT, SIDE, TOP], &[CAMERA, WIRES, FLOOR], &[HELP]]),
        ("Time", &[&[KEY_OBJECT, KEY_CAMERA, DELETE_KEY], &[START, PREVIOUS_KEY, NEXT_KEY], &[PREVIEW, PLAY]]),
    ];

    /// Second keys, which other programs have taught people.
    pub(super) const HABITS: [Command; 2] = [REDO.key(CTRL, Key::Y), DELETE.key(PLAIN, Key::Backspace)];
    /// Commands whose keys work in a text field too.
    pub(super) const WHILE_TYPING: [Command; 6] = [OPEN, SAVE, SAVE_AS, QUIT, PLAY, HELP];
    /// Commands whose keys work while the scene plays.
    pub(super) const WHILE_PLAYING: [Command; 4] = [PLAY, PLAY.key(PLAIN, Key::Escape), SAVE, QUIT];
}

impl Window {
    /// Queues the commands whose keys were pressed.
    pub(super) fn read_keys(&mut self, context: &Context) {
        let commands: Vec<Command> = if self.dialog.is_some() {
            return;
        } else if self.player.is_some() {
            WHILE_PLAYING.into()
        } else if self.focus.is_some() || self.popup_open {
            WHILE_TYPING.into()
        } else {
            MENUS.iter().flat_map(|(_, groups)| groups.concat()).chain(HABITS).collect()
        };
        let command_for = |event: &Event| {
            let &Event::Key { key, modifiers, pressed: true, .. } = event else { return None };
            let fits = |it: KeyboardShortcut| {
                it.logical_key == key && modifiers.matches_exact(it.modifiers)
            };
            commands.iter().find(|command| command.shortcut.is_some_and(fits)).map(|it| it.run)
        };
        // A drag holds on to the selection, so nothing may change under it.
        context.input(|input| {
            if !input.pointer.any_down() {
                self.queued.extend(input.events.iter().filter_map(command_for));
            }
        });
        if let (Some(focus), false) = (self.focus, self.queued.is_empty()) {
            // What was being typed is finished first.
            context.memory_mut(|memory| memory.surrender_focus(focus));
        }
    }

    /// A button with a command's own label.
    pub(super) fn button(&mut self, ui: &mut Ui, command: Command) -> Response {
        self.button_as(ui, command, Button::new(command.label))
    }

    /// Any button, for a command.
    pub(super) fn button_as(
        &mut self,
        ui: &mut Ui,
        command: Command,
        button: Button<'_>,
    ) -> Response {
        let key = command.key_name(ui.ctx()).map(|key| format!("  ({key})")).unwrap_or_default();
        let tip = format!("{}{key}", command.about);
        let response =
            ui.add_enabled((command.enabled)(self), button.selected((command.lit)(self)));
        if response.clicked() {
            self.queued.push(command.run);
        }
        response.on_hover_text(&tip).on_disabled_hover_text(tip)
    }

    /// A command as a line of a menu.
    pub(super) fn menu_item(&mut self, ui: &mut Ui, command: Command) {
        let key = command.key_name(ui.ctx()).unwrap_or_default();
        self.button_as(ui, command, Button::new(command.label).shortcut_text(key));
    }

    /// A button for each generator, with its picture.
    pub(super) fn shape_buttons(&mut self, ui: &mut Ui) {
        for ((name, icon), about) in self.icons.iter().zip(Shape::ABOUT) {
            if preview::icon_button(ui, name, icon).on_hover_text(*about).clicked() {
                self.editor.perform(|it| it.add_shape(Shape::named(name).unwrap_or_default()));
            }
        }
    }
}
