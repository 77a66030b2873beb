//! A map of hexagons: scrolled, picked with the mouse, and crossed by the cheapest path.

use hexx::{Hex, HexLayout, HexOrientation, OffsetHexMode, Vec2};
use retrace_dos::gfx::{BackBuffer, Bitmap, Canvas, Point, Rect, palette};
use retrace_dos::{Mode, Pc};
use retrace_roms::art::HEXES;

use super::art::{self, BLUE, CAPTION_ROWS, GOLD, GREY, RED, WHITE};
use super::controls::{arrows, program, typed};
use super::dice::{Dice, SEED, seed};
use super::fractal::Heights;
use crate::{Demo, DemoError, Main, Setup, Variant};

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

const GRID: Rect = Rect::new(0, 0, 24, 24);
const WORLD: Rect = Rect::new(16, 8, GRID.width * 32 - 16, GRID.height * 24 - 8);
/// Each kind's name, the percentile of height where it ends, and the cost of entering it.
const KINDS: [(&str, usize, Option<u32>); 6] = [
    ("sea", 26, Some(8)),
    ("shore", 36, Some(1)),
    ("meadow", 62, Some(1)),
    ("forest", 80, Some(3)),
    ("hills", 91, Some(4)),
    ("peaks", 100, None),
];
/// Pictures that the saucer takes over one hexagon.
const STRIDE: i32 = 8;
const SEARCH_CYCLES_A_STEP: u32 = 2000;

struct Map {
    kinds: Bitmap,
    layout: HexLayout,
}

impl Map {
    fn new(dice: &mut Dice) -> Map {
        let heights = Heights::new(32, dice);
        let tops = KINDS.map(|(_, percent, _)| heights.percentile(percent));
        let kind = |(x, y)| tops.iter().filter(|&&top| heights.at(x, y) > top).count() as u8;
        let (origin, scale) = (Vec2::splat(16.0), Vec2::new(32.0 / 3f32.sqrt(), 16.0));
        Map {
            kinds: Bitmap::from_fn(GRID.width, GRID.height, kind),
            layout: HexLayout { orientation: HexOrientation::Pointy, origin, scale },
        }
    }

    fn hex(cell: Point) -> Hex {
        Hex::from_offset_coordinates(cell.into(), OffsetHexMode::Odd, HexOrientation::Pointy)
    }

    fn kind(&self, hex: Hex) -> Option<usize> {
        let cell = hex.to_offset_coordinates(OffsetHexMode::Odd, HexOrientation::Pointy).into();
        GRID.contains(cell).then(|| self.kinds[cell].into())
    }

    fn cost(&self, hex: Hex) -> Option<u32> {
        KINDS[self.kind(hex)?].2
    }

    fn centre(&self, hex: Hex) -> Point {
        self.layout.hex_to_world_pos(hex).round().as_ivec2().into()
    }

    fn pick(&self, (x, y): Point) -> Hex {
        self.layout.world_pos_to_hex(Vec2::new(x as f32 + 0.5, y as f32 + 0.5))
    }

    /// From `from` to `to`, with both; empty if there is no way.
    fn path(&self, pc: &mut Pc, from: Hex, to: Hex) -> Vec<Hex> {
        let path =
            hexx::algorithms::a_star(from, to, |_, next| self.cost(next)).unwrap_or_default();
        pc.spend(SEARCH_CYCLES_A_STEP * path.len() as u32);
        path
    }

    fn anywhere_open(&self, dice: &mut Dice) -> Hex {
        let land: Vec<Hex> = GRID
            .grown(-4)
            .points()
            .map(Map::hex)
            .filter(|&hex| self.cost(hex) == Some(1))
            .collect();
        dice.pick(&land).unwrap_or_default()
    }

    fn paint(&self, pc: &mut Pc) -> Bitmap {
        let tiles = art::load(HEXES).cut(32, 32);
        let mut world = Bitmap::from_fn(WORLD.right(), WORLD.bottom(), |_| BLUE + 5);
        for cell in GRID.points() {
            let (x, y) = self.centre(Map::hex(cell));
            world.canvas(pc).put_masked(&tiles[usize::from(self.kinds[cell])], (x - 16, y - 16));
        }
        world
    }
}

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
        let map = Map::new(&mut dice);
        let (world, home) = (map.paint(pc), map.anywhere_open(&mut dice));
        let view = Rect::new(0, 0, 320, screen_rows - CAPTION_ROWS);
        let view = view.at(map.centre(home)).moved((-view.width / 2, -view.height / 2));
        pc.reset_mouse(320, view.height as i16);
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

    /// Sets a new course from the hexagon that the saucer is in or entering.
    fn head_for(&mut self, pc: &mut Pc, goal: Hex) -> Vec<Hex> {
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
        self.offer = goal.map(|goal| self.head_for(pc, goal)).unwrap_or_default();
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
        art::caption(&mut screen, self.map.kind(goal).map_or("", |kind| KINDS[kind].0), &remark);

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
    let mut pages = art::start_video(pc, Mode::X).pages(2, 240);
    let mut journey = Journey::new(pc, dice, 240);
    while typed(pc).is_some() {
        journey.step(pc);
        journey.draw(pages.back().canvas(pc));
        pages.flip(pc);
    }
}

fn in_mode_13h(pc: &mut Pc, dice: Dice) {
    let mut buffer = BackBuffer::new(pc);
    palette::load(pc, 0, &art::colours());
    let mut journey = Journey::new(pc, dice, 200);
    while typed(pc).is_some() {
        journey.step(pc);
        journey.draw(buffer.bitmap.canvas(pc));
        buffer.present(pc);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pixel_of_a_tile_picks_the_hexagon_that_it_is_drawn_for() {
        let (map, tile) =
            (Map::new(&mut Dice::new(1)), art::load(HEXES).cut(32, 32).swap_remove(0));
        for hex in [(0, 0), (5, 3), (23, 22)].map(Map::hex) {
            let (left, top) = map.centre(hex);
            for (x, y) in tile.bounds().points().filter(|&point| tile[point] != 0) {
                assert_eq!(map.pick((left - 16 + x, top - 16 + y)), hex);
            }
        }
    }
}
