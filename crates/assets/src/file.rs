//! Reading a file of bounded size.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::{Error, Result};

/// The largest file that [`read_file`] accepts.
pub const MAX_FILE_BYTES: u64 = 256 << 20;

/// Reads a whole file, refusing one that is empty or over [`MAX_FILE_BYTES`].
pub fn read_file(path: &Path) -> Result<Vec<u8>> {
    let file = File::open(path)?;
    check_size(file.metadata()?.len())?;
    // A pipe states no size, so the read is bounded too.
    let mut bytes = Vec::new();
    file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    check_size(bytes.len() as u64)?;
    if bytes.is_empty() { Err(Error::NoBytes) } else { Ok(bytes) }
}

fn check_size(bytes: u64) -> Result<()> {
    if bytes > MAX_FILE_BYTES {
        return Err(Error::TooLarge {
            found: format!("a file of {} MB", bytes.div_ceil(1 << 20)),
            limit: format!("{} MB", MAX_FILE_BYTES >> 20),
        });
    }
    Ok(())
}
