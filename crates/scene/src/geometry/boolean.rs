//! Union, difference and intersection. This is the only file that knows how the library does them.
//!
//! The library sees positions alone. It says which input face each output face lies on, and that
//! face then gives the material and the texture places.

use glam::{DVec3, Vec2, Vec3};
use manifold_rust::manifold::Manifold;
use manifold_rust::types::{Box as Bounds, Error, MeshGL64};

pub(crate) use manifold_rust::types::OpType as Operation;

use super::{Face, Surface};
use crate::limits;

/// One side of a boolean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operand {
    Own,
    Other,
}

/// Why a boolean was not done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Refusal {
    Open(Operand),
    /// The surfaces cross more than [`limits::CROSSINGS`] times.
    Tangled,
}

/// Combines two solids, each the union of its pieces.
pub(crate) fn boolean(
    own: &[Surface],
    other: &[Surface],
    operation: Operation,
) -> Result<Surface, Refusal> {
    let mut sources = Vec::new();
    let own = solid(own, Operand::Own, &mut sources)?;
    let other = solid(other, Operand::Other, &mut sources)?;
    let mesh = combine(&own, &other, operation)?.get_mesh_gl64(-1);

    let (points, _) = mesh.vert_properties.as_chunks::<3>();
    let positions: Vec<Vec3> =
        points.iter().map(|point| point.map(|at| at as f32).into()).collect();
    let (triangles, _) = mesh.tri_verts.as_chunks::<3>();
    let faces = triangles.iter().zip(&mesh.face_id).map(|(corners, &source)| {
        let (piece, face) = sources[source as usize];
        let uvs = corners.map(|vertex| uv_at(piece, face, positions[vertex as usize]));
        Face { corners: corners.map(|vertex| vertex as u32), uvs, material: face.material }
    });
    Ok(Surface { faces: faces.collect(), positions })
}

/// The union of some pieces. Their faces are numbered on from `sources`.
fn solid<'a>(
    pieces: &'a [Surface],
    operand: Operand,
    sources: &mut Vec<(&'a Surface, &'a Face)>,
) -> Result<Manifold, Refusal> {
    let mut solids = Vec::new();
    for piece in pieces.iter().filter(|piece| !piece.faces.is_empty()) {
        let first = sources.len() as u64;
        sources.extend(piece.faces.iter().map(|face| (piece, face)));
        let solid = Manifold::from_mesh_gl64(&MeshGL64 {
            num_prop: 3,
            vert_properties: piece
                .positions
                .iter()
                .flat_map(|at| at.as_dvec3().to_array())
                .collect(),
            tri_verts: piece.faces.iter().flat_map(|face| face.corners.map(u64::from)).collect(),
            face_id: (first..sources.len() as u64).collect(),
            ..MeshGL64::default()
        });
        solids.push(
            (solid.status() == Error::NoError).then_some(solid).ok_or(Refusal::Open(operand))?,
        );
    }
    unite(solids)
}

/// Joins halves, so that no face goes through more than a few unions.
fn unite(mut solids: Vec<Manifold>) -> Result<Manifold, Refusal> {
    if solids.len() < 2 {
        return Ok(solids.pop().unwrap_or_else(Manifold::empty));
    }
    let rest = solids.split_off(solids.len() / 2);
    combine(&unite(solids)?, &unite(rest)?, Operation::Add)
}

/// Each crossing becomes a vertex, so two small solids can make a huge one: they are counted first.
fn combine(a: &Manifold, b: &Manifold, operation: Operation) -> Result<Manifold, Refusal> {
    let mut total = 0;
    for count in crossings(a, b).chain(crossings(b, a)) {
        total += count;
        if total > limits::CROSSINGS {
            return Err(Refusal::Tangled);
        }
    }
    Ok(a.boolean(b, operation))
}

/// How many faces of one solid each edge of another passes through.
fn crossings<'a>(edges: &'a Manifold, faces: &'a Manifold) -> impl Iterator<Item = usize> + 'a {
    let (edges, faces) = (edges.as_impl(), faces.as_impl());
    let point = |at: manifold_rust::linalg::Vec3| DVec3::new(at.x, at.y, at.z);
    edges.halfedge.iter().filter(|edge| edge.is_forward()).map(move |edge| {
        let [from, to] = [edge.start_vert, edge.end_vert].map(|at| edges.vert_pos[at as usize]);
        let mut count = 0;
        faces.collider.collisions_one(&Bounds::from_points(from, to), 0, |_, face| {
            let corner =
                |nth: usize| faces.vert_pos[faces.halfedge[3 * face + nth].start_vert as usize];
            count += usize::from(pierces(point(from), point(to), [0, 1, 2].map(corner).map(point)));
        });
        count
    })
}

/// Whether a line's ends lie on either side of a triangle, with the line inside all three edges.
fn pierces(from: DVec3, to: DVec3, [a, b, c]: [DVec3; 3]) -> bool {
    let is_above = |point: DVec3, [a, b, c]: [DVec3; 3]| (b - a).cross(c - a).dot(point - a) > 0.0;
    let descends = is_above(from, [a, b, c]);
    descends != is_above(to, [a, b, c])
        && [[from, a, b], [from, b, c], [from, c, a]]
            .iter()
            .all(|&wall| is_above(to, wall) != descends)
}

/// The texture place of a point in the plane of a face.
fn uv_at(surface: &Surface, face: &Face, point: Vec3) -> Vec2 {
    let [a, b, c] = surface.triangle(face).map(|corner| corner - point);
    let normal = (b - a).cross(c - a);
    let weights = [b.cross(c), c.cross(a), a.cross(b)].map(|part| part.dot(normal));
    let blend: Vec2 = face.uvs.iter().zip(weights).map(|(uv, weight)| uv * weight).sum();
    Some(blend / normal.length_squared()).filter(|uv| uv.is_finite()).unwrap_or(face.uvs[0])
}
