//! The BIOS and DOS, apart from files.

use retrace_machine::{Input, Key, Status};
use retrace_x86::Options;

use crate::support::{BUFFER, Calls, Registers, finish, load, program};

#[test]
fn memory_is_given_out_and_taken_back() {
    let mut calls = Calls::default();
    calls.dos(0x4800, 1, 0, 0); // The program has it all,
    calls.dos(0x4A00, 0x1000, 0, 0); // until it shrinks.
    calls.dos(0x4800, 0xFFFF, 0, 0);
    calls.dos(0x4800, 0x100, 0, 0);
    calls.dos(0x4800, 0x100, 0, 0);
    calls.dos(0x4A00, 0x2000, 0, 0); // Now it is hemmed in.
    let outcome = calls.run();
    assert_eq!(outcome.errors(), [Some(8), None, Some(8), None, None, Some(8)]);
    let [_, _, largest, first, second, grown] = outcome.results[..] else { panic!() };
    assert_eq!(first.ax + largest.bx, 0xA000);
    assert_eq!((second.ax, grown.bx), (first.ax + 0x101, 0x1000));
}

#[test]
fn the_clock_starts_at_the_same_moment_every_time() {
    let mut calls = Calls::default();
    calls.dos(0x2A00, 0, 0, 0);
    calls.dos(0x2C00, 0, 0, 0);
    calls.int(0x15, Registers { ax: 0x8600, cx: 16, dx: 0, ..Registers::default() }); // 1.05 s
    calls.int(0x1A, Registers { ax: 0x0200, ..Registers::default() });
    let [date, time, _, later] = calls.run().results[..] else { panic!() };
    assert_eq!((date.cx, date.dx), (1993, 0x0101));
    assert_eq!((time.cx, time.dx >> 8), (12 << 8, 0));
    assert_eq!((later.cx, later.dx), (0x1200, 0x0100));
}

#[test]
fn a_line_is_typed_and_edited() {
    let mut calls = Calls::default();
    calls.dos(0x3F00, 0, 80, BUFFER);
    calls.dos(0x0800, 0, 0, 0);
    calls.dos(0x0800, 0, 0, 0);
    let outcome = calls.run_with(tempfile::tempdir().unwrap().path(), false, |mut session| {
        for key in [Key::DIGIT_1, Key::DIGIT_1, Key::BACKSPACE, Key::ENTER, Key::UP] {
            session.machine_mut().input(Input::KeyDown(key));
            session.machine_mut().input(Input::KeyUp(key));
        }
        session
    });
    assert_eq!(outcome.text(BUFFER), b"1\r\n");
    assert_eq!(outcome.output, b"11\x08 \x08\r\n");
    assert_eq!(
        outcome.results.iter().map(|result| result.ax as u8).collect::<Vec<_>>(),
        [3, 0, 0x48]
    );
}

#[test]
fn a_program_may_change_or_drop_keys_before_the_bios_has_them() {
    let mut session = load(&program("intercept.com"), &Options::default());
    session.run_frame();
    for key in [Key::DIGIT_1, Key::ENTER] {
        session.machine_mut().input(Input::KeyDown(key));
    }
    assert_eq!(finish(&mut session), Status::Exited(0));
}

#[test]
fn what_the_machine_lacks_answers_as_absent() {
    let mut calls = Calls::default();
    calls.int(0x2F, Registers { ax: 0x4300, ..Registers::default() }); // XMS
    calls.int(0x2F, Registers { ax: 0x1687, ..Registers::default() }); // DPMI
    calls.int(0x15, Registers { ax: 0x8400, ..Registers::default() }); // The joystick
    calls.on_path(0x3D00, "EMMXXXX0");
    let outcome = calls.run();
    let [xms, dpmi, joystick, ems] = outcome.results[..] else { panic!() };
    assert_eq!((xms.ax, dpmi.ax, joystick.carry, ems.result()), (0x4300, 0x1687, true, Err(2)));
    assert_eq!(outcome.notices, [""; 0]);
}

#[test]
fn an_unknown_service_fails_and_is_listed_once() {
    let mut calls = Calls::default();
    calls.dos(0x5F00, 0, 0, 0);
    calls.dos(0x5F00, 0, 0, 0);
    let outcome = calls.run();
    assert_eq!(outcome.errors(), [Some(1); 2]);
    assert_eq!(outcome.notices.concat().matches("INT 21h function 5Fh").count(), 1);
}
