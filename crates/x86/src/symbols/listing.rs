//! NASM's listings (`nasm -l`), whose lines look like these:
//!
//! ```text
//!     41 0000001C F3AB                    clear:  rep stosw
//!     12 0000001E BA[2A01]            <1>         mov dx, message
//! ```
//!
//! A line counts only if the program has its bytes at its offset, so a listing that is out of date,
//! or a section that was put elsewhere, gives no wrong answers.

use super::{Symbols, tidy};

struct Line<'a> {
    number: u32,
    code: Option<(u32, &'a str)>,
    /// Whether it is from a macro or an included file.
    is_nested: bool,
    source: &'a str,
}

fn word(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    text.split_once(char::is_whitespace).unwrap_or((text, ""))
}

impl Line<'_> {
    fn parse(text: &str) -> Option<Line<'_>> {
        let (number, mut rest) = word(text);
        let (offset, after_offset) = word(rest);
        let offset = u32::from_str_radix(offset, 16).ok().filter(|_| offset.len() == 8);
        let code = offset.map(|offset| {
            let bytes;
            (bytes, rest) = word(after_offset);
            (offset, bytes)
        });
        let nested = rest
            .trim_start()
            .strip_prefix('<')
            .and_then(|rest| rest.split_once('>'))
            .filter(|(depth, _)| depth.parse::<u32>().is_ok());
        Some(Line {
            number: number.parse().ok()?,
            code,
            is_nested: nested.is_some(),
            source: nested.map_or(rest, |(_, source)| source),
        })
    }

    /// The label that it defines, unless that is a local one.
    fn label(&self) -> Option<&str> {
        let (label, _) = self.source.trim_start().split_once(':')?;
        let is_name = label.chars().all(|c| c.is_ascii_alphanumeric() || "_$?@.".contains(c));
        (is_name && !label.is_empty() && !label.starts_with('.')).then_some(label)
    }
}

/// The length of a line's code, if the image begins with it. Brackets hold addresses that the
/// listing does not know yet, so only what comes before the first is compared.
fn matching_length(code: &str, image: &[u8]) -> Option<u32> {
    let known = code.split(|c: char| !c.is_ascii_hexdigit()).next()?;
    let listed = (0..known.len() / 2).map(|n| u8::from_str_radix(&known[2 * n..][..2], 16).ok());
    let matches =
        !known.is_empty() && listed.enumerate().all(|(n, byte)| byte == image.get(n).copied());
    matches.then(|| code.chars().filter(char::is_ascii_hexdigit).count() as u32 / 2)
}

pub fn read(text: &str, image: &[u8], symbols: &mut Symbols) {
    let mut label = None;
    for line in text.lines().filter_map(Line::parse) {
        label = line.label().map(String::from).or(label);
        let Some((offset, code)) = line.code else { continue };
        let label = label.take();
        if let Some(length) =
            image.get(offset as usize..).and_then(|image| matching_length(code, image))
        {
            let within = if line.is_nested { " of a macro or included file" } else { "" };
            symbols.lines.entry(offset).or_insert_with(|| {
                (
                    Some(offset + length),
                    format!("line {}{within}: {}", line.number, tidy(line.source)),
                )
            });
            symbols.names.extend(label.map(|label| (offset, label)));
        }
    }
}
