//! Snow: the card says which dots it disturbed, and the access being made is the cause.

use retrace_machine::Site;
use retrace_vga::{Beam, Disturbance, Nanos, Snow};

use super::{Fault, Sighting};
use crate::pictures::Cause;
use crate::{Kind, Medium};

/// The fault of an access by `site` at `time`.
pub(crate) fn snowflake(disturbance: &Disturbance, site: Site, time: Nanos) -> Fault {
    let beam = Beam {
        frame: disturbance.frame,
        scanline: disturbance.scanline,
        dot: disturbance.dots.start,
    };
    let medium = if disturbance.snow == Snow::Dac { Medium::Palette } else { Medium::Memory };
    Fault::new(Kind::Snow, medium, Cause { site, time, beam }, Sighting { beam, time })
}
