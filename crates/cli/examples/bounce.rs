//! A guest of your own: one function, and one line of `main`.
//!
//! ```sh
//! cargo run --example bounce                     # in a window
//! cargo run --example bounce -- check            # is it clean?
//! cargo run --example bounce -- render --frames 140 --out bounce.gif
//! ```
//!
//! Move `wait_retrace` to between the erasing and the drawing, and `check` finds the flicker.

use std::process::ExitCode;

use retrace::dos::{Pc, VRAM, Width};

const SIZE: i32 = 24;
const BLUE: u8 = 1;
const YELLOW: u8 = 14;

fn bounce(pc: &mut Pc) {
    pc.set_mode(0x13);
    pc.fill(VRAM, 320 * 200, BLUE, Width::Word);
    let (mut x, mut y, mut dx, mut dy) = (0, 0, 2, 1);
    while !pc.kbhit() {
        pc.wait_retrace();
        square(pc, x, y, BLUE);
        (x, y) = (x + dx, y + dy);
        square(pc, x, y, YELLOW);
        pc.done();

        if x == 0 || x == 320 - SIZE {
            dx = -dx;
        }
        if y == 0 || y == 200 - SIZE {
            dy = -dy;
        }
    }
    pc.set_mode(0x03);
}

/// `track_caller` makes findings name the line that calls this.
#[track_caller]
fn square(pc: &mut Pc, x: i32, y: i32, colour: u8) {
    for row in y..y + SIZE {
        pc.fill(VRAM + (row * 320 + x) as u32, SIZE as usize, colour, Width::Word);
    }
}

fn main() -> ExitCode {
    retrace::run(bounce)
}
