//! Why a command stopped, how that is said, and the exit status that goes with it.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use miette::{GraphicalReportHandler, GraphicalTheme, MietteDiagnostic, Report};
use miette::{ThemeCharacters, ThemeStyles};
use retrace_lab::explain::Diagnostic;
use retrace_machine::{Failure, Session, Status};

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// `check` found something, or a script's expectation failed.
pub(crate) const FOUND_FAULT: u8 = 1;
const COULD_NOT_RUN: u8 = 2;

#[derive(Debug)]
pub(crate) enum Error {
    /// The run could not be made.
    Failed(Report),
    /// The guest could not go on, which calls for this exit status.
    Guest(Box<Diagnostic>, u8),
    /// Whoever was reading standard output has seen enough.
    ClosedPipe,
}

impl Error {
    pub(crate) fn new(cause: impl Display, remedy: impl Display) -> Error {
        Error::Failed(Report::new(
            MietteDiagnostic::new(cause.to_string()).with_help(remedy.to_string()),
        ))
    }

    pub(crate) fn reading(path: &Path, cause: &io::Error) -> Error {
        Error::new(
            format!("cannot read {}: {cause}", path.display()),
            "check the file's name and permissions",
        )
    }

    pub(crate) fn writing(path: &Path, cause: &io::Error) -> Error {
        let remedy = match cause.kind() {
            io::ErrorKind::NotFound => "make its folder first",
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
                "free some space, or write elsewhere"
            }
            _ => "choose a path that you can write to",
        };
        Error::new(format!("cannot write {}: {cause}", path.display()), remedy)
    }

    /// Tells the user, and gives the exit status.
    pub(crate) fn report(self) -> ExitCode {
        let (message, status) = match self {
            Error::Failed(report) => (laid_out(&report), COULD_NOT_RUN),
            Error::Guest(diagnostic, status) => (format!("{diagnostic:#}"), status),
            Error::ClosedPipe => return ExitCode::SUCCESS,
        };
        let _ = anstream::stderr().write_all(message.as_bytes());
        ExitCode::from(status)
    }
}

/// A report in the manner of `check`'s diagnostics. Its lines are left whole, so that a path or a
/// message can be searched for.
fn laid_out(report: &Report) -> String {
    let characters = ThemeCharacters { error: "error:".into(), ..ThemeCharacters::ascii() };
    let theme = GraphicalTheme { characters, styles: ThemeStyles::ansi() };
    let mut text = String::new();
    let _ = GraphicalReportHandler::new_themed(theme)
        .with_wrap_lines(false)
        .render_report(&mut text, report.as_ref());
    text.trim_start().into()
}

/// The cause and the remedy, on a line each.
impl Display for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Error::Failed(report) => {
                write!(f, "{report}")?;
                report.help().map_or(Ok(()), |remedy| write!(f, "\n{remedy}"))
            }
            Error::Guest(diagnostic, _) => diagnostic.fmt(f),
            Error::ClosedPipe => Ok(()),
        }
    }
}

impl From<Report> for Error {
    fn from(report: Report) -> Error {
        Error::Failed(report)
    }
}

/// An error of standard output. Files say their names, by [`Error::reading`] and [`Error::writing`].
impl From<io::Error> for Error {
    fn from(cause: io::Error) -> Error {
        match cause.kind() {
            io::ErrorKind::BrokenPipe => Error::ClosedPipe,
            _ => Error::writing(Path::new("to standard output"), &cause),
        }
    }
}

/// Fails if the guest has.
pub(crate) fn ensure_unfailed(session: &Session) -> Result<()> {
    let Status::Failed(failure) = session.status() else { return Ok(()) };
    let frame = session.machine().frames() - 1;
    let diagnostic = Diagnostic::of_failure(failure, frame, |site| session.describe(site));
    Err(Error::Guest(Box::new(diagnostic), status_of(failure)))
}

/// The exit status for a guest that could not go on.
pub(crate) fn status_of(failure: &Failure) -> u8 {
    if failure.unmet_expectation { FOUND_FAULT } else { COULD_NOT_RUN }
}

/// Prints what the guest thinks a person should hear.
pub(crate) fn print_notices(session: &Session) {
    for notice in session.notices() {
        let _ = writeln!(io::stderr(), "note: {notice}");
    }
}
