//! What `check` found, as data.

use std::collections::HashMap;
use std::ops::{Range, RangeInclusive};

use retrace_machine::{Site, SiteInfo, Status};
use retrace_vga::{Beam, Nanos};

use crate::{Cure, Exhibit, Mistake};

/// The verdict on a run.
#[derive(Clone, Debug)]
pub struct Report {
    /// Frames that were run.
    pub frames: u64,
    /// What told one picture from the next, most of the time.
    pub evidence: Evidence,
    /// Pictures that were judged.
    pub pictures: u64,
    /// One for each kind and site, in the order in which they first appeared.
    pub artefacts: Vec<Finding>,
    /// One for each name and site.
    pub mistakes: Vec<Mistake>,
    /// Things that are seen but are probably meant.
    pub notes: Vec<Note>,
    /// The least time that a clean picture had to spare before the beam would have caught it.
    pub margin: Option<Nanos>,
    /// How the guest stood at the end.
    pub status: Status,
    /// The name and source of each site mentioned; see [`describe_with`](Self::describe_with).
    pub sites: HashMap<Site, SiteInfo>,
}

impl Report {
    /// Whether the guest ran properly and showed no artefact.
    pub fn is_clean(&self) -> bool {
        self.artefacts.is_empty() && !matches!(self.status, Status::Failed(_))
    }

    /// The artefacts, and those that are only notes.
    pub fn findings_mut(&mut self) -> impl Iterator<Item = &mut Finding> {
        let once = self.notes.iter_mut().filter_map(|note| match note {
            Note::Once(finding) => Some(&mut **finding),
            Note::Progressive { .. } => None,
        });
        self.artefacts.iter_mut().chain(once)
    }

    /// Looks up every site that the report mentions.
    pub fn describe_with(&mut self, describe: impl Fn(Site) -> SiteInfo) {
        let mut sites: Vec<Site> = self.mistakes.iter().map(|mistake| mistake.site).collect();
        sites.extend(self.notes.iter().map(Note::site));
        if let Status::Failed(failure) = &self.status {
            sites.push(failure.site);
        }
        for finding in self.findings_mut() {
            sites.push(finding.site);
            sites.extend(finding.budget.spenders.iter().map(|spender| spender.site));
            sites.extend(
                finding.exhibit.iter().flat_map(|exhibit| &exhibit.writes).map(|write| write.site),
            );
        }
        for site in sites {
            self.sites.entry(site).or_insert_with(|| describe(site));
        }
    }
}

/// What marks the end of a picture, weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Evidence {
    /// The guest began to rewrite what it had written.
    Sweeps,
    /// It halted, or waited for the timer or a key.
    IdleWaits,
    /// It waited for vertical retrace.
    RetraceWaits,
    /// It flipped pages.
    Flips,
    /// It called `done`.
    Declared,
}

impl Evidence {
    /// `declared`, `waits` or `sweeps`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Declared => "declared",
            Self::Flips | Self::RetraceWaits | Self::IdleWaits => "waits",
            Self::Sweeps => "sweeps",
        }
    }
}

/// A dot shown in a colour that the author did not intend.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Kind {
    /// A dot that belongs to neither the old picture nor the new.
    Flicker,
    /// One frame shows part of the old picture and part of the new.
    Tear,
    /// The card let an access disturb the picture.
    Snow,
}

impl Kind {
    /// `flicker`, `tear` or `snow`.
    pub fn name(self) -> &'static str {
        ["flicker", "tear", "snow"][self as usize]
    }
}

/// What the guilty access was to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Medium {
    /// Display memory.
    Memory,
    /// The DAC.
    Palette,
}

/// An artefact that one site caused in one picture.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Occurrence {
    /// What was seen.
    pub kind: Kind,
    /// Through what.
    pub medium: Medium,
    /// Who caused it.
    pub site: Site,
    /// The first faulty dot.
    pub beam: Beam,
    /// When the beam showed that dot.
    pub time: Nanos,
    /// When the guilty access was made.
    pub cause_time: Nanos,
    /// Where the beam was then.
    pub cause_beam: Beam,
    /// From the boundary before the picture to its own.
    pub picture: Range<Nanos>,
    /// The last frame in which this picture showed it.
    pub last_frame: u64,
    /// The scanlines on which it did.
    pub scanlines: RangeInclusive<usize>,
}

/// An artefact that one site caused, over the whole run.
#[derive(Clone, Debug)]
pub struct Finding {
    /// What was seen.
    pub kind: Kind,
    /// Who caused it.
    pub site: Site,
    /// Where and when it was first seen. The budget, the cure and the exhibit are of that time.
    pub first: Occurrence,
    /// How many pictures it spoiled.
    pub pictures: u64,
    /// The first and last frames that showed it.
    pub frames: RangeInclusive<u64>,
    /// The scanlines that did.
    pub scanlines: RangeInclusive<usize>,
    /// The race that was lost.
    pub budget: Budget,
    /// What would win it.
    pub cure: Cure,
    /// The frame itself, if it was asked for.
    pub exhibit: Option<Exhibit>,
}

/// How long a picture took, against how long the beam allowed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Budget {
    /// When the work began: the end of the last wait before the first write.
    pub start: Nanos,
    /// From then to the end of the last write.
    pub took: Nanos,
    /// From then until the beam reached the faulty dot; for snow and palettes, the vertical gap in
    /// which the access would have been safe.
    pub allowed: Nanos,
    /// The sites that spent the most of `took`, greatest first.
    pub spenders: Vec<Spender>,
}

/// A site's share of a [`Budget`]: its accesses, and the computing up to the next site's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spender {
    /// The site.
    pub site: Site,
    /// Its time.
    pub time: Nanos,
}

/// Something seen that is no fault.
#[derive(Clone, Debug)]
pub enum Note {
    /// An artefact in one picture only, such as a title drawn in view, or a tear outside any
    /// animation.
    Once(Box<Finding>),
    /// Drawing that went on for so long with no boundary that it was not judged.
    Progressive {
        /// The last site to write in it.
        site: Site,
        /// The first such stretch.
        frames: RangeInclusive<u64>,
    },
}

impl Note {
    /// The site that it is about.
    pub fn site(&self) -> Site {
        match self {
            Self::Once(finding) => finding.site,
            Self::Progressive { site, .. } => *site,
        }
    }
}
