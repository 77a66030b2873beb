//! The host's keys as a PC's.

use retrace_machine::input::Key;
use winit::event::KeyEvent;
use winit::keyboard::{KeyCode, PhysicalKey};

/// A key going down, repeating or coming up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Keystroke {
    /// The key in the same place on a PC's keyboard, which is what a guest reads.
    pub key: Key,
    /// The letter that the user's layout puts there; otherwise the same as `key`.
    pub label: Key,
    /// False when it comes up.
    pub pressed: bool,
    /// Whether the host is repeating a held key.
    pub repeat: bool,
    /// The modifiers held.
    pub modifiers: egui::Modifiers,
}

impl Keystroke {
    pub(super) fn new(event: &KeyEvent, modifiers: egui::Modifiers) -> Option<Self> {
        let PhysicalKey::Code(code) = event.physical_key else { return None };
        let key = pc_key(code)?;
        let letter = (event.logical_key.to_text())
            .filter(|text| matches!(text.as_bytes(), [byte] if byte.is_ascii_alphabetic()));
        let label = letter.and_then(|letter| letter.parse().ok()).unwrap_or(key);
        let (pressed, repeat) = (event.state.is_pressed(), event.repeat);
        Some(Self { key, label, pressed, repeat, modifiers })
    }
}

/// Runs of keys with consecutive scan codes, each with its first.
#[rustfmt::skip]
const RUNS: &[(Key, &[KeyCode])] = {
    use KeyCode::*;
    &[
        (Key::ESCAPE, &[
            Escape, Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9, Digit0,
            Minus, Equal, Backspace,
        ]),
        (Key::TAB, &[
            Tab, KeyQ, KeyW, KeyE, KeyR, KeyT, KeyY, KeyU, KeyI, KeyO, KeyP, BracketLeft,
            BracketRight, Enter,
        ]),
        (Key::CTRL, &[
            ControlLeft, KeyA, KeyS, KeyD, KeyF, KeyG, KeyH, KeyJ, KeyK, KeyL, Semicolon, Quote,
            Backquote,
        ]),
        (Key::SHIFT, &[
            ShiftLeft, Backslash, KeyZ, KeyX, KeyC, KeyV, KeyB, KeyN, KeyM, Comma, Period, Slash,
            ShiftRight,
        ]),
        (Key::PAD_STAR, &[NumpadMultiply, AltLeft, Space, CapsLock]),
        (Key::F1, &[F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, NumLock, ScrollLock]),
        (Key::PAD_7, &[
            Numpad7, Numpad8, Numpad9, NumpadSubtract, Numpad4, Numpad5, Numpad6, NumpadAdd,
            Numpad1, Numpad2, Numpad3, Numpad0, NumpadDecimal,
        ]),
        (Key::F11, &[F11, F12]),
        (Key::PAD_ENTER, &[NumpadEnter, ControlRight]),
        (Key::PAD_SLASH, &[NumpadDivide]),
        (Key::RIGHT_ALT, &[AltRight]),
        (Key::HOME, &[Home, ArrowUp, PageUp]),
        (Key::LEFT, &[ArrowLeft]),
        (Key::RIGHT, &[ArrowRight]),
        (Key::END, &[End, ArrowDown, PageDown, Insert, Delete]),
    ]
};

fn pc_key(code: KeyCode) -> Option<Key> {
    RUNS.iter().find_map(|(first, run)| {
        let place = run.iter().position(|&listed| listed == code)?;
        Some(Key::new(first.code() + place as u8, first.is_extended()))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pc_key_has_one_host_key_and_letters_and_digits_agree() {
        let codes = RUNS.iter().flat_map(|(_, run)| run.iter().copied());
        let mut keys: Vec<Key> = codes.clone().filter_map(pc_key).collect();
        keys.sort();
        assert_eq!(keys, Key::all().collect::<Vec<_>>());
        for code in codes {
            let name = format!("{code:?}").replace("Key", "").replace("Digit", "");
            if let Ok(named) = name.replace("Arrow", "").replace("Numpad", "Pad").parse() {
                assert_eq!(pc_key(code), Some(named), "{code:?}");
            }
        }
    }
}
