//! Modifiers that move vertices and keep the triangles: blur and transformation maps.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Surface;
use super::topology::{Ring, Topology};
use crate::model::{Projection, Transform};
use crate::texture::Image;

/// Draws each vertex towards the mean of its neighbours. A boundary is blurred along itself, so
/// that a sheet does not shrink away from its edges.
pub(crate) fn blur(surface: &mut Surface, passes: u32, amount: f32) {
    let topology = Topology::of(surface);
    let mut ring = Ring::default();
    let neighbours: Vec<Vec<u32>> = (0..surface.positions.len() as u32)
        .map(|vertex| {
            topology.ring(vertex, &mut ring);
            match ring.neighbours[..] {
                [] => vec![vertex],
                [first, .., last] if ring.is_open() => vec![first, last],
                _ => ring.neighbours.clone(),
            }
        })
        .collect();
    for _ in 0..passes {
        let old = &surface.positions;
        let moved = old.iter().zip(&neighbours).map(|(position, around)| {
            let sum: Vec3 = around.iter().map(|&vertex| old[vertex as usize]).sum();
            position.lerp(sum / around.len() as f32, amount)
        });
        surface.positions = moved.collect();
    }
}

/// A transform that a texture weights.
pub(crate) struct Map<'a> {
    pub image: &'a Image,
    pub projection: Projection,
    pub transform: Transform,
    pub inflate: f32,
}

impl Map<'_> {
    /// Applies the map to the pieces of one object.
    pub fn apply(&self, pieces: &mut [Surface]) {
        let everywhere = || pieces.iter().flat_map(|piece| piece.positions.iter().copied());
        let low = everywhere().fold(Vec3::MAX, Vec3::min);
        let size = (everywhere().fold(Vec3::MIN, Vec3::max) - low).max(Vec3::splat(1e-9));
        for piece in pieces {
            let (uvs, normals) = vertex_uvs_and_normals(piece);
            for ((position, uv), normal) in piece.positions.iter_mut().zip(uvs).zip(normals) {
                let share = (*position - low) / size;
                let weight = self.weight(match self.projection {
                    Projection::Surface => uv,
                    Projection::Top => share.xy(),
                    Projection::Front => share.xz(),
                    Projection::Side => share.yz(),
                });
                let weighted = Transform {
                    position: self.transform.position * weight,
                    rotation: self.transform.rotation * weight,
                    scale: Vec3::ONE.lerp(self.transform.scale, weight),
                };
                let inflated = *position + normal.normalize_or_zero() * self.inflate * weight;
                *position = weighted.matrix().transform_point3(inflated);
            }
        }
    }

    /// Held inside the outermost texels, so that the two ends of a ramp do not blend.
    fn weight(&self, uv: Vec2) -> f32 {
        let margin = Vec2::splat(0.5 / Image::SIDE as f32);
        self.image.sample(uv.clamp(margin, 1.0 - margin))
    }
}

/// One texture place and one normal for each vertex, so that seams stay shut. Where faces disagree
/// the most upright wins, so the rim of a tube goes with its wall and not with its lid.
fn vertex_uvs_and_normals(surface: &Surface) -> (Vec<Vec2>, Vec<Vec3>) {
    let count = surface.positions.len();
    let (mut uvs, mut normals) = (vec![Vec2::ZERO; count], vec![Vec3::ZERO; count]);
    let mut slopes = vec![f32::MAX; count];
    for (face, smooth) in surface.faces.iter().zip(surface.normals(180.0)) {
        let [a, b, c] = surface.triangle(face);
        let slope = (b - a).cross(c - a).normalize_or(Vec3::Z).z.abs();
        for (corner, vertex) in face.corners.map(|vertex| vertex as usize).into_iter().enumerate() {
            normals[vertex] = smooth[corner];
            if slope < slopes[vertex] - 0.1 {
                (slopes[vertex], uvs[vertex]) = (slope, face.uvs[corner]);
            }
        }
    }
    (uvs, normals)
}
