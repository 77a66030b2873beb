//! TWEAK's files, bus scripts and palettes.

use std::path::Path;

use retrace_inspector::files::{self, TweakError};
use retrace_machine::Edit;
use retrace_vga::{Card, Register, reg};

use crate::guests::*;

fn card_of(script: &str) -> Card {
    paused(script, 12).run().unwrap().cursor().card().clone()
}

fn read(bytes: &[u8]) -> Result<Vec<(Register, u8)>, TweakError> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    files::read_tweak(file.path())
}

#[test]
fn a_saved_tweak_file_turns_one_mode_into_another() {
    let (mut inspector, wanted) = (paused("mode 13h", 10), card_of("mode 12h"));
    let registers = read(&files::tweak_file(wanted.registers())).unwrap();
    inspector.edit(registers.into_iter().map(|(register, value)| Edit::Register(register, value)));
    let card = inspector.run().unwrap().cursor().card();
    assert_eq!(files::tweak_file(card.registers()), files::tweak_file(wanted.registers()));
    assert_eq!((picture(&inspector).width, picture(&inspector).height), (640, 480));
}

#[test]
fn tweak_records_are_port_index_and_value() {
    let bytes = [0xC2, 3, 7, 0xE3, 0xD4, 3, 0x13, 40, 0xB4, 3, 9, 1, 0xC0, 3, 0x10, 0x41, 0x1A];
    let expected = [
        (reg::MISC_OUTPUT, 0xE3),
        (reg::OFFSET, 40),
        (reg::MAXIMUM_SCAN_LINE, 1),
        (reg::ATTRIBUTE_MODE, 0x41),
    ];
    assert_eq!(read(&bytes).unwrap(), expected);
    for wrong_size in [&[][..], &bytes[..6], &bytes[..4].repeat(1025)] {
        assert!(matches!(read(wrong_size), Err(TweakError::Size)));
    }
    let error = read(&[0xC2, 3, 0, 0xE3, 0xD4, 3, 0x33, 0]).unwrap_err();
    assert!(error.to_string().starts_with("byte 4: port 3D4h, index 33h is not"));
}

#[test]
fn an_exported_script_gives_the_same_registers_and_palette() {
    for mode in [0, 3, 4, 7, 0xD, 0xF, 0x12, 0x13] {
        let card = card_of(&format!("mode {mode}\nout 3C8h 200\nout 3C9h 1 2 3\noutw 3C4h 0x0502"));
        let again = card_of(&files::bus_script(&card));
        assert_eq!(again.registers(), card.registers(), "mode {mode:X}");
        assert_eq!(again.dac().entries, card.dac().entries);
        assert!(again.indices().picture_on());
    }
}

#[test]
fn a_palette_takes_its_format_from_its_name() {
    let card = card_of("mode 13h");
    let [jasc, gimp] =
        ["a.pal", "A.GPL"].map(|name| files::palette_file(card.dac(), Path::new(name)));
    assert!(jasc.starts_with("JASC-PAL\r\n0100\r\n256\r\n0 0 0\r\n0 0 170\r\n"));
    assert!(gimp.starts_with("GIMP Palette\n") && gimp.contains("#\n0 0 0\n0 0 170\n"));
    assert_eq!((jasc.lines().count(), gimp.lines().count()), (259, 260));
}
