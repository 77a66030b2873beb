//! Reads a Retrace trace: replay, artefacts, mistakes and reports.

pub mod export;
