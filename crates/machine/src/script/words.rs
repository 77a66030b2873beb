//! A script's words: where they are, and what numbers they spell.

use std::ops::Range;

use super::error::{Cause, Fault};

/// Real-mode memory ends here.
pub(super) const MEMORY_END: u32 = 0x10_0000;

/// The text with line feeds for line ends, and without a byte order mark or DOS's end-of-file mark.
pub(super) fn tidy(text: &str) -> String {
    let text = text.trim_start_matches('\u{FEFF}').trim_end_matches('\u{1A}');
    text.replace("\r\n", "\n").replace('\r', "\n")
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Word<'a> {
    pub(super) text: &'a str,
    /// Bytes from the start of the script.
    offset: usize,
}

/// The words of a line that starts at `offset`, without its comment. `=` is a word by itself.
pub(super) fn split(line: &str, offset: usize) -> Vec<Word<'_>> {
    let code = line.split(['#', ';']).next().unwrap_or_default();
    let mut words = Vec::new();
    let mut start = 0;
    for (at, character) in code.char_indices().chain([(code.len(), ' ')]) {
        if character.is_whitespace() || character == ',' || character == '=' {
            if start < at {
                words.push(Word { text: &code[start..at], offset: offset + start });
            }
            if character == '=' {
                words.push(Word { text: "=", offset: offset + at });
            }
            start = at + character.len_utf8();
        }
    }
    words
}

impl Word<'_> {
    pub(super) fn span(self) -> Range<usize> {
        self.offset..self.offset + self.text.len()
    }

    pub(super) fn is(self, keyword: &str) -> bool {
        self.text.eq_ignore_ascii_case(keyword)
    }

    /// Blames this word. `cause` gets its text, cut short and made safe to print.
    pub(super) fn fault(self, cause: impl FnOnce(String) -> Cause) -> Fault {
        let shown = self.text.chars().take(24).flat_map(char::escape_debug).collect();
        Fault { span: self.span(), cause: cause(shown) }
    }

    /// The word's value, if it fits a `T`. `what` names a `T` for the user.
    pub(super) fn number<T: TryFrom<u64>>(self, what: &'static str) -> Result<T, Fault> {
        let value = number(self.text).ok_or_else(|| match digits(self.text, 16) {
            Some(_) => self.fault(Cause::BareHexadecimal),
            None => self.fault(Cause::NotANumber),
        })?;
        let most = u64::MAX >> (64 - 8 * size_of::<T>());
        T::try_from(value).map_err(|_| self.fault(|number| Cause::TooBig { number, what, most }))
    }

    /// A physical address, or `segment:offset` in hexadecimal.
    pub(super) fn address(self) -> Result<u32, Fault> {
        let half = |text| u16::try_from(digits(hexadecimal(text).unwrap_or(text), 16)?).ok();
        let address = match self.text.split_once(':') {
            Some((segment, offset)) => {
                half(segment).zip(half(offset)).map(|(s, o)| u64::from(s) * 16 + u64::from(o))
            }
            None => number(self.text),
        };
        match address {
            Some(address) if address < u64::from(MEMORY_END) => Ok(address as u32),
            _ => Err(self.fault(Cause::NotAnAddress)),
        }
    }
}

fn number(text: &str) -> Option<u64> {
    hexadecimal(text).map_or_else(|| digits(text, 10), |text| digits(text, 16))
}

/// The digits of a number that is marked as hexadecimal.
fn hexadecimal(text: &str) -> Option<&str> {
    let prefixed = ["0x", "0X", "$"].iter().find_map(|prefix| text.strip_prefix(prefix));
    prefixed.or_else(|| text.strip_suffix(['h', 'H']))
}

/// A number too big to hold is still a number, and gives the largest.
fn digits(text: &str, radix: u32) -> Option<u64> {
    let well_formed = !text.is_empty() && text.chars().all(|digit| digit.is_digit(radix));
    well_formed.then(|| u64::from_str_radix(text, radix).unwrap_or(u64::MAX))
}
