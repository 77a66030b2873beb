//! The PC around Retrace's VGA: clock, bus, chipset, video BIOS, trace and bus scripts.
