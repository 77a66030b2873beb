//! .EXE files, and files that are no program at all.

use proptest::prelude::*;
use retrace_machine::{Site, Status};
use retrace_x86::{Options, Program};

use crate::support::{finish, from_bytes, load, seeded};

/// An .EXE that exits with a byte of its data segment, which it finds by a relocation.
fn exe() -> Vec<u8> {
    let header: [u16; 16] = [0x5A4D, 65, 1, 1, 2, 0x10, 0xFFFF, 3, 0x100, 0, 0, 1, 0x1C, 0, 1, 1];
    let mut file: Vec<_> = header.iter().flat_map(|word| word.to_le_bytes()).collect();
    file.resize(48, 0xCC);
    // mov ax, 2 / mov ds, ax / mov al, [0] / mov ah, 4Ch / int 21h
    file.extend([0xB8, 2, 0, 0x8E, 0xD8, 0xA0, 0, 0, 0xB4, 0x4C, 0xCD, 0x21, 0, 0, 0, 0, 42]);
    file
}

fn refusal(file: &[u8]) -> String {
    Program::from_bytes("BAD.EXE", file, &Options::default()).err().unwrap().to_string()
}

#[test]
fn an_exe_is_relocated() {
    assert_eq!(finish(&mut from_bytes(&exe())), Status::Exited(42));
}

#[test]
fn a_file_that_cannot_be_loaded_says_why() {
    let changed =
        |at: usize, word: u16| [&exe()[..at], &word.to_le_bytes(), &exe()[at + 2..]].concat();
    for (file, cause) in [
        (vec![], "it is empty"),
        (vec![0x90; 70_000], "too large for a .COM program"),
        (exe()[..20].into(), "before the end of its header"),
        (changed(6, 1000), "before the end of its relocation table"),
        (changed(4, 0), "no room for any code"),
        (changed(10, 0xF000), "KiB of conventional memory"),
    ] {
        assert!(refusal(&file).contains(cause), "{}", refusal(&file));
    }
}

#[test]
fn a_command_line_that_is_too_long_is_refused() {
    let options = Options { arguments: vec!["x".repeat(126)], ..Options::default() };
    assert!(
        Program::from_bytes("A.COM", &[0xC3], &options)
            .err()
            .unwrap()
            .to_string()
            .contains("127 characters")
    );
}

/// Runs whatever loads for a few frames, and sees that its folder is as it was.
fn survives(file: &[u8]) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.com");
    std::fs::write(&path, file).unwrap();
    if Program::load(&path, &Options::default()).is_ok() {
        let mut session = load(&path, &Options::default());
        session.machine_mut().record();
        session.run_frames(3);
        let last =
            session.machine_mut().take_trace().events.last().map_or(Site::Host, |event| event.site);
        assert!(!session.describe(last).name.is_empty());
    }
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
    assert_eq!(std::fs::read(path).unwrap(), file);
}

/// Random values in every register but CS and SS, and then a call of a service.
fn random_call() -> impl Strategy<Value = Vec<u8>> {
    let vector = prop_oneof![4 => Just(0x21), 2 => Just(0x10), 1 => prop::sample::select(vec![0x15, 0x16, 0x1A, 0x27, 0x33]), 1 => any::<u8>()];
    let word = prop_oneof![any::<u16>(), 0..8u16, 0xFFF0..=0xFFFFu16, 0x9FFF..=0xA000u16];
    (vector, 0x0Du8..0x70, prop::array::uniform9(word)).prop_map(|(vector, function, words)| {
        let mut code: Vec<_> =
            words.iter().flat_map(|word| [0x68, *word as u8, (word >> 8) as u8]).collect();
        // pop ds, es, ax, cx, dx, bx, bp, si and di / mov ah / int
        let function =
            if vector == 0x21 { function } else { function % 0x20 * u8::from(vector != 0x33) };
        code.extend([
            0x1F, 0x07, 0x58, 0x59, 0x5A, 0x5B, 0x5D, 0x5E, 0x5F, 0xB4, function, 0xCD, vector,
        ]);
        code
    })
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn random_bytes_do_no_harm(file in prop::collection::vec(any::<u8>(), 0..600)) {
        survives(&file);
    }

    #[test]
    fn random_calls_do_no_harm(calls in prop::collection::vec(random_call(), 1..20)) {
        survives(&calls.concat());
    }

    #[test]
    fn broken_headers_do_no_harm(damage in prop::collection::vec((2..32usize, any::<u8>()), 1..4)) {
        let mut file = exe();
        damage.into_iter().for_each(|(at, byte)| file[at] = byte);
        survives(&file);
    }
}
