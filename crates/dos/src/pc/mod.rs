//! The handle that a Rust guest is given, and the passing of time.

mod bus;
mod input;
mod interrupts;
mod video;

use retrace_machine::{Machine, Mark, Nanos, Site, Wait, bios};

use crate::guest::{Host, give_way};
pub use input::MouseState;
use interrupts::Interrupts;

/// CPU clocks for a call that only looks at a variable or two.
const CALL_CYCLES: u32 = 20;

/// The PC, as a DOS program had it.
///
/// Every call costs emulated time, and is traced with the file and line that made it. The guest's
/// own arithmetic costs nothing unless it says so with [`spend`](Self::spend).
pub struct Pc<'host> {
    /// Absent only while the host has it, when no guest code runs.
    machine: Option<Box<Machine>>,
    host: &'host Host,
    /// The site of the [`routine`](Self::routine) under way.
    pinned: Option<Site>,
    interrupts: Interrupts,
    keys: input::Keys,
}

const LENT: &str = "the machine is back before the guest runs";

impl<'host> Pc<'host> {
    pub(crate) fn new(host: &'host Host, machine: Box<Machine>) -> Self {
        Self {
            machine: Some(machine),
            host,
            pinned: None,
            interrupts: Interrupts::default(),
            keys: input::Keys::default(),
        }
    }

    pub(crate) fn into_machine(self) -> Box<Machine> {
        self.machine.expect(LENT)
    }

    #[inline]
    fn machine(&mut self) -> &mut Machine {
        self.machine.as_mut().expect(LENT)
    }

    #[track_caller]
    #[inline]
    fn site(&self) -> Site {
        let caller = Site::caller();
        self.pinned.unwrap_or(caller)
    }

    /// Does something to the machine for the caller's site, between any frame ends and interrupts
    /// that are due.
    #[track_caller]
    #[inline]
    fn act<T>(&mut self, action: impl FnOnce(&mut Machine, Site) -> T) -> T {
        let site = self.site();
        if self.machine().at_horizon() {
            self.attend();
        }
        action(self.machine(), site)
    }

    #[cold]
    fn attend(&mut self) {
        loop {
            while self.machine().attend() {
                if std::thread::panicking() {
                    // A destructor is running. It cannot be suspended, so its frames pass unseen.
                    self.machine().take_frame();
                } else {
                    give_way(self.host, &mut self.machine);
                }
            }
            if !self.take_interrupt() {
                return;
            }
        }
    }

    /// Runs a library routine whose accesses are all traced to the line that called it, even from
    /// closures and helpers, which `#[track_caller]` does not reach. The outermost one counts.
    #[track_caller]
    #[inline]
    pub fn routine<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        let site = self.site();
        let outer = self.pinned.replace(site);
        let result = body(self);
        self.pinned = outer;
        result
    }

    /// Says that the picture is complete: what is in memory now is what the author wants seen.
    #[track_caller]
    pub fn done(&mut self) {
        self.act(|machine, site| {
            machine.mark(site, Mark::Done);
            machine.spend(CALL_CYCLES);
        });
    }

    /// Charges for arithmetic: lets that many CPU clocks pass.
    #[track_caller]
    #[inline]
    pub fn spend(&mut self, mut cycles: u32) {
        while cycles > 0 {
            cycles -= self.act(|machine, site| {
                let slice = cycles.min(machine.cycles_to_horizon());
                machine.mark(site, Mark::Spend);
                machine.spend(slice);
                slice
            });
        }
    }

    /// Looks at the machine for the price of a short call.
    #[track_caller]
    #[inline]
    fn ask<T>(&mut self, question: impl FnOnce(&mut Machine) -> T) -> T {
        self.spend(CALL_CYCLES);
        self.act(|machine, _| question(machine))
    }

    /// Idles, taking interrupts, until `ready` gives something or until the moment `deadline`.
    #[track_caller]
    fn idle<T>(
        &mut self,
        wait: Wait,
        deadline: Nanos,
        mut ready: impl FnMut(&mut Machine) -> Option<T>,
    ) -> Option<T> {
        self.act(|machine, site| {
            machine.mark(site, Mark::Wait(wait));
            machine.spend(CALL_CYCLES);
        });
        loop {
            let result = self.act(|machine, _| ready(machine));
            if result.is_some() || self.machine().now() >= deadline {
                return result;
            }
            self.machine().idle_until(deadline);
        }
    }

    /// The time since power-on, as a careful reading of the timer would give it.
    #[track_caller]
    pub fn now(&mut self) -> Nanos {
        self.ask(|machine| machine.now())
    }

    /// The BIOS's count of timer ticks, 18.2 a second.
    #[track_caller]
    pub fn ticks(&mut self) -> u32 {
        self.ask(|machine| bios::ticks(machine))
    }

    /// Waits for the BIOS's next tick.
    #[track_caller]
    pub fn wait_tick(&mut self) {
        let ticks = self.ticks();
        self.idle(Wait::Timer, Nanos::NEVER, |machine| {
            (bios::ticks(machine) != ticks).then_some(())
        });
    }

    /// Waits that many milliseconds.
    #[track_caller]
    pub fn delay(&mut self, millis: u32) {
        let deadline = self.machine().now() + Nanos::from_millis(millis.into());
        self.sleep_until(deadline);
    }

    /// Waits until [`now`](Self::now) reaches `moment`.
    #[track_caller]
    pub fn sleep_until(&mut self, moment: Nanos) {
        self.idle(Wait::Timer, moment, |_| None::<()>);
    }

    /// How many stereo samples, at 44,100 a second, the sound card needs now to stay ahead of the
    /// listener. It is 0 when nobody listens, and costs no time, so sound never changes a picture.
    pub fn samples_wanted(&mut self) -> usize {
        let machine = self.machine();
        let now = machine.now();
        machine.chipset.sound.wanted(now)
    }

    /// Hands samples to the sound card. It costs no time: [`spend`](Self::spend) what mixing would.
    pub fn queue_samples(&mut self, samples: &[[i16; 2]]) {
        self.machine().chipset.sound.queue(samples);
    }
}
