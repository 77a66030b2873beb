//! What instructions cost on a 286, a 386 and a 486, with their coprocessors.
//!
//! The figures are typical real-mode clocks with no wait states, cache misses or prefixes. Where
//! the cost depends on the data, a middling one is taken.

use iced_x86::{FlowControl, Instruction, Mnemonic::*, OpKind};
use retrace_machine::Profile;

/// Clocks on each profile, slowest first.
type Clocks = [u16; 3];

const JUMP: Clocks = [9, 9, 3];
const INTERRUPT: Clocks = [25, 37, 30];
/// The most of an instruction's clocks that are the access itself.
const ACCESS: u16 = 4;

pub struct Cost {
    /// If control goes on to the next instruction.
    pub staying: u16,
    /// If it leaves the block.
    pub leaving: u16,
    /// Of each element of a repeated string instruction.
    pub each: u16,
    /// How many of the clocks pass during an access to the card or a port, which the machine charges.
    pub overlap: u8,
}

pub fn interrupt_cycles(profile: Profile) -> u32 {
    INTERRUPT[profile as usize].into()
}

pub fn of(instruction: &Instruction, profile: Profile) -> Cost {
    let repeats = instruction.has_rep_prefix() || instruction.has_repne_prefix();
    let each =
        if repeats { element(instruction).map(|clocks| clocks[profile as usize]) } else { None };
    let staying = if each.is_some() { [5, 6, 9] } else { clocks(instruction) }[profile as usize];
    let leaving = match instruction.flow_control() {
        FlowControl::ConditionalBranch if instruction.is_jcc_short_or_near() => {
            JUMP[profile as usize]
        }
        FlowControl::ConditionalBranch => [10, 13, 7][profile as usize],
        _ => staying,
    };
    Cost {
        staying,
        leaving,
        each: each.unwrap_or(0),
        overlap: if each.is_some() { 0 } else { staying.min(ACCESS) as u8 },
    }
}

fn element(instruction: &Instruction) -> Option<Clocks> {
    instruction.is_string_instruction().then(|| match instruction.mnemonic() {
        Movsb | Movsw | Movsd => [4, 4, 3],
        Stosb | Stosw | Stosd | Lodsb | Lodsw | Lodsd => [3, 5, 4],
        Cmpsb | Cmpsw | Cmpsd => [9, 9, 7],
        Scasb | Scasw | Scasd => [8, 8, 5],
        _ => [0, 0, 0], // The machine charges for ports.
    })
}

fn clocks(instruction: &Instruction) -> Clocks {
    let in_memory = |operand| {
        instruction.op_count() > operand && instruction.op_kind(operand) == OpKind::Memory
    };
    let (stores, loads) = (in_memory(0), in_memory(1));
    let by_operand = |register, memory| if stores || loads { memory } else { register };
    let size =
        if stores { instruction.memory_size().size() } else { instruction.op0_register().size() };
    let by_size = |byte, word, dword| match size {
        1 => byte,
        2 => word,
        _ => dword,
    };
    let is_far = instruction.is_jmp_far() || instruction.is_call_far();
    let is_far_indirect = instruction.is_jmp_far_indirect() || instruction.is_call_far_indirect();
    let once = instruction.op1_kind() == OpKind::Immediate8 && instruction.immediate8() == 1;

    match instruction.mnemonic() {
        Mov if instruction.op0_register().is_segment_register() => by_operand([2, 2, 3], [5, 5, 3]),
        Mov if stores => [3, 2, 1],
        Mov => by_operand([2, 2, 1], [5, 4, 1]),
        Cmp | Test => by_operand([2, 2, 1], [6, 5, 2]),
        Add | Adc | Sub | Sbb | And | Or | Xor | Inc | Dec | Neg | Not if stores => [7, 7, 3],
        Add | Adc | Sub | Sbb | And | Or | Xor | Inc | Dec | Neg | Not => {
            by_operand([2, 2, 1], [7, 6, 2])
        }
        Shl | Sal | Shr | Sar | Rol | Ror if once => by_operand([2, 3, 3], [7, 7, 4]),
        Shl | Sal | Shr | Sar | Rol | Ror | Shld | Shrd => by_operand([9, 3, 2], [12, 7, 4]),
        Rcl | Rcr if once => by_operand([2, 9, 3], [7, 10, 4]),
        Rcl | Rcr => [9, 9, 12],
        Mul | Imul if instruction.op_count() == 3 => [21, 13, 13],
        Mul | Imul => by_size([13, 12, 14], [21, 18, 18], [38, 28, 28]),
        Div => by_size([14, 14, 16], [22, 22, 24], [40, 38, 40]),
        Idiv => by_size([17, 19, 19], [25, 27, 27], [45, 43, 43]),
        Aam | Aad => [15, 18, 14],
        Movzx | Movsx | Xchg | Bt | Bts | Btr | Btc => by_operand([3, 3, 3], [6, 6, 4]),
        Bsf | Bsr => [25, 25, 20],
        Lea => [3, 2, 1],
        Lds | Les | Lfs | Lgs | Lss => [7, 7, 6],
        Xlatb => [5, 5, 4],
        Push => by_operand([3, 2, 1], [5, 5, 4]),
        Pop => by_operand([5, 4, 1], [5, 5, 6]),
        Pusha | Pushad | Popa | Popad => [18, 21, 10],
        Pushf | Pushfd | Popf | Popfd | Leave => [5, 4, 5],
        Enter => [11, 10, 14],
        Movsb | Movsw | Movsd => [5, 7, 7],
        Stosb | Stosw | Stosd => [3, 4, 5],
        Lodsb | Lodsw | Lodsd => [5, 5, 5],
        Cmpsb | Cmpsw | Cmpsd | Scasb | Scasw | Scasd => [8, 9, 7],
        In | Out | Insb | Insw | Insd | Outsb | Outsw | Outsd => [1, 1, 1], // The machine charges for ports.
        Loop | Loope | Loopne | Jcxz | Jecxz => [4, 8, 6],
        _ if instruction.is_jcc_short_or_near() => [3, 3, 1],
        Jmp | Call if is_far => [14, 17, 18],
        Jmp | Call if is_far_indirect => [17, 22, 17],
        Jmp | Call => by_operand(JUMP, [13, 12, 5]),
        Ret => [13, 12, 5],
        Retf => [17, 20, 13],
        Int | Int3 => INTERRUPT,
        Iret | Iretd => [19, 22, 15],
        Cli | Sti => [3, 3, 5],
        Nop | Wait => [3, 3, 1],

        Fld | Fldz | Fld1 | Fxch | Fchs | Fabs => by_operand([20, 18, 4], [45, 22, 3]),
        Fldpi | Fldl2t | Fldl2e | Fldlg2 | Fldln2 => [20, 40, 8],
        Fst | Fstp => by_operand([18, 12, 3], [95, 44, 7]),
        Fild => [52, 55, 14],
        Fist | Fistp | Frndint | Fscale | Fxtract => [85, 80, 30],
        Fadd | Faddp | Fsub | Fsubp | Fsubr | Fsubrp => [90, 29, 10],
        Fmul | Fmulp => [125, 42, 15],
        Fiadd | Fisub | Fisubr | Fimul | Ficom | Ficomp => [125, 72, 23],
        Fdiv | Fdivp | Fdivr | Fdivrp => [205, 90, 73],
        Fidiv | Fidivr => [230, 130, 87],
        Fcom | Fcomp | Fcompp | Fucom | Fucomp | Fucompp | Ftst | Fxam => [48, 26, 5],
        Fsqrt | Fprem | Fprem1 => [183, 124, 85],
        Fsin | Fcos | Fptan | F2xm1 => [500, 400, 245],
        Fsincos | Fpatan | Fyl2x | Fyl2xp1 => [750, 480, 295],
        Fnstsw | Fnstcw | Fldcw => [14, 15, 3],
        Fbld | Fbstp | Fnsave | Frstor => [350, 350, 140],
        _ => [3, 3, 3],
    }
}
