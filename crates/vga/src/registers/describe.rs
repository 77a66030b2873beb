//! Registers in words, for traces and debuggers.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

use super::table::DEFINITIONS;
use super::{Field, Meaning, Register, Unit};

impl Unit {
    /// What the data sheet calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::General => "General",
            Self::Sequencer => "Sequencer",
            Self::Graphics => "Graphics",
            Self::Attribute => "Attribute",
            Self::Crtc => "CRTC",
        }
    }
}

impl Register {
    /// What the data sheet calls it.
    pub fn name(self) -> &'static str {
        DEFINITIONS[self.slot()].name
    }

    /// Its fields, from the top bit down; none if it is one plain number.
    pub fn fields(self) -> &'static [Field] {
        DEFINITIONS[self.slot()].fields
    }

    /// The register with a value in it.
    ///
    /// ```
    /// use retrace_vga::reg;
    /// assert_eq!(reg::MAP_MASK.describe(5), "Map Mask = planes 0, 2");
    /// assert_eq!(reg::DATA_ROTATE.describe(0x18), "Data Rotate = 18h (function XOR, rotate 0)");
    /// ```
    pub fn describe(self, value: u8) -> String {
        let name = self.name();
        match self.fields() {
            [] => format!("{name} = {} ({0:02X}h)", value & self.mask()),
            [field] => format!("{name} = {}", field.describe(value)),
            fields => {
                let parts: Vec<String> = fields
                    .iter()
                    .filter_map(|field| match field.meaning {
                        Meaning::Flag => (field.of(value) != 0).then(|| field.name.into()),
                        _ => Some(format!("{} {}", field.name, field.describe(value))),
                    })
                    .collect();
                if parts.is_empty() {
                    format!("{name} = {value:02X}h")
                } else {
                    format!("{name} = {value:02X}h ({})", parts.join(", "))
                }
            }
        }
    }
}

/// Its unit and index, such as `CRTC 0Ch`; the name, for a register with a port of its own.
impl fmt::Display for Register {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.unit() {
            Unit::General => f.write_str(self.name()),
            unit => write!(f, "{} {:02X}h", unit.name(), self.index()),
        }
    }
}

impl fmt::Debug for Register {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Field {
    /// This field of a register's value, in words.
    pub fn describe(self, value: u8) -> String {
        let field = self.of(value);
        match self.meaning {
            Meaning::Flag => if field == 0 { "off" } else { "on" }.into(),
            Meaning::Number => field.to_string(),
            Meaning::Bits => format!("{field:0width$b}b", width = self.mask.count_ones() as usize),
            Meaning::Choice(names) => names[usize::from(field)].into(),
            Meaning::Planes => {
                let planes: Vec<String> = (0..4)
                    .filter(|plane| field >> plane & 1 != 0)
                    .map(|plane| plane.to_string())
                    .collect();
                match planes.len() {
                    0 => "no planes".into(),
                    1 => format!("plane {}", planes[0]),
                    _ => format!("planes {}", planes.join(", ")),
                }
            }
        }
    }
}
