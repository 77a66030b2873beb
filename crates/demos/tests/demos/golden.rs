//! One frame of every variant, held to the hash in `golden/GROUP.txt`.
//!
//! After a change that is meant to show, look at the frames that the failure names, then run with
//! `RETRACE_BLESS=GROUP` to write that group's file again.

use std::path::Path;
use std::{env, fs};

use retrace_demos::{Entry, Setup, entries};
use retrace_dos::Session;

/// The frames run for a variant that has no line yet. A line may give another number.
const FRAMES: u64 = 150;

/// FNV-1a, which unlike the standard library's hash is the same in every release.
fn hash(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0xCBF2_9CE4_8422_2325, |hash, &byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3)
    })
}

fn line_for(entry: Entry, recorded: &str) -> String {
    let name = entry.name();
    let known = recorded.lines().find_map(|line| line.strip_prefix(&format!("{name} ")));
    let frames = known.and_then(|rest| rest.split(' ').next()?.parse().ok()).unwrap_or(FRAMES);
    let mut session =
        Session::new(entry.config(), Box::new(entry.start(&Setup::default()).unwrap()));
    let frame = session.run_frames(frames);
    format!("{name} {frames} {}x{} {:016x}", frame.width, frame.height, hash(frame.rgba()))
}

fn check(group: &str, heading: &str) {
    let path =
        Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/demos/golden/{group}.txt"));
    let recorded = fs::read_to_string(&path).unwrap();
    let in_group = entries().filter(|entry| entry.group == heading);
    let lines: Vec<String> = in_group.map(|entry| line_for(entry, &recorded)).collect();
    assert!(!lines.is_empty(), "no demo stands under {heading}");
    if env::var("RETRACE_BLESS").is_ok_and(|blessed| blessed == group) {
        return fs::write(path, lines.join("\n") + "\n").unwrap();
    }
    let changed: Vec<_> =
        lines.iter().filter(|&line| !recorded.lines().any(|old| old == line)).collect();
    assert!(changed.is_empty(), "look at each with `retrace render NAME --frames N`: {changed:#?}");
    assert_eq!(lines.len(), recorded.lines().count(), "{group}.txt has a line for no variant");
}

#[test]
fn beam() {
    check("beam", "The beam");
}

#[test]
fn flat() {
    check("flat", "2D");
}

#[test]
fn solid() {
    check("solid", "3D");
}

#[test]
fn intro() {
    check("intro", "Scenes");
}
