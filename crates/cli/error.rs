//! Why a command stopped, how that is said, and the exit status that goes with it.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use miette::{MietteDiagnostic, MietteHandlerOpts, Report};
use retrace_machine::{Failure, Session, Status};

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// `check` found something, or a script's expectation failed.
pub(crate) const FOUND_FAULT: u8 = 1;
const COULD_NOT_RUN: u8 = 2;

#[derive(Debug)]
pub(crate) enum Error {
    /// The run could not be made.
    Failed(Report),
    /// The card did not do what a script expected.
    Unmet(Report),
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

    fn of_guest(failure: &Failure, session: &Session) -> Error {
        let site = session.describe(failure.site);
        let mut message = match failure.site {
            retrace_machine::Site::Host => failure.cause.clone(),
            _ => format!("{}: {}", site.name, failure.cause),
        };
        message += &format!(" (frame {})", session.machine().frames() - 1);
        for line in site.listing.iter().filter(|line| line.is_site) {
            message += &format!("\n{} | {}", line.label, line.text);
        }
        let report = Report::new(MietteDiagnostic {
            help: failure.remedy.clone(),
            ..MietteDiagnostic::new(message)
        });
        if failure.unmet_expectation { Error::Unmet(report) } else { Error::Failed(report) }
    }

    /// Tells the user, and gives the exit status.
    pub(crate) fn report(self) -> ExitCode {
        let (report, status) = match self {
            Error::Failed(report) => (report, COULD_NOT_RUN),
            Error::Unmet(report) => (report, FOUND_FAULT),
            Error::ClosedPipe => return ExitCode::SUCCESS,
        };
        let _ = write!(io::stderr(), "{:?}", Shown(&report));
        ExitCode::from(status)
    }
}

/// A report with its lines left whole, so that a path or a message can be searched for.
struct Shown<'a>(&'a Report);

impl std::fmt::Debug for Shown<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        miette::ReportHandler::debug(
            &MietteHandlerOpts::new().wrap_lines(false).build(),
            self.0.as_ref(),
            f,
        )
    }
}

/// The cause and the remedy, on a line each.
impl Display for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (Error::Failed(report) | Error::Unmet(report)) = self else { return Ok(()) };
        write!(f, "{report}")?;
        report.help().map_or(Ok(()), |remedy| write!(f, "\n{remedy}"))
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
    match session.status() {
        Status::Failed(failure) => Err(Error::of_guest(failure, session)),
        _ => Ok(()),
    }
}

/// Prints what the guest thinks a person should hear.
pub(crate) fn print_notices(session: &Session) {
    for notice in session.notices() {
        let _ = writeln!(io::stderr(), "note: {notice}");
    }
}
