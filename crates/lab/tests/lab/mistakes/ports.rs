//! Mistakes in the ports' protocols.

use super::*;

#[test]
fn dac_8bit() {
    assert_twins(
        "dac-8bit",
        "mode 13h\nout 3C8h 1\n@",
        "out 3C9h 64 0 0 # cause",
        &["out 3C9h 63 0 0"],
    );
}

#[test]
fn dac_partial() {
    let reads_red = "out 3C7h 1\nin 3C9h";
    assert_twins(
        "dac-partial",
        "mode 13h\nout 3C8h 1\n@\nout 3C8h 2",
        "out 3C9h 1 2 # cause",
        &["out 3C9h 1 2 3", reads_red],
    );
}

#[test]
fn attr_flipflop() {
    let text = "mode 12h\nin 3DAh\nout 3C0h 20h\n@\nout 3C0h 31h # cause\nout 3C0h 21h";
    assert_twins("attr-flipflop", text, "", &["in 3DAh"]);
    let text = "mode 12h\nin 3DAh\nrepeat 2\nout 3C0h 31h # cause\nout 3C0h 22h\nout 3C0h 32h # cause\n@\nend";
    assert_twins("attr-flipflop", text, "in 3C1h", &["in 3C1h\nin 3DAh"]);
}

#[test]
fn attr_screen_off() {
    let text = "mode 12h\nin 3DAh\n@\nfill A000:0000 38400 1";
    let on_purpose = "out 3C0h 0";
    assert_twins(
        "attr-screen-off",
        text,
        "out 3C0h 1 4 # cause",
        &["out 3C0h 1 4\ndelay 200000\nout 3C0h 20h", on_purpose],
    );
}

#[test]
fn crtc_locked() {
    let line_compare_bit = "outw 3D4h 1007h";
    assert_twins(
        "crtc-locked",
        "mode 13h\n@",
        "outw 3D4h 0C006h # cause",
        &["outw 3D4h 0E11h 0C006h", "outw 3D4h 0BF06h", line_compare_bit],
    );
}

#[test]
fn clock_without_reset() {
    let proper = "outw 3C4h 0100h\nout 3C2h 67h\noutw 3C4h 0300h";
    assert_twins(
        "clock-without-reset",
        "mode 13h\n@\nmode 3",
        "out 3C2h 67h # cause",
        &[proper, "out 3C2h 0E3h"],
    );
}
