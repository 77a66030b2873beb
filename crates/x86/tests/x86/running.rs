//! Whole programs. Those in `programs/` check themselves, and exit with the line of a check that fails.

use retrace_machine::{Action, Button, Event, Input, Key, Mark, Status};
use retrace_x86::Options;

use crate::support::{finish, from_bytes, load, program};

fn failure(image: &[u8]) -> String {
    match finish(&mut from_bytes(image)) {
        Status::Failed(failure) => failure.cause,
        status => panic!("{status:?}"),
    }
}

#[test]
fn a_program_starts_as_under_dos_and_gets_its_arguments() {
    let options = Options { arguments: vec!["/x".into(), "Two".into()], ..Options::default() };
    let mut session = load(&program("startup.com"), &options);
    assert_eq!(finish(&mut session), Status::Exited(0));
    assert_eq!(session.take_output(), b" /x Two");
    assert_eq!(&session.machine().ram[0x450..0x452], [7, 0], "the text is on the screen too");
}

#[test]
fn handlers_hook_and_chain() {
    let mut session = load(&program("hooks.com"), &Options::default());
    for input in [Input::KeyDown(Key::ENTER), Input::ButtonDown(Button::Left)] {
        session.run_frames(3);
        session.machine_mut().input(input);
    }
    assert_eq!(finish(&mut session), Status::Exited(0));
}

#[test]
fn an_interrupt_can_come_between_an_index_and_its_data() {
    // mov dx, 3C4h / again: out dx, al / inc dx / out dx, al / dec dx / jmp again
    let mut session = from_bytes(&[0xBA, 0xC4, 0x03, 0xEE, 0x42, 0xEE, 0x4A, 0xEB, 0xFA]);
    session.machine_mut().record();
    let splits_a_pair = |pair: &[Event]| {
        matches!(
            (pair[0].action, pair[1].action),
            (Action::Out { port: 0x3C4, .. }, Action::Mark(Mark::InterruptEntry(8)))
        )
    };
    assert!((0..100).any(|_| {
        session.run_frame();
        session.machine_mut().take_trace().events.windows(2).any(splits_a_pair)
    }));
}

#[test]
fn exceptions_reach_their_handlers() {
    assert_eq!(finish(&mut load(&program("faults.com"), &Options::default())), Status::Exited(0));
}

#[test]
fn code_may_modify_itself() {
    assert_eq!(finish(&mut load(&program("patches.com"), &Options::default())), Status::Exited(0));
}

#[test]
fn a_program_runs_after_a_resident_one_and_can_start_another() {
    let options = Options { residents: vec![program("resident.com")], ..Options::default() };
    let mut session = load(&program("parent.com"), &options);
    assert_eq!(finish(&mut session), Status::Exited(0));
    assert_eq!(session.take_output(), b" child");
}

#[test]
fn protected_mode_stops_the_run_at_its_address() {
    // mov eax, cr0 / inc ax / mov cr0, eax
    let cause = failure(&[0x0F, 0x20, 0xC0, 0x40, 0x0F, 0x22, 0xC0]);
    assert!(cause.contains("protected mode") && cause.ends_with(":0104"), "{cause}");
}

#[test]
fn an_instruction_that_is_missing_is_named() {
    let cause = failure(&[0x90, 0x0F, 0xFC, 0xC1]);
    assert!(cause.contains("`paddb mm0, mm1`") && cause.ends_with(":0101"), "{cause}");
}

#[test]
fn a_divide_error_is_named() {
    let cause = failure(&[0xF7, 0xF3]);
    assert!(cause.contains(":0100: `div bx`"), "{cause}");
}

#[test]
fn an_overrun_with_no_handler_goes_through_and_is_noted() {
    // mov ax, [0FFFFh] / ret
    let mut session = from_bytes(&[0xA1, 0xFF, 0xFF, 0xC3]);
    assert_eq!(finish(&mut session), Status::Exited(0));
    assert!(session.notices()[0].contains(":0100 ran past the end of its segment"));
}
