//! `retrace trace`.

mod filter;
mod line;

use std::io::{self, Write};
use std::ops::{ControlFlow, RangeInclusive};
use std::process::ExitCode;
use std::sync::Arc;

use retrace_lab::explain::{meaning, operation};
use retrace_lab::{DEFAULT_BUDGET, History};
use retrace_machine::{Action, Event, Session, Site, Status};
use retrace_vga::{Beam, Card, Nanos};
use rustc_hash::FxHashMap;

use crate::error::{self, Result};
use crate::guests::Shelf;
use crate::options::GuestOptions;
use crate::{pipeline, ranges};
use filter::Filter;
use line::{Access, HEADING, Line};

/// A stretch ends with the frame that brings it to this many lines, or to this many frames.
const STRETCH_LINES: usize = 4096;
const STRETCH_FRAMES: usize = 32;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The frames, counted from 0: 10..12 is 10 and 11, 10-12 includes 12, and 3 is the first three
    #[arg(long, value_name = "A..B", value_parser = ranges::frames, default_value = "0..2")]
    frames: RangeInclusive<u64>,

    /// Print a JSON object a line
    #[arg(long)]
    json: bool,

    /// Show each access of a fill or a copy, not one line for them all
    #[arg(long)]
    expand: bool,

    #[command(flatten)]
    filter: Filter,

    #[command(flatten)]
    options: GuestOptions,
}

pub(crate) fn run(args: &Args, shelf: &Shelf) -> Result<ExitCode> {
    let mut session = shelf.open(&args.options)?;
    let outcome = print(args, &mut session);
    error::print_notices(&session);
    outcome.map(|()| ExitCode::SUCCESS)
}

fn print(args: &Args, session: &mut Session) -> Result<()> {
    session.machine_mut().monitor = None;
    // An access that outlasts a frame's end belongs to the next, so recording starts one early.
    for _ in 1..*args.frames.start() {
        session.run_frame();
        session.take_output();
        error::ensure_unfailed(session)?;
    }
    session.machine_mut().record();

    let mut out = io::stdout().lock();
    if !args.json {
        writeln!(out, "{HEADING}")?;
    }
    let mut names = Arc::default();
    let stretches = std::iter::from_fn(|| Stretch::run(session, args, &mut names).map(Ok));
    pipeline::in_order(stretches, |stretch| stretch.lines(args), |lines| out.write_all(&lines))?;
    error::ensure_unfailed(session)
}

/// The name of each site met so far.
type Names = Arc<FxHashMap<Site, String>>;

/// Some frames of the run, with all that another thread needs to put them into words.
struct Stretch {
    history: History,
    times: [Nanos; 2],
    names: Names,
}

impl Stretch {
    /// Runs the next frames, unless the guest or the frames wanted are at an end.
    fn run(session: &mut Session, args: &Args, names: &mut Names) -> Option<Stretch> {
        let has_more = |session: &Session| {
            *session.status() == Status::Running && session.machine().frames() <= *args.frames.end()
        };
        let start = has_more(session).then(|| session.machine().now())?;
        let mut history = History::new(session.machine().card(), start, DEFAULT_BUDGET);
        let mut lines = 0;
        for _ in 0..STRETCH_FRAMES {
            session.run_frame();
            session.take_output();
            let trace = session.machine_mut().take_trace();
            for &Event { site, action, .. } in &trace.events {
                if !names.contains_key(&site) {
                    Arc::make_mut(names).insert(site, session.describe(site).name);
                }
                lines += match action {
                    Action::Transfer(transfer) if args.expand => transfer.count.into(),
                    _ => 1,
                };
            }
            history.push(Arc::new(trace), session.machine().card());
            if lines >= STRETCH_LINES || !has_more(session) {
                break;
            }
        }
        Some(Stretch { history, times: [start, session.machine().now()], names: Arc::clone(names) })
    }

    fn lines(self, args: &Args) -> Vec<u8> {
        let Stretch { history, times: [start, end], names } = self;
        let mut out = Vec::new();
        let mut each = |event: &Event, card: &Card| {
            let site = &*names[&event.site];
            let beam @ Beam { frame, scanline, dot } = card.beam(event.time);
            let access = Access::of(event.action, card);
            if args.frames.contains(&frame) && args.filter.passes(&access, beam, site) {
                let (time, operation, meaning) =
                    (event.time.0, operation(event), meaning(event, card));
                let line = Line { time, frame, scanline, dot, site, access, operation, meaning };
                if args.json { line.write_json(&mut out) } else { line.write_text(&mut out) }
            }
            ControlFlow::Continue(())
        };
        let mut replay = history.replay_from(start);
        if args.expand {
            replay.accesses(&history, end, &mut (), each);
        } else {
            replay.visit(&history, end, &mut (), |event, _, card| each(event, card));
        }
        out
    }
}
