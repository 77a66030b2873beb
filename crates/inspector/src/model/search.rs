//! Finding accesses and beam positions in a history.

use std::ops::ControlFlow;

use retrace_lab::{History, Replay};
use retrace_machine::{Action, Event};
use retrace_vga::{Beam, Card, Nanos, Screen, Span};

use super::cursor::just_before;

/// Whether an event reached a port or display memory.
pub fn is_access(event: &Event) -> bool {
    !matches!(event.action, Action::Mark(_))
}

/// The first single access after `replay` and by `until` that is `wanted`. That is asked of a
/// whole string instruction first, and only then of its accesses.
pub fn next_access(
    history: &History,
    mut replay: Replay,
    until: Nanos,
    wanted: impl Fn(&Event, &Card) -> bool,
) -> Option<Event> {
    let mut found = None;
    replay.accesses_of(history, until, &mut (), &wanted, |event, card| {
        found = wanted(event, card).then_some(*event);
        if found.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    found
}

/// The last single access by `until` that belongs to a `wanted` event.
pub fn last_access(
    history: &History,
    until: Nanos,
    wanted: impl Fn(&Event) -> bool,
) -> Option<Event> {
    let mut end = until;
    loop {
        let mut replay = history.replay_from(end);
        let (start, mut last) = (replay.now(), None);
        replay.visit(history, end, &mut (), |event, _, _| {
            if wanted(event) {
                last = Some(*event);
            }
            ControlFlow::Continue(())
        });
        match last {
            Some(whole @ Event { action: Action::Transfer(_), .. }) => {
                let (is_it, mut replay) =
                    (|event: &Event, _: &Card| *event == whole, history.replay_from(start));
                replay.accesses_of(history, end, &mut (), is_it, |event, _| {
                    last = Some(*event);
                    ControlFlow::Continue(())
                });
                return last;
            }
            None if start > history.times().start => end = just_before(start),
            _ => return last,
        }
    }
}

/// When the beam reached a place, if it did by `until` and after `replay`.
pub fn time_of_beam(
    history: &History,
    mut replay: Replay,
    until: Nanos,
    is_on_line: impl Fn(Beam) -> bool,
    dot: usize,
) -> Option<Nanos> {
    let (after, mut found) = (replay.now(), None);
    let mut watch = EachSpan(|span: &Span<'_>| {
        let beam = Beam { frame: span.card().frame(), scanline: span.scanline(), dot };
        if found.is_none() && is_on_line(beam) {
            let time = span.time_of(dot).min(just_before(span.card().line_times().end));
            found = Some(time).filter(|&time| time > after && time <= until);
        }
    });
    // A span is handed over once the beam has left its first dot.
    replay.run_to(history, until + Nanos::from_micros(1), &mut watch);
    found
}

/// A screen made of a closure.
pub struct EachSpan<F>(pub F);

impl<F: FnMut(&Span<'_>)> Screen for EachSpan<F> {
    fn span(&mut self, span: &Span<'_>) {
        self.0(span);
    }
}
