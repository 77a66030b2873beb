//! The card: its state, and what can be seen of it without disturbing it.

mod access;
mod line;
mod ports;
mod runs;
mod scan;
#[cfg(feature = "serde")]
mod snapshot;
mod snow;
mod status;

use crate::data_path::{Decoder, Logic};
use crate::memory::Memory;
use crate::output::Colours;
use crate::{Config, Dac, DacPort, Nanos, Planes, Registers, Target, Timing, Vertical};
pub(crate) use line::InFlight;
use line::Line;
pub use ports::{Indices, PortTarget};
pub use runs::Run;
use scan::Watch;

/// An IBM VGA with 256 KB.
///
/// Every access says when it happens, and times never go back. The card scans lazily: it brings
/// the beam up to date only when an access could change what the beam has already met, and hands
/// the dots to the [`Screen`](crate::Screen) that came with that access.
///
/// A clone is a complete snapshot. With the `serde` feature it can also be serialised.
#[derive(Clone)]
pub struct Card {
    config: Config,
    registers: Registers,
    indices: Indices,
    dac: Dac,
    latches: u32,
    pub(crate) memory: Memory,

    vertical: Vertical,
    pub(crate) line: Line,
    frame: u64,
    frame_start: Nanos,

    // The rest follows from the above, and is kept because it is needed on every access or dot.
    decoder: Decoder,
    logic: Logic,
    pub(crate) colours: Colours,
    watch: Watch,
    /// Counts the changes, other than to memory and the counters, that can alter a dot.
    pub(crate) settings_serial: u64,
}

/// Where the beam is. Scanline 0, dot 0 is the top left of the displayed area.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Beam {
    /// Frames since power-on.
    pub frame: u64,
    /// The scanline.
    pub scanline: usize,
    /// The dot.
    pub dot: usize,
}

impl Card {
    /// A card at power-on, time 0. It shows nothing until a mode has been programmed.
    pub fn new(config: Config) -> Self {
        let registers = Registers::at_power_on();
        let dac = Dac { entries: [[0; 3]; 256], port: DacPort::default() };
        let mut card = Self {
            config,
            indices: Indices::default(),
            latches: 0,
            memory: Memory::new(),
            vertical: Vertical::AT_POWER_ON,
            line: Line::at_power_on(&registers),
            frame: 0,
            frame_start: Nanos::ZERO,
            decoder: Decoder::new(&registers),
            logic: Logic::new(&registers),
            colours: Colours::new(&registers, &dac, false),
            watch: Watch::default(),
            settings_serial: 0,
            registers,
            dac,
        };
        card.rewatch();
        card
    }

    /// Which card this is.
    pub fn config(&self) -> &Config {
        &self.config
    }

    /// The registers.
    #[inline]
    pub fn registers(&self) -> &Registers {
        &self.registers
    }

    /// The index registers and the attribute flip-flop.
    #[inline]
    pub fn indices(&self) -> &Indices {
        &self.indices
    }

    /// The palette, and any transfer under way.
    #[inline]
    pub fn dac(&self) -> &Dac {
        &self.dac
    }

    /// The four latches, plane 0 lowest.
    #[inline]
    pub fn latches(&self) -> u32 {
        self.latches
    }

    /// Display memory.
    #[inline]
    pub fn planes(&self) -> &Planes {
        self.memory.planes()
    }

    /// The CRTC's counters and latched values on the current scanline.
    #[inline]
    pub fn vertical(&self) -> &Vertical {
        &self.vertical
    }

    /// The shape and rate of the raster that the registers describe.
    pub fn timing(&self) -> Timing {
        Timing::of(&self.registers)
    }

    /// The number of the frame being scanned, which is how many have ended.
    #[inline]
    pub fn frame(&self) -> u64 {
        self.frame
    }

    /// When that frame began.
    #[inline]
    pub fn frame_start(&self) -> Nanos {
        self.frame_start
    }

    /// When the current scanline began, and when it will end.
    #[inline]
    pub fn line_times(&self) -> core::ops::Range<Nanos> {
        self.line.clock.start..self.line.clock.time_of(self.line.dots())
    }

    /// Where the beam is at `now`, which the card has [advanced](Self::advance) to.
    #[inline]
    pub fn beam(&self, now: Nanos) -> Beam {
        Beam {
            frame: self.frame,
            scanline: self.vertical.scanline.into(),
            dot: self.line.dot_at(now),
        }
    }

    /// Where a physical address lands, unless it is outside the card's window.
    #[inline]
    pub fn decode(&self, address: u32) -> Option<Target> {
        self.decoder.decode(address)
    }

    /// What a read would return, without loading the latches.
    pub fn peek(&self, address: u32) -> u8 {
        self.decode(address).map_or(0xFF, |at| {
            self.logic.read_data(self.planes()[usize::from(at.offset)], at.read_plane)
        })
    }

    /// Whether the card is driving its interrupt line (IRQ 2, which an AT takes as IRQ 9).
    #[inline]
    pub fn interrupt_line(&self) -> bool {
        self.vertical.interrupt && !self.config.interrupt_unwired
    }

    /// The cursor is lit for 8 frames in 16.
    pub(crate) fn cursor_phase(&self) -> bool {
        self.frame & 8 == 0
    }

    /// Blinking characters are hidden for 16 frames in 32.
    pub(crate) fn blinked(&self) -> bool {
        self.frame & 16 != 0
    }
}

impl core::fmt::Debug for Card {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        let mut card = f.debug_struct("Card");
        card.field("frame", &self.frame)
            .field("vertical", &self.vertical)
            .field("registers", &self.registers);
        card.finish_non_exhaustive()
    }
}
