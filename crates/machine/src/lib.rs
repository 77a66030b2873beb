//! The PC around Retrace's VGA: clock, bus, chipset, video BIOS, trace and bus scripts.
//!
//! A [`Guest`] drives a [`Machine`] through ports and memory, and every access takes the time that
//! it took on the chosen [`Profile`]. A [`Session`] runs the two a frame at a time.

pub mod bios;
pub mod chipset;
mod clock;
mod guest;
pub mod input;
mod machine;
mod profile;
pub mod script;
mod session;
mod trace;

pub use guest::{Failure, Guest, ListingLine, SiteInfo, Status};
pub use input::{Button, Input, InputScript, Key};
pub use machine::{Machine, RAM_SIZE, RETRACE_IRQ, VIDEO_MEMORY};
pub use profile::{Config, Pace, Profile};
pub use retrace_vga::{self as vga, Frame, Nanos, Snow};
pub use session::Session;
pub use trace::{
    Action, Direction, Edit, Event, FarAddress, Mark, Poll, Progress, Site, Trace, Transfer, Wait,
    Width,
};
