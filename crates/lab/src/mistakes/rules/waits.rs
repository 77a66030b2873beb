//! Mistakes in waiting for the beam.

use retrace_machine::{Mark, Poll, Site};
use retrace_vga::port::{NOT_DISPLAYING, VERTICAL_RETRACE};
use retrace_vga::{Nanos, PortTarget, Unit};

use super::*;

fn end_of(cx: &Context<'_>, poll: Poll) -> Nanos {
    cx.time + Nanos(poll.duration.into())
}

/// The site that saw a pulse begin finds it still there, and the program carries on drawing.
#[derive(Default)]
pub struct RetraceLevelWait {
    /// The site that saw the last pulse begin, and when that was.
    waiter: Option<(Site, Nanos)>,
    fell_through: Option<Origin>,
}

impl RetraceLevelWait {
    /// Longer than any pulse, and shorter than any frame.
    const SAME_PULSE: Nanos = Nanos::from_millis(1);

    #[inline]
    fn carry_on(&mut self, cx: &mut Context<'_>) {
        if let Some(wait) = self.fell_through.take_if(|_| !cx.in_handler()) {
            cx.log.add(wait, || "this wait ended twice in one retrace pulse".into());
        }
    }
}

impl Rule for RetraceLevelWait {
    const DEFINITION: Definition = Definition {
        name: "retrace-level-wait",
        severity: Warning,
        threshold: 2,
        effect: "the program runs too fast on a fast CPU",
        fix: "wait for bit 3 of 3DAh to be clear, and then for it to be set",
    };

    fn poll(&mut self, cx: &mut Context<'_>, poll: Poll) {
        if cx.in_handler() {
            return;
        }
        let again = self
            .waiter
            .is_some_and(|(site, seen)| site == cx.site && cx.time - seen < Self::SAME_PULSE);
        self.fell_through =
            (again && poll.first & poll.last & VERTICAL_RETRACE != 0).then(|| cx.here());
        if poll.ends_at_retrace() {
            self.waiter = Some((cx.site, end_of(cx, poll)));
        }
    }

    #[inline]
    fn port(&mut self, cx: &mut Context<'_>, target: PortTarget, _: u8) {
        if target == PortTarget::Index(Unit::Attribute) {
            self.fell_through = None; // That read was to reset the flip-flop.
        }
        self.carry_on(cx);
    }

    #[inline]
    fn write(&mut self, cx: &mut Context<'_>, _: &Access) {
        self.carry_on(cx);
    }
}

/// A program that never sees bit 3 rise starts update after update on a rise of bit 0.
#[derive(Default)]
pub struct WrongStatusBit {
    knows_retrace: bool,
    /// The last wait for bit 0, until a whole update has followed it.
    wait: Option<Origin>,
    bytes: usize,
    updates_in_a_row: u32,
}

impl WrongStatusBit {
    /// More than any bus moves in a horizontal retrace.
    const UPDATE_BYTES: usize = 256;
}

impl Rule for WrongStatusBit {
    const DEFINITION: Definition = Definition {
        name: "wrong-status-bit",
        severity: Warning,
        threshold: 2,
        effect: "the picture tears in spite of the wait",
        fix: "test bit 3 of 3DAh, which is the vertical retrace",
    };

    fn poll(&mut self, cx: &mut Context<'_>, poll: Poll) {
        self.knows_retrace |= poll.ends_at_retrace();
        if !self.knows_retrace && poll.edge & poll.last & NOT_DISPLAYING != 0 {
            if self.wait.replace(cx.here()).is_some() {
                self.updates_in_a_row = 0; // It is counting scanlines, or writing between them.
            }
            self.bytes = 0;
        }
    }

    #[inline]
    fn write(&mut self, cx: &mut Context<'_>, access: &Access) {
        let Some(wait) = self.wait else { return };
        self.bytes += access.addresses.len();
        if self.bytes >= Self::UPDATE_BYTES {
            self.wait = None;
            self.updates_in_a_row = self.updates_in_a_row.saturating_add(1);
            if self.updates_in_a_row > 1 && !self.knows_retrace && cx.card.vertical().display {
                cx.log.add(wait, || {
                    "drawing began when bit 0 of 3DAh rose, which it does after every scanline"
                        .into()
                });
            }
        }
    }
}

/// A handler interrupts a wait for retrace, and returns when the pulse has come and gone.
#[derive(Default)]
pub struct MissedRetrace {
    /// A wait that had not seen the pulse by its last read, and when that was.
    waiting: Option<(Site, Nanos)>,
    /// The pulses so far, when a handler interrupted that wait.
    interrupted: Option<u64>,
    /// Where a wait resumed after a pulse, and how long it had been away.
    missed: Option<(Origin, Nanos)>,
}

impl MissedRetrace {
    /// Longer than one turn of a polling loop.
    const TURN: Nanos = Nanos::from_micros(30);
}

impl Rule for MissedRetrace {
    const DEFINITION: Definition = Definition {
        name: "missed-retrace",
        severity: Warning,
        threshold: 1,
        effect: "a frame is repeated, so motion hitches",
        fix: "shorten the interrupt handler, or wait with interrupts off",
    };

    fn poll(&mut self, cx: &mut Context<'_>, poll: Poll) {
        if cx.in_handler() {
            return;
        }
        let pulses_before = self.interrupted.take();
        match self.waiting {
            Some((site, left)) if site == cx.site && poll.first & VERTICAL_RETRACE == 0 => {
                if pulses_before.is_some_and(|pulses| pulses != cx.run.pulses) {
                    self.missed = Some((cx.here(), cx.time - left));
                }
            }
            _ => self.missed = None,
        }
        // Only how a wait ends shows that it was for the retrace.
        if let Some((wait, away)) = self.missed.take_if(|_| poll.ends_at_retrace()) {
            cx.log.add(wait, || {
                format!(
                    "an interrupt kept this wait away for {away}, and a whole retrace pulse went by"
                )
            });
        }
        let unfinished = (poll.edge | poll.last & VERTICAL_RETRACE) == 0;
        self.waiting = unfinished.then(|| (cx.site, end_of(cx, poll)));
    }

    #[inline]
    fn mark(&mut self, cx: &mut Context<'_>, mark: Mark) {
        if matches!(mark, Mark::InterruptEntry(_))
            && !cx.in_handler()
            && self.waiting.is_some_and(|(_, last_read)| cx.time - last_read < Self::TURN)
        {
            self.interrupted = Some(cx.run.pulses);
        }
    }
}

/// A loop that keeps a steady pace now and then takes one frame longer, and then recovers.
#[derive(Default)]
pub struct FrameOverrun {
    /// The pulse that ended the last wait for retrace.
    last: Option<u64>,
    /// Frames an update, and how many in a row have taken that long.
    pace: (u64, u32),
    late: Option<Origin>,
}

impl FrameOverrun {
    const STEADY: u32 = 8;
}

impl Rule for FrameOverrun {
    const DEFINITION: Definition = Definition {
        name: "frame-overrun",
        severity: Note,
        threshold: 3,
        effect: "motion stutters",
        fix: "draw less in the busiest updates, or spread their work over several",
    };

    fn poll(&mut self, cx: &mut Context<'_>, poll: Poll) {
        if cx.in_handler() || !poll.ends_at_retrace() {
            return;
        }
        let pulse = cx.run.pulses + 1;
        let Some(before) = self.last.replace(pulse) else {
            (self.pace, self.late) = ((0, 0), None);
            return;
        };
        let (frames, (usual, updates)) = (pulse - before, self.pace);
        let late = self.late.take();
        if frames == usual {
            self.pace.1 = updates.saturating_add(1);
            if let Some(wait) = late {
                cx.log.add(wait, || format!("an update took {} frames to reach this wait, where those around it took {usual}", usual + 1));
            }
        } else if frames == usual + 1 && updates >= Self::STEADY {
            (self.late, self.pace.1) = (Some(cx.here()), 0);
        } else {
            self.pace = (frames, 1);
        }
    }

    #[inline]
    fn mark(&mut self, _: &mut Context<'_>, mark: Mark) {
        if matches!(mark, Mark::Wait(_)) {
            self.last = None; // It is idle, not late.
        }
    }
}
