//! Subdivision: a new vertex on every edge, and four triangles for each one.
//!
//! The butterfly rules are those of Zorin, Schröder and Sweldens (1996). Each end of an edge makes
//! an estimate of the new vertex from its own ring of neighbours. Those of two regular vertices
//! average to the eight-point butterfly; an irregular vertex or a boundary overrules a regular one.

use std::f32::consts::{PI, TAU};

use glam::Vec3;

use super::topology::{Ring, Topology, next};
use super::{Face, Surface};

/// Where the new vertices go.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scheme {
    /// Half way along each edge.
    Linear,
    /// On a smooth surface through the old vertices.
    Butterfly,
}

/// Which estimate wins, weakest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rule {
    Midpoint,
    Regular,
    Irregular,
}

pub(crate) fn subdivide(surface: &Surface, scheme: Scheme) -> Surface {
    let topology = Topology::of(surface);
    let mut positions = surface.positions.clone();
    let mut middles: Vec<u32> = Vec::with_capacity(3 * surface.faces.len());
    for corner in 0..3 * surface.faces.len() {
        let made = topology.twin(corner).and_then(|twin| middles.get(twin).copied());
        middles.push(made.unwrap_or_else(|| {
            let [from, to] = [corner, next(corner)].map(|end| topology.vertex(end) as usize);
            positions.push(positions[from].midpoint(positions[to]));
            positions.len() as u32 - 1
        }));
    }
    if scheme == Scheme::Butterfly {
        round(surface, &topology, &middles, &mut positions);
    }
    let quarters = surface.faces.iter().zip(middles.chunks_exact(3)).flat_map(|(face, middle)| {
        let [a, b, c] = [0, 1, 2].map(|at| (face.corners[at], face.uvs[at]));
        let [ab, bc, ca] =
            [0, 1, 2].map(|at| (middle[at], face.uvs[at].midpoint(face.uvs[(at + 1) % 3])));
        [[a, ab, ca], [ab, b, bc], [ca, bc, c], [ab, bc, ca]].map(|quarter| Face {
            corners: quarter.map(|corner| corner.0),
            uvs: quarter.map(|corner| corner.1),
            material: face.material,
        })
    });
    Surface { positions, faces: quarters.collect() }
}

/// Moves the new vertices from the middles of their edges to where the butterfly puts them.
fn round(surface: &Surface, topology: &Topology<'_>, middles: &[u32], positions: &mut [Vec3]) {
    let mut rules = vec![Rule::Midpoint; positions.len()];
    let mut offer = |edge: usize, rule: Rule, estimate: Vec3| {
        let vertex = middles[edge] as usize;
        if rule > rules[vertex] {
            (rules[vertex], positions[vertex]) = (rule, estimate);
        } else if rule == rules[vertex] {
            positions[vertex] = positions[vertex].midpoint(estimate);
        }
    };
    let (mut ring, mut arms) = (Ring::default(), Vec::new());
    for (vertex, &centre) in (0..).zip(&surface.positions) {
        topology.ring(vertex, &mut ring);
        arms.clear();
        arms.extend(ring.neighbours.iter().map(|&at| surface.positions[at as usize] - centre));
        let count = ring.spokes.len();
        if ring.is_open() {
            // Halves of the four-point rule (-1, 9, 9, -1) / 16, which sees only the boundary.
            let rim = |near: Vec3, far: Vec3| centre + (3.0 * near - far) / 8.0;
            offer(ring.spokes[0], Rule::Irregular, rim(arms[0], arms[count]));
            offer(next(next(ring.spokes[count - 1])), Rule::Irregular, rim(arms[count], arms[0]));
            for spoke in 1..count {
                offer(ring.spokes[spoke], Rule::Irregular, centre + from_boundary(&arms, spoke));
            }
        } else if count == 6 {
            for (spoke, &edge) in ring.spokes.iter().enumerate() {
                let arm = |turn: usize| arms[(spoke + turn) % 6];
                let bulge = (arm(1) + arm(5) - arm(2) - arm(4)) / 8.0;
                offer(edge, Rule::Regular, centre + arm(0) / 2.0 + bulge);
            }
        } else {
            let weights = irregular_weights(count);
            for (spoke, &edge) in ring.spokes.iter().enumerate() {
                let around = arms.iter().cycle().skip(spoke);
                let step: Vec3 = around.zip(&weights).map(|(arm, weight)| arm * weight).sum();
                offer(edge, Rule::Irregular, centre + step);
            }
        }
    }
}

/// The weight of each neighbour of an inner vertex, going round from the edge that is split.
fn irregular_weights(count: usize) -> Vec<f32> {
    match count {
        3 => vec![5.0 / 12.0, -1.0 / 12.0, -1.0 / 12.0],
        4 => vec![3.0 / 8.0, 0.0, -1.0 / 8.0, 0.0],
        _ => (0..count)
            .map(|turn| TAU * turn as f32 / count as f32)
            .map(|angle| (0.25 + libm::cosf(angle) + libm::cosf(2.0 * angle) / 2.0) / count as f32)
            .collect(),
    }
}

/// The step along an inner spoke of a boundary vertex. As for an inner vertex, the fan's slope is
/// halved and its curvature quartered; here the fan spans half a turn.
fn from_boundary(arms: &[Vec3], spoke: usize) -> Vec3 {
    let faces = arms.len() - 1;
    let angle = |arm: usize| PI * arm as f32 / faces as f32;
    let along_boundary = |arm: usize| (arms[0] - arms[faces]) / 2.0 * libm::cosf(angle(arm));
    let wave = |order: f32, arm| libm::sinf(order * angle(spoke)) * libm::sinf(order * angle(arm));
    let across = (1..faces).map(|arm| {
        (arms[arm] - along_boundary(arm)) * (wave(1.0, arm) + wave(2.0, arm) / 2.0) / faces as f32
    });
    along_boundary(spoke) / 2.0 + across.sum::<Vec3>()
}
