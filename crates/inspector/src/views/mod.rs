//! Pictures and tables made from a [`Run`](crate::Run). Nothing here draws on a window.

pub mod events;
pub mod memory;
pub mod probe;
pub mod screen;

use retrace_vga::{Card, Screen};

/// Lets a card that nobody is accessing finish its frame.
fn scan_frame(card: &mut Card, screen: &mut dyn Screen) {
    let frame = card.frame();
    while card.frame() == frame {
        card.advance(card.next_event(), screen);
    }
}

/// Scans the first whole frame that the card would show if the guest stopped now.
fn scan_undisturbed(card: &Card, screen: &mut dyn Screen) {
    let mut card = card.clone();
    scan_frame(&mut card, &mut ());
    scan_frame(&mut card, screen);
}
