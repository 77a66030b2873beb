//! From what GUEST says to a session that is ready to run.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use retrace_dos::{Pc, RustGuest};
use retrace_lab::export::folder_of;
use retrace_machine::script::{self, Script};
use retrace_machine::{Guest, Profile, Session, Snow};

use crate::error::{Error, Result};
use crate::options::GuestOptions;

/// The guests that this program has by name.
#[derive(Clone, Default)]
pub(crate) struct Shelf {
    pub(crate) own: Option<OwnGuest>,
}

/// The guest that a user built this program around.
#[derive(Clone)]
pub(crate) struct OwnGuest {
    pub(crate) name: String,
    pub(crate) main: Rc<dyn Fn(&mut Pc)>,
}

/// What GUEST turned out to be.
pub(crate) enum Found {
    Own(OwnGuest),
    Script(PathBuf),
    Program(PathBuf),
    /// A demo, and the file that it is to show.
    #[cfg(feature = "gallery")]
    Demo(retrace_demos::Entry, Option<PathBuf>),
}

impl Shelf {
    /// Finds and starts the guest that `options` name.
    pub(crate) fn open(&self, options: &GuestOptions) -> Result<Session> {
        self.find(options.guest.as_deref())?.start(options)
    }

    pub(crate) fn find(&self, guest: Option<&Path>) -> Result<Found> {
        let own =
            self.own.iter().find(|own| guest.is_none_or(|guest| guest.as_os_str() == &*own.name));
        if let Some(own) = own {
            return Ok(Found::Own(own.clone()));
        }
        let path =
            guest.ok_or_else(|| Error::new("there is no guest to run", "name a demo or a file"))?;
        #[cfg(feature = "gallery")]
        if let Some(entry) = path.to_str().and_then(retrace_demos::find) {
            return Ok(Found::Demo(entry, None));
        }
        match path.metadata() {
            Err(cause) => Err(not_found(path, &cause)),
            Ok(found) if found.is_dir() => {
                Err(Error::new(format!("{} is a folder", path.display()), "name a file in it"))
            }
            Ok(_) => find_file(path),
        }
    }
}

fn find_file(path: &Path) -> Result<Found> {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    #[cfg(feature = "gallery")]
    if let Some(entry) = retrace_demos::opener_of(&extension) {
        return Ok(Found::Demo(entry, Some(path.into())));
    }
    match &*extension {
        "vga" => Ok(Found::Script(path.into())),
        "com" | "exe" => Ok(Found::Program(path.into())),
        _ => Err(Error::new(
            format!("{} is not a kind of file that Retrace opens", path.display()),
            try_namesake(path)
                .unwrap_or_else(|| format!("the name must end in .{}", extensions().join(", ."))),
        )),
    }
}

/// Those of the files that can be guests.
fn extensions() -> Vec<&'static str> {
    let mut known = vec!["vga", "com", "exe"];
    for extension in crate::list::variants().iter().flat_map(|variant| variant.opens) {
        if !known.contains(extension) {
            known.push(extension);
        }
    }
    known
}

fn not_found(path: &Path, cause: &io::Error) -> Error {
    let is_bare_name = path.extension().is_none() && path.components().count() <= 1;
    match try_namesake(path) {
        Some(remedy) => Error::new(format!("cannot read {}: {cause}", path.display()), remedy),
        None if is_bare_name => unknown_name(&path.to_string_lossy()),
        None => Error::reading(path, cause),
    }
}

/// Suggests a guest in the same folder whose name differs only in letter case or extension, neither
/// of which DOS asked for.
fn try_namesake(path: &Path) -> Option<String> {
    let (stem, extensions) = (path.file_stem()?, extensions());
    let is_namesake = |other: &PathBuf| {
        let (other_stem, extension) = (other.file_stem(), other.extension().unwrap_or_default());
        other_stem.is_some_and(|other| other.eq_ignore_ascii_case(stem))
            && extensions.iter().any(|known| extension.eq_ignore_ascii_case(known))
            && other.is_file()
    };
    let files = folder_of(path).read_dir().ok()?.flatten();
    let namesake =
        files.map(|file| path.with_file_name(file.file_name())).filter(is_namesake).min()?;
    Some(format!("try {}", namesake.display()))
}

pub(crate) fn unknown_name(name: &str) -> Error {
    let names: Vec<String> =
        crate::list::variants().into_iter().map(|variant| variant.name).collect();
    let demo_of = |name: &str| name.split(':').next().unwrap_or_default().to_ascii_lowercase();
    let likeness = |other: &String| strsim::jaro(&demo_of(other), &demo_of(name));
    let best = names.iter().map(likeness).fold(0.75, f64::max);
    let near: Vec<&str> =
        names.iter().filter(|other| likeness(other) >= best).map(|other| &**other).collect();
    let remedy = match (near.is_empty(), cfg!(feature = "gallery")) {
        (false, _) => format!("try {}; `retrace list` shows them all", near.join(", ")),
        (true, true) => "`retrace list` shows the demos".into(),
        (true, false) => "this build has no demos; build it with the feature `gallery`".into(),
    };
    Error::new(format!("there is no demo or file called `{name}`"), remedy)
}

impl Found {
    pub(crate) fn name(&self) -> String {
        match self {
            Found::Own(own) => own.name.clone(),
            Found::Script(path) | Found::Program(path) => path.display().to_string(),
            #[cfg(feature = "gallery")]
            Found::Demo(entry, file) => {
                file.as_ref().map_or(entry.name(), |path| path.display().to_string())
            }
        }
    }

    pub(crate) fn start(&self, options: &GuestOptions) -> Result<Session> {
        self.refuse_stray_options(options)?;
        let (profile, snow) = self.own_machine();
        let config = options.machine.config(profile, snow)?;
        let inputs = options.keys.iter().chain(&options.mouse).cloned().collect();
        Ok(Session::new(config, self.guest(options)?).with_input(inputs))
    }

    fn own_machine(&self) -> (Profile, Option<Snow>) {
        match self {
            #[cfg(feature = "gallery")]
            Found::Demo(entry, _) => (entry.variant.machine, entry.variant.snow),
            _ => (Profile::default(), None),
        }
    }

    /// An option that would be ignored is a misunderstanding, which the user should hear of.
    fn refuse_stray_options(&self, options: &GuestOptions) -> Result<()> {
        let is_demo = !matches!(self, Found::Own(_) | Found::Script(_) | Found::Program(_));
        let is_program = matches!(self, Found::Program(_));
        let stray = [
            (!is_demo && !options.settings.is_empty(), "--set", "demos"),
            (!is_program && options.write, "--write", "DOS programs"),
            (!is_program && !options.residents.is_empty(), "--resident", "DOS programs"),
            (!is_program && !options.arguments.is_empty(), "-- ARGS", "DOS programs"),
        ];
        match stray.into_iter().find(|&(is_stray, ..)| is_stray) {
            Some((_, option, kind)) => {
                Err(Error::new(format!("`{option}` is only for {kind}"), "leave it out"))
            }
            None => Ok(()),
        }
    }

    fn guest(&self, options: &GuestOptions) -> Result<Box<dyn Guest>> {
        match self {
            Found::Own(own) => {
                let main = Rc::clone(&own.main);
                Ok(Box::new(RustGuest::new(move |pc| main(pc))))
            }
            Found::Script(path) => {
                let text = read_script(path).map_err(|cause| Error::reading(path, &cause))?;
                Ok(Script::parse(&path.to_string_lossy(), &text)
                    .map_err(miette::Report::new)?
                    .guest())
            }
            Found::Program(path) => load_program(path, options),
            #[cfg(feature = "gallery")]
            Found::Demo(entry, file) => {
                let settings = options.settings.iter().cloned().collect();
                let setup = retrace_demos::Setup { settings, file: file.clone() };
                Ok(Box::new(entry.start(&setup).map_err(miette::Report::msg)?))
            }
        }
    }
}

/// Reads one byte more than a script may have, which is enough for the parser to refuse it.
fn read_script(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?.take(script::MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

#[cfg(feature = "x86")]
fn load_program(path: &Path, options: &GuestOptions) -> Result<Box<dyn Guest>> {
    let options = retrace_x86::Options {
        arguments: options.arguments.clone(),
        write: options.write,
        residents: options.residents.clone(),
    };
    Ok(Box::new(retrace_x86::Program::load(path, &options).map_err(miette::Report::msg)?))
}

#[cfg(not(feature = "x86"))]
fn load_program(path: &Path, _: &GuestOptions) -> Result<Box<dyn Guest>> {
    let cause = format!("{} is a DOS program, which this build cannot run", path.display());
    Err(Error::new(cause, "build it with the feature `x86`"))
}
