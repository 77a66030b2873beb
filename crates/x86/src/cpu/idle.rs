//! Finding loops that only wait, such as for a timer's handler to change a variable.
//!
//! Now and then the CPU's state is noted and its stores are journalled. If it comes back to that
//! state with memory as it was, and has touched nothing else, then it will go round the same way
//! until an interrupt comes, and those rounds need not be run. The loop can be of any shape, and
//! may call functions and the BIOS.

use retrace_machine::{Machine, Mark, Nanos, Wait, Width};

use super::registers::Registers;
use super::width::Operand;
use super::x87::Fpu;
use super::{Cpu, registers::CS};

/// Clocks from a probe that finds nothing to the next.
const INTERVAL: u32 = 40_000;
/// A probe gives up after this many blocks.
const LONGEST_LOOP: u32 = 24;

#[derive(Default)]
pub struct Idle {
    /// Whether there is a probe and nothing has been touched since it began.
    undisturbed: bool,
    probe: Probe,
    next_probe: Nanos,
}

#[derive(Default)]
struct Probe {
    state: State,
    began: Nanos,
    horizon: Nanos,
    blocks: u32,
    /// Each store, with what it replaced.
    stores: Vec<(usize, Width, u32)>,
    wait: Option<Wait>,
}

#[derive(Default, PartialEq)]
struct State {
    ip: u16,
    flags: u16,
    registers: Registers,
    fpu: Fpu,
}

impl State {
    fn of(cpu: &Cpu) -> State {
        State {
            ip: cpu.ip,
            flags: cpu.flags_word(),
            registers: cpu.registers.clone(),
            fpu: cpu.fpu.clone(),
        }
    }
}

impl Idle {
    /// While this is so, blocks must run one at a time on the general path.
    #[inline(always)]
    pub fn is_undisturbed(&self) -> bool {
        self.undisturbed
    }

    /// Something has happened that would not happen the same way next time round.
    #[inline(always)]
    pub fn disturb(&mut self) {
        self.undisturbed = false;
    }

    /// Takes back the last disturbance: it was only a look at something that interrupts change.
    pub fn excuse(&mut self, wait: Wait) {
        self.undisturbed = true;
        self.probe.wait = Some(wait);
    }

    #[inline(always)]
    pub fn note_store(&mut self, address: usize, width: Width, old: u32) {
        if self.undisturbed {
            self.probe.stores.push((address, width, old));
        }
    }
}

impl Probe {
    fn memory_is_restored(&self, ram: &[u8]) -> bool {
        let bytes = || {
            self.stores.iter().flat_map(|&(at, width, old)| {
                width.split(old).map(move |(n, byte)| (at + usize::from(n), byte))
            })
        };
        // Only the first store to a byte replaced what the probe began with.
        bytes().all(|(address, _)| {
            bytes()
                .find(|&(other, _)| other == address)
                .is_some_and(|(_, old)| old == Width::Byte.get(ram, address) as u8)
        })
    }
}

impl Cpu {
    /// Begins a probe if one is due.
    pub(super) fn consider_probe(&mut self, machine: &Machine) {
        if machine.now() >= self.idle.next_probe {
            let (began, horizon) =
                (machine.now(), machine.now() + machine.time_of(machine.cycles_to_horizon()));
            self.idle.probe = Probe { state: State::of(self), began, horizon, ..Probe::default() };
            self.idle.undisturbed = true;
            self.idle.next_probe = machine.now() + machine.time_of(INTERVAL);
        }
    }

    /// Looks at the probe after a block, and skips to the horizon if the loop has closed.
    pub(super) fn follow_probe(&mut self, machine: &mut Machine) {
        self.idle.probe.blocks += 1;
        let probe = &self.idle.probe;
        let came_round =
            self.ip == probe.state.ip && self.registers.word(CS) == probe.state.registers.word(CS);
        if machine.now() >= probe.horizon || probe.blocks > LONGEST_LOOP {
            self.idle.disturb();
        } else if came_round
            && State::of(self) == probe.state
            && probe.memory_is_restored(&machine.ram[..])
        {
            let (period, wait) =
                ((machine.now() - probe.began).0.max(1), probe.wait.unwrap_or(Wait::Timer));
            let rounds = (probe.horizon - machine.now()).0 / period;
            let site = self.site(self.ip);
            machine.mark(site, Mark::Wait(wait));
            machine.idle_until(machine.now() + Nanos(rounds * period));
            self.idle.disturb();
        } else if came_round && probe.blocks > 1 && probe.state.registers != self.registers {
            // A loop that counts. The first time round may only have been settling.
            self.idle.disturb();
        }
    }
}
