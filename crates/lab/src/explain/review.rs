//! The reports on one guest, from one machine or from several.

use std::collections::{BTreeSet, HashMap};
use std::fmt::{self, Display, Formatter};

use retrace_machine::{Config, Snow};

use super::Diagnostic;
use super::diagnostic::full_name;
use super::text::{BOLD, inert, painted};
use crate::{Exhibit, Finding, Report};

/// All that `retrace check` says of a guest: as text by `Display`, as JSON, or as a web page.
#[derive(Clone, Debug)]
pub struct Review {
    /// The guest's name.
    pub guest: String,
    /// Each machine, and what was found on it.
    pub runs: Vec<(Config, Report)>,
}

/// A finding, as the first machine to have it had it.
pub(super) struct Entry<'a> {
    pub(super) diagnostic: Diagnostic,
    pub(super) evidence: Option<(&'a Finding, &'a Exhibit)>,
    /// Whether each run has it.
    pub(super) found_on: Vec<bool>,
}

/// `386 at 33 MHz`, with the card's fault if it has one.
pub(super) fn machine_name(config: &Config) -> String {
    let snow = match config.card.snow {
        Snow::None => "",
        Snow::Dac => ", with DAC snow",
        Snow::Cga => ", with snow borrowed from the CGA",
    };
    format!("{} at {} MHz{snow}", config.profile, config.mhz)
}

impl Review {
    pub(super) fn entries(&self) -> Vec<Entry<'_>> {
        let mut entries: Vec<Entry<'_>> = Vec::new();
        let mut places = HashMap::new();
        for (run, (config, report)) in self.runs.iter().enumerate() {
            for (mut diagnostic, evidence) in report.entries() {
                let key = (diagnostic.level(), diagnostic.name, full_name(&diagnostic.site));
                let place = *places.entry(key).or_insert_with(|| {
                    if self.runs.len() > 1 {
                        diagnostic.facts.insert(0, ("machine", machine_name(config)));
                    }
                    entries.push(Entry {
                        diagnostic,
                        evidence,
                        found_on: vec![false; self.runs.len()],
                    });
                    entries.len() - 1
                });
                entries[place].found_on[run] = true;
            }
        }
        entries
    }

    /// Whether the machines differ in what they show or in the mistakes that they meet.
    pub fn depends_on_machine(&self) -> bool {
        let names = |report: &Report| {
            let mistakes: BTreeSet<_> =
                report.mistakes.iter().map(|mistake| mistake.name).collect();
            (report.verdict(), mistakes)
        };
        self.runs.windows(2).any(|pair| names(&pair[0].1) != names(&pair[1].1))
    }

    pub(super) fn conclusion(&self) -> &'static str {
        match self.depends_on_machine() {
            true => "The verdict depends on the machine's speed or its card.",
            false => "The verdict is the same on every machine.",
        }
    }

    fn write_table(&self, f: &mut Formatter<'_>, entries: &[Entry<'_>]) -> fmt::Result {
        let title = |entry: &Entry<'_>| {
            format!("{} at {}", entry.diagnostic.name, inert(&full_name(&entry.diagnostic.site)))
        };
        let named = || entries.iter().filter(|entry| !entry.diagnostic.name.is_empty());
        let Some(width) = named().map(|entry| title(entry).chars().count()).max() else {
            return Ok(());
        };
        let machines: String =
            self.runs.iter().map(|(config, _)| format!("  {:3}", config.profile)).collect();
        writeln!(f, "{:width$}{}", "", painted(f, BOLD, machines))?;
        for entry in named() {
            let marks: String =
                entry.found_on.iter().map(|&found| if found { "  yes" } else { "  -  " }).collect();
            writeln!(f, "{:width$}{}", title(entry), marks.trim_end())?;
        }
        writeln!(f)
    }
}

/// `{:#}` adds terminal colours.
impl Display for Review {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let entries = self.entries();
        for entry in &entries {
            entry.diagnostic.fmt(f)?;
            writeln!(f)?;
        }
        if self.runs.len() > 1 {
            self.write_table(f, &entries)?;
        }
        for (config, report) in &self.runs {
            writeln!(
                f,
                "{} on a {}: {}",
                inert(&self.guest),
                machine_name(config),
                report.painted_verdict(f)
            )?;
            report.summary().lines().try_for_each(|line| writeln!(f, "  {line}"))?;
        }
        if self.runs.len() > 1 {
            writeln!(f, "\n{}", painted(f, BOLD, self.conclusion()))
        } else {
            Ok(())
        }
    }
}
