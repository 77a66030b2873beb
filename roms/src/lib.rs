//! What Retrace's machine ships with: fonts, scripts, programs, scenes, music and art.

pub mod fonts;
