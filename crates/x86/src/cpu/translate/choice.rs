//! An instruction's function, together with its direct handlers.

use retrace_machine::Width;

use crate::cpu::op::{self, Form, Handler, Op, run_general};

pub type Family = fn(Form, bool) -> Handler;

/// An instruction, and the families of its direct handlers for 16-bit and 32-bit addresses.
pub struct Choice(pub op::Instruction, pub [Option<Family>; 2]);

/// An instruction that always takes the general path.
pub fn general(instruction: op::Instruction) -> Choice {
    Choice(instruction, [None, None])
}

/// Declares the type that stands for an instruction.
macro_rules! inlined {
    ($name:ident, $instruction:expr $(, DRAWS = $reach:ident)?) => {
        struct $name;
        impl $crate::cpu::op::Inlined for $name {
            $(const DRAWS: Option<$crate::cpu::exec::Reach> = Some($crate::cpu::exec::Reach::$reach);)?
            type Alone = Self;
            #[inline(always)]
            fn execute(x: &mut $crate::cpu::exec::Exec) -> $crate::cpu::op::Outcome {
                $instruction(x)
            }
        }
    };
}

/// An instruction with direct handlers of the named family, and perhaps for 32-bit addresses too.
macro_rules! direct {
    ($family:ident $(+ $long:ident)?, $instruction:expr $(, DRAWS = $reach:ident)?) => {{
        super::choice::inlined!(This, $instruction $(, DRAWS = $reach)?);
        Choice($instruction, [Some(super::handlers::$family::<This>), None $(.or(Some(super::handlers::$long::<This> as super::choice::Family)))?])
    }};
}

pub(super) use {direct, inlined};

impl Choice {
    pub fn complete(self, op: Op, flags_wanted: bool) -> Op {
        let family = self.1[usize::from(op.form.addressing == Width::Dword)];
        Op {
            run: family.map_or(run_general, |family| family(op.form, flags_wanted)),
            general: self.0,
            ..op
        }
    }
}
