//! What can be wrong with a scene, and where.

use std::fmt;

use crate::limits;
use crate::schema::Kind;

/// One step on the way from a scene to one of its values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// A field.
    Key(&'static str),
    /// An entry of a list.
    Index(usize),
}

/// A fault in a scene, and its place in the model.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub struct Error {
    /// The way to the faulty value, such as `objects`, 3, `modifiers`, 0, `with`.
    pub path: Vec<Step>,
    /// What holds the fault, such as ``object `tower` ``. Empty for the scene's own fields.
    pub subject: String,
    /// The cause and the remedy.
    pub problem: Problem,
}

impl Error {
    /// The index of the object at fault, if it is an object.
    pub fn object(&self) -> Option<usize> {
        match self.path[..] {
            [Step::Key("objects"), Step::Index(index), ..] => Some(index),
            _ => None,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.subject.is_empty() {
            write!(out, "{}: ", self.subject)?;
        }
        self.problem.fmt(out)
    }
}

/// The cause of an [`Error`].
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "each variant's message describes it")]
pub enum Problem {
    #[error("`{key}` is {value}; it must be from {range}")]
    OutOfRange { key: &'static str, value: String, range: String },
    #[error("`{key}` has {length} {unit}; it must have from {least} to {most}")]
    WrongLength { key: &'static str, length: usize, unit: &'static str, least: usize, most: usize },
    #[error("`{key}` is missing; give the name of the {} to use", kind.noun())]
    MissingLink { key: &'static str, kind: Kind },
    #[error("no {} is called `{name}`; {remedy}", kind.noun())]
    UnknownName { kind: Kind, name: String, remedy: String },
    #[error("an earlier {} has this name; rename one of them", .0.noun())]
    DuplicateName(Kind),
    #[error("it is made from itself ({}); take out one link of that cycle", .0.join(" -> "))]
    Cycle(Vec<String>),
    #[error(
        "clones, copies and booleans nest more than {} deep; clone the originals directly",
        limits::NESTING
    )]
    TooDeep,
    #[error(
        "its {0} triangles would take the scene past the limit of {limit}; \
         use less detail, fewer levels of subdivision or fewer clones",
        limit = limits::TRIANGLES
    )]
    TooManyTriangles(u64),
    #[error(
        "it would take the scene past the limit of {} particles; lower its `count`",
        limits::PARTICLES
    )]
    TooManyParticles,
    #[error(
        "`{0}` is an open surface, with no inside for a boolean to work on; \
         use a closed shape, such as a thin box in place of a grid"
    )]
    OpenMesh(String),
    #[error(
        "the surfaces of its boolean cross in more than {} places; \
         use less detail or fewer clones, or let them overlap without a boolean",
        limits::CROSSINGS
    )]
    Tangled,
    #[error("a boolean cannot be placed on an object that is scaled to nothing; enlarge `scale`")]
    Flattened,
    #[error("its modifiers carry vertices out of all range; use smaller scales")]
    Runaway,
    #[error("{}", crate::UnpackError::TooLarge)]
    TooLargeToPack,
}

/// As much of a user's word as could be a name, and so is worth quoting or comparing.
pub(crate) fn clipped(word: &str) -> &str {
    &word[..word.floor_char_boundary(limits::TEXT)]
}

/// What to try in place of a `word` that is none of `known`.
pub(crate) fn remedy<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const WORTH_LISTING: usize = 24;
    let known: Vec<&str> = known.into_iter().map(clipped).filter(|name| !name.is_empty()).collect();
    let word = clipped(word).to_lowercase();
    let likeness = |name: &str| strsim::normalized_damerau_levenshtein(&word, &name.to_lowercase());
    let best = known.iter().map(|name| (likeness(name), name)).max_by(|a, b| a.0.total_cmp(&b.0));
    match best {
        Some((likeness, name)) if likeness >= 0.6 => format!("did you mean `{name}`?"),
        Some(_) if known.len() <= WORTH_LISTING => format!("use one of `{}`", known.join("`, `")),
        _ => "check the spelling, or add it".to_owned(),
    }
}
