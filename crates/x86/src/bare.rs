//! The CPU with nothing round it, for comparing with a real one.

use retrace_machine::{Config, FarAddress, Machine, Width};

use crate::cpu::registers::Reg;
use crate::cpu::{Board, Exit, Interpreter};

/// The registers of a [`BareCpu`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct State {
    /// EAX, ECX, EDX, EBX, ESP, EBP, ESI and EDI.
    pub general: [u32; 8],
    /// ES, CS, SS, DS, FS and GS.
    pub segments: [u16; 6],
    /// IP.
    pub ip: u16,
    /// FLAGS.
    pub flags: u16,
}

/// The CPU on a board that is all RAM: no card, no BIOS, no interrupts, and ports that read as ones.
///
/// ```
/// use retrace_x86::{BareCpu, State};
///
/// let mut cpu = BareCpu::new(20);
/// cpu.write(0, &[0x40, 0x40, 0xF4]); // inc ax / inc ax / hlt
/// let after = cpu.run(State::default(), 10).expect("it halts");
/// assert_eq!((after.general[0], after.ip), (2, 3));
/// ```
pub struct BareCpu {
    interpreter: Interpreter,
    machine: Box<Machine>,
}

impl BareCpu {
    /// A CPU with this many address lines: 20 wraps at 1 MiB, as an 8086 does, and 21 does not.
    pub fn new(address_lines: u32) -> BareCpu {
        let mut machine = Machine::new(Config::default());
        machine.monitor = None;
        machine.ram.fill(0);
        let address_mask = if address_lines > 20 { 0x1F_FFFF } else { 0xF_FFFF };
        BareCpu { interpreter: Interpreter::new(Board { address_mask, devices: false }), machine }
    }

    /// Stores bytes at a physical address.
    pub fn write(&mut self, address: u32, bytes: &[u8]) {
        self.interpreter.cpu.write_bytes(&mut self.machine, address, bytes);
    }

    /// All of memory.
    pub fn memory(&self) -> &[u8] {
        &self.machine.ram[..]
    }

    /// Runs from `state` to a HLT, a block at a time, as programs are run. Gives up after
    /// `patience` turns, each of a block at least and a few thousand clocks at most.
    pub fn run(&mut self, state: State, patience: u32) -> Option<State> {
        self.load(state);
        (0..patience).find(|_| {
            while self.machine.at_horizon() && self.machine.attend() {
                self.machine.take_frame();
            }
            self.interpreter.run(&mut self.machine) == Some(Exit::Halt)
        })?;
        Some(self.state())
    }

    /// Runs one instruction, decoded afresh; or one element of a repeated one.
    pub fn step(&mut self, state: State) -> State {
        self.load(state);
        self.interpreter.step(&mut self.machine);
        self.state()
    }

    fn load(&mut self, state: State) {
        let cpu = &mut self.interpreter.cpu;
        (0..8).for_each(|n| cpu.registers.set(Reg::general(n), Width::Dword, state.general[n]));
        (0..6).for_each(|n| cpu.registers.set_word(Reg::segment(n), state.segments[n]));
        cpu.go_to(FarAddress::new(state.segments[1], state.ip));
        cpu.set_flags_word(state.flags);
        cpu.note_service(None);
    }

    fn state(&self) -> State {
        let cpu = &self.interpreter.cpu;
        State {
            general: std::array::from_fn(|n| cpu.registers.get(Reg::general(n), Width::Dword)),
            segments: std::array::from_fn(|n| cpu.registers.word(Reg::segment(n))),
            ip: cpu.ip,
            flags: cpu.flags_word(),
        }
    }
}
