//! Who called the running routine, so that a finding can blame more than `putpixel`.
//!
//! Programs drop return addresses and jump by RET, so calls and returns do not pair up. A frame
//! therefore ends when the stack pointer passes it, however that came about.

use retrace_machine::FarAddress;

#[derive(Clone, Copy, Debug, Default)]
struct Frame {
    /// None for a hardware interrupt.
    call: Option<FarAddress>,
    /// SS:SP just after the call, packed.
    stack: u32,
}

/// The calls that have not returned. Past 255 deep, the innermost replace one another.
#[derive(Clone, Debug)]
pub struct Calls {
    frames: [Frame; 256],
    depth: u8,
}

impl Default for Calls {
    fn default() -> Calls {
        Calls { frames: [Frame::default(); 256], depth: 0 }
    }
}

/// Whether the stack pointer is now above `mark`, on the same stack. Both are packed.
#[inline(always)]
pub fn unwound(stack: u32, mark: u32) -> bool {
    // The difference in SP wraps, because an empty stack often has SP = 0.
    (stack ^ mark) >> 16 == 0 && (stack.wrapping_sub(mark) as i16) > 0
}

impl Calls {
    #[inline(always)]
    pub fn enter(&mut self, call: Option<FarAddress>, stack: FarAddress) {
        self.depth = self.depth.saturating_add(1);
        self.frames[usize::from(self.depth)] = Frame { call, stack: stack.packed() };
    }

    /// Ends the frames that `stack` has left behind.
    #[inline(always)]
    pub fn unwind(&mut self, stack: FarAddress) {
        while self.depth > 0 && unwound(stack.packed(), self.frames[usize::from(self.depth)].stack)
        {
            self.depth -= 1;
        }
    }

    /// The call `levels` out from the innermost.
    #[inline(always)]
    pub fn caller(&self, levels: u8) -> Option<FarAddress> {
        self.frames[usize::from(self.depth.saturating_sub(levels))].call
    }
}
