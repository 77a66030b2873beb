//! Double and triple buffering in the card.

use super::video::set_crtc_bit;
use super::{Page, Point};
use crate::Pc;

/// Input Status 0. Its top bit rises as the last line is displayed, even with no IRQ wired.
const STATUS_0: u16 = 0x3C2;
const FRAME_ENDED: u8 = 0x80;
/// The CRTC register that clears that bit, and its two controls.
const VERTICAL_RETRACE_END: u8 = 0x11;
const ARMED: u8 = 4;
const DISABLED: u8 = 5;
/// Where an AT would take that bit as an interrupt.
const SECOND_PIC_MASK: u16 = 0xA1;
const IRQ_9: u8 = 0x02;

/// Pages that take turns on the screen, from [`Video::pages`](super::Video::pages).
#[derive(Debug)]
pub struct Pages {
    pages: Vec<Page>,
    back: usize,
    /// Whether the last flip may not have reached the screen yet.
    pending: bool,
}

impl Pages {
    pub(super) fn new(pages: Vec<Page>) -> Pages {
        Pages { back: 1 % pages.len(), pages, pending: false }
    }

    /// The hidden page, to draw on. It still holds what was drawn there on its last turn.
    pub fn back(&self) -> Page {
        self.pages[self.back]
    }

    /// Which of them the hidden page is: the index for anything kept page by page.
    pub fn back_index(&self) -> usize {
        self.back
    }

    /// All of them.
    pub fn all(&self) -> &[Page] {
        &self.pages
    }

    /// Shows the hidden page.
    ///
    /// With two pages it returns in the vertical retrace. With more it returns at once, unless the
    /// last flip has yet to be seen; it uses the card's retrace flag to know, so it cannot be
    /// mixed with [`Pc::on_retrace`].
    #[track_caller]
    pub fn flip(&mut self, pc: &mut Pc) {
        if self.pages.len() <= 2 {
            return self.flip_to(pc, (0, 0));
        }
        if !self.pending {
            let masked = pc.inp(SECOND_PIC_MASK);
            pc.outp(SECOND_PIC_MASK, masked | IRQ_9); // The flag is for reading, not interrupting.
        } else if pc.inp(STATUS_0) & FRAME_ENDED == 0 {
            pc.wait_retrace();
        }
        self.back().request(pc, (0, 0));
        set_crtc_bit(pc, VERTICAL_RETRACE_END, DISABLED, false);
        set_crtc_bit(pc, VERTICAL_RETRACE_END, ARMED, false);
        set_crtc_bit(pc, VERTICAL_RETRACE_END, ARMED, true);
        self.turn(true);
    }

    /// Shows the hidden page panned to `corner`, and returns in the vertical retrace.
    #[track_caller]
    pub fn flip_to(&mut self, pc: &mut Pc, corner: Point) {
        self.back().show(pc, corner);
        self.turn(false);
    }

    fn turn(&mut self, pending: bool) {
        self.back = (self.back + 1) % self.pages.len();
        self.pending = pending;
    }
}
