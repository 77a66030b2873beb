//! Moving data between registers, memory and the stack.

use retrace_machine::Width;

use crate::cpu::exec::Exec;
use crate::cpu::op::{Flow, Kind, Outcome};
use crate::cpu::registers::{AX, BP, BX, CX, DI, DX, Reg, SI, SP, SS};
use crate::cpu::width::Operand;

#[inline(always)]
pub fn nop(_: &mut Exec) -> Outcome {
    Ok(Flow::Next)
}

#[inline(always)]
pub fn mov(x: &mut Exec) -> Outcome {
    let value = x.src()?;
    x.set_dst(value)
}

/// CMOVcc. The immediate is the condition.
pub fn move_if(x: &mut Exec) -> Outcome {
    if x.cpu.flags.satisfy(x.immediate() as u8) { mov(x) } else { Ok(Flow::Next) }
}

/// MOVZX from a source of this many bytes.
#[inline(always)]
pub fn movzx<const BYTES: usize>(x: &mut Exec) -> Outcome {
    let value = x.read(x.form.src, x.op.src, Width::of(BYTES))?;
    x.set_dst(value)
}

/// MOVSX from a source of this many bytes; also CBW and CWDE.
#[inline(always)]
pub fn movsx<const BYTES: usize>(x: &mut Exec) -> Outcome {
    let value = x.read(x.form.src, x.op.src, Width::of(BYTES))?;
    x.set_dst(Width::of(BYTES).signed(value) as u32)
}

/// CWD and CDQ.
#[inline(always)]
pub fn cwd(x: &mut Exec) -> Outcome {
    x.set(DX, (x.width().signed(x.get(AX)) >> 31) as u32);
    Ok(Flow::Next)
}

/// The source is always a register.
#[inline(always)]
pub fn xchg(x: &mut Exec) -> Outcome {
    let old = x.dst()?;
    mov(x)?;
    x.write(x.form.src, x.op.src, old)
}

#[inline(always)]
pub fn bswap(x: &mut Exec) -> Outcome {
    x.set_dst(x.get(x.op.dst).swap_bytes())
}

#[inline(always)]
pub fn lea(x: &mut Exec) -> Outcome {
    let offset = x.offset();
    x.set_dst(offset)
}

#[inline(always)]
pub fn xlat(x: &mut Exec) -> Outcome {
    let offset =
        x.pointer(BX).wrapping_add(x.cpu.registers.byte(AX).into()) & x.form.addressing.mask();
    let value = x.load(x.op.segment, offset, Width::Byte)?;
    x.cpu.registers.set_byte(AX, value as u8);
    Ok(Flow::Next)
}

/// LDS, LES, LFS, LGS and LSS. The op's source register is the segment register to load.
#[inline(always)]
pub fn load_far_pointer(x: &mut Exec) -> Outcome {
    let (offset, segment) = (x.src()?, x.load_part(x.width().size(), Width::Word)?);
    x.cpu.registers.set_word(x.op.src, segment as u16);
    x.set_dst(offset)
}

#[inline(always)]
pub fn push(x: &mut Exec) -> Outcome {
    let value = x.dst()?;
    x.push([value])
}

#[inline(always)]
pub fn pop(x: &mut Exec) -> Outcome {
    let sp = x.cpu.registers.word(SP);
    let [value] = x.pop()?;
    let outcome = x.set_dst(value);
    if x.form.dst == Kind::Memory && outcome.is_err() {
        x.cpu.registers.set_word(SP, sp);
    }
    outcome
}

/// POP to a segment register, which stays 16 bits wide however much is popped.
pub fn pop_segment(x: &mut Exec) -> Outcome {
    let [value] = x.pop()?;
    x.cpu.registers.set_word(x.op.dst, value as u16);
    Ok(Flow::Next)
}

const ALL: [Reg; 8] = [AX, CX, DX, BX, SP, BP, SI, DI];

#[inline(always)]
pub fn pusha(x: &mut Exec) -> Outcome {
    let mut values = [0; 8];
    for (value, reg) in values.iter_mut().zip(ALL) {
        *value = x.get(reg);
    }
    x.push(values)
}

#[inline(always)]
pub fn popa(x: &mut Exec) -> Outcome {
    let values: [u32; 8] = x.pop()?;
    for (index, reg) in ALL.into_iter().enumerate() {
        if reg != SP {
            x.set(reg, values[7 - index]);
        }
    }
    Ok(Flow::Next)
}

pub fn enter(x: &mut Exec) -> Outcome {
    enter_at(x, x.op.displacement.get() as u16 & 31)
}

/// ENTER as compilers use it. With one push, it can give up before it has changed a register.
#[inline(always)]
pub fn enter_unnested(x: &mut Exec) -> Outcome {
    enter_at(x, 0)
}

#[inline(always)]
fn enter_at(x: &mut Exec, levels: u16) -> Outcome {
    let width = x.width();
    x.push([x.get(BP)])?;
    let frame = x.cpu.registers.word(SP);
    for level in 1..levels {
        let outer =
            x.load(SS, x.cpu.registers.word(BP).wrapping_sub(level * width as u16).into(), width)?;
        x.push([outer])?;
    }
    if levels > 0 {
        x.push([frame.into()])?;
    }
    x.set(BP, frame.into());
    x.cpu.registers.add(SP, Width::Word, -i32::from(x.immediate() as u16));
    Ok(Flow::Next)
}

#[inline(always)]
pub fn leave(x: &mut Exec) -> Outcome {
    let frame = x.cpu.registers.word(BP);
    let outer = x.load(SS, frame.into(), x.width())?;
    x.cpu.registers.set_word(SP, frame.wrapping_add(x.width() as u16));
    x.set(BP, outer);
    Ok(Flow::Next)
}
