//! INT 10h AH=13h, which is served a slice at a time.

use retrace_machine::Status;

use crate::support::{finish, from_bytes};

/// Writes `count` characters from the end of the program at row 2, column 70, with AL = `mode`, then
/// exits with the cursor's row.
fn writer(mode: u8, count: u16, text: &[u8]) -> Vec<u8> {
    let [low, high] = count.to_le_bytes();
    let set_up = [0xB8, mode, 0x13, 0xBB, 7, 0, 0xB9, low, high, 0xBA, 70, 2, 0xBD, 0x1B, 0x01];
    let write_and_exit = [0xCD, 0x10, 0xB4, 0x03, 0xCD, 0x10, 0x88, 0xF0, 0xB4, 0x4C, 0xCD, 0x21];
    [&set_up[..], &write_and_exit, text].concat()
}

#[test]
fn a_string_is_written_whole_and_moves_the_cursor_only_if_asked() {
    let text: Vec<u8> = (b'A'..).take(50).collect();
    let coloured: Vec<u8> = text.iter().flat_map(|&character| [character, 0x1E]).collect();
    for (mode, bytes, row) in [(0, &text, 0), (1, &text, 3), (3, &coloured, 3)] {
        let mut session = from_bytes(&writer(mode, 50, bytes));
        assert_eq!(finish(&mut session), Status::Exited(row));
        let shown = (0..50).map(|n| session.machine().card().peek(0xB_8000 + 2 * (230 + n)));
        assert_eq!(shown.collect::<Vec<u8>>(), text);
    }
}

#[test]
fn frames_end_during_a_string_of_endless_scrolls() {
    let mut session = from_bytes(&writer(1, 30_000, &[b'\n'; 30_000]));
    session.machine_mut().record();
    session.run_frames(3);
    assert!(session.machine_mut().take_trace().events.len() < 10_000);
}
