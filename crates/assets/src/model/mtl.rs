//! Material libraries. Only each material's diffuse colour is read.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::statement::statements;
use crate::text;

/// Where the library is that an OBJ file in `folder` names, if it can be found. Exporters often
/// write the path that it had on their own machine, so it is also looked for by its name alone.
pub(super) fn find(folder: &Path, name: &str) -> Option<PathBuf> {
    let name = name.trim_matches('"').replace('\\', "/");
    let places = [folder.join(&name), folder.join(Path::new(&name).file_name()?)];
    places.iter().find(|place| place.is_file())?.canonicalize().ok()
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
