//! The machine as a guest sees it: a bus on which every access takes time.
//!
//! A guest makes accesses freely until the *horizon*, the next moment at which a frame may end or
//! an interrupt rise. Then it calls [`Machine::attend`], gives way if a frame has ended, takes any
//! interrupt, and goes on.

mod memory;
mod ports;

use retrace_vga::{Card, Monitor, Nanos};

use crate::chipset::Chipset;
use crate::clock::Clock;
use crate::profile::Costs;
use crate::{Action, Config, Edit, Event, Input, Mark, Site, Trace};
pub use memory::{RAM_SIZE, VIDEO_MEMORY};

/// The card's interrupt line.
pub const RETRACE_IRQ: u8 = 2;

/// A PC with a VGA, in text mode as the BIOS leaves it.
pub struct Machine {
    /// Physical memory. [`VIDEO_MEMORY`] is the card's, and is reached by [`read`](Self::read) and
    /// [`write`](Self::write) alone.
    pub ram: Box<[u8; RAM_SIZE]>,
    /// Timer, interrupt controllers, keyboard, mouse and sound.
    pub chipset: Chipset,
    /// What the card scans to. With none, everything happens but the pixels.
    pub monitor: Option<Monitor>,
    config: Config,
    card: Card,
    clock: Clock,
    costs: Costs,
    horizon: Nanos,
    /// Frames that the guest has given way for.
    frames_taken: u64,
    /// The CPU does nothing before this moment.
    busy_until: Nanos,
    /// Inside [`at_once`](Self::at_once): what the accesses would have cost.
    owed: Option<Nanos>,
    retrace_line: bool,
    recording: bool,
    trace: Trace,
    /// Where a fill's pattern is laid out, and a copy's bytes rest.
    scratch: Vec<u8>,
}

impl Machine {
    /// A machine at time 0.
    pub fn new(config: Config) -> Box<Self> {
        let config =
            Config { mhz: config.mhz.clamp(*Config::MHZ.start(), *Config::MHZ.end()), ..config };
        let mut machine = Box::new(Self {
            ram: bytemuck::zeroed_box(),
            chipset: Chipset::new(),
            monitor: Some(Monitor::new()),
            config,
            card: Card::new(config.card),
            clock: Clock::new(config.mhz),
            costs: Costs::new(config.profile, config.mhz),
            horizon: Nanos::ZERO,
            frames_taken: 0,
            busy_until: Nanos::ZERO,
            owed: None,
            retrace_line: false,
            recording: false,
            trace: Trace::default(),
            scratch: Vec::new(),
        });
        crate::bios::power_on(&mut machine);
        machine.busy_until = Nanos::ZERO; // The self-test is over before the clock starts.
        machine
    }

    /// Which machine this is.
    #[inline]
    pub fn config(&self) -> &Config {
        &self.config
    }

    /// The card, to look at.
    #[inline]
    pub fn card(&self) -> &Card {
        &self.card
    }

    /// The time.
    #[inline]
    pub fn now(&self) -> Nanos {
        self.clock.now
    }

    /// Lets CPU clocks pass. Going beyond the horizon by less than a millisecond does no harm.
    #[inline]
    pub fn spend(&mut self, cycles: u32) {
        self.clock.spend(cycles);
    }

    /// How long that many CPU clocks take.
    #[inline]
    pub fn time_of(&self, cycles: u32) -> Nanos {
        self.clock.time_of(cycles)
    }

    /// When the guest must next call [`attend`](Self::attend).
    #[inline]
    pub fn horizon(&self) -> Nanos {
        self.horizon
    }

    /// Whether the guest must call [`attend`](Self::attend) before it goes on.
    #[inline]
    pub fn at_horizon(&self) -> bool {
        self.clock.now >= self.horizon
    }

    /// About how many CPU clocks are left before the horizon; none only if it has been reached.
    #[inline]
    pub fn cycles_to_horizon(&self) -> u32 {
        self.clock.cycles_to(self.horizon)
    }

    /// Lets time pass up to `moment` or the horizon, whichever is sooner.
    #[inline]
    pub fn idle_until(&mut self, moment: Nanos) {
        self.clock.now = self.clock.now.max(moment.min(self.horizon));
    }

    /// Keeps the CPU busy, deaf to interrupts, for any length of time. The time passes in
    /// [`attend`](Self::attend).
    pub fn stall(&mut self, duration: Nanos) {
        self.busy_until = self.busy_until.max(self.clock.now) + duration;
        self.horizon = Nanos::ZERO;
    }

    /// Makes all the accesses of `work` at this moment, then [stalls](Self::stall) for what they
    /// would have cost. It is for BIOS routines, which cannot stop halfway for a frame's end.
    pub fn at_once<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        if self.owed.is_some() {
            return work(self);
        }
        self.owed = Some(Nanos::ZERO);
        let result = work(self);
        let owed = self.owed.take().unwrap_or_default();
        self.stall(owed);
        result
    }

    #[inline]
    fn charge(&mut self, cost: Nanos) {
        match &mut self.owed {
            None => self.clock.now.0 += cost.0,
            Some(owed) => {
                std::hint::cold_path();
                *owed += cost;
            }
        }
    }

    /// Brings the card and the chipset up to date and sets the next horizon. Returns true if a frame
    /// has ended: the guest must then give way, and call this again when it is resumed.
    #[must_use]
    pub fn attend(&mut self) -> bool {
        loop {
            self.card.advance(self.clock.now, &mut self.monitor);
            self.chipset.catch_up(self.clock.now);
            self.find_horizon();
            if self.frame_has_ended() || self.clock.now >= self.busy_until {
                return self.frame_has_ended();
            }
            self.clock.now = self.busy_until.min(self.card.next_event());
        }
    }

    fn frame_has_ended(&self) -> bool {
        self.card.frame() > self.frames_taken
    }

    fn find_horizon(&mut self) {
        let line = self.card.interrupt_line();
        if line && !self.retrace_line {
            self.chipset.raise(RETRACE_IRQ);
        }
        self.retrace_line = line;
        let overdue = self.frame_has_ended() || self.clock.now < self.busy_until;
        self.horizon = if overdue {
            Nanos::ZERO
        } else {
            self.card.next_event().min(self.chipset.next_event())
        };
    }

    /// Lets the frame end, idling until it does, and starts on the next. A [`Session`](crate::Session)
    /// does this each time that its guest gives way.
    pub fn take_frame(&mut self) {
        while !self.attend() {
            self.clock.now = self.card.next_event();
        }
        self.frames_taken += 1;
    }

    /// Frames that have been run.
    #[inline]
    pub fn frames(&self) -> u64 {
        self.frames_taken
    }

    /// Applies what a person did.
    pub fn input(&mut self, input: Input) {
        self.chipset.input(self.clock.now, input);
        self.horizon = Nanos::ZERO;
    }

    /// Changes the card from outside the guest.
    pub fn edit(&mut self, edit: Edit) {
        let action = Action::Edit(edit);
        Event { time: self.clock.now, site: Site::Host, action }.replay(
            &[],
            &mut self.card,
            &mut self.monitor,
        );
        self.note(Site::Host, action);
        self.horizon = Nanos::ZERO;
    }

    /// Starts the trace. Its events apply to the card as it is now.
    pub fn record(&mut self) {
        self.recording = true;
    }

    /// Whether sites and marks are being kept.
    #[inline]
    pub fn is_recording(&self) -> bool {
        self.recording
    }

    /// The events since the last call.
    pub fn take_trace(&mut self) -> Trace {
        let Trace { events, bytes, .. } = &self.trace;
        let next = Trace {
            events: Vec::with_capacity(events.len()),
            bytes: Vec::with_capacity(bytes.len()),
            end: Nanos::ZERO,
        };
        Trace { end: self.clock.now, ..std::mem::replace(&mut self.trace, next) }
    }

    /// Puts something other than an access in the trace. Computing or waiting that goes on from
    /// the same site is not marked again.
    #[inline]
    pub fn mark(&mut self, site: Site, mark: Mark) {
        if !self.recording {
            return;
        }
        let goes_on = self.trace.events.last().is_some_and(|last| match mark {
            Mark::Spend => {
                last.site == site && !matches!(last.action, Action::Mark(other) if other != mark)
            }
            Mark::Wait(_) => last.site == site && last.action == Action::Mark(mark),
            _ => false,
        });
        if !goes_on {
            self.note(site, Action::Mark(mark));
        }
    }

    #[inline(always)]
    fn note(&mut self, site: Site, action: Action) {
        if self.recording {
            self.trace.events.push(Event { time: self.clock.now, site, action });
        }
    }
}
