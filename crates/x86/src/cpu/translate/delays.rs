//! Recognising loops that only count down, to pass the time: `loop $`, or DEC and then JNZ to it.

use iced_x86::Mnemonic::{Dec, Jne, Loop};
use retrace_machine::Profile;

use super::choice::{Choice, direct};
use super::{Decoded, cycles};
use crate::cpu::instructions::control::skip_countdown;
use crate::cpu::op::{Form, Kind, Op};
use crate::cpu::registers::CX;

/// The op that skips the rounds of such a loop, if `rest` begins with one. It goes before `first`,
/// which is the op of the loop's first instruction.
pub fn skipper(rest: &[Decoded], first: &Op, profile: Profile) -> Option<Op> {
    let cost = |decoded: &Decoded| cycles::of(&decoded.instruction, profile);
    let is = |decoded: &Decoded, mnemonic| {
        decoded.instruction.mnemonic() == mnemonic && !decoded.patched.is_any()
    };
    let (dst, width, jump, round) = match rest {
        [jump, ..] if is(jump, Loop) => (CX, jump.address_size, jump, cost(jump).leaving),
        [count, jump, ..]
            if is(count, Dec) && is(jump, Jne) && first.form.dst == Kind::Register =>
        {
            (first.dst, first.form.width, jump, cost(count).staying + cost(jump).leaving)
        }
        _ => return None,
    };
    (jump.jump_target() == Some(first.ip)).then(|| {
        let (form, immediate) = (Form { width, ..first.form }, u32::from(round).into());
        direct!(implied, skip_countdown)
            .complete(Op { dst, form, immediate, ..first.clone() }, true)
    })
}
