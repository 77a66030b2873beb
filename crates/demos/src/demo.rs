//! What a demo says of itself, and how one is started.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::str::FromStr;

use include_dir::{Dir, include_dir};
use retrace_dos::{Config, Pc, Profile, RustGuest, Snow};

/// The gallery's own source, so that a finding can show its line with no checkout.
static SOURCES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/src");

/// A demo's `main`, with all that it has prepared.
pub type Main = Box<dyn FnOnce(&mut Pc)>;

/// Prepares a demo. Anything that can go wrong with its settings or its file does so here.
pub type Start = fn(&Setup) -> Result<Main, DemoError>;

/// One subject of the gallery.
#[derive(Debug)]
pub struct Demo {
    /// Its name on the command line.
    pub name: &'static str,
    /// What it is about, in a sentence.
    pub about: &'static str,
    /// Its keys, and what each does.
    pub keys: &'static [(&'static str, &'static str)],
    /// The names that `--set` takes, and what each means.
    pub settings: &'static [(&'static str, &'static str)],
    /// The extensions, in lower case, of the files that open in it.
    pub opens: &'static [&'static str],
    /// Its forms. The first is the default.
    pub variants: &'static [Variant],
}

impl Demo {
    /// A demo with no keys, settings or files: the rest of a struct literal.
    pub const PLAIN: Self =
        Self { name: "", about: "", keys: &[], settings: &[], opens: &[], variants: &[] };
}

/// One form of a demo. Nothing here reaches the analysis: the tests hold it to what `check` finds.
#[derive(Debug)]
pub struct Variant {
    /// Its name after the colon; empty in a demo that has one form.
    pub name: &'static str,
    /// What to watch for, in a sentence.
    pub about: &'static str,
    /// The machine that it is meant for.
    pub machine: Profile,
    /// The card's fault, if not that machine's own.
    pub snow: Option<Snow>,
    /// The kinds of artefact that it shows on that machine.
    pub expect: &'static [&'static str],
    /// The mistakes that it makes.
    pub mistakes: &'static [&'static str],
    start: Start,
}

impl Variant {
    /// A clean variant for the default machine.
    pub const fn new(name: &'static str, about: &'static str, start: Start) -> Self {
        Self { name, about, machine: Profile::Dx386, snow: None, expect: &[], mistakes: &[], start }
    }

    /// The same, for another machine.
    pub const fn on(self, machine: Profile) -> Self {
        Self { machine, ..self }
    }

    /// The same, with another fault in the card.
    pub const fn with_snow(self, snow: Snow) -> Self {
        Self { snow: Some(snow), ..self }
    }

    /// The same, showing these artefacts.
    pub const fn showing(self, expect: &'static [&'static str]) -> Self {
        Self { expect, ..self }
    }

    /// The same, making these mistakes.
    pub const fn making(self, mistakes: &'static [&'static str]) -> Self {
        Self { mistakes, ..self }
    }
}

/// A variant, with the demo that it belongs to.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    /// The heading that it stands under in the gallery.
    pub group: &'static str,
    /// The demo.
    pub demo: &'static Demo,
    /// The variant.
    pub variant: &'static Variant,
}

impl Entry {
    /// `demo:variant`, or `demo` if it has one form.
    pub fn name(&self) -> String {
        match self.variant.name {
            "" => self.demo.name.into(),
            variant => format!("{}:{variant}", self.demo.name),
        }
    }

    /// The machine that it is meant for.
    pub fn config(&self) -> Config {
        Config::from(self.variant.machine)
            .with_snow(self.variant.snow.unwrap_or(self.variant.machine.snow()))
    }

    /// The guest, ready to run.
    pub fn start(&self, setup: &Setup) -> Result<RustGuest, DemoError> {
        let known: Vec<&str> = self.demo.settings.iter().map(|(name, _)| *name).collect();
        if let Some(name) = setup.settings.keys().find(|name| !known.contains(&name.as_str())) {
            let known = if known.is_empty() {
                "it takes none".into()
            } else {
                format!("it takes {}", known.join(", "))
            };
            return Err(DemoError::UnknownSetting {
                demo: self.demo.name,
                name: name.clone(),
                known,
            });
        }
        Ok(RustGuest::new((self.variant.start)(setup)?).with_sources(source_of))
    }
}

fn source_of(path: &str) -> Option<String> {
    let path = path.replace('\\', "/");
    SOURCES.get_file(path.rsplit_once("src/")?.1)?.contents_utf8().map(String::from)
}

/// What the user asked of a demo.
#[derive(Clone, Debug, Default)]
pub struct Setup {
    /// From `--set NAME=VALUE`, with names in lower case.
    pub settings: BTreeMap<String, String>,
    /// The file to show in place of the demo's own.
    pub file: Option<PathBuf>,
}

impl Setup {
    /// A number that the user may have set.
    pub fn number<T: FromStr + PartialOrd + Display>(
        &self,
        name: &str,
        default: T,
        range: RangeInclusive<T>,
    ) -> Result<T, DemoError> {
        let Some(text) = self.settings.get(name) else { return Ok(default) };
        text.trim().parse().ok().filter(|value| range.contains(value)).ok_or_else(|| {
            DemoError::BadSetting {
                name: name.into(),
                value: text.clone(),
                wanted: format!("a number from {} to {}", range.start(), range.end()),
            }
        })
    }
}

/// Why a demo cannot start.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each message says what its fields are")]
pub enum DemoError {
    #[error("`{demo}` has no setting `{name}`; {known}")]
    UnknownSetting { demo: &'static str, name: String, known: String },
    #[error("`{name}` cannot be `{value}`; give {wanted}")]
    BadSetting { name: String, value: String, wanted: String },
    /// The cause names the file, the place in it and the remedy.
    #[error(transparent)]
    File(Box<dyn std::error::Error + Send + Sync>),
}

impl DemoError {
    /// Wraps the error of a file's reader.
    pub fn file(cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        Self::File(cause.into())
    }
}
