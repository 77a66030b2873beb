//! The maps of Borland's, Microsoft's and Watcom's linkers, of Turbo Pascal, and of NASM:
//!
//! ```text
//!  0000:0239       _main
//!
//! Line numbers for game.obj(GAME.C) segment _TEXT
//!     12 0000:0239    14 0000:023F
//!
//! Real              Virtual           Name
//!              11C               11C  clear
//! ```

use retrace_machine::FarAddress;

use super::{Folder, Symbols, tidy};

/// `0000:0239`, which Watcom's linker may follow with a mark.
fn address(word: &str) -> Option<u32> {
    let (segment, offset) = word.trim_end_matches(['*', '+', 's']).split_once(':')?;
    Some(
        FarAddress::new(
            u16::from_str_radix(segment, 16).ok()?,
            u16::from_str_radix(offset, 16).ok()?,
        )
        .linear(),
    )
}

/// The name in a heading such as `Line numbers for game.obj(SRC\GAME.C) segment _TEXT`.
fn source_name(line: &str) -> Option<&str> {
    let (_, rest) = line
        .split_once('(')
        .filter(|(start, _)| start.trim_start().to_ascii_lowercase().starts_with("line numbers"))?;
    rest.split_once(')')?.0.rsplit(['\\', '/', ':']).next()
}

/// `origin` is the map's address for the start of the image.
pub fn read(text: &str, origin: u32, folder: &Folder, symbols: &mut Symbols) {
    let (mut file, mut source) = ("", Vec::new());
    let mut in_nasm_symbols = false;
    for line in text.lines() {
        if let Some(name) = source_name(line) {
            (file, source) =
                (name, folder.text(name).unwrap_or_default().lines().map(tidy).collect());
        }
        let words: Vec<_> = line.split_whitespace().collect();
        let symbol = match words[..] {
            [first, _, _] if first.eq_ignore_ascii_case("Real") => {
                in_nasm_symbols = true;
                None
            }
            [real, _, name] if in_nasm_symbols => {
                u32::from_str_radix(real, 16).ok().zip(Some(name))
            }
            [_, kind, ..] if kind.eq_ignore_ascii_case("Abs") => None,
            [at, kind, ref name @ ..] if kind.eq_ignore_ascii_case("idle") => {
                address(at).zip(name.first().copied())
            }
            [at, name, ..] => address(at).zip(Some(name)),
            _ => None,
        };
        symbols
            .names
            .extend(symbol.and_then(|(at, name)| Some((at.checked_sub(origin)?, name.into()))));

        let numbered = |[number, at]: &[&str; 2]| {
            Some((number.parse::<usize>().ok()?, address(at)?.checked_sub(origin)?))
        };
        for (number, offset) in words.as_chunks().0.iter().map_while(numbered) {
            let text = source
                .get(number.wrapping_sub(1))
                .map(|text| format!(": {text}"))
                .unwrap_or_default();
            symbols.lines.insert(offset, (None, format!("{file}:{number}{text}")));
        }
    }
}
