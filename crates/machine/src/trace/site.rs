//! Where in a guest an access came from.

use std::fmt;
use std::panic::Location;

/// A real-mode address.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FarAddress {
    /// CS.
    pub segment: u16,
    /// IP.
    pub offset: u16,
}

impl fmt::Display for FarAddress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:04X}:{:04X}", self.segment, self.offset)
    }
}

/// The place in a guest that made an access. [`Guest::describe`](crate::Guest::describe) gives its
/// source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Site {
    /// A call in a Rust guest.
    Rust(&'static Location<'static>),
    /// A line of a bus script, from 1.
    Script(u32),
    /// An instruction of a DOS program.
    Code {
        /// The instruction.
        at: FarAddress,
        /// The call that led to it, or every finding would blame `putpixel`.
        caller: Option<FarAddress>,
    },
    /// No guest: the BIOS by itself, or a person editing registers.
    Host,
}

impl Site {
    /// The Rust code that called the nearest function without `#[track_caller]`.
    #[track_caller]
    #[inline]
    pub fn caller() -> Self {
        Self::Rust(Location::caller())
    }
}

/// `tear.rs:41`, `line 7` or `1000:0132`.
impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rust(place) => write!(
                f,
                "{}:{}",
                place.file().rsplit(['/', '\\']).next().unwrap_or_default(),
                place.line()
            ),
            Self::Script(line) => write!(f, "line {line}"),
            Self::Code { at, .. } => at.fmt(f),
            Self::Host => f.write_str("host"),
        }
    }
}
