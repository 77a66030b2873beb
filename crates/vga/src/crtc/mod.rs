//! The CRT controller: counters, compared with registers as they run.
//!
//! Nothing here knows a mode number. Mode X and split screens are only register values, and a
//! guest may change those halfway down a frame. Every compare is for equality and sets or clears a
//! flag, so a start beyond the total never fires and an unmatched end carries over.
//!
//! Not modelled: display skew, the position of horizontal sync (it moves the picture on a monitor,
//! not within the frame) and DRAM refresh.

mod horizontal;
mod timing;
mod vertical;

pub(crate) use horizontal::{LinePlan, MAX_CHARACTERS};
pub use timing::{Axis, Timing};
pub use vertical::Vertical;
