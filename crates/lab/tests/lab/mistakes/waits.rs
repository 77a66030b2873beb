//! Mistakes in waiting for the beam.

use super::*;

#[test]
fn retrace_level_wait() {
    let text = "mode 13h\nforever\n@\npoke A000:0000 1\nend";
    let resets_flip_flop = format!("{WAIT}\nin 3DAh\nout 3C0h 31h 0");
    let waits_for_the_end = "until 3DAh 8 8\nuntil 3DAh 8 0";
    assert_twins(
        "retrace-level-wait",
        text,
        "until 3DAh 8 8 # cause",
        &[WAIT, &resets_flip_flop, waits_for_the_end],
    );
}

#[test]
fn wrong_status_bit() {
    let text = "mode 13h\nforever\n@\nfill A000:0000 4000 1\nend";
    let counts_lines = "repeat 9\nuntil 3DAh 1 0\nuntil 3DAh 1 1\nend";
    let trails_the_beam = format!("{WAIT}\nuntil 3DAh 1 0\nuntil 3DAh 1 1");
    assert_twins(
        "wrong-status-bit",
        text,
        "until 3DAh 1 0\nuntil 3DAh 1 1 # cause",
        &[WAIT, counts_lines, &trails_the_beam],
    );
}

#[test]
fn missed_retrace() {
    assert_rust_twins("missed-retrace", |pc, wrong| {
        pc.on_timer(19, move |pc| pc.spend(if wrong { 330_000 } else { 1_000 }));
        pc.wait_until(0x3DA, 8, 8);
        for _ in 0..12 {
            pc.wait_retrace();
        }
    });
}

#[test]
fn frame_overrun() {
    let text = format!("mode 13h\nforever\nrepeat 20\n{WAIT} # cause\nend\n@\nend");
    let work = |millis: u32| format!("repeat {millis}\nfill A000:0000 2100 1\nend");
    let loads_a_level = work(200);
    assert_twins("frame-overrun", &text, &work(18), &[&work(10), &loads_a_level]);
}
