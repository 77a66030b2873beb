//! The inspector, with no window.

mod files;
mod guests;
mod layout;
mod screen;
mod time;
