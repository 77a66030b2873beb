//! Keeps fast typing in order on a slow frame.
//!
//! egui moves the focus once a frame, whatever the order of that frame's events. While a large scene
//! rebuilds, a user can type `40`, Tab and `8` within one, and the digits would go astray.

use egui::{Context, Event, Key, Plugin, RawInput};

/// Holds events back, so that typing and a move of the focus never share a frame.
#[derive(Default)]
pub(super) struct TypeAhead(Vec<Event>);

impl Plugin for TypeAhead {
    fn debug_name(&self) -> &'static str {
        "TypeAhead"
    }

    fn input_hook(&mut self, input: &mut RawInput) {
        input.events.splice(..0, self.0.drain(..));
        let (mut has_typed, mut has_moved) = (false, false);
        let clash = input.events.iter().position(|event| match event {
            Event::Key { key: Key::Tab, pressed: true, .. }
            | Event::PointerButton { pressed: false, .. } => {
                std::mem::replace(&mut has_moved, true) || has_typed
            }
            Event::Key { pressed: true, .. } | Event::Text(_) => {
                has_typed = true;
                has_moved
            }
            _ => false,
        });
        self.0 = input.events.split_off(clash.unwrap_or(input.events.len()));
    }

    fn on_end_pass(&mut self, context: &Context) {
        if !self.0.is_empty() {
            context.request_repaint();
        }
    }
}
