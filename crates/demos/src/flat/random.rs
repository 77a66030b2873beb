//! Random number generators: a C library's, whose low bits repeat, beside a good one.

use retrace_dos::gfx::{Canvas, Font, Point, Rect};
use retrace_dos::{Mode, Pc};

use super::art::{self, GREY, INDIGO, ORANGE, TEAL};
use super::controls::{program, typed};
use super::dice::{Dice, SEED, seed};
use super::easel::Easel;
use crate::{Demo, Variant};

pub const DEMO: Demo = Demo {
    name: "random",
    about: "BSD's rand() beside PCG, under two tests that the eye can judge.",
    keys: &[("Esc", "quit")],
    settings: &[SEED],
    variants: &[Variant::new(
        "",
        "Pairs of rand() % 128 land on only 64 places, and each low bit has a short period.",
        |setup| {
            let seed = seed(setup)?;
            program(move |pc| compare(pc, seed))
        },
    )],
    ..Demo::PLAIN
};

const SIDE: i32 = 128;
const SCATTER: Rect = Rect::new(0, 28, SIDE, SIDE);
/// The low eight bits of each number, as a column of blocks with bit 0 at the bottom.
const CHART: Rect = Rect::new(0, 175, SIDE, 48);
const BLOCK: Rect = Rect::new(0, 0, 2, 6);
const PAIRS_A_FRAME: usize = 12;

/// The generator of 4.3BSD's C library. Bit n of its output repeats every 2^(n + 1) calls.
fn bsd_rand(mut state: u32) -> impl FnMut() -> u32 {
    move || {
        state = state.wrapping_mul(1_103_515_245).wrapping_add(12_345) & 0x7FFF_FFFF;
        state
    }
}

/// One generator's half of the screen.
struct Panel {
    name: &'static str,
    left: i32,
    ramp: u8,
    /// The scatter and the chart draw on twin generators, so that the chart shows successive calls.
    for_scatter: Box<dyn FnMut() -> u32>,
    for_chart: Box<dyn FnMut() -> u32>,
    hits: Vec<u8>,
}

impl Panel {
    fn new<G: FnMut() -> u32 + 'static>(
        name: &'static str,
        left: i32,
        ramp: u8,
        generator: impl Fn() -> G,
    ) -> Panel {
        let (for_scatter, for_chart) = (Box::new(generator()), Box::new(generator()));
        Panel { name, left, ramp, for_scatter, for_chart, hits: vec![0; SCATTER.area()] }
    }

    fn draw_frame(&self, easel: &mut Easel) {
        let Panel { name, left, ramp, .. } = *self;
        easel.draw(move |canvas| {
            canvas.text((left, 1), name, Font::MEDIUM, ramp + 12);
            for (rect, legend) in [(SCATTER, "x, y = r() % 128"), (CHART, "low bits of r()")] {
                canvas.text((left, rect.y - 11), legend, Font::SMALL, GREY + 9);
                canvas.fill(rect.moved((left, 0)), INDIGO);
                canvas.outline(rect.moved((left, 0)).grown(1), INDIGO + 6);
            }
        });
    }

    /// Plots more pairs, each place brighter the more often it is hit.
    fn scatter(&mut self, easel: &mut Easel) {
        let mut dots = Vec::new();
        for _ in 0..PAIRS_A_FRAME {
            let [x, y] = [(); 2].map(|()| ((self.for_scatter)() % SIDE as u32) as i32);
            let hits = &mut self.hits[(y * SIDE + x) as usize];
            *hits = hits.saturating_add(1);
            dots.push(((self.left + x, SCATTER.y + y), *hits));
        }
        let (ramp, clip) = (self.ramp, SCATTER.moved((self.left, 0)));
        easel.draw(move |canvas| {
            dots.iter().for_each(|&dot| draw_dot(&mut canvas.clipped(clip), dot, ramp))
        });
    }

    /// Draws the next number's bits as one column.
    fn chart(&mut self, easel: &mut Easel, column: i32) {
        let (bits, x, ramp) = ((self.for_chart)(), self.left + column, self.ramp);
        let cell = move |bit: i32| BLOCK.at((x, CHART.bottom() - BLOCK.height * (bit + 1)));
        easel.draw(move |canvas| {
            canvas.fill(Rect { x, width: BLOCK.width, ..CHART }, INDIGO);
            canvas.fill_all((0..8).filter(|bit| bits >> bit & 1 == 1).map(cell), ramp + 10);
        });
    }
}

/// A place that has had far more than its share of hits swells.
fn draw_dot(canvas: &mut Canvas, (point, hits): (Point, u8), ramp: u8) {
    match hits {
        0..8 => canvas.pixel(point, ramp + 8 + hits),
        8..24 => canvas.disc(point, 1, ramp + 12),
        _ => canvas.disc(point, 2, ramp + 12),
    }
}

fn compare(pc: &mut Pc, seed: u64) {
    let mut easel = Easel::new(art::start_video(pc, Mode::X).pages(2, 240));
    let pcg = || {
        let mut dice = Dice::new(seed);
        move || dice.bits()
    };
    let mut panels = [
        Panel::new("BSD rand()", 20, ORANGE, || bsd_rand(seed as u32)),
        Panel::new("PCG", 172, TEAL, pcg),
    ];
    easel.draw(move |canvas| {
        canvas.clear(INDIGO + 2);
        art::caption(canvas, "random", &format!("seed {seed}"));
    });
    panels.iter().for_each(|panel| panel.draw_frame(&mut easel));

    let mut column = 0;
    while typed(pc).is_some() {
        for panel in &mut panels {
            panel.scatter(&mut easel);
            panel.chart(&mut easel, column);
        }
        easel.show(pc);
        column = (column + BLOCK.width) % SIDE;
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    #[test]
    fn the_library_generator_is_the_real_one_and_reaches_few_places() {
        let mut rand = super::bsd_rand(1);
        assert_eq!([rand(), rand()], [1_103_527_590, 377_401_575]);
        let places: HashSet<_> = (0..10_000).map(|_| (rand() % 128, rand() % 128)).collect();
        assert_eq!(places.len(), 64);
    }
}
