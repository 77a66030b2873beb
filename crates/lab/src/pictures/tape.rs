//! The events of the pictures that have not been judged yet.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use retrace_machine::{Event, Trace};

/// The place just before an event, counted from the start of the run.
pub(crate) type Position = u64;

#[derive(Default)]
pub(crate) struct Tape {
    /// Each trace, with the position of its first event.
    traces: VecDeque<(Position, Arc<Trace>)>,
    end: Position,
}

impl Tape {
    /// Adds a trace, and gives the position of its first event.
    pub fn push(&mut self, trace: Arc<Trace>) -> Position {
        let start = self.end;
        self.end += trace.events.len() as u64;
        if self.end > start {
            self.traces.push_back((start, trace));
        }
        start
    }

    /// The position after the last event.
    pub fn end(&self) -> Position {
        self.end
    }

    pub fn forget_before(&mut self, position: Position) {
        while self
            .traces
            .pop_front_if(|(start, trace)| *start + trace.events.len() as u64 <= position)
            .is_some()
        {}
    }

    /// The events between two positions, each with the bytes of its trace.
    pub fn events(
        &self,
        range: Range<Position>,
    ) -> impl DoubleEndedIterator<Item = (&Event, &[u8])> + Clone {
        self.traces.iter().flat_map(move |(start, trace)| {
            let index = |position: Position| {
                (position.saturating_sub(*start) as usize).min(trace.events.len())
            };
            trace.events[index(range.start)..index(range.end)]
                .iter()
                .map(|event| (event, &trace.bytes[..]))
        })
    }
}
