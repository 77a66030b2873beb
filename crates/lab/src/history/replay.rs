//! A card that follows a history forwards.

use std::ops::ControlFlow;

use retrace_machine::{Action, Direction, Event, Progress, Transfer};
use retrace_vga::{Card, Nanos, Screen};

use super::History;

/// A card at some moment of a [`History`], which can be run on to any later one.
///
/// It stays valid as the history grows, until its own moment falls off.
#[derive(Clone)]
pub struct Replay {
    card: Card,
    now: Nanos,
    chunk: u64,
    event: usize,
    /// How far the next event has got, if it is a transfer that was stopped halfway.
    progress: Option<Progress>,
}

impl Replay {
    pub(super) fn new(card: Card, now: Nanos, chunk: u64) -> Self {
        Self { card, now, chunk, event: 0, progress: None }
    }

    /// The card.
    pub fn card(&self) -> &Card {
        &self.card
    }

    /// The card, to keep.
    pub fn into_card(self) -> Card {
        self.card
    }

    /// The moment reached.
    pub fn now(&self) -> Nanos {
        self.now
    }

    /// Makes every access up to and at `time`, and scans up to the dot of that moment.
    pub fn run_to(&mut self, history: &History, time: Nanos, screen: &mut dyn Screen) {
        self.visit(history, time, screen, |_, _, _| ControlFlow::Continue(()));
    }

    /// As [`run_to`](Self::run_to), showing `each` every event with its trace's bytes and the card
    /// as the event finds it. On `Break` the replay stops before that event.
    pub fn visit(
        &mut self,
        history: &History,
        time: Nanos,
        screen: &mut dyn Screen,
        mut each: impl FnMut(&Event, &[u8], &Card) -> ControlFlow<()>,
    ) {
        self.step_through(history, time, screen, |replay, event, bytes, screen| {
            if replay.progress.is_none() {
                each(event, bytes, &replay.card)?;
            }
            replay.apply(event, bytes, time, screen)
        });
    }

    /// As [`visit`](Self::visit), but a transfer is shown as its single reads and writes. A copy's
    /// read and write are shown together, before either is made.
    pub fn accesses(
        &mut self,
        history: &History,
        time: Nanos,
        screen: &mut dyn Screen,
        each: impl FnMut(&Event, &Card) -> ControlFlow<()>,
    ) {
        self.accesses_of(history, time, screen, |_, _| true, each);
    }

    /// As [`accesses`](Self::accesses), passing quickly over the events that are not `wanted`.
    pub fn accesses_of(
        &mut self,
        history: &History,
        time: Nanos,
        screen: &mut dyn Screen,
        wanted: impl Fn(&Event, &Card) -> bool,
        mut each: impl FnMut(&Event, &Card) -> ControlFlow<()>,
    ) {
        self.step_through(history, time, screen, |replay, event, bytes, screen| {
            if !wanted(event, &replay.card) {
                return replay.apply(event, bytes, time, screen);
            }
            let Action::Transfer(transfer) = event.action else {
                each(event, &replay.card)?;
                return replay.apply(event, bytes, time, screen);
            };
            let mut progress = replay.progress.unwrap_or(event.time.into());
            while progress.done < usize::from(transfer.count) {
                replay.progress = Some(progress);
                if progress.now > time {
                    replay.now = time;
                    return ControlFlow::Break(());
                }
                replay.now = progress.now;
                replay.card.advance(progress.now, screen);
                for action in single_accesses(&transfer, progress.done, bytes, &replay.card)
                    .into_iter()
                    .flatten()
                {
                    each(&Event { time: progress.now, action, ..*event }, &replay.card)?;
                }
                let one_more = Transfer { count: progress.done as u16 + 1, ..transfer };
                progress = one_more.replay(progress, Nanos::NEVER, bytes, &mut replay.card, screen);
            }
            ControlFlow::Continue(())
        });
    }

    /// Hands `step` each event up to `time`, for it to apply. On `Break` that event stays next.
    #[inline]
    fn step_through(
        &mut self,
        history: &History,
        time: Nanos,
        screen: &mut dyn Screen,
        mut step: impl FnMut(&mut Self, &Event, &[u8], &mut dyn Screen) -> ControlFlow<()>,
    ) {
        let time = time.min(history.end).max(self.now);
        'chunks: while let Some(trace) = history.trace(self.chunk) {
            for event in &trace.events[self.event..] {
                if event.time > time {
                    break 'chunks;
                }
                self.now = self.now.max(event.time);
                self.card.advance(event.time, screen);
                if step(self, event, &trace.bytes, screen).is_break() {
                    return self.card.catch_up(self.now, screen);
                }
                (self.event, self.progress) = (self.event + 1, None);
            }
            if trace.end > time {
                break;
            }
            (self.chunk, self.event) = (self.chunk + 1, 0);
        }
        self.now = time;
        self.card.catch_up(time, screen);
    }

    /// Applies an event, or as much of a transfer as comes by `time`.
    #[inline]
    fn apply(
        &mut self,
        event: &Event,
        bytes: &[u8],
        time: Nanos,
        screen: &mut dyn Screen,
    ) -> ControlFlow<()> {
        let Action::Transfer(transfer) = event.action else {
            event.replay(bytes, &mut self.card, screen);
            return ControlFlow::Continue(());
        };
        let from = self.progress.unwrap_or(event.time.into());
        let progress = transfer.replay(from, time + Nanos(1), bytes, &mut self.card, screen);
        if progress.done == usize::from(transfer.count) {
            return ControlFlow::Continue(());
        }
        (self.progress, self.now) = (Some(progress), time);
        ControlFlow::Break(())
    }
}

/// The read and the write that make up one access of a transfer.
fn single_accesses(
    transfer: &Transfer,
    number: usize,
    bytes: &[u8],
    card: &Card,
) -> [Option<Action>; 2] {
    let (width, (address, source)) = (transfer.width, transfer.access(number));
    let gather = |first: u32, byte: &dyn Fn(u32) -> u8| {
        (0..width as u32).fold(0, |value, n| value | u32::from(byte(first + n)) << (8 * n))
    };
    let peek = |address: u32| gather(address, &|address| card.peek(address));
    let read = |address: u32| Some(Action::Read { address, width, value: peek(address) });
    let write = |value: u32| Some(Action::Write { address, width, value });
    match transfer.direction {
        Direction::Write => [None, write(gather(source, &|index| bytes[index as usize]))],
        Direction::Read => [read(address), None],
        Direction::Copy | Direction::CopyDown => [read(source), write(peek(source))],
    }
}
