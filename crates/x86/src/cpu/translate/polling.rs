//! Recognising loops that only read a port and test it, as people and compilers write them:
//!
//! ```text
//! wait: mov dx, 3DAh     ; optional
//!       inc bx           ; optional, or DEC, on either side of the IN
//!       in al, dx
//!       and al, 8        ; or TEST, or a shift into the carry
//!       cmp al, 0        ; optional, or OR AL, AL
//!       jz wait          ; or LOOPZ, or the opposite jump out and then JMP wait
//! ```

use iced_x86::{Code, ConditionCode, Instruction, Mnemonic, Mnemonic::*, OpKind, Register};
use retrace_machine::{Profile, Width};

use super::choice::{Choice, direct};
use super::{Decoded, cycles, operands};
use crate::cpu::instructions::ports::{self, Until};
use crate::cpu::op::{Kind, Op};
use crate::cpu::width::Operand;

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
    /// The INC, DEC or LOOP that counts the rounds, and its register.
    counter: Option<(Mnemonic, Register)>,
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
            (Inc | Dec, _) if first => self.count(instruction.mnemonic(), dst)?,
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

    /// Follows one that comes before the IN.
    fn prepare(&mut self, instruction: &Instruction) -> Option<()> {
        match (instruction.mnemonic(), instruction.op0_register()) {
            (Mov, Register::DX) => (instruction.op1_kind() == OpKind::Immediate16).then_some(()),
            (mnemonic @ (Inc | Dec), register) => self.count(mnemonic, register),
            _ => None,
        }
    }

    fn count(&mut self, mnemonic: Mnemonic, register: Register) -> Option<()> {
        let is_free = (register.is_gpr16() || register.is_gpr32())
            && !matches!(register.full_register32(), Register::EAX | Register::EDX);
        (is_free && self.counter.replace((mnemonic, register)).is_none()).then_some(())
    }
}

/// Makes `op` a poll if `block[index]` is the IN of such a loop.
pub fn recognise(block: &[Decoded], index: usize, profile: Profile, op: &mut Op) -> Option<()> {
    if block[index].instruction.code() != Code::In_AL_DX {
        return None;
    }
    let mut reading = Reading::default();
    let mut last = index + 1;
    let is_jump = |jump: &Instruction| jump.is_jcc_short_or_near() || jump.is_loopcc();
    while !is_jump(&block.get(last)?.instruction) {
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
        let target = jump.jump_target()?;
        (index.saturating_sub(2)..=index).find(|&head| block[head].ip() == target)
    };
    let times_out = jump.is_loopcc();
    if times_out {
        (block[last].address_size == Width::Word).then_some(())?;
        reading.count(Loop, Register::CX)?;
    }
    let (head, last, equal) = match head(&block[last]) {
        Some(head) => (head, last, !jumps_if_equal),
        None if times_out => return None,
        None => (
            head(block.get(last + 1).filter(|next| next.instruction.is_jmp_short_or_near())?)?,
            last + 1,
            jumps_if_equal,
        ),
    };
    if block[head..=last].iter().any(|decoded| decoded.patched.is_any()) {
        return None;
    }
    block[head..index].iter().try_for_each(|decoded| reading.prepare(&decoded.instruction))?;
    if let Some((_, counter)) = reading.counter {
        // A rotate would leave most flags as the count had set them.
        let holds_mask =
            reading.mask?.is_err_and(|mask| mask.full_register32() == counter.full_register32());
        (condition == ConditionCode::e && !holds_mask).then_some(())?;
    }

    let cost = |at: usize| cycles::of(&block[at].instruction, profile);
    let between = (head..last).filter(|&at| at != index).map(|at| cost(at).staying).sum::<u16>()
        + cost(last).leaving;
    match reading.mask? {
        Ok(mask) => (op.form.src, op.immediate) = (Kind::Immediate, u32::from(mask).into()),
        Err(register) => (op.form.src, op.src) = operands::register(register),
    }
    op.displacement.set(Until { value, equal, between }.packed());
    if let Some((_, counter)) = reading.counter {
        (op.dst, op.form.width) = (operands::register(counter).1, Width::of(counter.size()));
    }
    let choice = match reading.counter {
        None => direct!(plain, ports::poll),
        Some((Inc, _)) => direct!(plain, ports::poll_counting::<1>),
        Some((Dec, _)) => direct!(plain, ports::poll_counting::<-1>),
        Some(_) => direct!(plain, ports::poll_with_time_out),
    };
    *op = choice.complete(op.clone(), true);
    Some(())
}
