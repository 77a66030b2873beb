//! Bitmap scaling and rotation: each pixel of the screen looks up its own texel.

use retrace_dos::Profile;
use retrace_dos::gfx::{Bitmap, Canvas, Mapping, Rect};

use super::controls::program;
use super::motion::{angle, wave};
use super::showcase::{Props, VIEW, animate};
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
