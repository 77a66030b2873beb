//! Keeps emulated time in step with the wall clock. The display's own rate cannot: it is 60 Hz or
//! 144 where the guest's is 70, and some displays never make a program wait.

use std::time::Duration;

use retrace_vga::Nanos;

/// The most wall time that is made up at once. After a longer stall the guest just goes on.
const LONGEST_STALL: f64 = 0.1;

/// The most time spent on a guest before the window is drawn again.
pub(crate) const LONGEST_TURN: Duration = Duration::from_millis(50);

/// Says how far a guest should have got.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pacer {
    /// The last reading of the wall clock, in seconds, and the emulated time due then.
    last: Option<(f64, Nanos)>,
}

impl Pacer {
    /// The emulated time that is due at `wall`, at 1/`slowdown` of real speed. It counts from
    /// `start` after a [`reset`](Self::reset).
    pub fn due(&mut self, wall: f64, slowdown: u32, start: Nanos) -> Nanos {
        let (then, due) = self.last.unwrap_or((wall, start));
        let passed = (wall - then).clamp(0.0, LONGEST_STALL) / f64::from(slowdown);
        self.last.insert((wall, due + Nanos((passed * 1e9).round() as u64))).1
    }

    /// The wall time from the last reading until `moment` is due.
    pub fn wait_for(&self, moment: Nanos, slowdown: u32) -> Duration {
        let ahead = self.last.map_or(Nanos::ZERO, |(_, due)| moment - due) * slowdown.into();
        Duration::from_nanos(ahead.0).min(LONGEST_TURN)
    }

    /// Forgets any time owed, as after a pause or a jump.
    pub fn reset(&mut self) {
        self.last = None;
    }
}
