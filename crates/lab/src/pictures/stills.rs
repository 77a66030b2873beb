//! Pictures that are no step of an animation. Watching one being drawn is not a tear.
//!
//! Only a guest that takes no notice of the beam gets the benefit of this doubt.

use retrace_machine::Event;
use retrace_vga::Nanos;

use crate::{Evidence, writes};

/// A screen that has stood for this long is a slide, and so is the one that replaces it.
const SLIDE: Nanos = Nanos::from_millis(500);

#[derive(Default)]
pub(crate) struct Stills {
    /// When the last picture to change memory last wrote, and whether it only added.
    last: Option<(Nanos, bool)>,
}

impl Stills {
    /// Follows a picture whose `events` changed the `old` words to the `new`.
    /// Says whether it is a slide, or more of a drawing that grows with nothing taken away.
    pub fn follow<'a>(
        &mut self,
        evidence: Option<Evidence>,
        events: impl DoubleEndedIterator<Item = (&'a Event, &'a [u8])>,
        [old, new]: [&[u32]; 2],
    ) -> bool {
        if !matches!(evidence, Some(Evidence::IdleWaits | Evidence::Sweeps) | None) {
            self.last = None;
            return false;
        }
        let mut writes =
            events.filter_map(|(event, _)| writes::addresses(event).map(|_| event.time));
        let Some(start) = writes.next() else { return false };
        let adds = old.iter().zip(new).all(|(old, new)| old & !new == 0);
        let last = self.last.replace((writes.next_back().unwrap_or(start), adds));
        last.is_some_and(|(ended, added)| start - ended >= SLIDE || (added && adds))
    }
}
