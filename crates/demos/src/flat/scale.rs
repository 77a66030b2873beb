//! Bitmap scaling and rotation: each pixel of the screen looks up its own texel.

use retrace_dos::gfx::{Bitmap, Canvas, Mapping, Rect};
use retrace_dos::{Mode, Nanos, Pc, Profile};
use retrace_roms::art::DUSK;

use super::art::{self, CAPTION_ROWS};
use super::controls::{program, typed};
use super::motion::{angle, wave};
use crate::{Demo, Variant};

pub const DEMO: Demo = Demo {
    name: "scale",
    about: "Bitmaps zoomed and turned.",
    keys: &[("Esc", "quit")],
    variants: &[
        Variant::new(
            "rotate",
            "A picture that repeats for ever turns and zooms under a spinning sprite.",
            |_| program(|pc| animate(pc, "rotate", rotate)),
        )
        .on(Profile::Dx486),
        Variant::new(
            "zoom",
            "A picture swells, while sprites shrink with distance round a ring.",
            |_| program(|pc| animate(pc, "zoom", zoom)),
        )
        .on(Profile::Dx486),
    ],
    ..Demo::PLAIN
};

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

fn rotate(canvas: &mut Canvas, Props { picture, toys }: &Props, step: u32) {
    let centre = [160.0, VIEW.height as f32 / 2.0];
    let zoom = libm::exp2f(1.3 * wave(step + 190, 330) - 0.2);
    canvas.fill_mapped(
        VIEW,
        picture,
        &Mapping::turned([196.0, 98.0], centre, angle(step, 420), zoom),
    );

    let toy = &toys[step as usize / 120 % toys.len()];
    let size = 0.1 + 3.0 * wave(step % 120, 240); // It grows from nothing and shrinks away again.
    canvas.put_mapped(toy, &Mapping::turned([12.0, 12.0], centre, -angle(step, 90), size));
}

fn zoom(canvas: &mut Canvas, Props { picture, toys }: &Props, step: u32) {
    let times = 2.0 + wave(step + 225, 300);
    let (width, height) = ((VIEW.width as f32 * times) as i32, (VIEW.height as f32 * times) as i32);
    // The sun stays where it is.
    let corner = ((VIEW.width - width) * 196 / 320, (VIEW.height - height) * 98 / 200);
    canvas.put_scaled(picture, Rect::new(corner.0, corner.1, width, height));

    let mut ring: Vec<(f32, f32, &Bitmap)> = (0..)
        .zip(toys)
        .map(|(n, toy)| (2.2 + wave(step + 30 * n + 60, 240), wave(step + 30 * n, 240), toy))
        .collect();
    ring.sort_by(|a, b| b.0.total_cmp(&a.0));
    for (depth, side, toy) in ring {
        let (x, y, size) =
            (160.0 + 230.0 * side / depth, 70.0 + 130.0 / depth, (84.0 / depth) as i32);
        canvas.put_scaled(toy, Rect::new(x as i32 - size / 2, y as i32 - size / 2, size, size));
    }
}
