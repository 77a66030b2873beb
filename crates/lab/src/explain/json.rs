//! Reports as JSON. `docs/findings.md` lists the fields, which scripts rely on.

use std::collections::HashMap;

use retrace_machine::{Config, Site, Status};
use serde_json::{Value, json};

use super::diagnostic::level;
use super::{Diagnostic, Review};
use crate::{Finding, Medium, Mistake, Note, Report};

const LISTS: [&str; 3] = ["artefacts", "mistakes", "notes"];

impl Review {
    /// With one machine, its report. With several, the first's, its lists extended by what only
    /// the others found, and each whole report under `machines`.
    pub fn to_json(&self) -> Value {
        let runs: Vec<Value> =
            self.runs.iter().map(|(config, report)| self.run_json(config, report)).collect();
        let mut whole = runs.first().cloned().unwrap_or_default();
        if runs.len() > 1 {
            for list in LISTS {
                whole[list] = merged(&runs, list).into();
            }
            whole["machine"] = "all".into();
            whole["clean"] = self.runs.iter().all(|(_, report)| report.is_clean()).into();
            whole["depends_on_machine"] = self.depends_on_machine().into();
            whole["machines"] = runs.into();
        }
        whole
    }

    fn run_json(&self, config: &Config, report: &Report) -> Value {
        let failure = match &report.status {
            Status::Failed(failure) => {
                json!({ "site": report.describe(failure.site).name, "cause": failure.cause })
            }
            _ => Value::Null,
        };
        json!({
            "guest": self.guest,
            "machine": config.profile.name(),
            "mhz": config.mhz,
            "snow": config.card.snow.name(),
            "frames": report.frames,
            "clean": report.is_clean(),
            "pictures": report.evidence.name(),
            "pictures_judged": report.pictures,
            "margin_ns": report.margin.map(|margin| margin.0),
            "artefacts": report.artefacts.iter().map(|it| finding(it, report)).collect::<Value>(),
            "mistakes": report.mistakes.iter().map(|it| mistake(it, report)).collect::<Value>(),
            "notes": report.notes.iter().map(|it| note(it, report)).collect::<Value>(),
            "failure": failure,
        })
    }
}

/// One entry for each name and site, which says on which machines it was found.
fn merged(runs: &[Value], list: &str) -> Vec<Value> {
    let mut entries: Vec<(Value, Vec<Value>)> = Vec::new();
    let mut places = HashMap::new();
    for run in runs {
        for entry in run[list].as_array().into_iter().flatten() {
            let key = ["kind", "name", "site", "detail"].map(|field| entry[field].as_str());
            let place = *places.entry(key).or_insert_with(|| {
                entries.push((entry.clone(), Vec::new()));
                entries.len() - 1
            });
            entries[place].1.push(run["machine"].clone());
        }
    }
    let with_machines = |(mut entry, machines): (Value, Vec<Value>)| {
        entry["machines"] = machines.into();
        entry
    };
    entries.into_iter().map(with_machines).collect()
}

/// `entry` with the site's name, its line of source, and what else is known of it.
fn at_site(mut entry: Value, site: Site, report: &Report) -> Value {
    let site = report.describe(site);
    entry["source"] =
        site.listing.iter().find(|line| line.is_site).map(|line| line.text.trim()).into();
    entry["site"] = site.name.into();
    entry["detail"] = site.detail.into();
    entry
}

fn finding(finding: &Finding, report: &Report) -> Value {
    let Finding { first, budget, frames, scanlines, .. } = finding;
    let spenders =
        budget.spenders.iter().map(|it| at_site(json!({ "time_ns": it.time.0 }), it.site, report));
    let entry = json!({
        "kind": finding.kind.name(),
        "medium": if first.medium == Medium::Palette { "palette" } else { "memory" },
        "frame": first.beam.frame,
        "scanline": first.beam.scanline,
        "dot": first.beam.dot,
        "pictures": finding.pictures,
        "frames": [frames.start(), frames.end()],
        "scanlines": [scanlines.start(), scanlines.end()],
        "beam": { "frame": first.cause_beam.frame, "scanline": first.cause_beam.scanline, "dot": first.cause_beam.dot },
        "budget": { "took_ns": budget.took.0, "allowed_ns": budget.allowed.0, "spenders": spenders.collect::<Value>() },
        "cure": finding.cure.to_string(),
    });
    at_site(entry, finding.site, report)
}

fn mistake(mistake: &Mistake, report: &Report) -> Value {
    let entry = json!({
        "name": mistake.name,
        "severity": level(mistake.severity),
        "frame": mistake.frame,
        "scanline": mistake.scanline,
        "count": mistake.count,
        "cause": mistake.cause,
        "effect": mistake.effect,
        "fix": mistake.fix,
    });
    at_site(entry, mistake.site, report)
}

fn note(note: &Note, report: &Report) -> Value {
    let mut entry = match note {
        Note::Once(once) => finding(once, report),
        Note::Progressive { site, frames } => at_site(
            json!({ "kind": note.name(), "frame": frames.start(), "frames": [frames.start(), frames.end()] }),
            *site,
            report,
        ),
    };
    entry["text"] = Diagnostic::of_note(note, |site| report.describe(site)).headline.into();
    entry
}
