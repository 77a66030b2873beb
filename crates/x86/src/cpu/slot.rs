//! Storage that the host reads back quickly.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// 32 bits that are always loaded and stored whole: a host CPU passes those from a store to a load
/// at once, but takes 8 clocks over fewer, and longer still over a mixture. No thread shares a slot.
/// It is an atomic only because the compiler never narrows an access to one.
#[derive(Default)]
pub struct Slot(AtomicU32);

impl Slot {
    #[inline(always)]
    pub fn get(&self) -> u32 {
        self.0.load(Relaxed)
    }

    #[inline(always)]
    pub fn set(&self, value: u32) {
        self.0.store(value, Relaxed);
    }
}

impl Clone for Slot {
    fn clone(&self) -> Slot {
        Slot(self.get().into())
    }
}
