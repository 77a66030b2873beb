//! Ways of making a perfect maze, one with a single route between any two cells, and of solving it.

use std::collections::VecDeque;

use crate::flat::dice::Dice;

pub const COLUMNS: usize = 39;
pub const ROWS: usize = 27;
pub const CELLS: usize = COLUMNS * ROWS;

/// Two neighbouring cells, numbered in reading order, with no wall between them.
pub type Passage = (usize, usize);
/// Gives the passages in the order that it opens them.
pub type Generator = fn(&mut Dice) -> Vec<Passage>;

fn neighbours(cell: usize) -> impl Iterator<Item = usize> {
    let (column, row) = (cell % COLUMNS, cell / COLUMNS);
    let west = (column > 0).then(|| cell - 1);
    let north = (row > 0).then(|| cell - COLUMNS);
    let east = (column + 1 < COLUMNS).then_some(cell + 1);
    let south = (row + 1 < ROWS).then_some(cell + COLUMNS);
    [west, north, east, south].into_iter().flatten()
}

/// Grows a tree from the middle. `choose` says which of the cells that may still grow does so.
fn grow(dice: &mut Dice, choose: fn(&mut Dice, usize) -> usize) -> Vec<Passage> {
    let (mut passages, mut active) = (Vec::new(), vec![CELLS / 2]);
    let mut reached = [false; CELLS];
    reached[CELLS / 2] = true;
    while !active.is_empty() {
        let chosen = choose(dice, active.len());
        let cell = active[chosen];
        let ways: Vec<usize> = neighbours(cell).filter(|&next| !reached[next]).collect();
        if let Some(next) = dice.pick(&ways) {
            reached[next] = true;
            passages.push((cell, next));
            active.push(next);
        } else {
            active.swap_remove(chosen);
        }
    }
    passages
}

pub fn backtracker(dice: &mut Dice) -> Vec<Passage> {
    grow(dice, |_, count| count - 1)
}

pub fn prim(dice: &mut Dice) -> Vec<Passage> {
    grow(dice, Dice::below)
}

pub fn kruskal(dice: &mut Dice) -> Vec<Passage> {
    let walls_of =
        |cell| neighbours(cell).filter(move |&next| next > cell).map(move |next| (cell, next));
    let mut walls: Vec<Passage> = (0..CELLS).flat_map(walls_of).collect();
    let mut leader: Vec<usize> = (0..CELLS).collect();
    let mut passages = Vec::new();
    while !walls.is_empty() {
        let wall = walls.swap_remove(dice.below(walls.len()));
        let [one, other] = [wall.0, wall.1].map(|mut cell| {
            while leader[cell] != cell {
                leader[cell] = leader[leader[cell]];
                cell = leader[cell];
            }
            cell
        });
        if one != other {
            leader[one] = other;
            passages.push(wall);
        }
    }
    passages
}

pub fn wilson(dice: &mut Dice) -> Vec<Passage> {
    let mut reached = [false; CELLS];
    reached[CELLS / 2] = true;
    let (mut passages, mut exit) = (Vec::new(), [0; CELLS]);
    for start in 0..CELLS {
        // Keeping only the last way out of each cell erases the walk's loops.
        let mut cell = start;
        while !reached[cell] {
            exit[cell] = dice.pick(&neighbours(cell).collect::<Vec<_>>()).unwrap_or(cell);
            cell = exit[cell];
        }
        cell = start;
        while !std::mem::replace(&mut reached[cell], true) {
            passages.push((cell, exit[cell]));
            cell = exit[cell];
        }
    }
    passages
}

/// Searches breadth first from the first cell to the last. Gives the passages that it tried, and
/// those of the route, from its end back.
pub fn solve(maze: &[Passage]) -> (Vec<Passage>, Vec<Passage>) {
    let mut exits = vec![Vec::new(); CELLS];
    for &(one, other) in maze {
        exits[one].push(other);
        exits[other].push(one);
    }
    let (mut tried, mut came_from) = (Vec::new(), [0; CELLS]);
    let mut frontier = VecDeque::from([0]);
    while let Some(cell) = frontier.pop_front().filter(|&cell| cell != CELLS - 1) {
        let entrance = came_from[cell];
        for &next in exits[cell].iter().filter(|&&next| next != entrance) {
            came_from[next] = cell;
            tried.push((cell, next));
            frontier.push_back(next);
        }
    }
    let back = std::iter::successors(Some(CELLS - 1), |&cell| Some(came_from[cell]));
    (tried, back.take_while(|&cell| cell != 0).map(|cell| (cell, came_from[cell])).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_generator_makes_a_perfect_maze_that_is_then_solved() {
        for generator in [backtracker, prim, kruskal, wilson] {
            for seed in 0..4 {
                let maze = generator(&mut Dice::new(seed));
                assert_eq!(maze.len(), CELLS - 1);
                let mut region: Vec<usize> = (0..CELLS).collect();
                for &(one, other) in &maze {
                    assert!(neighbours(one).any(|next| next == other));
                    let (kept, joined) = (region[one], region[other]);
                    assert_ne!(kept, joined, "a loop");
                    region.iter_mut().filter(|r| **r == joined).for_each(|r| *r = kept);
                }

                let (_, route) = solve(&maze);
                assert_eq!((route[0].0, route[route.len() - 1].1), (CELLS - 1, 0));
                assert!(
                    route.iter().all(|&(a, b)| maze.contains(&(a, b)) || maze.contains(&(b, a)))
                );
            }
        }
    }
}
