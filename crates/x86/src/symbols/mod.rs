//! Names and source lines for a program's addresses, from the files that its tools left beside it.
//!
//! They are an aid: a file that is missing, or a line that makes no sense, gives no name.

mod listing;
mod map;

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};

use retrace_machine::FarAddress;

/// No more of a listing, a map or a source file is read.
const LARGEST_FILE: u64 = 64 << 20;
/// An address further than this past a symbol or a line is taken not to belong to it.
const REACH: u32 = 0x2000;

/// Offsets here count from the start of the program's image.
#[derive(Default)]
pub struct Symbols {
    names: BTreeMap<u32, String>,
    /// The offset at which each line's code begins; the one at which it ends, if known; and the line.
    lines: BTreeMap<u32, (Option<u32>, String)>,
    image_size: u32,
}

/// The files of a folder, found in any letter case.
struct Folder(Vec<PathBuf>);

impl Folder {
    fn text(&self, name: &str) -> Option<String> {
        let path = self.0.iter().find(|path| {
            path.file_name().is_some_and(|file| file.eq_ignore_ascii_case(name)) && path.is_file()
        })?;
        let mut bytes = Vec::new();
        std::fs::File::open(path).ok()?.take(LARGEST_FILE).read_to_end(&mut bytes).ok()?;
        Some(String::from_utf8_lossy(&bytes).trim_start_matches('\u{FEFF}').into())
    }
}

impl Symbols {
    /// Reads the `.lst` and `.map` files of `program`, whose code is `image`.
    pub fn beside(folder: &Path, program: &Path, image: &[u8]) -> Symbols {
        let mut paths: Vec<_> =
            folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect();
        paths.sort();
        let (folder, stem) =
            (Folder(paths), program.file_stem().unwrap_or_default().to_string_lossy());
        let mut symbols = Symbols { image_size: image.len() as u32, ..Symbols::default() };
        if let Some(text) = folder.text(&format!("{stem}.map")) {
            let is_com =
                program.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("com"));
            map::read(&text, if is_com { 0x100 } else { 0 }, &folder, &mut symbols);
        }
        if let Some(text) = folder.text(&format!("{stem}.lst")) {
            listing::read(&text, image, &mut symbols);
        }
        symbols
    }

    /// Such as "in draw+1Ch, line 41: rep stosw", for a program that was put at segment `origin`.
    pub fn describe(&self, address: FarAddress, origin: u16) -> Option<String> {
        let offset = address
            .linear()
            .checked_sub(u32::from(origin) << 4)
            .filter(|&offset| offset < self.image_size)?;
        let name = self.names.range(..=offset).next_back().and_then(|(&start, name)| {
            match offset - start {
                0 => Some(format!("at {name}")),
                past @ ..REACH => Some(format!("in {name}+{past:X}h")),
                _ => None,
            }
        });
        let line = self
            .lines
            .range(..=offset)
            .next_back()
            .filter(|&(start, (end, _))| offset < end.unwrap_or(start + REACH));
        name.into_iter()
            .chain(line.map(|(_, (_, line))| line.clone()))
            .reduce(|name, line| format!("{name}, {line}"))
    }
}

/// A source line on one line, with its runs of spaces closed up.
fn tidy(source: &str) -> String {
    source.split_whitespace().collect::<Vec<_>>().join(" ")
}
