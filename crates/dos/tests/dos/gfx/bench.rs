//! Every kind of surface, filled with a known picture and read back without the library's help.

use std::cell::Cell;
use std::rc::Rc;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use retrace_dos::gfx::{Bitmap, Canvas, Page, Point, Rect, Video};
use retrace_dos::{Mode, Pc, Profile, RustGuest, Session, VRAM, Width};

/// The size of the surfaces that can have any.
pub const SMALL: Rect = Rect::new(0, 0, 36, 20);

pub fn seeded() -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1993);
    ProptestConfig { cases: 64, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

pub fn session(profile: Profile, main: impl FnOnce(&mut Pc) + 'static) -> Session {
    Session::new(profile, Box::new(RustGuest::new(main)))
}

/// Runs a guest to its end, for what it returns.
pub fn run<T: 'static>(main: impl FnOnce(&mut Pc) -> T + 'static) -> T {
    let result = Rc::new(Cell::new(None));
    let slot = result.clone();
    let mut session = session(Profile::Dx386, move |pc| slot.set(Some(main(pc))));
    session.machine_mut().monitor = None;
    while *session.run_frame() == retrace_machine::Status::Running {}
    result.take().unwrap_or_else(|| panic!("{:?}", session.status()))
}

/// What every surface holds before a test draws: blotches, so that floods have edges.
pub fn background((x, y): Point) -> u8 {
    200 + u8::from((x * x + 3 * y * y + x * y) % 7 > 4) + 2 * u8::from(x % 11 == y % 5)
}

pub fn point() -> impl Strategy<Value = Point> {
    (-12..48, -12..32)
}

pub fn rect() -> impl Strategy<Value = Rect> {
    (point(), -1..50, -1..30).prop_map(|((x, y), width, height)| Rect::new(x, y, width, height))
}

/// A bitmap with holes.
pub fn sprite() -> impl Strategy<Value = Bitmap> {
    (1..40usize, 1..9usize).prop_flat_map(|(width, height)| {
        let pixel = prop_oneof![1 => Just(0), 3 => 1..100u8];
        prop::collection::vec(pixel, width * height)
            .prop_map(move |p| Bitmap::from_pixels(width, p))
    })
}

/// The clip, and the world's pixel at the surface's corner.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub clip: Rect,
    pub corner: Point,
}

pub fn window() -> impl Strategy<Value = Window> {
    let clip = prop_oneof![
        Just(SMALL.grown(9)),
        (-2..14, -2..9, 9..40, 6..24).prop_map(|(x, y, w, h)| Rect::new(x, y, w, h))
    ];
    (clip, (-5..5, -3..3)).prop_map(|(clip, corner)| Window { clip, corner })
}

#[derive(Clone, Copy, Debug)]
enum Kind {
    Ram,
    Chained,
    Unchained,
}

/// What a test of one routine is given besides the canvas: spare memory, when there is any.
pub type Spare = Option<Video>;

/// Checks that `draw` leaves `expected(clip, point)` at each point inside the clip, or the
/// background where that is `None`, and touches nothing else, on every kind of surface.
pub fn check(
    window: Window,
    draw: impl Fn(&mut Canvas, &mut Spare) + Clone + 'static,
    expected: impl Fn(Rect, Point) -> Option<u8>,
) {
    for kind in [Kind::Ram, Kind::Chained, Kind::Unchained] {
        let draw = draw.clone();
        let (bounds, after) = run(move |pc| draw_on(pc, kind, window, draw));
        let clip = bounds.moved(window.corner).intersection(window.clip);
        for (x, y) in after.bounds().points() {
            let world = (x + window.corner.0, y + window.corner.1);
            let drawn = clip.contains(world).then(|| expected(clip, world)).flatten();
            assert_eq!(after[(x, y)], drawn.unwrap_or(background(world)), "{kind:?} at {world:?}");
        }
    }
}

/// Gives the surface's bounds, and its memory with some rows beyond.
fn draw_on(
    pc: &mut Pc,
    kind: Kind,
    window: Window,
    draw: impl Fn(&mut Canvas, &mut Spare),
) -> (Rect, Bitmap) {
    let (dx, dy) = window.corner;
    let before =
        |width, height| Bitmap::from_fn(width, height, |(x, y)| background((x + dx, y + dy)));
    let apply = |canvas: Canvas, mut spare: Spare| {
        draw(&mut canvas.showing(window.corner).clipped(window.clip), &mut spare);
    };
    match kind {
        Kind::Ram => {
            let mut bitmap = before(SMALL.width, SMALL.height);
            apply(bitmap.canvas(pc), None);
            (SMALL, bitmap)
        }
        Kind::Chained => {
            let mut memory = before(320, 40);
            pc.set_mode(0x13);
            pc.poke_block(VRAM, memory.pixels(), Width::Word);
            apply(Page::MODE_13H.canvas(pc), None);
            pc.peek_block(VRAM, memory.pixels_mut(), Width::Word);
            (Page::MODE_13H.bounds(), memory)
        }
        Kind::Unchained => {
            let mut memory = before(SMALL.width, SMALL.height + 2);
            let mut video = Video::new(pc, Mode::X);
            video.off_screen(4, 7);
            let page = video.off_screen(SMALL.width, SMALL.height);
            video.off_screen(SMALL.width, 2);
            let address = |pixel: usize| VRAM + 7 + pixel as u32 / 4;
            for (pixel, &colour) in memory.pixels().iter().enumerate() {
                pc.out_indexed(0x3C4, 0x02, 1 << (pixel % 4));
                pc.poke(address(pixel), colour);
            }
            apply(page.canvas(pc), Some(video));
            for (pixel, colour) in memory.pixels_mut().iter_mut().enumerate() {
                pc.out_indexed(0x3CE, 0x04, pixel as u8 % 4);
                *colour = pc.peek(address(pixel));
            }
            (SMALL, memory)
        }
    }
}
