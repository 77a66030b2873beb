//! The generators, but for lofts. Spheres, tubes and cones are all turned on the lathe.

use std::collections::HashMap;
use std::f32::consts::{PI, TAU};

use glam::{FloatExt, IVec3, Vec2};

use super::loft::{Line, loft};
use super::{Surface, lattice};
use crate::model::Shape;

/// A lathe's outline that comes this near the axis meets it.
const ON_AXIS: f32 = 1e-5;

/// The surface of a shape that is not made from other objects.
pub(crate) fn generate(shape: &Shape) -> Option<Surface> {
    Some(match *shape {
        Shape::Box { detail } => cube(detail),
        Shape::Sphere { segments, rings } => {
            let outline = steps(rings).map(|up| Vec2::from_angle((up - 0.5) * PI) / 2.0);
            lathe(outline.collect(), false, segments)
        }
        Shape::Tube { segments, rings, hole } => {
            let bore = |height: f32| [Vec2::new(hole / 2.0, height)];
            let outline = bore(-0.5).into_iter().chain(wall(rings, 1.0)).chain(bore(0.5));
            lathe(outline.collect(), hole / 2.0 > ON_AXIS, segments)
        }
        Shape::Cone { segments, rings, top } => {
            let lid = (top / 2.0 > ON_AXIS).then_some(Vec2::Y / 2.0);
            let outline = [Vec2::NEG_Y / 2.0].into_iter().chain(wall(rings, top)).chain(lid);
            lathe(outline.collect(), false, segments)
        }
        Shape::Grid { columns, rows } => grid(columns, rows),
        Shape::Loft { ref profile, ref path, taper } => {
            loft(Line::of(profile), &Line::of(path), taper)
        }
        Shape::Lathe { ref profile, segments } => {
            let Line { points, closed } = Line::of(profile);
            lathe(points.iter().map(|point| point.truncate()).collect(), closed, segments)
        }
        Shape::Copy { .. } | Shape::Clone { .. } => return None,
    })
}

/// The most triangles that [`generate`] can give, found without making them.
pub(crate) fn generated_triangles(shape: &Shape) -> u64 {
    let (around, along) = match *shape {
        Shape::Box { detail } => (6 * detail, detail),
        Shape::Sphere { segments, rings } => (segments, rings - 1),
        Shape::Tube { segments, rings, hole } => (segments, rings + if hole > 0.0 { 3 } else { 1 }),
        Shape::Cone { segments, rings, top } => (segments, rings + u32::from(top > 0.0)),
        Shape::Grid { columns, rows } => (columns, rows),
        Shape::Loft { ref profile, ref path, .. } => (Line::most(profile), Line::most(path)),
        Shape::Lathe { ref profile, segments } => (segments, Line::most(profile)),
        Shape::Copy { .. } | Shape::Clone { .. } => (0, 0),
    };
    2 * u64::from(around) * u64::from(along)
}

/// From 0 to 1 in `count` equal steps.
fn steps(count: u32) -> impl Iterator<Item = f32> {
    (0..=count).map(move |step| step as f32 / count as f32)
}

/// The outline of a wall that narrows to `top` of its width.
fn wall(rings: u32, top: f32) -> impl Iterator<Item = Vec2> {
    steps(rings).map(move |up| Vec2::new(1.0.lerp(top, up) / 2.0, up - 0.5))
}

fn grid(columns: u32, rows: u32) -> Surface {
    let uv = |x: u32, y: u32| Vec2::new(x as f32 / columns as f32, y as f32 / rows as f32);
    let positions = lattice(columns + 1, rows + 1).map(|(x, y)| (uv(x, y) - 0.5).extend(0.0));
    let mut surface = Surface { positions: positions.collect(), faces: Vec::new() };
    surface.push_sheet(columns, rows, |x, y| (y * (columns + 1) + x, uv(x, y)));
    surface
}

fn cube(detail: u32) -> Surface {
    // Each side's right and up, as seen from outside.
    const SIDES: [(IVec3, IVec3); 6] = [
        (IVec3::X, IVec3::Z),
        (IVec3::Y, IVec3::Z),
        (IVec3::NEG_X, IVec3::Z),
        (IVec3::NEG_Y, IVec3::Z),
        (IVec3::X, IVec3::Y),
        (IVec3::X, IVec3::NEG_Y),
    ];
    let mut surface = Surface::default();
    let mut known: HashMap<IVec3, u32> = HashMap::new();
    for (right, up) in SIDES {
        // In halves of a square, so that the sides agree exactly on the points that they share.
        let origin = (right.cross(up) - right - up) * detail as i32;
        let vertices: Vec<u32> = lattice(detail + 1, detail + 1)
            .map(|(x, y)| {
                let point = origin + 2 * (right * x as i32 + up * y as i32);
                *known.entry(point).or_insert_with(|| {
                    surface.positions.push(point.as_vec3() / (2 * detail) as f32);
                    surface.positions.len() as u32 - 1
                })
            })
            .collect();
        surface.push_sheet(detail, detail, |x, y| {
            let uv = Vec2::new(x as f32, y as f32) / detail as f32;
            (vertices[(y * (detail + 1) + x) as usize], uv)
        });
    }
    surface
}

/// Turns an outline of (radius, height) about z. The texture wraps once around and runs up the
/// height; level rings take it flat, from above.
fn lathe(mut outline: Vec<Vec2>, closed: bool, segments: u32) -> Surface {
    outline.iter_mut().for_each(|point| point.x = point.x.abs());
    let count = outline.len();
    let bands = if closed { count } else { count - 1 };
    let swept = |band: usize| {
        let (from, to) = (outline[band], outline[(band + 1) % count]);
        (from.x + to.x) * (to.y - from.y)
    };
    if (0..bands).map(swept).sum::<f32>() < 0.0 {
        outline.reverse();
    }

    let mut surface = Surface::default();
    let spoke =
        |segment: u32| Vec2::from_angle(TAU * (segment % segments) as f32 / segments as f32);
    let mut rings = Vec::new();
    for (index, point) in outline.iter().enumerate() {
        let pole = !closed && (index == 0 || index == count - 1) && point.x <= ON_AXIS;
        let (radius, vertices) = if pole { (0.0, 1) } else { (point.x.max(ON_AXIS), segments) };
        rings.push((surface.positions.len() as u32, vertices));
        surface.positions.extend((0..vertices).map(|at| (spoke(at) * radius).extend(point.y)));
    }
    let low = outline.iter().copied().fold(Vec2::MAX, Vec2::min);
    let high = outline.iter().copied().fold(Vec2::MIN, Vec2::max);
    for band in 0..bands {
        let ends = [band, (band + 1) % count];
        let level = outline[ends[0]].y == outline[ends[1]].y;
        surface.push_sheet(segments, 1, |segment, end| {
            let (point, (first, vertices)) =
                (outline[ends[end as usize]], rings[ends[end as usize]]);
            let uv = if level {
                spoke(segment) * point.x / (2.0 * high.x).max(ON_AXIS) + 0.5
            } else {
                Vec2::new(segment as f32 / segments as f32, (point.y - low.y) / (high.y - low.y))
            };
            (first + segment % vertices, uv)
        });
    }
    surface
}
