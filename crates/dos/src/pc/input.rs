//! The keyboard and the mouse.

use retrace_machine::chipset::Mouse;
use retrace_machine::{Button, Key, Nanos, Wait, bios};

use super::Pc;

/// Which keys are down, kept by the keyboard interrupt as a game's own handler would.
#[derive(Default)]
pub(super) struct Keys {
    /// A bit for each scan code, plain and extended.
    down: [u128; 2],
    extended_next: bool,
}

impl Keys {
    pub fn accept(&mut self, byte: u8) {
        let extended = std::mem::replace(&mut self.extended_next, byte == Key::PREFIX);
        if byte != Key::PREFIX {
            let (keys, bit) = (&mut self.down[usize::from(extended)], 1 << (byte & !Key::RELEASE));
            *keys = if byte & Key::RELEASE == 0 { *keys | bit } else { *keys & !bit };
        }
    }
}

/// What the mouse driver reports.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MouseState {
    /// Across, within the range given to [`Pc::reset_mouse`].
    pub x: i16,
    /// Down.
    pub y: i16,
    /// Mickeys moved across and down since the last report.
    pub motion: [i16; 2],
    /// Whether the left button is down.
    pub left: bool,
    /// Whether the right button is down.
    pub right: bool,
}

impl Pc<'_> {
    /// Whether a key is waiting for [`getch`](Self::getch).
    #[track_caller]
    pub fn kbhit(&mut self) -> bool {
        self.ask(|machine| bios::keyboard::peek(machine).is_some())
    }

    /// Waits for a key, and gives the BIOS's word for it: the character in the low byte (0 or E0h
    /// for a key that has none) and the scan code in the high byte.
    #[track_caller]
    pub fn getch(&mut self) -> u16 {
        let waiting = self.ask(bios::keyboard::take);
        match waiting {
            Some(key) => key,
            None => self.idle(Wait::Key, Nanos::NEVER, bios::keyboard::take).unwrap_or_default(),
        }
    }

    /// Whether a key is being held. Any number can be.
    #[track_caller]
    pub fn is_down(&mut self, key: Key) -> bool {
        self.ask(|_| ());
        self.keys.down[usize::from(key.is_extended())] >> (key.code() & !Key::RELEASE) & 1 != 0
    }

    /// Puts the mouse in the middle of a screen of that size.
    #[track_caller]
    pub fn reset_mouse(&mut self, width: i16, height: i16) {
        self.ask(|machine| machine.chipset.mouse = Mouse::new(width, height));
    }

    /// Where the mouse is, and its buttons.
    #[track_caller]
    pub fn mouse(&mut self) -> MouseState {
        self.ask(|machine| {
            let mouse = &mut machine.chipset.mouse;
            MouseState {
                x: mouse.x.position(),
                y: mouse.y.position(),
                motion: [mouse.x.take_mickeys(), mouse.y.take_mickeys()],
                left: mouse.is_down(Button::Left),
                right: mouse.is_down(Button::Right),
            }
        })
    }
}
