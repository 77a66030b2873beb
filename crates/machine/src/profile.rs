//! The three machines, and what each access costs on them.
//!
//! The figures follow 86Box's and DOSBox-X's bus constants and Abrash's measurements. How much
//! slower display memory is while the beam is drawing is an estimate throughout.

use std::fmt;

use retrace_vga::{Nanos, Snow};

use crate::Width;

/// A period PC. The card's name sets only its speed: its behaviour stays IBM's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Profile {
    /// An 8 MHz AT with IBM's 8-bit VGA.
    At286,
    /// A 386DX-33 with an ET4000 on the 16-bit ISA bus.
    #[default]
    Dx386,
    /// A 486DX2-66 with a local-bus card.
    Dx486,
}

impl Profile {
    /// All three, slowest first.
    pub const ALL: [Self; 3] = [Self::At286, Self::Dx386, Self::Dx486];

    /// `286`, `386` or `486`.
    pub fn name(self) -> &'static str {
        ["286", "386", "486"][self as usize]
    }

    /// Its CPU clock.
    pub fn mhz(self) -> u32 {
        [8, 33, 66][self as usize]
    }

    /// The fault that its card has.
    pub fn snow(self) -> Snow {
        if self == Self::At286 { Snow::Dac } else { Snow::None }
    }
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Which machine to build.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Config {
    /// The CPU and the bus.
    pub profile: Profile,
    /// The CPU clock. The machine keeps it within [`Config::MHZ`].
    pub mhz: u32,
    /// The card.
    pub card: retrace_vga::Config,
}

impl Config {
    /// The CPU clocks that a machine can have.
    pub const MHZ: std::ops::RangeInclusive<u32> = 1..=10_000;

    /// The same machine with another fault in its card.
    pub fn with_snow(self, snow: Snow) -> Self {
        Self { card: retrace_vga::Config { snow, ..self.card }, ..self }
    }
}

impl From<Profile> for Config {
    fn from(profile: Profile) -> Self {
        Self { profile, mhz: profile.mhz(), card: retrace_vga::Config::default() }
            .with_snow(profile.snow())
    }
}

impl Default for Config {
    fn default() -> Self {
        Profile::default().into()
    }
}

/// Nanoseconds an access of display memory, by what the beam is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Pace {
    /// Outside the displayed area, or with the screen off.
    pub idle: u16,
    /// While the beam is fetching.
    pub fetching: u16,
}

impl Pace {
    #[inline]
    const fn new(idle: u16, fetching: u16) -> Self {
        Self { idle, fetching }
    }

    /// The cost of one access.
    #[inline]
    pub fn when(self, fetching: bool) -> Nanos {
        Nanos(if fetching { self.fetching } else { self.idle }.into())
    }

    #[inline]
    fn map(self, change: impl Fn(u16) -> u16) -> Self {
        Self::new(change(self.idle), change(self.fetching))
    }
}

/// What accesses cost, in nanoseconds. An access takes the longer of its bus cycles and its
/// instruction's clocks.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Costs {
    /// The bus is `1 << bus_shift` bytes wide.
    bus_shift: u32,
    port_byte: u16,
    port_word: u16,
    write: Pace,
    read: Pace,
    pub ram: u16,
    in_clocks: u16,
    out_clocks: u16,
    outs_clocks: u16,
    movs_clocks: u16,
    stos_clocks: u16,
}

impl Costs {
    pub fn new(profile: Profile, mhz: u32) -> Self {
        let (bus_shift, port_byte, port_word, write, read, ram, clocks) = match profile {
            Profile::At286 => {
                (0, 1060, 2120, Pace::new(1000, 2000), Pace::new(1000, 2000), 375, [5, 3, 5, 4, 3])
            }
            Profile::Dx386 => {
                (1, 1020, 1340, Pace::new(360, 480), Pace::new(600, 1000), 120, [13, 11, 14, 4, 5])
            }
            Profile::Dx486 => {
                (2, 500, 700, Pace::new(120, 150), Pace::new(300, 400), 60, [14, 16, 17, 3, 4])
            }
        };
        let [in_clocks, out_clocks, outs_clocks, movs_clocks, stos_clocks] =
            clocks.map(|clocks: u32| (clocks * 1000 / mhz) as u16);
        Self {
            bus_shift,
            port_byte,
            port_word,
            write,
            read,
            ram,
            in_clocks,
            out_clocks,
            outs_clocks,
            movs_clocks,
            stos_clocks,
        }
    }

    #[inline]
    fn port(&self, width: Width) -> u16 {
        match width {
            Width::Byte => self.port_byte,
            Width::Word => self.port_word,
            Width::Dword => 2 * self.port_word,
        }
    }

    #[inline]
    pub fn port_in(&self, width: Width) -> Nanos {
        Nanos(self.port(width).max(self.in_clocks).into())
    }

    #[inline]
    pub fn port_out(&self, width: Width) -> Nanos {
        Nanos(self.port(width).max(self.out_clocks).into())
    }

    #[inline]
    pub fn port_outs(&self, width: Width) -> Nanos {
        Nanos((self.port(width) + self.ram).max(self.outs_clocks).into())
    }

    /// An access wider than the bus, or straddling its width, is split.
    #[inline]
    fn bus_cycles(&self, address: u32, width: Width) -> u16 {
        if width == Width::Byte {
            return 1;
        }
        let within = address & ((1 << self.bus_shift) - 1);
        1 + ((within + width as u32 - 1) >> self.bus_shift) as u16
    }

    #[inline]
    pub fn write(&self, address: u32, width: Width) -> Pace {
        self.write.map(|nanos| nanos * self.bus_cycles(address, width))
    }

    #[inline]
    pub fn read(&self, address: u32, width: Width) -> Pace {
        self.read.map(|nanos| nanos * self.bus_cycles(address, width))
    }

    /// REP STOS.
    #[inline]
    pub fn fill(&self, address: u32, width: Width) -> Pace {
        self.write(address, width).map(|nanos| nanos.max(self.stos_clocks))
    }

    /// REP MOVS between RAM and display memory, given what the display memory costs.
    #[inline]
    pub fn move_with_ram(&self, video: Pace) -> Pace {
        video.map(|nanos| (nanos + self.ram).max(self.movs_clocks))
    }

    /// REP MOVS within display memory.
    #[inline]
    pub fn copy(&self, to: u32, from: u32, width: Width) -> Pace {
        let (read, write) = (self.read(from, width), self.write(to, width));
        Pace::new(read.idle + write.idle, read.fetching + write.fetching)
            .map(|nanos| nanos.max(self.movs_clocks))
    }
}
