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

/// An instruction with direct handlers of the named family, and perhaps for 32-bit addresses too.
macro_rules! direct {
    ($family:ident $(+ $long:ident)?, $instruction:expr $(, DRAWS = $draws:literal)?) => {{
        struct This;
        impl $crate::cpu::op::Inlined for This {
            $(const DRAWS: bool = $draws;)?
            #[inline(always)]
            fn execute(x: &mut $crate::cpu::exec::Exec) -> $crate::cpu::op::Outcome {
                $instruction(x)
            }
        }
        Choice($instruction, [Some(super::handlers::$family::<This>), None $(.or(Some(super::handlers::$long::<This> as super::choice::Family)))?])
    }};
}

pub(super) use direct;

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
