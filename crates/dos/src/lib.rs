//! Write DOS-style VGA programs in Rust, for Retrace.
