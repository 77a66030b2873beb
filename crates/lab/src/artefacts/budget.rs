//! Where a picture's time went. The line that lost the race is often not the line that wasted it.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::ops::Range;

use retrace_machine::{Action, Event, Mark};
use retrace_vga::{Nanos, port};

use crate::sites::Place;
use crate::{Budget, Spender, writes};

/// Sites named in a budget.
const MOST_SPENDERS: usize = 5;

fn draws(event: &Event) -> bool {
    writes::addresses(event).is_some()
        || matches!(
            event.action,
            Action::Out { port: port::DAC_DATA, .. } | Action::In { port: port::DAC_DATA, .. }
        )
}

/// When an event's own part ends, if what follows it is not its doing: after a wait or a return,
/// the time belongs to whoever makes the next access.
fn lets_go(event: &Event, next: Nanos) -> Option<Nanos> {
    match event.action {
        Action::Status(poll) => Some(event.time + Nanos(poll.duration.into())),
        Action::Mark(Mark::Wait(_)) => Some(next),
        Action::Mark(Mark::InterruptReturn) => Some(event.time),
        _ => None,
    }
}

/// The budget of a picture, but for what the beam allowed.
pub(crate) fn budget<'a>(
    events: impl Iterator<Item = &'a Event> + Clone,
    times: &Range<Nanos>,
) -> Budget {
    let following = events
        .clone()
        .skip(1)
        .map(|event| (event.time, Some(event.site)))
        .chain([(times.end, None)]);
    let steps = events.zip(following);

    let waited = |(event, (next, _)): (&Event, (Nanos, _))| match event.action {
        Action::Mark(Mark::InterruptReturn) => None,
        _ => lets_go(event, next),
    };
    let start = steps
        .clone()
        .take_while(|(event, _)| !draws(event))
        .filter_map(waited)
        .last()
        .unwrap_or(times.start);
    let end =
        steps.clone().filter(|(event, _)| draws(event)).last().map_or(start, |(_, (next, _))| next);

    // Each with its place in the order of appearance, which settles ties.
    let mut shares: HashMap<Place, (usize, Spender)> = HashMap::new();
    let mut charge = |site, from: Nanos, to: Nanos| {
        let time = to.min(end) - from.max(start);
        if time > Nanos::ZERO {
            let newcomer = (shares.len(), Spender { site, time: Nanos::ZERO });
            shares.entry(Place::from(site)).or_insert(newcomer).1.time += time;
        }
    };
    for (event, (next, next_site)) in steps {
        let handed_over = lets_go(event, next).unwrap_or(next);
        charge(event.site, event.time, handed_over);
        charge(next_site.unwrap_or(event.site), handed_over, next);
    }
    let mut spenders: Vec<_> = shares.into_values().collect();
    spenders.sort_by_key(|&(first, Spender { time, .. })| (Reverse(time), first));
    let spenders = spenders.into_iter().take(MOST_SPENDERS).map(|(_, spender)| spender).collect();
    Budget { start, took: end - start, allowed: Nanos::ZERO, spenders }
}
