//! Guests written against the library, run on the machine.

mod audio;
mod gfx;
mod pc;
