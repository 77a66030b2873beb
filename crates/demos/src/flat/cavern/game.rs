//! The rules. Nothing here draws or makes a sound.

use retrace_dos::Pc;
use retrace_dos::gfx::{Bitmap, Point, Rect};

use super::cave::{Cave, LENGTH, ROWS, SPACE, TILE};
use crate::flat::dice::Dice;
use crate::flat::motion::bounce;

pub const VIEW: Rect = Rect::new(0, 0, 320, ROWS * TILE);
const LIVES: u32 = 3;
const SHIELD_FRAMES: i32 = 120;
const RELOAD_FRAMES: i32 = 16;
const BLAST_FRAMES: i32 = 20;
const MINE_POINTS: u32 = 50;
const GEM_POINTS: u32 = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Ship,
    Mine,
    Gem,
    Shot,
    Blast,
}

/// Anything that moves, in the world's coordinates.
#[derive(Clone, Copy)]
pub struct Thing {
    pub kind: Kind,
    pub at: Point,
    age: i32,
}

impl Thing {
    fn new(kind: Kind, at: Point) -> Thing {
        Thing { kind, at, age: 0 }
    }

    /// Its cell in the sheet.
    pub fn sprite(self) -> usize {
        let (first, frames, frames_each) = match self.kind {
            Kind::Ship => (32, 2, 3),
            Kind::Mine => (34, 2, 12),
            Kind::Gem => (36, 4, 7),
            Kind::Shot => (40, 1, 1),
            Kind::Blast => (41, 4, BLAST_FRAMES / 4),
        };
        first + (self.age / frames_each % frames) as usize
    }

    pub fn rect(self) -> Rect {
        Rect::new(self.at.0, self.at.1, TILE, TILE)
    }
}

/// What the player, or the autopilot, wants in this frame.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Controls {
    pub direction: Point,
    pub fire: bool,
}

/// Something to make a noise about.
#[derive(Clone, Copy)]
pub enum Event {
    Fired,
    Collected,
    Exploded,
}

pub struct Game {
    cave: Cave,
    pub cells: Bitmap,
    sheet: Vec<Bitmap>,
    dice: Dice,
    /// The world's x at the left of the screen.
    pub camera: i32,
    ship: Thing,
    things: Vec<Thing>,
    reloading: i32,
    pub score: u32,
    pub lives: u32,
    pub events: Vec<Event>,
}

impl Game {
    pub fn new(sheet: Vec<Bitmap>, mut dice: Dice) -> Game {
        let cave = Cave::new(&mut dice);
        let (cells, ship) = (cave.cells(), Thing::new(Kind::Ship, (48, VIEW.height / 2)));
        let (things, events) = (Vec::new(), Vec::new());
        let mut game = Game {
            cave,
            cells,
            sheet,
            dice,
            camera: 0,
            ship,
            things,
            reloading: 0,
            score: 0,
            lives: LIVES,
            events,
        };
        (10..VIEW.width / TILE).for_each(|column| game.populate(column * TILE));
        game
    }

    /// Starts again from where the camera is.
    pub fn restart(&mut self) {
        (self.score, self.lives) = (0, LIVES);
        self.launch();
    }

    /// All that is to be drawn. A new ship blinks for as long as it cannot be hurt.
    pub fn visible(&self) -> impl Iterator<Item = Thing> {
        let shown = self.lives > 0 && (self.ship.age >= SHIELD_FRAMES || self.ship.age % 8 < 6);
        self.things.iter().copied().chain(shown.then_some(self.ship))
    }

    pub fn step(&mut self, pc: &mut Pc, controls: Controls) {
        self.scroll();
        for thing in &mut self.things {
            thing.age += 1;
            match thing.kind {
                Kind::Shot => thing.at.0 += 6,
                Kind::Mine => {
                    let (top, bottom) = self.cave.gap(thing.at.0);
                    thing.at.1 = top + bounce(thing.age, bottom - top - TILE);
                }
                _ => {}
            }
        }
        let view = VIEW.moved((self.camera, 0)).grown(TILE / 2);
        self.things.retain(|thing| {
            thing.rect().overlaps(view) && (thing.kind != Kind::Blast || thing.age < BLAST_FRAMES)
        });
        self.land_shots(pc);
        if self.lives > 0 {
            self.fly(pc, controls);
        }
    }

    fn scroll(&mut self) {
        self.camera += 1;
        self.ship.at.0 += 1;
        if self.camera == LENGTH * TILE {
            self.things
                .iter_mut()
                .chain([&mut self.ship])
                .for_each(|thing| thing.at.0 -= self.camera);
            self.camera = 0;
        }
        if self.camera % TILE == 0 {
            self.populate(self.camera + VIEW.width);
        }
    }

    /// Perhaps puts something in the column at `x`. Mines get commoner as the score rises.
    fn populate(&mut self, x: i32) {
        let (top, bottom) = self.cave.gap(x);
        let at = (x, self.dice.between(top + TILE, bottom - 2 * TILE));
        let mines_in_twenty = 3 + (self.score / 2000).min(3) as usize;
        match self.dice.below(20) {
            0..3 => self.things.push(Thing::new(Kind::Gem, at)),
            roll if roll < 3 + mines_in_twenty => {
                self.things.push(Thing { age: at.1 - top, ..Thing::new(Kind::Mine, at) })
            }
            _ => {}
        }
    }

    fn land_shots(&mut self, pc: &mut Pc) {
        let (shots, others) = self.things.iter().partition(|thing| thing.kind == Kind::Shot);
        self.things = others;
        for shot in Vec::into_iter(shots) {
            if let Some(mine) = self.take_touching(pc, shot, Kind::Mine) {
                self.score += MINE_POINTS;
                self.explode(mine);
            } else if !self.hits_rock(pc, shot) {
                self.things.push(shot);
            }
        }
    }

    fn fly(&mut self, pc: &mut Pc, Controls { direction: (dx, dy), fire }: Controls) {
        let x = (self.ship.at.0 + 2 * dx).clamp(self.camera, self.camera + VIEW.width - TILE);
        self.ship.at = (x, (self.ship.at.1 + 2 * dy).clamp(0, VIEW.height - TILE));
        self.ship.age += 1;
        self.reloading = (self.reloading - 1).max(0);
        if fire && self.reloading == 0 {
            self.reloading = RELOAD_FRAMES;
            self.things.push(Thing::new(Kind::Shot, self.ship.rect().moved((8, 1)).corner()));
            self.events.push(Event::Fired);
        }
        if self.take_touching(pc, self.ship, Kind::Gem).is_some() {
            self.score += GEM_POINTS;
            self.events.push(Event::Collected);
        }
        let shielded = self.ship.age < SHIELD_FRAMES;
        if !shielded
            && (self.take_touching(pc, self.ship, Kind::Mine).is_some()
                || self.hits_rock(pc, self.ship))
        {
            self.lives -= 1;
            self.explode(self.ship);
            self.launch();
        }
    }

    fn launch(&mut self) {
        let (top, bottom) = self.cave.gap(self.camera + 48);
        self.ship = Thing::new(Kind::Ship, (self.camera + 48, (top + bottom - TILE) / 2));
    }

    fn explode(&mut self, thing: Thing) {
        self.things.push(Thing::new(Kind::Blast, thing.at));
        self.events.push(Event::Exploded);
    }

    /// Removes and gives the first thing of a kind that `thing` touches.
    fn take_touching(&mut self, pc: &mut Pc, thing: Thing, kind: Kind) -> Option<Thing> {
        let sprite = &self.sheet[thing.sprite()];
        let mut touches =
            |other: &Thing| sprite.touches(pc, thing.at, &self.sheet[other.sprite()], other.at);
        let found = self.things.iter().position(|other| other.kind == kind && touches(other))?;
        Some(self.things.remove(found))
    }

    fn hits_rock(&self, pc: &mut Pc, thing: Thing) -> bool {
        let cells = Rect::new(thing.at.0 / TILE, thing.at.1 / TILE, 2, 2);
        cells.points().any(|cell| {
            let (tile, corner) = (self.cells.colour(cell), (cell.0 * TILE, cell.1 * TILE));
            tile < SPACE
                && self.sheet[thing.sprite()].touches(
                    pc,
                    thing.at,
                    &self.sheet[usize::from(tile)],
                    corner,
                )
        })
    }

    /// Flies well enough to show the game off: for the next gem, clear of the rock, firing at mines.
    pub fn autopilot(&self) -> Controls {
        let (x, y) = self.ship.at;
        let ahead = |kind: Kind| {
            self.things.iter().find(move |thing| thing.kind == kind && thing.at.0 > x - 8)
        };
        let narrowest = |(top, bottom): (i32, i32), reach: i32| {
            let (roof, floor) = self.cave.gap(x + reach);
            (top.max(roof), bottom.min(floor))
        };
        let (top, bottom) = [0, 16, 32].into_iter().fold((0, VIEW.height), narrowest);
        let prey =
            [Kind::Gem, Kind::Mine].into_iter().filter_map(ahead).min_by_key(|thing| thing.at.0);
        let wanted = prey.map_or(y, |thing| thing.at.1).min(bottom - TILE - 2).max(top + 2);
        let fire = ahead(Kind::Mine).is_some_and(|mine| mine.at.0 - x < 130);
        Controls { direction: (0, ((wanted - y) / 2).signum()), fire }
    }
}
