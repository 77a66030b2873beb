//! Physical addresses in the BIOS data area, where the BIOS keeps all that it knows.

/// Word: the installed equipment, as INT 11h reports it.
pub const EQUIPMENT: u32 = 0x410;
/// The shift keys and locks.
pub const SHIFT_FLAGS: u32 = 0x417;
/// The left Ctrl and Alt keys, and the lock keys that are down.
pub const HELD_FLAGS: u32 = 0x418;
/// Word: the offset in segment 40h of the next key to be taken.
pub const KEY_HEAD: u32 = 0x41A;
/// Word: the offset at which the next key will be stored.
pub const KEY_TAIL: u32 = 0x41C;
/// Sixteen words: the key queue.
pub const KEY_QUEUE: u32 = 0x41E;
/// The video mode.
pub const MODE: u32 = 0x449;
/// Word: characters a row.
pub const COLUMNS: u32 = 0x44A;
/// Word: bytes a page.
pub const PAGE_SIZE: u32 = 0x44C;
/// Word: where the shown page starts.
pub const PAGE_START: u32 = 0x44E;
/// Eight words: each page's cursor, column first.
pub const CURSORS: u32 = 0x450;
/// Word: the cursor's last and first rows.
pub const CURSOR_SHAPE: u32 = 0x460;
/// The shown page.
pub const PAGE: u32 = 0x462;
/// Word: the CRTC's index port.
pub const CRTC_PORT: u32 = 0x463;
/// What a CGA's mode control register would hold.
pub const CGA_MODE: u32 = 0x465;
/// What a CGA's colour select register would hold.
pub const CGA_COLOUR: u32 = 0x466;
/// Doubleword: timer ticks since midnight.
pub const TICKS: u32 = 0x46C;
/// Set when the tick count passes midnight.
pub const MIDNIGHT: u32 = 0x470;
/// Two words: the offsets of the key queue's start and end.
pub const KEY_QUEUE_BOUNDS: u32 = 0x480;
/// Rows of characters, less one.
pub const LAST_ROW: u32 = 0x484;
/// Word: scanlines a character.
pub const CELL_HEIGHT: u32 = 0x485;
/// Bit 7: the last mode set kept memory. Bit 0: cursor shapes are taken literally.
pub const VIDEO_CONTROL: u32 = 0x487;
/// What an EGA's switches would say.
pub const SWITCHES: u32 = 0x488;
/// Options for the next mode set.
pub const MODE_OPTIONS: u32 = 0x489;
/// The index of the display combination.
pub const DISPLAY_COMBINATION: u32 = 0x48A;
/// The right Ctrl and Alt keys, and whether the last byte was a prefix.
pub const KEYBOARD_STATUS: u32 = 0x496;
