//! A string instruction under REP does what the same one does in a loop.

use proptest::prelude::*;
use retrace_machine::{Session, Status};

use crate::support::{finish, from_bytes, seeded};

#[derive(Clone, Copy, Debug)]
struct Case {
    /// DS and ES.
    segments: [u16; 2],
    /// SI, DI and CX.
    pointers: [u16; 3],
    opcode: u8,
    dword: bool,
    descends: bool,
    while_equal: bool,
}

fn cases() -> impl Strategy<Value = Case> {
    let segment = || prop::sample::select(vec![0x5000, 0xA000]);
    let start = prop_oneof![any::<u16>(), 0..200u16, 0xFF00..=0xFFFFu16];
    let distance = prop_oneof![-5..6i16, -900..900i16];
    let opcode =
        prop::sample::select(vec![0xA4, 0xA5, 0xA4, 0xA5, 0xA6, 0xA7, 0xAA, 0xAB, 0xAE, 0xAF]);
    ([segment(), segment()], start, distance, 1..1500u16, opcode, any::<[bool; 3]>()).prop_map(
        |(segments, si, distance, cx, opcode, [dword, descends, while_equal])| {
            let pointers = [si, si.wrapping_add_signed(distance), cx];
            Case { segments, pointers, opcode, dword, descends, while_equal }
        },
    )
}

/// Runs the instruction in mode 13h, and leaves the registers and flags below 6000:0100.
fn run(case: Case, repeated: bool) -> Session {
    let word = |opcode: u8, value: u16| [&[opcode][..], &value.to_le_bytes()].concat();
    let string = if case.dword { vec![0x66, case.opcode] } else { vec![case.opcode] };
    let compares = matches!(case.opcode & !1, 0xA6 | 0xAE);
    let (prefix, jump) = match (compares, case.while_equal) {
        (false, _) => (0xF3, 0xE2),
        (true, true) => (0xF3, 0xE1),
        (true, false) => (0xF2, 0xE0),
    };
    let mut code = vec![0xB8, 0x13, 0, 0xCD, 0x10, 0xFA]; // mov ax, 13h / int 10h / cli
    for segment in [0x5000, 0xA000] {
        // push segment / pop es / xor di, di / mov cl, shift / again: mov ax, di / shr ax, cl / stosw / test di, di / jnz again
        let shift = if compares { 7 } else { 0 };
        code.extend(word(0x68, segment));
        code.extend([
            0x07, 0x31, 0xFF, 0xB1, shift, 0x89, 0xF8, 0xD3, 0xE8, 0xAB, 0x85, 0xFF, 0x75, 0xF7,
        ]);
    }
    let ([ds, es], [si, di, cx]) = (case.segments, case.pointers);
    code.extend([word(0x68, ds), word(0x68, es), vec![0x07, 0x1F]].concat()); // pop es / pop ds
    code.extend([word(0xBE, si), word(0xBF, di), word(0xB9, cx)].concat());
    code.extend([word(0x68, di >> 7), word(0x68, di >> 7), vec![0x66, 0x58]].concat()); // pop eax
    code.push(if case.descends { 0xFD } else { 0xFC });
    code.extend(match repeated {
        true => [&[prefix], &string[..]].concat(),
        false => [&string[..], &[jump, (string.len() as u8 + 2).wrapping_neg()]].concat(),
    });
    // push 6000h / pop ss / mov sp, 100h / pushf / pusha / mov ax, 4C00h / int 21h
    code.extend([0x68, 0, 0x60, 0x17, 0xBC, 0, 1, 0x9C, 0x60, 0xB8, 0, 0x4C, 0xCD, 0x21]);
    let mut session = from_bytes(&code);
    session.machine_mut().record();
    let mut replayed = session.machine().card().clone();
    assert_eq!(finish(&mut session), Status::Exited(0));
    let trace = session.machine_mut().take_trace();
    trace.events.iter().for_each(|event| event.replay(&trace.bytes, &mut replayed, &mut ()));
    assert!(replayed.planes() == session.machine().card().planes());
    session
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_repeat_matches_a_loop(case in cases()) {
        let (repeated, looped) = (run(case, true), run(case, false));
        let (repeated, looped) = (repeated.machine(), looped.machine());
        prop_assert_eq!(&repeated.ram[0x6_00EE..0x6_0100], &looped.ram[0x6_00EE..0x6_0100]);
        prop_assert!(repeated.ram[0x5_0000..0x6_0004] == looped.ram[0x5_0000..0x6_0004]);
        prop_assert!(repeated.card().planes() == looped.card().planes());
    }
}
