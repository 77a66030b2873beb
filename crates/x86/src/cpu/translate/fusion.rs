//! One handler for a comparison and the conditional jump after it, which saves a dispatch and, on
//! a path that reads no flag, working the flags out. Each keeps its op, for the general path.

use iced_x86::Mnemonic::*;
use retrace_machine::Width;

use super::Decoded;
use super::choice::{Family, inlined};
use super::handlers::{pair, unary};
use crate::cpu::exec::Exec;
use crate::cpu::instructions::arithmetic;
use crate::cpu::op::{Inlined, Op, Outcome};

/// An instruction, and then a jump on a condition.
struct Fused<I, const CONDITION: u8>(I);

impl<I: Inlined, const CONDITION: u8> Inlined for Fused<I, CONDITION> {
    const JUMP: Option<u8> = Some(CONDITION);
    type Alone = I;
    #[inline(always)]
    fn execute(x: &mut Exec) -> Outcome {
        I::execute(x)
    }
}

/// The family of an instruction that is followed by a jump on one of the listed conditions.
macro_rules! fused {
    ($family:ident, $instruction:expr, $condition:expr => $($number:literal)*) => {{
        inlined!(This, $instruction, DRAWS = Anything);
        match $condition {
            $($number => $family::<Fused<This, $number>> as Family,)*
            _ => return,
        }
    }};
}

/// Has the handler of `op` take the `next` instruction too, if they are a common pair.
pub fn absorb_jump(decoded: &Decoded, next: &Decoded, op: &mut Op) {
    let is_jump = next.instruction.is_jcc_short_or_near() && next.jump_target().is_some();
    if !is_jump || op.form.addressing != Width::Word {
        return;
    }
    // 2 and 3 test the carry, 4 and 5 zero, 6 and 7 both, 8 and 9 the sign, 12 to 15 signed order.
    let condition = super::operands::condition(next.instruction.condition_code());
    let family = match decoded.instruction.mnemonic() {
        Cmp => fused!(pair, arithmetic::cmp, condition => 2 3 4 5 6 7 12 13 14 15),
        Test => fused!(pair, arithmetic::test, condition => 4 5),
        Or => fused!(pair, arithmetic::or, condition => 4 5),
        And => fused!(pair, arithmetic::and, condition => 4 5),
        Add => fused!(pair, arithmetic::add, condition => 2 3),
        Dec => fused!(unary, arithmetic::dec, condition => 4 5 8 9),
        Inc => fused!(unary, arithmetic::inc, condition => 4 5),
        _ => return,
    };
    op.run = family(op.form, true);
}
