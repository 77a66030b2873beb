//! Refuses a text that is far past the limits without parsing it.
//!
//! The parser holds the whole document, at up to a hundred times its size. The lexer holds nothing.

use toml_parser::lexer::TokenKind;

use super::Fault;
use crate::limits;

/// More entries than a scene has in any list or table, or in all its `[[tables]]` together. A list
/// that is too long by less gets a more exact message from the reader.
const MOST_ENTRIES: usize = 2 * limits::OBJECTS;
/// A scene needs five.
const MOST_BRACKETS: usize = 64;

pub(super) fn check(text: &str) -> Result<(), Fault> {
    // The `[[tables]]` so far, the keys and inner tables of the last, and the commas in each open bracket.
    let (mut records, mut lines, mut brackets) = (0, 0, Vec::new());
    let mut is_value = false;
    for token in toml_parser::Source::new(text).lex() {
        let span = token.span().start()..token.span().end();
        match token.kind() {
            TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => {
                if brackets.is_empty() && !is_value {
                    let header = text[span.start..].split([']', '\n']).next().unwrap_or_default();
                    (records, lines) =
                        if header.contains('.') { (records, lines + 1) } else { (records + 1, 0) };
                    is_value = true;
                }
                brackets.push(0);
            }
            TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => _ = brackets.pop(),
            TokenKind::Comma => brackets.last_mut().into_iter().for_each(|commas| *commas += 1),
            TokenKind::Equals if brackets.is_empty() => (lines, is_value) = (lines + 1, true),
            TokenKind::Newline if brackets.is_empty() => is_value = false,
            _ => continue,
        }
        let message = if brackets.len() > MOST_BRACKETS {
            format!("more than {MOST_BRACKETS} brackets are open here; close each list and table")
        } else if records.max(lines).max(brackets.last().copied().unwrap_or(0)) > MOST_ENTRIES {
            format!(
                "this list or table has over {MOST_ENTRIES} entries, and even `objects` may have \
                 at most {}; use clones, or split the scene",
                limits::OBJECTS
            )
        } else {
            continue;
        };
        return Err(Fault { span, message });
    }
    Ok(())
}
