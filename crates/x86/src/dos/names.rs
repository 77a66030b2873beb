//! File names as DOS has them: eight characters and three, in capitals.

use std::path::Path;

/// A name as the 11 bytes of a directory entry: cut to length, padded with spaces, and with each
/// `*` spelt out in `?`s.
pub fn padded(name: &[u8]) -> [u8; 11] {
    let mut parts = name.splitn(2, |&byte| byte == b'.');
    let mut entry = [b' '; 11];
    let (stem, extension) = entry.split_at_mut(8);
    for field in [stem, extension] {
        let part = parts.next().unwrap_or_default();
        for (index, byte) in part.iter().take(field.len()).enumerate() {
            if *byte == b'*' {
                field[index..].fill(b'?');
                break;
            }
            field[index] = byte.to_ascii_uppercase();
        }
    }
    entry
}

/// A name cut to what DOS keeps of it.
pub fn short(name: &str) -> String {
    unpadded(&padded(name.as_bytes()))
}

/// The 11 bytes of a directory entry as a name.
pub fn unpadded(entry: &[u8; 11]) -> String {
    let [stem, extension] =
        [&entry[..8], &entry[8..]].map(|part| String::from_utf8_lossy(part.trim_ascii_end()));
    if extension.is_empty() { stem.into() } else { format!("{stem}.{extension}") }
}

pub fn matches(pattern: &[u8; 11], name: &str) -> bool {
    pattern
        .iter()
        .zip(padded(name.as_bytes()))
        .all(|(&wanted, byte)| wanted == b'?' || wanted == byte)
}

/// A path within the drive as DOS writes it, without the leading `C:\`.
pub fn for_dos(path: &Path) -> String {
    path.iter()
        .map(|name| name.to_string_lossy().to_ascii_uppercase())
        .collect::<Vec<_>>()
        .join("\\")
}
