//! `retrace run`.

use std::io::{self, Write};
use std::process::ExitCode;

use retrace_machine::{Session, Status};

use crate::error::{self, Result};
use crate::guests::Shelf;
use crate::options::GuestOptions;

#[derive(Debug, Default, clap::Args)]
pub(crate) struct Args {
    /// Open no window, run at full speed, and pass on a DOS program's output and exit code
    #[arg(long)]
    headless: bool,

    /// Stop after this many frames; in a window, pause there
    #[arg(long, value_name = "N")]
    frames: Option<u64>,

    #[command(flatten)]
    options: GuestOptions,
}

pub(crate) fn run(args: &Args, shelf: &Shelf) -> Result<ExitCode> {
    if !args.headless {
        return open_window(&args.options, args.frames, shelf);
    }
    let mut session = shelf.open(&args.options)?;
    let outcome = run_headless(&mut session, args.frames.unwrap_or(u64::MAX));
    error::print_notices(&session);
    outcome
}

fn run_headless(session: &mut Session, frames: u64) -> Result<ExitCode> {
    let mut out = io::stdout().lock();
    for _ in 0..frames {
        session.run_frame();
        out.write_all(&session.take_output())?;
        out.flush()?;
        error::ensure_unfailed(session)?;
        if let Status::Exited(code) = *session.status() {
            return Ok(ExitCode::from(code));
        }
    }
    Ok(ExitCode::SUCCESS)
}

#[cfg(feature = "window")]
use crate::window::open as open_window;

#[cfg(not(feature = "window"))]
fn open_window(_: &GuestOptions, _: Option<u64>, _: &Shelf) -> Result<ExitCode> {
    Err(error::Error::new(
        "this build has no window",
        "use `render`, `check` or `run --headless`, or build it with the feature `window`",
    ))
}
