//! Finding the instructions whose flags are overwritten before anything can see them.

use iced_x86::{FlowControl, Instruction, Mnemonic::*, OpKind, RflagsBits};

use super::Decoded;

const ALL: u32 = RflagsBits::OF
    | RflagsBits::SF
    | RflagsBits::ZF
    | RflagsBits::AF
    | RflagsBits::CF
    | RflagsBits::PF;

/// `landing` gives the first instructions at a jump's target, if they can be relied on to stay.
pub fn find_wanted_flags(block: &mut [Decoded], mut landing: impl FnMut(u16) -> Vec<Decoded>) {
    let mut live = ALL;
    for decoded in block.iter_mut().rev() {
        let instruction = &decoded.instruction;
        if let Some(target) = decoded.jump_target() {
            let if_taken = landing(target).iter().rfold(ALL, |live, next| live_before(next, live));
            let if_not = if instruction.mnemonic() == Jmp { 0 } else { live };
            decoded.flags_read_after = [if_not != 0, if_taken != 0];
            live = if_not | if_taken | instruction.rflags_read() & ALL;
        } else {
            decoded.flags_wanted =
                shows_flags(decoded) || live & instruction.rflags_modified() != 0;
            live = live_before(decoded, live);
        }
    }
}

fn live_before(decoded: &Decoded, live: u32) -> u32 {
    let instruction = &decoded.instruction;
    if shows_flags(decoded) {
        return ALL;
    }
    live & !always_set(instruction) | instruction.rflags_read() & ALL
}

/// Whether what follows an instruction has no bearing on the flags that are live before it.
pub fn hides_what_follows(decoded: &Decoded) -> bool {
    shows_flags(decoded) || always_set(&decoded.instruction) == ALL
}

fn shows_flags(decoded: &Decoded) -> bool {
    let instruction = &decoded.instruction;
    // The decoder takes a whole turn through the carry for no change, but it sets the overflow flag.
    let whole_turn =
        matches!(instruction.mnemonic(), Rcl | Rcr) && instruction.rflags_modified() == 0;
    may_leave(instruction) || decoded.patched.is_any() || decoded.ends_block() || whole_turn
}

/// Whether the block may be left here: by a jump, a fault, a store that hits code, or an interrupt.
fn may_leave(instruction: &Instruction) -> bool {
    let stores = instruction.op_count() > 0
        && instruction.op0_kind() == OpKind::Memory
        && !matches!(instruction.mnemonic(), Cmp | Test);
    let is_string = instruction.is_string_instruction()
        && !matches!(instruction.mnemonic(), Lodsb | Lodsw | Lodsd);
    stores
        || is_string
        || instruction.flow_control() != FlowControl::Next
        || instruction.stack_pointer_increment() < 0
        || matches!(instruction.mnemonic(), Div | Idiv | Aam | Bound | In | Out)
}

fn always_set(instruction: &Instruction) -> u32 {
    match instruction.mnemonic() {
        Add | Adc | Sub | Sbb | Cmp | Neg | And | Or | Xor | Test => ALL,
        Inc | Dec => ALL & !RflagsBits::CF,
        Shl | Sal | Shr | Sar
            if instruction.op1_kind() == OpKind::Immediate8
                && instruction.immediate8() & 31 != 0 =>
        {
            ALL
        }
        _ => 0,
    }
}
