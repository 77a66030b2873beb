//! What a command is, and the keys, buttons and menu lines that give one.

use egui::{Button, Context, Event, Key, KeyboardShortcut, Modifiers, Response, Ui};

use super::Window;
use super::commands::{HABITS, MENUS, WHILE_PLAYING, WHILE_TYPING};

/// Something that the user can ask for.
#[derive(Clone, Copy)]
pub(super) struct Command {
    pub label: &'static str,
    about: &'static str,
    shortcut: Option<KeyboardShortcut>,
    run: fn(&mut Window),
    enabled: fn(&Window) -> bool,
    /// Whether it shows as switched on.
    lit: fn(&Window) -> bool,
}

pub(super) const fn command(label: &'static str, run: fn(&mut Window)) -> Command {
    Command { label, about: "", shortcut: None, run, enabled: |_| true, lit: |_| false }
}

impl Command {
    pub const fn about(self, about: &'static str) -> Self {
        Self { about, ..self }
    }

    pub const fn key(self, modifiers: Modifiers, key: Key) -> Self {
        Self { shortcut: Some(KeyboardShortcut::new(modifiers, key)), ..self }
    }

    pub const fn when(self, enabled: fn(&Window) -> bool) -> Self {
        Self { enabled, ..self }
    }

    pub const fn lit(self, lit: fn(&Window) -> bool) -> Self {
        Self { lit, ..self }
    }

    /// Its key, as this platform writes it.
    pub fn key_name(&self, context: &Context) -> Option<String> {
        self.shortcut.map(|shortcut| context.format_shortcut(&shortcut))
    }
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
}
