//! Which events are made by interrupt handlers.

use retrace_machine::Mark;

/// A handler that has not returned after this many frames has become the program.
const LONGEST_HANDLER: u32 = 8;

/// The interrupt handlers that are under way.
#[derive(Clone, Copy, Default)]
pub(crate) struct Handlers {
    depth: u32,
    /// Frames that have ended since the outermost was entered.
    frames: u32,
}

impl Handlers {
    #[inline]
    pub fn depth(self) -> u32 {
        self.depth
    }

    /// Whether the program is interrupted.
    #[inline]
    pub fn any(self) -> bool {
        self.depth > 0
    }

    pub fn follow(&mut self, mark: Mark) {
        match mark {
            Mark::InterruptEntry(_) if !self.any() => *self = Self { depth: 1, frames: 0 },
            Mark::InterruptEntry(_) => self.depth += 1,
            Mark::InterruptReturn => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
    }

    pub fn frame_end(&mut self) {
        self.frames += 1;
        if self.frames > LONGEST_HANDLER {
            *self = Self::default();
        }
    }
}
