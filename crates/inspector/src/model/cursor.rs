//! A moment in a history, with what the beam had drawn by then.

use std::ops::{ControlFlow, Range};

use retrace_lab::{History, Replay};
use retrace_machine::Event;
use retrace_vga::{Beam, Card, Monitor, Nanos};

/// The last moment before `time`.
pub fn just_before(time: Nanos) -> Nanos {
    time - Nanos(1)
}

/// A moment in a history. Moving on a little is cheap; any other move replays from a snapshot.
pub struct Cursor {
    replay: Replay,
    monitor: Monitor,
    /// The replay as it was just before the cursor's frame began.
    opening: Replay,
}

impl Cursor {
    /// A cursor at `time`, which is within the frames that `history` keeps.
    pub fn new(history: &History, time: Nanos) -> Self {
        let last_frame = history.frame_times(history.frame_at(time).saturating_sub(1));
        let mut replay = history.replay_from(just_before(last_frame.start));
        if replay.now() < last_frame.start {
            replay.run_to(history, just_before(last_frame.start), &mut ());
        }
        let mut cursor = Self { opening: replay.clone(), replay, monitor: Monitor::whole_raster() };
        cursor.run_on(history, time);
        cursor
    }

    /// Moves to `time`.
    pub fn seek(&mut self, history: &History, time: Nanos) {
        let is_kept = self.opening.now() >= history.times().start;
        if is_kept && self.time() <= time && history.frame_at(time) <= self.beam().frame + 2 {
            self.run_on(history, time);
        } else {
            *self = Self::new(history, time);
        }
    }

    fn run_on(&mut self, history: &History, time: Nanos) {
        let start = history.frame_times(history.frame_at(time)).start;
        if self.time() < start {
            self.replay.run_to(history, just_before(start), &mut self.monitor);
            self.opening = self.replay.clone();
        }
        self.replay.run_to(history, time, &mut self.monitor);
    }

    /// The moment.
    pub fn time(&self) -> Nanos {
        self.replay.now()
    }

    /// The card, after any access made at that very moment.
    pub fn card(&self) -> &Card {
        self.replay.card()
    }

    /// Where the beam is.
    pub fn beam(&self) -> Beam {
        self.card().beam(self.time())
    }

    /// The card as the last frame left it.
    pub fn card_at_opening(&self) -> &Card {
        self.opening.card()
    }

    /// This frame so far and the last one, each with border and blanking.
    pub fn monitor(&self) -> &Monitor {
        &self.monitor
    }

    /// A replay that stands here, to look ahead with.
    pub fn replay(&self) -> Replay {
        self.replay.clone()
    }

    /// When the cursor's frame begins and ends.
    pub fn frame_times(&self, history: &History) -> Range<Nanos> {
        history.frame_times(self.beam().frame)
    }

    /// A replay that is about to begin the cursor's frame.
    pub fn frame_replay(&self) -> Replay {
        self.opening.clone()
    }

    /// Shows `each` every event of the cursor's frame, with the card as the event finds it.
    pub fn visit_frame(&self, history: &History, mut each: impl FnMut(&Event, &Card)) {
        let end = just_before(self.frame_times(history).end);
        self.frame_replay().visit(history, end, &mut (), |event, _, card| {
            each(event, card);
            ControlFlow::Continue(())
        });
    }
}
