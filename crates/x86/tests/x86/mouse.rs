//! INT 33h, and the pointer that it draws.

use retrace_machine::{Input, Key};

use crate::support::{Calls, Registers};

impl Calls {
    fn video(&mut self, ax: u16, cx: u16, dx: u16) {
        self.int(0x10, Registers { ax, cx, dx, ..Registers::default() });
    }

    fn mouse(&mut self, ax: u16, cx: u16, dx: u16) {
        self.int(0x33, Registers { ax, cx, dx, ..Registers::default() });
    }

    /// Reads a pixel, and gives the number of the call.
    fn pixel(&mut self, x: u16, y: u16) -> usize {
        self.video(0x0D00, x, y);
        self.count - 1
    }
}

#[test]
fn the_pointer_covers_the_picture_and_gives_it_back() {
    for (mode, scale, white) in [(0x13, 2, 15), (0x0D, 2, 15), (0x12, 1, 15), (6, 1, 1)] {
        let mut calls = Calls::default();
        calls.video(mode, 0, 0);
        // The arrow's edge, its inside, and a pixel beside it.
        let pixels = [(101, 55), (103, 55), (112, 55)];
        pixels.iter().for_each(|&(x, y)| calls.video(0x0C01, x, y));
        calls.mouse(4, 101 * scale, 50);
        let looks = [1, 2, 2, 1, 1, 0].map(|function| {
            calls.mouse(function, 0, 0);
            pixels.map(|(x, y)| calls.pixel(x, y))
        });
        let results = calls.run().results;
        let (shown, hidden) = ([0, white, 1], [1, 1, 1]);
        assert_eq!(
            looks.map(|look| look.map(|call| results[call].ax as u8)),
            [shown, hidden, hidden, hidden, shown, hidden],
            "mode {mode:X}"
        );
    }
}

#[test]
fn a_shape_is_placed_by_its_hot_spot_and_clipped() {
    let mut calls = Calls::default();
    calls.video(0x13, 0, 0);
    calls.video(0x0C04, 0, 0);
    let inverts_all = calls.text([0xFF; 64]);
    calls.int(0x33, Registers { ax: 9, bx: 14, cx: 15, dx: inverts_all, ..Registers::default() });
    calls.mouse(4, 0, 0);
    calls.mouse(1, 0, 0);
    let looks = [(0, 0), (1, 0), (2, 0), (0, 1), (319, 0)].map(|(x, y)| calls.pixel(x, y));
    let results = calls.run().results;
    assert_eq!(looks.map(|call| results[call].ax as u8), [4 ^ 15, 15, 0, 0, 0]);
}

#[test]
fn in_text_the_pointer_is_a_cell_of_inverted_colours() {
    let mut calls = Calls::default();
    calls.mouse(4, 7, 7);
    calls.mouse(1, 0, 0);
    calls.video(0x0800, 0, 0);
    calls.mouse(0x0A, 0xFF00, b'*'.into());
    calls.video(0x0800, 0, 0);
    calls.int(0x33, Registers { ax: 0x10, si: 80, di: 80, ..Registers::default() });
    calls.video(0x0800, 0, 0);
    let results = calls.run().results;
    assert_eq!([2, 4, 6].map(|call| results[call].ax), [0x7020, 0x072A, 0x0720]);
}

#[test]
fn the_pointer_follows_the_mouse_while_the_program_waits() {
    let mut calls = Calls::default();
    calls.video(0x12, 0, 0);
    calls.mouse(4, 100, 100);
    calls.mouse(1, 0, 0);
    calls.int(0x16, Registers::default());
    let looks = [102, 142].map(|x| calls.pixel(x, 105));
    let outcome = calls.run_with(tempfile::tempdir().unwrap().path(), false, |mut session| {
        for input in [Input::MouseMove { dx: 40, dy: 0 }, Input::KeyDown(Key::ENTER)] {
            session.run_frames(10);
            session.machine_mut().input(input);
        }
        session
    });
    assert_eq!(looks.map(|call| outcome.results[call].ax as u8), [0, 15]);
}

#[test]
fn a_mode_set_gives_the_mouse_the_whole_screen_in_whole_pixels() {
    let corners =
        [(0x12, 639, 479), (0x10, 639, 349), (0x13, 638, 199), (3, 632, 192), (1, 624, 192)];
    for (mode, x, y) in corners {
        let mut calls = Calls::default();
        calls.mouse(0, 0, 0);
        calls.video(mode, 0, 0);
        calls.mouse(4, 1000, 1000);
        calls.mouse(3, 0, 0);
        let place = calls.run().results[3];
        assert_eq!((place.cx, place.dx), (x, y), "mode {mode:X}");
    }
}
