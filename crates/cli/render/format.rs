//! What an output file's name asks for.

use std::path::{Path, PathBuf};

use crate::error::{Error, Result};

pub(super) enum Format {
    Still,
    Series(Numbered),
    Apng,
    Gif,
    Wav,
}

/// A file name with `%d` or `%04d` in it.
pub(super) struct Numbered {
    pattern: PathBuf,
    before: String,
    digits: usize,
    after: String,
}

impl Format {
    pub(super) fn of(path: &Path) -> Result<Format> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        match &*extension {
            "png" => Ok(Numbered::of(path).map_or(Format::Still, Format::Series)),
            "apng" => Ok(Format::Apng),
            "gif" => Ok(Format::Gif),
            "wav" => Ok(Format::Wav),
            _ => Err(Error::new(
                format!("{} does not name a format that Retrace writes", path.display()),
                "end the name in .png, .apng, .gif or .wav",
            )),
        }
    }
}

impl Numbered {
    fn of(path: &Path) -> Option<Numbered> {
        let name = path.file_name()?.to_str()?;
        name.match_indices('%').find_map(|(at, _)| {
            let (width, after) = name[at + 1..].split_once('d')?;
            let digits = if width.is_empty() { 0 } else { width.parse::<u8>().ok()?.into() };
            Some(Numbered {
                pattern: path.into(),
                before: name[..at].into(),
                digits,
                after: after.into(),
            })
        })
    }

    pub(super) fn path(&self, number: u64) -> PathBuf {
        let Numbered { pattern, before, digits, after } = self;
        pattern.with_file_name(format!("{before}{number:0digits$}{after}"))
    }
}
