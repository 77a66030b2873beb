//! Procedural scenes for Retrace: generators, modifiers, text and packed formats.
