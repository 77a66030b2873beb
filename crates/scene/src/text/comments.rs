//! Carries a file's comments over when it is written again.

use std::collections::HashMap;
use std::ops::Range;

use toml::de::{DeTable, DeValue};
use toml_parser::lexer::TokenKind;

use super::{lookup, spelling};
use crate::model::Scene;

/// What a comment can belong to: a record, and one of its keys or (if that is empty) its header.
type Anchor = (String, String);

impl Scene {
    /// As [`Scene::to_toml`], with the comments of `earlier`, the text that this one replaces.
    ///
    /// Each comment goes above the key or table that it was above or beside. If that is gone, it
    /// goes above its record, or else at the end.
    ///
    /// ```
    /// let text = "version = 1\nduration = 8 # Two bars.\n";
    /// let mut scene = retrace_scene::SceneFile::decode("a.toml", text.as_bytes())?.scene;
    /// scene.duration = 9.0;
    /// assert!(scene.to_toml_keeping_comments(text).ends_with("# Two bars.\nduration = 9\n"));
    /// # Ok::<(), retrace_scene::FileError>(())
    /// ```
    pub fn to_toml_keeping_comments(&self, earlier: &str) -> String {
        let text = self.to_toml();
        let line_of = |span: Range<usize>| text[..span.start].rfind('\n').map_or(0, |at| at + 1);
        let lines: HashMap<Anchor, usize> =
            anchors(&text).into_iter().map(|(span, anchor)| (anchor, line_of(span))).collect();
        let old = anchors(earlier);
        let tokens = toml_parser::Source::new(earlier).lex();
        let mut comments: Vec<(usize, &str)> = tokens
            .filter(|token| token.kind() == TokenKind::Comment)
            .map(|token| {
                let (start, end) = (token.span().start(), token.span().end());
                let line = earlier[..start].rfind('\n').map_or(0, |at| at + 1);
                let owner = old.get(old.partition_point(|(span, _)| span.end <= line));
                let place = owner.and_then(|(_, anchor)| {
                    lines.get(anchor).or_else(|| lines.get(&(anchor.0.clone(), String::new())))
                });
                (place.copied().unwrap_or(text.len()), earlier[start..end].trim_end())
            })
            .collect();
        comments.sort_by_key(|&(place, _)| place);

        let (mut merged, mut copied) = (String::new(), 0);
        for (place, comment) in comments {
            merged.extend([&text[copied..place], comment, "\n"]);
            copied = place;
        }
        merged + &text[copied..]
    }
}

/// The anchors of a text, in order, with the bytes of each.
fn anchors(text: &str) -> Vec<(Range<usize>, Anchor)> {
    let Ok(root) = DeTable::parse(text) else { return Vec::new() };
    let mut anchors = Vec::new();
    for (key, value) in root.get_ref() {
        let list = spelling(key.get_ref());
        let records = match value.get_ref() {
            DeValue::Array(array) => &array[..],
            _ => std::slice::from_ref(value),
        };
        for (index, record) in records.iter().enumerate() {
            let table = record.get_ref().as_table();
            let name = table.and_then(|table| lookup(table, "name")?.get_ref().as_str());
            let id =
                name.map_or_else(|| format!("{list} {index}"), |name| format!("{list}:{name}"));
            anchors.push((record.span(), (id.clone(), String::new())));
            for (key, value) in table.into_iter().flatten() {
                anchors.push((value.span(), (id.clone(), spelling(key.get_ref()))));
            }
        }
    }
    anchors.sort_by_key(|(span, _)| span.end);
    anchors
}
