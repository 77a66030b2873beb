//! `retrace trace`.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::support::Desk;

const SCRIPT: &str = "\
mode 12h
forever
  until 3DAh 8 0
  until 3DAh 8 8
  outw 3C4h 0502h
  fill A000:0100 10 7
  out 3C8h 4
  out 3C9h 1 2 67
  outw 3D4h 0000h
  peek A000:0100
end";

fn lines(arguments: &str) -> Vec<Value> {
    let outcome =
        Desk::new().with("a.vga", SCRIPT).run(&format!("trace a.vga --json {arguments}")).exits(0);
    outcome.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn each_access_has_its_meaning() {
    Desk::new().with("a.vga", SCRIPT).run("trace a.vga --frames 5..6").exits(0).printing(&[
        "for vertical retrace to begin",
        "Map Mask = planes 0, 2",
        "offset 0100h, planes 0, 2",
        "DAC 4 = 1, 2, 3, the top two bits dropped",
        "ignored while CRTC 11h protects it",
        "plane 0; loads the latches",
    ]);
}

#[test]
fn each_access_has_its_time_and_the_beams_place() {
    let lines = lines("--frames 5..8 --site a.vga:5");
    let column =
        |key: &str| lines.iter().map(|line| line[key].as_u64().unwrap()).collect::<Vec<_>>();
    assert_eq!(
        (column("frame"), column("scanline"), column("value")),
        (vec![5, 6, 7], vec![490; 3], vec![0x502; 3])
    );
    assert!((column("time")[1] - column("time")[0]).abs_diff(16_683_217) < 1100);
}

#[test]
fn frames_are_the_same_whichever_range_they_are_in() {
    assert_eq!(
        lines("--frames 8"),
        [lines("--frames 0..3"), lines("--frames 3-4"), lines("--frames 5..=7")].concat()
    );
}

#[test]
fn a_long_trace_is_whole_and_in_order() {
    let lines = lines("--frames 5..300 --site a.vga:5");
    assert!(lines.iter().map(|line| line["frame"].as_u64().unwrap()).eq(5..300));
}

#[test]
fn a_failure_comes_after_the_accesses_that_led_to_it() {
    let desk = Desk::new().with("a.vga", "delay 900000\nout 3C8h 9\nin 3CCh = 0");
    let outcome = desk.run("trace a.vga --frames 0..").exits(1);
    outcome.printing(&["write the DAC from entry 9"]).saying(&["a.vga:3"]);
}

#[test]
fn filters_pick_accesses() {
    let count = |filter: &str| lines(&format!("--frames 5..6 {filter}")).len();
    assert_eq!(count("--port 3c8h-0x3C9"), 4);
    assert_eq!(count("--port 3C5"), 1, "the high byte of a word");
    assert_eq!(count("--kind write,read"), 2);
    assert_eq!(count("--kind write --expand"), 10);
    assert_eq!(count("--address A0109"), 1);
    assert_eq!(count("--address A010A..B0000"), 0);
    assert_eq!(count("--scanlines 1..490 --kind out"), 0);
    assert_eq!(count("--site A.VGA"), count(""));
    Desk::new().run("trace a.vga --frames 3..3").exits(2).saying(&["empty"]);
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let desk = Desk::new().with("a.vga", SCRIPT);
    let mut command = Command::new(env!("CARGO_BIN_EXE_retrace"));
    command.arg("trace").arg(desk.path("a.vga")).args(["--frames", "0.."]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    assert!(
        BufReader::new(child.stdout.take().unwrap())
            .lines()
            .next()
            .unwrap()
            .unwrap()
            .contains("meaning")
    );
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));
}
