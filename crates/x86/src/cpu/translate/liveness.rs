//! Finding the instructions whose flags are overwritten before anything can see them.

use iced_x86::{FlowControl, Instruction, Mnemonic::*, OpKind, RflagsBits};

use super::Decoded;

const ALL: u32 = RflagsBits::OF
    | RflagsBits::SF
    | RflagsBits::ZF
    | RflagsBits::AF
    | RflagsBits::CF
    | RflagsBits::PF;

pub fn find_wanted_flags(block: &mut [Decoded]) {
    let mut live = ALL;
    for decoded in block.iter_mut().rev() {
        let instruction = &decoded.instruction;
        // The decoder takes a whole turn through the carry for no change, but it sets the overflow flag.
        let whole_turn =
            matches!(instruction.mnemonic(), Rcl | Rcr) && instruction.rflags_modified() == 0;
        if may_leave(instruction) || decoded.patched.is_any() || whole_turn {
            live = ALL;
        } else {
            decoded.flags_wanted = live & instruction.rflags_modified() != 0;
            live = live & !always_set(instruction) | instruction.rflags_read() & ALL;
        }
    }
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
