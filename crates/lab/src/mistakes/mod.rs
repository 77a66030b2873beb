//! Mistakes: what a program did wrong, whether or not it was seen.

use retrace_machine::{Event, Site};
use retrace_vga::{Card, Span};

use crate::Evidence;

/// How much a [`Mistake`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// Worth knowing.
    Note,
    /// It depends on the card or the speed.
    Warning,
    /// It spoils the picture.
    Error,
}

/// A rule that one site broke.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mistake {
    /// The rule, such as `dac-8bit`.
    pub name: &'static str,
    /// How much it matters.
    pub severity: Severity,
    /// Who broke it.
    pub site: Site,
    /// The frame of the first time.
    pub frame: u64,
    /// Where the beam was then.
    pub scanline: usize,
    /// How many times.
    pub count: u64,
    /// What the program did, the first time.
    pub cause: String,
    /// What its user sees.
    pub effect: &'static str,
    /// What to do instead.
    pub fix: &'static str,
}

/// The rules, watching a run.
#[derive(Default)]
pub(crate) struct Mistakes {}

impl Mistakes {
    /// An event is about to be made. The card has advanced to its time.
    pub fn event(&mut self, _event: &Event, _bytes: &[u8], _card: &Card) {}

    /// A picture is complete, just before the next event.
    pub fn boundary(&mut self, _evidence: Evidence, _card: &Card) {}

    /// The beam has crossed a span.
    pub fn span(&mut self, _span: &Span<'_>) {}

    /// A frame has ended.
    pub fn frame_end(&mut self, _card: &Card) {}

    /// All that has been found so far.
    pub fn found(&self) -> Vec<Mistake> {
        Vec::new()
    }
}
