//! Music made for Retrace.

/// "Behind the Beam": 46 seconds in A minor, as a four-channel ProTracker module.
pub static BEHIND_THE_BEAM: &[u8] = include_bytes!("../music/behind-the-beam.mod");
