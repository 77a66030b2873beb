//! Fractal height maps, by the diamond-square method.

use super::dice::Dice;

/// A square of heights from 0 to 255 whose opposite edges join.
pub struct Heights {
    side: i32,
    levels: Vec<u8>,
}

impl Heights {
    /// Each halving of the grid sets the new points to the mean of their four neighbours, plus a
    /// random shift that shrinks with the grid. `side` is a power of two.
    pub fn new(side: i32, dice: &mut Dice) -> Heights {
        let place = |x: i32, y: i32| ((y & (side - 1)) * side + (x & (side - 1))) as usize;
        let mut raw = vec![0; (side * side) as usize];
        let (mut half, mut roughness) = (side / 4, 1 << 16);
        while half > 0 {
            let centres = [(half, half)].map(|at| (at, [(-1, -1), (1, -1), (-1, 1), (1, 1)]));
            let edges = [(half, 0), (0, half)].map(|at| (at, [(-1, 0), (1, 0), (0, -1), (0, 1)]));
            for ((left, top), around) in centres.into_iter().chain(edges) {
                for y in (top..side).step_by(2 * half as usize) {
                    for x in (left..side).step_by(2 * half as usize) {
                        let sum: i32 = around
                            .iter()
                            .map(|(dx, dy)| raw[place(x + dx * half, y + dy * half)])
                            .sum();
                        raw[place(x, y)] = sum / 4 + dice.between(-roughness, roughness);
                    }
                }
            }
            (half, roughness) = (half / 2, roughness * 13 / 25);
        }

        let (low, high) =
            raw.iter().fold((0, 1), |(low, high), &level| (level.min(low), level.max(high)));
        Heights {
            side,
            levels: raw.iter().map(|level| ((level - low) * 255 / (high - low)) as u8).collect(),
        }
    }

    /// The height at any place, the square repeating for ever.
    #[inline]
    pub fn at(&self, x: i32, y: i32) -> u8 {
        self.levels[((y & (self.side - 1)) * self.side + (x & (self.side - 1))) as usize]
    }

    /// The height that `percent` of the square lies below.
    pub fn percentile(&self, percent: usize) -> u8 {
        let mut levels = self.levels.clone();
        *levels.select_nth_unstable((self.levels.len() - 1) * percent / 100).1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn land_uses_the_whole_range_and_has_no_cliffs_even_at_the_seams() {
        let heights = Heights::new(256, &mut Dice::new(7));
        assert_eq!([0, 100].map(|percent| heights.percentile(percent)), [0, 255]);
        let step = |x, y| heights.at(x, y).abs_diff(heights.at(x + 1, y + 1));
        assert!(
            (0..256).all(|y| (0..256).all(|x| step(x, y) < 32)),
            "a step of an eighth of the range"
        );
    }
}
