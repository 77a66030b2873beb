//! Lines, circles and polygons. Each visits only the rows or columns inside the clip.

use super::{Canvas, Point, Rect, cycles};

impl Canvas<'_, '_> {
    /// Draws a line, with both its ends. It is the same line from either end.
    #[track_caller]
    pub fn line(&mut self, from: Point, to: Point, colour: u8) {
        self.lines([(from, to)], colour);
    }

    /// Draws many lines, sharing the Map Mask writes.
    #[track_caller]
    pub fn lines(&mut self, lines: impl IntoIterator<Item = (Point, Point)>, colour: u8) {
        let clip = self.clip();
        let steps = lines.into_iter().flat_map(|(from, to)| Step::along(from, to, clip));
        self.plot(steps.map(|step| (step.nearest(), colour)));
    }

    /// Draws an anti-aliased line by Wu's method: each step shares its light between two pixels.
    ///
    /// `shades` run from the faintest to the full colour, and should blend into the background.
    #[track_caller]
    pub fn smooth_line(&mut self, from: Point, to: Point, shades: &[u8]) {
        let levels = shades.len() as i64;
        let pairs = Step::along(from, to, self.clip()).flat_map(|step| {
            let far = (2 * step.past * levels + step.length) / (2 * step.length);
            [(step.near, levels - far), (step.far, far)]
        });
        let lit = pairs.filter(|&(_, level)| level > 0);
        self.plot(lit.map(|(point, level)| (point, shades[level as usize - 1])));
    }

    /// Draws a circle: the outermost pixels of the [`disc`](Canvas::disc).
    #[track_caller]
    pub fn circle(&mut self, (x, y): Point, radius: i32, colour: u8) {
        let arcs = self.rows_within(y - radius, y + radius + 1).flat_map(|row| {
            let outer = half_width(radius, row - y);
            let inner = (half_width(radius, (row - y).abs() + 1) + 1).min(outer);
            [x - outer, x + inner].map(|left| Rect::new(left, row, outer - inner + 1, 1))
        });
        self.fill_all(arcs, colour);
    }

    /// Fills the pixels whose centres are less than `radius` and a half from `centre`.
    #[track_caller]
    pub fn disc(&mut self, centre: Point, radius: i32, colour: u8) {
        let spans = self.rows_within(centre.1 - radius, centre.1 + radius + 1).map(|row| {
            let half = half_width(radius, row - centre.1);
            Rect::new(centre.0 - half, row, 2 * half + 1, 1)
        });
        self.fill_all(spans, colour);
    }

    /// Fills any polygon, by the even-odd rule. Its corners are the top left corners of pixels,
    /// and a pixel is filled if its centre is inside, so polygons that share an edge just meet.
    #[track_caller]
    pub fn polygon(&mut self, corners: &[Point], colour: u8) {
        let heights = corners.iter().map(|&(_, y)| y);
        let (Some(top), Some(bottom)) = (heights.clone().min(), heights.max()) else { return };
        let edges = corners.iter().zip(corners.iter().cycle().skip(1));
        let (mut spans, mut crossings) = (Vec::new(), Vec::new());
        for row in self.rows_within(top, bottom) {
            crossings.clear();
            crossings.extend(edges.clone().filter_map(|(&a, &b)| crossing(a, b, row)));
            crossings.sort_unstable();
            let pairs = crossings.as_chunks().0.iter();
            spans.extend(pairs.map(|&[left, right]| Rect::new(left, row, right - left, 1)));
        }
        self.fill_all(spans, colour);
    }

    /// The visible rows from `top` to before `bottom`, charged for stepping two edges down them.
    #[track_caller]
    fn rows_within(&mut self, top: i32, bottom: i32) -> std::ops::Range<i32> {
        let rows = top.max(self.clip().y)..bottom.min(self.clip().bottom());
        self.spend(rows.len() * 2 * cycles::EDGE);
        rows
    }
}

/// One column of a shallow line, or one row of a steep one.
#[derive(Clone, Copy)]
struct Step {
    /// The pixels on either side of the true line.
    near: Point,
    far: Point,
    /// The line is `past / length` of the way from `near` to `far`.
    past: i64,
    length: i64,
}

impl Step {
    fn along(from: Point, to: Point, clip: Rect) -> impl Iterator<Item = Step> {
        let steep = (to.1 - from.1).abs() > (to.0 - from.0).abs();
        let turn = move |(x, y): Point| if steep { (y, x) } else { (x, y) };
        let (start, end) = (turn(from).min(turn(to)), turn(from).max(turn(to)));
        let (length, rise) = (i64::from(end.0 - start.0).max(1), i64::from(end.1 - start.1));
        let first = start.0.max(turn(clip.corner()).0);
        let limit = (end.0 + 1).min(turn((clip.right(), clip.bottom())).0);

        // Bresenham's error term, taken up at the edge of the clip.
        let risen = i64::from(first - start.0) * rise;
        let mut across = start.1 + risen.div_euclid(length) as i32;
        let mut past = risen.rem_euclid(length);
        (first..limit).map(move |along| {
            let step =
                Step { near: turn((along, across)), far: turn((along, across + 1)), past, length };
            past += rise;
            let carry = i32::from(past >= length) - i32::from(past < 0);
            (across, past) = (across + carry, past - i64::from(carry) * length);
            step
        })
    }

    fn nearest(self) -> Point {
        if 2 * self.past < self.length { self.near } else { self.far }
    }
}

/// How far a disc reaches to either side, `dy` rows from its centre; -1 if it does not get there.
fn half_width(radius: i32, dy: i32) -> i32 {
    let (radius, dy) = (i64::from(radius), i64::from(dy));
    (radius * radius + radius - dy * dy).checked_isqrt().map_or(-1, |half| half as i32)
}

/// The first pixel of `row` whose centre is not left of the edge, if the edge crosses that row.
fn crossing(a: Point, b: Point, row: i32) -> Option<i32> {
    let (top, bottom) = if a.1 < b.1 { (a, b) } else { (b, a) };
    let (run, fall) = (i64::from(bottom.0 - top.0), i64::from(bottom.1 - top.1));
    let half_rows = 2 * i64::from(row - top.1) + 1;
    let shift = || (half_rows * run + fall - 1).div_euclid(2 * fall) as i32;
    (top.1..bottom.1).contains(&row).then(|| top.0 + shift())
}
