//! The graphics library, against naive versions that decide one pixel at a time.

mod bench;
mod drawing;
mod hardware;
mod mapping;
