//! Files by file control block.

use std::fs;

use crate::support::{BUFFER, Calls, Outcome, Registers};

const FAILED: u8 = 0xFF;

impl Calls {
    /// Puts an unopened block in the program. `rest` follows its name.
    fn block(&mut self, name: &str, rest: &[u8]) -> u16 {
        let mut block = [&[0], name.as_bytes(), rest].concat();
        block.resize(37, 0);
        self.text(block)
    }

    fn each(&mut self, functions: &[u8], block: u16) {
        functions.iter().for_each(|&function| self.dos(u16::from(function) << 8, 0, 0, block));
    }
}

fn statuses(outcome: &Outcome) -> Vec<u8> {
    outcome.results.iter().map(|result| result.ax as u8).collect()
}

#[test]
fn a_name_is_parsed_as_the_options_say() {
    let cases: [(&str, u8, &[u8], u8, u16); 7] = [
        ("  file.txt rest", 0, b"\0FILE    TXT", 0, 10),
        (" ; c:a*.b?,x", 1, b"\x03A???????B? ", 1, 10),
        (";x", 0, b"\0           ", 0, 0),
        (".ext", 0x0E, b"\x03OLD     EXT", 0, 4),
        ("stem/x", 0x0E, b"\x03STEM    BAK", 0, 4),
        ("a.b.c", 0, b"\0A       B  ", 0, 3),
        ("z:longfilename.long", 0, b"\x1ALONGFILELON", FAILED, 19),
    ];
    for (text, options, name, status, length) in cases {
        let mut calls = Calls::default();
        let (si, di) = (calls.text(text), calls.text(b"\x03OLD     BAK...."));
        calls
            .int(0x21, Registers { ax: 0x2900 | u16::from(options), si, di, ..Default::default() });
        let outcome = calls.run();
        let result = (outcome.bytes(di, 12), statuses(&outcome)[0], outcome.results[0].si - si);
        assert_eq!(result, (name, status, length), "{text}");
    }
}

#[test]
fn records_are_read_in_turn_and_the_last_is_padded() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("level.dat"), [[1; 128].as_slice(), b"end"].concat()).unwrap();
    let mut calls = Calls::default();
    let (block, missing) = (calls.block("level   dat", &[]), calls.block("MISSING    ", &[]));
    calls.dos(0x1A00, 0, 0, BUFFER);
    calls.each(&[0x0F], missing);
    calls.each(&[0x0F, 0x14, 0x14, 0x14, 0x10], block);
    let outcome = calls.run_in(folder.path());
    assert_eq!(statuses(&outcome)[1..], [FAILED, 0, 0, 3, 1, 0]);
    assert_eq!(outcome.bytes(BUFFER, 128), [b"end".as_slice(), &[0; 125]].concat());
    assert_eq!(outcome.bytes(block + 0x0E, 6), [128, 0, 131, 0, 0, 0]);
    assert_eq!(outcome.notices, [""; 0]);
}

#[test]
fn records_are_written_and_read_at_random() {
    let folder = tempfile::tempdir().unwrap();
    let mut calls = Calls::default();
    let (block, records) =
        (calls.block("SAVE    DAT", &[]), calls.text([[7; 128], [8; 128]].concat()));
    calls.dos(0x1A00, 0, 0, records);
    calls.each(&[0x16, 0x15, 0x24], block);
    calls.dos(0x2800, 0, 2, block);
    calls.each(&[0x22, 0x21], block); // These leave the random record where it is.
    calls.dos(0x2700, 0, 5, block);
    calls.each(&[0x10], block);
    let outcome = calls.run_with(folder.path(), true, |session| session);
    assert_eq!(statuses(&outcome)[1..], [0, 0, 0, 0, 0, 0, 1, 0]);
    assert_eq!([4, 7].map(|call| outcome.results[call].cx), [2, 1]);
    let saved = fs::read(folder.path().join("SAVE.DAT")).unwrap();
    assert_eq!(saved, [7, 7, 8, 7].map(|byte| [byte; 128]).concat());
}

#[test]
fn wildcards_find_rename_and_delete() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["a.txt", "b.txt", "c.dat"] {
        fs::write(folder.path().join(name), name).unwrap();
    }
    let mut calls = Calls::default();
    let rename = calls.block("????????TXT", b"\0\0\0\0\0????????BAK");
    let (backups, data) = (calls.block("????????BAK", &[]), calls.block("*       DAT", &[]));
    calls.dos(0x1A00, 0, 0, BUFFER);
    calls.each(&[0x17, 0x17], rename);
    calls.each(&[0x11, 0x12, 0x12], backups);
    calls.each(&[0x23, 0x13, 0x13], data);
    let outcome = calls.run_in(folder.path());
    assert_eq!(statuses(&outcome)[1..], [0, FAILED, 0, 0, FAILED, 0, 0, FAILED]);
    assert_eq!(outcome.text(BUFFER), b"\x03B       BAK\x20");
    assert_eq!(outcome.bytes(BUFFER + 0x1D, 4), [5, 0, 0, 0]);
    assert_eq!(outcome.bytes(data + 0x21, 3), [1, 0, 0]);
    assert!(folder.path().join("a.txt").exists() && folder.path().join("c.dat").exists());
}

#[test]
fn a_block_names_no_directory() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("d")).unwrap();
    let mut calls = Calls::default();
    for name in ["D\\X        ", "../X       ", "..         ", "           "] {
        let block = calls.block(name, &[]);
        calls.each(&[0x16], block);
    }
    assert_eq!(statuses(&calls.run_in(folder.path())), [FAILED; 4]);
}
