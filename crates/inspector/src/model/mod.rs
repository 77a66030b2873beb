//! The inspector without its window: what is running, the moment on show, and every command.

mod breakpoint;
mod cursor;
mod run;
pub(crate) mod search;
mod transport;

use std::path::Path;

use retrace_machine::{Edit, Input, Profile, Site, Snow};
use retrace_vga::Nanos;

use crate::shell::{Pacer, Speaker};
use crate::{Catalogue, Command, Origin, Request, View, Way};
pub use breakpoint::Breakpoint;
pub use cursor::Cursor;
pub(crate) use cursor::just_before;
pub use run::{Marker, Run};
use transport::SEARCH_FRAMES;
pub(crate) use transport::SLOWDOWNS;

/// A start address or a pel panning value shows two frames after it is written.
const FRAMES_TO_SHOW_AN_EDIT: u64 = 2;

/// One run, or two in lockstep, and the controls of their time.
///
/// ```
/// use retrace_inspector::{Catalogue, Command, Inspector, Origin, Step, Way};
/// use retrace_machine::{Profile, Session, script::Script};
///
/// let open = Box::new(|_: &_| {
///     let script = Script::parse("blank.vga", "mode 13h").map_err(|error| error.to_string())?;
///     Ok(Session::new(Profile::Dx386, script.guest()))
/// });
/// let mut inspector = Inspector::new(Catalogue { demos: Vec::new(), open });
/// inspector.open(Origin::Named("blank".into()).into());
/// inspector.apply(Command::Move(Step::Frame, Way::Forward));
/// inspector.apply(Command::Move(Step::Scanline, Way::Forward));
/// assert_eq!(inspector.run().unwrap().cursor().beam().scanline, 1);
/// ```
pub struct Inspector {
    catalogue: Catalogue,
    /// The first is the one that is stepped, searched and edited.
    runs: Vec<Run>,
    /// Counts the times that `runs` has changed.
    generation: u64,

    running: bool,
    slowdown: u32,
    /// Where the cursor was when it last began to run, or a breakpoint was set.
    resumed: Nanos,
    pacer: Pacer,
    speaker: Speaker,
    /// The release of each key and button that the guests think is down.
    held: Vec<Input>,
    notice: Option<String>,

    /// The bytes of history that each run started from now on may keep.
    pub history_budget: usize,
    /// Pauses once, when this many frames have been shown.
    pub pause_at: Option<u64>,
    /// Where to pause.
    pub breakpoints: Vec<Breakpoint>,
    /// What the screen shows.
    pub view: View,
    /// Whether it has border and blanking too.
    pub whole_raster: bool,
    /// Whether frames fade into one another.
    pub persistence: bool,
    /// Whether the guest is slowed so that the display drops none of its frames.
    pub every_frame: bool,
    /// Whether the sound is off.
    pub muted: bool,
    /// The site that the user has picked, until the cursor moves.
    pub site: Option<Site>,
    /// Why the last guest could not be opened. What was running is kept.
    pub error: Option<String>,
}

impl Inspector {
    /// An inspector with nothing open.
    pub fn new(catalogue: Catalogue) -> Self {
        Self {
            catalogue,
            runs: Vec::new(),
            generation: 0,
            running: false,
            resumed: Nanos::ZERO,
            pacer: Pacer::default(),
            speaker: Speaker::default(),
            held: Vec::new(),
            notice: None,
            slowdown: 1,
            history_budget: retrace_lab::DEFAULT_BUDGET,
            pause_at: None,
            breakpoints: Vec::new(),
            view: View::Shown,
            whole_raster: false,
            persistence: false,
            every_frame: false,
            muted: false,
            site: None,
            error: None,
        }
    }

    /// What can be opened.
    pub fn catalogue(&self) -> &Catalogue {
        &self.catalogue
    }

    /// The run that is inspected.
    pub fn run(&self) -> Option<&Run> {
        self.runs.first()
    }

    /// That run, and any that it is compared with.
    pub fn runs(&self) -> &[Run] {
        &self.runs
    }

    /// A value that changes whenever anything that is derived from the runs may have.
    pub(crate) fn version(&self) -> Version {
        let of = |run: &Run| (run.cursor().time(), run.history().times().end);
        (self.generation, self.run().map(of))
    }

    /// What the user has yet to be told.
    pub fn take_notice(&mut self) -> Option<String> {
        self.notice.take()
    }

    pub(crate) fn say(&mut self, notice: impl Into<String>) {
        self.notice = Some(notice.into());
    }

    /// Runs another guest, alone. Returns false, and sets [`error`](Self::error), if it cannot.
    pub fn open(&mut self, request: Request) -> bool {
        let opened = self.start(vec![request]);
        if opened {
            self.pause_at = None;
            self.resume();
        }
        opened
    }

    fn start(&mut self, requests: Vec<Request>) -> bool {
        let start = |request: Request| {
            (self.catalogue.open)(&request).map(|it| Run::new(request, it, self.history_budget))
        };
        self.error = requests
            .into_iter()
            .map(start)
            .collect::<Result<_, _>>()
            .map(|runs| self.runs = runs)
            .err();
        if self.error.is_none() {
            (self.generation, self.site, self.resumed) = (self.generation + 1, None, Nanos::ZERO);
            self.held.clear();
            self.pacer.reset();
        }
        self.error.is_none()
    }

    /// Starts again with these guests. If paused, it returns to the same place in the same frame.
    fn replace(&mut self, change: impl FnOnce(&mut Vec<Request>)) {
        let Some((frame, into)) = self.run().map(Run::place) else { return };
        let mut requests = self.runs.iter().map(|run| run.request().clone()).collect();
        change(&mut requests);
        if self.start(requests) && !self.running {
            let time = self.runs[0].time_at(frame.min(SEARCH_FRAMES), into);
            self.seek(time);
        }
    }

    /// Changes the guest or the machine of one run, in place.
    pub fn switch(&mut self, side: usize, request: Request) {
        self.replace(|requests| requests[side] = request);
    }

    /// Reads the guests' files again.
    pub fn reload(&mut self) {
        self.replace(|_| {});
        if let (None, Some(run)) = (&self.error, self.run()) {
            self.say(format!("Reloaded {}", run.request().origin));
        }
    }

    /// What is most worth seeing beside a run: a fault's fix, a fix's fault, or another machine.
    fn counterpart(&self, run: &Run) -> Request {
        let request = run.request().clone();
        let variant = self.catalogue.variant_of(&request.origin).and_then(|(demo, place)| {
            let count = demo.variants.len();
            let mut others = (1..count).map(|step| (place + step) % count);
            let is_clean = |place: usize| demo.variants[place].expect.is_empty();
            let opposite = others.clone().find(|&other| is_clean(other) != is_clean(place));
            Some(demo.origin(opposite.or(others.next())?))
        });
        let profile = match run.machine().config().profile {
            Profile::Dx486 => Profile::Dx386,
            _ => Profile::Dx486,
        };
        match variant {
            Some(origin) => Request { origin, ..request },
            None => Request { machine: Some(profile), ..request },
        }
    }

    /// Does what a key or a button asks. A [`Command::Window`] is not for the inspector.
    pub fn apply(&mut self, command: Command) {
        let Some(run) = self.run() else { return };
        let (request, config) = (run.request().clone(), *run.machine().config());
        match command {
            Command::RunOrPause if self.running => self.go_to(run.cursor().time()),
            Command::RunOrPause => self.resume(),
            Command::Speed(way) => self.set_slowdown(way.along(&SLOWDOWNS, self.slowdown)),
            Command::Move(step, way) => self.step(step, way),
            Command::Finding(way) => self.go_to_finding(way),
            Command::BreakHere => self.toggle(Breakpoint::Scanline(run.cursor().beam().scanline)),
            Command::Variant(way) => match self.catalogue.variant_of(&request.origin) {
                Some((demo, place)) if demo.variants.len() > 1 => {
                    let all: Vec<usize> = (0..demo.variants.len()).collect();
                    self.switch(
                        0,
                        Request { origin: demo.origin(way.cycle(&all, place)), ..request },
                    );
                }
                _ => self.say(format!("{} has no variants", request.origin)),
            },
            Command::NextMachine => {
                let machine = Some(Way::Forward.cycle(&Profile::ALL, config.profile));
                self.switch(0, Request { machine, ..request });
            }
            Command::NextSnow => {
                let snow = Some(Way::Forward.cycle(&Snow::ALL, config.card.snow));
                self.switch(0, Request { snow, ..request });
            }
            Command::Restart => {
                self.resume();
                self.replace(|_| {});
            }
            Command::Compare if self.runs.len() > 1 => self.runs.truncate(1),
            Command::Compare => {
                let other = self.counterpart(run);
                self.replace(|requests| requests.push(other));
            }
            Command::Swap => {
                self.runs.reverse();
                self.site = None;
                self.pacer.reset();
            }
            Command::View(way) => self.view = way.cycle(&View::ALL, self.view),
            Command::WholeRaster => self.whole_raster ^= true,
            Command::Persistence => self.persistence ^= true,
            Command::EveryFrame => self.every_frame ^= true,
            Command::Mute => self.muted ^= true,
            Command::Window(_) => {}
        }
        self.generation += u64::from(matches!(command, Command::Swap | Command::Compare));
    }

    /// Sets a breakpoint, or clears it if it is set.
    pub fn toggle(&mut self, breakpoint: Breakpoint) {
        if self.breakpoints.extract_if(.., |set| *set == breakpoint).count() == 0 {
            self.say(format!("Will stop at {breakpoint}"));
            self.breakpoints.push(breakpoint);
            self.resumed = self.run().map_or(Nanos::ZERO, |run| run.cursor().time());
        } else {
            self.say(format!("Will no longer stop at {breakpoint}"));
        }
    }

    /// Passes a key or the mouse to the guests, if they are running at their newest frame.
    pub fn input(&mut self, input: Input) {
        let is_heard = self.running && self.run().is_some_and(Run::is_live);
        let mut press = |release: Input| {
            let is_new = is_heard && !self.held.contains(&release);
            self.held.extend(is_new.then_some(release));
            is_new
        };
        let passes = match input {
            Input::KeyDown(key) => press(Input::KeyUp(key)),
            Input::ButtonDown(button) => press(Input::ButtonUp(button)),
            Input::KeyUp(_) | Input::ButtonUp(_) => {
                self.held.extract_if(.., |it| *it == input).count() > 0
            }
            Input::MouseMove { .. } | Input::MouseTo { .. } => is_heard,
        };
        if passes {
            self.runs.iter_mut().for_each(|run| run.input(input));
        }
    }

    /// Lets go of every key and button that the guests think is down.
    pub fn let_go(&mut self) {
        self.held.clone().into_iter().for_each(|release| self.input(release));
    }

    /// Changes the card at the newest moment, and moves on to where the result shows.
    pub fn edit(&mut self, edits: impl IntoIterator<Item = Edit>) {
        let Some(run) = self.runs.first_mut() else { return };
        if !run.is_live() {
            self.notice = Some("The past cannot change: edits apply at the newest frame".into());
        }
        edits.into_iter().for_each(|edit| run.edit(edit));
        let wait = if self.running && self.slowdown == 1 { 1 } else { FRAMES_TO_SHOW_AN_EDIT };
        let time = run.end_of(run.history().frames().end - 1 + wait);
        self.pacer.reset();
        self.seek(time);
    }

    /// The file to watch for changes.
    pub(crate) fn file(&self) -> Option<&Path> {
        match &self.run()?.request().origin {
            Origin::File(path) => Some(path),
            Origin::Named(_) => None,
        }
    }
}

/// See [`Inspector::version`].
pub(crate) type Version = (u64, Option<(Nanos, Nanos)>);
