//! Turning bytes into blocks of ops.
//!
//! A block runs on past conditional jumps, which leave it when they are taken, and ends at any
//! other transfer of control.

mod choice;
mod cycles;
mod delays;
mod fusion;
mod handlers;
mod liveness;
mod operands;
mod patches;
mod polling;
mod select;
mod select_x87;

use iced_x86::{
    ConstantOffsets, Decoder, DecoderOptions, FlowControl, Instruction, Mnemonic, OpKind, Register,
};
use retrace_machine::{FarAddress, Machine, Profile, Width};

use super::Cpu;
use super::code::Code;
use super::op::Op;
pub use cycles::interrupt_cycles;
use patches::Patched;

const MOST_INSTRUCTIONS: usize = 48;
/// The bytes that are fetched for a block.
const WINDOW: usize = 192;
const LONGEST_INSTRUCTION: usize = 15;
/// The bytes that are fetched at a jump's target.
const LANDING: usize = 40;
/// Targets further from a block than this are not looked at: a write anywhere between discards it.
const FURTHEST_LANDING: u16 = 384;

/// A decoder for real-mode code at `ip`. Like a 286, it lets LOCK stand before anything.
pub fn decoder(bytes: &[u8], ip: u16) -> Decoder<'_> {
    Decoder::with_ip(
        16,
        bytes,
        ip.into(),
        DecoderOptions::NO_INVALID_CHECK
            | DecoderOptions::NO_PAUSE
            | DecoderOptions::NO_MPFX_0FBC
            | DecoderOptions::NO_MPFX_0FBD
            | DecoderOptions::MOV_TR,
    )
}

/// An instruction, with what the translator has found out about it.
#[derive(Clone)]
struct Decoded {
    instruction: Instruction,
    constants: ConstantOffsets,
    operand_size: Width,
    address_size: Width,
    patched: Patched,
    flags_wanted: bool,
    /// For a jump: whether any flag may be read after it, if it is not taken and if it is.
    flags_read_after: [bool; 2],
}

impl Decoded {
    /// Decodes the next instruction of `window`.
    fn next(decoder: &mut Decoder, window: &[u8]) -> Decoded {
        let bytes = &window[decoder.position()..];
        let instruction = decoder.decode();
        let is_prefix = |byte: &&u8| {
            matches!(byte, 0x26 | 0x2E | 0x36 | 0x3E | 0x64..=0x67 | 0xF0 | 0xF2 | 0xF3)
        };
        let size = |prefix: u8| {
            if bytes.iter().take_while(is_prefix).any(|&byte| byte == prefix) {
                Width::Dword
            } else {
                Width::Word
            }
        };
        Decoded {
            constants: decoder.get_constant_offsets(&instruction),
            operand_size: size(0x66),
            address_size: size(0x67),
            patched: Patched::default(),
            flags_wanted: true,
            flags_read_after: [true; 2],
            instruction,
        }
    }

    fn ip(&self) -> u16 {
        self.instruction.ip() as u16
    }

    fn next_ip(&self) -> u16 {
        self.instruction.next_ip() as u16
    }

    /// Where a jump or a loop goes, if that is fixed.
    fn jump_target(&self) -> Option<u16> {
        let instruction = &self.instruction;
        let is_jump = matches!(
            instruction.flow_control(),
            FlowControl::ConditionalBranch | FlowControl::UnconditionalBranch
        );
        (is_jump && instruction.op0_kind() == OpKind::NearBranch16 && !self.patched.is_any())
            .then(|| instruction.near_branch16())
    }

    fn ends_block(&self) -> bool {
        !matches!(
            self.instruction.flow_control(),
            FlowControl::Next | FlowControl::ConditionalBranch
        ) || matches!(self.instruction.mnemonic(), Mnemonic::Hlt | Mnemonic::Popf | Mnemonic::Popfd)
    }

    /// Whether no interrupt may come between this instruction and the next.
    fn holds_interrupts(&self) -> bool {
        match self.instruction.mnemonic() {
            Mnemonic::Sti => true,
            Mnemonic::Mov | Mnemonic::Pop => self.instruction.op0_register() == Register::SS,
            _ => false,
        }
    }
}

/// A code segment, and where its bytes really are.
#[derive(Clone, Copy)]
struct Segment<'a> {
    ram: &'a [u8],
    selector: u16,
    address_mask: u32,
}

impl Segment<'_> {
    fn at_cs<'a>(cpu: &Cpu, machine: &'a Machine) -> Segment<'a> {
        Segment {
            ram: &machine.ram[..],
            selector: cpu.here().segment,
            address_mask: cpu.board.address_mask,
        }
    }

    fn address(self, ip: u16, skip: usize) -> usize {
        (FarAddress::new(self.selector, ip).plus(skip as u16).linear() & self.address_mask) as usize
    }

    fn fetch<const N: usize>(self, ip: u16) -> [u8; N] {
        std::array::from_fn(|skip| self.ram[self.address(ip, skip)])
    }

    /// The instructions from `ip` on that surely lie within `N` bytes.
    fn instructions<const N: usize>(
        self,
        window: &[u8; N],
        ip: u16,
        code: &Code,
    ) -> impl Iterator<Item = Decoded> {
        let mut decoder = decoder(window, ip);
        std::iter::from_fn(move || {
            (decoder.position() + LONGEST_INSTRUCTION <= N).then(|| {
                let next = Decoded::next(&mut decoder, window);
                let patches = |byte| code.patches(self.address(next.ip(), byte));
                Decoded { patched: Patched::find(&next, patches), ..next }
            })
        })
    }

    /// The instructions at a jump's target that show which flags are read there.
    fn landing(self, ip: u16, code: &Code) -> Vec<Decoded> {
        let (window, mut landing) = (self.fetch::<LANDING>(ip), Vec::new());
        for next in self.instructions(&window, ip, code).take_while(|next| !next.patched.is_any()) {
            let is_last = liveness::hides_what_follows(&next);
            landing.push(next);
            if is_last {
                break;
            }
        }
        landing
    }
}

/// Holds the buffers that translation reuses.
#[derive(Default)]
pub struct Translator {
    decoded: Vec<Decoded>,
    ops: Vec<Op>,
}

impl Translator {
    /// The instruction at CS:IP as a block of its own, which is not kept.
    pub fn single(&mut self, cpu: &Cpu, machine: &Machine) -> &[Op] {
        let segment = Segment::at_cs(cpu, machine);
        let window = segment.fetch::<LONGEST_INSTRUCTION>(cpu.ip);
        self.decoded.clear();
        self.decoded.push(Decoded::next(&mut decoder(&window, cpu.ip), &window));
        self.ops.clear();
        self.emit(segment, machine.config().profile);
        self.ops.push(self.ops[0].clone()); // The spare op that `Code` keeps after its last block.
        &self.ops
    }

    /// Adds the block at CS:IP to `code`, and watches the bytes that it depends on.
    pub fn block(&mut self, cpu: &mut Cpu, machine: &Machine, code: &mut Code) {
        let segment = Segment::at_cs(cpu, machine);
        code.make_room();
        self.decode(segment, cpu.ip, code);
        let mut landings = Vec::new();
        liveness::find_wanted_flags(&mut self.decoded, |target| {
            let is_near = target.abs_diff(cpu.ip) <= FURTHEST_LANDING;
            let landing = if is_near { segment.landing(target, code) } else { Vec::new() };
            landings.extend_from_slice(&landing);
            landing
        });
        self.ops.clear();
        patches::emit_guards(&self.decoded[0], segment, code, &mut self.ops);
        self.emit(segment, machine.config().profile);

        let (mut start, mut end) = (usize::MAX, 0);
        for decoded in self.decoded.iter().chain(&landings) {
            for byte in 0..decoded.instruction.len() {
                let address = segment.address(decoded.ip(), byte);
                (start, end) = (start.min(address), end.max(address + 1));
                if !decoded.patched.is_checked(byte) {
                    cpu.watch.add(address);
                }
            }
        }
        code.insert(cpu.here(), start..end, &self.ops);
    }

    fn decode(&mut self, segment: Segment, ip: u16, code: &Code) {
        let window = segment.fetch::<WINDOW>(ip);
        self.decoded.clear();
        for next in segment.instructions(&window, ip, code) {
            let previous = self.decoded.last();
            if previous.is_some() && next.patched.starts_block() {
                break;
            }
            // After STI the block ends as soon as it may, so that a waiting interrupt is taken.
            let after_sti =
                previous.is_some_and(|previous| previous.instruction.mnemonic() == Mnemonic::Sti);
            let is_full = self.decoded.len() >= MOST_INSTRUCTIONS
                || usize::from(next.next_ip().wrapping_sub(ip)) + 2 * LONGEST_INSTRUCTION > WINDOW;
            let is_last = next.ends_block() || (after_sti || is_full) && !next.holds_interrupts();
            self.decoded.push(next);
            if is_last {
                break;
            }
        }
    }

    fn emit(&mut self, segment: Segment, profile: Profile) {
        let mut elapsed = 0;
        for (index, decoded) in self.decoded.iter().enumerate() {
            let cost = cycles::of(&decoded.instruction, profile);
            let mut op = select::op(decoded, cost.each);
            (op.cycles, op.overlap) = (elapsed + cost.leaving, cost.overlap);
            elapsed += cost.staying;
            polling::recognise(&self.decoded, index, profile, &mut op);
            if let Some(next) = self.decoded.get(index + 1) {
                fusion::absorb_jump(decoded, next, &mut op);
            }
            patches::emit_refreshes(decoded, &op, segment, &mut self.ops);
            self.ops.extend(delays::skipper(&self.decoded[index..], &op, profile));
            self.ops.push(op);
        }
        let end = self.decoded.last().map_or(0, Decoded::next_ip);
        self.ops.push(Op { cycles: elapsed, ..select::jump(end) });
    }
}
