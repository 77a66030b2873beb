//! Reads a Retrace trace: replay, artefacts, mistakes and reports.
