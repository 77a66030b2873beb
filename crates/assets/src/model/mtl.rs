//! Material libraries. Only each material's diffuse colour is read.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::statement::statements;
use crate::{read_file, text};

/// The libraries beside one OBJ file.
pub(super) struct Shelf<'a> {
    folder: &'a Path,
    /// The folder's files, by their names in lower case. It is listed when first needed.
    files: OnceCell<HashMap<OsString, PathBuf>>,
    taken: HashSet<PathBuf>,
}

impl<'a> Shelf<'a> {
    pub fn beside(model: &'a Path) -> Self {
        let folder = model.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."));
        Self { folder, files: OnceCell::new(), taken: HashSet::new() }
    }

    /// A library's bytes, unless it is missing, or has been taken already under another name.
    ///
    /// Exporters often write the path that it had on their own machine, which may not mind letter
    /// case. So it is also looked for by its name alone, in any case.
    pub fn take(&mut self, name: &str) -> Option<Vec<u8>> {
        let name = PathBuf::from(name.trim_matches('"').replace('\\', "/"));
        let places = [self.folder.join(&name), self.folder.join(name.file_name()?)];
        let found = places.iter().find(|place| place.is_file());
        let found = found.or_else(|| self.files().get(&name.file_name()?.to_ascii_lowercase()));
        let path = found?.canonicalize().ok()?;
        self.taken.insert(path.clone()).then(|| read_file(&path).ok())?
    }

    fn files(&self) -> &HashMap<OsString, PathBuf> {
        self.files.get_or_init(|| {
            let entries = self.folder.read_dir().into_iter().flatten().flatten();
            let files = entries.filter(|entry| entry.path().is_file());
            files.map(|file| (file.file_name().to_ascii_lowercase(), file.path())).collect()
        })
    }
}

/// Each material's colour, by its name. A material whose colour cannot be read is left out, and is
/// then shown as one from a missing library is.
pub(super) fn colours(bytes: &[u8]) -> HashMap<String, [u8; 3]> {
    let text = text::decode(bytes);
    let mut colours = HashMap::new();
    let mut material = String::new();
    for statement in statements(&text) {
        if statement.is("newmtl") {
            material = statement.name().to_owned();
        } else if statement.is("Kd") {
            let level = |word| Some((statement.number(word).ok()? * 255.0).round() as u8);
            let colour = match statement.words().map(level).collect::<Option<Vec<_>>>().as_deref() {
                Some(&[grey]) => [grey; 3],
                Some(&[red, green, blue, ..]) => [red, green, blue],
                _ => continue,
            };
            colours.insert(material.clone(), colour);
        }
    }
    colours
}
