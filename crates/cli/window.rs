//! Hands the gallery and the command line's guest to the inspector.

use std::path::Path;
use std::process::ExitCode;

use retrace_inspector::{Catalogue, Demo, Origin, Request, Start};
use retrace_machine::Session;

use crate::error::Result;
use crate::guests::{Found, Shelf};
use crate::options::GuestOptions;

pub(crate) fn open(
    options: &GuestOptions,
    pause_at: Option<u64>,
    shelf: &Shelf,
) -> Result<ExitCode> {
    let mut origin = None;
    if options.guest.is_some() || shelf.own.is_some() {
        // A guest that cannot start is reported here, not in a window that has nothing to show.
        let found = shelf.find(options.guest.as_deref())?;
        found.start(options)?;
        origin = Some(origin_of(found));
    }
    let opener = Opener { shelf: shelf.clone(), options: options.clone(), named: origin.clone() };
    let open =
        Box::new(move |request: &Request| opener.open(request).map_err(|error| error.to_string()));
    let start = origin.map(|origin| Start { origin, pause_at });
    retrace_inspector::run(Catalogue { demos: demos(), open }, start)
        .map_err(|error| miette::Report::msg(error.to_string()))?;
    Ok(ExitCode::SUCCESS)
}

fn origin_of(found: Found) -> Origin {
    match found {
        Found::Own(own) => Origin::Named(own.name),
        Found::Script(path) | Found::Program(path) => Origin::File(path),
        #[cfg(feature = "gallery")]
        Found::Demo(entry, file) => file.map_or_else(|| Origin::Named(entry.name()), Origin::File),
    }
}

struct Opener {
    shelf: Shelf,
    options: GuestOptions,
    /// The guest on the command line.
    named: Option<Origin>,
}

impl Opener {
    /// Input, settings and the right to write belong to the guest that they were given for, in
    /// any of its variants. The machine is everybody's.
    fn open(&self, request: &Request) -> Result<Session> {
        let is_named = match (&request.origin, &self.named) {
            (Origin::Named(one), Some(Origin::Named(other))) => {
                one.split(':').next() == other.split(':').next()
            }
            (one, other) => Some(one) == other.as_ref(),
        };
        let mut options = if is_named {
            self.options.clone()
        } else {
            GuestOptions { machine: self.options.machine.clone(), ..GuestOptions::default() }
        };
        if let Some(profile) = request.machine {
            options.machine.choose(profile);
        }
        options.machine.snow = request.snow.or(options.machine.snow);
        let guest = match &request.origin {
            Origin::Named(name) => Path::new(name),
            Origin::File(path) => path,
        };
        self.shelf.find(Some(guest))?.start(&options)
    }
}

#[cfg(feature = "gallery")]
fn demos() -> Vec<Demo> {
    let entries: Vec<_> = retrace_demos::entries().collect();
    let describe = |entries: &[retrace_demos::Entry]| {
        let retrace_demos::Demo { name, about, keys, opens, variants, .. } = *entries[0].demo;
        let variants =
            variants.iter().map(|&retrace_demos::Variant { name, about, expect, .. }| {
                retrace_inspector::Variant { name, about, expect }
            });
        Demo { group: entries[0].group, name, about, keys, opens, variants: variants.collect() }
    };
    entries.chunk_by(|one, next| one.demo.name == next.demo.name).map(describe).collect()
}

#[cfg(not(feature = "gallery"))]
fn demos() -> Vec<Demo> {
    Vec::new()
}
