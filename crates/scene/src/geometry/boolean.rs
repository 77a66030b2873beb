//! Union, difference and intersection. This is the only file that knows how the library does them.
//!
//! The library sees positions alone. It says which input face each output face lies on, and that
//! face then gives the material and the texture places.

use glam::{Vec2, Vec3};
use manifold_rust::manifold::Manifold;
use manifold_rust::types::{Error, MeshGL64};

pub(crate) use manifold_rust::types::OpType as Operation;

use super::{Face, Surface};

/// One side of a boolean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operand {
    Own,
    Other,
}

/// Combines two solids, each the union of its pieces. The error says which one is open.
pub(crate) fn boolean(
    own: &[Surface],
    other: &[Surface],
    operation: Operation,
) -> Result<Surface, Operand> {
    let mut sources = Vec::new();
    let own = solid(own, &mut sources).ok_or(Operand::Own)?;
    let other = solid(other, &mut sources).ok_or(Operand::Other)?;
    let mesh = own.boolean(&other, operation).get_mesh_gl64(-1);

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

/// The union of some pieces, or `None` if one is open. Their faces are numbered on from `sources`.
fn solid<'a>(
    pieces: &'a [Surface],
    sources: &mut Vec<(&'a Surface, &'a Face)>,
) -> Option<Manifold> {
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
        solids.push((solid.status() == Error::NoError).then_some(solid)?);
    }
    Some(unite(solids))
}

/// Joins halves, so that no face goes through more than a few unions.
fn unite(mut solids: Vec<Manifold>) -> Manifold {
    if solids.len() < 2 {
        return solids.pop().unwrap_or_else(Manifold::empty);
    }
    let rest = solids.split_off(solids.len() / 2);
    unite(solids).union(&unite(rest))
}

/// The texture place of a point in the plane of a face.
fn uv_at(surface: &Surface, face: &Face, point: Vec3) -> Vec2 {
    let [a, b, c] = surface.triangle(face).map(|corner| corner - point);
    let normal = (b - a).cross(c - a);
    let weights = [b.cross(c), c.cross(a), a.cross(b)].map(|part| part.dot(normal));
    let blend: Vec2 = face.uvs.iter().zip(weights).map(|(uv, weight)| uv * weight).sum();
    Some(blend / normal.length_squared()).filter(|uv| uv.is_finite()).unwrap_or(face.uvs[0])
}
