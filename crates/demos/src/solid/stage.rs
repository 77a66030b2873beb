//! Putting the renderer's pictures on the card: Mode X, two pages.
//!
//! The renderer's arithmetic is not charged to the emulated CPU, which could not have done it in
//! time. The copy to the card is, so the frame rate is that of the machine's bus.

use glam::DVec2;
use retrace_dos::gfx::{Bitmap, Canvas, Font, Pages, Point, Video, palette};
use retrace_dos::{Key, Mode, Nanos, Pc};
use retrace_space::Renderer;

use super::paintbox::{BLACK, Paintbox};

pub const WIDTH: i32 = Mode::X.width() as i32;
pub const HEIGHT: i32 = Mode::X.height() as i32;

/// The screen, and the time on it.
pub struct Stage {
    pub renderer: Renderer,
    /// Seconds from the first picture to this one.
    pub time: f64,
    /// Seconds from the last picture to this one.
    pub step: f64,
    began: Nanos,
    pages: Pages,
}

impl Stage {
    #[track_caller]
    pub fn open(pc: &mut Pc, paintbox: &Paintbox) -> Self {
        let pages = Video::new(pc, Mode::X).pages(2, HEIGHT);
        palette::load(pc, 0, &paintbox.to_dac());
        let renderer = Renderer::new(WIDTH as usize, HEIGHT as usize);
        Self { renderer, time: 0.0, step: 0.0, began: pc.now(), pages }
    }

    /// Starts the next picture, unless Escape is down.
    #[track_caller]
    pub fn next(&mut self, pc: &mut Pc) -> bool {
        if pc.is_down(Key::ESCAPE) {
            return false;
        }
        let time = (pc.now() - self.began).0 as f64 / 1e9;
        (self.time, self.step) = (time, time - self.time);
        true
    }

    /// Lets `overlay` draw on a copy of the picture, sends that to the hidden page, and flips.
    #[track_caller]
    pub fn show(&mut self, pc: &mut Pc, overlay: impl FnOnce(&mut Canvas)) {
        let mut picture = Bitmap::from_pixels(WIDTH as usize, self.renderer.frame().pixels());
        overlay(&mut picture.canvas(pc));
        self.pages.back().canvas(pc).put(&picture, (0, 0));
        self.pages.flip(pc);
    }
}

/// Writes text with a shadow, so that it can be read on any picture.
#[track_caller]
pub fn caption(canvas: &mut Canvas, (x, y): Point, text: &str, ink: u8) {
    canvas.text((x + 1, y + 1), text, Font::SMALL, BLACK);
    canvas.text((x, y), text, Font::SMALL, ink);
}

/// The same, with the middle of the text at `x`.
#[track_caller]
pub fn centred(canvas: &mut Canvas, (x, y): Point, text: &str, ink: u8) {
    caption(canvas, (x - 4 * text.len() as i32, y), text, ink);
}

/// The pixel that a projected point is in, or one far off the screen.
pub fn pixel(at: DVec2) -> Point {
    at.clamp(DVec2::splat(-1e4), DVec2::splat(1e4)).as_ivec2().into()
}
