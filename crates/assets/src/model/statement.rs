//! The syntax that OBJ and MTL files share: a keyword and its words, a line each.

use std::borrow::Cow;

use crate::{Error, Result, text};

/// One line, with any that a backslash joins to it.
pub(super) struct Statement<'a> {
    /// Where it starts, from 1.
    pub line: usize,
    text: Cow<'a, str>,
}

pub(super) fn statements(text: &str) -> impl Iterator<Item = Statement<'_>> {
    let mut lines = text::lines(text);
    std::iter::from_fn(move || {
        let (line, first) = lines.find(|(_, text)| !text.is_empty() && !text.starts_with('#'))?;
        let mut text = Cow::Borrowed(first);
        while text.ends_with('\\') {
            let joined = text.to_mut();
            joined.pop();
            joined.extend([" ", lines.next().map_or("", |(_, next)| next)]);
        }
        Some(Statement { line, text })
    })
}

impl Statement<'_> {
    fn after_keyword(&self) -> &str {
        self.text.trim_start_matches(|letter: char| !letter.is_whitespace())
    }

    /// Whether it starts with `keyword`, in any case.
    pub fn is(&self, keyword: &str) -> bool {
        self.text.split_at_checked(keyword.len()).is_some_and(|(word, rest)| {
            word.eq_ignore_ascii_case(keyword)
                && rest.chars().next().is_none_or(char::is_whitespace)
        })
    }

    /// All that follows the keyword. A name may hold spaces and `#`, as in "Material #25".
    pub fn name(&self) -> &str {
        self.after_keyword().trim()
    }

    /// The words after the keyword, up to any comment.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        let rest = self.after_keyword();
        rest.split_once('#').map_or(rest, |(words, _)| words).split_whitespace()
    }

    /// A word as a finite number. Exporters that follow the locale write a decimal comma.
    pub fn number(&self, word: &str) -> Result<f64> {
        let number = word.parse().or_else(|_| word.replace(',', ".").parse());
        number.ok().filter(|number: &f64| number.abs() < 1e30).ok_or_else(|| {
            self.error(format!("`{word:.40}` is not a usable number; write one such as -1.25"))
        })
    }

    pub fn error(&self, problem: String) -> Error {
        Error::Line { line: self.line, problem }
    }
}
