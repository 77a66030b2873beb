//! Moving through time: playing by the clock, stepping, and stopping at breakpoints.

use std::time::{Duration, Instant};

use retrace_machine::Event;
use retrace_vga::{Card, Nanos};

use super::cursor::just_before;
use super::{Inspector, Run, search};
use crate::shell::LONGEST_TURN;
use crate::{Step, View, Way};

/// The speeds, as how many times slower than the real thing. At the first a scanline takes three
/// seconds.
pub const SLOWDOWNS: [u32; 10] = [100_000, 10_000, 1_000, 300, 100, 30, 10, 4, 2, 1];
/// From this slowdown on the beam is followed; below it, whole frames are shown.
const CRAWL: u32 = 30;
/// How often a crawling beam is redrawn.
const CRAWL_PERIOD: Duration = Duration::from_millis(15);
/// How many frames the guest is run on in search of a finding or an access.
pub const SEARCH_FRAMES: u64 = 300;

impl Inspector {
    /// Whether time is passing.
    pub fn is_running(&self) -> bool {
        self.running
    }

    /// Whether the beam is worth drawing: it is still, or slow enough to follow.
    pub fn shows_beam(&self) -> bool {
        !self.running || self.slowdown >= CRAWL
    }

    /// Lets time pass from the cursor on.
    pub fn resume(&mut self) {
        self.running = true;
        self.resumed = self.run().map_or(Nanos::ZERO, |run| run.cursor().time());
        self.pacer.reset();
    }

    /// Changes the speed, from the cursor on.
    pub fn set_slowdown(&mut self, slowdown: u32) {
        self.slowdown = slowdown.max(1);
        self.pacer.reset();
    }

    /// How many times slower than the real thing time passes.
    pub fn slowdown(&self) -> u32 {
        self.slowdown
    }

    /// Lets go of the keys, the sound device and any time owed, while [`play`](Self::play) is not
    /// being called.
    pub(crate) fn hush(&mut self) {
        self.let_go();
        self.speaker.rest();
        self.pacer.reset();
    }

    /// Plays up to `wall`, a reading in seconds of any steady clock. Returns how soon to call again.
    pub fn play(&mut self, wall: f64) -> Option<Duration> {
        let now = self.run().filter(|_| self.running)?.cursor().time();
        let due = self.pacer.due(wall, self.slowdown, now);
        if self.shows_beam() {
            self.play_to(due);
            return Some(CRAWL_PERIOD);
        }
        let turn = Instant::now();
        for played in 0.. {
            let run = self.runs.first_mut().filter(|_| self.running)?;
            if run.cursor().time() > due {
                break;
            }
            if (self.every_frame && played == 1) || turn.elapsed() > LONGEST_TURN {
                self.pacer.reset();
                return Some(Duration::ZERO);
            }
            let next = run.history().frame_at(run.cursor().time() + Nanos(1));
            let end = run.end_of(next);
            self.play_to(end);
        }
        Some(self.pacer.wait_for(self.run()?.cursor().time(), self.slowdown))
    }

    fn play_to(&mut self, goal: Nanos) {
        let Some(run) = self.runs.first_mut() else { return };
        run.reach(goal);
        let hits = (self.breakpoints.iter())
            .filter_map(|breakpoint| Some((breakpoint.next(run, self.resumed, goal)?, breakpoint)));
        if let Some((time, breakpoint)) = hits.min_by_key(|&(time, _)| time) {
            self.say(format!("Stopped at {breakpoint}"));
            return self.go_to(time);
        }
        self.seek(goal);
        if self
            .pause_at
            .take_if(|frames| self.runs[0].cursor().beam().frame + 1 >= *frames)
            .is_some()
        {
            self.go_to(goal);
        }
    }

    /// Pauses at a moment, or at the nearest one kept. A later one than the guest has reached
    /// runs it on.
    pub fn go_to(&mut self, time: Nanos) {
        self.running = false;
        self.hush();
        self.seek(time);
    }

    /// Pauses at the beam's present place in another frame.
    pub fn go_to_frame(&mut self, frame: u64) {
        if let Some(run) = self.runs.first_mut() {
            let time = run.time_at(frame, run.place().1);
            self.go_to(time);
        }
    }

    /// Moves the first run's cursor, and the other's to the same place in the same frame.
    pub(super) fn seek(&mut self, time: Nanos) {
        let fades = self.persistence && !self.shows_beam();
        let needs_verdict = !self.running || matches!(self.view, View::Intended | View::Faults);
        let Some((first, others)) = self.runs.split_first_mut() else { return };
        first.seek(time);
        let (frame, into) = first.place();
        for other in others {
            let time = other.time_at(frame, into);
            other.seek(time);
        }
        for (side, run) in self.runs.iter_mut().enumerate() {
            run.fade(fades);
            if needs_verdict {
                run.await_verdict();
            }
            let sound = run.take_sound();
            if side == 0 && self.running && self.slowdown == 1 && !self.muted {
                self.speaker.play(&sound);
            }
        }
        self.site = None;
    }

    pub(super) fn step(&mut self, step: Step, way: Way) {
        let Some(run) = self.runs.first_mut() else { return };
        let (now, (frame, into)) = (run.cursor().time(), run.place());
        let time = match (step, way) {
            (Step::Access, _) => run.nearest_access(way, search::is_access),
            (Step::Site, _) => {
                let here = run.last_access().map(|access| access.site);
                run.nearest_access(way, |event| {
                    search::is_access(event) && Some(event.site) != here
                })
            }
            (Step::Scanline, _) => Some(run.same_dot_on_next_line(way)),
            (Step::Frame, Way::Back) => Some(run.time_at(frame.saturating_sub(1), into)),
            (Step::Frame, Way::Forward) => Some(run.time_at(frame + 1, into)),
            (Step::History, Way::Back) => Some(run.end_of(run.frames().start)),
            (Step::History, Way::Forward) => Some(run.end_of(run.frames().end - 1)),
        };
        self.go_to_found(time, now, way, "access");
    }

    pub(super) fn go_to_finding(&mut self, way: Way) {
        let Some(run) = self.runs.first_mut() else { return };
        let now = run.cursor().time();
        let time = match way {
            Way::Back => run.markers().map(|marker| marker.time).filter(|&time| time < now).max(),
            Way::Forward => run.run_on_until(|run, _| {
                run.markers().map(|marker| marker.time).filter(|&time| time > now).min()
            }),
        };
        self.go_to_found(time, now, way, "finding");
        let marker = self.runs[0].markers().find(|marker| Some(marker.time) == time);
        self.site = marker.map(|marker| marker.site);
    }

    fn go_to_found(&mut self, found: Option<Nanos>, now: Nanos, way: Way, what: &str) {
        match (found, way) {
            (None, Way::Back) => self.say(format!("No earlier {what} is in the history")),
            (None, Way::Forward) => {
                self.say(format!("No {what} in the next {SEARCH_FRAMES} frames"))
            }
            _ => {}
        }
        self.go_to(found.unwrap_or(now));
    }
}

impl Run {
    /// Runs the guest on until `find` succeeds, for [`SEARCH_FRAMES`] past the cursor at most.
    /// `find` is told up to when it has already looked.
    fn run_on_until(&mut self, find: impl Fn(&Self, Nanos) -> Option<Nanos>) -> Option<Nanos> {
        let (mut searched, last) =
            (self.cursor().time(), self.cursor().beam().frame + SEARCH_FRAMES);
        loop {
            let found = find(self, searched);
            if found.is_some() || self.history().frames().end > last {
                return found;
            }
            searched = just_before(self.history().times().end);
            self.reach_frame(self.history().frames().end);
        }
    }

    fn nearest_access(&mut self, way: Way, wanted: impl Fn(&Event) -> bool) -> Option<Nanos> {
        if way == Way::Back {
            let before = just_before(self.cursor().time());
            return Some(search::last_access(self.history(), before, wanted)?.time);
        }
        self.run_on_until(|run, searched| {
            let (history, wanted) = (run.history(), |event: &Event, _: &Card| wanted(event));
            let replay = run.replay_at(searched);
            Some(search::next_access(history, replay, history.times().end, wanted)?.time)
        })
    }

    fn same_dot_on_next_line(&mut self, way: Way) -> Nanos {
        let (line, dot) = (self.cursor().card().line_times(), self.cursor().beam().dot);
        let within = if way == Way::Back { just_before(line.start) } else { line.end };
        if self.cursor().time() == just_before(line.end) {
            // From the end of a line, as after a pause, the start of one is of more use.
            return if way == Way::Back { line.start } else { line.end };
        }
        self.reach(within);
        let card = self.replay_at(within).into_card();
        card.rest_of_line().time_of(dot).min(just_before(card.line_times().end))
    }
}
