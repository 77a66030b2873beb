//! Which function runs each x87 instruction.

use std::f64::consts::{LN_2, LOG2_10, LOG2_E, LOG10_2, PI};

use iced_x86::{Code, ConditionCode, Instruction, MemorySize, Mnemonic::*};

use super::choice::{Choice, direct, general};
use super::{Decoded, operands::condition};
use crate::cpu::exec::Exec;
use crate::cpu::instructions::moves;
use crate::cpu::op::{Kind, Op, Outcome};
use crate::cpu::registers::Reg;
use crate::cpu::x87::{Format, instructions as x87};

/// An instruction whose source is a register or a number in memory, compiled for each format.
macro_rules! float {
    ($instruction:expr, $function:expr) => {
        match $instruction.memory_size() {
            MemorySize::Int16 => float!($function => Int16),
            MemorySize::Int32 => float!($function => Int32),
            MemorySize::Float32 => float!($function => Single),
            MemorySize::Float64 => float!($function => Double),
            _ => direct!(plain, $function),
        }
    };
    ($function:expr => $format:ident) => {{
        #[inline(always)]
        fn formatted(x: &mut Exec) -> Outcome {
            x.format = Format::$format;
            $function(x)
        }
        direct!(memory, formatted)
    }};
}

/// Makes the last operand of an x87 instruction its source, and the first, or ST(0), its destination.
fn float_operands(instruction: &Instruction, op: &mut Op) {
    if instruction.op_count() < 2 {
        let source = if instruction.op_count() == 1 {
            (op.form.dst, op.dst)
        } else {
            (Kind::Register, Reg(1))
        };
        ((op.form.src, op.src), op.dst) = (source, Reg(0));
    }
}

pub fn floating(decoded: &Decoded, op: &mut Op) -> Option<Choice> {
    let instruction = &decoded.instruction;
    match instruction.mnemonic() {
        Fnstsw => return Some(direct!(single, x87::fnstsw)),
        Fnstcw => return Some(direct!(single, x87::fnstcw)),
        Fldcw => return Some(direct!(single, x87::fldcw)),
        _ => float_operands(instruction, op),
    }
    let constant = |value: f64| {
        op.immediate.set(value.to_bits() as u32);
        op.displacement.set((value.to_bits() >> 32) as u32);
        direct!(plain, x87::load_constant)
    };
    let move_if = |code: ConditionCode| {
        op.immediate.set(condition(code));
        general(x87::move_if)
    };
    match instruction.code() {
        Code::Fld_m80fp => return Some(general(x87::fld_extended)),
        Code::Fstp_m80fp => return Some(general(x87::fstp_extended)),
        Code::Fild_m64int => return Some(general(x87::fild_qword)),
        Code::Fistp_m64int => return Some(general(x87::fistp_qword)),
        _ => {}
    }
    Some(match instruction.mnemonic() {
        Fadd | Fiadd => float!(instruction, x87::fadd::<0>),
        Fsub | Fisub => float!(instruction, x87::fsub::<0>),
        Fsubr | Fisubr => float!(instruction, x87::fsubr::<0>),
        Fmul | Fimul => float!(instruction, x87::fmul::<0>),
        Fdiv | Fidiv => float!(instruction, x87::fdiv::<0>),
        Fdivr | Fidivr => float!(instruction, x87::fdivr::<0>),
        Faddp => direct!(plain, x87::fadd::<1>),
        Fsubp => direct!(plain, x87::fsub::<1>),
        Fsubrp => direct!(plain, x87::fsubr::<1>),
        Fmulp => direct!(plain, x87::fmul::<1>),
        Fdivp => direct!(plain, x87::fdiv::<1>),
        Fdivrp => direct!(plain, x87::fdivr::<1>),
        Fcom | Ficom | Fucom => float!(instruction, x87::fcom::<0>),
        Fcomp | Ficomp | Fucomp => float!(instruction, x87::fcom::<1>),
        Fcompp | Fucompp => direct!(plain, x87::fcom::<2>),
        Fcomi | Fucomi => general(x87::fcomi::<0>),
        Fcomip | Fucomip => general(x87::fcomi::<1>),
        Fcmovb => move_if(ConditionCode::b),
        Fcmovnb => move_if(ConditionCode::ae),
        Fcmove => move_if(ConditionCode::e),
        Fcmovne => move_if(ConditionCode::ne),
        Fcmovbe => move_if(ConditionCode::be),
        Fcmovnbe => move_if(ConditionCode::a),
        Fcmovu => move_if(ConditionCode::p),
        Fcmovnu => move_if(ConditionCode::np),
        Fld | Fild => float!(instruction, x87::fld),
        Fst | Fist => float!(instruction, x87::fst::<0>),
        Fstp | Fistp | Fstpnce => float!(instruction, x87::fst::<1>),
        Fbld => general(x87::fbld),
        Fbstp => general(x87::fbstp),
        Fldz => constant(0.0),
        Fld1 => constant(1.0),
        Fldpi => constant(PI),
        Fldl2t => constant(LOG2_10),
        Fldl2e => constant(LOG2_E),
        Fldlg2 => constant(LOG10_2),
        Fldln2 => constant(LN_2),
        Fxch => direct!(plain, x87::fxch),
        Fchs => direct!(plain, x87::fchs),
        Fabs => direct!(plain, x87::fabs),
        Fsqrt => direct!(plain, x87::fsqrt),
        Frndint => direct!(plain, x87::frndint),
        Ftst => direct!(plain, x87::ftst),
        Fscale => direct!(plain, x87::fscale),
        F2xm1 => direct!(plain, x87::f2xm1),
        Fsin => direct!(plain, x87::fsin),
        Fcos => direct!(plain, x87::fcos),
        Fsincos => direct!(plain, x87::fsincos),
        Fptan => direct!(plain, x87::fptan),
        Fpatan => direct!(plain, x87::fpatan),
        Fyl2x => direct!(plain, x87::fyl2x),
        Fyl2xp1 => general(x87::fyl2xp1),
        Fxtract => general(x87::fxtract),
        Fprem => direct!(plain, x87::fprem),
        Fprem1 => general(x87::fprem1),
        Fxam => general(x87::fxam),
        Fincstp => direct!(plain, x87::fincstp),
        Fdecstp => direct!(plain, x87::fdecstp),
        Ffree => general(x87::ffree::<0>),
        Ffreep => general(x87::ffree::<1>),
        Fninit => general(x87::fninit),
        Fnstenv => general(x87::fnstenv),
        Fldenv => general(x87::fldenv),
        Fnsave => general(x87::fnsave),
        Frstor => general(x87::frstor),
        Fnop | Fnclex | Fneni | Fndisi | Fnsetpm => general(moves::nop),
        _ => return None,
    })
}
