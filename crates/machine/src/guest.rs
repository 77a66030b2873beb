//! What runs on the machine: a Rust function, a bus script or a DOS program.

use crate::{Machine, Site};

/// A program that drives the machine.
pub trait Guest {
    /// Runs until [`Machine::attend`] says that a frame has ended, or until the guest itself ends.
    ///
    /// The machine is lent by value so that a guest on a coroutine can keep it while it runs. This
    /// is not called again once the guest has ended.
    fn run(&mut self, machine: Box<Machine>) -> (Box<Machine>, Status);

    /// A site's name and source.
    fn describe(&self, site: Site, _machine: &Machine) -> SiteInfo {
        SiteInfo { name: site.to_string(), ..SiteInfo::default() }
    }

    /// What the guest has printed since the last call.
    fn take_output(&mut self) -> Vec<u8> {
        Vec::new()
    }

    /// Things that a person should hear once, at the end, such as services that were missing.
    fn notices(&self) -> Vec<String> {
        Vec::new()
    }
}

/// How a guest stands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Status {
    /// It has more to do.
    Running,
    /// It ended by itself, with this exit code.
    Exited(u8),
    /// It could not go on.
    Failed(Failure),
}

/// Why a guest could not go on.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
pub struct Failure {
    /// Where it stopped.
    pub site: Site,
    /// What went wrong.
    pub cause: String,
    /// What to do about it.
    pub remedy: Option<String>,
    /// Whether the guest ran properly but the card did not do what it expected.
    pub unmet_expectation: bool,
}

/// A [`Site`] as a person would look it up.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SiteInfo {
    /// `tear.rs:41`, `bars.vga:7` or `1000:0132`.
    pub name: String,
    /// What else is known of it, such as its symbol and its caller.
    pub detail: Option<String>,
    /// The source or disassembly round it; empty if there is none.
    pub listing: Vec<ListingLine>,
}

/// A line of source or disassembly.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ListingLine {
    /// Its number or address.
    pub label: String,
    /// What it says.
    pub text: String,
    /// Whether it is the site itself.
    pub is_site: bool,
}

impl SiteInfo {
    /// A line of a text, counted from 1, with two lines on either side.
    pub fn in_text(name: String, text: &str, line: u32) -> Self {
        let listing = (1..)
            .zip(text.lines())
            .skip(line.saturating_sub(3) as usize)
            .take_while(|&(number, _): &(u32, _)| number <= line.saturating_add(2))
            .map(|(number, text)| ListingLine {
                label: number.to_string(),
                text: text.into(),
                is_site: number == line,
            });
        Self { name, detail: None, listing: listing.collect() }
    }
}
