//! The `retrace` commands.
