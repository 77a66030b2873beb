//! The cure that fits: the cheapest technique for which the picture is quick enough.

use std::fmt;

use retrace_vga::{Nanos, Timing};

use super::Fault;
use crate::{Budget, Kind, Medium};

/// What would remove an artefact.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cure {
    /// The guest has two pages, but draws on one that is still shown.
    AwaitTheFlip,
    /// All the drawing fits between retrace and the first displayed line.
    DrawInRetrace,
    /// Drawing is quicker than the beam, and should start ahead of it.
    LeadTheBeam,
    /// Drawing is slower than the beam, but done before it comes round again.
    TrailTheBeam,
    /// Each dot should be written once, with its final value.
    ComposeOffScreen,
    /// Drawing is too slow to race the beam at all.
    FlipPages,
    /// The palette load fits the vertical gap.
    LoadPaletteInRetrace,
    /// It does not.
    SpreadThePalette,
    /// Text memory should be touched only outside the display.
    WriteTextInBlanking,
}

/// The time from the start of vertical retrace in which an access of this kind is safe.
fn safe_gap(fault: &Fault, timing: &Timing) -> Nanos {
    let vertical = &timing.vertical;
    let sync = vertical.sync.as_ref().map_or(vertical.displayed, |sync| sync.start);
    let blank_end = vertical.blank.as_ref().map_or(sync, |blank| blank.end);
    // A DAC snows in the border too.
    let end = if (fault.kind, fault.medium) == (Kind::Snow, Medium::Palette) {
        blank_end
    } else {
        vertical.total
    };
    timing.time_of_lines(end.saturating_sub(sync))
}

impl Cure {
    /// The cure for a fault, and the time that the beam allowed. `flips` is whether the guest does.
    pub(crate) fn choose(
        fault: &Fault,
        budget: &Budget,
        timing: &Timing,
        flips: bool,
    ) -> (Self, Nanos) {
        let (gap, took) = (safe_gap(fault, timing), budget.took);
        let display = timing.time_of_lines(timing.displayed_size()[1]);
        let cure = match (fault.medium, fault.kind) {
            (Medium::Palette, _) if took <= gap => return (Self::LoadPaletteInRetrace, gap),
            (Medium::Palette, _) => return (Self::SpreadThePalette, gap),
            (_, Kind::Snow) => return (Self::WriteTextInBlanking, gap),
            _ if flips => Self::AwaitTheFlip,
            _ if took <= gap => Self::DrawInRetrace,
            (_, Kind::Flicker) if took <= display => Self::ComposeOffScreen,
            (_, Kind::Tear) if took <= display => Self::LeadTheBeam,
            (_, Kind::Tear) if took <= display + timing.frame_period() => Self::TrailTheBeam,
            _ => Self::FlipPages,
        };
        (cure, fault.first.time - budget.start)
    }
}

impl fmt::Display for Cure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::AwaitTheFlip => {
                "this page was still being shown: write the start address, then wait for vertical retrace, and only then draw on \
                 the old page; or use three pages"
            }
            Self::DrawInRetrace => {
                "the drawing is short enough to fit before the first scanline: wait for vertical retrace to begin (3DAh bit 3 \
                 clear, then set) and draw at once"
            }
            Self::LeadTheBeam => {
                "the drawing is quicker than the beam: start as vertical retrace begins and work from the top down, so that it \
                 stays ahead; or draw on a hidden page and flip"
            }
            Self::TrailTheBeam => {
                "the drawing is slower than the beam, so it is overtaken if it starts first: start just after the first scanline \
                 and work from the top down, behind the beam; or draw on a hidden page and flip"
            }
            Self::ComposeOffScreen => {
                "the beam comes between erasing and redrawing: compose each changed area in RAM and write it once, or do both \
                 with nothing between them while the beam is elsewhere, or draw on a hidden page and flip"
            }
            Self::FlipPages => "the drawing is too slow to keep clear of the beam: draw on a hidden page (Mode X or Y) and flip",
            Self::LoadPaletteInRetrace => {
                "the load fits the vertical gap: wait for vertical retrace to begin (3DAh bit 3 clear, then set) and load the \
                 palette at once"
            }
            Self::SpreadThePalette => {
                "the work does not fit the vertical gap: prepare the colours first and send them with REP OUTSB as retrace \
                 begins, before any drawing; if that is still too slow, start when the display ends or load fewer entries"
            }
            Self::WriteTextInBlanking => {
                "touch text memory only while 3DAh bit 0 is set: a word at the end of each scanline, or a block after the last"
            }
        })
    }
}
