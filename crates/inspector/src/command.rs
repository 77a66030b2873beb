//! Everything that a key or a button can ask for.

/// A direction through time or through a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    /// Earlier, or the one before.
    Back,
    /// Later, or the next.
    Forward,
}

impl Way {
    /// The neighbour of `current` in a list that wraps round.
    pub(crate) fn cycle<T: Copy + PartialEq>(self, all: &[T], current: T) -> T {
        let place = all.iter().position(|&it| it == current).unwrap_or(0);
        all[(place + if self == Self::Back { all.len() - 1 } else { 1 }) % all.len()]
    }

    /// The neighbour of `current` in a list that stops at its ends.
    pub(crate) fn along<T: Copy + PartialEq>(self, all: &[T], current: T) -> T {
        let place = all.iter().position(|&it| it == current).unwrap_or(0);
        all[if self == Self::Back { place.saturating_sub(1) } else { all.len().min(place + 2) - 1 }]
    }
}

/// How far to move in time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// One access. A run of status reads counts as one.
    Access,
    /// To the nearest access from another place in the guest.
    Site,
    /// One scanline, keeping the dot.
    Scanline,
    /// One frame, keeping the beam's place.
    Frame,
    /// To the oldest frame kept, or the newest.
    History,
}

/// What the screen shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum View {
    /// What the beam has drawn.
    #[default]
    Shown,
    /// What it would draw if the guest stopped now.
    InMemory,
    /// The picture that the guest was making.
    Intended,
    /// The frame, with the dots that its author did not intend marked.
    Faults,
}

impl View {
    pub(crate) const ALL: [Self; 4] = [Self::Shown, Self::InMemory, Self::Intended, Self::Faults];

    pub(crate) fn name(self) -> &'static str {
        ["As shown", "In memory", "As intended", "Faulty dots"][self as usize]
    }

    pub(crate) fn about(self) -> &'static str {
        match self {
            Self::Shown => "What the beam has drawn",
            Self::InMemory => "What the beam would draw if the guest stopped now",
            Self::Intended => "The finished picture that the guest was making",
            Self::Faults => "The frame, with the dots that its author did not intend marked",
        }
    }
}

/// A part of the window that opens on demand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Panel {
    /// Artefacts and mistakes.
    Findings,
    /// Each access of the frame at its beam position.
    Events,
    /// All of display memory.
    Memory,
    /// The DAC.
    Palette,
    /// Every register.
    Registers,
    /// The raster that the registers give, and the counters and latches.
    Timing,
    /// The source or disassembly round a site.
    Source,
    /// Any RAM as a picture.
    Ram,
    /// Where to stop.
    Breakpoints,
}

impl Panel {
    /// Every panel, in the order of their keys.
    pub const ALL: [Self; 9] = [
        Self::Findings,
        Self::Events,
        Self::Memory,
        Self::Palette,
        Self::Registers,
        Self::Timing,
        Self::Source,
        Self::Ram,
        Self::Breakpoints,
    ];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Findings => "Findings",
            Self::Events => "Event map",
            Self::Memory => "Display memory",
            Self::Palette => "Palette",
            Self::Registers => "Registers",
            Self::Timing => "Timing",
            Self::Source => "Source",
            Self::Ram => "RAM",
            Self::Breakpoints => "Breakpoints",
        }
    }
}

/// Something for the [`Inspector`](crate::Inspector) to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    /// Runs, or pauses.
    RunOrPause,
    /// Goes slower, or faster.
    Speed(Way),
    /// Pauses and steps.
    Move(Step, Way),
    /// Pauses at the nearest finding.
    Finding(Way),
    /// Sets or clears a breakpoint on the beam's scanline.
    BreakHere,
    /// Switches to another variant of the demo.
    Variant(Way),
    /// Switches to the next machine.
    NextMachine,
    /// Switches to the card's next fault.
    NextSnow,
    /// Starts the guest again.
    Restart,
    /// Puts a second run beside the first, or takes it away.
    Compare,
    /// Exchanges the two.
    Swap,
    /// Switches to another [`View`].
    View(Way),
    /// Shows or hides border and blanking.
    WholeRaster,
    /// Lets frames fade into one another, or not.
    Persistence,
    /// Slows the guest to the display's rate so that no frame is dropped, or not.
    EveryFrame,
    /// Turns the sound off or on.
    Mute,
    /// Something for the window round the inspector.
    Window(WindowCommand),
}

impl Command {
    /// Whether holding its key does it again and again.
    pub(crate) fn repeats(self) -> bool {
        matches!(self, Self::Move(..) | Self::Finding(_) | Self::Window(WindowCommand::Zoom(_)))
    }
}

/// Something that changes the window and not the run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WindowCommand {
    /// Shows or hides the gallery.
    Gallery,
    /// Shows or hides the keys.
    Help,
    /// Opens or closes a panel.
    Toggle(Panel),
    /// Zooms out, or in.
    Zoom(Way),
    /// Shows the whole picture again.
    Fit,
    /// Enters or leaves full screen.
    FullScreen,
    /// Saves the picture as a PNG.
    Screenshot,
    /// Asks for a file, and does this with it.
    Ask(Purpose),
    /// Gives the guest the inspector's keys too, or takes them back.
    Grab,
}

/// What a file is asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// To run it.
    OpenGuest,
    /// To set the registers from it.
    LoadTweak,
    /// To hold the registers, for TWEAK.
    SaveTweak,
    /// To hold the registers and the palette, as a bus script.
    SaveScript,
    /// To hold the palette.
    SavePalette,
}

impl From<WindowCommand> for Command {
    fn from(command: WindowCommand) -> Self {
        Self::Window(command)
    }
}
