//! `retrace check`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use retrace_lab::explain::Review;
use retrace_lab::export::{folder_of, write_atomically};
use retrace_lab::{Exhibits, Report, check_each};
use retrace_machine::{Config, Status};

use crate::error::{self, Error, FOUND_FAULT, Result};
use crate::guests::{Found, Shelf};
use crate::options::GuestOptions;
use crate::progress;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// How many frames to run, unless the guest ends first
    #[arg(long, value_name = "N", default_value_t = 300, value_parser = clap::value_parser!(u64).range(1..))]
    frames: u64,

    /// Print JSON
    #[arg(long)]
    json: bool,

    /// Also write a web page, with pictures of each artefact
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,

    /// Exit with status 1 for mistakes and notes too
    #[arg(long)]
    strict: bool,

    /// Say nothing of this mistake, note or kind of artefact
    #[arg(long = "allow", value_name = "NAME", value_delimiter = ',')]
    allowed: Vec<String>,

    #[command(flatten)]
    options: GuestOptions,
}

pub(crate) fn run(args: &Args, shelf: &Shelf) -> Result<ExitCode> {
    let guest = shelf.find(args.options.guest.as_deref())?;
    if let Some(path) = &args.report {
        refuse_unwritable(path)?;
    }
    args.allowed.iter().for_each(|name| warn_if_unknown(name.trim()));
    let runs = args.options.for_each_machine().map(|options| check_once(&guest, &options, args));
    let review = Review { guest: guest.name(), runs: runs.collect::<Result<_>>()? };
    if let Some(path) = &args.report {
        write_atomically(path, |file| review.write_html(file))
            .map_err(|cause| Error::writing(path, &cause))?;
    }
    // The verdict stands whether or not anybody read it to the end.
    match print(&review, args.json).map_err(Error::from) {
        Ok(()) | Err(Error::ClosedPipe) => {}
        Err(error) => return Err(error),
    }
    let statuses = review.runs.iter().map(|(_, report)| status(report, args.strict));
    Ok(ExitCode::from(statuses.max().unwrap_or(0)))
}

/// Only a warning, since a name that is not allowed hides nothing.
fn warn_if_unknown(name: &str) {
    if !Report::allowable_names().any(|known| known.eq_ignore_ascii_case(name)) {
        let nearest =
            Report::allowable_names().min_by_key(|known| strsim::levenshtein(known, name));
        let nearest = nearest.unwrap_or_default();
        let _ = writeln!(
            io::stderr(),
            "warning: no finding is called `{name}`; the nearest is `{nearest}`"
        );
    }
}

/// A slip such as `--report game.vga` must not cost the user that file.
fn refuse_unwritable(path: &Path) -> Result<()> {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    if path.exists() && extension != "html" && extension != "htm" {
        let cause =
            format!("{} is not a web page, and the report would replace it", path.display());
        return Err(Error::new(cause, "end the report's name in .html"));
    }
    tempfile::tempfile_in(folder_of(path)).map(drop).map_err(|cause| Error::writing(path, &cause))
}

fn check_once(guest: &Found, options: &GuestOptions, args: &Args) -> Result<(Config, Report)> {
    let mut session = guest.start(options)?;
    let exhibits = if args.report.is_some() { Exhibits::With } else { Exhibits::Without };
    let frames = progress::shown("Checking", args.frames, 0..args.frames);
    let mut report = check_each(&mut session, frames, exhibits);
    args.allowed.iter().for_each(|name| report.allow(name.trim()));
    error::print_notices(&session);
    Ok((*session.machine().config(), report))
}

fn print(review: &Review, json: bool) -> io::Result<()> {
    let text = if json { format!("{:#}\n", review.to_json()) } else { format!("{review:#}") };
    anstream::stdout().write_all(text.as_bytes())
}

fn status(report: &Report, strict: bool) -> u8 {
    let has_remarks = !report.mistakes.is_empty() || !report.notes.is_empty();
    match &report.status {
        Status::Failed(failure) => error::status_of(failure),
        _ if !report.is_clean() || (strict && has_remarks) => FOUND_FAULT,
        _ => 0,
    }
}
