//! Every action and its key. The help overlay and the tooltips are made from this table.
//!
//! A running guest gets every key but the function keys and a few with Ctrl. A paused guest reads
//! none, so the arrows are then free for stepping.

use retrace_machine::Key;

use crate::shell::Keystroke;
use crate::{Command, Panel, Purpose, Step, Way, WindowCommand};

/// What must hold besides the key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum With {
    Nothing,
    Shift,
    Ctrl,
    /// No modifier, and the guest is not running.
    Paused,
}

/// A line of the help: keys that do related things.
pub struct Binding {
    pub label: &'static str,
    pub keys: &'static [(With, Key, Command)],
}

macro_rules! bindings {
    ($($label:literal: $($with:ident $key:ident => $command:expr),+;)*) => {
        &[$(Binding { label: $label, keys: &[$((With::$with, Key::$key, $command)),+] }),*]
    };
}

#[rustfmt::skip]
pub const GROUPS: [(&str, &[Binding]); 6] = {
    use {Command::*, Way::*, WindowCommand::*};
    [
        ("Time", bindings! {
            "Run or pause": Nothing F5 => RunOrPause;
            "Slower, faster": Nothing F6 => Speed(Back), Nothing F7 => Speed(Forward);
            "Next finding, previous": Nothing F8 => Finding(Forward), Shift F8 => Finding(Back);
            "Next frame, previous":
                Nothing F10 => Move(Step::Frame, Forward), Shift F10 => Move(Step::Frame, Back);
        }),
        ("While paused", bindings! {
            "Run": Paused SPACE => RunOrPause;
            "Step a frame":
                Paused PAGE_UP => Move(Step::Frame, Back),
                Paused PAGE_DOWN => Move(Step::Frame, Forward);
            "Step a scanline":
                Paused UP => Move(Step::Scanline, Back),
                Paused DOWN => Move(Step::Scanline, Forward);
            "Step an access":
                Paused LEFT => Move(Step::Access, Back),
                Paused RIGHT => Move(Step::Access, Forward);
            "Step to another site":
                Paused COMMA => Move(Step::Site, Back), Paused PERIOD => Move(Step::Site, Forward);
            "Oldest frame, newest":
                Paused HOME => Move(Step::History, Back), Paused END => Move(Step::History, Forward);
            "Break on this scanline": Paused B => BreakHere;
        }),
        ("Guest", bindings! {
            "Gallery": Nothing F2 => Window(Gallery);
            "Next variant, previous": Nothing F3 => Variant(Forward), Shift F3 => Variant(Back);
            "Compare side by side": Nothing F4 => Compare;
            "Swap the two sides": Shift F4 => Swap;
            "Next machine": Ctrl M => NextMachine;
            "Next kind of snow": Ctrl N => NextSnow;
            "Restart": Ctrl R => Restart;
            "Mute": Ctrl U => Mute;
            "Give the guest every key": Ctrl G => Window(Grab);
        }),
        ("Screen", bindings! {
            "Next view, previous": Nothing F9 => View(Forward), Shift F9 => View(Back);
            "Border and blanking": Ctrl B => WholeRaster;
            "Phosphor persistence": Ctrl P => Persistence;
            "Show every guest frame": Ctrl E => EveryFrame;
            "Zoom out, in, reset":
                Ctrl MINUS => Window(Zoom(Back)), Ctrl EQUALS => Window(Zoom(Forward)), Ctrl DIGIT_0 => Window(Fit);
            "Full screen": Nothing F11 => Window(FullScreen);
            "Screenshot": Nothing F12 => Window(Screenshot);
        }),
        ("Panels", bindings! {
            "Findings": Ctrl DIGIT_1 => Window(Toggle(Panel::Findings));
            "Event map": Ctrl DIGIT_2 => Window(Toggle(Panel::Events));
            "Display memory": Ctrl DIGIT_3 => Window(Toggle(Panel::Memory));
            "Palette": Ctrl DIGIT_4 => Window(Toggle(Panel::Palette));
            "Registers": Ctrl DIGIT_5 => Window(Toggle(Panel::Registers));
            "Timing": Ctrl DIGIT_6 => Window(Toggle(Panel::Timing));
            "Source": Ctrl DIGIT_7 => Window(Toggle(Panel::Source));
            "RAM": Ctrl DIGIT_8 => Window(Toggle(Panel::Ram));
            "Breakpoints": Ctrl DIGIT_9 => Window(Toggle(Panel::Breakpoints));
            "This help": Nothing F1 => Window(Help);
        }),
        ("Files", bindings! {
            "Open a guest": Ctrl O => Window(Ask(Purpose::OpenGuest));
            "Load a TWEAK file": Ctrl L => Window(Ask(Purpose::LoadTweak));
            "Save a TWEAK file": Ctrl T => Window(Ask(Purpose::SaveTweak));
            "Export a bus script": Ctrl X => Window(Ask(Purpose::SaveScript));
            "Export the palette": Ctrl K => Window(Ask(Purpose::SavePalette));
        }),
    ]
};

fn all() -> impl Iterator<Item = (With, Key, Command)> {
    GROUPS.into_iter().flat_map(|(_, group)| group).flat_map(|binding| binding.keys).copied()
}

/// What a key does, if it is one of the inspector's.
pub fn command(stroke: Keystroke, paused: bool) -> Option<Command> {
    let held = stroke.modifiers;
    let holds = |with: With| match with {
        With::Nothing => held.is_none(),
        With::Shift => held.shift_only(),
        With::Ctrl => (held.ctrl || held.command) && !held.alt,
        With::Paused => paused && held.is_none(),
    };
    all().find(|&(with, key, _)| key == stroke.label && holds(with)).map(|(.., command)| command)
}

/// A key as the help writes it.
pub fn name(with: With, key: Key) -> String {
    let prefix = match with {
        With::Shift => "Shift+",
        With::Ctrl => "Ctrl+",
        With::Nothing | With::Paused => "",
    };
    match key {
        Key::MINUS => format!("{prefix}-"),
        Key::EQUALS => format!("{prefix}="),
        Key::COMMA => format!("{prefix},"),
        Key::PERIOD => format!("{prefix}."),
        key => format!("{prefix}{key}"),
    }
}

/// The first key of a command.
pub fn name_of(command: Command) -> Option<String> {
    all().find(|&(.., bound)| bound == command).map(|(with, key, _)| name(with, key))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_key_has_two_meanings_and_a_running_guest_keeps_its_plain_keys() {
        let mut names: Vec<String> = all().map(|(with, key, _)| name(with, key)).collect();
        names.sort();
        assert!(names.windows(2).all(|pair| pair[0] != pair[1]));
        for key in Key::all() {
            let modifiers = egui::Modifiers::NONE;
            let stroke = Keystroke { key, label: key, pressed: true, repeat: false, modifiers };
            let name = key.to_string();
            assert_eq!(command(stroke, false).is_some(), name.starts_with('F') && name != "F");
        }
    }
}
