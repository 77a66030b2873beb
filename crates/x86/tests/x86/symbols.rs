//! What is said of a site.

use std::fs;
use std::path::Path;

use retrace_machine::{Action, SiteInfo};
use retrace_x86::Options;

use crate::support::load;

/// `bar.com`'s last write to the card, with these files beside it.
fn site_with(files: &[(&str, String)]) -> SiteInfo {
    let folder = tempfile::tempdir().unwrap();
    fs::copy(bar("com"), folder.path().join("bar.com")).unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    let mut session = load(&folder.path().join("bar.com"), &Options::default());
    session.machine_mut().record();
    session.run_frames(10);
    let events = session.machine_mut().take_trace().events;
    session.describe(
        events.iter().rfind(|event| matches!(event.action, Action::Transfer(_))).unwrap().site,
    )
}

fn bar(extension: &str) -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../roms/programs/bar").with_extension(extension)
}

/// The detail of the site, with the program's segment left out.
fn detail(files: &[(&str, String)]) -> String {
    let site = site_with(files);
    site.detail.unwrap().replace(&site.name[..5], "")
}

#[test]
fn a_site_has_its_disassembly_and_its_caller() {
    let site = site_with(&[]);
    let lines: Vec<_> = site.listing.iter().map(|line| (&*line.text, line.is_site)).collect();
    assert_eq!(
        lines[1..5],
        [
            ("mov ax, 2C2Ch", false),
            ("mov cx, 10h", false),
            ("rep stosw", true),
            ("add di, 11Ch", false)
        ]
    );
    assert_eq!(detail(&[]), "called from 0137");
}

#[test]
fn a_listing_gives_labels_and_lines_however_it_was_saved() {
    let listing = fs::read_to_string(bar("lst")).unwrap();
    let expected =
        "in move_bar+12h, line 38: rep stosw; called from 0137, in main+8h, line 20: call move_bar";
    for text in [
        listing.clone(),
        listing.replace('\n', "\r\n"),
        format!("\u{FEFF}\n{listing}\x1A"),
        listing.replace("        ", "\t"),
    ] {
        assert_eq!(detail(&[("BAR.LST", text)]), expected);
    }
}

#[test]
fn a_listing_that_is_out_of_date_gives_no_line() {
    let listing = fs::read_to_string(bar("lst")).unwrap().replace("F3AB", "F3AA");
    assert!(detail(&[("bar.lst", listing)]).starts_with("in move_bar+12h; called"));
}

#[test]
fn a_linker_map_gives_symbols_and_lines() {
    let map = "  Address         Publics by Value\r\n\r\n 0000:0000  Abs  NOTHING\r\n 0000:012F  idle  _main\r\n 0000:0145       _draw\r\n\r\n\
               Line numbers for bar.obj(SRC\\BAR.C) segment _TEXT\r\n\r\n     1 0000:0137     2 0000:0151     3 0000:0159\r\n";
    let files = [("bar.map", map.into()), ("bar.c", "draw();\r\n\tfill(row);\r\n".into())];
    assert_eq!(
        detail(&files),
        "in _draw+12h, BAR.C:2: fill(row);; called from 0137, in _main+8h, BAR.C:1: draw();"
    );
}

#[test]
fn a_nasm_map_gives_symbols() {
    let map =
        "Real              Virtual           Name\n             145               145  move_bar\n";
    assert_eq!(detail(&[("bar.map", map.into())]), "in move_bar+12h; called from 0137");
}
