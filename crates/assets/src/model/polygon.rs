//! Cutting a face with any number of corners into triangles.

use earcut::Earcut;
use earcut::utils3d::project3d_to_2d;

/// Memory that is kept from one face to the next.
#[derive(Default)]
pub(super) struct Cutter {
    earcut: Earcut<f64>,
    corners: Vec<[f64; 3]>,
    flat: Vec<[f64; 2]>,
    ears: Vec<u32>,
}

impl Cutter {
    /// Adds the triangles of a face, which may be concave, all turning the way that it does.
    pub fn cut(&mut self, face: &[u32], positions: &[[f64; 3]], triangles: &mut Vec<[u32; 3]>) {
        if face.len() == 3 || !self.flatten(face, positions) || self.is_convex() {
            triangles.extend(face[1..].windows(2).map(|edge| [face[0], edge[0], edge[1]]));
            return;
        }
        self.earcut.earcut_slice(&self.flat, &[], &mut self.ears);
        triangles.extend(self.ears.as_chunks().0.iter().map(|ear: &[u32; 3]| {
            let [a, b, c] = ear.map(|corner| corner as usize);
            let corners = if self.turn(a, b, c) < 0.0 { [a, c, b] } else { [a, b, c] };
            corners.map(|corner| face[corner])
        }));
    }

    /// Lays the face on its plane, anticlockwise. False if it has no area.
    fn flatten(&mut self, face: &[u32], positions: &[[f64; 3]]) -> bool {
        // Measured from one corner, so that a small face far from the origin keeps its shape.
        let [x0, y0, z0] = positions[face[0] as usize];
        self.corners.clear();
        self.corners.extend(face.iter().map(|&corner| {
            let [x, y, z] = positions[corner as usize];
            [x - x0, y - y0, z - z0]
        }));
        project3d_to_2d(&self.corners, face.len(), &mut self.flat)
    }

    fn is_convex(&self) -> bool {
        let count = self.flat.len();
        (0..count)
            .all(|corner| self.turn(corner, (corner + 1) % count, (corner + 2) % count) >= 0.0)
    }

    /// Positive if the way through three corners bends to the left.
    fn turn(&self, a: usize, b: usize, c: usize) -> f64 {
        let (a, b, c) = (self.flat[a], self.flat[b], self.flat[c]);
        (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
    }
}
