//! Opening a user's file.

use std::path::Path;

use crate::DemoError;

/// Reads and decodes a file, naming it in any error.
pub fn open<T>(
    path: &Path,
    decode: fn(&[u8]) -> retrace_assets::Result<T>,
) -> Result<T, DemoError> {
    retrace_assets::read_file(path)
        .and_then(|bytes| decode(&bytes))
        .map_err(|error| DemoError::file(format!("{}: {error}", path.display())))
}
