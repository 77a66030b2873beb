//! Where in a guest an access came from.

use std::fmt;
use std::panic::Location;

/// A real-mode address.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FarAddress {
    /// The segment.
    pub segment: u16,
    /// The offset into it.
    pub offset: u16,
}

impl FarAddress {
    /// `segment:offset`.
    #[inline]
    pub const fn new(segment: u16, offset: u16) -> Self {
        Self { segment, offset }
    }

    /// The physical address, before any wrap at 1 MiB.
    #[inline]
    pub const fn linear(self) -> u32 {
        ((self.segment as u32) << 4) + self.offset as u32
    }

    /// That many bytes further on in the same segment.
    #[inline]
    pub const fn plus(self, bytes: u16) -> Self {
        Self::new(self.segment, self.offset.wrapping_add(bytes))
    }

    /// As memory holds it, with the segment in the high word.
    #[inline]
    pub const fn packed(self) -> u32 {
        (self.segment as u32) << 16 | self.offset as u32
    }

    /// From a pointer in memory.
    #[inline]
    pub const fn unpack(pointer: u32) -> Self {
        Self::new((pointer >> 16) as u16, pointer as u16)
    }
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
