//! Surfaces, and the generators and modifiers that make them.

mod boolean;
mod deform;
mod loft;
mod primitives;
mod subdivide;
mod topology;

use glam::{Affine3A, Vec2, Vec3};

pub(crate) use boolean::{Operand, Operation, Refusal, boolean};
pub(crate) use deform::{Map, blur};
pub(crate) use primitives::{generate, generated_triangles};
pub(crate) use subdivide::{Scheme, subdivide};
use topology::Topology;

/// Triangles that share their vertices, even across a seam in the texture.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Surface {
    /// Where each vertex is.
    pub positions: Vec<Vec3>,
    /// The triangles.
    pub faces: Vec<Face>,
}

/// One triangle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Face {
    /// Its vertices, anticlockwise from outside.
    pub corners: [u32; 3],
    /// Where each corner is in a texture. (0, 0) is the bottom left.
    pub uvs: [Vec2; 3],
    /// Its index in [`crate::Scene::materials`], if it has one.
    pub material: Option<u8>,
}

impl Face {
    fn flip(&mut self) {
        self.corners.swap(1, 2);
        self.uvs.swap(1, 2);
    }
}

impl Surface {
    /// Whether every edge has a face on both sides.
    pub fn is_closed(&self) -> bool {
        let topology = Topology::of(self);
        (0..3 * self.faces.len()).all(|corner| topology.twin(corner).is_some())
    }

    /// The volume inside a closed surface.
    pub fn volume(&self) -> f64 {
        let cone = |face: &Face| {
            let [a, b, c] = self.triangle(face).map(|corner| corner.as_dvec3());
            a.dot(b.cross(c)) / 6.0
        };
        self.faces.iter().map(cone).sum()
    }

    /// Where a face's corners are.
    #[inline]
    pub fn triangle(&self, face: &Face) -> [Vec3; 3] {
        face.corners.map(|vertex| self.positions[vertex as usize])
    }

    /// A unit normal for each corner of each face, blended from the faces around it that lie
    /// within `crease` degrees of its own.
    pub fn normals(&self, crease: f32) -> Vec<[Vec3; 3]> {
        let topology = Topology::of(self);
        // The slack keeps faces that meet at exactly the crease angle from falling either way.
        let least = libm::cosf(crease.to_radians()) - 1e-4;
        let (mut facing, mut angles) = (Vec::new(), Vec::new());
        for face in &self.faces {
            let [a, b, c] = self.triangle(face);
            let sides = [b - a, c - b, a - c].map(Vec3::normalize_or_zero);
            facing.push(sides[0].cross(sides[1]).normalize_or_zero());
            angles.extend(
                [0, 1, 2].map(|at| libm::acosf(-sides[at].dot(sides[(at + 2) % 3]) * 0.9999)),
            );
        }
        let normal = |own: Vec3, vertex: u32| {
            let around = topology.corners_at(vertex).map(|at| (facing[at / 3], angles[at]));
            let smooth = around.filter(|(other, _)| other.dot(own) >= least);
            smooth.map(|(other, angle)| other * angle).sum::<Vec3>().normalize_or(Vec3::Z)
        };
        let faces = self.faces.iter().zip(&facing);
        faces.map(|(face, &own)| face.corners.map(|vertex| normal(own, vertex))).collect()
    }

    /// Moves every vertex. A mirror image is turned right side out.
    pub(crate) fn transform(&mut self, matrix: &Affine3A) {
        self.positions.iter_mut().for_each(|at| *at = matrix.transform_point3(*at));
        if matrix.matrix3.determinant() < 0.0 {
            self.flip();
        }
    }

    fn flip(&mut self) {
        self.faces.iter_mut().for_each(Face::flip);
    }

    /// Adds a triangle, unless two of its corners are one vertex.
    fn push(&mut self, [a, b, c]: [(u32, Vec2); 3]) {
        if a.0 != b.0 && b.0 != c.0 && c.0 != a.0 {
            self.faces.push(Face {
                corners: [a.0, b.0, c.0],
                uvs: [a.1, b.1, c.1],
                material: None,
            });
        }
    }

    /// Adds `columns` by `rows` squares, given the vertex and texture place of each lattice point.
    /// Seen from outside, columns run to the right and rows upwards.
    fn push_sheet(&mut self, columns: u32, rows: u32, at: impl Fn(u32, u32) -> (u32, Vec2)) {
        for (x, y) in lattice(columns, rows) {
            let [a, b, c, d] = [at(x, y), at(x + 1, y), at(x + 1, y + 1), at(x, y + 1)];
            self.push([a, b, c]);
            self.push([a, c, d]);
        }
    }
}

/// Every (column, row), row by row.
fn lattice(columns: u32, rows: u32) -> impl Iterator<Item = (u32, u32)> {
    (0..rows).flat_map(move |row| (0..columns).map(move |column| (column, row)))
}
