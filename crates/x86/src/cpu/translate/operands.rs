//! Filling in an op's operands from the decoder's.

use iced_x86::{ConditionCode, Instruction, OpKind, Register};
use retrace_machine::Width;

use super::Decoded;
use crate::cpu::instructions::system::invalid;
use crate::cpu::op::{Kind, Op, UNLINKED};
use crate::cpu::registers::{Reg, ZERO};
use crate::cpu::width::Operand;

/// Our name for a register. An x87 register is its place on the stack.
fn reg(register: Register) -> Reg {
    match register {
        _ if register.is_gpr() => Reg::general(register.full_register32().number()),
        _ if register.is_segment_register() => Reg::segment(register.number()),
        _ if register.is_st() => Reg(register.number() as u8),
        _ => ZERO,
    }
}

/// A register as an operand.
pub fn register(register: Register) -> (Kind, Reg) {
    let is_high = matches!(register, Register::AH | Register::CH | Register::DH | Register::BH);
    (if is_high { Kind::High } else { Kind::Register }, reg(register))
}

/// The kind and register of an operand. An immediate one goes into `op`.
fn operand(instruction: &Instruction, index: u32, op: &Op) -> (Kind, Reg) {
    let immediate = match instruction.op_kind(index) {
        OpKind::Register => return register(instruction.op_register(index)),
        OpKind::NearBranch16 | OpKind::NearBranch32 => {
            op.displacement.set(UNLINKED);
            instruction.near_branch_target() as u32
        }
        kind @ (OpKind::FarBranch16 | OpKind::FarBranch32) => {
            op.displacement.set(instruction.far_branch_selector().into());
            if kind == OpKind::FarBranch16 {
                instruction.far_branch16().into()
            } else {
                instruction.far_branch32()
            }
        }
        OpKind::Immediate8_2nd => {
            op.displacement.set(instruction.immediate8_2nd().into());
            op.immediate.get()
        }
        _ => match instruction.try_immediate(index) {
            Ok(value) => value as u32,
            Err(_) => return (Kind::Memory, ZERO),
        },
    };
    op.immediate.set(immediate);
    (Kind::Immediate, ZERO)
}

/// The width of an operand that is a register or an integer in memory.
pub fn width(decoded: &Decoded, index: u32) -> Width {
    let instruction = &decoded.instruction;
    let size = match instruction.op_kind(index) {
        _ if index >= instruction.op_count() => 0,
        OpKind::Register => instruction.op_register(index).size(),
        _ => instruction.memory_size().size(),
    };
    if matches!(size, 1 | 2 | 4) { Width::of(size) } else { decoded.operand_size }
}

/// An op with the first operand as its destination and the second as its source.
pub fn op(decoded: &Decoded) -> Op {
    let instruction = &decoded.instruction;
    let mut op = Op {
        length: instruction.len() as u8,
        segment: reg(instruction.memory_segment()),
        base: reg(instruction.memory_base()),
        index: reg(instruction.memory_index()),
        scale: instruction.memory_index_scale().trailing_zeros() as u8,
        displacement: instruction.memory_displacement32().into(),
        flags_read_after: decoded.flags_read_after,
        ..Op::new(decoded.ip(), invalid)
    };
    (op.form.width, op.form.addressing) = (width(decoded, 0), decoded.address_size);
    for index in 0..instruction.op_count() {
        let operand = operand(instruction, index, &op);
        match index {
            0 => (op.form.dst, op.dst) = operand,
            1 => (op.form.src, op.src) = operand,
            _ => {}
        }
    }
    op
}

/// The number that a condition has in an opcode.
pub fn condition(code: ConditionCode) -> u32 {
    code as u32 - ConditionCode::o as u32
}
