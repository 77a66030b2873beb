//! Mistakes in panning and the split screen.

use super::*;

/// Scrolls to each column in turn, with the start address or the panning late by a frame.
fn scroll(pc: &mut Pc, columns: impl Iterator<Item = u16>, late: Option<u16>) {
    pc.set_mode(Mode::Y);
    pc.out_indexed(0x3D4, 0x13, 80);
    for x in columns {
        let set_address = |pc: &mut Pc| pc.out_indexed(0x3D4, 0x0D, (x / 4) as u8);
        pc.wait_display();
        if late != Some(0x3D4) {
            set_address(pc);
        }
        pc.wait_retrace();
        set_address(pc);
        if late == Some(0x3C0) {
            pc.wait_display();
        }
        pc.out_block(0x3C0, &[0x33, 2 * (x & 3) as u8]);
    }
}

#[test]
fn pan_out_of_step() {
    assert_rust_twins("pan-out-of-step", |pc, wrong| scroll(pc, 0..99, wrong.then_some(0x3D4)));
    assert_rust_twins("pan-out-of-step", |pc, wrong| {
        scroll(pc, (0..99).rev(), wrong.then_some(0x3C0))
    });
    assert_rust_twins("pan-out-of-step", |pc, wrong| {
        scroll(pc, (0..99).map(|n| 3 * (n / 2)), wrong.then_some(0x3D4))
    });
    let shake = (0..120).map(|n: u16| n.wrapping_mul(n).wrapping_mul(40_503) >> 13);
    assert_eq!(mistakes(rust(Config::default(), |pc| scroll(pc, shake, None))), []);
}

#[test]
fn pan_odd() {
    let pan = |mode: &str, value: u8| format!("mode {mode}\nin 3DAh\nout 3C0h 33h {value} # cause");
    assert_twins("pan-odd", "@", &pan("13h", 3), &[&pan("13h", 6), &pan("12h", 3)]);
    assert_twins("pan-odd", "@", &pan("13h", 8), &[&pan("3", 8)]);
}

#[test]
fn split_pans() {
    let text = format!(
        "{MODE_Y}\noutw 3D4h 400Ch\n{SPLIT_AT_300}\nin 3DAh\n@\nforever\n{WAIT}\nout 3C0h 33h 2 # cause\n{WAIT}\nout 3C0h 33h 0 # cause\nend"
    );
    assert_twins("split-pans", &text, "", &["out 3C0h 30h 61h", "outw 3D4h 0FF18h"]);
}

#[test]
fn line_compare_bits() {
    let text = format!("{MODE_Y}\noutw 3D4h 400Ch\n{WAIT}\n@");
    let parked_below = "outw 3D4h 0A018h 1F07h 0109h";
    assert_twins(
        "line-compare-bits",
        &text,
        "outw 3D4h 2C18h # cause",
        &[SPLIT_AT_300, parked_below],
    );
    assert_twins(
        "line-compare-bits",
        &text,
        "outw 3D4h 0C718h 0109h # cause",
        &["outw 3D4h 0C718h 0109h 0F07h"],
    );
}
