//! The machine's time, and CPU clocks in it.

use retrace_vga::Nanos;

/// Fractions of a nanosecond, or of a cycle, have this many bits.
const FRACTION_BITS: u32 = 20;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Clock {
    pub now: Nanos,
    /// Carried, so that many short spends equal one long one.
    fraction: u64,
    nanos_per_cycle: u64,
    cycles_per_nano: u64,
}

impl Clock {
    pub fn new(mhz: u32) -> Self {
        let mhz = u64::from(mhz);
        Self {
            now: Nanos::ZERO,
            fraction: 0,
            nanos_per_cycle: (1000 << FRACTION_BITS) / mhz,
            cycles_per_nano: (mhz << FRACTION_BITS).div_ceil(1000),
        }
    }

    #[inline]
    pub fn spend(&mut self, cycles: u32) {
        let elapsed = self.fraction + u64::from(cycles) * self.nanos_per_cycle;
        self.now.0 += elapsed >> FRACTION_BITS;
        self.fraction = elapsed & ((1 << FRACTION_BITS) - 1);
    }

    #[inline]
    pub fn time_of(&self, cycles: u32) -> Nanos {
        Nanos((u64::from(cycles) * self.nanos_per_cycle) >> FRACTION_BITS)
    }

    /// About how many cycles reach `moment`: none only if it has come, and at most 0.1 s of them.
    #[inline]
    pub fn cycles_to(&self, moment: Nanos) -> u32 {
        ((moment - self.now).0.min(100_000_000) * self.cycles_per_nano).div_ceil(1 << FRACTION_BITS)
            as u32
    }
}
