//! The 8254 interval timer.
//!
//! A counter keeps only the tick at which it was loaded. Its value and output at any later tick
//! follow by arithmetic.

use retrace_vga::Nanos;

/// How many times a second the timer counts.
pub const PIT_HZ: u64 = 1_193_182;
const NANOS_PER_SECOND: u64 = 1_000_000_000;

/// How many whole periods of a clock of `hz` fit in `time`.
pub(super) fn periods(time: Nanos, hz: u64) -> u64 {
    time.0 / NANOS_PER_SECOND * hz + time.0 % NANOS_PER_SECOND * hz / NANOS_PER_SECOND
}

/// The tick in progress at `time`.
pub(super) fn ticks(time: Nanos) -> u64 {
    periods(time, PIT_HZ)
}

fn start_of(tick: u64) -> Nanos {
    Nanos(tick / PIT_HZ * NANOS_PER_SECOND + (tick % PIT_HZ * NANOS_PER_SECOND).div_ceil(PIT_HZ))
}

#[derive(Clone, Debug)]
pub(super) struct Pit {
    pub(super) counters: [Counter; 3],
}

impl Pit {
    /// As the BIOS leaves it: the 18.2 Hz tick, memory refresh, and the last beep's pitch.
    pub(super) fn new() -> Pit {
        let counters = [(0x36, 0x1_0000, true), (0x54, 18, true), (0xB6, 1331, false)];
        Pit {
            counters: counters.map(|(control, count, gate)| Counter::loaded(control, count, gate)),
        }
    }

    pub(super) fn write(&mut self, tick: u64, port: u16, value: u8) {
        match (usize::from(port & 3), usize::from(value >> 6)) {
            (3, 3) => self.read_back(tick, value),
            (3, channel) => self.counters[channel].write_control(tick, Control(value)),
            (channel, _) => self.counters[channel].write_count(tick, value),
        }
    }

    fn read_back(&mut self, tick: u64, command: u8) {
        for (channel, counter) in self.counters.iter_mut().enumerate() {
            let chosen = command & (2 << channel) != 0;
            if chosen && command & 0x20 == 0 {
                counter.latch_count(tick);
            }
            if chosen && command & 0x10 == 0 {
                counter.latch_status(tick);
            }
        }
    }

    /// When channel 0's output next rises.
    pub(super) fn next_interrupt(&self, now: Nanos) -> Nanos {
        self.counters[0].next_rise(ticks(now)).map_or(Nanos::NEVER, start_of)
    }
}

/// A counter's control word.
#[derive(Clone, Copy, Debug)]
struct Control(u8);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Access {
    Latch,
    Low,
    High,
    Both,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Mode {
    TerminalCount,
    OneShot,
    Rate,
    Square,
    SoftwareStrobe,
    HardwareStrobe,
}

impl Control {
    fn access(self) -> Access {
        [Access::Latch, Access::Low, Access::High, Access::Both][usize::from(self.0 >> 4 & 3)]
    }

    fn mode(self) -> Mode {
        match self.0 >> 1 & 7 {
            0 => Mode::TerminalCount,
            1 => Mode::OneShot,
            2 | 6 => Mode::Rate,
            3 | 7 => Mode::Square,
            4 => Mode::SoftwareStrobe,
            _ => Mode::HardwareStrobe,
        }
    }
}

impl Mode {
    fn is_periodic(self) -> bool {
        matches!(self, Mode::Rate | Mode::Square)
    }

    /// Whether the gate's rising edge starts the count, and its level means nothing.
    fn is_triggered(self) -> bool {
        matches!(self, Mode::OneShot | Mode::HardwareStrobe)
    }

    /// The counter's value, `elapsed` ticks after it was loaded with `count`.
    fn value(self, count: u64, elapsed: u64) -> u16 {
        (match self {
            Mode::Rate => count - elapsed % count,
            Mode::Square => (count & !1) - 2 * (elapsed % count % count.div_ceil(2)),
            _ => count.wrapping_sub(elapsed),
        }) as u16
    }

    /// For how many of the first `elapsed` ticks the output is high.
    fn high_ticks(self, count: u64, elapsed: u64) -> u64 {
        let periodic = |high: u64| elapsed / count * high + (elapsed % count).min(high);
        match self {
            Mode::TerminalCount | Mode::OneShot => elapsed.saturating_sub(count),
            Mode::Rate => periodic(count - 1),
            Mode::Square => periodic(count.div_ceil(2)),
            Mode::SoftwareStrobe | Mode::HardwareStrobe => elapsed - u64::from(elapsed > count),
        }
    }

    /// How many ticks after `elapsed` the output next rises.
    fn until_rise(self, count: u64, elapsed: u64) -> Option<u64> {
        let rise = match self {
            Mode::TerminalCount | Mode::OneShot => count,
            Mode::Rate | Mode::Square => (elapsed / count + 1) * count,
            Mode::SoftwareStrobe | Mode::HardwareStrobe => count + 1,
        };
        (rise > elapsed).then(|| rise - elapsed)
    }
}

/// A count under way: at tick `from`, `phase` ticks of it had passed.
#[derive(Clone, Copy, Debug)]
struct Run {
    count: u64,
    from: u64,
    phase: u64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Counter {
    control: Control,
    gate: bool,
    /// The last count written since the control word.
    count: Option<u64>,
    run: Option<Run>,
    /// In the periodic modes, a new count waits for the next reload.
    next_run: Option<Run>,
    low_byte: Option<u8>,
    reads_high_byte: bool,
    latched_count: Option<u16>,
    latched_status: Option<u8>,
}

impl Counter {
    fn unloaded(control: Control, gate: bool) -> Counter {
        Counter {
            control,
            gate,
            count: None,
            run: None,
            next_run: None,
            low_byte: None,
            reads_high_byte: false,
            latched_count: None,
            latched_status: None,
        }
    }

    fn loaded(control: u8, count: u64, gate: bool) -> Counter {
        let run = Some(Run { count, from: 0, phase: 0 });
        Counter { count: Some(count), run, ..Counter::unloaded(Control(control), gate) }
    }

    fn is_counting(&self) -> bool {
        self.gate || self.control.mode().is_triggered()
    }

    fn run_at(&self, tick: u64) -> Option<Run> {
        self.next_run.filter(|next| next.from <= tick).or(self.run)
    }

    fn elapsed(&self, run: Run, tick: u64) -> u64 {
        run.phase + if self.is_counting() { tick.saturating_sub(run.from) } else { 0 }
    }

    fn value(&self, tick: u64) -> u16 {
        let value = |run: Run| self.control.mode().value(run.count, self.elapsed(run, tick));
        self.run_at(tick).map_or(0, value)
    }

    pub(super) fn output(&self, tick: u64) -> bool {
        let mode = self.control.mode();
        match self.run_at(tick) {
            None => mode != Mode::TerminalCount,
            Some(_) if mode.is_periodic() && !self.gate => true,
            Some(run) => {
                let elapsed = self.elapsed(run, tick);
                mode.high_ticks(run.count, elapsed + 1) > mode.high_ticks(run.count, elapsed)
            }
        }
    }

    /// For how many ticks from `start` up to `end` the output is high.
    pub(super) fn high_ticks(&self, start: u64, end: u64) -> u64 {
        let mut loads = [self.run, self.next_run].into_iter().flatten().map(|run| run.from);
        if let Some(load) = loads.find(|&load| start < load && load < end) {
            return self.high_ticks(start, load) + self.high_ticks(load, end);
        }
        match self.run_at(start) {
            Some(run) if self.is_counting() && run.from <= start => {
                let until =
                    |tick| self.control.mode().high_ticks(run.count, self.elapsed(run, tick));
                until(end) - until(start)
            }
            _ => (end - start) * u64::from(self.output(start)),
        }
    }

    /// The first tick after `tick` at which the output rises, with the gate held high.
    fn next_rise(&self, tick: u64) -> Option<u64> {
        let run = self.run_at(tick)?;
        let wait = self.control.mode().until_rise(run.count, self.elapsed(run, tick))?;
        let rise = tick.max(run.from) + wait;
        match self.next_run {
            Some(next) if tick < next.from && next.from < rise => self.next_rise(next.from),
            _ => Some(rise),
        }
    }

    pub(super) fn set_gate(&mut self, tick: u64, gate: bool) {
        let mode = self.control.mode();
        if gate == self.gate {
            return;
        }
        if gate && (mode.is_periodic() || mode.is_triggered()) {
            self.run = self.count.map(|count| Run { count, from: tick + 1, phase: 0 });
        } else {
            let so_far = |run| Run { from: tick, phase: self.elapsed(run, tick), ..run };
            self.run = self.run_at(tick).map(so_far);
        }
        self.next_run = None;
        self.gate = gate;
    }

    fn write_control(&mut self, tick: u64, control: Control) {
        match control.access() {
            Access::Latch => self.latch_count(tick),
            _ => *self = Counter::unloaded(control, self.gate),
        }
    }

    fn write_count(&mut self, tick: u64, byte: u8) {
        let bytes = match (self.control.access(), self.low_byte.take()) {
            (Access::Both, None) => {
                self.low_byte = Some(byte);
                if self.control.mode() == Mode::TerminalCount {
                    self.run = None; // The first byte stops the count and drops the output.
                }
                return;
            }
            (Access::Both, Some(low)) => [low, byte],
            (Access::High, _) => [0, byte],
            _ => [byte, 0],
        };
        let count = match u16::from_le_bytes(bytes) {
            0 => 0x1_0000,
            count => u64::from(count),
        };
        self.load(tick, count);
    }

    fn load(&mut self, tick: u64, count: u64) {
        let mode = self.control.mode();
        self.count = Some(count);
        self.run = self.run_at(tick);
        self.next_run = None;
        match self.run {
            _ if mode.is_triggered() => {}
            Some(run) if mode.is_periodic() && self.gate => {
                // A square wave reloads in the middle of its period as well as at the end.
                let (into, half) = (self.elapsed(run, tick) % run.count, run.count.div_ceil(2));
                let (wait, phase) = if mode == Mode::Square && into < half && half < run.count {
                    (half - into, count.div_ceil(2))
                } else {
                    (run.count - into, 0)
                };
                self.next_run = Some(Run { count, from: tick.max(run.from) + wait, phase });
            }
            _ => self.run = Some(Run { count, from: tick + 1, phase: 0 }),
        }
    }

    fn latch_count(&mut self, tick: u64) {
        self.latched_count = self.latched_count.or(Some(self.value(tick)));
    }

    fn latch_status(&mut self, tick: u64) {
        let unloaded = self.next_run.or(self.run).is_none_or(|run| run.from > tick);
        let flags = u8::from(self.output(tick)) << 7 | u8::from(unloaded) << 6;
        self.latched_status = self.latched_status.or(Some(flags | self.control.0 & 0x3F));
    }

    pub(super) fn read(&mut self, tick: u64) -> u8 {
        if let Some(status) = self.latched_status.take() {
            return status;
        }
        let [low, high] = self.latched_count.unwrap_or_else(|| self.value(tick)).to_le_bytes();
        let access = self.control.access();
        let byte = if access == Access::High || self.reads_high_byte { high } else { low };
        self.reads_high_byte = access == Access::Both && !self.reads_high_byte;
        if !self.reads_high_byte {
            self.latched_count = None;
        }
        byte
    }
}
