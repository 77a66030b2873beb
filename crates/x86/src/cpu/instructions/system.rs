//! Instructions that act on the CPU itself.

use crate::cpu::Exit;
use crate::cpu::exec::Exec;
use crate::cpu::op::{Fault, Flow, Outcome};
use crate::cpu::registers::{AX, DX};
use retrace_machine::Width::{Dword, Word};

/// CR0 of a real-mode 386 with a 387: only ET is set.
const CR0: u32 = 0x10;
const PROTECTION_ENABLE: u32 = 1;

pub fn invalid(_: &mut Exec) -> Outcome {
    Err(Fault::INVALID_OPCODE)
}

pub fn hlt(x: &mut Exec) -> Outcome {
    x.exit(Exit::Halt)
}

/// Opcode F1h, which Intel kept for in-circuit emulators. The BIOS calls the host with it.
pub fn icebp(x: &mut Exec) -> Outcome {
    x.exit(Exit::Escape)
}

/// SMSW and MOV from CR0.
pub fn read_cr0(x: &mut Exec) -> Outcome {
    x.set_dst(CR0)
}

/// LMSW and MOV to CR0, with the new value as the destination operand.
pub fn write_cr0(x: &mut Exec) -> Outcome {
    if x.dst()? & PROTECTION_ENABLE == 0 {
        return Ok(Flow::Next);
    }
    x.exit(Exit::ProtectedMode)?;
    Ok(Flow::Jump(x.op.ip))
}

/// MOV from a register that real mode has no use for: CR2, CR3, and the debug and test registers.
pub fn read_zero(x: &mut Exec) -> Outcome {
    x.set_dst(0)
}

/// SGDT and SIDT: a table at address 0, with this limit.
pub fn store_table<const LIMIT: u32>(x: &mut Exec) -> Outcome {
    x.store_part(0, Word, LIMIT)?;
    x.store_part(2, Dword, 0)?;
    Ok(Flow::Next)
}

pub fn rdtsc(x: &mut Exec) -> Outcome {
    let cycles = x.bus().cycles_since_reset();
    x.cpu.registers.set(AX, Dword, cycles as u32);
    x.cpu.registers.set(DX, Dword, (cycles >> 32) as u32);
    Ok(Flow::Next)
}
