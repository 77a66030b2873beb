//! What Retrace's machine ships with: fonts, scripts, programs, scenes, music and art.

pub mod art;
pub mod fonts;
pub mod music;
pub mod scenes;
