//! Cached blocks, with all their short cuts, do just what one instruction at a time does.

use proptest::prelude::*;
use retrace_x86::{BareCpu, State};

use crate::support::seeded;

const HLT: u8 = 0xF4;
const SEGMENT: u16 = 0x1000;
/// Where a segment overrun goes. A load that faults may leave flags unset, so those runs are not compared.
const OVERRUN_HANDLER: u16 = 0x50;

fn instruction() -> impl Strategy<Value = Vec<u8>> {
    let size = prop_oneof![3 => Just(vec![]), 1 => Just(vec![0x66])];
    let registers = 0xC0..=0xFFu8;
    // Memory operands are often among the code's own first bytes.
    let operand = prop_oneof![
        3 => registers.prop_map(|modrm| vec![modrm]),
        1 => (0..8u8, 0..80u8).prop_map(|(reg, offset)| vec![reg << 3 | 6, offset, 0]),
        1 => (0x40..0x80u8, any::<u8>()).prop_map(|(modrm, displacement)| vec![modrm, displacement]),
    ];
    let with_operand = prop_oneof![
        (0..8u8, 0..4u8).prop_map(|(operation, form)| operation << 3 | form),
        0x84..=0x8Bu8,
        0xD0..=0xD3u8
    ];
    prop_oneof![
        8 => (size.clone(), with_operand, operand.clone()).prop_map(|(size, opcode, operand)| [size, vec![opcode], operand].concat()),
        4 => (size, prop::sample::select(vec![0x80, 0x83, 0xC0, 0xC1, 0x6B]), operand.clone(), any::<u8>())
            .prop_map(|(size, opcode, operand, immediate)| [size, vec![opcode], operand, vec![immediate]].concat()),
        1 => (0xD8..=0xDEu8, operand).prop_map(|(opcode, operand)| [vec![opcode & !1], operand].concat()),
        2 => (0x70..=0x7Fu8, 0..6u8).prop_map(|(opcode, distance)| vec![opcode, distance]),
        3 => prop_oneof![0x40..=0x61u8, 0x90..=0x99u8, 0xA4..=0xA7u8, 0xAA..=0xAFu8].prop_map(|opcode| vec![opcode]),
        1 => prop::sample::select(vec![0x27, 0x9C, 0x9E, 0x9F, 0xD6, 0xD7, 0xF5, 0xFC, 0xFD]).prop_map(|opcode| vec![opcode]),
        1 => (0..40u8, 0xA4..=0xAFu8).prop_map(|(count, opcode)| vec![0xB9, count, 0, 0xF3, opcode]),
        1 => (0x88..=0x8Bu8, 0..4u8).prop_map(|(opcode, base)| vec![0x66, 0x0F, 0xB7, 0xC0 | (base * 9), 0x67, opcode, base]),
        // A jump straight after the instruction that sets its flags.
        3 => (prop::sample::select(vec![0x04, 0x0C, 0x24, 0x3C, 0xA8]), any::<u8>(), 0x70..=0x7Fu8, 0..6u8)
            .prop_map(|(opcode, immediate, jump, distance)| vec![opcode, immediate, jump, distance]),
        // inc byte [offset]: a patch that is different each time round.
        1 => (0..80u8).prop_map(|offset| vec![0xFE, 0x06, offset, 0]),
    ]
}

/// A CPU that runs `body` twelve times, and halts wherever else it may stray to.
fn cpu_with(body: &[u8]) -> BareCpu {
    let mut cpu = BareCpu::new(20);
    cpu.write(0, &[HLT; 0x2_0000]);

    cpu.write(0x4434, &[HLT]); // F4F4:F4F4
    for vector in [12, 13] {
        cpu.write(4 * vector, &(u32::from(OVERRUN_HANDLER) << 16).to_le_bytes());
    }
    // dec byte [cs:8000h] / jnz near 0
    let [low, high] = (body.len() as u16 + 9).wrapping_neg().to_le_bytes();
    cpu.write(
        u32::from(SEGMENT) << 4,
        &[body, &[0x2E, 0xFE, 0x0E, 0x00, 0x80, 0x0F, 0x85, low, high]].concat(),
    );
    cpu.write((u32::from(SEGMENT) << 4) + 0x8000, &[12]);
    cpu
}

fn step_to_halt(cpu: &mut BareCpu, mut state: State) -> Option<State> {
    for _ in 0..5000 {
        let at = ((usize::from(state.segments[1]) << 4) + usize::from(state.ip)) & 0xF_FFFF;
        let opcode = cpu.memory()[at..].iter().find(|byte| {
            !matches!(byte, 0x26 | 0x2E | 0x36 | 0x3E | 0x64..=0x67 | 0xF0 | 0xF2 | 0xF3)
        });
        let halts = opcode == Some(&HLT);
        let (before, bytes) = (state, cpu.memory()[at..][..8].to_vec());
        state = cpu.step(state);
        // A REP that overwrites itself goes on until it is interrupted, which stepping always does.
        if state.ip == before.ip && cpu.memory()[at..][..8] != bytes {
            return None;
        }
        if halts {
            return Some(state);
        }
    }
    None
}

proptest! {
    #![proptest_config(seeded(800))]

    #[test]
    fn blocks_match_single_steps(body in prop::collection::vec(instruction(), 1..30), general: [u32; 8], flags: u16) {
        let start = State { general, segments: [SEGMENT; 6], ip: 0, flags: flags & 0x08D5 };
        let (mut stepped, mut cached) = (cpu_with(&body.concat()), cpu_with(&body.concat()));
        let expected = step_to_halt(&mut stepped, start).filter(|state| state.segments[1] != OVERRUN_HANDLER);
        prop_assume!(expected.is_some());
        prop_assert_eq!(cached.run(start, 10_000), expected);
        prop_assert!(cached.memory() == stepped.memory());
    }
}

/// A jump leaves out flags that its target does not read, so it depends on the target's bytes too.
#[test]
fn a_jump_keeps_flags_once_its_target_is_changed_to_read_them() {
    let mut cpu = BareCpu::new(20);
    let origin = u32::from(SEGMENT) << 4;
    // cmp ax, 1 / jb 100h / hlt
    cpu.write(origin, &[0x3D, 1, 0, 0x0F, 0x82, 0xF9, 0, HLT]);
    // add bx, bx / jmp 200h
    cpu.write(origin + 0x100, &[0x01, 0xDB, 0xE9, 0xFB, 0]);
    // mov byte [100h], 11h, which makes it adc / xor cx, 1 / jnz 0 / hlt
    cpu.write(
        origin + 0x200,
        &[0xC6, 0x06, 0, 1, 0x11, 0x83, 0xF1, 1, 0x0F, 0x85, 0xF4, 0xFD, HLT],
    );
    let end = cpu.run(State { segments: [SEGMENT; 6], ..State::default() }, 100).unwrap();
    assert_eq!((end.ip, end.general[3]), (0x20D, 1));
}

/// More code than the cache holds is run twice, so that it starts afresh in the middle.
#[test]
fn a_full_cache_starts_afresh() {
    let mut cpu = BareCpu::new(20);
    for segment in (0x1000..0x6000u16).step_by(0x1000) {
        // 65,000 of inc ax, then jmp far to the next segment
        let [low, high] = (segment + 0x1000).to_le_bytes();
        cpu.write(
            u32::from(segment) << 4,
            &[&[0x40; 65_000][..], &[0xEA, 0, 0, low, high]].concat(),
        );
    }
    cpu.write(0x6_0000, &[HLT]);
    let start = State { segments: [SEGMENT; 6], ..State::default() };
    for _ in 0..2 {
        assert_eq!(cpu.run(start, 100_000).unwrap().general[0], 5 * 65_000 % 0x1_0000);
    }
}
