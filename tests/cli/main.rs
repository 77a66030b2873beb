//! The `retrace` binary, run as a user runs it.

mod artefacts;
mod check;
#[cfg(feature = "gallery")]
mod completions;
mod conformance;
#[cfg(all(feature = "gallery", feature = "x86"))]
mod docs;
#[cfg(feature = "x86")]
mod dos;
#[cfg(feature = "gallery")]
mod gallery;
mod render;
#[cfg(feature = "gallery")]
mod scene;
mod scripts;
mod support;
mod trace;
#[cfg(all(feature = "window", feature = "gallery"))]
mod window;
