//! The points on which real cards differ.

/// Which card this is. The default is IBM's behaviour, without snow.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Config {
    /// The fault that disturbs the picture when the CPU and the beam collide.
    pub snow: Snow,
    /// What a speck of DAC snow looks like.
    pub speck: Speck,
    /// When the start address and byte panning are taken.
    pub start_latch: StartLatch,
    /// When pel panning is taken.
    pub pan_latch: PanLatch,
    /// Leaves the interrupt line unconnected, as many ISA cards do. The status flag still sets.
    pub interrupt_unwired: bool,
}

/// A fault that shows a CPU access in the picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Snow {
    /// A dual-ported DAC, and memory that makes the CPU wait.
    #[default]
    None,
    /// Single-ported palette RAM: a transfer outside blanking replaces one pixel.
    Dac,
    /// In 80-column text, a memory access during the display replaces one cell for one scanline.
    /// No real VGA does this: it is borrowed from the CGA.
    Cga,
}

impl Snow {
    /// Every kind.
    pub const ALL: [Self; 3] = [Self::None, Self::Dac, Self::Cga];

    /// `none`, `dac` or `cga`.
    pub fn name(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::Dac => "dac",
            Self::Cga => "cga",
        }
    }
}

/// The colour of a speck of DAC snow.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Speck {
    /// The colour on its way to or from the palette.
    #[default]
    Transferred,
    /// The previous pixel, repeated.
    Hold,
}

/// When the CRTC takes a new start address.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum StartLatch {
    /// As vertical sync starts.
    #[default]
    SyncStart,
    /// As vertical sync ends, which forgives a flip written inside the pulse.
    SyncEnd,
}

/// When the attribute controller takes a new pel panning value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum PanLatch {
    /// As vertical sync ends.
    #[default]
    SyncEnd,
    /// At the first displayed line.
    FrameStart,
    /// On every line, as the Paradise PVGA1A does.
    EachLine,
}
