//! Text files, as every system saves them.

use std::borrow::Cow;

/// UTF-8, or UTF-16 after a byte-order mark. Other bytes, as in an old name or comment, are replaced.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Lines ended in the way of DOS, Unix or the old Macintosh, trimmed of spaces and DOS's Ctrl-Z.
/// Each comes with its number, from 1.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = text.trim_end_matches('\x1A').lines().flat_map(|line| line.split('\r'));
    (1..).zip(lines.map(str::trim))
}
