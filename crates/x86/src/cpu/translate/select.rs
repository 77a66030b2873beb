//! Which function runs each instruction.

use iced_x86::{Mnemonic::*, OpKind, Register};
use retrace_machine::Width;

use super::Decoded;
use super::choice::{Choice, direct, general};
use super::operands::{self, condition};
use super::select_x87::floating;
use crate::cpu::flags::{DIRECTION, INTERRUPT};
use crate::cpu::instructions::{
    arithmetic, bits, control, decimal, moves, ports, shifts, strings, system,
};
use crate::cpu::op::{Kind, Op, UNLINKED};
use crate::cpu::registers::{DS, ES, FS, GS, Reg, SS};

/// The op for an instruction. `each` is the clocks of an element, if it repeats.
pub fn op(decoded: &Decoded, each: u16) -> Op {
    let mut op = operands::op(decoded);
    let choice = computing(decoded, &mut op)
        .or_else(|| moving(decoded, &mut op))
        .or_else(|| branching(decoded, &mut op))
        .or_else(|| stringing(decoded, each, &mut op))
        .or_else(|| controlling(decoded, &mut op))
        .or_else(|| floating(decoded, &mut op))
        .unwrap_or(general(system::invalid));
    // A branch whose target is patched cannot be linked to it.
    let is_patched_branch = decoded.patched.is_any()
        && matches!(decoded.instruction.op0_kind(), OpKind::NearBranch16 | OpKind::NearBranch32);
    if is_patched_branch { general(choice.0) } else { choice }.complete(op, decoded.flags_wanted)
}

/// The jump to `ip` that closes a block.
pub fn jump(ip: u16) -> Op {
    direct!(plain, control::branch_always).complete(
        Op {
            immediate: u32::from(ip).into(),
            displacement: UNLINKED.into(),
            ..Op::new(ip, moves::nop)
        },
        true,
    )
}

fn computing(decoded: &Decoded, op: &mut Op) -> Option<Choice> {
    let instruction = &decoded.instruction;
    let once =
        op.form.src == Kind::Immediate && op.immediate.get() == 1 && !decoded.patched.is_any();
    let by_cl = instruction.op2_kind() == OpKind::Register;
    Some(match instruction.mnemonic() {
        Add => direct!(binary + long_addressed, arithmetic::add, DRAWS = Anything),
        Adc => direct!(binary, arithmetic::adc, DRAWS = Anything),
        Sub => direct!(binary + long_addressed, arithmetic::sub, DRAWS = Anything),
        Sbb => direct!(binary, arithmetic::sbb, DRAWS = Anything),
        And => direct!(binary + long_addressed, arithmetic::and, DRAWS = Anything),
        Or => direct!(binary + long_addressed, arithmetic::or, DRAWS = Anything),
        Xor => direct!(binary + long_addressed, arithmetic::xor, DRAWS = Anything),
        Cmp => direct!(pair + long_addressed, arithmetic::cmp, DRAWS = Anything),
        Test => direct!(pair, arithmetic::test, DRAWS = Anything),
        Inc => direct!(unary, arithmetic::inc, DRAWS = Anything),
        Dec => direct!(unary, arithmetic::dec, DRAWS = Anything),
        Neg => direct!(unary, arithmetic::neg),
        Not => direct!(unary, arithmetic::not, DRAWS = Anything),
        Mul => direct!(unary, arithmetic::mul),
        Div => direct!(unary, arithmetic::div),
        Idiv => direct!(unary, arithmetic::idiv),
        Imul => match instruction.op_count() {
            1 => direct!(unary, arithmetic::imul_accumulator),
            2 => direct!(load, arithmetic::imul),
            _ => direct!(load, arithmetic::imul_by_immediate),
        },
        Xadd => general(arithmetic::xadd),
        Cmpxchg => general(arithmetic::cmpxchg),
        Shl | Sal if once => direct!(unary, shifts::shl::<true>),
        Shl | Sal => direct!(shift, shifts::shl::<false>),
        Shr if once => direct!(unary, shifts::shr::<true>),
        Shr => direct!(shift, shifts::shr::<false>),
        Sar if once => direct!(unary, shifts::sar::<true>),
        Sar => direct!(shift, shifts::sar::<false>),
        Rol if once => direct!(unary, shifts::rol::<true>),
        Rol => direct!(shift, shifts::rol::<false>),
        Ror if once => direct!(unary, shifts::ror::<true>),
        Ror => direct!(shift, shifts::ror::<false>),
        Rcl if once => direct!(unary, shifts::rcl::<true>),
        Rcl => direct!(shift, shifts::rcl::<false>),
        Rcr if once => direct!(unary, shifts::rcr::<true>),
        Rcr => direct!(shift, shifts::rcr::<false>),
        Shld if by_cl => direct!(single, shifts::shld::<true>),
        Shrd if by_cl => direct!(single, shifts::shrd::<true>),
        Shld => direct!(single, shifts::shld::<false>),
        Shrd => direct!(single, shifts::shrd::<false>),
        Bt => direct!(bit, bits::bt),
        Bts => direct!(bit, bits::bts),
        Btr => direct!(bit, bits::btr),
        Btc => direct!(bit, bits::btc),
        Bsf => direct!(load, bits::bsf),
        Bsr => direct!(load, bits::bsr),
        Seto | Setno | Setb | Setae | Sete | Setne | Setbe | Seta | Sets | Setns | Setp | Setnp
        | Setl | Setge | Setle | Setg => {
            op.immediate.set(condition(instruction.condition_code()));
            direct!(unary, bits::set_if)
        }
        Salc => direct!(plain, bits::salc),
        Daa => general(decimal::adjust_packed::<1>),
        Das => general(decimal::adjust_packed::<-1>),
        Aaa => general(decimal::adjust_unpacked::<1>),
        Aas => general(decimal::adjust_unpacked::<-1>),
        Aam => direct!(plain, decimal::aam),
        Aad => direct!(plain, decimal::aad),
        _ => return None,
    })
}

fn moving(decoded: &Decoded, op: &mut Op) -> Option<Choice> {
    let instruction = &decoded.instruction;
    let is_special = |register: Register| register.is_cr() || register.is_dr() || register.is_tr();
    let from_byte = operands::width(decoded, 1) == Width::Byte;
    let mut far_pointer = |segment: Reg| {
        op.src = segment;
        direct!(load, moves::load_far_pointer)
    };
    Some(match instruction.mnemonic() {
        Lds => far_pointer(DS),
        Les => far_pointer(ES),
        Lfs => far_pointer(FS),
        Lgs => far_pointer(GS),
        Lss => far_pointer(SS),
        Mov if is_special(instruction.op0_register()) || is_special(instruction.op1_register()) => {
            return None;
        }
        Mov if instruction.op0_register() == Register::CS => general(system::invalid),
        Mov => direct!(pair + long_addressed, moves::mov, DRAWS = Card),
        Movzx if from_byte => direct!(load + long_addressed, moves::movzx::<1>, DRAWS = Anything),
        Movzx => direct!(load, moves::movzx::<2>),
        Movsx if from_byte => direct!(load, moves::movsx::<1>),
        Movsx => direct!(load, moves::movsx::<2>),
        Cbw => direct!(load, moves::movsx::<1>),
        Cwde => direct!(load, moves::movsx::<2>),
        Cwd | Cdq => direct!(implied, moves::cwd),
        Xchg => direct!(pair, moves::xchg, DRAWS = Card),
        Bswap => direct!(single, moves::bswap),
        Lea => direct!(load + long_addressed, moves::lea),
        Xlatb => direct!(plain, moves::xlat),
        Cmovo | Cmovno | Cmovb | Cmovae | Cmove | Cmovne | Cmovbe | Cmova | Cmovs | Cmovns
        | Cmovp | Cmovnp | Cmovl | Cmovge | Cmovle | Cmovg => {
            op.immediate.set(condition(instruction.condition_code()));
            general(moves::move_if)
        }
        Nop | Wait => direct!(plain, moves::nop),
        Push => {
            op.form.width = decoded.operand_size;
            direct!(single, moves::push)
        }
        Pop if op.form.width != decoded.operand_size => {
            op.form.width = decoded.operand_size;
            general(moves::pop_segment)
        }
        Pop => direct!(single, moves::pop),
        Pusha | Pushad => direct!(implied, moves::pusha),
        Popa | Popad => direct!(implied, moves::popa),
        Enter if instruction.immediate8_2nd() == 0 && !decoded.patched.is_any() => {
            direct!(implied, moves::enter_unnested)
        }
        Enter => general(moves::enter),
        Leave => direct!(implied, moves::leave),
        _ => return None,
    })
}

fn branching(decoded: &Decoded, op: &mut Op) -> Option<Choice> {
    let instruction = &decoded.instruction;
    let is_far = instruction.is_jmp_far()
        || instruction.is_jmp_far_indirect()
        || instruction.is_call_far()
        || instruction.is_call_far_indirect();
    if is_far {
        op.form.width = decoded.operand_size;
    }
    Some(match instruction.mnemonic() {
        Jo => direct!(plain, control::jump_if::<0>),
        Jno => direct!(plain, control::jump_if::<1>),
        Jb => direct!(plain, control::jump_if::<2>),
        Jae => direct!(plain, control::jump_if::<3>),
        Je => direct!(plain, control::jump_if::<4>),
        Jne => direct!(plain, control::jump_if::<5>),
        Jbe => direct!(plain, control::jump_if::<6>),
        Ja => direct!(plain, control::jump_if::<7>),
        Js => direct!(plain, control::jump_if::<8>),
        Jns => direct!(plain, control::jump_if::<9>),
        Jp => direct!(plain, control::jump_if::<10>),
        Jnp => direct!(plain, control::jump_if::<11>),
        Jl => direct!(plain, control::jump_if::<12>),
        Jge => direct!(plain, control::jump_if::<13>),
        Jle => direct!(plain, control::jump_if::<14>),
        Jg => direct!(plain, control::jump_if::<15>),
        Jcxz | Jecxz => direct!(plain, control::jcxz),
        Loop => direct!(plain, control::loop_),
        Loope => direct!(plain, control::loop_while::<true>),
        Loopne => direct!(plain, control::loop_while::<false>),
        Jmp if is_far => direct!(single, control::jmp_far),
        Jmp if op.form.dst == Kind::Immediate => direct!(plain, control::branch_always),
        Jmp => direct!(single, control::jmp),
        Call if is_far => direct!(single, control::call_far),
        Call => direct!(single, control::call),
        Ret => direct!(implied, control::ret),
        Retf => direct!(implied, control::ret_far),
        Iret | Iretd => direct!(implied, control::iret),
        Int => direct!(plain, control::int),
        Int3 => {
            op.immediate.set(3);
            general(control::int)
        }
        Into => {
            op.immediate.set(4);
            general(control::into)
        }
        Bound => general(control::bound),
        _ => return None,
    })
}

fn stringing(decoded: &Decoded, each: u16, op: &mut Op) -> Option<Choice> {
    let instruction = &decoded.instruction;
    if !instruction.is_string_instruction() {
        return None;
    }
    op.form.width =
        if instruction.memory_size().size() == 1 { Width::Byte } else { decoded.operand_size };
    op.immediate.set(each.into());
    let (repeats, while_equal) = (
        instruction.has_rep_prefix() || instruction.has_repne_prefix(),
        instruction.has_repe_prefix(),
    );
    Some(match instruction.mnemonic() {
        Movsb | Movsw | Movsd if repeats => general(strings::rep_movs),
        Stosb | Stosw | Stosd if repeats => general(strings::rep_stos),
        Lodsb | Lodsw | Lodsd if repeats => general(strings::rep_lods),
        Cmpsb | Cmpsw | Cmpsd if while_equal => general(strings::rep_cmps::<true>),
        Cmpsb | Cmpsw | Cmpsd if repeats => general(strings::rep_cmps::<false>),
        Scasb | Scasw | Scasd if while_equal => general(strings::rep_scas::<true>),
        Scasb | Scasw | Scasd if repeats => general(strings::rep_scas::<false>),
        Insb | Insw | Insd if repeats => general(strings::rep_ins),
        Outsb | Outsw | Outsd if repeats => general(strings::rep_outs),
        Movsb | Movsw | Movsd => direct!(implied, strings::movs, DRAWS = Card),
        Stosb | Stosw | Stosd => direct!(implied, strings::stos, DRAWS = Card),
        Lodsb | Lodsw | Lodsd => direct!(implied, strings::lods, DRAWS = Card),
        Cmpsb | Cmpsw | Cmpsd => direct!(implied, strings::cmps),
        Scasb | Scasw | Scasd => direct!(implied, strings::scas),
        Insb | Insw | Insd => general(strings::ins),
        _ => general(strings::outs),
    })
}

fn controlling(decoded: &Decoded, op: &mut Op) -> Option<Choice> {
    let instruction = &decoded.instruction;
    Some(match instruction.mnemonic() {
        In => direct!(implied, ports::input),
        Out => {
            (op.form.width, op.src) = (operands::width(decoded, 1), op.dst);
            direct!(implied, ports::output)
        }
        Clc => direct!(plain, bits::set_carry::<false>),
        Stc => direct!(plain, bits::set_carry::<true>),
        Cmc => direct!(plain, bits::cmc),
        Cld => direct!(plain, bits::clear_control::<DIRECTION>),
        Cli => direct!(plain, bits::clear_control::<INTERRUPT>),
        Std => direct!(plain, bits::std),
        Sti => direct!(plain, bits::sti),
        Lahf => direct!(plain, bits::lahf),
        Sahf => direct!(plain, bits::sahf),
        Pushf | Pushfd => direct!(implied, bits::pushf),
        Popf | Popfd => direct!(implied, bits::popf),
        Hlt => general(system::hlt),
        Int1 => general(system::icebp),
        Rdtsc => general(system::rdtsc),
        Smsw => general(system::read_cr0),
        Lmsw => general(system::write_cr0),
        Mov if instruction.op1_register() == Register::CR0 => general(system::read_cr0),
        Mov if instruction.op0_register() == Register::CR0 => {
            op.dst = op.src;
            general(system::write_cr0)
        }
        Mov if instruction.op0_register().is_gpr() => general(system::read_zero),
        Sgdt => general(system::store_table::<0xFFFF>),
        Sidt => general(system::store_table::<0x3FF>),
        // A program loads these tables on its way to protected mode, and is stopped when it gets there.
        Mov | Lgdt | Lidt | Clts | Invd | Wbinvd | Invlpg => general(moves::nop),
        _ => return None,
    })
}
