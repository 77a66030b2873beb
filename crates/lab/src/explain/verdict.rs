//! A whole report in words.

use std::fmt::{self, Display, Formatter};

use anstyle::AnsiColor;
use retrace_machine::{Site, SiteInfo, Status};

use super::diagnostic::PROGRESSIVE;
use super::text::painted;
use super::{Diagnostic, count};
use crate::{Evidence, Exhibit, Finding, Kind, Mistake, Note, Report};

impl Report {
    /// Panics, with the diagnostics, unless the guest ran properly and showed no artefact.
    ///
    /// ```
    /// use retrace_dos::{Pc, Profile, RustGuest, Session, VRAM, Width};
    ///
    /// fn blink(pc: &mut Pc) {
    ///     pc.set_mode(0x13);
    ///     for colour in (0..16).cycle() {
    ///         pc.wait_retrace();
    ///         pc.fill(VRAM, 3200, colour, Width::Word);
    ///     }
    /// }
    ///
    /// let mut session = Session::new(Profile::Dx386, Box::new(RustGuest::new(blink)));
    /// retrace_lab::check(&mut session, 300).assert_clean();
    /// ```
    #[track_caller]
    pub fn assert_clean(&self) {
        assert!(self.is_clean(), "the guest is not clean:\n\n{self}");
    }

    /// Every name that [`allow`](Self::allow) takes.
    pub fn allowable_names() -> impl Iterator<Item = &'static str> {
        let kinds = [Kind::Flicker, Kind::Tear, Kind::Snow].map(Kind::name);
        kinds.into_iter().chain([PROGRESSIVE]).chain(Mistake::NAMES.iter().copied())
    }

    /// Drops the artefacts, mistakes and notes of this name, in any letter case.
    pub fn allow(&mut self, name: &str) {
        let keeps = |other: &str| !other.eq_ignore_ascii_case(name);
        self.artefacts.retain(|finding| keeps(finding.kind.name()));
        self.mistakes.retain(|mistake| keeps(mistake.name));
        self.notes.retain(|note| keeps(note.name()));
    }

    /// A site's name and source.
    pub fn describe(&self, site: Site) -> SiteInfo {
        self.sites
            .get(&site)
            .cloned()
            .unwrap_or_else(|| SiteInfo { name: site.to_string(), ..SiteInfo::default() })
    }

    /// Everything that was found, in words: artefacts, mistakes, notes, and last any failure.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        self.entries().into_iter().map(|(diagnostic, _)| diagnostic).collect()
    }

    /// Each diagnostic, with the finding behind it if that has an exhibit.
    pub(super) fn entries(&self) -> Vec<(Diagnostic, Option<(&Finding, &Exhibit)>)> {
        let describe = |site| self.describe(site);
        let artefacts =
            self.artefacts.iter().map(|it| (Diagnostic::of_finding(it, describe), Some(it)));
        let mistakes = self.mistakes.iter().map(|it| (Diagnostic::of_mistake(it, describe), None));
        let notes = self.notes.iter().map(|note| match note {
            Note::Once(finding) => (Diagnostic::of_note(note, describe), Some(&**finding)),
            Note::Progressive { .. } => (Diagnostic::of_note(note, describe), None),
        });
        let failure = match &self.status {
            Status::Failed(failure) => Some((
                Diagnostic::of_failure(failure, self.frames.saturating_sub(1), describe),
                None,
            )),
            _ => None,
        };
        let entries = artefacts.chain(mistakes).chain(notes).chain(failure);
        entries
            .map(|(diagnostic, finding)| {
                (diagnostic, finding.and_then(|it| Some((it, it.exhibit.as_ref()?))))
            })
            .collect()
    }

    /// `clean`, `failed`, or the kinds of artefact, such as `flicker and tear`.
    pub fn verdict(&self) -> String {
        let mut kinds: Vec<_> = self.artefacts.iter().map(|finding| finding.kind.name()).collect();
        kinds.sort_unstable();
        kinds.dedup();
        match self.status {
            Status::Failed(_) => "failed".into(),
            _ if kinds.is_empty() => "clean".into(),
            _ => kinds.join(" and "),
        }
    }

    /// The counts, the margin, and how one picture was told from the next.
    pub fn summary(&self) -> String {
        let mut tally = vec![match self.artefacts.len() {
            0 => "no artefacts".into(),
            artefacts => count(artefacts as u64, "artefact"),
        }];
        let others = [(self.mistakes.len(), "mistake"), (self.notes.len(), "note")];
        tally.extend(
            others
                .into_iter()
                .filter(|&(number, _)| number > 0)
                .map(|(number, noun)| count(number as u64, noun)),
        );
        let mut summary = format!("{} in {}", tally.join(", "), count(self.frames, "frame"));
        if matches!(self.status, Status::Exited(_)) {
            summary += ", after which the guest had ended";
        }
        if let Some(margin) = self.margin.filter(|_| self.artefacts.is_empty()) {
            summary += &format!("; the least margin to the beam was {margin}");
        }
        let boundary = match self.evidence {
            Evidence::Declared => "at `done`",
            Evidence::Flips => "at a page flip",
            Evidence::RetraceWaits => "at a wait for retrace",
            Evidence::IdleWaits => "at a halt, or a wait for the timer or a key",
            Evidence::Sweeps => "where the guest began to redraw",
        };
        match self.pictures {
            0 => summary + "\nno picture followed the first, so only snow could be judged",
            pictures => format!(
                "{summary}\n{} judged, each ending {boundary} ({})",
                count(pictures, "picture"),
                self.evidence.name()
            ),
        }
    }

    pub(super) fn painted_verdict(&self, f: &Formatter<'_>) -> String {
        let colour = if self.is_clean() { AnsiColor::BrightGreen } else { AnsiColor::BrightRed };
        painted(f, colour.on_default().bold(), self.verdict())
    }
}

/// Each diagnostic, then the verdict. `{:#}` adds terminal colours.
impl Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for diagnostic in self.diagnostics() {
            diagnostic.fmt(f)?;
            writeln!(f)?;
        }
        writeln!(f, "{}: {}", self.painted_verdict(f), self.summary())
    }
}
