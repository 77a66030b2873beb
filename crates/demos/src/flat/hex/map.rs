//! The land: what each hexagon is, where it is drawn, and the ways between them.

use hexx::{Hex, HexLayout, HexOrientation, OffsetHexMode, Vec2};
use retrace_dos::Pc;
use retrace_dos::gfx::{Bitmap, CompiledSprite, Point, Rect};
use retrace_roms::art::HEXES;

use crate::flat::art::{self, BLUE};
use crate::flat::dice::Dice;
use crate::flat::fractal::Heights;

const GRID: Rect = Rect::new(0, 0, 24, 24);
/// The part of the painted map that has no ragged edge.
pub const WORLD: Rect = Rect::new(16, 8, GRID.width * 32 - 16, GRID.height * 24 - 8);
/// Each kind's name, the percentile of height where it ends, and the cost of entering it.
const KINDS: [(&str, usize, Option<u32>); 6] = [
    ("sea", 26, Some(8)),
    ("shore", 36, Some(1)),
    ("meadow", 62, Some(1)),
    ("forest", 80, Some(3)),
    ("hills", 91, Some(4)),
    ("peaks", 100, None),
];
const SEARCH_CYCLES_A_STEP: u32 = 2000;

pub struct Map {
    kinds: Bitmap,
    layout: HexLayout,
}

impl Map {
    pub fn new(dice: &mut Dice) -> Map {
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

    pub fn name(&self, hex: Hex) -> &'static str {
        self.kind(hex).map_or("", |kind| KINDS[kind].0)
    }

    pub fn cost(&self, hex: Hex) -> Option<u32> {
        KINDS[self.kind(hex)?].2
    }

    pub fn centre(&self, hex: Hex) -> Point {
        self.layout.hex_to_world_pos(hex).round().as_ivec2().into()
    }

    pub fn pick(&self, (x, y): Point) -> Hex {
        self.layout.world_pos_to_hex(Vec2::new(x as f32 + 0.5, y as f32 + 0.5))
    }

    /// From `from` to `to`, with both; empty if there is no way.
    pub fn path(&self, pc: &mut Pc, from: Hex, to: Hex) -> Vec<Hex> {
        let path =
            hexx::algorithms::a_star(from, to, |_, next| self.cost(next)).unwrap_or_default();
        pc.spend(SEARCH_CYCLES_A_STEP * path.len() as u32);
        path
    }

    pub fn anywhere_open(&self, dice: &mut Dice) -> Hex {
        let land: Vec<Hex> = GRID
            .grown(-4)
            .points()
            .map(Map::hex)
            .filter(|&hex| self.cost(hex) == Some(1))
            .collect();
        dice.pick(&land).unwrap_or_default()
    }

    pub fn paint(&self, pc: &mut Pc) -> Bitmap {
        let tiles = art::load(HEXES).cut(32, 32);
        let tiles: Vec<_> = tiles.iter().map(|tile| CompiledSprite::new(pc, tile)).collect();
        let mut world = Bitmap::from_fn(WORLD.right(), WORLD.bottom(), |_| BLUE + 5);
        for cell in GRID.points() {
            let (x, y) = self.centre(Map::hex(cell));
            world.canvas(pc).put_compiled(&tiles[usize::from(self.kinds[cell])], (x - 16, y - 16));
        }
        world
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
