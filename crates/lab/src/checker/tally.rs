//! Each picture's faults, gathered into one finding for each kind and site.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet, VecDeque};
use std::ops::{Range, RangeInclusive};

use retrace_machine::{Site, Status};
use retrace_vga::{Card, Nanos};

use crate::artefacts::{Faults, union};
use crate::sites::Place;
use crate::{Budget, Cure, Evidence, Finding, Kind, Medium, Mistake, Note, Occurrence, Report};

/// Kinds and sites kept apart. Further ones are dropped.
const MOST_FINDINGS: usize = 256;
/// Occurrences kept for a timeline.
const OCCURRENCES_KEPT: usize = 1 << 14;
/// Snow that goes on for more frames than one palette load can is no one-off, even in one picture.
const LASTING_SNOW: u64 = 3;

#[derive(Default)]
pub(super) struct Tally {
    /// Each finding, and how often it is known to have spoiled an animation.
    findings: Vec<(Finding, u64)>,
    index: HashMap<(Kind, Place), usize>,
    pub occurrences: VecDeque<Occurrence>,
    /// Pictures judged by each kind of evidence.
    judged: Vec<(Evidence, u64)>,
    margin: Option<Nanos>,
    progressive: Option<Note>,
}

impl Tally {
    pub fn judged(&mut self, evidence: Evidence, margin: Option<Nanos>) {
        match self.judged.iter_mut().find(|(known, _)| *known == evidence) {
            Some((_, pictures)) => *pictures += 1,
            None => self.judged.push((evidence, 1)),
        }
        self.margin = self.margin.into_iter().chain(margin).min();
    }

    pub fn progressive(&mut self, site: Site, frames: RangeInclusive<u64>) {
        self.progressive.get_or_insert(Note::Progressive { site, frames });
    }

    /// Files the faults of a picture. `spent` gives the budget of a stretch of it, and `card` is at
    /// its end. `still` is whether the picture is [no animation](crate::pictures::Stills).
    pub fn file(
        &mut self,
        faults: Faults,
        picture: &Range<Nanos>,
        spent: impl Fn(&Range<Nanos>) -> Budget,
        card: &Card,
        flips: bool,
        still: bool,
    ) {
        let whole = LazyCell::new(|| spent(picture));
        for fault in faults.0 {
            let occurrence = Occurrence {
                kind: fault.kind,
                medium: fault.medium,
                site: fault.cause.site,
                beam: fault.first.beam,
                time: fault.first.time,
                cause_time: fault.cause.time,
                cause_beam: fault.cause.beam,
                picture: fault
                    .blink
                    .as_ref()
                    .map_or(picture.clone(), |blink| blink.start..blink.end + Nanos(1)),
                last_frame: fault.last_frame,
                scanlines: fault.scanlines.clone(),
            };
            let (key, frames) = (
                (fault.kind, Place::from(fault.cause.site)),
                fault.first.beam.frame..=fault.last_frame,
            );
            let times = match (fault.kind, fault.medium) {
                (Kind::Tear, Medium::Memory) if still => 0,
                _ if fault.blink.is_some() => 2, // It is not a blink until it recurs.
                _ => 1,
            };
            if let Some(&index) = self.index.get(&key) {
                let (finding, spoiled) = &mut self.findings[index];
                finding.pictures += 1;
                finding.frames = union(&finding.frames, &frames);
                finding.scanlines = union(&finding.scanlines, &fault.scanlines);
                *spoiled += times;
            } else if self.findings.len() < MOST_FINDINGS {
                let budget =
                    if fault.blink.is_some() { spent(&occurrence.picture) } else { whole.clone() };
                let (cure, allowed) = Cure::choose(&fault, &budget, &card.timing(), flips);
                let finding = Finding {
                    kind: fault.kind,
                    site: fault.cause.site,
                    first: occurrence.clone(),
                    pictures: 1,
                    frames,
                    scanlines: fault.scanlines,
                    budget: Budget { allowed, ..budget },
                    cure,
                    exhibit: None,
                };
                self.index.insert(key, self.findings.len());
                self.findings.push((finding, times));
            }
            if self.occurrences.len() == OCCURRENCES_KEPT {
                self.occurrences.pop_front();
            }
            self.occurrences.push_back(occurrence);
        }
    }

    pub fn firsts(&self) -> impl Iterator<Item = &Occurrence> {
        self.findings.iter().map(|(finding, _)| &finding.first)
    }

    /// `latest` is the evidence to name if no picture has been judged.
    pub fn report(
        &self,
        frames: u64,
        latest: Evidence,
        mistakes: Vec<Mistake>,
        status: Status,
    ) -> Report {
        let (mut artefacts, mut notes) = (Vec::new(), Vec::new());
        // A screen drawn in view is one note, however many sites drew it.
        let mut noted = HashSet::new();
        for (finding, spoiled) in &self.findings {
            let lasted = finding.frames.end() - finding.frames.start() + 1;
            let again = match finding.kind {
                Kind::Snow => lasted >= LASTING_SNOW || (finding.pictures > 1 && lasted > 1),
                Kind::Flicker | Kind::Tear => *spoiled > 1,
            };
            if again {
                artefacts.push(finding.clone())
            } else if noted.insert((finding.kind, finding.first.picture.start)) {
                notes.push(Note::Once(Box::new(finding.clone())))
            }
        }
        notes.extend(self.progressive.clone());
        Report {
            frames,
            evidence: self
                .judged
                .iter()
                .max_by_key(|(_, pictures)| *pictures)
                .map_or(latest, |(evidence, _)| *evidence),
            pictures: self.judged.iter().map(|(_, pictures)| pictures).sum(),
            artefacts,
            mistakes,
            notes,
            margin: self.margin,
            status,
            sites: HashMap::new(),
        }
    }
}
