//! The dungeon's walls, floors and torches.

use std::f64::consts::FRAC_PI_2;

use glam::{DAffine3, DVec3, Vec3, vec2};
use retrace_space::{
    Camera, Lens, Light, Material, Mesh, Paint, Ramp, Renderer, ShadeTable, Texture,
};

use super::maze::{Maze, STEPS, around, tile_at};
use super::paintbox::{BLACK, Paintbox};
use super::shapes;
use crate::flat::dice::Dice;

/// How many tiles the light reaches.
pub const SIGHT: i32 = 6;

/// What a tile is built from.
pub struct Masonry {
    /// The wall on a tile's +x side.
    wall: Mesh,
    floor: Mesh,
    ceiling: Mesh,
    gem: Mesh,
    bricks: Texture,
    mossy_stones: Texture,
    flagstones: Texture,
    boards: Texture,
    /// The bricks, with a burning torch on them, at each moment of its flicker.
    torches: [Texture; 4],
    gold: Ramp,
    shades: ShadeTable,
}

impl Masonry {
    pub fn new(paintbox: &mut Paintbox, dice: &mut Dice) -> Self {
        let brick = paintbox.ramp(48, &[[0; 3], [84, 38, 30], [170, 88, 54], [255, 190, 120]]);
        let stone = paintbox.ramp(48, &[[0; 3], [60, 58, 68], [132, 122, 116], [226, 208, 176]]);
        let moss = paintbox.ramp(32, &[[0; 3], [44, 72, 36], [140, 164, 70]]);
        let wood = paintbox.ramp(32, &[[0; 3], [74, 46, 26], [164, 116, 62]]);
        // These two are not in the shade table, so they shine in the dark.
        let flame = paintbox.ramp(16, &[[190, 40, 10], [255, 160, 30], [255, 255, 200]]);
        let gold = paintbox.ramp(32, &[[120, 60, 10], [240, 180, 40], [255, 255, 220]]);

        let mut coursed =
            |width, height, paint: &dyn Fn(usize, f32) -> u8| courses(width, height, dice, paint);
        let bricks = coursed(16, 8, &|_, light| brick.shade(light));
        Self {
            wall: shapes::panel(Vec3::new(0.5, 0.0, 0.5), Vec3::NEG_Y / 2.0, Vec3::Z / 2.0),
            floor: shapes::panel(Vec3::ZERO, Vec3::X / 2.0, Vec3::Y / 2.0),
            ceiling: shapes::panel(Vec3::Z, Vec3::NEG_X / 2.0, Vec3::Y / 2.0),
            gem: shapes::ball(6, 3),
            mossy_stones: coursed(32, 16, &|y, light| {
                if light < y as f32 / 75.0 { moss.shade(light + 0.1) } else { stone.shade(light) }
            }),
            flagstones: coursed(32, 32, &|_, light| stone.shade(light * 0.9)),
            boards: coursed(64, 8, &|_, light| wood.shade(light)),
            torches: std::array::from_fn(|moment| torch(&bricks, moment, [brick, wood, flame])),
            bricks,
            gold,
            shades: ShadeTable::from_ramps(&[brick, stone, moss, wood]),
        }
    }

    pub fn draw(&self, renderer: &mut Renderer, maze: &Maze, camera: &Camera, time: f64) {
        let range =
            SIGHT as f32 - 0.3 + 0.3 * libm::sin(time * 9.0) as f32 * libm::sin(time * 2.3) as f32;
        renderer.light = Light { towards: Vec3::new(0.8, 0.3, 0.5), ambient: 0.8, range };
        renderer.look(camera, &Lens { field_of_view: 62_f64.to_radians(), ..Lens::default() });
        renderer.clear(BLACK);

        // The corners of the picture see further than its middle. Near tiles go first, so that
        // what they hide is never shaded.
        let here = tile_at(camera.location.truncate());
        let mut tiles: Vec<_> =
            around(here, SIGHT + 2).filter(|&tile| maze.is_open(tile)).collect();
        tiles.sort_by_key(|tile| tile.distance_squared(here));
        let torch = &self.torches[(time * 10.0) as usize % self.torches.len()];
        for tile in tiles {
            let place = DAffine3::from_translation(tile.as_dvec2().extend(0.0));
            let mut draw = |mesh, place: &DAffine3, texture| {
                renderer.draw_mesh(
                    mesh,
                    place,
                    &Material::flat(Paint::ShadedTexture(texture, &self.shades)),
                );
            };
            draw(&self.floor, &place, &self.flagstones);
            draw(&self.ceiling, &place, &self.boards);
            for (turns, step) in (0..).zip(STEPS).filter(|&(_, step)| !maze.is_open(tile + step)) {
                let behind = tile + step;
                let texture = match (behind.x / 5 + behind.y / 5) % 2 {
                    0 if (behind.x + 2 * behind.y) % 3 == 0 => torch,
                    0 => &self.bricks,
                    _ => &self.mossy_stones,
                };
                draw(
                    &self.wall,
                    &(place * DAffine3::from_rotation_z(f64::from(turns) * FRAC_PI_2)),
                    texture,
                );
            }
        }

        renderer.light.ambient = 0.3;
        let gem = DAffine3::from_translation(maze.goal().as_dvec2().extend(0.4))
            * DAffine3::from_rotation_z(2.0 * time)
            * DAffine3::from_scale(DVec3::new(0.13, 0.13, 0.2));
        renderer.draw_mesh(&self.gem, &gem, &Material::flat(Paint::Ramp(self.gold)));
    }
}

/// Rows of bevelled blocks, each row half a block along from the last. `paint` is given a texel's
/// row and its brightness.
fn courses(
    width: usize,
    height: usize,
    dice: &mut Dice,
    paint: &dyn Fn(usize, f32) -> u8,
) -> Texture {
    let mut chance = || dice.bits() as f32 / u32::MAX as f32;
    let tones: [f32; 32] = std::array::from_fn(|_| 0.62 + 0.2 * chance());
    Texture::from_fn(64, 64, |x, y| {
        let x = (x + y / height % 2 * width / 2) % 64;
        let bevel = match (x % width, y % height) {
            (0, _) | (_, 0) => -0.42,
            (1, _) | (_, 1) => 0.12,
            (across, down) if across == width - 1 || down == height - 1 => -0.16,
            _ => 0.0,
        };
        paint(y, tones[y / height * 4 + x / width] + bevel + 0.12 * (chance() - 0.5))
    })
}

fn torch(bricks: &Texture, moment: usize, [brick, wood, flame]: [Ramp; 3]) -> Texture {
    Texture::from_fn(64, 64, |x, y| {
        let at = vec2(x as f32, y as f32) + 0.5;
        let rise = (25.0 - at.y).max(0.0);
        let lean =
            libm::sinf(rise * 0.45 - moment as f32 * std::f32::consts::FRAC_PI_2) * rise * 0.12;
        let from_core = vec2(at.x - 32.0 - lean, at.y - 24.0);
        let heat = 1.0
            - (from_core / vec2(4.5 - rise * 0.15, if rise > 0.0 { 14.0 } else { 4.0 })).length();
        match (x, y) {
            (28..36, 27..30) | (29..35, 37..39) => wood.shade(0.2),
            (30..34, 30..44) => wood.shade(1.0 - 0.17 * (x - 30) as f32),
            _ if heat > 0.0 => flame.shade(1.4 * heat),
            _ => {
                let glow = (1.0 - at.distance(vec2(32.0, 22.0)) / 26.0).max(0.0);
                (bricks.texel(at) + (16.0 * glow) as u8).min(brick.last)
            }
        }
    })
}
