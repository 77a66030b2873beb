//! `retrace trace`.

use std::collections::HashMap;
use std::io::{self, BufWriter, Write};
use std::ops::{ControlFlow, RangeInclusive};
use std::process::ExitCode;
use std::sync::Arc;

use retrace_lab::History;
use retrace_lab::explain::{meaning, operation};
use retrace_machine::{Action, Direction, Event, Session, Site};
use retrace_vga::{Beam, Card, port, reg};
use serde::Serialize;

use crate::error::{self, Result};
use crate::guests::Shelf;
use crate::options::GuestOptions;
use crate::ranges;

/// Only the frame being printed need be kept.
const HISTORY_BYTES: usize = 32 << 20;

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

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Filters")]
struct Filter {
    /// Only these kinds of event
    #[arg(long = "kind", value_name = "KIND", value_delimiter = ',', ignore_case = true)]
    kinds: Vec<Kind>,

    /// Only these ports, in hexadecimal: 3C4,3C8-3C9
    #[arg(long = "port", value_name = "PORT", value_delimiter = ',', value_parser = ranges::hexadecimal)]
    ports: Vec<RangeInclusive<u64>>,

    /// Only these physical addresses, in hexadecimal: A0000-A013F
    #[arg(long = "address", value_name = "ADDRESS", value_delimiter = ',', value_parser = ranges::hexadecimal)]
    addresses: Vec<RangeInclusive<u64>>,

    /// Only while the beam is on these scanlines: 200, 0..400
    #[arg(long, value_name = "A..B", value_parser = ranges::decimal)]
    scanlines: Option<RangeInclusive<u64>>,

    /// Only these sites, or the sites in this file or segment: tear.rs:41, tear.rs, 1000:0132
    #[arg(long = "site", value_name = "SITE")]
    sites: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Serialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Out,
    In,
    Write,
    Read,
    Copy,
    Mark,
}

/// An event as it is printed.
#[derive(Serialize)]
struct Line<'a> {
    /// Nanoseconds since the guest started.
    time: u64,
    frame: u64,
    scanline: usize,
    dot: usize,
    site: &'a str,
    #[serde(flatten)]
    access: Access,
    operation: String,
    meaning: String,
}

/// An action's numbers, whatever its kind.
#[derive(Serialize)]
struct Access {
    kind: Kind,
    #[serde(skip_serializing_if = "Option::is_none")]
    port: Option<u16>,
    #[serde(skip_serializing_if = "Option::is_none")]
    address: Option<u32>,
    /// Where a copy reads.
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<u32>,
    /// Bytes an access.
    width: usize,
    /// Accesses.
    count: u32,
}

impl Access {
    fn of(action: Action, card: &Card) -> Access {
        let none = Access {
            kind: Kind::Mark,
            port: None,
            address: None,
            source: None,
            value: None,
            width: 0,
            count: 0,
        };
        let one = |kind, width, value| Access { kind, value: Some(value), width, count: 1, ..none };
        match action {
            Action::Out { port, width, value } => {
                Access { port: Some(port), ..one(Kind::Out, width.bytes(), value) }
            }
            Action::In { port, width, value } => {
                Access { port: Some(port), ..one(Kind::In, width.bytes(), value) }
            }
            Action::Status(poll) => {
                let port =
                    if card.registers().is(reg::COLOUR_PORTS) { port::STATUS } else { 0x3BA };
                Access { port: Some(port), count: poll.reads, ..one(Kind::In, 1, poll.last.into()) }
            }
            Action::Write { address, width, value } => {
                Access { address: Some(address), ..one(Kind::Write, width.bytes(), value) }
            }
            Action::Read { address, width, value } => {
                Access { address: Some(address), ..one(Kind::Read, width.bytes(), value) }
            }
            Action::Transfer(transfer) => {
                let (kind, source) = match transfer.direction {
                    Direction::Write => (Kind::Write, None),
                    Direction::Read => (Kind::Read, None),
                    Direction::Copy => (Kind::Copy, Some(transfer.source)),
                };
                let (width, count) = (transfer.width.bytes(), transfer.count.into());
                Access { kind, address: Some(transfer.address), source, width, count, ..none }
            }
            Action::Mark(_) | Action::Edit(_) => none,
        }
    }
}

impl Filter {
    fn passes(&self, access: &Access, beam: Beam, site: &str) -> bool {
        let touches = |ranges: &[RangeInclusive<u64>], first: u64, count: u32| {
            let end = first + access.width as u64 * u64::from(count);
            ranges.iter().any(|range| first <= *range.end() && *range.start() < end)
        };
        let mut addresses = access.address.into_iter().chain(access.source);
        let at_place = (self.ports.is_empty() && self.addresses.is_empty())
            || access.port.is_some_and(|port| touches(&self.ports, port.into(), 1))
            || addresses.any(|first| touches(&self.addresses, first.into(), access.count));
        at_place
            && (self.kinds.is_empty() || self.kinds.contains(&access.kind))
            && self.scanlines.as_ref().is_none_or(|lines| lines.contains(&(beam.scanline as u64)))
            && (self.sites.is_empty() || self.sites.iter().any(|wanted| names(wanted, site)))
    }
}

/// Whether `wanted` is a site's name, or what comes before its colon, with or without folders.
fn names(wanted: &str, site: &str) -> bool {
    let file = site.rsplit(['/', '\\']).next().unwrap_or(site);
    let forms = [site, file]
        .into_iter()
        .flat_map(|name| [Some(name), name.rsplit_once(':').map(|(before, _)| before)]);
    forms.flatten().any(|form| form.eq_ignore_ascii_case(wanted))
}

pub(crate) fn run(args: &Args, shelf: &Shelf) -> Result<ExitCode> {
    let mut session = shelf.open(&args.options)?;
    session.machine_mut().monitor = None;
    // An access that outlasts a frame's end belongs to the next, so recording starts one early.
    let first_recorded = args.frames.start().saturating_sub(1);
    for _ in 0..first_recorded {
        session.run_frame();
        session.take_output();
        error::ensure_unfailed(&session)?;
    }

    let machine = session.machine_mut();
    machine.record();
    let mut history = History::new(machine.card(), machine.now(), HISTORY_BYTES);
    let mut replay = history.replay_from(machine.now());
    let mut printer =
        Printer { args, out: BufWriter::new(io::stdout().lock()), names: HashMap::new() };
    printer.print_heading()?;
    for _ in first_recorded..=*args.frames.end() {
        session.run_frame();
        session.take_output();
        let machine = session.machine_mut();
        let now = machine.now();
        history.push(Arc::new(machine.take_trace()), machine.card());
        let mut outcome = Ok(());
        let mut each = |event: &Event, card: &Card| {
            outcome = printer.print(event, card, &session);
            if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        if args.expand {
            replay.accesses(&history, now, &mut (), each);
        } else {
            replay.visit(&history, now, &mut (), |event, _, card| each(event, card));
        }
        outcome?;
        printer.out.flush()?;
        error::ensure_unfailed(&session)?;
        if session.status() != &retrace_machine::Status::Running {
            break;
        }
    }
    error::print_notices(&session);
    Ok(ExitCode::SUCCESS)
}

struct Printer<'a, W> {
    args: &'a Args,
    out: W,
    names: HashMap<Site, String>,
}

impl<W: Write> Printer<'_, W> {
    fn print_heading(&mut self) -> io::Result<()> {
        if self.args.json {
            return Ok(());
        }
        writeln!(self.out, "    time (ms) frame line  dot  {:18}  {:27}  meaning", "site", "access")
    }

    fn print(&mut self, event: &Event, card: &Card, session: &Session) -> io::Result<()> {
        let beam @ Beam { frame, scanline, dot } = card.beam(event.time);
        let site =
            self.names.entry(event.site).or_insert_with(|| session.describe(event.site).name);
        let access = Access::of(event.action, card);
        if !self.args.frames.contains(&frame) || !self.args.filter.passes(&access, beam, site) {
            return Ok(());
        }
        let (time, operation, meaning) = (event.time.0, operation(event), meaning(event, card));
        if self.args.json {
            let line = Line { time, frame, scanline, dot, site, access, operation, meaning };
            serde_json::to_writer(&mut self.out, &line)?;
            return writeln!(self.out);
        }
        let (millis, nanos) = (time / 1_000_000, time % 1_000_000);
        writeln!(
            self.out,
            "{millis:6}.{nanos:06} {frame:5} {scanline:4} {dot:4}  {site:18}  {operation:27}  {meaning}"
        )
    }
}
