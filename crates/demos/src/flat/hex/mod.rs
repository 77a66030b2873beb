//! A map of hexagons: scrolled, picked with the mouse, and crossed by the cheapest path.

mod map;

use hexx::Hex;
use retrace_dos::gfx::{BackBuffer, Bitmap, Canvas, Point, Rect, palette};
use retrace_dos::{Mode, Pc};

use super::art::{self, CAPTION_ROWS, GOLD, GREY, RED, WHITE};
use super::controls::{arrows, program, typed};
use super::dice::{Dice, SEED, seed};
use crate::{Demo, DemoError, Main, Setup, Variant};
use map::{Map, WORLD};

pub const DEMO: Demo = Demo {
    name: "hex",
    about: "A scrolling map of hexagons, with picking and path finding.",
    keys: &[("Mouse", "point for a path, click to take it"), ("Arrows", "scroll"), ("Esc", "quit")],
    settings: &[SEED],
    variants: &[
        Variant::new(
            "mode-x",
            "The saucer finds the cheapest way, round peaks and over sea only if it must.",
            |setup| start(setup, in_mode_x),
        ),
        Variant::new(
            "mode-13h",
            "Mode 13h has no room to pan, so each picture is copied from a back buffer.",
            |setup| start(setup, in_mode_13h),
        ),
    ],
    ..Demo::PLAIN
};

/// Pictures that the saucer takes over one hexagon.
const STRIDE: i32 = 8;

struct Journey {
    map: Map,
    dice: Dice,
    world: Bitmap,
    saucer: Bitmap,
    view: Rect,
    /// The hexagon that the saucer last left, and those that lie ahead of it.
    route: Vec<Hex>,
    progress: i32,
    /// Where on the screen the mouse is, once it has been used. Until then the saucer roams.
    pointer: Option<Point>,
    /// The way to the hexagon under the mouse.
    offer: Vec<Hex>,
    following: bool,
}

impl Journey {
    fn new(pc: &mut Pc, mut dice: Dice, screen_rows: i32) -> Journey {
        let view = Rect::new(0, 0, 320, screen_rows - CAPTION_ROWS);
        pc.reset_mouse(view.width as i16, view.height as i16);
        let map = Map::new(&mut dice);
        let (world, home) = (map.paint(pc), map.anywhere_open(&mut dice));
        let view = view.at(map.centre(home)).moved((-view.width / 2, -view.height / 2));
        let saucer = art::toys().swap_remove(3);
        Journey {
            map,
            dice,
            world,
            saucer,
            view,
            route: vec![home],
            progress: 0,
            pointer: None,
            offer: Vec::new(),
            following: true,
        }
    }

    fn saucer_at(&self) -> Point {
        let from = self.map.centre(self.route[0]);
        let to = self.route.get(1).map_or(from, |&next| self.map.centre(next));
        (
            from.0 + (to.0 - from.0) * self.progress / STRIDE,
            from.1 + (to.1 - from.1) * self.progress / STRIDE,
        )
    }

    /// The route to `goal` by way of the hexagon that the saucer is in or entering.
    fn route_to(&self, pc: &mut Pc, goal: Hex) -> Vec<Hex> {
        let committed = usize::from(self.progress > 0);
        let onward = self.map.path(pc, self.route[committed], goal);
        if onward.is_empty() { onward } else { [&self.route[..committed], &onward].concat() }
    }

    fn step(&mut self, pc: &mut Pc) {
        let mouse = pc.mouse();
        let place = (mouse.x.into(), mouse.y.into());
        if self.pointer.is_some() || mouse.left || place != (160, self.view.height / 2) {
            self.pointer = Some(place);
        }
        let goal = match self.pointed_at() {
            None if self.route.len() == 1 => Some(self.map.anywhere_open(&mut self.dice)),
            pointed_at => pointed_at,
        };
        self.offer = goal.map(|goal| self.route_to(pc, goal)).unwrap_or_default();
        if !self.offer.is_empty() && (mouse.left || self.pointer.is_none()) {
            (self.route, self.following) = (std::mem::take(&mut self.offer), true);
        }
        if self.route.len() > 1 {
            self.progress = (self.progress + 1) % STRIDE;
            self.route.drain(..usize::from(self.progress == 0));
        }
        self.scroll(arrows(pc));
    }

    fn scroll(&mut self, (dx, dy): Point) {
        self.following &= (dx, dy) == (0, 0);
        let (x, y) = self.saucer_at();
        let chase = |gap: i32| (gap / 12).clamp(-4, 4);
        let view = self.view.moved(match self.following {
            true => (
                chase(x - self.view.x - self.view.width / 2),
                chase(y - self.view.y - self.view.height / 2),
            ),
            false => (4 * dx, 4 * dy),
        });
        let corner = (
            view.x.clamp(WORLD.x, WORLD.right() - view.width),
            view.y.clamp(WORLD.y, WORLD.bottom() - view.height),
        );
        self.view = view.at(corner);
    }

    fn pointed_at(&self) -> Option<Hex> {
        self.pointer.map(|(x, y)| self.map.pick((self.view.x + x, self.view.y + y)))
    }

    fn draw(&self, mut screen: Canvas) {
        let goal = self.pointed_at().unwrap_or(self.route[self.route.len() - 1]);
        let way = if self.offer.is_empty() { &self.route } else { &self.offer };
        let cost: u32 = way[1..].iter().filter_map(|&hex| self.map.cost(hex)).sum();
        let remark =
            if way.last() == Some(&goal) { format!("cost {cost}") } else { "no way".into() };
        art::caption(&mut screen, self.map.name(goal), &remark);

        let mut canvas = screen.clipped(self.view.at((0, 0))).showing(self.view.corner());
        canvas.copy(&self.world, self.view, self.view.corner());
        for (hexes, colour) in [(&self.offer, WHITE), (&self.route, GOLD + 12)] {
            for &hex in hexes.iter().skip(1) {
                canvas.disc(self.map.centre(hex), 3, GREY + 1);
                canvas.disc(self.map.centre(hex), 2, colour);
            }
        }
        let (x, y) = self.map.centre(goal);
        let rim = [(0, -16), (16, -8), (16, 8), (0, 16), (-16, 8), (-16, -8)]
            .map(|(dx, dy)| (x + dx, y + dy));
        canvas.lines(
            (0..6).map(|side| (rim[side], rim[(side + 1) % 6])),
            if way.last() == Some(&goal) { WHITE } else { RED + 10 },
        );

        let (x, y) = self.saucer_at();
        canvas.put_masked(&self.saucer, (x - 12, y - 15));
        if let Some((x, y)) = self.pointer.map(|(x, y)| (self.view.x + x, self.view.y + y)) {
            canvas
                .polygon(&[(x - 1, y - 2), (x + 11, y + 9), (x + 4, y + 9), (x - 1, y + 14)], GREY);
            canvas.polygon(&[(x, y), (x + 8, y + 8), (x + 3, y + 8), (x, y + 12)], WHITE);
        }
    }
}

fn start(setup: &Setup, show: fn(&mut Pc, Dice)) -> Result<Main, DemoError> {
    let dice = Dice::new(seed(setup)?);
    program(move |pc| show(pc, dice))
}

fn in_mode_x(pc: &mut Pc, dice: Dice) {
    let mut journey = Journey::new(pc, dice, 240);
    let mut pages = art::start_video(pc, Mode::X).pages(2, 240);
    while typed(pc).is_some() {
        journey.step(pc);
        journey.draw(pages.back().canvas(pc));
        pages.flip(pc);
    }
}

fn in_mode_13h(pc: &mut Pc, dice: Dice) {
    let mut journey = Journey::new(pc, dice, 200);
    let mut buffer = BackBuffer::new(pc);
    palette::load(pc, 0, &art::colours());
    while typed(pc).is_some() {
        journey.step(pc);
        journey.draw(buffer.bitmap.canvas(pc));
        buffer.present(pc);
    }
}
