//! The lab, on guests whose faults are known.

mod artefacts;
mod descending;
mod guests;
mod history;
mod mistakes;
mod stills;
