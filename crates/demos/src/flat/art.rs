//! The gallery's own pictures, and the names of their shared palette's ramps.

use retrace_assets::Picture;
use retrace_dos::gfx::palette::{self, Colours};
use retrace_dos::gfx::{Bitmap, Canvas, Font, Rect, Video};
use retrace_dos::{Mode, Pc};
use retrace_roms::art::TOYS;

// Each ramp has sixteen shades: `GOLD` is almost black and `GOLD + 15` almost white.
pub const GREY: u8 = 16;
pub const RED: u8 = 32;
pub const ORANGE: u8 = 48;
pub const GOLD: u8 = 64;
pub const LIME: u8 = 80;
pub const TEAL: u8 = 112;
pub const BLUE: u8 = 128;
pub const INDIGO: u8 = 144;
pub const DUSK: u8 = 224;
pub const WHITE: u8 = GREY + 15;

/// The height of a line of text with its margins.
pub const CAPTION_ROWS: i32 = 12;

fn decode(file: &[u8]) -> Picture {
    Picture::decode(file).expect("the tests read every picture that is built in")
}

/// One of [`retrace_roms::art`].
pub fn load(file: &[u8]) -> Bitmap {
    let picture = decode(file);
    Bitmap::from_pixels(picture.width, picture.pixels)
}

/// Eight sprites of 24x24.
pub fn toys() -> Vec<Bitmap> {
    load(TOYS).cut(24, 24)
}

pub fn colours() -> Colours {
    decode(TOYS).palette.to_dac()
}

/// Sets an unchained mode with the shared palette.
#[track_caller]
pub fn start_video(pc: &mut Pc, mode: Mode) -> Video {
    let video = Video::new(pc, mode);
    palette::load(pc, 0, &colours());
    video
}

/// Fills the bottom of the canvas with a title on the left and a remark on the right.
#[track_caller]
pub fn caption(canvas: &mut Canvas, title: &str, remark: &str) {
    let clip = canvas.clip();
    let bar = Rect { y: clip.bottom() - CAPTION_ROWS, height: CAPTION_ROWS, ..clip };
    canvas.fill(bar, INDIGO + 1);
    canvas.label((bar.x + 4, bar.y + 2), title, Font::SMALL, GOLD + 12, INDIGO + 1);
    let left = bar.right() - 4 - 8 * remark.len() as i32;
    canvas.label((left, bar.y + 2), remark, Font::SMALL, GREY + 11, INDIGO + 1);
}
