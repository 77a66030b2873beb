//! Counting clocks a block at a time.
//!
//! The CPU is granted the clocks to the machine's horizon and adds up what it has run as it leaves
//! each block. The machine's clock is brought up to date only when something outside the CPU is
//! touched.

use retrace_machine::Machine;

use super::op::Op;

/// The most clocks in one grant. It bounds how deep handlers nest if their last calls are not jumps.
const SLICE: u32 = 8192;

/// An access moves only the limit, so that the host need not finish timing it to begin the next.
#[derive(Clone, Debug, Default)]
pub struct Budget {
    /// Clocks run before the current block.
    spent: i32,
    /// Clocks run when the machine was last told.
    settled: i32,
    limit: i32,
}

impl Budget {
    pub fn grant(machine: &Machine) -> Budget {
        Budget { spent: 0, settled: 0, limit: machine.cycles_to_horizon().clamp(1, SLICE) as i32 }
    }

    #[inline(always)]
    pub fn remains(&self) -> bool {
        self.spent < self.limit
    }

    /// The clocks left after `op`.
    #[inline(always)]
    pub fn after(&self, op: &Op) -> i32 {
        self.limit - self.spent - i32::from(op.cycles)
    }

    #[inline(always)]
    pub fn charge(&mut self, cycles: i32) {
        self.spent += cycles;
    }

    /// Charges for a block that is left at `op`, and says whether its handler may call the next's.
    #[inline(always)]
    pub fn allows_next_block(&mut self, op: &Op) -> bool {
        let before = self.spent;
        self.charge(op.cycles.into());
        // An unoptimised build makes real calls with large frames, so it unwinds every 256 clocks.
        self.remains() && !(cfg!(debug_assertions) && (before ^ self.spent) >= 256)
    }

    /// Brings the machine's clock up to the bus access of `op`.
    #[inline(always)]
    pub fn settle(&mut self, machine: &mut Machine, op: &Op) {
        let now = self.spent + i32::from(op.cycles);
        machine.spend((now - self.settled - i32::from(op.overlap)).max(0) as u32);
        self.settled = now;
    }

    /// The clocks that have run since the machine was last told.
    pub fn unsettled(&self) -> u32 {
        (self.spent - self.settled).max(0) as u32
    }

    /// Brings the machine's clock up to date between blocks.
    pub fn close(&mut self, machine: &mut Machine) {
        machine.spend(self.unsettled());
        self.settled = self.spent;
    }

    /// Allows for the time that an access has just taken, and any change that it made to the horizon.
    #[inline(always)]
    pub fn review(&mut self, machine: &Machine) {
        // A horizon that is more than a whole grant away, as it nearly always is, changes nothing.
        if machine.horizon() - machine.now() < machine.time_of(2 * SLICE) {
            self.limit = self.limit.min(self.settled + machine.cycles_to_horizon() as i32);
        }
    }

    /// Makes the current block the last.
    pub fn end(&mut self) {
        self.limit = self.limit.min(self.spent);
    }
}
