//! An IBM VGA for emulators: timed accesses in, dots out.
