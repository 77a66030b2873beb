//! The recent past, within a budget: traces, and snapshots of the card to replay them from.

mod pack;
mod replay;

use std::cell::RefCell;
use std::collections::VecDeque;
use std::ops::{ControlFlow, Range};
use std::sync::Arc;

use retrace_machine::{Action, Direction, Event, Trace};
use retrace_vga::{Card, Nanos, PLANE_SIZE};

use crate::writes;
use pack::Packed;
pub use replay::Replay;

/// What a [`History`] may hold by default: 256 MB.
pub const DEFAULT_BUDGET: usize = 256_000_000;

/// A snapshot is taken once replaying from the last would take about this many nanoseconds.
const REPLAY_BETWEEN_SNAPSHOTS: usize = 1_500_000;
const SNAPSHOT_BYTES: usize = size_of::<Card>() + 4 * PLANE_SIZE;
/// Unpacked traces kept, enough for a frame with the one before and the one after.
const UNPACKED_KEPT: usize = 4;

/// The trace of one run of the machine, which ends just after the frame of the same number.
struct Chunk {
    times: Range<Nanos>,
    /// When the next frame began.
    frame_end: Nanos,
    /// The card as the chunk begins. The oldest chunk always has one.
    snapshot: Option<Box<Card>>,
    events: Stored,
    /// The parts of display memory that its writes may have reached.
    written: writes::Blocks,
}

enum Stored {
    Plain(Arc<Trace>),
    Packed(Packed),
}

impl Chunk {
    fn bytes(&self) -> usize {
        let events = match &self.events {
            Stored::Plain(trace) => trace_bytes(trace),
            Stored::Packed(packed) => packed.bytes(),
        };
        size_of::<Self>() + events + self.snapshot.as_ref().map_or(0, |_| SNAPSHOT_BYTES)
    }
}

fn trace_bytes(trace: &Trace) -> usize {
    trace.events.capacity() * size_of::<Event>() + trace.bytes.capacity()
}

/// The last frames of a run. Any moment in them can be replayed; the oldest fall off.
///
/// ```
/// use std::sync::Arc;
/// use retrace_dos::{Pc, Profile, RustGuest, Session};
/// use retrace_lab::{DEFAULT_BUDGET, History};
///
/// let mut session = Session::new(Profile::Dx386, Box::new(RustGuest::new(|pc: &mut Pc| pc.set_mode(0x13))));
/// session.machine_mut().record();
/// let mut history = History::new(session.machine().card(), session.machine().now(), DEFAULT_BUDGET);
/// for _ in 0..5 {
///     session.run_frame();
///     history.push(Arc::new(session.machine_mut().take_trace()), session.machine().card());
/// }
/// let moment = history.frame_times(3).start + retrace_dos::Nanos::from_millis(5);
/// assert_eq!(history.card_at(moment).beam(moment).scanline, 157);
/// ```
pub struct History {
    budget: usize,
    bytes: usize,
    chunks: VecDeque<Chunk>,
    /// The number of the oldest chunk.
    first: u64,
    /// When the frame of that number began.
    first_frame_start: Nanos,
    /// How many of the oldest chunks are packed, and the size of the others' traces.
    packed: usize,
    plain_bytes: usize,
    /// The snapshot for the next chunk, if it is due one.
    next_snapshot: Option<Box<Card>>,
    replay_cost: usize,
    end: Nanos,
    unpacked: RefCell<VecDeque<(u64, Arc<Trace>)>>,
}

impl History {
    /// An empty history of a machine whose card is `card` at `now`.
    pub fn new(card: &Card, now: Nanos, budget: usize) -> Self {
        Self {
            budget,
            bytes: 0,
            chunks: VecDeque::new(),
            first: card.frame(),
            first_frame_start: card.frame_start(),
            packed: 0,
            plain_bytes: 0,
            next_snapshot: Some(Box::new(card.clone())),
            replay_cost: 0,
            end: now,
            unpacked: RefCell::default(),
        }
    }

    /// Adds the trace of the frame that has just been run. `card` is the machine's, after it.
    pub fn push(&mut self, trace: Arc<Trace>, card: &Card) {
        // A snapshot for every frame would crowd out the frames themselves.
        let cost = 15_000 + 50 * trace.events.len() + trace.bytes.len();
        self.replay_cost += cost.min(REPLAY_BETWEEN_SNAPSHOTS / 2);
        self.plain_bytes += trace_bytes(&trace);
        let chunk = Chunk {
            times: self.end..trace.end,
            frame_end: card.frame_start(),
            snapshot: self.next_snapshot.take(),
            written: writes::Blocks::of(&trace),
            events: Stored::Plain(trace),
        };
        self.end = chunk.times.end;
        self.bytes += chunk.bytes();
        self.chunks.push_back(chunk);
        if self.replay_cost >= REPLAY_BETWEEN_SNAPSHOTS {
            (self.next_snapshot, self.replay_cost) = (Some(Box::new(card.clone())), 0);
        }
        self.pack_old_chunks();
        self.drop_old_chunks();
    }

    fn pack_old_chunks(&mut self) {
        while self.plain_bytes > self.budget / 8 && self.packed + 1 < self.chunks.len() {
            let chunk = &mut self.chunks[self.packed];
            if let Stored::Plain(trace) = &chunk.events {
                let (packed, plain) = (Packed::new(trace), trace_bytes(trace));
                self.bytes = self.bytes - plain + packed.bytes();
                self.plain_bytes -= plain;
                chunk.events = Stored::Packed(packed);
            }
            self.packed += 1;
        }
    }

    /// Chunks go a snapshot's worth at a time, and never the last few frames.
    fn drop_old_chunks(&mut self) {
        while self.bytes > self.budget {
            let droppable = self.chunks.len().saturating_sub(UNPACKED_KEPT);
            let Some(count) = (1..droppable).find(|&n| self.chunks[n].snapshot.is_some()) else {
                return;
            };
            for chunk in self.chunks.drain(..count) {
                self.bytes -= chunk.bytes();
                self.first_frame_start = chunk.frame_end;
                if let Stored::Plain(trace) = &chunk.events {
                    self.plain_bytes -= trace_bytes(trace);
                }
            }
            self.first += count as u64;
            self.packed = self.packed.saturating_sub(count);
        }
    }

    /// The memory in use.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// The frames that are kept whole.
    pub fn frames(&self) -> Range<u64> {
        let end = self.first + self.chunks.len() as u64;
        let lacks_its_start = self.times().start > self.first_frame_start;
        end.min(self.first + u64::from(lacks_its_start))..end
    }

    /// The moments that can be replayed to.
    pub fn times(&self) -> Range<Nanos> {
        self.chunks.front().map_or(self.end, |chunk| chunk.times.start)..self.end
    }

    /// When a frame began and ended. One that is not kept is empty, at the nearer end.
    pub fn frame_times(&self, frame: u64) -> Range<Nanos> {
        let start_of =
            |frame: u64| match (frame.saturating_sub(self.first) as usize).min(self.chunks.len()) {
                0 => self.first_frame_start,
                index => self.chunks[index - 1].frame_end,
            };
        start_of(frame)..start_of(frame.saturating_add(1))
    }

    /// The frame being scanned at a moment.
    pub fn frame_at(&self, time: Nanos) -> u64 {
        self.first + self.chunks.partition_point(|chunk| chunk.frame_end <= time) as u64
    }

    /// A replay that stands at or before `time`; at the oldest moment kept, if that is later.
    pub fn replay_from(&self, time: Nanos) -> Replay {
        let begun = self.chunks.partition_point(|chunk| chunk.times.start <= time).max(1);
        let mut chunks = self.chunks.iter().enumerate().take(begun).rev();
        match chunks
            .find_map(|(index, chunk)| Some((index, chunk.times.start, chunk.snapshot.as_deref()?)))
        {
            Some((index, start, card)) => {
                Replay::new(card.clone(), start, self.first + index as u64)
            }
            None => Replay::new(
                *self.next_snapshot.clone().expect("an empty history has its first snapshot"),
                self.end,
                self.first,
            ),
        }
    }

    /// The card at a moment, after any access made at that very moment.
    pub fn card_at(&self, time: Nanos) -> Card {
        let mut replay = self.replay_from(time);
        replay.run_to(self, time, &mut ());
        replay.into_card()
    }

    /// The last access at or before `time` that wrote any of `bits` in the word at a plane offset.
    pub fn last_write(&self, offset: u16, bits: u32, time: Nanos) -> Option<Event> {
        let mut until = time;
        loop {
            let begun = self.chunks.partition_point(|chunk| chunk.times.start <= until);
            let chunk = self.chunks.range(..begun).rfind(|chunk| chunk.written.may_hold(offset))?;
            let mut replay = self.replay_from(chunk.times.start);
            let (start, mut last) = (replay.now(), None);
            let hits = |address: u32, card: &Card| {
                card.decode(address).is_some_and(|target| {
                    target.offset == offset && writes::bits_written(card, target) & bits != 0
                })
            };
            let may_hit = |event: &Event, card: &Card| match event.action {
                Action::Transfer(transfer) => {
                    transfer.direction != Direction::Read
                        && writes::offsets_of(card, transfer.addresses()).contains(&offset.into())
                }
                _ => true,
            };
            replay.accesses_of(
                self,
                until.min(chunk.times.end),
                &mut (),
                may_hit,
                |event, card| {
                    if let Action::Write { address, width, .. } = event.action
                        && (address..address + width as u32).any(|address| hits(address, card))
                    {
                        last = Some(*event);
                    }
                    ControlFlow::Continue(())
                },
            );
            if last.is_some() || start <= self.times().start {
                return last;
            }
            until = start - Nanos(1);
        }
    }

    /// The trace of a chunk, unless it has fallen off or is yet to come.
    fn trace(&self, number: u64) -> Option<Arc<Trace>> {
        let packed = match &self.chunks.get(number.checked_sub(self.first)? as usize)?.events {
            Stored::Plain(trace) => return Some(trace.clone()),
            Stored::Packed(packed) => packed,
        };
        let mut unpacked = self.unpacked.borrow_mut();
        if let Some((_, trace)) = unpacked.iter().find(|(kept, _)| *kept == number) {
            return Some(trace.clone());
        }
        let trace = Arc::new(packed.unpack());
        unpacked.truncate(UNPACKED_KEPT - 1);
        unpacked.push_front((number, trace.clone()));
        Some(trace)
    }
}
