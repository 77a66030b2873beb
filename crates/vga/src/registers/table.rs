//! Every register and field of the IBM VGA, by name.

use super::Meaning::{Bits, Choice, Flag, Number, Planes};
use super::{COUNT, Field, Register, Unit};

pub(super) struct Definition {
    pub name: &'static str,
    pub mask: u8,
    pub fields: &'static [Field],
}

/// A register's mask is the union of its fields; one with no fields is a number of `mask` bits.
macro_rules! registers {
    ($($register:ident = $unit:ident $index:literal $name:literal $(mask $mask:literal)? {
        $($field:ident $bits:literal $field_name:literal $meaning:expr,)*
    })*) => {
        $(
            #[doc = concat!($name, ": ", stringify!($unit), " ", stringify!($index), ".")]
            pub const $register: Register = Unit::$unit.register($index).unwrap();
            $(
                #[doc = concat!($name, " & ", stringify!($bits), ": ", $field_name, ".")]
                pub const $field: Field =
                    Field { register: $register, mask: $bits, name: $field_name, meaning: $meaning };
            )*
        )*

        pub(super) static DEFINITIONS: [Definition; COUNT] =
            [$(Definition { name: $name, mask: 0 $(| $mask)? $(| $bits)*, fields: &[$($field),*] }),*];
    };
}

registers! {
    MISC_OUTPUT = General 0 "Miscellaneous Output" {
        SYNC_POLARITY 0xC0 "sync for" Choice(&["no standard size", "400 lines", "350 lines", "480 lines"]),
        ODD_EVEN_PAGE 0x20 "high page" Flag,
        CLOCK_SELECT 0x0C "clock" Choice(&["25.175 MHz", "28.322 MHz", "external 2", "external 3"]),
        MEMORY_ENABLE 0x02 "memory enable" Flag,
        COLOUR_PORTS 0x01 "CRTC at" Choice(&["3B4h", "3D4h"]),
    }
    FEATURE_CONTROL = General 1 "Feature Control" mask 0xFF {}
    PEL_MASK = General 2 "PEL Mask" {
        PEL_MASK_BITS 0xFF "mask" Bits,
    }
    SUBSYSTEM_ENABLE = General 3 "Video Subsystem Enable" {
        ENABLED 0x01 "enabled" Flag,
    }

    RESET = Sequencer 0x00 "Reset" {
        NO_SYNC_RESET 0x02 "synchronous" Choice(&["reset", "running"]),
        NO_ASYNC_RESET 0x01 "asynchronous" Choice(&["reset", "running"]),
    }
    CLOCKING_MODE = Sequencer 0x01 "Clocking Mode" {
        SCREEN_OFF 0x20 "screen off" Flag,
        LOAD_EVERY_FOURTH 0x10 "load every 4th" Flag,
        HALF_CLOCK 0x08 "half clock" Flag,
        LOAD_EVERY_SECOND 0x04 "load every 2nd" Flag,
        EIGHT_DOTS 0x01 "character" Choice(&["9 dots", "8 dots"]),
    }
    MAP_MASK = Sequencer 0x02 "Map Mask" {
        WRITE_PLANES 0x0F "write" Planes,
    }
    CHARACTER_MAP_SELECT = Sequencer 0x03 "Character Map Select" {
        FONT_A_HIGH 0x20 "font A + 4" Flag,
        FONT_B_HIGH 0x10 "font B + 4" Flag,
        FONT_A 0x0C "font A" Number,
        FONT_B 0x03 "font B" Number,
    }
    MEMORY_MODE = Sequencer 0x04 "Memory Mode" {
        CHAIN_4 0x08 "chain-4" Flag,
        SEQUENTIAL 0x04 "addressing" Choice(&["odd/even", "sequential"]),
        EXTENDED_MEMORY 0x02 "planes of" Choice(&["16 KB", "64 KB"]),
    }

    SET_RESET = Graphics 0x00 "Set/Reset" mask 0x0F {}
    ENABLE_SET_RESET = Graphics 0x01 "Enable Set/Reset" {
        SET_RESET_PLANES 0x0F "set/reset" Planes,
    }
    COLOUR_COMPARE = Graphics 0x02 "Colour Compare" mask 0x0F {}
    DATA_ROTATE = Graphics 0x03 "Data Rotate" {
        FUNCTION 0x18 "function" Choice(&["replace", "AND", "OR", "XOR"]),
        ROTATE_COUNT 0x07 "rotate" Number,
    }
    READ_MAP_SELECT = Graphics 0x04 "Read Map Select" {
        READ_PLANE 0x03 "read" Choice(&["plane 0", "plane 1", "plane 2", "plane 3"]),
    }
    GRAPHICS_MODE = Graphics 0x05 "Graphics Mode" {
        SHIFT_256 0x40 "256-colour shift" Flag,
        SHIFT_CGA 0x20 "CGA shift" Flag,
        ODD_EVEN_READS 0x10 "odd/even reads" Flag,
        READ_MODE 0x08 "read mode" Number,
        WRITE_MODE 0x03 "write mode" Number,
    }
    GRAPHICS_MISC = Graphics 0x06 "Graphics Miscellaneous" {
        MEMORY_MAP 0x0C "window" Choice(&["A0000-BFFFF", "A0000-AFFFF", "B0000-B7FFF", "B8000-BFFFF"]),
        CHAIN_ODD_EVEN 0x02 "chain odd/even" Flag,
        NO_CHARACTER_GENERATOR 0x01 "graphics" Flag,
    }
    COLOUR_DONT_CARE = Graphics 0x07 "Colour Don't Care" {
        COMPARED_PLANES 0x0F "compare" Planes,
    }
    BIT_MASK = Graphics 0x08 "Bit Mask" {
        BIT_MASK_BITS 0xFF "mask" Bits,
    }

    PALETTE_0 = Attribute 0x00 "Palette 0" mask 0x3F {}
    PALETTE_1 = Attribute 0x01 "Palette 1" mask 0x3F {}
    PALETTE_2 = Attribute 0x02 "Palette 2" mask 0x3F {}
    PALETTE_3 = Attribute 0x03 "Palette 3" mask 0x3F {}
    PALETTE_4 = Attribute 0x04 "Palette 4" mask 0x3F {}
    PALETTE_5 = Attribute 0x05 "Palette 5" mask 0x3F {}
    PALETTE_6 = Attribute 0x06 "Palette 6" mask 0x3F {}
    PALETTE_7 = Attribute 0x07 "Palette 7" mask 0x3F {}
    PALETTE_8 = Attribute 0x08 "Palette 8" mask 0x3F {}
    PALETTE_9 = Attribute 0x09 "Palette 9" mask 0x3F {}
    PALETTE_A = Attribute 0x0A "Palette 10" mask 0x3F {}
    PALETTE_B = Attribute 0x0B "Palette 11" mask 0x3F {}
    PALETTE_C = Attribute 0x0C "Palette 12" mask 0x3F {}
    PALETTE_D = Attribute 0x0D "Palette 13" mask 0x3F {}
    PALETTE_E = Attribute 0x0E "Palette 14" mask 0x3F {}
    PALETTE_F = Attribute 0x0F "Palette 15" mask 0x3F {}
    ATTRIBUTE_MODE = Attribute 0x10 "Attribute Mode Control" {
        SELECT_BITS_5_4 0x80 "colour select gives bits 5-4" Flag,
        EIGHT_BIT_PIXELS 0x40 "8-bit pixels" Flag,
        SPLIT_STOPS_PANNING 0x20 "no panning below the split" Flag,
        BLINK 0x08 "blink" Flag,
        LINE_GRAPHICS 0x04 "line graphics" Flag,
        MONOCHROME 0x02 "monochrome" Flag,
        GRAPHICS 0x01 "graphics" Flag,
    }
    OVERSCAN = Attribute 0x11 "Overscan Colour" mask 0xFF {}
    PLANE_ENABLE = Attribute 0x12 "Colour Plane Enable" {
        STATUS_MULTIPLEXER 0x30 "status echoes" Choice(&["P2 P0", "P5 P4", "P3 P1", "P7 P6"]),
        SHOWN_PLANES 0x0F "show" Planes,
    }
    PEL_PANNING = Attribute 0x13 "Horizontal Pel Panning" mask 0x0F {}
    COLOUR_SELECT = Attribute 0x14 "Colour Select" {
        COLOUR_BITS_7_6 0x0C "bits 7-6" Number,
        COLOUR_BITS_5_4 0x03 "bits 5-4" Number,
    }

    HORIZONTAL_TOTAL = Crtc 0x00 "Horizontal Total" mask 0xFF {}
    HORIZONTAL_DISPLAY_END = Crtc 0x01 "Horizontal Display End" mask 0xFF {}
    HORIZONTAL_BLANK_START = Crtc 0x02 "Horizontal Blank Start" mask 0xFF {}
    HORIZONTAL_BLANK_END = Crtc 0x03 "Horizontal Blank End" {
        NO_LIGHT_PEN 0x80 "no light pen" Flag,
        DISPLAY_SKEW 0x60 "display skew" Number,
        BLANK_END_LOW 0x1F "blank end" Number,
    }
    HORIZONTAL_RETRACE_START = Crtc 0x04 "Horizontal Retrace Start" mask 0xFF {}
    HORIZONTAL_RETRACE_END = Crtc 0x05 "Horizontal Retrace End" {
        BLANK_END_5 0x80 "blank end bit 5" Flag,
        RETRACE_DELAY 0x60 "retrace delay" Number,
        HORIZONTAL_SYNC_END 0x1F "retrace end" Number,
    }
    VERTICAL_TOTAL = Crtc 0x06 "Vertical Total" mask 0xFF {}
    OVERFLOW = Crtc 0x07 "Overflow" {
        VERTICAL_RETRACE_START_9 0x80 "retrace start bit 9" Flag,
        VERTICAL_DISPLAY_END_9 0x40 "display end bit 9" Flag,
        VERTICAL_TOTAL_9 0x20 "total bit 9" Flag,
        LINE_COMPARE_8 0x10 "line compare bit 8" Flag,
        VERTICAL_BLANK_START_8 0x08 "blank start bit 8" Flag,
        VERTICAL_RETRACE_START_8 0x04 "retrace start bit 8" Flag,
        VERTICAL_DISPLAY_END_8 0x02 "display end bit 8" Flag,
        VERTICAL_TOTAL_8 0x01 "total bit 8" Flag,
    }
    PRESET_ROW_SCAN = Crtc 0x08 "Preset Row Scan" {
        BYTE_PANNING 0x60 "byte panning" Number,
        FIRST_ROW_SCAN 0x1F "row scan" Number,
    }
    MAXIMUM_SCAN_LINE = Crtc 0x09 "Maximum Scan Line" {
        SCAN_DOUBLING 0x80 "scan doubling" Flag,
        LINE_COMPARE_9 0x40 "line compare bit 9" Flag,
        VERTICAL_BLANK_START_9 0x20 "blank start bit 9" Flag,
        LAST_ROW_SCAN 0x1F "last row scan" Number,
    }
    CURSOR_START = Crtc 0x0A "Cursor Start" {
        CURSOR_OFF 0x20 "cursor off" Flag,
        CURSOR_FIRST_ROW 0x1F "first row" Number,
    }
    CURSOR_END = Crtc 0x0B "Cursor End" {
        CURSOR_SKEW 0x60 "skew" Number,
        CURSOR_LAST_ROW 0x1F "last row" Number,
    }
    START_ADDRESS_HIGH = Crtc 0x0C "Start Address High" mask 0xFF {}
    START_ADDRESS_LOW = Crtc 0x0D "Start Address Low" mask 0xFF {}
    CURSOR_ADDRESS_HIGH = Crtc 0x0E "Cursor Address High" mask 0xFF {}
    CURSOR_ADDRESS_LOW = Crtc 0x0F "Cursor Address Low" mask 0xFF {}
    VERTICAL_RETRACE_START = Crtc 0x10 "Vertical Retrace Start" mask 0xFF {}
    VERTICAL_RETRACE_END = Crtc 0x11 "Vertical Retrace End" {
        PROTECT 0x80 "protect 0-7" Flag,
        FIVE_REFRESH_CYCLES 0x40 "five refresh cycles" Flag,
        INTERRUPT_DISABLED 0x20 "interrupt disabled" Flag,
        INTERRUPT_ARMED 0x10 "interrupt armed" Flag,
        VERTICAL_SYNC_END 0x0F "retrace end" Number,
    }
    VERTICAL_DISPLAY_END = Crtc 0x12 "Vertical Display End" mask 0xFF {}
    OFFSET = Crtc 0x13 "Offset" mask 0xFF {}
    UNDERLINE_LOCATION = Crtc 0x14 "Underline Location" {
        DWORD_MODE 0x40 "doubleword mode" Flag,
        COUNT_BY_4 0x20 "count by 4" Flag,
        UNDERLINE_ROW 0x1F "underline row" Number,
    }
    VERTICAL_BLANK_START = Crtc 0x15 "Vertical Blank Start" mask 0xFF {}
    VERTICAL_BLANK_END = Crtc 0x16 "Vertical Blank End" mask 0xFF {}
    CRTC_MODE = Crtc 0x17 "CRTC Mode Control" {
        SYNCS_ON 0x80 "syncs on" Flag,
        BYTE_MODE 0x40 "addressing by" Choice(&["word", "byte"]),
        WRAP_AT_15 0x20 "wrap bit" Choice(&["13", "15"]),
        COUNT_BY_2 0x08 "count by 2" Flag,
        LINES_BY_2 0x04 "line counter halved" Flag,
        LINEAR_BIT_14 0x02 "bit 14 from" Choice(&["row scan", "address"]),
        LINEAR_BIT_13 0x01 "bit 13 from" Choice(&["row scan", "address"]),
    }
    LINE_COMPARE = Crtc 0x18 "Line Compare" mask 0xFF {}
}
