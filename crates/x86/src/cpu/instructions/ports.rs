//! IN and OUT. The port is the source operand of both.

use retrace_machine::{Machine, Width};

use crate::cpu::Cpu;
use crate::cpu::bus::Bus;
use crate::cpu::exec::Exec;
use crate::cpu::op::{Fault, Flow, Op, Outcome};
use crate::cpu::registers::{AX, CX, DX};

/// The operand is DX and an immediate of 0, or an immediate and the register that is always 0.
#[inline(always)]
fn port(x: &Exec) -> u16 {
    x.cpu.registers.word(x.op.src) | u16::from(x.immediate() as u8)
}

/// Interrupts are mostly taken between blocks. One may also come straight after a port access, so
/// that a handler can come between an index and its data, as it does on a real PC.
#[inline(always)]
fn yield_if_due(x: &Exec) -> Outcome {
    Ok(if x.machine.at_horizon() { Flow::Jump(x.op.next_ip()) } else { Flow::Next })
}

#[inline(always)]
pub fn input(x: &mut Exec) -> Outcome {
    let (port, width) = (port(x), x.width());
    let value = x.bus().input(port, width);
    x.set(AX, value);
    yield_if_due(x)
}

#[inline(always)]
pub fn output(x: &mut Exec) -> Outcome {
    let (port, width, value) = (port(x), x.width(), x.get(AX));
    x.bus().output(port, width, value);
    yield_if_due(x)
}

/// What a polling loop waits for. It is packed into its op's displacement.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Until {
    /// What the masked bits are compared with.
    pub value: u8,
    /// Whether the loop ends when they equal it, or when they differ.
    pub equal: bool,
    /// The clocks from each IN to the next.
    pub between: u16,
}

impl Until {
    pub fn packed(self) -> u32 {
        u32::from(self.between) << 16 | u32::from(self.equal) << 8 | u32::from(self.value)
    }

    fn unpack(bits: u32) -> Until {
        Until { value: bits as u8, equal: bits >> 8 & 1 != 0, between: (bits >> 16) as u16 }
    }
}

/// The `in al, dx` of a loop that does nothing but test it. It gives the read that ends the loop,
/// or the last before the horizon. The source operand is the mask.
#[inline(always)]
pub fn poll(x: &mut Exec) -> Outcome {
    skip_rounds(x, u32::MAX).map(|_| Flow::Next)
}

/// The same in a loop that adds `STEP` to the destination register each time round.
#[inline(always)]
pub fn poll_counting<const STEP: i32>(x: &mut Exec) -> Outcome {
    let rounds = skip_rounds(x, u32::MAX)?;
    x.cpu.registers.add(x.op.dst, x.op.form.width, STEP * rounds as i32);
    Ok(Flow::Next)
}

/// The same in a loop that LOOPE or LOOPNE closes, and so gives up when CX runs out.
#[inline(always)]
pub fn poll_with_time_out(x: &mut Exec) -> Outcome {
    let rounds = skip_rounds(x, x.cpu.registers.word(CX).wrapping_sub(1).into())?;
    x.cpu.registers.add(CX, Width::Word, -(rounds as i32));
    Ok(Flow::Next)
}

/// Skips up to `most` rounds of a polling loop, and says how many. Then it reads AL.
#[inline(always)]
fn skip_rounds(x: &mut Exec, most: u32) -> Result<u32, Fault> {
    // Out of line, since what it keeps on the stack would stop the handler ending in a jump.
    #[inline(never)]
    fn read(cpu: &mut Cpu, machine: &mut Machine, op: &Op, mask: u8, most: u32) -> (u8, u32) {
        let port = cpu.registers.word(DX);
        let Until { value, equal, between } = Until::unpack(op.displacement.get());
        let done = |bits: u8| (bits == value) == equal;
        Bus { cpu, machine, op }.access(|machine, site| {
            machine.poll_at_most(site, port, mask, between.into(), most, done)
        })
    }
    let mask = x.read(x.op.form.src, x.op.src, Width::Byte)?;
    let (last, reads) = read(x.cpu, x.machine, x.op, mask as u8, most.saturating_add(1));
    x.cpu.registers.set_byte(AX, last);
    Ok(reads - 1)
}
