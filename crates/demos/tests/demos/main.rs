//! The gallery, run as its users run it.

mod flat;
mod golden;
mod solid;
