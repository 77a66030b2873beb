//! Tearing: four ways to get a picture from RAM to the screen.
//!
//! The beam takes 12.7 ms to draw mode 13h, and a 386 takes 18 ms to copy it. Wherever the two
//! cross, one frame shows the top of one picture and the bottom of another.

use retrace_dos::gfx::{Bitmap, Font, Rect, palette};
use retrace_dos::{Mode, Pc, VRAM, Width};

use super::paint::{Ramp, headline, palette_of, scatter, wave};
use crate::{Demo, Variant};

pub const DEMO: Demo = Demo {
    name: "tear",
    about: "A whole picture is copied to the screen, in a race with the beam.",
    variants: &[
        Variant::new("unsynced", "The columns break wherever the beam passes the copy.", |_| {
            Ok(Box::new(unsynced))
        })
        .showing(&["tear"]),
        Variant::new(
            "wait-retrace",
            "The copy starts in the retrace, but the beam is faster: the break stands still.",
            |_| Ok(Box::new(wait_retrace)),
        )
        .showing(&["tear"]),
        Variant::new(
            "trail-beam",
            "The copy starts just behind the beam, and is done before the beam laps it.",
            |_| Ok(Box::new(trail_beam)),
        ),
        Variant::new(
            "page-flip",
            "The copy goes to a hidden page of Mode Y, which is shown once it is whole.",
            |_| Ok(Box::new(page_flip)),
        ),
    ],
    ..Demo::PLAIN
};

fn unsynced(pc: &mut Pc) {
    pc.set_mode(0x13);
    let mut temple = Temple::new(pc, "Copy whenever ready");
    loop {
        let picture = temple.next_picture(pc);
        pc.poke_block(VRAM, picture, Width::Word); // Wherever the beam may be.
        pc.done();
    }
}

fn wait_retrace(pc: &mut Pc) {
    pc.set_mode(0x13);
    let mut temple = Temple::new(pc, "Wait for retrace, then copy");
    loop {
        let picture = temple.next_picture(pc);
        pc.wait_until(0x3DA, 8, 0); // Let any retrace end,
        pc.wait_until(0x3DA, 8, 8); // and the next begin: a head start of 1.2 ms.
        pc.poke_block(VRAM, picture, Width::Word);
        pc.done();
    }
}

fn trail_beam(pc: &mut Pc) {
    pc.set_mode(0x13);
    let mut temple = Temple::new(pc, "Copy behind the beam");
    loop {
        let picture = temple.next_picture(pc);
        pc.wait_until(0x3DA, 8, 0);
        pc.wait_until(0x3DA, 8, 8);
        for _ in 0..2 {
            pc.wait_until(0x3DA, 1, 0); // Let the two scanlines of the top row begin,
            pc.wait_until(0x3DA, 1, 1); // and end.
        }
        pc.poke_block(VRAM, picture, Width::Word); // It has 27 ms. A 486 would overtake the beam.
        pc.done();
    }
}

fn page_flip(pc: &mut Pc) {
    pc.set_mode(Mode::Y);
    let mut temple = Temple::new(pc, "Copy to a hidden page, then flip");
    for hidden in [0x4000, 0x0000].into_iter().cycle() {
        let (picture, _) = temple.next_picture(pc).as_chunks::<4>();
        for plane in 0..4 {
            let every_fourth: Vec<u8> = picture.iter().map(|pixels| pixels[plane]).collect();
            pc.out_indexed(0x3C4, 0x02, 1 << plane); // Map Mask.
            pc.poke_block(VRAM + hidden, &every_fourth, Width::Word);
        }
        pc.done();
        pc.out_indexed(0x3D4, 0x0C, (hidden >> 8) as u8); // Start Address High,
        pc.wait_until(0x3DA, 8, 0);
        pc.wait_until(0x3DA, 8, 8); // which the card takes as the retrace begins.
    }
}

const SKY: Ramp = Ramp {
    first: 16,
    len: 64,
    stops: &[[5, 5, 20], [15, 9, 30], [34, 13, 33], [56, 22, 25], [63, 42, 20], [63, 62, 44]],
};
const SEA: Ramp =
    Ramp { first: 80, len: 32, stops: &[[2, 4, 14], [13, 10, 27], [46, 20, 26], [63, 54, 30]] };
const MARBLE: Ramp =
    Ramp { first: 112, len: 48, stops: &[[5, 4, 12], [24, 17, 27], [52, 38, 34], [63, 60, 51]] };
const LETTERS: Ramp = Ramp { first: 160, len: 8, stops: &[[63, 63, 63], [63, 50, 28]] };

const HORIZON: i32 = 128;
const FLOOR: i32 = 180;
/// Pixels from one column to the next, and from one picture to the next.
const BAY: i32 = 120;
const SPEED: i32 = 6;
/// The stones of a column, from the top: width, height and flutes.
const STONES: [[i32; 3]; 7] =
    [[BAY, 8, 0], [48, 5, 0], [40, 5, 1], [30, 148, 6], [36, 4, 1], [42, 5, 1], [48, 5, 0]];

/// A walk along a colonnade at sunset. Upright edges that move fast make a tear plain.
struct Temple {
    backdrop: Bitmap,
    stones: [Bitmap; 7],
    picture: Bitmap,
    walked: i32,
}

impl Temple {
    fn new(pc: &mut Pc, caption: &str) -> Self {
        palette::load(pc, 0, &palette_of(&[SKY, SEA, MARBLE, LETTERS]));
        let mut backdrop = Bitmap::from_fn(320, 200, sunset);
        backdrop.canvas(pc).fill(Rect::new(0, FLOOR + 3, 320, 200), MARBLE.first);
        headline(&mut backdrop, FLOOR + 8, caption, Font::SMALL, 1, LETTERS);
        Self { picture: backdrop.clone(), backdrop, stones: STONES.map(stone), walked: 0 }
    }

    /// Draws in RAM, where the beam cannot see.
    fn next_picture(&mut self, pc: &mut Pc) -> &[u8] {
        self.walked = (self.walked + SPEED) % BAY;
        let mut canvas = self.picture.canvas(pc);
        canvas.put(&self.backdrop, (0, 0));
        for middle in (-self.walked..320 + BAY).step_by(BAY as usize) {
            let mut top = 0;
            for stone in &self.stones {
                canvas.put(stone, (middle - stone.width() / 2, top));
                top += stone.height();
            }
        }
        self.picture.pixels()
    }
}

fn sunset(at @ (x, y): (i32, i32)) -> u8 {
    let (across, down) = ((x - 196) as f32, (y - HORIZON) as f32);
    let from_sun = (across * across + (down + 14.0) * (down + 14.0) * 1.44).sqrt();
    let headland = || 20.0 - x as f32 / 7.0 + 3.0 * wave(x as f32 / 61.0) + wave(x as f32 / 17.0);
    if y >= FLOOR {
        MARBLE.shade(0.6 - (y - FLOOR) as f32 / 6.0, at)
    } else if y >= HORIZON {
        let ripple = scatter(((x + 37 * y) / (4 + (y - HORIZON) / 5), y));
        let glitter = (1.0 - across.abs() / (26.0 + down)).max(0.0);
        SEA.shade(0.42 - down / 150.0 + 0.08 * ripple + glitter * ripple, at)
    } else if down > -25.0 && -down < headland() {
        SEA.shade(0.1 - down / 150.0, at)
    } else if from_sun < 25.0 {
        SKY.shade(0.93 - down / 400.0, at)
    } else {
        SKY.shade(0.66 + down / 190.0 + 5.0 / (from_sun + 6.0), at)
    }
}

/// A block if it has no flutes; otherwise a drum, lit from the right.
fn stone([width, height, flutes]: [i32; 3]) -> Bitmap {
    Bitmap::from_fn(width, height, |at @ (x, y)| {
        let across = (x as f32 + 0.5) / width as f32;
        let light = match flutes {
            0 => 0.62 - 0.3 * y as f32 / height as f32,
            _ => 0.5 - 0.36 * wave(0.6 * across + 0.25) + 0.1 * wave(across * flutes as f32),
        };
        MARBLE.shade(light + 0.04 * scatter((x, y / 3)), at)
    })
}
