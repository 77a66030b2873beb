//! Plays scenes in Mode X, over and over: draw in RAM, copy to the hidden page, flip.
//!
//! The drawing itself is free, as if a far later machine did it; the copy, the flip and the palette
//! cost what they cost. Scenes keep to the clock, so a slow machine drops pictures, not time.

use retrace_dos::gfx::palette::{self, BLACK};
use retrace_dos::gfx::{Bitmap, Video};
use retrace_dos::{Key, Mode, Nanos, Pc};
use retrace_scene::{Stage, World};

use super::captions;

const MODE: Mode = Mode::X;
/// How far the arrow keys skip, in seconds.
const SKIP: f64 = 3.84;
/// A fade has no more steps than the DAC has levels.
const FADE_STEPS: u32 = 63;

/// From the start of the retrace to the end of blanking.
const BLANKING: Nanos = Nanos::from_micros(850);

/// Scenes that play one after another.
pub trait Reel {
    /// Seconds from the start of the first to the end of the last.
    fn duration(&self) -> f32;
    /// The world that shows `time` seconds in, and the time within it.
    fn seek(&mut self, time: f32) -> (&World, f32);
}

impl Reel for World {
    fn duration(&self) -> f32 {
        self.scene().duration
    }

    fn seek(&mut self, time: f32) -> (&World, f32) {
        (self, time)
    }
}

/// Plays from `position` seconds in, until Esc.
pub fn play(pc: &mut Pc, reel: &mut dyn Reel, mut position: f64) {
    let mut pages = Video::new(pc, MODE).pages(2, MODE.height() as i32);
    let mut stage = Stage::new(MODE.width(), MODE.height());
    let can_fade = palette_fits_in_blanking(pc);
    let mut loaded = None;
    let (mut paused, mut clock) = (false, pc.now());
    loop {
        while pc.kbhit() {
            match (pc.getch() >> 8) as u8 {
                code if code == Key::ESCAPE.code() => return pc.set_mode(0x03),
                code if code == Key::SPACE.code() => paused = !paused,
                code if code == Key::RIGHT.code() => position += SKIP,
                code if code == Key::LEFT.code() => position = (position - SKIP).max(0.0),
                _ => {}
            }
        }
        let before = std::mem::replace(&mut clock, pc.now());
        position += if paused { 0.0 } else { (clock - before).as_secs_f64() };
        position %= f64::from(reel.duration());
        let (world, time) = reel.seek(position as f32);

        let (camera, lens) = world.camera(time);
        stage.draw(world, &camera, &lens, time);
        let mut picture = Bitmap::from_pixels(MODE.width(), stage.pixels().to_vec());
        for caption in &world.scene().captions {
            captions::draw(&mut picture, caption, time);
        }

        let brightness = if can_fade { world.scene().brightness_at(time) } else { 1.0 };
        let colours = palette::blend(
            &BLACK,
            world.palette(),
            (brightness * FADE_STEPS as f32) as u32,
            FADE_STEPS,
        );
        let has_changed = loaded.replace(colours) != Some(colours);
        if has_changed && !can_fade {
            // Loading takes two frames, so it is done behind a page of entry 0, which is black.
            pages.back().canvas(pc).clear(0);
            pages.flip(pc);
            palette::load(pc, 0, &colours);
        }
        pages.back().canvas(pc).put(&picture, (0, 0));
        pages.flip(pc);
        if has_changed && can_fade {
            // Still in the retrace that showed the page: a picture and its colours arrive together.
            pc.without_interrupts(|pc| pc.set_palette(0, &colours));
        }
    }
}

/// Times an eighth of a palette. A 286 is too slow for the whole, and cuts where others fade.
fn palette_fits_in_blanking(pc: &mut Pc) -> bool {
    pc.wait_retrace();
    pc.without_interrupts(|pc| {
        let began = pc.now();
        pc.set_palette(0, &BLACK[..BLACK.len() / 8]);
        (pc.now() - began).0 * 8 < BLANKING.0
    })
}
