//! The loop of a demo that redraws every pixel of every picture.

use retrace_dos::gfx::{Bitmap, Canvas, Rect};
use retrace_dos::{Mode, Nanos, Pc};
use retrace_roms::art::DUSK;

use super::art::{self, CAPTION_ROWS};
use super::controls::typed;

pub const VIEW: Rect = Rect::new(0, 0, 320, 240 - CAPTION_ROWS);
const REFRESH: Nanos = Nanos::from_millis(17);

/// What there is to draw with.
pub struct Props {
    pub picture: Bitmap,
    pub toys: Vec<Bitmap>,
}

/// Flips between pages on which `draw` covers all of [`VIEW`] for each step of time.
pub fn animate(pc: &mut Pc, title: &str, draw: impl Fn(&mut Canvas, &Props, u32)) {
    let props = Props { picture: art::load(DUSK), toys: art::toys() };
    let mut pages = art::start_video(pc, Mode::X).pages(2, 240);
    for page in pages.all() {
        art::caption(&mut page.canvas(pc), title, "");
    }
    let mut step = 0;
    while typed(pc).is_some() {
        let began = pc.now();
        draw(&mut pages.back().canvas(pc).clipped(VIEW), &props, step);
        pc.sleep_until(began + REFRESH); // A steady 30 Hz looks better than a rate that varies.
        pages.flip(pc);
        step += 1;
    }
}
