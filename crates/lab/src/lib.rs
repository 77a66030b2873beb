//! Reads a Retrace trace: replay, artefacts, mistakes and reports.
//!
//! Nothing here knows what kind of guest made the trace. [`check`] gives the verdict on a run;
//! [`History`] gives back any moment of one.

mod artefacts;
mod check;
mod checker;
mod exhibit;
pub mod explain;
pub mod export;
mod handlers;
mod history;
mod mistakes;
mod pictures;
mod report;
mod sites;
mod writes;

pub use artefacts::Cure;
pub use check::{Exhibits, check, check_each, check_with_exhibits};
pub use checker::Checker;
pub use exhibit::{Exhibit, Plotted};
pub use history::{DEFAULT_BUDGET, History, Replay};
pub use mistakes::{Mistake, Severity};
pub use report::{Budget, Evidence, Finding, Kind, Medium, Note, Occurrence, Report, Spender};
