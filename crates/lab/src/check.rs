//! Running a guest under the analysis.

use std::sync::Arc;

use retrace_machine::{Session, Status};

use crate::{Checker, Exhibit, History, Occurrence, Report};

/// The history kept for exhibits, which need a picture and the frame that showed it.
const EXHIBIT_HISTORY: usize = 48_000_000;
/// Findings that get an exhibit. Each holds two frames.
const MOST_EXHIBITS: usize = 16;

/// Whether the first 16 findings each get an [`Exhibit`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exhibits {
    /// They do not, which is quicker.
    Without,
    /// They do.
    With,
}

/// Runs a guest for that many frames, or until it ends, and says what is wrong with its picture.
pub fn check(session: &mut Session, frames: u64) -> Report {
    check_each(session, 0..frames, Exhibits::Without)
}

/// As [`check`], with an [`Exhibit`] for each of the first 16 findings.
pub fn check_with_exhibits(session: &mut Session, frames: u64) -> Report {
    check_each(session, 0..frames, Exhibits::With)
}

/// As [`check`], running a frame for each item of `frames`, which may show progress or stop early.
///
/// ```
/// use retrace_dos::{Pc, Profile, RustGuest, Session};
/// use retrace_lab::{Exhibits, check_each};
///
/// let guest = RustGuest::new(|pc: &mut Pc| loop { pc.wait_retrace() });
/// let mut session = Session::new(Profile::Dx386, Box::new(guest));
/// let frames = (0..5).inspect(|frame| eprintln!("frame {frame}"));
/// assert_eq!(check_each(&mut session, frames, Exhibits::Without).frames, 5);
/// ```
pub fn check_each(session: &mut Session, frames: impl Iterator, wanted: Exhibits) -> Report {
    let machine = session.machine_mut();
    let monitor = machine.monitor.take(); // The analysis scans what it needs for itself.
    machine.record();
    let mut checker = Checker::new(machine.card(), machine.now()).without_timeline();
    let mut history = (wanted == Exhibits::With)
        .then(|| History::new(machine.card(), machine.now(), EXHIBIT_HISTORY));
    let mut exhibits = Vec::new();
    for _ in frames {
        let running = *session.run_frame() == Status::Running;
        session.take_output();
        let trace = Arc::new(session.machine_mut().take_trace());
        checker.push(trace.clone());
        if let Some(history) = &mut history {
            history.push(trace, session.machine().card());
            collect_exhibits(&checker, history, &mut exhibits);
        }
        if !running {
            break;
        }
    }
    checker.finish();
    session.machine_mut().monitor = monitor;

    let mut report = Report { status: session.status().clone(), ..checker.report() };
    if let Some(history) = &history {
        collect_exhibits(&checker, history, &mut exhibits);
        for finding in report.findings_mut() {
            finding.exhibit = exhibits
                .iter_mut()
                .find(|(first, _)| *first == finding.first)
                .and_then(|(_, exhibit)| exhibit.take());
        }
    }
    report.describe_with(|site| session.describe(site));
    report
}

/// Makes the exhibit of each new finding, once its frame is complete and while it is still kept.
fn collect_exhibits(
    checker: &Checker,
    history: &History,
    exhibits: &mut Vec<(Occurrence, Option<Exhibit>)>,
) {
    let kept = history.frames();
    for first in checker
        .firsts()
        .take(MOST_EXHIBITS)
        .skip(exhibits.len())
        .take_while(|first| first.beam.frame < kept.end)
    {
        let exhibit = kept
            .contains(&first.beam.frame)
            .then(|| history.exhibit(first.beam.frame, first.picture.clone()));
        exhibits.push((first.clone(), exhibit));
    }
}
