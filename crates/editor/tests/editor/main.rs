//! The editor's logic, and its panels laid out with no window.

mod files;
mod history;
mod keys;
mod objects;
mod panels;
mod support;
mod viewport;
