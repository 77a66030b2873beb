//! The families of direct handlers: for which forms an instruction is compiled.
//!
//! Each function picks the handler of `I` for a form, and for whether the flags are wanted. A form
//! that a family leaves out runs on the general path.

use retrace_machine::Width;

use crate::cpu::exec::{Exec, Reach};
use crate::cpu::op::Kind::{High, Immediate, Memory, Register};
use crate::cpu::op::{
    Form, HIGH, Handler, IMMEDIATE, Inlined, MEMORY, Outcome, REGISTER, run_direct, run_general,
};

/// The kind of an operand that an instruction does not have.
const NONE: usize = IMMEDIATE;

fn sized<I: Inlined, const DST: usize, const SRC: usize, const FLAGS: bool>(form: Form) -> Handler {
    if form.width != Width::Byte {
        wide::<I, DST, SRC, FLAGS>(form)
    } else if const { DST == REGISTER } && form.dst == High {
        byte::<I, HIGH, SRC, FLAGS>(form)
    } else {
        byte::<I, DST, SRC, FLAGS>(form)
    }
}

fn byte<I: Inlined, const DST: usize, const SRC: usize, const FLAGS: bool>(form: Form) -> Handler {
    if const { SRC == REGISTER } && form.src == High {
        run_direct::<I, 1, DST, HIGH, FLAGS>
    } else {
        run_direct::<I, 1, DST, SRC, FLAGS>
    }
}

fn wide<I: Inlined, const DST: usize, const SRC: usize, const FLAGS: bool>(form: Form) -> Handler {
    match form.width {
        Width::Byte => run_general,
        Width::Word => run_direct::<I, 2, DST, SRC, FLAGS>,
        Width::Dword => run_direct::<I, 4, DST, SRC, FLAGS>,
    }
}

/// Two operands of any kind.
pub fn pair<I: Inlined>(form: Form, _: bool) -> Handler {
    match (form.dst, form.src) {
        (Memory, Immediate) => sized::<I, MEMORY, IMMEDIATE, true>(form),
        (Memory, _) => sized::<I, MEMORY, REGISTER, true>(form),
        (_, Register | High) => sized::<I, REGISTER, REGISTER, true>(form),
        (_, Memory) => sized::<I, REGISTER, MEMORY, true>(form),
        (_, Immediate) => sized::<I, REGISTER, IMMEDIATE, true>(form),
    }
}

/// Two operands of any kind, with flags that are often not wanted.
pub fn binary<I: Inlined>(form: Form, flags: bool) -> Handler {
    match (form.dst, form.src, flags) {
        (Register | High, Register | High, false) => sized::<I, REGISTER, REGISTER, false>(form),
        (Register | High, Memory, false) => sized::<I, REGISTER, MEMORY, false>(form),
        (Register | High, Immediate, false) => sized::<I, REGISTER, IMMEDIATE, false>(form),
        _ => pair::<I>(form, flags),
    }
}

/// One operand, and a count that is an immediate or CL.
pub fn shift<I: Inlined>(form: Form, flags: bool) -> Handler {
    match (form.dst, form.src, flags) {
        (Register | High, Immediate, false) => sized::<I, REGISTER, IMMEDIATE, false>(form),
        (Register | High, Immediate, true) => sized::<I, REGISTER, IMMEDIATE, true>(form),
        (Register | High, _, _) => sized::<I, REGISTER, REGISTER, true>(form),
        (_, Immediate, _) => sized::<I, MEMORY, IMMEDIATE, true>(form),
        _ => run_general,
    }
}

/// A register or memory.
pub fn unary<I: Inlined>(form: Form, flags: bool) -> Handler {
    match (form.dst, flags) {
        (Memory, _) => sized::<I, MEMORY, NONE, true>(form),
        (_, true) => sized::<I, REGISTER, NONE, true>(form),
        (_, false) => sized::<I, REGISTER, NONE, false>(form),
    }
}

/// A word or dword register, from a register or memory.
pub fn load<I: Inlined>(form: Form, _: bool) -> Handler {
    match form.src {
        Memory => wide::<I, REGISTER, MEMORY, true>(form),
        High => wide::<I, REGISTER, HIGH, true>(form),
        _ => wide::<I, REGISTER, REGISTER, true>(form),
    }
}

/// A word or dword of any kind.
pub fn single<I: Inlined>(form: Form, _: bool) -> Handler {
    match form.dst {
        Register | High => wide::<I, REGISTER, REGISTER, true>(form),
        Memory => wide::<I, MEMORY, REGISTER, true>(form),
        Immediate => wide::<I, IMMEDIATE, REGISTER, true>(form),
    }
}

/// A word or dword register or memory, and the number of a bit in it.
pub fn bit<I: Inlined>(form: Form, _: bool) -> Handler {
    match (form.dst, form.src) {
        (Memory, Register) => wide::<I, MEMORY, REGISTER, true>(form),
        (Register, Register) => wide::<I, REGISTER, REGISTER, true>(form),
        (Register, _) => wide::<I, REGISTER, IMMEDIATE, true>(form),
        _ => run_general,
    }
}

/// A width, and registers that the instruction implies.
pub fn implied<I: Inlined>(form: Form, _: bool) -> Handler {
    sized::<I, NONE, NONE, true>(form)
}

/// No form at all.
pub fn plain<I: Inlined>(_: Form, _: bool) -> Handler {
    run_direct::<I, 2, REGISTER, REGISTER, true>
}

/// A source in memory, whose size the instruction knows.
pub fn memory<I: Inlined>(_: Form, _: bool) -> Handler {
    run_direct::<I, 2, REGISTER, MEMORY, true>
}

/// A memory operand with a 32-bit address.
pub fn long_addressed<I: Inlined>(form: Form, _: bool) -> Handler {
    match (form.dst, form.src) {
        (Memory, Register | High) => sized::<LongAddressed<I>, MEMORY, REGISTER, true>(form),
        (Memory, Immediate) => sized::<LongAddressed<I>, MEMORY, IMMEDIATE, true>(form),
        (Register | High, Memory) => sized::<LongAddressed<I>, REGISTER, MEMORY, true>(form),
        _ => run_general,
    }
}

struct LongAddressed<I>(I);

impl<I: Inlined> Inlined for LongAddressed<I> {
    const DRAWS: Option<Reach> = I::DRAWS;
    type Alone = Self;
    #[inline(always)]
    fn execute(x: &mut Exec) -> Outcome {
        x.form.addressing = Width::Dword;
        I::execute(x)
    }
}
