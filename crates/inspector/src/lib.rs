//! Retrace's window: playback, sound, stepping and panels.
