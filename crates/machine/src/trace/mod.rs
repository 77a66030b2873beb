//! The trace: everything that a guest did to the card, with its time and site.
//!
//! A snapshot of the card and the events after it give back every later dot, with no guest and no
//! machine. That is all that the lab reads.

mod site;
mod transfer;

use retrace_vga::{Card, Nanos, Register, Screen, port};

pub use site::{FarAddress, Site};
pub(crate) use transfer::read_each;
pub use transfer::{Direction, Progress, Transfer};

/// The size of an access.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Width {
    /// 8 bits.
    Byte = 1,
    /// 16 bits.
    Word = 2,
    /// 32 bits.
    Dword = 4,
}

impl Width {
    /// 1, 2 or 4.
    #[inline]
    pub const fn bytes(self) -> usize {
        self as usize
    }

    /// The bytes of a value, lowest first, each with its distance from the first.
    #[inline]
    pub fn split(self, value: u32) -> impl Iterator<Item = (u8, u8)> {
        (0..self as u8).map(move |n| (n, (value >> (8 * n)) as u8))
    }
}

/// The events of a stretch of time, usually about a frame, in order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Trace {
    /// What happened. Several events may share one moment.
    pub events: Vec<Event>,
    /// The bytes that [`Transfer`]s wrote.
    pub bytes: Vec<u8>,
    /// Every access is at or before this moment, and the next trace has none before it.
    pub end: Nanos,
}

/// One thing that a guest did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Event {
    /// When it began. A single access takes effect at this moment, and its cost follows.
    pub time: Nanos,
    /// Who did it.
    pub site: Site,
    /// What it was.
    pub action: Action,
}

/// What an [`Event`] was.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the fields of an access name themselves")]
pub enum Action {
    /// An OUT to any port.
    Out { port: u16, width: Width, value: u32 },
    /// An IN from any port but Input Status 1.
    In { port: u16, width: Width, value: u32 },
    /// Reads of Input Status 1.
    Status(Poll),
    /// A write between A0000h and BFFFFh.
    Write { address: u32, width: Width, value: u32 },
    /// A read there.
    Read { address: u32, width: Width, value: u32 },
    /// A string instruction there, or the part of one up to an interrupt or the frame's end.
    Transfer(Transfer),
    /// Something other than an access.
    Mark(Mark),
    /// A person changed the card.
    Edit(Edit),
}

/// Consecutive reads of Input Status 1 from one site. If the retrace bit changes, the read that
/// sees it is the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Poll {
    /// How many.
    pub reads: u32,
    /// Nanoseconds from the first to the last.
    pub duration: u32,
    /// What the first returned, in bits 0 and 3.
    pub first: u8,
    /// What the last returned.
    pub last: u8,
    /// Those of bits 0 and 3 in which the last differs from the one before it, leaving out any
    /// that the guest is known to ignore. The wait, if this is one, ended on them.
    pub edge: u8,
}

impl Poll {
    /// Whether these reads ended as vertical retrace began.
    pub fn ends_at_retrace(self) -> bool {
        self.edge & self.last & port::VERTICAL_RETRACE != 0
    }
}

/// What a guest says or does besides accesses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// The picture is complete.
    Done,
    /// Computing, until the next event.
    Spend,
    /// Idle, until the next event outside an interrupt handler.
    Wait(Wait),
    /// The BIOS has set this mode. Its accesses come just before, at the same moment.
    ModeSet(u8),
    /// An interrupt handler begins, for this vector.
    InterruptEntry(u8),
    /// It returns.
    InterruptReturn,
    /// The guest has ended, with this exit code.
    Exit(u8),
}

/// What an idle guest is waiting for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wait {
    /// Any interrupt.
    Halt,
    /// Time to pass.
    Timer,
    /// A key.
    Key,
}

/// A change made from outside the guest, with no cost and no side effects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edit {
    /// A register's new value.
    Register(Register, u8),
    /// A DAC entry's new levels.
    Colour(u8, [u8; 3]),
}

impl Event {
    /// Does to a card what this event did. `bytes` are those of its trace.
    #[inline(always)]
    pub fn replay(&self, bytes: &[u8], card: &mut Card, screen: &mut dyn Screen) {
        // Where there are many events, most are these.
        if let Action::Write { address, width: Width::Byte, value } = self.action {
            card.write(self.time, address, value as u8, screen);
        } else {
            self.replay_any(bytes, card, screen);
        }
    }

    fn replay_any(&self, bytes: &[u8], card: &mut Card, screen: &mut dyn Screen) {
        let now = self.time;
        match self.action {
            Action::Write { address, width, value } => {
                card.write_wide(now, address, width.bytes(), value, screen)
            }
            Action::Read { address, width, .. } => {
                _ = card.read_wide(now, address, width.bytes(), screen)
            }
            Action::Out { port, width, value } => {
                card.write_port_wide(now, port, width.bytes(), value, screen)
            }
            Action::In { port, width, .. } => (0..width as u16)
                .for_each(|n| _ = card.read_port(now, port.wrapping_add(n), screen)),
            Action::Status(_) => card.reset_flip_flop(),
            Action::Transfer(transfer) => {
                _ = transfer.replay(Progress::from(now), Nanos::NEVER, bytes, card, screen)
            }
            Action::Edit(Edit::Register(register, value)) => {
                card.set_register(now, register, value, screen)
            }
            Action::Edit(Edit::Colour(entry, levels)) => {
                card.set_colour(now, entry, levels, screen)
            }
            Action::Mark(_) => {}
        }
    }
}
