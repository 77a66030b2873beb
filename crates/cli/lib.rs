//! Retrace's commands, for its own binary and for yours.
//!
//! A guest is one function, and one line of `main` gives it `run`, `render`, `check` and `trace`:
//!
//! ```no_run
//! use retrace::dos::{Pc, VRAM, Width};
//!
//! fn stripe(pc: &mut Pc) {
//!     pc.set_mode(0x13);
//!     pc.fill(VRAM + 100 * 320, 320, 15, Width::Word);
//!     pc.getch();
//! }
//!
//! fn main() -> std::process::ExitCode {
//!     retrace::run(stripe)
//! }
//! ```
//!
//! | feature | adds |
//! | --- | --- |
//! | `window` | the inspector |
//! | `gallery` | the demos, the files that open in them, and `retrace scene` |
//! | `x86` | DOS programs |
//! | `editor` | `retrace scene edit`, with `window` and `gallery` |
//!
//! All are on by default. Bus scripts and your own guest need none.

mod args;
mod check;
mod completions;
mod error;
mod guests;
mod list;
mod options;
mod pipeline;
mod progress;
mod ranges;
mod render;
mod run;
#[cfg(feature = "gallery")]
mod scene;
mod trace;
#[cfg(feature = "window")]
mod window;

use std::process::ExitCode;
use std::rc::Rc;

use clap::FromArgMatches;
pub use retrace_dos as dos;
pub use retrace_lab as lab;

use args::{Cli, Command};
use error::Result;
use guests::{OwnGuest, Shelf};

/// The `retrace` command.
pub fn main() -> ExitCode {
    start(Shelf::default())
}

/// Every command of `retrace`, with `guest` as the guest when the command line names none. With no
/// command at all it opens the guest in a window.
///
/// `guest` is called again whenever the run restarts.
pub fn run(guest: impl Fn(&mut dos::Pc) + 'static) -> ExitCode {
    let program = std::env::args_os().next().map(std::path::PathBuf::from).unwrap_or_default();
    let name = program.file_stem().map_or("guest".into(), |stem| stem.to_string_lossy().into());
    start(Shelf { own: Some(OwnGuest { name, main: Rc::new(guest) }) })
}

fn start(shelf: Shelf) -> ExitCode {
    let matches = args::command(&shelf).get_matches();
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    dispatch(cli.command, &shelf).unwrap_or_else(error::Error::report)
}

fn dispatch(command: Option<Command>, shelf: &Shelf) -> Result<ExitCode> {
    match command.unwrap_or_else(|| Command::Run(run::Args::default())) {
        Command::List(args) => list::run(&args, shelf),
        Command::Run(args) => run::run(&args, shelf),
        Command::Render(args) => render::run(&args, shelf),
        #[cfg(feature = "gallery")]
        Command::Scene(args) => scene::run(&args),
        Command::Check(args) => check::run(&args, shelf),
        Command::Trace(args) => trace::run(&args, shelf),
        Command::Completions { shell } => completions::run(shell, args::command(shelf)),
    }
}
