//! From planes to dots: the shifters, the attribute controller, and what receives the result.

mod colours;
mod monitor;
mod shifter;
mod span;

pub(crate) use colours::Colours;
pub use monitor::{Frame, Monitor};
pub(crate) use shifter::{Cell, Shifter};
pub use span::{Disturbance, Screen, Source, Span};
