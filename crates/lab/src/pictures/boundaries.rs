//! Boundaries that a guest gives away by what it says and what it waits for.

use retrace_machine::{Action, Event, Mark, Poll};
use retrace_vga::port::VERTICAL_RETRACE;
use retrace_vga::{Card, Nanos, PortTarget, Unit, port, reg};

use crate::Evidence;
use crate::handlers::Handlers;

/// Evidence counts for this many frames after it was last seen.
const MEMORY: u64 = 64;
/// A guest that draws and waits for retrace this often without a flip has stopped flipping.
const WAITS_THAT_OUTLAST_A_FLIP: u32 = 4;
/// Two status reads further apart than this are not parts of one wait.
const LONGEST_GAP_IN_A_WAIT: Nanos = Nanos::from_micros(500);

#[derive(Default)]
pub(crate) struct Boundaries {
    /// The frame in which each kind of evidence was last seen.
    seen: [Option<u64>; 5],
    /// When the status was last read outside retrace, if nothing has been drawn since.
    before_retrace: Option<Nanos>,
    waits_since_flip: u32,
    drawn_since_wait: bool,
}

impl Boundaries {
    /// The strongest evidence of late.
    #[inline]
    pub fn evidence(&self, frame: u64) -> Evidence {
        let recent = |&evidence: &Evidence| self.has_seen(evidence, frame);
        [Evidence::Declared, Evidence::Flips, Evidence::RetraceWaits, Evidence::IdleWaits]
            .into_iter()
            .find(recent)
            .unwrap_or(Evidence::Sweeps)
    }

    /// Whether the guest flips pages.
    pub fn flips(&self, frame: u64) -> bool {
        self.has_seen(Evidence::Flips, frame)
    }

    #[inline]
    fn has_seen(&self, evidence: Evidence, frame: u64) -> bool {
        self.seen[evidence as usize].is_some_and(|seen| frame - seen < MEMORY)
    }

    /// The guest has written to memory or the palette.
    #[inline]
    pub fn drawn(&mut self, handlers: Handlers) {
        self.drawn_since_wait = true;
        if !handlers.any() {
            self.before_retrace = None;
        }
    }

    /// The evidence by which a picture ends just before this event, if one does.
    #[inline]
    pub fn before(&mut self, event: &Event, card: &Card, handlers: Handlers) -> Option<Evidence> {
        let evidence = match event.action {
            Action::Out { port, width, value } if flips(card, port, width.bytes(), value) => {
                self.waits_since_flip = 0;
                Evidence::Flips
            }
            Action::Status(poll) if !handlers.any() && self.ends_wait(event.time, poll) => {
                self.waits_since_flip += u32::from(std::mem::take(&mut self.drawn_since_wait));
                if self.waits_since_flip >= WAITS_THAT_OUTLAST_A_FLIP {
                    self.seen[Evidence::Flips as usize] = None;
                }
                Evidence::RetraceWaits
            }
            Action::Mark(mark) => self.marked(mark, event.time, handlers)?,
            _ => return None,
        };
        self.seen[evidence as usize] = Some(card.frame());
        (evidence == self.evidence(card.frame())).then_some(evidence)
    }

    fn marked(&mut self, mark: Mark, time: Nanos, handlers: Handlers) -> Option<Evidence> {
        match mark {
            Mark::Done => return Some(Evidence::Declared),
            Mark::Wait(_) if !handlers.any() => return Some(Evidence::IdleWaits),
            // The wait that the handler broke into goes on from here.
            Mark::InterruptReturn => self.before_retrace = self.before_retrace.map(|_| time),
            Mark::ModeSet(_) => self.seen = [None; 5],
            Mark::Wait(_) | Mark::InterruptEntry(_) | Mark::Spend | Mark::Exit(_) => {}
        }
        None
    }

    /// Whether these reads see retrace begin, by themselves or after the reads just before them.
    fn ends_wait(&mut self, time: Nanos, poll: Poll) -> bool {
        let outside = poll.last & VERTICAL_RETRACE == 0;
        let before = std::mem::replace(
            &mut self.before_retrace,
            outside.then_some(time + Nanos(poll.duration.into())),
        );
        poll.ends_at_retrace()
            || (poll.first & VERTICAL_RETRACE != 0
                && before.is_some_and(|read| time - read < LONGEST_GAP_IN_A_WAIT))
    }
}

/// Whether an OUT moves the start address to another page, and does not merely scroll.
///
/// It goes by the distance and not by what the two views share: halfway through a scroll the address
/// may be out by 256, which on a wide screen shares nothing.
#[inline]
fn flips(card: &Card, port: u16, bytes: usize, value: u32) -> bool {
    let [low, high, ..] = value.to_le_bytes();
    let (register, byte) = match card.port_target(port) {
        PortTarget::Index(Unit::Crtc) if bytes > 1 => (Unit::Crtc.register(low), high),
        PortTarget::Register(register) if port & 0xF == port::CRTC_DATA & 0xF => {
            (Some(register), low)
        }
        _ => return false,
    };
    let registers = card.registers();
    let [old_high, old_low] = registers.start_address().to_be_bytes();
    let new = match register {
        Some(reg::START_ADDRESS_HIGH) => [byte, old_low],
        Some(reg::START_ADDRESS_LOW) => [old_high, byte],
        _ => return false,
    };
    let moved = usize::from(
        u16::from_be_bytes(new)
            .wrapping_sub(registers.start_address())
            .cast_signed()
            .unsigned_abs(),
    );
    let (pitch, width) = (
        usize::from(registers.row_pitch()).max(1),
        usize::from(registers.value(reg::HORIZONTAL_DISPLAY_END)) + 1,
    );
    let lines = usize::from(registers.vertical_display_end().min(registers.line_compare())) + 1;
    let rows = lines / registers.row_height();
    let side_by_side = moved < pitch && (width..=pitch.saturating_sub(width)).contains(&moved);
    moved > rows * pitch / 2 || side_by_side
}
