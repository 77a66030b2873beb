//! Pictures, palettes, models and music from files, for Retrace.
