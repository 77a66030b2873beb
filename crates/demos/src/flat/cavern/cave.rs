//! The cave: a tile map whose end runs on into its beginning.

use retrace_dos::gfx::Bitmap;

use crate::flat::dice::Dice;

pub const TILE: i32 = 16;
pub const ROWS: i32 = 13;
/// Columns before the cave repeats.
pub const LENGTH: i32 = 256;
/// Tiles below this number are rock; it and the next three are empty space.
pub const SPACE: u8 = 16;
/// The repeat is stored for this many columns more, so that no view ever wraps.
const OVERLAP: i32 = 32;

pub struct Cave {
    /// For each column, its first open row and the row of its floor.
    gaps: Vec<(i32, i32)>,
    /// Where the stars are.
    dice: Dice,
}

impl Cave {
    pub fn new(dice: &mut Dice) -> Cave {
        const WIDE_OPEN: (i32, i32) = (2, ROWS - 2);
        let (mut roof, mut floor) = WIDE_OPEN;
        let gaps = (0..LENGTH).map(|column| {
            if column >= LENGTH - 8 {
                roof += (WIDE_OPEN.0 - roof).signum();
                floor += (WIDE_OPEN.1 - floor).signum();
            } else if column > 8 {
                roof = (roof + dice.between(-3, 3) / 3).clamp(1, floor - 5);
                floor = (floor + dice.between(-3, 3) / 3).clamp(roof + 5, ROWS - 1);
            }
            (roof, floor)
        });
        Cave { gaps: gaps.collect(), dice: dice.clone() }
    }

    /// The top and bottom of the open air at `x`, in pixels.
    pub fn gap(&self, x: i32) -> (i32, i32) {
        let (roof, floor) = self.gaps[x.div_euclid(TILE).rem_euclid(LENGTH) as usize];
        (roof * TILE, floor * TILE)
    }

    /// A tile for each cell. Rock is numbered by which of its sides are open.
    pub fn cells(&self) -> Bitmap {
        let open = |column: i32, row: i32| {
            let (top, bottom) = self.gap(column * TILE);
            (top..bottom).contains(&(row * TILE))
        };
        let mut dice = self.dice.clone();
        let once = Bitmap::from_fn(LENGTH, ROWS, |(x, y)| match open(x, y) {
            true => SPACE + dice.between(-60, 3).max(0) as u8,
            false => [(x - 1, y), (x, y + 1), (x + 1, y), (x, y - 1)]
                .into_iter()
                .fold(0, |sides, (x, y)| sides << 1 | u8::from(open(x, y))),
        });
        Bitmap::from_fn(LENGTH + OVERLAP, ROWS, |(x, y)| once[(x % LENGTH, y)])
    }
}
