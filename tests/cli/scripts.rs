//! Naming a guest, its options, and what is said when either is wrong.

use crate::support::{Desk, Picture};

#[test]
fn a_bad_script_gets_its_place_cause_and_remedy() {
    let desk = Desk::new().with("wide.vga", "mode 13h\r\nout 3C4h 0F02h\r\n");
    desk.run("run --headless wide.vga").exits(2).saying(&[
        "wide.vga:2:10",
        "too big for `out`",
        "out 3C4h 0F02h",
        "use `outw`",
    ]);
}

#[test]
fn an_unmet_expectation_is_status_1() {
    let desk = Desk::new().with("a.vga", "mode 13h\npoke A000:0 1 2\npeek A000:0 = 1 3");
    desk.run("run --headless a.vga").exits(1).saying(&[
        "a.vga:3",
        "A0001h read 02h",
        "expects 03h",
    ]);
}

#[test]
fn a_comment_in_a_dos_code_page_does_no_harm() {
    let desk = Desk::new().with("A.VGA", b"; \xC9\xCD\xBB\r\nMODE 13H\r\nPOKE $A0000,15\r\n\x1A");
    desk.run("render A.VGA --frames 3 --out x.png").exits(0);
    assert_eq!(Picture::read(&desk.path("x.png")).at(0, 0), [255; 3]);
}

#[test]
fn a_guest_that_is_not_there_is_explained() {
    let desk = Desk::new().with("notes.txt", "");
    desk.run("run --headless gone.vga").exits(2).saying(&["cannot read gone.vga"]);
    desk.run("run --headless nonesuch").exits(2).saying(&["no demo or file called `nonesuch`"]);
    desk.run("run --headless notes.txt").exits(2).saying(&["notes.txt", ".vga, .com, .exe"]);
    desk.run("run --headless .").exits(2).saying(&["is a folder"]);
}

#[test]
fn an_option_that_cannot_apply_is_refused() {
    let desk = Desk::new().with("a.vga", "");
    desk.run("run --headless a.vga --set seed=1").exits(2).saying(&["`--set` is only for demos"]);
    desk.run("run --headless a.vga --write").exits(2).saying(&["only for DOS programs"]);
    desk.run("run --headless a.vga --machine all").exits(2).saying(&["only `check`"]);
    desk.run("run --headless a.vga --keys 3:Entre").exits(2).saying(&["no key is called `Entre`"]);
    desk.run("run --headless a.vga --mhz 0").exits(2).saying(&["--mhz"]);
}

#[test]
fn keys_arrive_at_their_frame() {
    let desk = Desk::new().with("a.vga", "until 64h 1 1\nin 60h = 1Ch\nmode 13h");
    for (frames, width) in [(5, 720), (7, 640)] {
        desk.run(&format!("render a.vga --keys 5:enter --frames {frames} --out x.png")).exits(0);
        assert_eq!(Picture::read(&desk.path("x.png")).width, width);
    }
}

#[test]
fn a_faster_machine_gets_further_in_a_frame() {
    let desk = Desk::new()
        .with("a.vga", "mode 13h\nuntil 3DAh 8 8\nuntil 3DAh 1 0\nfill A000:0 64000 15\nmode 3");
    let width = |machine: &str| {
        desk.run(&format!("render a.vga --machine {machine} --frames 12 --out x.png")).exits(0);
        Picture::read(&desk.path("x.png")).width
    };
    assert_eq!((width("286"), width("486")), (640, 720));
}

#[test]
fn a_name_as_dos_would_take_it_gets_the_file_suggested() {
    let desk = Desk::new().with("Bars.vga", "").with("bars.txt", "");
    for name in ["bars", "bars.txt", "BARS.EXE"] {
        desk.run(&format!("check {name}")).exits(2).saying(&["try Bars.vga"]);
    }
}
