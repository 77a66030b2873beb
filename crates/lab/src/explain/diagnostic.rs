//! What is said of each finding, apart from how it is laid out.

use std::fmt::Display;
use std::ops::RangeInclusive;

use retrace_machine::{Failure, Site, SiteInfo};
use retrace_vga::{Beam, Nanos};

use super::count;
use crate::{Finding, Kind, Medium, Mistake, Note, Severity};

pub(super) const PROGRESSIVE: &str = "progressive";

/// One finding in words. Its `Display` reads like a compiler's; `{:#}` adds terminal colours.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// How much it matters.
    pub severity: Severity,
    /// The kind of artefact or the name of the mistake, by which it can be allowed.
    pub name: &'static str,
    /// What is wrong, in a line.
    pub headline: String,
    /// Who did it.
    pub site: SiteInfo,
    /// What that site did, to be written under its line.
    pub label: String,
    /// Further facts, each under a word such as `seen` or `budget`.
    pub facts: Vec<(&'static str, String)>,
    /// The sites that spent the budget, which is the last of the facts.
    pub shares: Vec<Share>,
    /// What to do about it.
    pub help: String,
}

/// A site's part of a budget.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Share {
    /// The site.
    pub site: SiteInfo,
    /// Its time.
    pub time: Nanos,
    /// That, in hundredths of the whole.
    pub percent: u64,
}

/// `tear.rs:41`, or `1000:0132 (called from 1000:0107)`.
pub(super) fn full_name(site: &SiteInfo) -> String {
    site.detail.as_ref().map_or(site.name.clone(), |detail| format!("{} ({detail})", site.name))
}

/// `frame 3` or `frames 3-9`.
fn span<T: Display + PartialEq>(noun: &str, range: &RangeInclusive<T>) -> String {
    match (range.start(), range.end()) {
        (first, last) if first == last => format!("{noun} {first}"),
        (first, last) => format!("{noun}s {first}-{last}"),
    }
}

impl Note {
    /// The name by which it can be allowed: the artefact's kind, or `progressive`.
    pub fn name(&self) -> &'static str {
        match self {
            Note::Once(finding) => finding.kind.name(),
            Note::Progressive { .. } => PROGRESSIVE,
        }
    }
}

impl Diagnostic {
    /// An artefact. `describe` looks up a site, as [`Session::describe`](retrace_machine::Session::describe) does.
    pub fn of_finding(finding: &Finding, describe: impl Fn(Site) -> SiteInfo) -> Diagnostic {
        let Finding { kind, first, budget, .. } = finding;
        let (headline, deed) = match (kind, first.medium) {
            (Kind::Tear, Medium::Memory) => (
                "one frame shows part of the old picture and part of the new",
                "landed on the other side of the beam",
            ),
            (Kind::Tear, Medium::Palette) => (
                "one frame shows old colours above and new ones below",
                "changed a colour that was on view",
            ),
            (Kind::Flicker, _) => (
                "the beam showed dots that belong to neither the old picture nor the new",
                "left a passing value for the beam to find",
            ),
            (Kind::Snow, Medium::Palette) => (
                "specks appear where the DAC served the CPU and not the beam",
                "used the DAC outside blanking",
            ),
            (Kind::Snow, Medium::Memory) => (
                "cells are wrong where text memory served the CPU and not the beam",
                "touched text memory during the display",
            ),
        };
        let Beam { frame, scanline, dot } = first.beam;
        let first_seen = format!("in frame {frame} at scanline {scanline}, dot {dot}");
        let (frames, scanlines) =
            (span("frame", &finding.frames), span("scanline", &finding.scanlines));
        let seen = format!("in {}, {frames}, {scanlines}", count(finding.pictures, "picture"));
        let cause = first.cause_beam;
        let mut beam = format!(
            "in frame {} at scanline {}, dot {} when the access was made",
            cause.frame, cause.scanline, cause.dot
        );
        if *kind != Kind::Snow && first.time > first.cause_time {
            beam += &format!(", {} before it showed the fault", first.time - first.cause_time);
        }
        let allowance = match (kind, first.medium) {
            (Kind::Snow, _) | (_, Medium::Palette) => {
                format!("the vertical gap allows {}", budget.allowed)
            }
            _ if budget.allowed == Nanos::ZERO => "the beam had passed before it began".into(),
            _ => format!("the beam allowed {}", budget.allowed),
        };
        let shares = budget.spenders.iter().map(|spender| Share {
            site: describe(spender.site),
            time: spender.time,
            percent: (spender.time.0 * 100 + budget.took.0 / 2) / budget.took.0.max(1),
        });
        Diagnostic {
            severity: Severity::Error,
            name: kind.name(),
            headline: headline.into(),
            site: describe(finding.site),
            label: deed.into(),
            facts: vec![
                ("seen", seen),
                ("first", first_seen),
                ("beam", beam),
                ("budget", format!("the work took {}; {allowance}", budget.took)),
            ],
            shares: shares.filter(|share| share.percent > 0).collect(),
            help: finding.cure.to_string(),
        }
    }

    /// A mistake.
    pub fn of_mistake(mistake: &Mistake, describe: impl Fn(Site) -> SiteInfo) -> Diagnostic {
        let Mistake { frame, scanline, .. } = mistake;
        let when = format!(
            "{}, first in frame {frame} at scanline {scanline}",
            count(mistake.count, "time")
        );
        Diagnostic {
            severity: mistake.severity,
            name: mistake.name,
            facts: vec![("made", when), ("effect", mistake.effect.into())],
            ..Diagnostic::plain(mistake.cause.clone(), describe(mistake.site), mistake.fix.into())
        }
    }

    /// A note.
    pub fn of_note(note: &Note, describe: impl Fn(Site) -> SiteInfo) -> Diagnostic {
        let diagnostic = match note {
            Note::Once(finding) => {
                let once = Diagnostic::of_finding(finding, describe);
                let excuse = match (finding.kind, finding.pictures) {
                    (Kind::Tear, 2..) => "as a still picture is drawn in view",
                    _ => "in one picture only",
                };
                Diagnostic { headline: format!("{excuse}, {}", once.headline), ..once }
            }
            Note::Progressive { site, frames } => Diagnostic::plain(
                format!(
                    "drawing went on through {} with no picture complete, and was not judged",
                    span("frame", frames)
                ),
                describe(*site),
                "if it is an animation, end each picture with `done` or a wait for retrace".into(),
            ),
        };
        Diagnostic { severity: Severity::Note, name: note.name(), ..diagnostic }
    }

    /// Why a guest could not go on.
    pub fn of_failure(
        failure: &Failure,
        frame: u64,
        describe: impl Fn(Site) -> SiteInfo,
    ) -> Diagnostic {
        let site =
            if failure.site == Site::Host { SiteInfo::default() } else { describe(failure.site) };
        Diagnostic {
            facts: vec![("when", format!("in frame {frame}"))],
            ..Diagnostic::plain(
                failure.cause.clone(),
                site,
                failure.remedy.clone().unwrap_or_default(),
            )
        }
    }

    fn plain(headline: String, site: SiteInfo, help: String) -> Diagnostic {
        let (label, facts, shares) = Default::default();
        Diagnostic {
            severity: Severity::Error,
            name: "",
            headline,
            site,
            label,
            facts,
            shares,
            help,
        }
    }

    /// `error`, `warning` or `note`.
    pub fn level(&self) -> &'static str {
        level(self.severity)
    }
}

pub(super) fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "note",
    }
}

impl Share {
    /// The site's name, with what tells it from others of that name.
    pub fn name(&self) -> String {
        full_name(&self.site)
    }

    /// The site's own line of source, if it is known.
    pub fn source(&self) -> &str {
        self.site.listing.iter().find(|line| line.is_site).map_or("", |line| line.text.trim())
    }
}
