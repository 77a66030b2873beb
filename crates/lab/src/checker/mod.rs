//! The analysis, fed a trace at a time.
//!
//! One card follows the trace at its head, where boundaries, snow and mistakes are found. Another
//! waits at the last boundary, and is run through each picture once its end is known.

mod head;
mod tally;

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use retrace_machine::{Action, Event, Mark, Status, Trace};
use retrace_vga::{Card, Nanos, Vertical};

use crate::artefacts::{Picture, budget, judge};
use crate::pictures::{Boundaries, Contents, Position, Stills, Sweep, Tape};
use crate::{Evidence, Occurrence, Report};
use head::Head;
use tally::Tally;

/// A picture that stays open for this many frames after its first write is progressive drawing.
const LONGEST_PICTURE: u64 = 64;
/// So is one of more events than this, which bounds the memory used.
const MOST_EVENTS: u64 = 2_000_000;
/// Events with no drawing among them are let go after this many frames.
const LONGEST_PREAMBLE: u64 = 8;
/// A guest that declares nothing may wait to clear the screen and to load its palette before it
/// draws. Its first picture is the first that changes memory, among this many.
const FIRST_PICTURES: u8 = 3;
/// Boundaries remembered for [`Checker::picture_at`].
const BOUNDARIES_KEPT: usize = 1 << 16;

/// A place between two events.
#[derive(Clone, Copy)]
struct Cut {
    position: Position,
    time: Nanos,
}

/// Finds artefacts and mistakes in a run of any length, in bounded memory. It trails the run by one
/// picture.
pub struct Checker {
    head: Head,
    boundaries: Boundaries,
    stills: Stills,
    tape: Tape,
    end: Nanos,

    /// Where the open picture began, the card then, and the lines of that frame before it.
    start: Cut,
    card: Card,
    lines: Vec<Vertical>,
    /// What ended the last picture; nothing, if it was cut short.
    began_by: Option<Evidence>,
    /// Pictures that may yet be the first in this mode, which is exempt.
    exempt: u8,

    timeline: bool,
    cuts: VecDeque<Nanos>,
    tally: Tally,
}

impl Checker {
    /// A checker of a machine whose card is `card` at `now`.
    pub fn new(card: &Card, now: Nanos) -> Self {
        Self {
            head: Head::new(card.clone()),
            boundaries: Boundaries::default(),
            stills: Stills::default(),
            tape: Tape::default(),
            end: now,
            start: Cut { position: 0, time: now },
            card: card.clone(),
            lines: Vec::new(),
            began_by: None,
            exempt: FIRST_PICTURES,
            timeline: true,
            cuts: VecDeque::from([now]),
            tally: Tally::default(),
        }
    }

    /// Keeps no [`occurrences`](Self::occurrences) and no boundaries, which only a timeline needs.
    pub(crate) fn without_timeline(mut self) -> Self {
        self.timeline = false;
        self
    }

    /// Takes in the next trace.
    pub fn push(&mut self, trace: Arc<Trace>) {
        for (position, event) in (self.tape.push(trace.clone())..).zip(&trace.events) {
            self.event(Cut { position, time: event.time }, event, &trace.bytes);
        }
        self.head.advance(trace.end);
        self.end = trace.end;

        let frame = self.head.card.frame();
        let (since, limit) = self
            .head
            .contents
            .first_write
            .map_or((self.card.frame(), LONGEST_PREAMBLE), |first| (first, LONGEST_PICTURE));
        if frame - since >= limit || self.tape.end() - self.start.position > MOST_EVENTS {
            self.give_up_on_picture();
        }
    }

    #[inline]
    fn event(&mut self, here: Cut, event: &Event, bytes: &[u8]) {
        self.head.advance(event.time);
        if let Some(evidence) = self.boundaries.before(event, &self.head.card, self.head.handlers())
        {
            self.boundary(here, evidence);
        } else if let Action::Mark(mark @ (Mark::ModeSet(_) | Mark::Exit(_))) = event.action {
            self.close(here, None);
            if matches!(mark, Mark::ModeSet(_)) {
                self.exempt = FIRST_PICTURES;
            }
        }
        match self.head.apply(here.position, event, bytes, &mut self.boundaries) {
            Some(Sweep::Ended(position, time)) if position > self.start.position => {
                self.close(Cut { position, time }, Some(Evidence::Sweeps))
            }
            Some(Sweep::SetUp) if here.position > self.start.position => {
                self.close(here, None);
                self.began_by = Some(Evidence::Sweeps);
            }
            _ => {}
        }
    }

    fn boundary(&mut self, here: Cut, evidence: Evidence) {
        if self.head.contents.first_write.is_some() || !self.head.faults.0.is_empty() {
            self.head.boundary();
            self.close(here, Some(evidence));
            self.head.sweeps.restart();
        }
        self.began_by = Some(evidence);
        if evidence == Evidence::Declared {
            self.exempt = 0;
        }
    }

    fn give_up_on_picture(&mut self) {
        let Contents { first_write, last_write, .. } = self.head.contents;
        if let (Some(first), Some((last, site))) = (first_write, last_write)
            && last - first >= LONGEST_PICTURE / 2
        {
            self.tally.progressive(site, first..=last);
        }
        let began_by = self.began_by.filter(|_| first_write.is_none());
        self.close(Cut { position: self.tape.end(), time: self.end }, None);
        self.head.sweeps.restart();
        self.began_by = began_by;
    }

    /// Runs the waiting card through the open picture, which is judged if the same evidence began it.
    fn review(&mut self, end: Cut, evidence: Option<Evidence>) {
        let (events, times) =
            (self.tape.events(self.start.position..end.position), self.start.time..end.time);
        // A sweep is known to have ended only some way into the next.
        let earlier = (evidence == Some(Evidence::Sweeps)).then(|| {
            let mut card = self.card.clone();
            events.clone().for_each(|(event, bytes)| event.replay(bytes, &mut card, &mut ()));
            card
        });
        let (offsets, recolourings, mut faults) =
            self.head.take_picture(end.time, earlier.is_some());
        let new = earlier.as_ref().unwrap_or(&self.head.card);
        let words = [&self.card, new].map(|card| &card.planes()[offsets.clone()]);
        let changed = words[0] != words[1];
        let still = changed && self.stills.follow(evidence, events.clone(), words);

        let judged = evidence.filter(|_| evidence == self.began_by && self.exempt == 0);
        if judged == Some(Evidence::IdleWaits) {
            // A blink with no wait in it is judged with the rest, by the dots that were shown.
            faults.0.retain(|fault| fault.blink.as_ref().is_none_or(|it| it.start < times.start));
        }
        let (offsets, recolourings) =
            if judged.is_some() { (offsets, &recolourings[..]) } else { (0..0, &[][..]) };
        let (guessed, flips) = (earlier.is_some(), self.boundaries.flips(self.head.card.frame()));
        let picture = Picture {
            events: events.clone(),
            end: end.time,
            new,
            offsets,
            recolourings,
            guessed,
            flips,
        };
        let margin = judge(&picture, &mut self.card, &mut self.lines, &mut faults);

        if let Some(evidence) = judged {
            let margin = if flips { time_to_latch(&self.card).filter(|_| changed) } else { margin };
            self.tally.judged(evidence, margin.filter(|_| faults.0.is_empty()));
        }
        let spent = |times: &Range<Nanos>| {
            budget(
                events.clone().map(|(event, _)| event).filter(|event| times.contains(&event.time)),
                times,
            )
        };
        self.tally.file(faults, &times, spent, &self.card, flips, still);
        self.exempt =
            if changed { 0 } else { self.exempt.saturating_sub(evidence.is_some().into()) };
    }

    /// Ends the open picture at `end`, and begins the next.
    fn close(&mut self, end: Cut, evidence: Option<Evidence>) {
        self.review(end, evidence);
        (self.start, self.began_by) = (end, evidence);
        self.tape.forget_before(end.position);
        if self.cuts.len() == BOUNDARIES_KEPT {
            self.cuts.pop_front();
        }
        if self.timeline {
            self.cuts.push_back(end.time);
        } else {
            self.tally.occurrences.clear();
        }
    }

    /// Ends the run, so that the snow and blinks of the picture that is still open are counted.
    pub fn finish(&mut self) {
        self.close(Cut { position: self.tape.end(), time: self.end }, None);
    }

    /// What has been found so far. Its sites are not yet [described](Report::describe_with).
    pub fn report(&self) -> Report {
        let frames = self.head.card.frame();
        self.tally.report(
            frames,
            self.boundaries.evidence(frames),
            self.head.mistakes(),
            Status::Running,
        )
    }

    /// The latest artefacts, one for each picture, kind and site, oldest first.
    pub fn occurrences(&self) -> &VecDeque<Occurrence> {
        &self.tally.occurrences
    }

    /// The first occurrence of each kind and site, in order.
    pub(crate) fn firsts(&self) -> impl Iterator<Item = &Occurrence> {
        self.tally.firsts()
    }

    /// The picture that was being drawn at a moment, if it is complete and not long past.
    pub fn picture_at(&self, time: Nanos) -> Option<Range<Nanos>> {
        let next = self.cuts.partition_point(|&cut| cut <= time);
        Some(*self.cuts.get(next.checked_sub(1)?)?..*self.cuts.get(next)?)
    }
}

/// The time from the card's scanline to the next start of retrace, when a flip takes effect.
fn time_to_latch(card: &Card) -> Option<Nanos> {
    let (timing, line) = (card.timing(), usize::from(card.vertical().scanline) + 1);
    let total = timing.vertical.total;
    Some(
        timing.time_of_lines((timing.vertical.sync.as_ref()?.start + total - line % total) % total),
    )
}
