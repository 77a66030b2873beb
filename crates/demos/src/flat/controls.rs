//! What every 2D demo does with the keyboard, and on the way out.

use retrace_dos::gfx::Point;
use retrace_dos::{Key, Pc};

use crate::{DemoError, Main};

/// A demo that leaves the screen in text mode when it ends.
pub fn program(main: impl FnOnce(&mut Pc) + 'static) -> Result<Main, DemoError> {
    Ok(Box::new(|pc| {
        main(pc);
        pc.set_mode(0x03);
    }))
}

/// The keys typed since the last call, of those that demos use; `None` once Esc is among them.
#[track_caller]
pub fn typed(pc: &mut Pc) -> Option<Vec<Key>> {
    const USED: [Key; 7] =
        [Key::ESCAPE, Key::ENTER, Key::SPACE, Key::UP, Key::DOWN, Key::LEFT, Key::RIGHT];
    let mut keys = Vec::new();
    while pc.kbhit() {
        let [_, scan_code] = pc.getch().to_le_bytes();
        keys.extend(USED.into_iter().find(|key| key.code() == scan_code));
    }
    (!keys.contains(&Key::ESCAPE)).then_some(keys)
}

/// Which way the held arrow keys point: -1, 0 or 1 on each axis.
#[track_caller]
pub fn arrows(pc: &mut Pc) -> Point {
    let across = i32::from(pc.is_down(Key::RIGHT)) - i32::from(pc.is_down(Key::LEFT));
    (across, i32::from(pc.is_down(Key::DOWN)) - i32::from(pc.is_down(Key::UP)))
}
