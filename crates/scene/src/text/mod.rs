//! The text form: TOML, for people and version control.

mod bulk;
mod comments;
mod read;
mod write;

use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

pub(crate) use read::read;

use crate::error::Step;

/// The version of the text form that this release writes, and the newest that it reads.
pub const TEXT_VERSION: u32 = 1;

/// A fault in a text, and the bytes that hold it.
#[derive(Debug)]
pub(crate) struct Fault {
    pub span: Range<usize>,
    pub message: String,
}

/// Keys and variants may be typed in any case, and with either spelling of "colour".
fn spelling(word: &str) -> String {
    word.trim().to_lowercase().replace("color", "colour")
}

fn lookup<'a>(table: &'a DeTable<'a>, key: &str) -> Option<&'a Spanned<DeValue<'a>>> {
    table.iter().find(|(written, _)| spelling(written.get_ref()) == key).map(|(_, value)| value)
}

/// Where a text gives the value at `path`, or else the nearest thing that would hold it.
pub(crate) fn locate(text: &str, path: &[Step]) -> Option<Range<usize>> {
    let root = DeValue::Table(DeTable::parse(text).ok()?.into_inner());
    let (mut value, mut span) = (&root, None);
    for step in path {
        let inner = match (step, value) {
            (Step::Key(key), DeValue::Table(table)) => lookup(table, key),
            (Step::Index(index), DeValue::Array(array)) => array.get(*index),
            _ => None,
        };
        let Some(inner) = inner else { break };
        (value, span) = (inner.get_ref(), Some(inner.span()));
    }
    span
}
