//! Meshes for the demos to show. Each is about the origin.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3};
use retrace_space::Mesh;

/// A box that reaches `half` each way, with a whole texture upright on each side.
pub fn block(half: Vec3) -> Mesh {
    let mut mesh = Mesh::default();
    let sides = [Vec3::X, Vec3::Y, -Vec3::X, -Vec3::Y].map(|out| (out, Vec3::Z));
    for (out, up) in sides.into_iter().chain([(Vec3::Z, Vec3::Y), (-Vec3::Z, Vec3::Y)]) {
        mesh.push_quad(corners(out, up.cross(out), up).map(|corner| corner * half));
    }
    mesh
}

/// One face, which reaches `right` and `up` from its middle as seen from the front.
pub fn panel(middle: Vec3, right: Vec3, up: Vec3) -> Mesh {
    let mut mesh = Mesh::default();
    mesh.push_quad(corners(middle, right, up));
    mesh
}

fn corners(middle: Vec3, right: Vec3, up: Vec3) -> [Vec3; 4] {
    [middle - right - up, middle + right - up, middle + right + up, middle - right + up]
}

/// A ball of radius 1.
pub fn ball(columns: u32, rows: u32) -> Mesh {
    lathe(columns, rows, |down| Vec2::from_angle((0.5 - down) * PI))
}

/// The shape that an outline makes when it is spun about z. The outline gives the radius and the
/// height, from the top at 0 to the bottom at 1.
pub fn lathe(columns: u32, rows: u32, outline: impl Fn(f32) -> Vec2) -> Mesh {
    Mesh::surface(columns, rows, |uv| {
        let spin = |flat: Vec2| (around(uv.x) * flat.x).extend(flat.y);
        let slope = outline(uv.y + 0.001) - outline(uv.y - 0.001);
        (spin(outline(uv.y)), spin(slope.perp().normalize_or_zero()))
    })
}

/// A tube tied in a trefoil knot, of radius 1.
pub fn knot(length: u32, girth: u32) -> Mesh {
    let spine = |along: f32| {
        let twist = around(3.0 * along);
        (around(2.0 * along) * (0.58 + 0.24 * twist.x)).extend(0.3 * twist.y)
    };
    let mut mesh = Mesh::surface(length, girth, |uv| {
        let along = uv.x.fract();
        let ahead = (spine(along + 0.001) - spine(along - 0.001)).normalize();
        let side = ahead.cross(Vec3::Z).normalize();
        let turn = around(uv.y);
        let normal = side * turn.x + ahead.cross(side) * turn.y;
        (spine(along) + normal * 0.18, normal)
    });
    mesh.uvs.iter_mut().for_each(|uv| uv.x *= 8.0);
    mesh
}

/// The point that is some turns round a circle. Whole turns meet exactly, and leave no seam.
fn around(turns: f32) -> Vec2 {
    Vec2::from_angle(turns.fract() * TAU)
}
