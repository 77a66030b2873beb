//! Perspective mapping: a picture pasted on a surface in three dimensions.

use glam::{Quat, Vec3};
use retrace_dos::Profile;
use retrace_dos::gfx::{Bitmap, Canvas, Mapping, Rect};
use retrace_roms::art::HEXES;

use super::art::{self, DUSK, GOLD, INDIGO};
use super::controls::program;
use super::motion::{angle, bounce, wave};
use super::showcase::{Props, VIEW, animate};
use crate::{Demo, Variant};

pub const DEMO: Demo = Demo {
    name: "perspective",
    about: "A picture mapped onto surfaces in perspective.",
    keys: &[("Esc", "quit")],
    variants: &[
        Variant::new(
            "plane",
            "A picture tilts in space: its four corners fix the whole mapping.",
            |_| program(|pc| animate(pc, "tilting plane", plane)),
        )
        .on(Profile::Dx486),
        Variant::new(
            "floor",
            "Each row of a floor is at one depth, so it needs only one divide.",
            |_| {
                let ground = ground();
                program(move |pc| {
                    animate(pc, "floor", |canvas, props, step| floor(canvas, props, &ground, step))
                })
            },
        )
        .on(Profile::Dx486),
    ],
    ..Demo::PLAIN
};

/// The eye's distance from the screen, in pixels.
const FOCAL: f32 = 220.0;
const HORIZON: i32 = 88;

fn plane(canvas: &mut Canvas, Props { picture, .. }: &Props, step: u32) {
    for band in 0..6 {
        let (near, far) = (INDIGO + 5 - band as u8, INDIGO + 4 - band.min(4) as u8);
        let dither = [[near, far, near, far], [far, near, far, near]];
        let rows = Rect { y: VIEW.height - 38 * (band + 1), height: 38, ..VIEW };
        canvas.fill_pattern(rows, &[dither[0], dither[1], dither[0], dither[1]]);
    }

    let tilt = Quat::from_rotation_y(0.9 * wave(step + 20, 230))
        * Quat::from_rotation_x(0.8 * wave(step, 170))
        * Quat::from_rotation_z(0.25 * wave(step, 310));
    let project = |[x, y]: [f32; 2], reach: f32| {
        let corner = tilt * Vec3::new(x * (160.0 + reach), y * (120.0 + reach), 0.0);
        let scale = FOCAL / (corner.z + 370.0);
        [160.0 + corner.x * scale, VIEW.height as f32 / 2.0 + corner.y * scale]
    };
    let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
    canvas.put_mapped(picture, &Mapping::quad(picture, corners.map(|corner| project(corner, 0.0))));

    let frame = corners.map(|corner| project(corner, 8.0)).map(|[x, y]| (x as i32, y as i32));
    for side in 0..4 {
        canvas.smooth_line(
            frame[side],
            frame[(side + 1) % 4],
            &[3, 5, 7, 9, 11].map(|shade| GOLD + shade),
        );
    }
}

/// Islands of hexagons, in a texture that repeats.
fn ground() -> Bitmap {
    const LAND: [&[u8; 8]; 8] = [
        b"00112210",
        b"01223321",
        b"12345332",
        b"12355420",
        b"01234210",
        b"00122100",
        b"10010000",
        b"10000101",
    ];
    let hexes = art::load(HEXES).cut(32, 32);
    Bitmap::from_fn(256, 192, |(x, y)| {
        // A pixel belongs to the hexagon that starts in its band of rows, or to the one above.
        let colour = |row: i32| {
            let across = x + 16 * (row & 1);
            let kind = LAND[row as usize % 8][across as usize / 32 % 8] - b'0';
            hexes[usize::from(kind)].colour((across % 32, y + 192 - 24 * row))
        };
        Some(colour(y / 24 + 8)).filter(|&own| own != 0).unwrap_or_else(|| colour(y / 24 + 7))
    })
}

fn floor(canvas: &mut Canvas, Props { picture, .. }: &Props, ground: &Bitmap, step: u32) {
    // Round a circle, facing along it and swaying.
    let (turn, sway) = (angle(step, 1500), 0.25 * wave(step, 200));
    let eye = [-500.0 * libm::cosf(turn), -500.0 * libm::sinf(turn)];
    let height = 44.0 + 14.0 * wave(step, 260);

    // The picture's sky, mirrored at its edges, goes round four times in a full turn.
    let sky = Rect::new(0, 132 - HORIZON, 320, HORIZON);
    let slide = ((turn + sway) * 1280.0 / std::f32::consts::TAU) as i32;
    let mirrored = |x: i32| bounce(x + slide, 319);
    canvas.put(&Bitmap::from_fn(320, HORIZON, |(x, y)| picture[(mirrored(x), sky.y + y)]), (0, 0));

    let mapping = Mapping::floor(eye, height, turn + sway, [160.0, HORIZON as f32 - 12.0], FOCAL);
    canvas.fill_mapped(Rect { y: HORIZON, ..VIEW }, ground, &mapping);
    canvas.line((0, HORIZON), (319, HORIZON), DUSK + 4);
}
