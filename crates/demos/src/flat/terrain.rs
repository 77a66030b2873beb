//! A fractal landscape, as a shaded map and from the air.

use retrace_dos::gfx::palette::{self, Colours};
use retrace_dos::gfx::{Bitmap, Font, Video};
use retrace_dos::{Mode, Pc, Profile};

use super::art::CAPTION_ROWS;
use super::controls::{arrows, program, typed};
use super::dice::{Dice, SEED, seed};
use super::fractal::Heights;
use super::motion::wave;
use crate::{Demo, DemoError, Main, Setup, Variant};

pub const DEMO: Demo = Demo {
    name: "terrain",
    about: "A landscape from a fractal height map.",
    keys: &[("Arrows", "scroll the map; turn and climb in the air"), ("Esc", "quit")],
    settings: &[SEED],
    variants: &[
        Variant::new(
            "fly-over",
            "Each column of the screen is a ray, marched over the land from near to far.",
            |setup| start(setup, fly_over),
        )
        .on(Profile::Dx486),
        Variant::new(
            "map",
            "The map is drawn once on a virtual screen, and only the start address moves.",
            |setup| start(setup, map),
        ),
    ],
    ..Demo::PLAIN
};

const SIDE: i32 = 512;
/// Sea, sand, grass, forest, rock and snow in full light, and the percentile where each ends.
const GROUNDS: [([u8; 3], usize); 6] = [
    ([10, 30, 48], 28),
    ([56, 50, 32], 33),
    ([30, 46, 16], 58),
    ([13, 33, 14], 80),
    ([39, 34, 30], 95),
    ([63, 63, 63], 100),
];
const SHADES: u8 = 8;
/// The palette holds every shade of every ground under each depth of haze, and then the sky.
const LAND_COLOURS: u8 = GROUNDS.len() as u8 * SHADES;
const HAZES: u8 = 5;
const SKY: u8 = LAND_COLOURS * HAZES;
const HAZE: [u8; 3] = [52, 53, 57];
const ZENITH: [u8; 3] = [14, 28, 54];

/// A height and a lit colour for each place.
struct Land {
    seed: u64,
    ground: Vec<[u8; 2]>,
}

impl Land {
    fn new(seed: u64) -> Land {
        let heights = Heights::new(SIDE, &mut Dice::new(seed));
        let tops = GROUNDS.map(|(_, percent)| heights.percentile(percent));
        let (sea, shades) = (tops[0], i32::from(SHADES));
        let place = |n: i32| {
            let (x, y) = (n % SIDE, n / SIDE);
            let height = heights.at(x, y);
            let slope = i32::from(heights.at(x + 1, y + 1)) - i32::from(heights.at(x - 1, y - 1));
            // Steep ground strays over the lines between kinds, which makes them ragged.
            let above = |&&top: &&u8| i32::from(height) + slope > i32::from(top);
            let (kind, shade) = match height.checked_sub(sea + 1) {
                None => (0, shades - 1 - i32::from(sea - height) / 7),
                Some(_) => {
                    (1 + tops[1..5].iter().filter(above).count() as u8, shades / 2 + slope * 2 / 3)
                }
            };
            [height.saturating_sub(sea), kind * SHADES + shade.clamp(0, shades - 1) as u8]
        };
        Land { seed, ground: (0..SIDE * SIDE).map(place).collect() }
    }

    #[inline]
    fn at(&self, x: i32, y: i32) -> [u8; 2] {
        self.ground[((y & (SIDE - 1)) * SIDE + (x & (SIDE - 1))) as usize]
    }
}

fn colours() -> Colours {
    let mix = |from, to, part: u8, whole: u8| palette::mix(from, to, part.into(), whole.into());
    std::array::from_fn(|entry| match entry as u8 {
        sky @ SKY.. => mix(HAZE, ZENITH, sky - SKY, 15),
        land => {
            let (lit, _) = GROUNDS[usize::from(land % LAND_COLOURS / SHADES)];
            mix(
                mix([1, 2, 8], lit, land % SHADES + 4, SHADES + 3),
                HAZE,
                land / LAND_COLOURS,
                HAZES,
            )
        }
    })
}

fn start(setup: &Setup, show: fn(&mut Pc, &Land)) -> Result<Main, DemoError> {
    let land = Land::new(seed(setup)?);
    program(move |pc| show(pc, &land))
}

/// Sets the mode, with a caption in a split screen.
fn open(pc: &mut Pc, land: &Land, width: i32) -> Video {
    let mut video = Video::with_width(pc, Mode::X, width);
    let mut bar = video.split(pc, CAPTION_ROWS).canvas(pc);
    bar.text((4, 2), format!("terrain, seed {}", land.seed), Font::SMALL, SKY);
    palette::load(pc, 0, &colours());
    video
}

const VIEW_ROWS: i32 = 240 - CAPTION_ROWS;

fn map(pc: &mut Pc, land: &Land) {
    const ROWS: i32 = 496; // All that fits beside the caption.
    let page = open(pc, land, SIDE).page(ROWS);
    page.canvas(pc).put(&Bitmap::from_fn(SIDE, ROWS, |(x, y)| land.at(x, y)[1]), (0, 0));

    let room = (SIDE - 320, ROWS - VIEW_ROWS);
    let (mut corner, mut steered, mut step) = ((0, 0), false, 0);
    while typed(pc).is_some() {
        let (dx, dy) = arrows(pc);
        steered |= (dx, dy) != (0, 0);
        let drift =
            |room: i32, period: u32| (room as f32 * (1.0 + wave(step, period)) / 2.0) as i32;
        corner = match steered {
            true => ((corner.0 + 2 * dx).clamp(0, room.0), (corner.1 + 2 * dy).clamp(0, room.1)),
            false => (drift(room.0, 560), drift(room.1, 820)),
        };
        page.show(pc, corner);
        step += 1;
    }
}

struct Eye {
    place: [f32; 2],
    height: f32,
    heading: f32,
}

const HORIZON: i32 = 70;
/// Pixels that a unit of height covers at a distance of one.
const RELIEF: f32 = 110.0;
const FARTHEST: f32 = 420.0;
/// Stepping a ray, reading the map and projecting, by a table of reciprocals.
const STEP_CYCLES: usize = 16;

fn fly_over(pc: &mut Pc, land: &Land) {
    let mut pages = open(pc, land, 320).pages(2, VIEW_ROWS);
    let sky = Bitmap::from_fn(320, VIEW_ROWS, |(x, y)| {
        SKY + ((4 * (HORIZON + 12 - y) + 6 * dither(x, y)) / 22).clamp(0, 15) as u8
    });
    let mut eye = Eye { place: [100.0, 100.0], height: 150.0, heading: 0.6 };
    let (mut clearance, mut step) = (55.0f32, 0);
    while typed(pc).is_some() {
        let (turn, dive) = arrows(pc);
        eye.heading += 0.03 * turn as f32 + 0.005 * wave(step, 500);
        clearance = (clearance - 2.0 * dive as f32).clamp(25.0, 150.0);
        let (sin, cos) = libm::sincosf(eye.heading);
        eye.place = [
            (eye.place[0] + 1.5 * sin).rem_euclid(SIDE as f32),
            (eye.place[1] - 1.5 * cos).rem_euclid(SIDE as f32),
        ];
        let ahead = |far: f32| {
            land.at((eye.place[0] + far * sin) as i32, (eye.place[1] - far * cos) as i32)[0]
        };
        let highest = [0.0, 15.0, 30.0, 45.0].map(ahead).into_iter().max().unwrap_or_default();
        eye.height += (f32::from(highest) + clearance - eye.height) / 12.0;

        let mut picture = sky.clone();
        let steps = march(&mut picture, land, &eye);
        pc.spend((steps * STEP_CYCLES + 2 * picture.bounds().area()) as u32);
        pages.back().canvas(pc).put(&picture, (0, 0));
        pages.flip(pc);
        step += 1;
    }
}

/// From 0 to 3, in the smallest ordered pattern.
fn dither(x: i32, y: i32) -> i32 {
    ((x ^ y) & 1) * 2 + (y & 1)
}

/// Draws the land in slices, from near to far; each shows only where it rises above those before.
/// Gives the number of places looked at.
fn march(picture: &mut Bitmap, land: &Land, eye: &Eye) -> usize {
    let fixed = |value: f32| (value * 65536.0) as i32;
    let (sin, cos) = libm::sincosf(eye.heading);
    let (pixels, mut skyline) = (picture.pixels_mut(), [VIEW_ROWS; 320]);
    let distances = std::iter::successors(Some(14.0), |far| Some(far * 1.013 + 0.3));
    let mut steps = 0;
    for far in distances.take_while(|&far| far < FARTHEST) {
        let (across, half) = (far / 200.0, far * 0.8);
        let (mut x, mut y) = (
            fixed(eye.place[0] + far * sin - half * cos),
            fixed(eye.place[1] - far * cos - half * sin),
        );
        let (dx, dy, scale) = (fixed(across * cos), fixed(across * sin), fixed(RELIEF / far));
        let sea_level = fixed(HORIZON as f32 + eye.height * RELIEF / far);
        let quarters_of_haze =
            ((far - 60.0).max(0.0) / (FARTHEST - 60.0) * f32::from(4 * HAZES - 4)) as i32;
        for (column, lowest) in (0..).zip(&mut skyline) {
            let [height, colour] = land.at(x >> 16, y >> 16);
            let top = ((sea_level - i32::from(height) * scale) >> 16).max(0);
            for row in top..*lowest {
                let haze = (quarters_of_haze + dither(column, row)) / 4;
                pixels[(row * 320 + column) as usize] = colour + haze as u8 * LAND_COLOURS;
            }
            (*lowest, x, y) = (top.min(*lowest), x + dx, y + dy);
        }
        steps += skyline.len();
    }
    steps
}
