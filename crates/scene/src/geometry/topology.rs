//! Which faces meet at each vertex and each edge.
//!
//! Corner `3 * face + n` also stands for the edge that leaves it, going anticlockwise.

use super::{Face, Surface};

pub(super) struct Topology<'a> {
    faces: &'a [Face],
    /// Where each vertex's run of `corners` begins, and where the last ends.
    starts: Vec<u32>,
    corners: Vec<u32>,
}

/// The neighbours of a vertex, in anticlockwise order.
#[derive(Default)]
pub(super) struct Ring {
    pub neighbours: Vec<u32>,
    /// The edge to each neighbour. On a boundary the last neighbour has none that leads to it.
    pub spokes: Vec<usize>,
}

impl Ring {
    /// Whether the vertex is on a boundary, which then runs through its first and last neighbours.
    pub fn is_open(&self) -> bool {
        self.neighbours.len() > self.spokes.len()
    }
}

/// The next corner of the same face.
pub(super) fn next(corner: usize) -> usize {
    if corner % 3 == 2 { corner - 2 } else { corner + 1 }
}

impl<'a> Topology<'a> {
    pub fn of(surface: &'a Surface) -> Self {
        let vertices = || surface.faces.iter().flat_map(|face| face.corners);
        let mut starts = vec![0; surface.positions.len() + 1];
        vertices().for_each(|vertex| starts[vertex as usize + 1] += 1);
        (1..starts.len()).for_each(|vertex| starts[vertex] += starts[vertex - 1]);
        let mut free = starts.clone();
        let mut corners = vec![0; 3 * surface.faces.len()];
        for (corner, vertex) in (0..).zip(vertices()) {
            corners[free[vertex as usize] as usize] = corner;
            free[vertex as usize] += 1;
        }
        Self { faces: &surface.faces, starts, corners }
    }

    pub fn vertex(&self, corner: usize) -> u32 {
        self.faces[corner / 3].corners[corner % 3]
    }

    pub fn corners_at(&self, vertex: u32) -> impl ExactSizeIterator<Item = usize> {
        let [start, end] = [vertex, vertex + 1].map(|at| self.starts[at as usize] as usize);
        self.corners[start..end].iter().map(|&corner| corner as usize)
    }

    /// The same edge, as the face on its other side runs along it.
    pub fn twin(&self, corner: usize) -> Option<usize> {
        let (from, to) = (self.vertex(corner), self.vertex(next(corner)));
        self.corners_at(to).find(|&other| self.vertex(next(other)) == from)
    }

    /// Fills `ring` with the neighbours of `vertex`.
    pub fn ring(&self, vertex: u32, ring: &mut Ring) {
        ring.neighbours.clear();
        ring.spokes.clear();
        let boundary = self.corners_at(vertex).find(|&corner| self.twin(corner).is_none());
        let Some(first) = boundary.or_else(|| self.corners_at(vertex).next()) else { return };
        let mut spoke = first;
        for _ in self.corners_at(vertex) {
            ring.spokes.push(spoke);
            ring.neighbours.push(self.vertex(next(spoke)));
            let inward = next(next(spoke));
            match self.twin(inward) {
                None => return ring.neighbours.push(self.vertex(inward)),
                Some(outward) if outward == first => return,
                Some(outward) => spoke = outward,
            }
        }
    }
}
