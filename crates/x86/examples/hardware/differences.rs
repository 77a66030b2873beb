//! Where a 386 is known to differ from the chips that made the suites.
//!
//! Every case is run. One that fails is excused only if it is one of these.

use retrace_x86::{BareCpu, State};

use crate::Chip;
use crate::moo::Case;

const DIVIDE: u8 = 0;
const INVALID: u8 = 6;
const STACK: u8 = 12;
const OVERRUN: u8 = 13;
/// A segment whose first bytes are HLTs, one for each of those exceptions.
const HANDLERS: u16 = 0x0050;

/// Points the vectors at handlers that show which exception was raised. A case may set its own.
pub fn clear_vectors(cpu: &mut BareCpu) {
    for vector in [DIVIDE, INVALID, STACK, OVERRUN] {
        cpu.write(
            4 * u32::from(vector),
            &(u32::from(HANDLERS) << 16 | u32::from(vector)).to_le_bytes(),
        );
    }
    cpu.write(u32::from(HANDLERS) << 4, &[0xF4; 16]);
}

/// The exception whose handler our CPU ended in.
pub fn raised(cpu: &BareCpu, ours: State, chip: Chip) -> Option<u8> {
    let entry = ours.ip.wrapping_sub((chip == Chip::I80286).into());
    let pointer = (u32::from(ours.segments[1]) << 16 | u32::from(entry)).to_le_bytes();
    [DIVIDE, INVALID, STACK, OVERRUN]
        .into_iter()
        .find(|&vector| cpu.memory()[4 * usize::from(vector)..].starts_with(&pointer))
}

pub fn excuse(chip: Chip, case: &Case, ours: Option<u8>) -> Option<&'static str> {
    let start = case
        .bytes
        .iter()
        .position(|byte| !matches!(byte, 0x26 | 0x2E | 0x36 | 0x3E | 0xF0..=0xF3))?;
    let (&opcode, operands) = case.bytes[start..].split_first()?;
    let modrm = operands.first().copied().unwrap_or(0);
    let extension = modrm >> 3 & 7;
    let theirs = case.exception;
    let [ax, cx, ..] = case.before.state.general;

    Some(match (chip, opcode) {
        (_, 0xD8..=0xDF) => "the chip had no coprocessor",
        (_, 0x8C | 0x8E) if matches!(extension, 4 | 5) => "the 386 has FS and GS",
        (Chip::I80286, _) if case.bytes.len() > 11 || opcode == 0xC7 && start > 4 => {
            "the 286 refuses an instruction of over 10 bytes"
        }
        (Chip::I80286, _) if theirs == Some(OVERRUN) && ours == Some(STACK) => {
            "the 386 raises exception 12 for the stack segment"
        }
        (Chip::I80286, 0x6C..=0x6F | 0xA4..=0xAF) if theirs == Some(OVERRUN) && ours == theirs => {
            "the 286 changes SI, DI and CX before a string instruction faults"
        }
        (Chip::I80286, _) if pushed_ss_for_cs(case) => {
            "the recording has SS where the chip pushes CS"
        }
        (Chip::I80286, 0x8F) if theirs == Some(OVERRUN) && ours == theirs => {
            "the 286 changes SP before a POP to memory faults"
        }
        (Chip::I80286, 0xD4) if modrm == 0 => "the 286 changes flags before AAM 0 faults",
        (Chip::I80286, 0xF6)
            if extension == 7
                && ours == Some(DIVIDE)
                && case.after.state.general[0] & 0xFF == 0x80 =>
        {
            "the 286 gives -128 for some IDIVs that overflow"
        }
        (Chip::I8086, 0xF6 | 0xF7)
            if extension == 7 && case.bytes[..start].iter().any(|&prefix| prefix >= 0xF2) =>
        {
            "REP negates the quotient of an IDIV on the 8086"
        }
        (Chip::I8086, 0xF6 | 0xF7)
            if extension == 7
                && case.after.state.segments[1] != case.before.state.segments[1]
                && ours.is_none() =>
        {
            "the 8086 refuses the most negative quotient"
        }
        (Chip::I8086, 0x27 | 0x2F)
            if case.before.state.flags & 0x11 == 0x10
                && matches!(ax & 0xFF, 0..6 | 0x9A..=0x9F) =>
        {
            "DAA and DAS on the 8086 differ for some bytes that are not decimal"
        }
        (Chip::I8086, 0x60..=0x6F | 0xC0 | 0xC1 | 0xC8 | 0xC9) => {
            "later chips gave this alias a meaning"
        }
        (Chip::I8086, _) if ours == Some(INVALID) => "the 8086 has no invalid opcodes",
        (Chip::I8086, _) if matches!(ours, Some(STACK | OVERRUN)) => {
            "the 8086 wraps at the end of a segment"
        }
        (Chip::I8086, 0xD0..=0xD3) if extension == 6 => {
            "the 8086 has SETMO where later chips have SHL"
        }
        (Chip::I8086, 0xD2 | 0xD3) if cx & 0xFF > 31 => "the 8086 does not mask a shift count",
        (Chip::I8086, 0x54) => "the 8086 pushes SP after changing it",
        (Chip::I8086, 0xFF) if modrm & 0xF7 == 0xF4 => "the 8086 pushes SP after changing it",

        (Chip::I8086, 0xD4 | 0xF6 | 0xF7) if ours == Some(DIVIDE) => {
            "a divide error on the 8086 returns to the next instruction"
        }
        (Chip::I8086, 0x37 | 0x3F) if !(6..0xFA).contains(&(ax & 0xFF)) => {
            "AAA and AAS on the 8086 do not carry from AL to AH"
        }
        _ => return None,
    })
}

/// A flaw in a few recordings of interrupts.
fn pushed_ss_for_cs(case: &Case) -> bool {
    let ([_, cs, ss, ..], sp) = (case.before.state.segments, case.after.state.general[4]);
    let pushed = |(byte, at)| case.after.memory.contains(&((u32::from(ss) << 4) + sp + at, byte));
    case.exception.is_some() && cs != ss && ss.to_le_bytes().into_iter().zip(2..).all(pushed)
}
