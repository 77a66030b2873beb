//! Code that the program keeps changing.
//!
//! The first write to a decoded byte discards its blocks. When they are decoded again, bytes that
//! have been patched are not watched but checked as they run, so later patches are plain stores:
//!
//! - An immediate or a displacement is read afresh each time, by a *refresh* op.
//! - An instruction whose opcode keeps changing starts a block, behind *guard* ops. If a guard
//!   fails it tries the block's previous version, so a few variants are each decoded only once.

use retrace_machine::{FarAddress, Machine, Width};

use super::{Decoded, Segment};
use crate::cpu::Cpu;
use crate::cpu::code::Code;
use crate::cpu::instructions::moves::nop;
use crate::cpu::op::{Handler, Op, UNLINKED};
use crate::cpu::registers::Reg;
use crate::cpu::width::Operand;

/// An opcode is guarded once it has been patched this often. Start-up code patches many just once.
const PATCHES_TO_GUARD: u8 = 3;
const MOST_VERSIONS: u8 = 8;

/// The bytes of an instruction that have been patched, a bit for each.
#[derive(Clone, Copy, Debug, Default)]
pub struct Patched {
    /// All the bytes of any constant with a patched byte.
    constants: u16,
    opcodes: u16,
    guarded: u16,
}

/// A constant within an instruction.
#[derive(Clone, Copy)]
struct Constant {
    offset: usize,
    size: usize,
    /// Whether its op keeps it in the displacement.
    displaces: bool,
}

impl Constant {
    fn all(decoded: &Decoded) -> impl Iterator<Item = Constant> {
        let at = &decoded.constants;
        [
            Constant { offset: at.immediate_offset(), size: at.immediate_size(), displaces: false },
            Constant {
                offset: at.immediate_offset2(),
                size: at.immediate_size2(),
                displaces: true,
            },
            Constant {
                offset: at.displacement_offset(),
                size: at.displacement_size(),
                displaces: true,
            },
        ]
        .into_iter()
        .filter(|constant| constant.size > 0)
    }

    fn bytes(self) -> u16 {
        ((1 << self.size) - 1) << self.offset
    }
}

impl Patched {
    /// `patches` gives how often each byte of the instruction has been patched.
    pub fn find(decoded: &Decoded, patches: impl Fn(usize) -> u8) -> Patched {
        let at_least = |count| {
            (0..decoded.instruction.len())
                .map(|byte| u16::from(patches(byte) >= count) << byte)
                .sum::<u16>()
        };
        let patched = at_least(1);
        if patched == 0 {
            return Patched::default();
        }
        // A refresh reads its bytes in one piece, so they must not wrap round the segment.
        let whole = decoded.next_ip() > decoded.ip();
        let constants = Constant::all(decoded)
            .map(Constant::bytes)
            .filter(|bytes| whole && bytes & patched != 0)
            .sum::<u16>();
        Patched {
            constants,
            opcodes: patched & !constants,
            guarded: at_least(PATCHES_TO_GUARD) & !constants,
        }
    }

    pub fn is_any(self) -> bool {
        self.constants | self.opcodes != 0
    }

    /// This also keeps out of a block any variable that follows its last real instruction.
    pub fn starts_block(self) -> bool {
        self.opcodes != 0
    }

    /// Whether the block looks at this byte as it runs.
    pub fn is_checked(self, byte: usize) -> bool {
        (self.constants | self.guarded) >> byte & 1 != 0
    }
}

/// An op that is no instruction of the program's, and whose displacement is an address to read.
fn check(run: Handler, ip: u16, address: usize, immediate: u32) -> Op {
    Op {
        run,
        displacement: (address as u32).into(),
        immediate: immediate.into(),
        ..Op::new(ip, nop)
    }
}

pub fn emit_refreshes(decoded: &Decoded, op: &Op, segment: Segment, ops: &mut Vec<Op>) {
    let patched = || {
        Constant::all(decoded).filter(|constant| constant.bytes() & decoded.patched.constants != 0)
    };
    for (index, constant) in patched().enumerate() {
        let (address, width) =
            (segment.address(decoded.ip(), constant.offset), Width::of(constant.size));
        let (run, field): (Handler, _) = if constant.displaces {
            (refresh::<true>, &op.displacement)
        } else {
            (refresh::<false>, &op.immediate)
        };
        // For a jump this comes to the next instruction's offset.
        let bias = field.get().wrapping_sub(width.signed(width.get(segment.ram, address)) as u32);
        let mut refresh = check(run, op.ip, address, bias);
        (refresh.form.width, refresh.dst) = (width, Reg((patched().count() - index) as u8));
        ops.push(refresh);
    }
}

/// Reads a constant from memory into the op that is `dst` places on, adding the immediate.
fn refresh<const DISPLACEMENT: bool>(
    cpu: &mut Cpu,
    machine: &mut Machine,
    code: &Code,
    ops: &[Op],
) {
    let [op, next, ..] = ops else { return };
    let bytes = Width::Dword.get(&machine.ram[..], op.displacement.get() as usize & 0x1F_FFFF);
    if let Some(target) = ops.get(usize::from(op.dst.0)) {
        let field = if DISPLACEMENT { &target.displacement } else { &target.immediate };
        field.set(op.immediate.get().wrapping_add_signed(op.form.width.signed(bytes)));
    }
    (next.run)(cpu, machine, code, &ops[1..]);
}

pub fn emit_guards(first: &Decoded, segment: Segment, code: &Code, ops: &mut Vec<Op>) {
    let previous = code
        .block(segment.selector, first.ip())
        .map(|(first, _)| first.scale)
        .filter(|&versions| versions < MOST_VERSIONS);
    let link =
        previous.map_or(UNLINKED, |_| code.index(FarAddress::new(segment.selector, first.ip())));
    for byte in (0..first.instruction.len()).filter(|byte| first.patched.guarded >> byte & 1 != 0) {
        let address = segment.address(first.ip(), byte);
        ops.push(Op {
            src: Reg(segment.ram[address]),
            scale: previous.unwrap_or(0) + 1,
            ..check(guard, first.ip(), address, link)
        });
    }
}

/// Goes on if a byte of memory equals `src`. If not, tries the version at the index in the
/// immediate. `scale` counts the versions.
fn guard(cpu: &mut Cpu, machine: &mut Machine, code: &Code, ops: &[Op]) {
    let [op, next, ..] = ops else { return };
    if machine.ram[op.displacement.get() as usize] == op.src.0 {
        (next.run)(cpu, machine, code, &ops[1..]);
    } else if let Some((first, previous)) = code.at(op.immediate.get()) {
        (first.run)(cpu, machine, code, previous);
    } else {
        (cpu.ip, cpu.outdated) = (op.ip, true);
    }
}
