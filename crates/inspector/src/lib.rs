//! Retrace's window: playback, sound, stepping and panels.

mod catalogue;
pub mod shell;

pub use catalogue::{Catalogue, Demo, Opener, Origin, Request, Variant};
pub use shell::WindowError;
