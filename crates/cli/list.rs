//! `retrace list`.

use std::io::{self, Write};
use std::process::ExitCode;

use serde::Serialize;

use crate::error::Result;
use crate::guests::{Shelf, unknown_name};

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// Only this demo, with its keys and settings
    demo: Option<String>,

    /// Print JSON, an entry a variant
    #[arg(long)]
    json: bool,
}

type Glossary = &'static [(&'static str, &'static str)];

/// What is said of a variant.
#[derive(Debug, Default, Serialize)]
pub(crate) struct Variant {
    pub(crate) name: String,
    machine: &'static str,
    snow: &'static str,
    expect: &'static [&'static str],
    mistakes: &'static [&'static str],
    about: &'static str,
    group: &'static str,
    pub(crate) opens: &'static [&'static str],
    #[serde(skip)]
    keys: Glossary,
    #[serde(skip)]
    settings: Glossary,
}

/// Every variant in the gallery.
#[cfg(feature = "gallery")]
pub(crate) fn variants() -> Vec<Variant> {
    let describe = |entry: retrace_demos::Entry| Variant {
        name: entry.name(),
        machine: entry.config().profile.name(),
        snow: entry.config().card.snow.name(),
        expect: entry.variant.expect,
        mistakes: entry.variant.mistakes,
        about: if entry.variant.about.is_empty() { entry.demo.about } else { entry.variant.about },
        group: entry.group,
        opens: entry.demo.opens,
        keys: entry.demo.keys,
        settings: entry.demo.settings,
    };
    retrace_demos::entries().map(describe).collect()
}

#[cfg(not(feature = "gallery"))]
pub(crate) fn variants() -> Vec<Variant> {
    Vec::new()
}

pub(crate) fn run(args: &Args, shelf: &Shelf) -> Result<ExitCode> {
    let default = retrace_machine::Config::default();
    let own = shelf.own.iter().map(|own| Variant {
        name: own.name.clone(),
        machine: default.profile.name(),
        snow: default.card.snow.name(),
        about: "The guest when none is named.",
        group: "This program",
        ..Variant::default()
    });
    let mut variants: Vec<Variant> = own.chain(variants()).collect();
    if let Some(wanted) = &args.demo {
        let is_wanted = |name: &str| name.eq_ignore_ascii_case(wanted);
        variants
            .retain(|it| is_wanted(&it.name) || it.name.split(':').next().is_some_and(is_wanted));
        if variants.is_empty() {
            return Err(unknown_name(wanted));
        }
    }
    let mut out = io::BufWriter::new(io::stdout().lock());
    if args.json {
        serde_json::to_writer_pretty(&mut out, &variants).map_err(io::Error::from)?;
        writeln!(out)?;
    } else {
        print_table(&variants, &mut out)?;
        if args.demo.is_some() {
            print_details(&variants[0], &mut out)?;
        }
    }
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}

fn print_table(variants: &[Variant], out: &mut impl Write) -> io::Result<()> {
    let width = variants.iter().map(|variant| variant.name.len()).max().unwrap_or(0);
    for (n, group) in variants.chunk_by(|one, next| one.group == next.group).enumerate() {
        writeln!(out, "{}{}", if n == 0 { "" } else { "\n" }, group[0].group)?;
        for Variant { name, machine, about, expect, mistakes, .. } in group {
            let faults = [*expect, *mistakes].concat().join(", ");
            let faults = if faults.is_empty() { faults } else { format!(" [{faults}]") };
            writeln!(out, "  {name:width$}  {machine}  {about}{faults}")?;
        }
    }
    Ok(())
}

fn print_details(variant: &Variant, out: &mut impl Write) -> io::Result<()> {
    for (heading, entries) in [("Keys", variant.keys), ("Settings, for --set", variant.settings)] {
        let Some(width) = entries.iter().map(|(name, _)| name.chars().count()).max() else {
            continue;
        };
        writeln!(out, "\n{heading}")?;
        for (name, meaning) in entries {
            writeln!(out, "  {name:width$}  {meaning}")?;
        }
    }
    if !variant.opens.is_empty() {
        writeln!(out, "\nOpens .{} files", variant.opens.join(", ."))?;
    }
    Ok(())
}
