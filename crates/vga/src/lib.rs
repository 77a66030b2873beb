//! An IBM VGA for emulators: timed accesses in, dots out.
//!
//! The [`Card`] is counters and comparators. It has no mode numbers, does no I/O and needs only
//! `alloc`. Give it each access with its time, and a [`Screen`] to scan to:
//!
//! ```
//! use retrace_vga::{Card, Config, Monitor, Nanos, port, reg};
//!
//! let (mut card, mut monitor) = (Card::new(Config::default()), Monitor::new());
//! // The least that makes a raster: 640 by 400 dots of border. A BIOS would do this by `write_port`.
//! for (register, value) in [
//!     (reg::RESET, 3), (reg::CLOCKING_MODE, 1), (reg::HORIZONTAL_TOTAL, 0x5F),
//!     (reg::HORIZONTAL_DISPLAY_END, 0x4F), (reg::HORIZONTAL_BLANK_START, 0xFF),
//!     (reg::VERTICAL_TOTAL, 0xBF), (reg::VERTICAL_DISPLAY_END, 0x8F),
//!     (reg::VERTICAL_BLANK_START, 0xFF), (reg::OVERFLOW, 0x0B),
//! ] {
//!     card.set_register(Nanos::ZERO, register, value, &mut monitor);
//! }
//!
//! // Turn colour 0 red 6 ms into the frame.
//! for level in [63, 0, 0] {
//!     card.write_port(Nanos::from_millis(6), port::DAC_DATA, level, &mut monitor);
//! }
//! card.advance(card.next_event(), &mut monitor);
//!
//! // The beam was on scanline 188, at dot 650.
//! let frame = monitor.frame();
//! assert_eq!((frame.width, frame.height), (640, 400));
//! assert_eq!((frame.rgb(0, 188), frame.rgb(0, 189)), ([0, 0, 0], [255, 0, 0]));
//! ```
//!
//! The `serde` feature makes a [`Card`] serialisable.

#![no_std]

extern crate alloc;

mod card;
mod config;
mod crtc;
mod dac;
mod data_path;
mod memory;
mod output;
pub mod port;
mod registers;
mod time;

pub use card::{Beam, Card, Indices, PortTarget, Run};
pub use config::{Config, PanLatch, Snow, Speck, StartLatch};
pub use crtc::{Axis, Timing, Vertical};
pub use dac::{BLACK, Colour, Dac, DacPort, colour};
pub use data_path::Target;
pub use memory::{PLANE_SIZE, Planes};
pub use output::{Disturbance, Frame, Monitor, Screen, Source, Span};
pub use registers::{Field, Meaning, Register, Registers, Unit, table as reg};
pub use time::Nanos;
