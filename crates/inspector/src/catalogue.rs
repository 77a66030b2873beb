//! What the inspector can open. The command line supplies it, so no guest is named here.

use std::fmt;
use std::path::{Path, PathBuf};

use retrace_machine::{Profile, Session, Snow};

/// The gallery, and the means to start a guest.
pub struct Catalogue {
    /// The demos, in order, with those of a group together. It may be empty.
    pub demos: Vec<Demo>,
    /// Starts a guest at frame 0, or says why it cannot. It is called again for every restart,
    /// reload, change of machine and thumbnail, so it must read a file anew each time.
    pub open: Opener,
}

/// See [`Catalogue::open`].
pub type Opener = Box<dyn Fn(&Request) -> Result<Session, String>>;

/// One subject of the gallery.
#[derive(Clone, Debug, Default)]
pub struct Demo {
    /// The heading that it stands under.
    pub group: &'static str,
    /// Its name on the command line.
    pub name: &'static str,
    /// What it is about, in a sentence.
    pub about: &'static str,
    /// Its keys, and what each does.
    pub keys: &'static [(&'static str, &'static str)],
    /// The extensions, in lower case, of the files that open in it.
    pub opens: &'static [&'static str],
    /// Its forms: at least one, the default first.
    pub variants: Vec<Variant>,
}

/// One form of a demo.
#[derive(Clone, Debug, Default)]
pub struct Variant {
    /// Its name after the colon; empty in a demo that has one form.
    pub name: &'static str,
    /// What to watch for, in a sentence.
    pub about: &'static str,
    /// The kinds of artefact that it is meant to show.
    pub expect: &'static [&'static str],
}

/// Where a guest comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    /// `demo` or `demo:variant`; or the name of a user's own guest.
    Named(String),
    /// A file, which is reloaded when it changes.
    File(PathBuf),
}

/// A guest, and the machine to run it on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Request {
    /// The guest.
    pub origin: Origin,
    /// The machine, if the user has picked one in the window.
    pub machine: Option<Profile>,
    /// The card's fault, likewise.
    pub snow: Option<Snow>,
}

impl From<Origin> for Request {
    fn from(origin: Origin) -> Self {
        Self { origin, machine: None, snow: None }
    }
}

/// The name, or the file's name without its folder.
impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Named(name) => f.write_str(name),
            Self::File(path) => path.file_name().map_or(&**path, Path::new).display().fmt(f),
        }
    }
}

impl Demo {
    /// The guest that is one of its variants.
    pub fn origin(&self, variant: usize) -> Origin {
        Origin::Named(match self.variants[variant].name {
            "" => self.name.into(),
            variant => format!("{}:{variant}", self.name),
        })
    }
}

impl Catalogue {
    /// The demo that a name stands for, and the place of its variant.
    pub fn variant_of(&self, origin: &Origin) -> Option<(&Demo, usize)> {
        let Origin::Named(name) = origin else { return None };
        let (name, variant) = name.split_once(':').unwrap_or((name, ""));
        let demo = self.demos.iter().find(|demo| demo.name.eq_ignore_ascii_case(name))?;
        let place = demo.variants.iter().position(|it| it.name.eq_ignore_ascii_case(variant));
        Some((demo, place.unwrap_or(0)))
    }

    /// The demo that runs a guest, whether by name or because it opens that kind of file.
    pub fn demo_of(&self, origin: &Origin) -> Option<&Demo> {
        let Origin::File(path) = origin else { return Some(self.variant_of(origin)?.0) };
        let extension = path.extension()?.to_ascii_lowercase();
        self.demos.iter().find(|demo| demo.opens.iter().any(|&opens| opens == extension))
    }
}
