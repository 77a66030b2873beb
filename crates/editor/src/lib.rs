//! The window of Retrace's scene modeller.
