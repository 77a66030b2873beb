//! Snow: the CPU and the beam want the same chip at the same moment.
//!
//! An early DAC cannot look up a pixel while it stores a colour. The CGA could not fetch a character
//! while the CPU used its memory; no VGA has that fault, so the card borrows it for these variants.

use retrace_dos::gfx::palette::{self, Colours};
use retrace_dos::gfx::{Bitmap, Font};
use retrace_dos::{Pc, Snow, TEXT_VRAM, VRAM, Width};

use super::paint::{Ramp, headline, palette_of, scatter, wave};
use crate::{Demo, Variant};

pub const DEMO: Demo = Demo {
    name: "snow",
    about: "Specks appear where the CPU takes the palette or the memory from the beam.",
    variants: &[
        Variant::new("dac", "A slow palette load runs on into the sky, a speck a colour.", |_| {
            Ok(Box::new(dac))
        })
        .with_snow(Snow::Dac)
        .showing(&["snow"]),
        Variant::new(
            "dac-fixed",
            "Mixed first and sent in one go, the palette fits the blanking; on a 286 it would not.",
            |_| Ok(Box::new(dac_fixed)),
        )
        .with_snow(Snow::Dac),
        Variant::new("cga", "Each write spoils a character, even one to a hidden page.", |_| {
            Ok(Box::new(cga))
        })
        .with_snow(Snow::Cga)
        .showing(&["snow"]),
        Variant::new("cga-fixed", "The text is made in RAM and copied in the retrace.", |_| {
            Ok(Box::new(cga_fixed))
        })
        .with_snow(Snow::Cga),
    ],
    ..Demo::PLAIN
};

/// CPU clocks to mix one colour, and to work out one character.
const COLOUR_CYCLES: u32 = 380;
const CHARACTER_CYCLES: u32 = 170;

/// Real code takes longer over some data than over other, which is what scatters the specks.
fn about(cycles: u32, data: u32) -> u32 {
    (cycles as f32 * (0.6 + 0.8 * scatter((data as i32, 0)))) as u32
}

fn dac(pc: &mut Pc) {
    let mut colours = show_sea(pc, "Colours mixed as they are sent");
    loop {
        colours[SEA.first.into()..].rotate_left(1);
        pc.wait_until(0x3DA, 8, 0);
        pc.wait_until(0x3DA, 8, 8); // Blanking ends in 0.95 ms,
        pc.outp(0x3C8, 0);
        for [red, green, blue] in colours {
            pc.spend(about(COLOUR_CYCLES, u32::from_le_bytes([red, green, blue, 0]))); // and this loop takes 4.
            pc.outp(0x3C9, red);
            pc.outp(0x3C9, green);
            pc.outp(0x3C9, blue); // The DAC stores the colour now, and misses a pixel.
        }
        pc.done();
    }
}

fn dac_fixed(pc: &mut Pc) {
    let mut colours = show_sea(pc, "Colours mixed first, then sent");
    loop {
        colours[SEA.first.into()..].rotate_left(1);
        pc.spend(256 * COLOUR_CYCLES);
        pc.wait_until(0x3DA, 8, 0);
        pc.wait_until(0x3DA, 8, 8);
        pc.outp(0x3C8, 0);
        pc.out_block(0x3C9, colours.as_flattened()); // REP OUTSB: 0.88 ms.
        pc.done();
    }
}

fn cga(pc: &mut Pc) {
    let mut text = Text::new(pc, "Written to a hidden page, at any time");
    for hidden in [0x1000, 0x0000].into_iter().cycle() {
        for (offset, &cell) in (hidden..).step_by(2).zip(text.next_screen()) {
            pc.spend(about(CHARACTER_CYCLES, offset + u32::from(cell[0])));
            pc.poke_wide(TEXT_VRAM + offset, u16::from_le_bytes(cell).into(), Width::Word);
        }
        pc.done();
        pc.out_indexed(0x3D4, 0x0C, (hidden >> 9) as u8); // Start Address High, in characters.
        pc.wait_until(0x3DA, 8, 0);
        pc.wait_until(0x3DA, 8, 8);
    }
}

fn cga_fixed(pc: &mut Pc) {
    let mut text = Text::new(pc, "Written only while the beam is off");
    loop {
        let screen = text.next_screen();
        pc.spend(screen.len() as u32 * CHARACTER_CYCLES);
        pc.wait_until(0x3DA, 8, 0);
        pc.wait_until(0x3DA, 8, 8); // The first character is fetched in 1.18 ms,
        pc.poke_block(TEXT_VRAM, screen.as_flattened(), Width::Word); // and this takes 0.96.
        pc.done();
    }
}

const NIGHT: Ramp =
    Ramp { first: 0, len: 20, stops: &[[0, 0, 0], [0, 0, 5], [2, 2, 12], [9, 8, 27]] };
const LETTERS: Ramp = Ramp { first: 20, len: 12, stops: &[[63, 63, 63], [22, 40, 63]] };
/// The entries that cycle. It ends as it begins.
const SEA: Ramp = Ramp {
    first: 32,
    len: 224,
    stops: &[
        [4, 6, 28],
        [6, 34, 54],
        [44, 63, 60],
        [10, 46, 44],
        [6, 10, 34],
        [38, 14, 50],
        [63, 34, 42],
        [63, 58, 40],
        [46, 18, 44],
        [4, 6, 28],
    ],
};
const HORIZON: i32 = 76;

/// Draws a glowing sea under a dark sky, which shows up specks, and gives its palette.
fn show_sea(pc: &mut Pc, caption: &str) -> Colours {
    let mut picture = Bitmap::from_fn(320, 200, |at @ (x, y)| {
        if y < HORIZON {
            return NIGHT.shade(y as f32 / HORIZON as f32, at);
        }
        let distance = 60.0 / (y - HORIZON + 22) as f32;
        let across = (x - 160) as f32 * distance / 130.0;
        let swell =
            0.17 * wave(across + 0.3 * wave(distance)) + 0.1 * wave(0.6 * across - 2.0 * distance);
        SEA.first
            + (((1.3 * distance + swell + 1.0) * f32::from(SEA.len)) as u32 % u32::from(SEA.len))
                as u8
    });
    headline(&mut picture, 14, "DAC SNOW", Font::LARGE, 2, LETTERS);
    headline(&mut picture, 52, caption, Font::SMALL, 1, LETTERS);

    let colours = palette_of(&[NIGHT, LETTERS, SEA]);
    pc.set_mode(0x13);
    palette::load(pc, 0, &colours);
    pc.poke_block(VRAM, picture.pixels(), Width::Word);
    pc.done();
    colours
}

/// A character and its attribute.
type Cell = [u8; 2];

/// From black through blue to cyan, in the shade characters.
const SHADES: [Cell; 12] = [
    [b' ', 0x01],
    [b' ', 0x01],
    [b' ', 0x01],
    [0xFA, 0x01],
    [0xB0, 0x01],
    [0xB1, 0x01],
    [0xB2, 0x01],
    [0xB0, 0x19],
    [0xB1, 0x19],
    [0xB2, 0x19],
    [0xB1, 0x39],
    [0xB1, 0x3B],
];

/// Waves of shade characters behind a dialogue box.
struct Text {
    caption: &'static str,
    cells: Vec<Cell>,
    frame: u16,
}

impl Text {
    fn new(pc: &mut Pc, caption: &'static str) -> Self {
        pc.set_mode(0x03);
        pc.out_indexed(0x3D4, 0x0A, 0x20); // Cursor off.
        Self { caption, cells: vec![[0; 2]; 80 * 25], frame: 0 }
    }

    fn next_screen(&mut self) -> &[Cell] {
        const PERIOD: u16 = 420;
        self.frame = (self.frame + 1) % PERIOD;
        let time = f32::from(self.frame) / f32::from(PERIOD);
        let crests: [f32; 80] = std::array::from_fn(|x| {
            0.2 * wave(x as f32 / 47.0 + 2.0 * time) + 0.12 * wave(x as f32 / 29.0 - 3.0 * time)
        });
        for (y, row) in self.cells.chunks_mut(80).enumerate() {
            for (cell, crest) in row.iter_mut().zip(crests) {
                let level = (y as f32 / 17.0 + crest + 2.0 - time).fract();
                *cell = SHADES[((1.0 - (2.0 * level - 1.0).abs()) * 11.99) as usize];
            }
        }

        let rule = |left: u8, right: u8| [&[left], &[0xCD; 44][..], &[right]].concat();
        let line = |text: &str| [&[0xBA], format!("{text:^44}").as_bytes(), &[0xBA]].concat();
        let dialogue = [
            (rule(0xC9, 0xBB), 0x07),
            (line("C G A   S N O W"), 0x0F),
            (line(""), 0x07),
            (line(self.caption), 0x07),
            (rule(0xC8, 0xBC), 0x07),
        ];
        for (row, (codes, attribute)) in self.cells.chunks_mut(80).skip(10).zip(dialogue) {
            for (cell, code) in row[17..].iter_mut().zip(codes) {
                *cell = [code, if code.is_ascii() { attribute } else { 0x0B }];
            }
        }
        &self.cells
    }
}
