//! Recognising loops that only read a port and test it, as people and compilers write them:
//!
//! ```text
//! wait: mov dx, 3DAh     ; optional
//!       in al, dx
//!       and al, 8        ; or TEST, or a shift into the carry
//!       cmp al, 0        ; optional, or OR AL, AL
//!       jz wait          ; or the opposite jump out, then JMP wait
//! ```

use iced_x86::{Code, ConditionCode, Instruction, Mnemonic::*, OpKind, Register};
use retrace_machine::Profile;

use super::choice::{Choice, direct};
use super::{Decoded, cycles, operands};
use crate::cpu::instructions::ports::{Until, poll};
use crate::cpu::op::{Kind, Op};

/// What the loop has made of the byte that it read.
#[derive(Default)]
struct Reading {
    /// The bits that matter: an immediate, or else a register.
    mask: Option<Result<u8, Register>>,
    /// Whether AL now holds just those bits.
    masked: bool,
    ah_is_zero: bool,
    /// The condition that holds when the masked bits equal a value, and that value.
    equal: Option<(ConditionCode, u8)>,
}

impl Reading {
    /// Follows one instruction, or fails if it does something that such a loop does not.
    fn follow(&mut self, instruction: &Instruction) -> Option<()> {
        let (dst, src) = (instruction.op0_register(), instruction.op1_register());
        let immediate =
            instruction.try_immediate(1).ok().and_then(|value| u8::try_from(value).ok());
        let on_byte = dst == Register::AL || dst == Register::AX && self.ah_is_zero;
        let first = self.mask.is_none();
        match (instruction.mnemonic(), immediate) {
            (Nop, _) => {}
            (Mov, Some(0)) if dst == Register::AH => self.ah_is_zero = true,
            (Xor | Sub, _) if dst == Register::AH && src == dst => {
                (self.ah_is_zero, self.equal) = (true, None)
            }
            (And | Test, Some(mask)) if first && matches!(dst, Register::AL | Register::AX) => {
                self.masked = instruction.mnemonic() == And;
                self.ah_is_zero |= self.masked && dst == Register::AX;
                (self.mask, self.equal) = (Some(Ok(mask)), Some((ConditionCode::e, 0)));
            }
            (And | Test, _) if first && dst == Register::AL && src.is_gpr8() && src != dst => {
                self.masked = instruction.mnemonic() == And;
                (self.mask, self.equal) = (Some(Err(src)), Some((ConditionCode::e, 0)));
            }
            (Shr | Sar | Ror, Some(count @ 1..=8)) if first && dst == Register::AL => {
                (self.mask, self.equal) =
                    (Some(Ok(1 << (count - 1))), Some((ConditionCode::ae, 0)));
            }
            (Or | And | Test, _) if self.masked && on_byte && src == dst => {
                self.equal = Some((ConditionCode::e, 0))
            }
            (Cmp, Some(value)) if self.masked && on_byte => {
                self.equal = Some((ConditionCode::e, value))
            }
            _ => return None,
        }
        (!(self.ah_is_zero && self.mask == Some(Err(Register::AH)))).then_some(())
    }
}

/// Makes `op` a poll if `block[index]` is the IN of such a loop.
pub fn recognise(block: &[Decoded], index: usize, profile: Profile, op: &mut Op) -> Option<()> {
    if block[index].instruction.code() != Code::In_AL_DX {
        return None;
    }
    let mut reading = Reading::default();
    let mut last = index + 1;
    while !block.get(last)?.instruction.is_jcc_short_or_near() {
        reading.follow(&block[last].instruction)?;
        last += 1;
    }
    let (condition, value) = reading.equal?;
    let mut jump = block[last].instruction;
    let jumps_if_equal = jump.condition_code() == condition;
    jump.negate_condition_code();
    if !jumps_if_equal && jump.condition_code() != condition {
        return None;
    }

    let head = |jump: &Decoded| {
        let head = (index.saturating_sub(1)..=index)
            .find(|&head| block[head].ip() == jump.instruction.near_branch_target() as u16)?;
        let first = &block[head].instruction;
        let sets_port = first.mnemonic() == Mov
            && first.op0_register() == Register::DX
            && first.op1_kind() == OpKind::Immediate16;
        (head == index || sets_port).then_some(head)
    };
    let (head, last, equal) = match head(&block[last]) {
        Some(head) => (head, last, !jumps_if_equal),
        None => (
            head(block.get(last + 1).filter(|next| next.instruction.is_jmp_short_or_near())?)?,
            last + 1,
            jumps_if_equal,
        ),
    };
    if block[head..=last].iter().any(|decoded| decoded.patched.is_any()) {
        return None;
    }

    let cost = |at: usize| cycles::of(&block[at].instruction, profile);
    let between = (head..last).filter(|&at| at != index).map(|at| cost(at).staying).sum::<u16>()
        + cost(last).leaving;
    match reading.mask? {
        Ok(mask) => (op.form.src, op.immediate) = (Kind::Immediate, u32::from(mask).into()),
        Err(register) => (op.form.src, op.src) = operands::register(register),
    }
    op.displacement.set(Until { value, equal, between }.packed());
    *op = direct!(plain, poll).complete(op.clone(), true);
    Some(())
}
