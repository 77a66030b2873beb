//! Finding loops that only wait, such as for a timer's handler to change a variable.
//!
//! Now and then a *probe* notes the CPU's state and journals its stores. If the CPU comes back to
//! that state with memory as it was, and has touched nothing else, then it will go round the same
//! way until an interrupt comes, and those rounds need not be run. The loop can be of any shape,
//! and may call functions and the BIOS.
//!
//! A loop that reads the card's status is followed from one read to the next instead. Each value
//! that has brought it round once is known to do so again, so reads that give one are skipped.

use retrace_machine::vga::port::{NOT_DISPLAYING, VERTICAL_RETRACE};
use retrace_machine::{FarAddress, Machine, Mark, Nanos, Wait, Width};

use super::Cpu;
use super::bus::Bus;
use super::registers::{AX, CS, Values};
use super::width::Operand;
use super::x87::Fpu;

/// Clocks from one probe to the next. They double each time that one finds nothing.
const INTERVAL: std::ops::RangeInclusive<u32> = 4096..=65_536;
/// A probe gives up after this many blocks.
const LONGEST_LOOP: u32 = 24;
const BEAM: u8 = NOT_DISPLAYING | VERTICAL_RETRACE;

#[derive(Default)]
pub struct Idle {
    /// Whether there is a probe and nothing has been touched since it began.
    undisturbed: bool,
    probe: Probe,
    next_probe: Nanos,
    interval: u32,
}

#[derive(Default)]
struct Probe {
    state: State,
    began: Nanos,
    horizon: Nanos,
    blocks: u32,
    /// Each byte that has been stored to, with what it held when the probe began.
    stores: Vec<(usize, u8)>,
    wait: Option<Wait>,
    reads_video: bool,
    /// The beam's bits in the last status read, if there has been one.
    status: Option<u8>,
    /// A bit for each value of them that has brought the loop round.
    harmless: u16,
}

#[derive(Default, PartialEq)]
struct State {
    at: FarAddress,
    flags: u16,
    registers: Values,
    fpu: Fpu,
}

impl State {
    fn of(cpu: &Cpu) -> State {
        State {
            at: cpu.here(),
            flags: cpu.flags_word(),
            registers: cpu.registers.values(),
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

    /// Tiny programs keep their variables in display memory. A loop that reads one can be a wait,
    /// but must be run, because the time of a read depends on the beam.
    pub fn excuse_video_read(&mut self) {
        self.undisturbed = true;
        self.probe.reads_video = true;
    }

    #[inline(always)]
    pub fn note_store(&mut self, address: usize, width: Width, old: u32) {
        if self.undisturbed {
            self.probe.journal(address, width, old);
        }
    }

    /// A program that has just waited is likely to wait again.
    fn probe_again_soon(&mut self) {
        (self.next_probe, self.interval) = (Nanos::ZERO, 0);
    }
}

impl Probe {
    #[cold]
    fn journal(&mut self, address: usize, width: Width, old: u32) {
        for (address, byte) in width.split(old).map(|(n, byte)| (address + usize::from(n), byte)) {
            if self.stores.iter().all(|&(other, _)| other != address) {
                self.stores.push((address, byte));
            }
        }
    }

    fn is_repeated_by(&self, state: &State, machine: &Machine) -> bool {
        *state == self.state
            && self.stores.iter().all(|&(address, old)| machine.ram[address] == old)
    }
}

impl Cpu {
    /// Follows the probe, or begins one if it is due.
    #[inline]
    pub(super) fn look_for_idling(&mut self, machine: &mut Machine) {
        if self.idle.undisturbed {
            self.follow_probe(machine);
        } else if machine.now() >= self.idle.next_probe {
            let (began, horizon) = (machine.now(), machine.horizon());
            self.idle.probe = Probe { state: State::of(self), began, horizon, ..Probe::default() };
            self.idle.undisturbed = true;
            self.idle.interval = (2 * self.idle.interval).clamp(*INTERVAL.start(), *INTERVAL.end());
            self.idle.next_probe = began + machine.time_of(self.idle.interval);
        }
    }

    /// Looks at the probe after a block, and skips to the horizon if the loop has closed.
    fn follow_probe(&mut self, machine: &mut Machine) {
        self.idle.probe.blocks += 1;
        let probe = &self.idle.probe;
        let came_round = self.here() == probe.state.at && probe.status.is_none();
        if machine.now() >= probe.horizon || probe.blocks > LONGEST_LOOP {
            self.idle.disturb();
        } else if came_round && probe.is_repeated_by(&State::of(self), machine) {
            let (period, wait) =
                ((machine.now() - probe.began).0.max(1), probe.wait.unwrap_or(Wait::Timer));
            let rounds = (probe.horizon - machine.now()).0 / period;
            machine.mark(self.site(self.ip), Mark::Wait(wait));
            self.idle.disturb();
            if !self.idle.probe.reads_video {
                machine.idle_until(machine.now() + Nanos(rounds * period));
                self.idle.probe_again_soon();
            }
        } else if came_round && probe.state.registers != self.registers.values() {
            self.idle.disturb(); // A loop that counts.
        }
    }
}

impl Bus<'_> {
    /// An IN from Input Status 1 during a probe.
    #[cold]
    pub(super) fn probe_status(&mut self, port: u16) -> u8 {
        let mut state = State {
            at: FarAddress::new(self.cpu.registers.word(CS), self.op.ip),
            ..State::of(self.cpu)
        };
        state.registers[usize::from(AX.0)] &= !Width::Byte.mask(); // The IN is about to replace it.

        let probe = &self.cpu.idle.probe;
        let (last, began) = (probe.status, probe.began);
        let repeated =
            last.filter(|_| !probe.reads_video && probe.is_repeated_by(&state, self.machine));
        let harmless = repeated.map_or(0, |bits| probe.harmless | 1 << bits);
        // A loop that goes round both in the display and outside it is waiting for the retrace.
        let mask = if harmless == 1 | 1 << NOT_DISPLAYING { VERTICAL_RETRACE } else { BEAM };
        let value = self.access(|machine, site| match repeated {
            None => machine.inp(site, port, Width::Byte) as u8,
            Some(_) => {
                let between =
                    ((machine.now() - began).0 * u64::from(machine.config().mhz) + 500) / 1000;
                machine.poll(site, port, mask, between as u32, |bits| harmless >> bits & 1 == 0)
            }
        });

        let idle = &mut self.cpu.idle;
        idle.undisturbed = last.is_none() || repeated.is_some();
        idle.probe = Probe {
            state,
            began: self.machine.now(),
            horizon: idle.probe.horizon,
            status: Some(value & BEAM),
            harmless,
            ..Probe::default()
        };
        if repeated.is_some() {
            idle.probe_again_soon();
        }
        value
    }
}
