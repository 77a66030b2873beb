//! Hardware scrolling in Mode X, above a status bar that stays still.
//!
//! The city is drawn once. The start address moves it four pixels at a time and pel panning does
//! the rest; the card takes the first as the retrace begins, and the second as it ends.

use retrace_dos::gfx::{Bitmap, Font, Page, Point, Video, palette};
use retrace_dos::{Mode, Pc};

use super::paint::{Ramp, headline, palette_of, scatter, wave};
use crate::{Demo, Variant};

pub const DEMO: Demo = Demo {
    name: "scroll",
    about: "Three registers scroll a city; a split screen holds the status bar.",
    variants: &[
        Variant::new("smooth", "The address is written before the retrace, the panning in it.", |_| {
            Ok(Box::new(smooth))
        }),
        Variant::new(
            "jerky",
            "Both are written in the retrace, so the address is a frame late: every fourth step goes back.",
            |_| Ok(Box::new(jerky)),
        )
        .making(&["pan-out-of-step"]),
    ],
    ..Demo::PLAIN
};

/// The width of display memory in pixels, and the rows of the status bar at its start.
const WIDTH: i32 = 1024;
const BAR_ROWS: i32 = 32;
/// The city repeats after this many pixels, so the view can jump back unseen.
const PERIOD: i32 = 696;

fn smooth(pc: &mut Pc) {
    let bar = set_up(pc, "Address, retrace, panning");
    for x in (0..PERIOD).cycle() {
        let (address, panning) = registers_for(x);
        pc.wait_until(0x3DA, 1, 0); // In the display, no retrace can come between the halves.
        pc.out_indexed(0x3D4, 0x0C, (address >> 8) as u8);
        pc.out_indexed(0x3D4, 0x0D, address as u8);
        pc.wait_until(0x3DA, 8, 8); // The card has taken the address,
        pc.outp(0x3C0, 0x20 | 0x13);
        pc.outp(0x3C0, panning); // and takes this within 64 µs.
        show_registers(pc, bar, address, panning);
        pc.done();
    }
}

fn jerky(pc: &mut Pc) {
    let bar = set_up(pc, "Retrace, address, panning");
    for x in (0..PERIOD).cycle() {
        let (address, panning) = registers_for(x);
        pc.wait_until(0x3DA, 8, 0);
        pc.wait_until(0x3DA, 8, 8); // The card has taken the old address,
        pc.out_indexed(0x3D4, 0x0C, (address >> 8) as u8);
        pc.out_indexed(0x3D4, 0x0D, address as u8); // so this waits a whole frame,
        pc.outp(0x3C0, 0x20 | 0x13);
        pc.outp(0x3C0, panning); // but this does not.
        show_registers(pc, bar, address, panning);
        pc.done();
    }
}

/// The start address and pel panning that put column `x` at the left of the screen.
fn registers_for(x: i32) -> (u16, u8) {
    (((BAR_ROWS * WIDTH + x) / 4) as u16, 2 * (x & 3) as u8)
}

/// Sets the mode, splits the screen and draws both parts. Gives the status bar.
fn set_up(pc: &mut Pc, caption: &str) -> Page {
    let mut video = Video::with_width(pc, Mode::X, WIDTH);
    let (bar, city) = (video.page(BAR_ROWS), video.page(240 - BAR_ROWS));
    pc.out_indexed(0x3D4, 0x0C, (registers_for(0).0 >> 8) as u8);

    let last_line = 2 * (240 - BAR_ROWS) - 1; // After this scanline the address returns to 0.
    pc.out_indexed(0x3D4, 0x18, last_line as u8); // Line Compare. Its bit 8 is set already;
    pc.out_indexed(0x3D4, 0x09, 0x01); // its bit 9 was bit 6 here.
    pc.inp(0x3DA); // The next write to 3C0h is an index.
    pc.outp(0x3C0, 0x20 | 0x10);
    pc.outp(0x3C0, 0x61); // Attribute Mode Control: no panning below the split.

    pc.outp(0x3C6, 0x00); // PEL Mask: every pixel is colour 0 until the drawing is done.
    let mut panel = Bitmap::from_fn(320, BAR_ROWS, |at @ (_, y)| {
        STEEL.shade(if y == 0 { 1.0 } else { 0.5 - y as f32 / 30.0 }, at)
    });
    headline(&mut panel, 6, caption, Font::SMALL, 1, LAMPS);
    bar.canvas(pc).put(&panel, (0, 0));
    let skyline = skyline();
    for left in [0, PERIOD] {
        city.canvas(pc).put(&skyline, (left, 0));
    }
    palette::load(pc, 0, &palette_of(&[NIGHT, WALLS, LAMPS, WATER, STEEL]));
    pc.outp(0x3C6, 0xFF);
    pc.done();
    bar
}

fn show_registers(pc: &mut Pc, bar: Page, address: u16, panning: u8) {
    let text = format!("Start {address:04X}h   Pan {panning}");
    bar.canvas(pc).label((84, 19), text, Font::SMALL, STEEL.first + STEEL.len - 1, STEEL.first);
}

const NIGHT: Ramp = Ramp {
    first: 16,
    len: 48,
    stops: &[[1, 2, 9], [4, 8, 22], [14, 16, 34], [38, 24, 36], [60, 38, 30]],
};
const WALLS: Ramp = Ramp { first: 64, len: 24, stops: &[[1, 1, 5], [7, 8, 18], [22, 18, 33]] };
const LAMPS: Ramp = Ramp { first: 88, len: 16, stops: &[[63, 63, 54], [63, 50, 20], [46, 26, 12]] };
const WATER: Ramp =
    Ramp { first: 104, len: 32, stops: &[[0, 2, 7], [5, 9, 22], [30, 22, 30], [60, 46, 22]] };
const STEEL: Ramp = Ramp { first: 136, len: 24, stops: &[[3, 4, 8], [16, 20, 30], [44, 54, 63]] };

const QUAY: i32 = 166;
/// Rows of buildings from the front: their width, which divides the period, and greatest height.
const STREETS: [[i32; 2]; 3] = [[29, 70], [24, 108], [12, 96]];

/// A city at dusk, and its reflection.
fn skyline() -> Bitmap {
    let city = Bitmap::from_fn(PERIOD, QUAY, |at @ (_, y)| {
        let building = (0..).zip(STREETS).find_map(|(depth, street)| building(at, depth, street));
        building.unwrap_or_else(|| match scatter(at) {
            luck if luck < (90 - y) as f32 / 12_000.0 => STEEL.shade(0.5 + 70.0 * luck, at),
            _ => NIGHT.shade(y as f32 / 140.0, at),
        })
    });
    let sway: Vec<i32> = (0..240).map(|y| (2.5 * wave(y as f32 / 4.7)) as i32).collect();
    Bitmap::from_fn(PERIOD, 240 - BAR_ROWS, |at @ (x, y)| {
        if y < QUAY {
            return city[at];
        }
        let above = ((x + sway[y as usize]).rem_euclid(PERIOD), QUAY - 1 - 3 * (y - QUAY));
        let light = match city[above] {
            entry if entry >= LAMPS.first => 0.95,
            entry if entry >= WALLS.first => 0.16,
            _ => 0.55,
        };
        WATER.shade(light * (1.0 - (y - QUAY) as f32 / 90.0) + 0.08 * scatter((x / 6, y)), at)
    })
}

/// The colour of a street's building at a point, unless the point is above or between them.
fn building(at @ (x, y): Point, depth: i32, [width, tallest]: [i32; 2]) -> Option<u8> {
    let (plot, across) = (x / width, x % width);
    let height = (tallest as f32 * (0.25 + 0.75 * scatter((plot, depth)))) as i32;
    let below_roof = y - (QUAY - height);
    let mast = across == width / 2 && below_roof > -9 && height > tallest * 4 / 5;
    if !mast && (below_roof < 0 || across < 4 - 2 * depth) {
        return None;
    }
    let window = depth < 2
        && below_roof > 3
        && below_roof % 5 < 2
        && across % 4 > 1
        && (5..width - 2).contains(&across);
    let luck = scatter((4 * plot + across / 4 * PERIOD + depth, below_roof / 5));
    Some(if window && luck < 0.42 {
        LAMPS.shade(1.2 * luck + 0.5 * depth as f32, (0, 0))
    } else {
        let edge = across == width - 1 || below_roof == 0;
        WALLS.shade(0.08 + 0.36 * depth as f32 + if edge || window { 0.14 } else { 0.0 }, at)
    })
}
