//! Drive C.

use std::fs;
use std::path::Path;

use crate::support::{BUFFER, Calls, Registers};

/// The first handle that is free.
const HANDLE: u16 = 5;

fn names(folder: &Path) -> Vec<String> {
    let mut names: Vec<_> = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

fn read(folder: &Path, name: &str) -> Result<Vec<u8>, u16> {
    let mut calls = Calls::default();
    calls.on_path(0x3D00, name);
    calls.dos(0x3F00, HANDLE, 100, BUFFER);
    let outcome = calls.run_in(folder);
    outcome.results[0].result().map(|_| outcome.text(BUFFER).into())
}

#[test]
fn names_match_as_dos_would_match_them() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("Art")).unwrap();
    for name in [
        "Art/Title.pcx",
        "longname.dat",
        "background.lbm",
        "picture001.pcx",
        "picture002.pcx",
        "readme",
    ] {
        fs::write(folder.path().join(name), name).unwrap();
    }
    for (name, file) in [
        ("art\\TITLE.PCX", "Art/Title.pcx"),
        ("c:/ART/../art/./title.pcx", "Art/Title.pcx"),
        ("LongNameIndeed.data", "longname.dat"),
        ("BACKGROU.LBM", "background.lbm"),
        ("PICTURE002.PCX", "picture002.pcx"),
        ("README.", "readme"),
    ] {
        assert_eq!(read(folder.path(), name), Ok(file.into()), "{name}");
    }
    for (name, error) in [
        ("PICTURE0.PCX", 2),
        ("picture003.pcx", 2),
        ("none\\title.pcx", 3),
        ("A:readme", 3),
        ("art", 5),
    ] {
        assert_eq!(read(folder.path(), name), Err(error), "{name}");
    }
}

/// Changes one file, deletes one, makes a directory and a file in it, renames that, and reads it back.
fn changes() -> Calls {
    let mut calls = Calls::default();
    let text = calls.text("NEW");
    calls.on_path(0x3D02, "old.txt");
    calls.dos(0x4202, HANDLE, 0xFFFF, 0xFFFF);
    calls.dos(0x4000, HANDLE, 3, text);
    calls.dos(0x3E00, HANDLE, 0, 0);
    calls.on_path(0x4100, "GONE.TXT");
    calls.on_path(0x3900, "saves");
    calls.on_path(0x3B00, "saves");
    calls.on_path(0x3C00, "draft");
    calls.dos(0x4000, HANDLE, 3, text);
    calls.dos(0x3E00, HANDLE, 0, 0);
    let (dx, di) = (calls.text("draft"), calls.text("game.sav"));
    calls.int(0x21, Registers { ax: 0x5600, dx, di, ..Registers::default() });
    calls.on_path(0x3D00, "\\saves\\game.sav");
    calls.dos(0x3F00, HANDLE, 100, BUFFER);
    calls.on_path(0x3D00, "..\\gone.txt");
    calls
}

fn run_changes(write: bool) -> (tempfile::TempDir, Vec<String>) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("Old.txt"), "old!").unwrap();
    fs::write(folder.path().join("gone.txt"), "").unwrap();
    let outcome = changes().run_with(folder.path(), write, |session| session);
    assert_eq!(outcome.errors(), [&[None; 13][..], &[Some(2)]].concat());
    assert_eq!(outcome.text(BUFFER), b"NEW");
    (folder, outcome.notices)
}

#[test]
fn changes_stay_in_memory() {
    let (folder, notices) = run_changes(false);
    assert_eq!(names(folder.path()), ["Old.txt", "calls.com", "gone.txt"]);
    assert_eq!(fs::read(folder.path().join("Old.txt")).unwrap(), b"old!");
    assert!(notices[0].contains("--write"));
}

#[test]
fn changes_reach_the_folder_when_that_is_asked_for() {
    let (folder, notices) = run_changes(true);
    assert_eq!(names(folder.path()), ["Old.txt", "SAVES", "calls.com"]);
    assert_eq!(names(&folder.path().join("SAVES")), ["GAME.SAV"]);
    assert_eq!(fs::read(folder.path().join("Old.txt")).unwrap(), b"oldNEW");
    assert_eq!(notices, [""; 0]);
}

#[test]
fn nothing_outside_the_folder_can_be_reached() {
    let outside = tempfile::tempdir().unwrap();
    let (folder, other) = (outside.path().join("game"), outside.path().join("other"));
    fs::create_dir(&folder).unwrap();
    fs::write(&other, "untouched").unwrap();
    #[cfg(unix)]
    for (target, link) in [
        (other.as_path(), "absolute"),
        (Path::new("../other"), "relative"),
        (Path::new(".."), "up"),
    ] {
        std::os::unix::fs::symlink(target, folder.join(link)).unwrap();
    }
    for name in [
        "..\\other",
        "\\..\\other",
        "C:../other",
        other.to_str().unwrap(),
        "absolute",
        "relative",
        "up\\other",
    ] {
        assert!(read(&folder, name).is_err(), "{name}");
        let mut calls = Calls::default();
        calls.on_path(0x3C00, name);
        calls.dos(0x4000, HANDLE, 4, 0x100);
        calls.dos(0x3E00, HANDLE, 0, 0);
        calls.on_path(0x4100, name);
        calls.run_with(&folder, true, |session| session);
        assert_eq!(fs::read(&other).unwrap(), b"untouched", "{name}");
    }
    assert_eq!(names(outside.path()), ["game", "other"]);
}

#[test]
fn a_search_finds_files_in_order() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["b.pcx", "a.PCX", "c.txt"] {
        fs::write(folder.path().join(name), name).unwrap();
    }
    let mut calls = Calls::default();
    calls.dos(0x1A00, 0, 0, BUFFER);
    calls.on_path(0x4E00, "*.pcx");
    calls.dos(0x4F00, 0, 0, 0);
    calls.dos(0x4F00, 0, 0, 0);
    let outcome = calls.run_in(folder.path());
    assert_eq!(outcome.errors(), [None, None, None, Some(18)]);
    assert_eq!(
        (outcome.text(BUFFER + 0x1A), outcome.text(BUFFER + 0x1E)),
        (&[5][..], &b"B.PCX"[..])
    );
}

#[test]
fn the_disk_fills_before_the_host_does() {
    let mut calls = Calls::default();
    calls.on_path(0x3C00, "huge");
    calls.dos(0x4200, HANDLE, 0xF000, 0);
    calls.dos(0x4000, HANDLE, 1, 0);
    assert_eq!(calls.run().results[2].result(), Ok(0));
}
