//! A brick as the camera sees it: whether it shows, and how large its points are.

use glam::{DAffine3, DVec2, DVec3, Mat3, Vec2, Vec3, Vec3Swizzles};

use super::cloud::{Brick, Cloud, Packed};
use crate::clip::Frustum;
use crate::frame::{LANES, word};

/// The widest square that the vector path draws.
pub(super) const WIDEST_SQUARE: usize = 4;

/// Covers the rounding of `f32`, in pixels.
const SLACK: f64 = 1.0 / 32.0;

/// What each point of a brick is drawn as.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Footprint {
    /// A square of this many pixels a side, enough for the nearest point.
    Square(usize),
    /// A rectangle that reaches this far from its centre, divided by the point's depth.
    Scaled(Vec2),
}

/// A brick that may be in sight.
#[derive(Clone, Copy, Debug)]
pub(super) struct Placed<'a> {
    pub batches: &'a [[Packed; LANES]],
    /// M's rotation, with the top left pixel of a square in place of its centre.
    pub axes: Mat3,
    /// V of the brick's corner, likewise.
    pub corner: Vec3,
    pub near: f32,
    pub footprint: Footprint,
    /// Whether every point is certain to be wholly on the screen.
    pub inside: bool,
}

impl<'a> Placed<'a> {
    /// Places one of a cloud's bricks by the cloud's M; `None` if none of it can be seen.
    pub fn new(cloud: &'a Cloud, brick: &Brick, m: &DAffine3, frustum: &Frustum) -> Option<Self> {
        let corner = m.transform_point3(brick.corner.as_dvec3());
        let reach = brick.reach.as_dvec3();
        let centre = corner + m.matrix3 * (reach / 2.0);
        let half = reach / 2.0 + 0.5;
        let rows = m.matrix3.transpose();
        let (across, ahead, down) = (rows.x_axis, rows.y_axis, rows.z_axis);
        // How far a box with these half sides reaches from its centre, as seen through pixel `at`:
        // in pixels across and down, times its depth.
        let over = |at: DVec2, half: DVec3| {
            DVec2::new(
                (across - ahead * at.x).abs().dot(half),
                (down - ahead * at.y).abs().dot(half),
            )
        };

        let thickness = ahead.abs().dot(half);
        let past = |edge: DVec2| centre.xz() - edge * centre.y;
        let in_sight = centre.y + thickness >= frustum.near
            && (past(frustum.min) + over(frustum.min, half)).cmpge(DVec2::ZERO).all()
            && (past(frustum.max) - over(frustum.max, half)).cmple(DVec2::ZERO).all();
        if !in_sight {
            return None;
        }

        let nearest = centre.y - thickness;
        let (first, last) = if nearest > frustum.near {
            let middle = centre.xz() / centre.y;
            let spread = over(middle, half) / nearest;
            (middle - spread, middle + spread)
        } else {
            (DVec2::NEG_INFINITY, DVec2::INFINITY)
        };
        // `over` is convex, so it is greatest at one end of the pixels that the brick may cover.
        let cube = DVec3::splat(0.5);
        let radius = over(first.max(frustum.min), cube).max(over(last.min(frustum.max), cube));

        let width = 2.0 * radius.max_element() / nearest.max(frustum.near);
        let side = ((width + SLACK) as usize).saturating_add(1);
        let square = side <= WIDEST_SQUARE && side as f64 <= frustum.max.min_element();
        let offset = if square { (side - 1) as f64 / 2.0 } else { 0.0 };
        let shift = |v: DVec3| (v - DVec3::new(offset, 0.0, offset) * v.y).as_vec3();
        Some(Self {
            batches: &cloud.batches[brick.batches.clone()],
            axes: Mat3::from_cols(shift(m.x_axis), shift(m.y_axis), shift(m.z_axis)),
            corner: shift(corner),
            near: frustum.near as f32,
            footprint: if square {
                Footprint::Square(side)
            } else {
                Footprint::Scaled(radius.as_vec2())
            },
            inside: first.min_element() > offset + SLACK
                && (frustum.max - last).min_element() > offset + SLACK,
        })
    }

    /// Draws a point at a time. Any brick can be drawn so, and the vector path must agree with it.
    #[inline(always)]
    pub fn draw_singly(&self, words: &mut [u32], width: usize) {
        let size = Vec2::new(width as f32, (words.len() / width) as f32);
        for point in self.batches.as_flattened() {
            let [colour, x, y, z] = point.to_le_bytes();
            let (x, y, z) = (f32::from(x), f32::from(y), f32::from(z));
            let v = (self.axes.x_axis * x + self.axes.y_axis * y)
                + (self.axes.z_axis * z + self.corner);
            let nearness = v.y.recip();
            let pixel = v.xz() * nearness;
            let (first, end) = match self.footprint {
                Footprint::Scaled(radius) => {
                    let reach = radius * nearness + SLACK as f32;
                    (pixel - reach + 0.5, pixel + reach + 0.5)
                }
                Footprint::Square(side) => {
                    let side = side as f32;
                    if !(pixel.cmpge(Vec2::splat(1.0 - side)).all() && pixel.cmplt(size).all()) {
                        continue;
                    }
                    // A square that overhangs the edge is pushed back on.
                    let first = pixel.max(Vec2::ZERO).min(size - side).as_uvec2().as_vec2();
                    (first, first + side)
                }
            };
            let on_screen = |at: Vec2| at.max(Vec2::ZERO).min(size).as_uvec2();
            let (first, end) = (on_screen(first), on_screen(end));
            if v.y >= self.near && first.x < end.x {
                let offered = word(nearness, colour);
                for row in first.y as usize..end.y as usize {
                    let span = &mut words[row * width..][first.x as usize..end.x as usize];
                    span.iter_mut().for_each(|shown| *shown = offered.max(*shown));
                }
            }
        }
    }
}
