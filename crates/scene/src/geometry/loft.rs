//! Lofts: a profile carried along a path.
//!
//! The profile's frame is turned by the least rotation from each tangent to the next, so it never
//! twists. A closed path in space brings it back turned; that angle is shared out along the path.

use std::f32::consts::TAU;

use glam::{FloatExt, Quat, Vec2, Vec3};
use manifold_rust::{linalg, polygon};

use super::Surface;
use crate::animate::hermite;
use crate::limits;
use crate::model::Curve;

/// The most that a profile is widened to keep its thickness round a sharp bend.
const MITRE_LIMIT: f32 = 4.0;

/// A curve as straight pieces. It has a point at least, and no two neighbours are the same.
pub(super) struct Line {
    pub points: Vec<Vec3>,
    pub closed: bool,
}

impl Line {
    /// The most points that [`Line::of`] can give.
    pub fn most(curve: &Curve) -> u32 {
        match *curve {
            Curve::Circle { sides, .. } => sides,
            Curve::Points { ref points, steps, .. } => points.len() as u32 * steps,
            Curve::Helix { turns, sides, .. } => (turns * sides as f32).ceil() as u32 + 1,
        }
    }

    pub fn of(curve: &Curve) -> Self {
        let count = Self::most(curve);
        let around = |radius: f32, turns: f32| Vec2::from_angle(TAU * turns) * radius;
        match *curve {
            Curve::Circle { radius, .. } => {
                let point = |at: u32| around(radius, at as f32 / count as f32).extend(0.0);
                Self::through((0..count).map(point).collect(), true)
            }
            Curve::Helix { radius, height, turns, .. } => {
                let point =
                    |along: f32| around(radius, turns * along).extend(height * (along - 0.5));
                Self::through(
                    (0..count).map(|at| point(at as f32 / (count - 1) as f32)).collect(),
                    false,
                )
            }
            Curve::Points { ref points, closed, steps } => {
                Self::through(points.clone(), closed).smoothed(steps)
            }
        }
    }

    /// A line that ends where it began is closed, whatever `closed` says.
    fn through(mut points: Vec<Vec3>, mut closed: bool) -> Self {
        points.dedup();
        if points.len() > 1 && points.first() == points.last() && (closed || points.len() > 3) {
            points.pop();
            closed = true;
        }
        Self { closed: closed && points.len() >= 3, points }
    }

    fn pieces(&self) -> usize {
        self.points.len() - usize::from(!self.closed)
    }

    /// The pieces that arrive at a point and leave it. At an open end, both are the one there is.
    fn bend(&self, index: usize) -> [Vec3; 2] {
        let count = self.points.len();
        let piece = |from: usize| self.points[(from + 1) % count] - self.points[from % count];
        if self.closed {
            [piece(index + count - 1), piece(index)]
        } else {
            [piece(index.saturating_sub(1)), piece(index.min(count.saturating_sub(2)))]
        }
    }

    /// A Catmull-Rom spline through the same points.
    fn smoothed(self, steps: u32) -> Self {
        let tangent = |index: usize| self.bend(index).into_iter().sum::<Vec3>() / 2.0;
        let mut points = Vec::new();
        for from in 0..self.pieces() {
            let ends = [from, (from + 1) % self.points.len()];
            let (places, tangents) = (ends.map(|end| self.points[end]), ends.map(tangent));
            points.extend(
                (0..steps).map(|step| hermite(places, tangents, step as f32 / steps as f32)),
            );
        }
        points.extend(self.points.last().filter(|_| !self.closed));
        Self::through(points, self.closed)
    }

    /// How far along each point is, from 0 to 1, and then where a closed line ends.
    fn shares(&self) -> Vec<f32> {
        let mut lengths = vec![0.0];
        for from in 0..self.pieces() {
            lengths.push(lengths[from] + self.bend(from)[1].length());
        }
        let whole = lengths[self.pieces()].max(f32::MIN_POSITIVE);
        lengths.into_iter().map(|length| length / whole).collect()
    }

    /// For each point, the rotation that takes z along the line and starts with y upwards.
    fn frames(&self, shares: &[f32]) -> Vec<Quat> {
        let tangent = |index: usize| {
            let [before, after] = self.bend(index).map(|piece| piece.normalize_or(Vec3::Z));
            (before + after).normalize_or(after)
        };
        let ahead = tangent(0);
        let across = Vec3::Z.cross(ahead).normalize_or(Vec3::X);
        let first = Quat::from_mat3(&glam::Mat3::from_cols(across, ahead.cross(across), ahead));
        let mut frames = vec![first];
        for index in 1..=self.pieces() {
            // By way of the piece between, which is the true least turn on a polygon.
            let piece = self.bend(index - 1)[1].normalize_or(Vec3::Z);
            let onto = |frame: Quat, to| {
                (Quat::from_rotation_arc(frame * Vec3::Z, to) * frame).normalize()
            };
            frames.push([piece, tangent(index)].into_iter().fold(frames[index - 1], onto));
        }
        if self.closed {
            let returned = first.inverse() * frames[self.pieces()] * Vec3::X;
            let twist = libm::atan2f(returned.y, returned.x);
            for (frame, share) in frames.iter_mut().zip(shares) {
                *frame *= Quat::from_rotation_z(-twist * share);
            }
        }
        frames
    }
}

/// Carries `profile` along `path`. A closed profile on an open path gets a lid at each end.
pub(super) fn loft(mut profile: Line, path: &Line, taper: f32) -> Surface {
    let mut surface = Surface::default();
    if path.pieces() == 0 {
        return surface;
    }
    if profile.closed && !path.closed {
        let stride = profile.points.len().div_ceil(limits::LID_POINTS);
        profile = Line::through(profile.points.into_iter().step_by(stride).collect(), true);
    }
    let swept = |at: usize| profile.points[at].cross(profile.bend(at)[1]).z;
    if profile.closed && (0..profile.pieces()).map(swept).sum::<f32>() < 0.0 {
        profile.points.reverse();
    }

    let (across, along) = (profile.shares(), path.shares());
    for (index, (centre, frame)) in path.points.iter().zip(path.frames(&along)).enumerate() {
        let size = if path.closed { 1.0 } else { 1.0.lerp(taper, along[index]) };
        let [before, after] = path.bend(index).map(Vec3::normalize_or_zero);
        let inward = (after - before).normalize_or_zero();
        let mitre = (2.0 / (before + after).length()).min(MITRE_LIMIT) - 1.0;
        surface.positions.extend(profile.points.iter().map(|point| {
            let offset = frame * point.with_z(0.0) * size;
            centre + offset + inward * (offset.dot(inward) * mitre)
        }));
    }
    let (width, length) = (profile.points.len() as u32, path.points.len() as u32);
    surface.push_sheet(profile.pieces() as u32, path.pieces() as u32, |x, y| {
        (y % length * width + x % width, Vec2::new(across[x as usize], along[y as usize]))
    });
    if profile.closed && !path.closed {
        let outline = profile.points.iter().map(|at| linalg::Vec2::new(at.x.into(), at.y.into()));
        for lid in polygon::triangulate(&vec![outline.collect()], -1.0, true) {
            let corner = |at: i32| (at as u32, profile.points[at as usize].truncate() + 0.5);
            let [a, b, c] = [lid.x, lid.y, lid.z].map(corner);
            surface.push([a, c, b]);
            surface.push([a, b, c].map(|(vertex, uv)| (vertex + (length - 1) * width, uv)));
        }
    }
    surface
}
