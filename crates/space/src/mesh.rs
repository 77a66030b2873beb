//! Triangle meshes.

use glam::{Vec2, Vec3};

use crate::Bounds;

/// Triangles that share vertices. A face's front is the side from which its corners go
/// anticlockwise.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    /// Each vertex's place in the object's own coordinates.
    pub positions: Vec<Vec3>,
    /// Each vertex's normal, for Gouraud shading. Without them the mesh is shaded flat.
    pub normals: Vec<Vec3>,
    /// Each vertex's place in a texture, which repeats: (0, 0) is its top left corner and (1, 1)
    /// its bottom right. May be empty.
    pub uvs: Vec<Vec2>,
    /// Indices of vertices. A triangle with an index out of range is not drawn.
    pub triangles: Vec<[u32; 3]>,
}

impl Mesh {
    /// The box around the vertices, if there are any.
    pub fn bounds(&self) -> Option<Bounds> {
        Bounds::around(self.positions.iter().map(|position| position.as_dvec3()))
    }

    /// Adds a flat four-sided face with vertices of its own, and a whole texture on it. The
    /// corners go anticlockwise from the texture's bottom left.
    pub fn push_quad(&mut self, corners: [Vec3; 4]) {
        let first = self.positions.len() as u32;
        let normal = face_normal([corners[0], corners[1], corners[2]]).normalize_or_zero();
        self.positions.extend(corners);
        self.normals.extend([normal; 4]);
        self.uvs.extend([Vec2::Y, Vec2::ONE, Vec2::X, Vec2::ZERO]);
        self.triangles.extend([[first, first + 1, first + 2], [first, first + 2, first + 3]]);
    }

    /// A sheet of `columns` by `rows` cells, bent by a function that gives the position and the
    /// normal for each texture coordinate: a sphere, a torus or a hillside.
    pub fn surface(columns: u32, rows: u32, shape: impl Fn(Vec2) -> (Vec3, Vec3)) -> Self {
        let cells = Vec2::new(columns as f32, rows as f32);
        let uvs: Vec<Vec2> = (0..=rows)
            .flat_map(|row| (0..=columns).map(move |column| glam::uvec2(column, row)))
            .map(|vertex| vertex.as_vec2() / cells)
            .collect();
        let (positions, normals) = uvs.iter().map(|&uv| shape(uv)).unzip();
        let triangles = (0..rows)
            .flat_map(|row| (0..columns).map(move |column| row * (columns + 1) + column))
            .flat_map(|above| {
                let below = above + columns + 1;
                [[above, below, below + 1], [above, below + 1, above + 1]]
            })
            .collect();
        Self { positions, normals, uvs, triangles }
    }

    /// A copy with normals worked out from the faces. Where faces meet at more than `crease`
    /// radians their vertices are split, so that the edge stays sharp.
    #[must_use]
    pub fn smoothed(&self, crease: f32) -> Self {
        /// One of the copies that a vertex has been split into.
        struct Split {
            first_face: Vec3,
            previous: Option<u32>,
        }
        // The least crease bounds how many copies a vertex can have, and so the search for one.
        let least_cosine = libm::cosf(crease.max(0.05));
        let mut mesh = Self::default();
        let mut splits: Vec<Split> = Vec::new();
        let mut latest: Vec<Option<u32>> = vec![None; self.positions.len()];
        for &triangle in &self.triangles {
            let Some(normal) = gather(&self.positions, triangle).map(face_normal) else { continue };
            let Some(facing) = normal.try_normalize() else { continue };
            let triangle = triangle.map(|vertex| {
                let vertex = vertex as usize;
                let shared =
                    std::iter::successors(latest[vertex], |&copy| splits[copy as usize].previous)
                        .find(|&copy| splits[copy as usize].first_face.dot(facing) >= least_cosine);
                let copy = shared.unwrap_or_else(|| {
                    let copy = splits.len() as u32;
                    splits
                        .push(Split { first_face: facing, previous: latest[vertex].replace(copy) });
                    mesh.positions.push(self.positions[vertex]);
                    mesh.normals.push(Vec3::ZERO);
                    mesh.uvs.extend(self.uvs.get(vertex));
                    copy
                });
                mesh.normals[copy as usize] += normal;
                copy
            });
            mesh.triangles.push(triangle);
        }
        mesh.normals.iter_mut().for_each(|normal| *normal = normal.normalize_or_zero());
        mesh
    }
}

/// Out of a triangle's front, and twice as long as its area.
pub(crate) fn face_normal([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a)
}

/// What a list holds for each corner of a triangle, if it is long enough.
#[inline(always)]
pub(crate) fn gather<T: Copy>(list: &[T], [a, b, c]: [u32; 3]) -> Option<[T; 3]> {
    Some([*list.get(a as usize)?, *list.get(b as usize)?, *list.get(c as usize)?])
}

/// `array::map` for a triangle's corners. The standard one is often left as a call, which costs more
/// than a small triangle does.
#[inline(always)]
pub(crate) fn each<T: Copy, U>([a, b, c]: [T; 3], of: impl Fn(T) -> U) -> [U; 3] {
    [of(a), of(b), of(c)]
}
