//! A maze of square tiles, each one unit wide with its centre at whole coordinates.

use glam::{DVec2, IVec2};

use crate::flat::dice::Dice;

pub const STEPS: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

/// How near a wall a walker's middle may come.
const ELBOW_ROOM: f64 = 0.22;

/// The tile that a point is on.
pub fn tile_at(point: DVec2) -> IVec2 {
    point.round().as_ivec2()
}

/// The tiles within `reach` of one, each way.
pub fn around(centre: IVec2, reach: i32) -> impl Iterator<Item = IVec2> {
    (-reach..=reach).flat_map(move |y| (-reach..=reach).map(move |x| centre + IVec2::new(x, y)))
}

/// Rooms at odd coordinates, with exactly one way from any to any other.
pub struct Maze {
    /// Tiles along a side, walls included.
    pub side: i32,
    open: Vec<bool>,
    /// Every tile on the way from the entrance to the room farthest from it.
    pub route: Vec<IVec2>,
}

impl Maze {
    /// Digs from room to room at random, backing up at each dead end.
    pub fn dig(rooms_a_side: i32, dice: &mut Dice) -> Self {
        let side = 2 * rooms_a_side + 1;
        let mut maze = Self { side, open: vec![false; (side * side) as usize], route: Vec::new() };
        let mut trail = vec![IVec2::ONE];
        maze.open_up(IVec2::ONE);
        while let Some(&room) = trail.last() {
            let undug =
                |step: &IVec2| maze.index(room + 2 * step).is_some_and(|next| !maze.open[next]);
            let ways: Vec<IVec2> = STEPS.into_iter().filter(undug).collect();
            if let Some(step) = dice.pick(&ways) {
                for tile in [room + step, room + 2 * step] {
                    maze.open_up(tile);
                    trail.push(tile);
                }
            } else {
                if trail.len() > maze.route.len() {
                    maze.route.clone_from(&trail);
                }
                trail.truncate(trail.len().saturating_sub(2));
            }
        }
        maze
    }

    fn index(&self, tile: IVec2) -> Option<usize> {
        let inside = tile.min_element() >= 0 && tile.max_element() < self.side;
        inside.then(|| (tile.y * self.side + tile.x) as usize)
    }

    fn open_up(&mut self, tile: IVec2) {
        self.open[(tile.y * self.side + tile.x) as usize] = true;
    }

    pub fn is_open(&self, tile: IVec2) -> bool {
        self.index(tile).is_some_and(|index| self.open[index])
    }

    /// The end of the route.
    pub fn goal(&self) -> IVec2 {
        self.route[self.route.len() - 1]
    }

    /// Where a step from `at` ends, sliding along any wall that it meets.
    pub fn slide(&self, mut at: DVec2, step: DVec2) -> DVec2 {
        let fits = |at: DVec2| {
            let corners = STEPS.map(|way| at + (way + way.perp()).as_dvec2() * ELBOW_ROOM);
            corners.iter().all(|corner| self.is_open(tile_at(*corner)))
        };
        // In short parts, so that no step is long enough to jump a wall.
        let parts = (step.length() / 0.02).ceil();
        for _ in 0..parts as u32 {
            for part in DVec2::AXES.map(|axis| axis * step / parts) {
                if fits(at + part) {
                    at += part;
                }
            }
        }
        at
    }

    /// The point that is `distance` along the route, with its corners rounded off.
    pub fn along(&self, distance: f64) -> DVec2 {
        let tile = |index: f64| self.route[(index as usize).min(self.route.len() - 1)].as_dvec2();
        let nearest = distance.round();
        let [before, here, after] = [nearest - 1.0, nearest, nearest + 1.0].map(tile);
        let t = distance - nearest + 0.5;
        before.midpoint(here).lerp(here, t).lerp(here.lerp(here.midpoint(after), t), t)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_room_is_joined_by_exactly_one_way() {
        for seed in 0..20 {
            let maze = Maze::dig(7, &mut Dice::new(seed));
            // A tree of 49 rooms has 48 passages.
            assert_eq!(maze.open.iter().filter(|&&open| open).count(), 49 + 48);
            assert!(maze.route.iter().all(|&tile| maze.is_open(tile)));
            assert!(maze.route.windows(2).all(|pair| STEPS.contains(&(pair[1] - pair[0]))));
        }
    }

    #[test]
    fn no_step_goes_through_a_wall() {
        let maze = Maze::dig(5, &mut Dice::new(1));
        let end = maze.slide(DVec2::ONE, DVec2::splat(-50.0));
        assert!(end.abs_diff_eq(DVec2::splat(0.5 + ELBOW_ROOM), 0.02), "{end}");
    }
}
