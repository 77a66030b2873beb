//! Why a file could not be read.

use std::fmt::Display;

/// The result of reading a file.
pub type Result<T> = std::result::Result<T, Error>;

/// What is wrong with a file, and what to do about it. The caller adds the file's name.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The file could not be opened or read.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// The file has no bytes.
    #[error("the file is empty; copy or export it again")]
    NoBytes,
    /// The contents are in none of the formats that the reader knows.
    #[error("this is not {expected}; convert it, or check that it is the file you meant")]
    Unrecognised {
        /// What would have been accepted, with its article: "a ProTracker module".
        expected: &'static str,
    },
    /// The file ends too soon.
    #[error("this {format} file is cut short in its {part}; copy or export it again")]
    Truncated {
        /// The format's name.
        format: &'static str,
        /// The part in which it ends.
        part: &'static str,
    },
    /// The file breaks its format's rules.
    #[error("this {format} file is damaged: {cause}; copy or export it again")]
    Damaged {
        /// The format's name.
        format: &'static str,
        /// The rule that it breaks.
        cause: String,
    },
    /// A line of a text file makes no sense.
    #[error("line {line}: {problem}")]
    Line {
        /// Counts from 1.
        line: usize,
        /// The cause and the remedy.
        problem: String,
    },
    /// The file uses a part of its format that is not read.
    #[error("this {format} file uses {feature}, which Retrace does not read; export it without")]
    Unsupported {
        /// The format's name.
        format: &'static str,
        /// The part that is not read.
        feature: String,
    },
    /// The file holds nothing to show.
    #[error("this {format} file has no {lacks}, so there is nothing to show; export it again")]
    Empty {
        /// The format's name.
        format: &'static str,
        /// What it lacks: "faces".
        lacks: &'static str,
    },
    /// The file is past a stated limit.
    #[error("{found} is over the limit of {limit}; use a smaller one")]
    TooLarge {
        /// What the file holds: "a picture of 20000x300".
        found: String,
        /// The limit, with its unit.
        limit: String,
    },
}

impl Error {
    pub(crate) fn damaged(format: &'static str, cause: impl Display) -> Self {
        Self::Damaged { format, cause: cause.to_string() }
    }

    pub(crate) fn unsupported(format: &'static str, feature: impl Display) -> Self {
        Self::Unsupported { format, feature: feature.to_string() }
    }

    /// For a decoder that reads from memory, where an I/O error can only be about the contents.
    pub(crate) fn decoding(
        format: &'static str,
        part: &'static str,
        error: std::io::Error,
    ) -> Self {
        match error.kind() {
            std::io::ErrorKind::UnexpectedEof => Self::Truncated { format, part },
            _ => Self::damaged(format, error),
        }
    }
}
