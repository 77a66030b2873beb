//! Waits are skipped, but end just when they would have.

use retrace_machine::{Action, Config, Event, Mark, Nanos, Profile, Session, Wait};
use retrace_x86::{Options, Program};

/// What a program does in eight frames. At 50 MHz a clock is a whole number of nanoseconds.
fn trace(image: &[u8]) -> Vec<Event> {
    let program = Program::from_bytes("WAIT.COM", image, &Options::default()).unwrap();
    let mut session = Session::new(Config { mhz: 50, ..Profile::Dx386.into() }, Box::new(program));
    session.machine_mut().record();
    session.run_frames(8);
    session.machine_mut().take_trace().events
}

/// When the program wrote to port 80h, and what.
fn reports(events: &[Event]) -> Vec<(Nanos, u32)> {
    let report = |event: &Event| match event.action {
        Action::Out { port: 0x80, value, .. } => Some((event.time, value)),
        _ => None,
    };
    events.iter().filter_map(report).collect()
}

/// The times alone.
fn signals(events: &[Event]) -> Vec<Nanos> {
    reports(events).into_iter().map(|(time, _)| time).collect()
}

fn waits(events: &[Event], wait: Wait) -> usize {
    events.iter().filter(|event| event.action == Action::Mark(Mark::Wait(wait))).count()
}

/// `in al, dx`, the rest of a loop that waits for the bit to clear, the same for it to set, and a signal.
fn status_waits(filler: &[u8], test: &[u8], [while_set, while_clear]: [u8; 2]) -> Vec<u8> {
    let wait = |jump| {
        [&[0xEC], filler, test, &[jump, (3 + filler.len() as u8 + test.len() as u8).wrapping_neg()]]
            .concat()
    };
    let body = [wait(while_set), wait(while_clear), vec![0xE6, 0x80]].concat();
    // cli / mov dx, 3DAh / mov bl, 8 / body / jmp body
    [
        &[0xFA, 0xBA, 0xDA, 0x03, 0xB3, 0x08],
        &body[..],
        &[0xEB, (body.len() as u8 + 2).wrapping_neg()],
    ]
    .concat()
}

#[test]
fn a_skipped_status_wait_ends_on_the_same_read() {
    let (by_zero, by_carry) = ([0x75, 0x74], [0x72, 0x73]);
    let tests: [(&[u8], _); 6] = [
        (&[0xA8, 8], by_zero),               // test al, 8
        (&[0xA8, 1], by_zero),               // test al, 1
        (&[0x84, 0xD8], by_zero),            // test al, bl
        (&[0x24, 8, 0x08, 0xC0], by_zero),   // and al, 8 / or al, al
        (&[0x24, 8, 0x3C, 8], [0x74, 0x75]), // and al, 8 / cmp al, 8
        (&[0xD0, 0xE8], by_carry),           // shr al, 1
    ];
    for (test, jumps) in tests {
        // Each filler takes six clocks. With the first the loop is recognised as it is decoded, with
        // the second only as it runs, and with the third, which counts by three, never.
        let nops = signals(&trace(&status_waits(&[0x90, 0x90], test, jumps)));
        let clds = signals(&trace(&status_waits(&[0xFC, 0xFC], test, jumps)));
        let incs = signals(&trace(&status_waits(&[0x46, 0x46, 0x46], test, jumps)));
        assert!(incs.len() >= 7);
        assert!(nops == incs && clds == incs, "{test:02X?}");
    }
}

/// cli / mov dx, 3DAh / again: body / out 80h, ax / jmp again
fn reporting(body: &[u8]) -> Vec<u8> {
    [&[0xFA, 0xBA, 0xDA, 0x03], body, &[0xE7, 0x80, 0xEB, (body.len() as u8 + 4).wrapping_neg()]]
        .concat()
}

#[test]
fn a_skipped_wait_counts_its_rounds() {
    // The first loop of each pair is skipped. The second is run, and takes the same clocks.
    let (nops, moves) = ([0x90, 0x90], [0x89, 0xFF, 0x89, 0xFF, 0x89, 0xFF]);
    // `before` / in al, dx / `after` / filler / test al, 8 / `jump` back
    let wait = |before: &[u8], after: &[u8], filler: &[u8], jump: u8| {
        let body = [before, &[0xEC], after, filler, &[0xA8, 8, jump]].concat();
        [&body[..], &[(body.len() as u8 + 1).wrapping_neg()]].concat()
    };
    let programs = |filler: &[u8]| {
        let (leave, result) = (wait(&[], &[], filler, 0x75), |reg: u8| vec![0x89, 0xC0 | reg << 3]);
        [
            [leave.clone(), wait(&[0x43], &[], filler, 0x74), result(3)], // inc bx
            [leave.clone(), wait(&[], &[0x66, 0x4E], filler, 0x74), result(6)], // dec esi
            [leave, wait(&[], &[], filler, 0xE1), result(1)],             // loopz
            [vec![0xB9, 0xE8, 3], wait(&[], &[], filler, 0xE1), result(1)], // from CX = 1000
        ]
        .map(|parts| reports(&trace(&reporting(&parts.concat()))))
    };
    let skipped = programs(&nops);
    assert!(skipped.iter().all(|reports| reports.len() >= 7));
    assert_eq!(skipped, programs(&moves));
}

#[test]
fn a_skipped_delay_takes_its_time() {
    // On a 386 a round of LOOP takes 13 clocks, and one of DEC and JNZ 11. At 50 MHz each is 20 ns.
    for (delay, clocks) in [(&[0xE2, 0xFE][..], 13), (&[0x49, 0x75, 0xFD], 11)] {
        let period = |count: u16| {
            // mov cx, count / delay / mov ax, cx
            let body = [&[0xB9][..], &count.to_le_bytes(), delay, &[0x89, 0xC8]].concat();
            let reports = reports(&trace(&reporting(&body)));
            assert!(reports.iter().all(|&(_, left)| left == 0));
            reports[3].0 - reports[2].0
        };
        assert_eq!(period(30_001) - period(1), Nanos(30_000 * clocks * 20));
        assert_eq!(period(0) - period(1), Nanos(65_535 * clocks * 20));
    }
}

#[test]
fn a_loop_on_the_tick_count_is_a_wait_and_ends_on_time() {
    // push 0 / pop ds / again: mov ax, [46Ch] / wait: filler / cmp ax, [46Ch] / je wait / out 80h, al / jmp again
    let program = |filler: [u8; 2]| {
        [
            &[0x6A, 0, 0x1F, 0xA1, 0x6C, 0x04][..],
            &filler,
            &[0x3B, 0x06, 0x6C, 0x04, 0x74, 0xF8, 0xE6, 0x80, 0xEB, 0xF1],
        ]
        .concat()
    };
    // mov si, si takes as long as inc si does.
    let (idle, counting) = (trace(&program([0x89, 0xF6])), trace(&program([0xFF, 0xC6])));
    assert!(waits(&idle, Wait::Timer) > 0 && waits(&counting, Wait::Timer) == 0);
    assert_eq!(signals(&idle).len(), 2);
    assert_eq!(signals(&idle), signals(&counting));
}

#[test]
fn a_loop_round_the_bios_is_a_wait() {
    // mov ah, 1 / int 16h / jmp back
    assert!(waits(&trace(&[0xB4, 1, 0xCD, 0x16, 0xEB, 0xFA]), Wait::Key) > 0);
}

#[test]
fn a_loop_on_a_variable_in_display_memory_is_a_wait() {
    // push 0B800h / pop ds / mov al, [0] / jmp back
    assert!(waits(&trace(&[0x68, 0x00, 0xB8, 0x1F, 0xA0, 0, 0, 0xEB, 0xFB]), Wait::Timer) > 0);
}

#[test]
fn a_loop_that_counts_in_memory_is_no_wait() {
    // inc word [200h] / cmp ax, ax / jmp back
    assert_eq!(waits(&trace(&[0xFF, 0x06, 0x00, 0x02, 0x39, 0xC0, 0xEB, 0xF8]), Wait::Timer), 0);
}

#[test]
fn every_interrupt_in_the_trace_returns() {
    let events = trace(&[0xF4, 0xEB, 0xFD]); // hlt / jmp back
    let count = |mark| events.iter().filter(|event| event.action == Action::Mark(mark)).count();
    assert_eq!((count(Mark::InterruptEntry(8)), count(Mark::InterruptReturn)), (2, 2));
}
