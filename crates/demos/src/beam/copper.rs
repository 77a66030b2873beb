//! Copper bars: nothing in memory moves. Colour 0 is changed between one scanline and the next.
//!
//! The Amiga had a coprocessor for this. A PC counts scanlines by watching the status port.

use retrace_dos::gfx::{Bitmap, Font, palette};
use retrace_dos::{Pc, VRAM, Width};

use super::paint::{Ramp, headline, palette_of, wave};
use crate::{Demo, Variant};

pub const DEMO: Demo = Demo {
    name: "copper",
    about: "One palette entry takes 400 colours a frame.",
    variants: &[Variant::new(
        "",
        "The bars are all colour 0, changed after every scanline.",
        |_| Ok(Box::new(copper)),
    )],
    ..Demo::PLAIN
};

fn copper(pc: &mut Pc) {
    pc.set_mode(0x13);
    show_title(pc);
    let mut bars = Bars::new();
    loop {
        pc.cli(); // An interrupt would lose the count.
        pc.wait_until(0x3DA, 8, 0);
        pc.wait_until(0x3DA, 8, 8); // The count starts from the vertical retrace.
        for (line, [red, green, blue]) in bars.step(pc).into_iter().enumerate() {
            pc.outp(0x3C8, 0);
            pc.outp(0x3C9, red); // The DAC holds these two until blue comes,
            pc.outp(0x3C9, green); // so they can go while the line above is drawn.
            if line > 0 {
                pc.wait_until(0x3DA, 1, 0); // Let that line begin,
                pc.wait_until(0x3DA, 1, 1); // and end: the beam is off for 6 µs.
            }
            pc.outp(0x3C9, blue);
        }
        pc.done();
        pc.sti();
    }
}

const SCANLINES: usize = 400;
const BAR_HEIGHT: usize = 30;
/// Frames in which the bars go round once.
const PERIOD: u16 = 280;
/// CPU clocks to copy a colour into the list.
const LINE_CYCLES: usize = 6;

const BACKDROP: Ramp = Ramp { first: 0, len: 2, stops: &[[8, 2, 18], [0, 0, 2], [0, 6, 18]] };
const RAINBOW: Ramp = Ramp {
    first: 0,
    len: 2,
    stops: &[
        [63, 6, 10],
        [63, 36, 0],
        [54, 58, 0],
        [0, 56, 24],
        [0, 42, 63],
        [26, 14, 63],
        [60, 8, 52],
        [63, 6, 10],
    ],
};

/// Shiny tubes that circle an axis across the screen.
struct Bars {
    backdrop: [[u8; 3]; SCANLINES],
    tubes: [[[u8; 3]; BAR_HEIGHT]; 14],
    frame: u16,
}

impl Bars {
    fn new() -> Self {
        let tube = |hue: [u8; 3]| {
            std::array::from_fn(|y| {
                let light = wave((y as f32 + 0.5) / (2 * BAR_HEIGHT) as f32);
                let glint = 0.7 * libm::powf(light, 24.0);
                hue.map(|level| (f32::from(level) * light * (1.0 - glint) + 63.0 * glint) as u8)
            })
        };
        Self {
            backdrop: std::array::from_fn(|y| BACKDROP.colour(y as f32 / SCANLINES as f32)),
            tubes: std::array::from_fn(|n| tube(RAINBOW.colour(n as f32 / 14.0))),
            frame: 0,
        }
    }

    /// The colour of each scanline in the next frame.
    fn step(&mut self, pc: &mut Pc) -> [[u8; 3]; SCANLINES] {
        self.frame = (self.frame + 1) % PERIOD;
        let time = f32::from(self.frame) / f32::from(PERIOD);
        let angles = (0..).map(|n| time + n as f32 / self.tubes.len() as f32);
        let mut tubes: Vec<_> = angles
            .zip(&self.tubes)
            .map(|(angle, tube)| (wave(angle + 0.25), angle, tube))
            .collect();
        tubes.sort_by(|a, b| a.0.total_cmp(&b.0)); // The farthest first.

        let mut lines = self.backdrop;
        for (nearness, angle, tube) in tubes {
            let top = (1.0 + 0.96 * wave(angle)) * ((SCANLINES - BAR_HEIGHT) / 2) as f32;
            for (line, colour) in lines[top as usize..].iter_mut().zip(tube) {
                *line = colour.map(|level| (f32::from(level) * (0.62 + 0.38 * nearness)) as u8);
            }
        }
        pc.spend(((SCANLINES + self.tubes.len() * BAR_HEIGHT) * LINE_CYCLES) as u32);
        lines
    }
}

const OUTLINE: u8 = 1;
const CHROME: Ramp = Ramp {
    first: 16,
    len: 64,
    stops: &[
        [8, 16, 44],
        [20, 34, 60],
        [46, 56, 63],
        [63, 63, 63],
        [26, 14, 8],
        [60, 44, 22],
        [63, 63, 54],
        [63, 63, 63],
    ],
};
const WHITE: Ramp = Ramp { first: 80, len: 8, stops: &[[63, 63, 63], [48, 52, 63]] };

/// Letters with a black edge, on colour 0.
fn show_title(pc: &mut Pc) {
    let mut letters = Bitmap::new(320, 200);
    headline(&mut letters, 68, "RETRACE", Font::SMALL, 5, CHROME);
    headline(&mut letters, 118, "The rest is all colour 0", Font::SMALL, 1, WHITE);
    let around = [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];
    let edged = Bitmap::from_fn(320, 200, |(x, y)| match letters[(x, y)] {
        0 if around.iter().any(|(dx, dy)| letters.colour((x + dx, y + dy)) != 0) => OUTLINE,
        ink => ink,
    });
    palette::load(pc, 0, &palette_of(&[CHROME, WHITE]));
    pc.poke_block(VRAM, edged.pixels(), Width::Word);
    pc.done();
}
