//! DOS's error codes.

/// Why a DOS function failed, numbered as it is returned in AX.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Error {
    InvalidFunction = 1,
    FileNotFound = 2,
    PathNotFound = 3,
    TooManyOpenFiles = 4,
    AccessDenied = 5,
    InvalidHandle = 6,
    ArenaDestroyed = 7,
    OutOfMemory = 8,
    InvalidBlock = 9,
    InvalidFormat = 11,
    InvalidDrive = 15,
    NoMoreFiles = 18,
    FileExists = 80,
}

pub type Result<T = ()> = std::result::Result<T, Error>;

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Error {
        if error.kind() == std::io::ErrorKind::NotFound {
            Error::FileNotFound
        } else {
            Error::AccessDenied
        }
    }
}
