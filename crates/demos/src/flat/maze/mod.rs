//! Mazes, shown as they are carved, searched and solved.

mod carve;

use retrace_dos::gfx::Rect;
use retrace_dos::{Key, Mode, Pc};

use super::art::{self, CAPTION_ROWS, DUSK, INDIGO, TEAL, WHITE};
use super::controls::{program, typed};
use super::dice::{Dice, SEED, seed};
use super::easel::Easel;
use crate::{Demo, DemoError, Main, Setup, Variant};
use carve::{COLUMNS, Generator, Passage};

pub const DEMO: Demo = Demo {
    name: "maze",
    about: "Mazes carved by four methods, then solved by a breadth-first search.",
    keys: &[("Space", "another maze"), ("Esc", "quit")],
    settings: &[SEED],
    variants: &[
        Variant::new(
            "backtracker",
            "Dig on until stuck, then back up: long, winding corridors.",
            |setup| start(setup, "backtracker", carve::backtracker),
        ),
        Variant::new(
            "prim",
            "Grow from any cell at random: short branches that spread from the middle.",
            |setup| start(setup, "Prim", carve::prim),
        ),
        Variant::new(
            "kruskal",
            "Knock down walls at random wherever they part two regions.",
            |setup| start(setup, "Kruskal", carve::kruskal),
        ),
        Variant::new(
            "wilson",
            "Join random walks with their loops erased: every maze is equally likely.",
            |setup| start(setup, "Wilson", carve::wilson),
        ),
    ],
    ..Demo::PLAIN
};

/// From one cell to the next, in pixels.
const PITCH: i32 = 8;
const PAUSE_FRAMES: usize = 180;

/// How one stage of the story is drawn.
struct Brush {
    /// The shades that it goes through from its first passage to its last.
    shades: (u8, u8),
    width: i32,
    passages_a_frame: usize,
}

const CARVING: Brush = Brush { shades: (TEAL + 4, TEAL + 9), width: 6, passages_a_frame: 8 };
const SEARCHING: Brush = Brush { shades: (DUSK + 4, DUSK + 13), width: 6, passages_a_frame: 12 };
const TRACING: Brush = Brush { shades: (WHITE, WHITE), width: 2, passages_a_frame: 6 };

fn start(setup: &Setup, title: &'static str, generator: Generator) -> Result<Main, DemoError> {
    let mut seed = seed(setup)?;
    program(move |pc| {
        let mut easel = Easel::new(art::start_video(pc, Mode::X).pages(2, 240));
        while tell(pc, &mut easel, title, generator, seed).is_some() {
            seed = seed.wrapping_add(1);
        }
    })
}

/// Shows one maze from start to finish; `None` after Esc.
fn tell(
    pc: &mut Pc,
    easel: &mut Easel,
    title: &'static str,
    generator: Generator,
    seed: u64,
) -> Option<()> {
    let maze = generator(&mut Dice::new(seed));
    let (tried, route) = carve::solve(&maze);
    easel.draw(move |canvas| {
        canvas.fill(Rect::new(0, 0, 320, 240 - CAPTION_ROWS), INDIGO);
        art::caption(canvas, title, &format!("seed {seed}"));
    });

    let frames =
        CARVING.frames(&maze).chain(SEARCHING.frames(&tried)).chain(TRACING.frames(&route));
    for (rects, colour) in frames.chain(std::iter::repeat_n((Vec::new(), 0), PAUSE_FRAMES)) {
        easel.draw(move |canvas| canvas.fill_all(rects.iter().copied(), colour));
        easel.show(pc);
        if typed(pc)?.contains(&Key::SPACE) {
            break;
        }
    }
    Some(())
}

impl Brush {
    /// What to fill in each frame, and with which colour.
    fn frames(&self, passages: &[Passage]) -> impl Iterator<Item = (Vec<Rect>, u8)> {
        let batches = passages.chunks(self.passages_a_frame);
        let (count, (first, last)) = (batches.len(), self.shades);
        batches.enumerate().map(move |(n, batch)| {
            let rects = batch.iter().map(|&(one, other)| self.cell(one).union(self.cell(other)));
            (rects.collect(), first + (usize::from(last + 1 - first) * n / count) as u8)
        })
    }

    fn cell(&self, cell: usize) -> Rect {
        let centre = (8 + PITCH * (cell % COLUMNS) as i32, 10 + PITCH * (cell / COLUMNS) as i32);
        Rect::default().at(centre).grown(self.width / 2)
    }
}
