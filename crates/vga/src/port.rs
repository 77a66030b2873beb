//! The card's I/O ports, and the bits of its status registers.

/// Attribute index and data, alternating.
pub const ATTRIBUTE: u16 = 0x3C0;
/// Attribute data, for reading.
pub const ATTRIBUTE_READ: u16 = 0x3C1;
/// Miscellaneous Output when written; Input Status 0 when read.
pub const MISC_OUTPUT: u16 = 0x3C2;
/// Video Subsystem Enable.
pub const ENABLE: u16 = 0x3C3;
/// Sequencer index.
pub const SEQUENCER_INDEX: u16 = 0x3C4;
/// Sequencer data.
pub const SEQUENCER_DATA: u16 = 0x3C5;
/// PEL Mask.
pub const PEL_MASK: u16 = 0x3C6;
/// DAC read address when written; DAC state when read.
pub const DAC_READ_INDEX: u16 = 0x3C7;
/// DAC write address.
pub const DAC_WRITE_INDEX: u16 = 0x3C8;
/// DAC data: red, green, blue.
pub const DAC_DATA: u16 = 0x3C9;
/// Feature Control, for reading.
pub const FEATURE_READ: u16 = 0x3CA;
/// Miscellaneous Output, for reading.
pub const MISC_READ: u16 = 0x3CC;
/// Graphics controller index.
pub const GRAPHICS_INDEX: u16 = 0x3CE;
/// Graphics controller data.
pub const GRAPHICS_DATA: u16 = 0x3CF;
/// CRTC index; 3B4h in monochrome modes.
pub const CRTC_INDEX: u16 = 0x3D4;
/// CRTC data; 3B5h in monochrome modes.
pub const CRTC_DATA: u16 = 0x3D5;
/// Input Status 1 when read, Feature Control when written; 3BAh in monochrome modes.
pub const STATUS: u16 = 0x3DA;

/// Every port that the card may answer.
pub const ALL: core::ops::RangeInclusive<u16> = 0x3B0..=0x3DF;

/// Input Status 1: the beam is outside the displayed area.
pub const NOT_DISPLAYING: u8 = 0x01;
/// Input Status 1: the vertical sync pulse.
pub const VERTICAL_RETRACE: u8 = 0x08;
/// Input Status 1: two bits of the DAC index under the beam.
pub const DIAGNOSTIC: u8 = 0x30;
/// The attribute index byte: set to show the picture, clear to load the palette.
pub const PALETTE_ADDRESS_SOURCE: u8 = 0x20;
