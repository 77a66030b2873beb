//! Clipping, done on V before the divides, where the screen's edges are still flat planes.

use glam::{DVec2, DVec3};

/// What can be seen: beyond the near plane, and within a rectangle of pixels.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frustum {
    pub near: f64,
    pub min: DVec2,
    pub max: DVec2,
}

/// A polygon's corner: V, and the values that vary across the face.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Corner {
    pub v: DVec3,
    pub varying: DVec3,
}

const PLANES: usize = 5;

impl Frustum {
    /// The same, with `margin` more pixels on every side.
    pub fn widened(&self, margin: f64) -> Self {
        Self { near: self.near, min: self.min - margin, max: self.max + margin }
    }

    /// How far inside each plane a point is: near, left, right, top, bottom.
    #[inline(always)]
    fn clearances(&self, v: DVec3) -> [f64; PLANES] {
        [
            v.y - self.near,
            v.x - self.min.x * v.y,
            self.max.x * v.y - v.x,
            v.z - self.min.y * v.y,
            self.max.y * v.y - v.z,
        ]
    }

    /// A bit for each plane that the point is outside.
    #[inline(always)]
    pub fn outcode(&self, v: DVec3) -> u32 {
        let clearances = self.clearances(v).into_iter();
        clearances.fold(0, |code, clearance| code << 1 | u32::from(!inside(clearance)))
    }

    /// As much of a line as is inside.
    pub fn clip_line(&self, mut ends: [DVec3; 2]) -> Option<[DVec3; 2]> {
        for plane in 0..PLANES {
            let [a, b] = ends.map(|end| self.clearances(end)[plane]);
            match (inside(a), inside(b)) {
                (true, true) => {}
                (true, false) => ends[1] = ends[0].lerp(ends[1], a / (a - b)),
                (false, true) => ends[0] = ends[1].lerp(ends[0], b / (b - a)),
                (false, false) => return None,
            }
        }
        ends.iter().all(|end| end.is_finite()).then_some(ends)
    }

    /// Cuts a convex polygon down to what is inside (Sutherland and Hodgman's method).
    pub fn clip_polygon(&self, polygon: &mut Vec<Corner>) {
        for plane in 0..PLANES {
            let clearance = |corner: &Corner| self.clearances(corner.v)[plane];
            // Measured from the end that stays, so that two faces cut their common edge at exactly
            // the same point, whichever way each walks it.
            let cut = |kept: &Corner, lost: &Corner| {
                let t = clearance(kept) / (clearance(kept) - clearance(lost));
                Corner { v: kept.v.lerp(lost.v, t), varying: kept.varying.lerp(lost.varying, t) }
            };
            let count = polygon.len();
            for index in 0..count {
                let (from, to) = (polygon[index], polygon[(index + 1) % count]);
                match (inside(clearance(&from)), inside(clearance(&to))) {
                    (true, true) => polygon.push(from),
                    (true, false) => polygon.extend([from, cut(&from, &to)]),
                    (false, true) => polygon.push(cut(&to, &from)),
                    (false, false) => {}
                }
            }
            polygon.drain(..count);
        }
    }
}

/// NaN is outside every plane, so nothing that is not a number gets drawn.
fn inside(clearance: f64) -> bool {
    clearance >= 0.0
}
