//! Keeping clear of the beam in mode 13h, where there is only one page.

use super::{Bitmap, Page};
use crate::{Nanos, Pc};

const SCANLINE: Nanos = Nanos(31_778);
/// Scanlines from the start of the retrace to the first that is displayed, and to the next retrace.
const TO_DISPLAY: u64 = 37;
const FRAME: u64 = 449;

/// Knows where the beam is in a mode of 200 rows, from the time since the last retrace.
#[derive(Clone, Copy, Debug)]
pub struct Beam {
    retrace: Nanos,
}

impl Beam {
    /// Waits for a retrace to start the clock by.
    #[track_caller]
    pub fn find(pc: &mut Pc) -> Beam {
        pc.wait_retrace();
        Beam { retrace: pc.now() }
    }

    /// Moves on to the next frame. If its retrace has only just been missed, it does not wait for
    /// another: the beam is still near the top.
    #[track_caller]
    pub fn next_frame(&mut self, pc: &mut Pc) {
        let (due, now) = (self.retrace + SCANLINE * FRAME, pc.now());
        let just_missed = due - SCANLINE < now && now < due + SCANLINE * (FRAME / 2);
        *self = if just_missed { Beam { retrace: due } } else { Beam::find(pc) };
    }

    /// Waits until the beam has finished the top `rows` of this frame.
    #[track_caller]
    pub fn wait_past(&self, pc: &mut Pc, rows: i32) {
        let moment = self.retrace + SCANLINE * (TO_DISPLAY + 2 * rows.max(0) as u64);
        pc.sleep_until(moment);
    }
}

/// Software page flipping: a whole screen in RAM, copied to mode 13h without meeting the beam.
///
/// A copy faster than a frame starts in the retrace and stays ahead of the beam. A slower one
/// starts just behind it, and has nearly two frames. Slower still, as on the 286, it must tear.
#[derive(Clone, Debug)]
pub struct BackBuffer {
    /// The next picture.
    pub bitmap: Bitmap,
    copy_time: Nanos,
}

impl BackBuffer {
    /// Sets mode 13h, and times a copy.
    #[track_caller]
    pub fn new(pc: &mut Pc) -> BackBuffer {
        pc.set_mode(0x13);
        let mut buffer = BackBuffer { bitmap: Bitmap::new(320, 200), copy_time: Nanos::ZERO };
        buffer.copy(pc);
        buffer
    }

    /// Shows the bitmap.
    #[track_caller]
    pub fn present(&mut self, pc: &mut Pc) {
        let beam = Beam::find(pc);
        if self.copy_time > SCANLINE * (400 + TO_DISPLAY / 2) {
            beam.wait_past(pc, 1);
        }
        self.copy(pc);
        pc.done();
    }

    /// How long the last copy took.
    pub fn copy_time(&self) -> Nanos {
        self.copy_time
    }

    #[track_caller]
    fn copy(&mut self, pc: &mut Pc) {
        let start = pc.now();
        Page::MODE_13H.canvas(pc).put(&self.bitmap, (0, 0));
        self.copy_time = pc.now() - start;
    }
}
