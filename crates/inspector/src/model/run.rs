//! One guest, recorded and checked as it runs, with a cursor in its history.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use retrace_lab::{Checker, History, Kind, Occurrence, Replay, Report};
use retrace_machine::{Edit, Event, Input, Machine, Session, Site, SiteInfo, Status};
use retrace_vga::{Frame, Nanos};

use super::cursor::{Cursor, just_before};
use super::search;
use crate::Request;
use crate::views::screen;

/// How many frames the guest is run past the cursor so that the picture there can be judged.
const VERDICT_FRAMES: u64 = 3;
/// How much of what the guest printed is kept.
const OUTPUT_BYTES: usize = 4096;
/// Sites are described afresh this often, in frames, since a DOS program may load other code.
const DESCRIPTIONS_LAST: u64 = 128;

/// A place on the timeline where something was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Marker {
    /// When.
    pub time: Nanos,
    /// Who caused it.
    pub site: Site,
    /// The artefact; none for a mistake.
    pub kind: Option<Kind>,
}

/// A guest, and all that has been kept of what it did.
struct Recording {
    session: Session,
    history: History,
    checker: Checker,
    output: Vec<u8>,
    report: OnceCell<Report>,
    descriptions: RefCell<HashMap<Site, Rc<SiteInfo>>>,
}

impl Recording {
    fn new(mut session: Session, budget: usize) -> Self {
        let machine = session.machine_mut();
        machine.monitor = None; // Every picture comes from the cursor's replay.
        machine.record();
        machine.chipset.sound.listen(machine.now());
        Self {
            history: History::new(machine.card(), machine.now(), budget),
            checker: Checker::new(machine.card(), machine.now()),
            session,
            output: Vec::new(),
            report: OnceCell::new(),
            descriptions: RefCell::default(),
        }
    }

    fn run_frame(&mut self) {
        self.session.run_frame();
        let trace = Arc::new(self.session.machine_mut().take_trace());
        self.checker.push(Arc::clone(&trace));
        self.history.push(trace, self.session.machine().card());
        self.output.extend(self.session.take_output());
        self.output.drain(..self.output.len().saturating_sub(OUTPUT_BYTES));
        self.report.take();
        if self.history.frames().end.is_multiple_of(DESCRIPTIONS_LAST) {
            self.descriptions.get_mut().clear();
        }
    }
}

/// One guest on one machine, and the moment of it that is on show.
pub struct Run {
    request: Request,
    recording: Recording,
    cursor: Cursor,
    /// The last frame that has been asked for. The guest may be a little further on.
    newest: u64,
    /// Recent frames, faded into one another.
    glow: Option<Frame>,
}

impl Run {
    pub(super) fn new(request: Request, session: Session, budget: usize) -> Self {
        let mut recording = Recording::new(session, budget);
        while recording.history.frames().is_empty() {
            recording.run_frame();
        }
        let (history, newest) = (&recording.history, recording.history.frames().start);
        let cursor = Cursor::new(history, history.frame_times(newest).start);
        Self { request, recording, cursor, newest, glow: None }
    }

    /// What is running.
    pub fn request(&self) -> &Request {
        &self.request
    }

    /// The moment on show.
    pub fn cursor(&self) -> &Cursor {
        &self.cursor
    }

    /// The machine, which is at the newest moment and not at the cursor.
    pub fn machine(&self) -> &Machine {
        self.recording.session.machine()
    }

    /// How the guest stands at the newest moment.
    pub fn status(&self) -> &Status {
        self.recording.session.status()
    }

    /// The end of what the guest has printed, and anything else that its user should hear.
    pub fn last_words(&self) -> Vec<String> {
        let output = String::from_utf8_lossy(&self.recording.output);
        output.lines().map(String::from).chain(self.recording.session.notices()).collect()
    }

    /// What has been kept.
    pub fn history(&self) -> &History {
        &self.recording.history
    }

    /// The frames that the timeline covers.
    pub fn frames(&self) -> Range<u64> {
        let oldest = self.history().frames().start;
        oldest..self.newest.max(oldest) + 1
    }

    /// Whether the cursor is in the newest frame, where the guest can be given input.
    pub fn is_live(&self) -> bool {
        self.cursor.beam().frame >= self.newest
    }

    /// What has been found in the whole run.
    pub fn report(&self) -> &Report {
        self.recording.report.get_or_init(|| self.recording.checker.report())
    }

    /// A site's name and source.
    pub fn describe(&self, site: Site) -> Rc<SiteInfo> {
        let mut known = self.recording.descriptions.borrow_mut();
        Rc::clone(known.entry(site).or_insert_with(|| self.recording.session.describe(site).into()))
    }

    /// The artefacts in the history, one for each picture, kind and site.
    pub fn occurrences(&self) -> impl DoubleEndedIterator<Item = &Occurrence> {
        let oldest = self.history().frames().start;
        self.recording.checker.occurrences().iter().filter(move |it| it.beam.frame >= oldest)
    }

    /// Those that show in the cursor's frame.
    pub fn occurrences_in_frame(&self) -> impl DoubleEndedIterator<Item = &Occurrence> {
        let frame = self.cursor.beam().frame;
        self.occurrences().filter(move |it| (it.beam.frame..=it.last_frame).contains(&frame))
    }

    /// The artefacts in the history, and the first time of each mistake.
    pub fn markers(&self) -> impl Iterator<Item = Marker> {
        let artefacts = self.occurrences().map(|it| Marker {
            time: it.time,
            site: it.site,
            kind: Some(it.kind),
        });
        artefacts.chain(self.report().mistakes.iter().filter_map(|mistake| {
            let time = self.time_of_scanline(mistake.frame, mistake.scanline)?;
            Some(Marker { time, site: mistake.site, kind: None })
        }))
    }

    /// The end of a scanline of a frame, at the present line rate, if that frame is kept.
    pub fn time_of_scanline(&self, frame: u64, scanline: usize) -> Option<Nanos> {
        let times = self.history().frame_times(frame);
        let into = self.cursor.card().timing().time_of_lines(scanline + 1);
        self.history()
            .frames()
            .contains(&frame)
            .then(|| just_before(times.end.min(times.start + into)))
    }

    /// The last access at or before the cursor.
    pub fn last_access(&self) -> Option<Event> {
        search::last_access(self.history(), self.cursor.time(), search::is_access)
    }

    pub(crate) fn glow(&self) -> Option<&Frame> {
        self.glow.as_ref()
    }

    /// A replay that stands at a moment of the history.
    pub(crate) fn replay_at(&self, time: Nanos) -> Replay {
        let (history, snapshot) = (self.history(), self.history().replay_from(time));
        let is_nearer = (snapshot.now()..=time).contains(&self.cursor.time());
        let mut replay = if is_nearer { self.cursor.replay() } else { snapshot };
        replay.run_to(history, time, &mut ());
        replay
    }

    /// Runs the guest until it has finished `frame`.
    pub(super) fn reach_frame(&mut self, frame: u64) {
        while self.history().frames().end <= frame {
            self.recording.run_frame();
        }
    }

    /// Runs the guest until it has finished the frame that holds `time`.
    pub(super) fn reach(&mut self, time: Nanos) {
        while self.history().frame_at(time) >= self.history().frames().end {
            self.recording.run_frame();
        }
    }

    /// Runs the guest until the pictures in the cursor's frame are complete, if that is soon.
    pub(super) fn await_verdict(&mut self) {
        let end = self.cursor.frame_times(self.history()).end;
        for ahead in 1..=VERDICT_FRAMES {
            if self.recording.checker.picture_at(end).is_none() {
                self.reach_frame(self.cursor.beam().frame + ahead);
            }
        }
    }

    /// The cursor's frame, and how far into it the cursor is.
    pub(super) fn place(&self) -> (u64, Nanos) {
        let (now, times) = (self.cursor.time(), self.cursor.frame_times(self.history()));
        // Frames differ by a nanosecond, and the end of one must lead to the end of another.
        let into = if now == just_before(times.end) { Nanos::NEVER } else { now - times.start };
        (self.cursor.beam().frame, into)
    }

    /// The moment that far into a frame, or at its end. The guest is run on to it if need be.
    pub(super) fn time_at(&mut self, frame: u64, into: Nanos) -> Nanos {
        self.reach_frame(frame);
        let times = self.history().frame_times(frame.max(self.history().frames().start));
        (times.start + into).min(just_before(times.end))
    }

    /// The last moment of a frame.
    pub(super) fn end_of(&mut self, frame: u64) -> Nanos {
        self.time_at(frame, Nanos::NEVER)
    }

    pub(super) fn seek(&mut self, time: Nanos) {
        self.reach(time);
        let history = &self.recording.history;
        self.cursor.seek(history, time.max(history.frame_times(history.frames().start).start));
        // A search may have run the guest on, and input would then reach it seconds late.
        let searched = history.frames().end.saturating_sub(VERDICT_FRAMES + 1);
        self.newest = self.newest.max(self.cursor.beam().frame).max(searched);
    }

    /// Adds the cursor's frame to the glow, or puts the glow out.
    pub(super) fn fade(&mut self, persists: bool) {
        let frame = self.cursor.monitor().partial_frame();
        self.glow = persists.then(|| screen::faded(self.glow.take(), frame));
    }

    pub(super) fn take_sound(&mut self) -> Vec<[i16; 2]> {
        let machine = self.recording.session.machine_mut();
        machine.chipset.sound.take(machine.now())
    }

    pub(super) fn input(&mut self, input: Input) {
        self.recording.session.machine_mut().input(input);
    }

    pub(super) fn edit(&mut self, edit: Edit) {
        self.recording.session.machine_mut().edit(edit);
    }
}
