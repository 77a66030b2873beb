//! A scene as it came from a file of either form, so that its errors can point into that file.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::Path;

use miette::{NamedSource, SourceSpan};

use crate::error::Error;
use crate::model::Scene;
use crate::packed::{MAGIC, Precision};
use crate::world::World;
use crate::{limits, text};

/// A scene and its origin.
#[derive(Clone, Debug)]
pub struct SceneFile {
    /// What the file holds.
    pub scene: Scene,
    /// The form that it is in.
    pub form: Form,
    name: String,
}

/// The two forms of a scene file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Form {
    /// TOML, and its text.
    Text(String),
    /// Packed, at this precision.
    Packed(Precision),
}

impl SceneFile {
    /// Reads a file, as [`SceneFile::decode`] does its bytes.
    pub fn open(path: &Path) -> Result<Self, FileError> {
        let name = path.display().to_string();
        let mut bytes = Vec::new();
        let most = limits::TEXT_BYTES as u64 + 1;
        File::open(path).and_then(|file| file.take(most).read_to_end(&mut bytes)).map_err(
            |cause| {
                FileError::new(&name, format!("{cause}; check the file's name and permissions"))
            },
        )?;
        Self::decode(&name, &bytes)
    }

    /// Reads a file's bytes. It is packed if it begins as one or its `name` ends in `.rsc`.
    ///
    /// A scene with wrong names or values is still read, so that an editor can put it right;
    /// [`SceneFile::build`] finds those.
    pub fn decode(name: &str, bytes: &[u8]) -> Result<Self, FileError> {
        let (scene, form) = if bytes.starts_with(MAGIC) || name.to_lowercase().ends_with(".rsc") {
            let (scene, precision) = Scene::unpack(bytes).map_err(|it| FileError::new(name, it))?;
            (scene, Form::Packed(precision))
        } else {
            let text = decode_text(name, bytes)?;
            let at = |fault: text::Fault| FileError::new(name, fault.message).at(&text, fault.span);
            (text::read(&text).map_err(at)?, Form::Text(text))
        };
        Ok(Self { scene, form, name: name.to_owned() })
    }

    /// As [`World::build`], with the error pointing at its line.
    pub fn build(&self) -> Result<World, FileError> {
        World::build(&self.scene).map_err(|error| self.explain(&error))
    }

    /// Finds an error's place in the file.
    pub fn explain(&self, error: &Error) -> FileError {
        let unplaced = FileError::new(&self.name, error);
        let Form::Text(text) = &self.form else { return unplaced };
        match text::locate(text, &error.path) {
            Some(span) => unplaced.at(text, span),
            None => unplaced,
        }
    }
}

fn decode_text(name: &str, bytes: &[u8]) -> Result<String, FileError> {
    if bytes.len() > limits::TEXT_BYTES {
        let most = limits::TEXT_BYTES >> 20;
        return Err(FileError::new(name, format!("a scene may have at most {most} MB of text")));
    }
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => Ok(text.into_owned()),
        _ => Err(FileError::new(
            name,
            "this is neither a packed scene nor UTF-8 text; save it as UTF-8",
        )),
    }
}

/// The message for a file from a later release.
pub(crate) fn too_new(found: u32, known: u32) -> String {
    format!(
        "this scene is format version {found}, and this Retrace reads up to version {known}; update Retrace"
    )
}

/// Why a file is not a usable scene. It prints as `name:line: cause; remedy`, and as a
/// [`miette::Diagnostic`] it shows the line too.
#[derive(Debug, thiserror::Error, miette::Diagnostic)]
pub struct FileError {
    name: String,
    message: String,
    line: Option<usize>,
    #[source_code]
    text: Option<std::sync::Arc<NamedSource<String>>>,
    #[label]
    span: Option<SourceSpan>,
}

impl FileError {
    fn new(name: &str, message: impl ToString) -> Self {
        Self {
            name: name.to_owned(),
            message: message.to_string(),
            line: None,
            text: None,
            span: None,
        }
    }

    fn at(self, text: &str, span: Range<usize>) -> Self {
        /// A longer line is of no use to anyone on a terminal.
        const WIDEST: usize = 400;
        let line = text.bytes().take(span.start).filter(|&byte| byte == b'\n').count();
        let shown = text.lines().skip(line.saturating_sub(1)).take(3).all(|it| it.len() <= WIDEST);
        let marked = text.get(span.clone()).and_then(|it| it.lines().next()).map_or(0, str::len);
        Self {
            line: Some(line + 1),
            text: shown.then(|| NamedSource::new(&self.name, text.to_owned()).into()),
            span: Some((span.start, marked).into()),
            ..self
        }
    }

    /// The line at fault, counting from 1.
    pub fn line(&self) -> Option<usize> {
        self.line
    }
}

impl fmt::Display for FileError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        write!(out, "{}{line}: {}", self.name, self.message)
    }
}
