//! Walking a maze by torchlight, with the ground moves.

use std::collections::HashSet;

use glam::{DVec2, IVec2, ivec2};
use retrace_dos::gfx::{Canvas, Rect};
use retrace_dos::{Pc, Profile};
use retrace_space::{Camera, Controls};

use super::masonry::{Masonry, SIGHT};
use super::maze::{Maze, STEPS, around, tile_at};
use super::paintbox::{AXIS_COLOURS, BLACK, GREY, Paintbox, WHITE, YELLOW};
use super::pilot::{self, KEY_SETTINGS, Pilot};

use super::stage::{HEIGHT, Stage, WIDTH, caption, pixel};
use crate::flat::controls::program;
use crate::flat::dice::{Dice, SEED, seed};
use crate::{Demo, DemoError, Main, Setup, Variant};

pub const DEMO: Demo = Demo {
    name: "dungeon",
    about: "A first-person walk through a generated maze, to the gem at its far end.",
    keys: pilot::GROUND_KEYS,
    settings: &pilot::settings::<{ 2 + KEY_SETTINGS }>(&[
        SEED,
        ("size", "rooms along a side, from 2 to 200"),
    ]),
    variants: &[Variant::new("", "It finds its own way until you take the controls.", start)
        .on(Profile::Dx486)],
    ..Demo::PLAIN
};

const EYE_HEIGHT: f64 = 0.5;
/// Tiles a second.
const PACE: f64 = 1.5;

fn start(setup: &Setup) -> Result<Main, DemoError> {
    let dice = Dice::new(seed(setup)?);
    let (size, pilot) = (setup.number("size", 7, 2..=200)?, Pilot::new(setup)?);
    program(move |pc| dungeon(pc, pilot, size, dice))
}

fn dungeon(pc: &mut Pc, mut pilot: Pilot, size: i32, mut dice: Dice) {
    let mut paintbox = Paintbox::new();
    let masonry = Masonry::new(&mut paintbox, &mut dice);
    let controls = Controls::with_speed(PACE);
    let (mut level, mut gems) = (Level::new(size, &mut dice), 0);

    let mut stage = Stage::open(pc, &paintbox);
    while stage.next(pc) {
        let Level { maze, camera, walked, .. } = &mut level;
        if let Some(input) = pilot.read(pc, stage.step) {
            let from = camera.location.truncate();
            controls.walk(camera, &input);
            let wanted = camera.location.truncate();
            camera.move_world((maze.slide(from, wanted - from) - wanted).extend(0.0));
        } else {
            *walked += PACE * stage.step;
            *camera = guide(maze, *walked);
        }
        if camera.location.truncate().distance(maze.goal().as_dvec2()) < 0.45 {
            (level, gems) = (Level::new(size, &mut dice), gems + 1);
        }
        level.look_about();
        masonry.draw(&mut stage.renderer, &level.maze, &level.camera, stage.time);
        stage.show(pc, |canvas| {
            level.draw_map(canvas);
            caption(canvas, (6, HEIGHT - 14), &format!("Gems {gems}"), YELLOW);
        });
    }
}

/// A camera that is `distance` along the maze's route, and looks a little further.
fn guide(maze: &Maze, distance: f64) -> Camera {
    let at = |distance| maze.along(distance).extend(EYE_HEIGHT);
    Camera::new(at(distance), at(distance + 1.1))
}

struct Level {
    maze: Maze,
    camera: Camera,
    /// How far the demo has walked by itself.
    walked: f64,
    /// The open tiles that are on the map.
    seen: HashSet<IVec2>,
}

impl Level {
    fn new(size: i32, dice: &mut Dice) -> Self {
        let maze = Maze::dig(size, dice);
        Self { camera: guide(&maze, 0.0), maze, walked: 0.0, seen: HashSet::new() }
    }

    fn tile(&self) -> IVec2 {
        tile_at(self.camera.location.truncate())
    }

    /// Maps the passages that lead straight from here.
    fn look_about(&mut self) {
        let here = self.tile();
        for step in STEPS {
            let passage = (0..SIGHT).map(|distance| here + step * distance);
            self.seen.extend(passage.take_while(|&tile| self.maze.is_open(tile)));
        }
    }

    /// The map, with the walker in the middle and y upwards.
    fn draw_map(&self, canvas: &mut Canvas) {
        const SCALE: i32 = 4;
        const PANEL: Rect = Rect::new(WIDTH - 66, 6, 60, 60);
        let middle = ivec2(PANEL.x + PANEL.width / 2, PANEL.y + PANEL.height / 2).as_dvec2();
        let eye = self.camera.location.truncate();
        let on_map =
            |at: DVec2| pixel(middle + (at - eye) * DVec2::new(1.0, -1.0) * f64::from(SCALE));
        let square = |tile: IVec2| {
            Rect::new(-SCALE / 2, -SCALE / 2, SCALE, SCALE).moved(on_map(tile.as_dvec2()))
        };

        canvas.outline(PANEL.grown(1), GREY);
        let mut canvas = canvas.clipped(PANEL);
        canvas.clear(BLACK);
        let near = around(self.tile(), PANEL.width / SCALE / 2 + 1);
        canvas.fill_all(near.filter(|tile| self.seen.contains(tile)).map(square), GREY);
        canvas.fill(square(self.maze.goal()), YELLOW);
        let facing = self.camera.axes().x_axis.truncate().perp();
        canvas.line(on_map(eye), on_map(eye + facing * 1.3), WHITE);
        canvas.disc(on_map(eye), 1, AXIS_COLOURS[0]);
    }
}
