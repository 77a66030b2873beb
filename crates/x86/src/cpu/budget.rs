//! Counting clocks a block at a time.
//!
//! The CPU is granted the clocks to the machine's horizon and counts them down as it leaves each
//! block. The machine's clock is brought up to date only when something outside the CPU is touched.

use retrace_machine::Machine;

use super::op::Op;

/// The most clocks in one grant. It bounds how deep handlers nest if their last calls are not jumps.
const SLICE: u32 = 8192;

#[derive(Clone, Debug, Default)]
pub struct Budget {
    /// Clocks left at the start of the current block.
    left: i32,
    /// What was left when the machine was last told.
    settled: i32,
}

impl Budget {
    pub fn grant(machine: &Machine) -> Budget {
        let left = machine.cycles_to_horizon().clamp(1, SLICE) as i32;
        Budget { left, settled: left }
    }

    #[inline(always)]
    pub fn remains(&self) -> bool {
        self.left > 0
    }

    /// The clocks left after `op`.
    #[inline(always)]
    pub fn after(&self, op: &Op) -> i32 {
        self.left - i32::from(op.cycles)
    }

    #[inline(always)]
    pub fn charge(&mut self, cycles: i32) {
        self.left -= cycles;
    }

    /// Charges for a block that is left at `op`, and says whether its handler may call the next's.
    #[inline(always)]
    pub fn allows_next_block(&mut self, op: &Op) -> bool {
        let before = self.left;
        self.charge(op.cycles.into());
        // An unoptimised build makes real calls with large frames, so it unwinds every 256 clocks.
        self.remains() && !(cfg!(debug_assertions) && (before ^ self.left) >= 256)
    }

    /// Brings the machine's clock up to the bus access of `op`.
    #[inline(always)]
    pub fn settle(&mut self, machine: &mut Machine, op: &Op) {
        let now = self.after(op);
        machine.spend((self.settled - now - i32::from(op.overlap)).max(0) as u32);
        self.settled = now;
    }

    /// The clocks that have run since the machine was last told.
    pub fn unsettled(&self) -> u32 {
        (self.settled - self.left).max(0) as u32
    }

    /// Brings the machine's clock up to date between blocks.
    pub fn close(&mut self, machine: &mut Machine) {
        machine.spend(self.unsettled());
        self.settled = self.left;
    }

    /// Allows for the time that an access has just taken, and any change that it made to the horizon.
    #[inline(always)]
    pub fn review(&mut self, machine: &Machine) {
        let excess = self.settled - machine.cycles_to_horizon() as i32;
        if excess > 0 {
            self.cut(excess);
        }
    }

    /// Makes the current block the last.
    pub fn end(&mut self) {
        self.cut(self.left.max(0));
    }

    #[cold]
    #[inline(never)]
    fn cut(&mut self, cycles: i32) {
        self.left -= cycles;
        self.settled -= cycles;
    }
}
