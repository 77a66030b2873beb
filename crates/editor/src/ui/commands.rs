//! Every command, once: the menus, the buttons, the keys and the help all read this table.

use egui::{Key, Modifiers};
use glam::DVec3;
use retrace_scene::model::Modifier;

use super::Window;
use super::command::{Command, command};
use super::dialogs::{Dialog, Purpose};
use super::gizmo::Tool;
use crate::{Editor, Selection};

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

const OPEN: Command =
    command("Open…", |it| it.dialog = Some(Dialog::path(Purpose::Open, &it.editor)))
        .key(CTRL, Key::O)
        .about("Opens another scene. Unsaved work here is kept for next time.");
const SAVE: Command =
    command("Save", |it| _ = it.editor.save()).key(CTRL, Key::S).about("Writes the scene's file.");
const SAVE_AS: Command =
    command("Save as…", |it| it.dialog = Some(Dialog::path(Purpose::Save, &it.editor)))
        .key(CTRL_SHIFT, Key::S)
        .about("Writes the scene to another file.");
const REVERT: Command = command("Revert", |it| it.editor.revert())
    .about("Goes back to what the file holds. This can be undone.");
const QUIT: Command = command("Quit", |it| it.closing = it.ask_to_close())
    .key(CTRL, Key::Q)
    .about("Closes the editor.");

const UNDO: Command = command("Undo", |it| it.editor.undo())
    .key(CTRL, Key::Z)
    .when(|it| it.editor.can_undo())
    .about("Takes back the last edit.");
const REDO: Command = command("Redo", |it| it.editor.redo())
    .key(CTRL_SHIFT, Key::Z)
    .when(|it| it.editor.can_redo())
    .about("Makes the last undone edit again.");
const SELECT_ALL: Command = command("Select all", |it| it.editor.select_all())
    .key(CTRL, Key::A)
    .about("Selects every object that is shown.");
const SELECT_NONE: Command =
    command("Select none", |it| it.editor.selection = Selection::default())
        .key(PLAIN, Key::Escape)
        .about("Shows the scene's own settings.");
pub(super) const DUPLICATE: Command =
    command("Duplicate", |it| it.editor.perform(Editor::duplicate))
        .key(CTRL, Key::D)
        .when(has_object)
        .about("Makes an independent double of each selected object.");
pub(super) const HIDE: Command =
    command("Hide or show", |it| it.editor.perform(Editor::toggle_hidden))
        .key(PLAIN, Key::H)
        .when(has_object)
        .about("A hidden object is not drawn, though its clones and copies are.");
pub(super) const DELETE: Command = command("Delete", Window::delete)
    .key(PLAIN, Key::Delete)
    .about("Deletes what is selected, or the key that was just clicked.");

pub(super) const COPY: Command = command("Copy", |it| it.editor.perform(Editor::copy))
    .key(SHIFT, Key::D)
    .when(has_object)
    .about("Makes a copy of each selected object that follows changes to its surface.");
pub(super) const CLONE: Command = command("Clone", |it| it.editor.perform(Editor::make_clone))
    .key(PLAIN, Key::L)
    .when(has_object)
    .about("Merges the selected objects into a new one, which follows them and can repeat.");
pub(super) const GROUP: Command = command("Group", |it| it.editor.perform(Editor::group))
    .key(CTRL, Key::G)
    .when(has_object)
    .about("Makes a clone that takes the selected objects' place, and hides them.");
pub(super) const UNION: Command =
    command("Union", |it| it.editor.perform(|it| it.combine(|with| Modifier::Union { with })))
        .when(has_two)
        .about("Click one object, Shift-click others: this joins them into one solid.");
pub(super) const DIFFERENCE: Command = command("Difference", |it| {
    it.editor.perform(|it| it.combine(|with| Modifier::Difference { with }))
})
.when(has_two)
.about("Click one object, Shift-click others: this cuts them out of the first.");
pub(super) const INTERSECTION: Command = command("Intersection", |it| {
    it.editor.perform(|it| it.combine(|with| Modifier::Intersection { with }))
})
.when(has_two)
.about("Click one object, Shift-click others: this keeps what is inside them all.");

pub(super) const MOVE: Command = command("Move", |it| it.viewport.gizmo.tool = Tool::Move)
    .key(PLAIN, Key::W)
    .lit(|it| it.viewport.gizmo.tool == Tool::Move)
    .about("The gizmo moves. Hold Ctrl for quarters of a unit.");
pub(super) const TURN: Command = command("Turn", |it| it.viewport.gizmo.tool = Tool::Turn)
    .key(PLAIN, Key::E)
    .lit(|it| it.viewport.gizmo.tool == Tool::Turn)
    .about("The gizmo turns. Hold Ctrl for steps of 15 degrees.");
pub(super) const SCALE: Command = command("Scale", |it| it.viewport.gizmo.tool = Tool::Scale)
    .key(PLAIN, Key::R)
    .lit(|it| it.viewport.gizmo.tool == Tool::Scale)
    .about("The gizmo scales. Hold Ctrl for quarters.");
const OWN_AXES: Command = command("Object's own axes", |it| it.viewport.gizmo.local ^= true)
    .key(PLAIN, Key::X)
    .lit(|it| it.viewport.gizmo.local)
    .about("The gizmo follows the object's axes, not the world's.");

const FRAME: Command = command("Frame the selection", |it| it.editor.frame_selection())
    .key(PLAIN, Key::F)
    .about("Fits the selection, or else everything, into the viewport.");
const FRONT: Command = command("From the front", |it| it.editor.look_along(DVec3::Y))
    .key(PLAIN, Key::Num1)
    .about("Looks along y.");
const SIDE: Command = command("From the side", |it| it.editor.look_along(-DVec3::X))
    .key(PLAIN, Key::Num2)
    .about("Looks back along x.");
const TOP: Command = command("From above", |it| it.editor.look_along(DVec3::new(0.0, 0.02, -1.0)))
    .key(PLAIN, Key::Num3)
    .about("Looks down.");
pub(super) const CAMERA: Command = command("Camera view", |it| it.editor.through_camera ^= true)
    .key(PLAIN, Key::Num0)
    .lit(|it| it.editor.through_camera)
    .about("Shows what the scene's camera sees, in the VGA's 320x240 pixels.");
pub(super) const WIRES: Command = command("Wires", |it| it.viewport.guides.wires ^= true)
    .key(PLAIN, Key::Z)
    .lit(|it| it.viewport.guides.wires)
    .about("Draws the selection's triangles.");
const FLOOR: Command = command("Floor", |it| it.viewport.guides.floor ^= true)
    .key(PLAIN, Key::G)
    .lit(|it| it.viewport.guides.floor)
    .about("Draws a grid at height 0.");
pub(super) const HELP: Command = command("Help", |it| it.dialog = Some(Dialog::Help))
    .key(PLAIN, Key::F1)
    .about("Lists the keys and what the mouse does.");

pub(super) const KEY_OBJECT: Command =
    command("Key object", |it| it.editor.perform(Editor::key_objects))
        .key(PLAIN, Key::K)
        .when(has_object)
        .about("Keys the selected objects at the playhead. From then on, moving them sets keys.");
pub(super) const KEY_CAMERA: Command =
    command("Key camera", |it| it.editor.perform(Editor::key_camera))
        .key(PLAIN, Key::C)
        .about("Makes the scene's camera see this view at the playhead.");
pub(super) const DELETE_KEY: Command =
    command("Delete key", |it| it.editor.perform(Editor::delete_key))
        .key(SHIFT, Key::K)
        .when(has_key)
        .about("Deletes the key under the playhead.");
const START: Command = command("To the start", |it| it.editor.seek(0.0))
    .key(PLAIN, Key::Home)
    .about("Moves the playhead to 0.");
pub(super) const PREVIOUS_KEY: Command = command("Previous key", |it| it.editor.seek_key(false))
    .key(PLAIN, Key::Comma)
    .about("Moves the playhead back to a key.");
pub(super) const NEXT_KEY: Command = command("Next key", |it| it.editor.seek_key(true))
    .key(PLAIN, Key::Period)
    .about("Moves the playhead on to a key.");
pub(super) const PREVIEW: Command = command("Preview", |it| it.set_previewing(!it.previewing))
    .key(PLAIN, Key::Space)
    .lit(|it| it.previewing)
    .about("Runs the playhead, or stops it.");
pub(super) const PLAY: Command = command("Play on the VGA", Window::toggle_player)
    .key(PLAIN, Key::F5)
    .about("Runs the scene, as it is now, on the emulated PC.");

/// Each menu's title and its groups of commands.
pub(super) const MENUS: [(&str, &[&[Command]]); 5] = [
    ("File", &[&[OPEN, SAVE, SAVE_AS, REVERT], &[QUIT]]),
    ("Edit", &[&[UNDO, REDO], &[SELECT_ALL, SELECT_NONE], &[DUPLICATE, HIDE, DELETE]]),
    (
        "Object",
        &[
            &[MOVE, TURN, SCALE, OWN_AXES],
            &[COPY, CLONE, GROUP],
            &[UNION, DIFFERENCE, INTERSECTION],
        ],
    ),
    ("View", &[&[FRAME, FRONT, SIDE, TOP], &[CAMERA, WIRES, FLOOR], &[HELP]]),
    (
        "Time",
        &[
            &[KEY_OBJECT, KEY_CAMERA, DELETE_KEY],
            &[START, PREVIOUS_KEY, NEXT_KEY],
            &[PREVIEW, PLAY],
        ],
    ),
];

/// Second keys, which other programs have taught people.
pub(super) const HABITS: [Command; 2] = [REDO.key(CTRL, Key::Y), DELETE.key(PLAIN, Key::Backspace)];
/// Commands whose keys work in a text field too.
pub(super) const WHILE_TYPING: [Command; 6] = [OPEN, SAVE, SAVE_AS, QUIT, PLAY, HELP];
/// Commands whose keys work while the scene plays.
pub(super) const WHILE_PLAYING: [Command; 4] = [PLAY, PLAY.key(PLAIN, Key::Escape), SAVE, QUIT];
