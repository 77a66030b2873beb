//! The scene graph of a .vox file: which models are shown, and where.

use std::collections::{HashMap, HashSet};

use dot_vox::{Dict, Frame, Model, SceneNode, Voxel};

use super::vox::FORMAT;
use crate::{Error, Result};

/// How deeply nodes may nest. A loop in the graph also ends here.
const MAX_DEPTH: usize = 256;

/// The most nodes, counting each use of one.
pub(super) const MAX_NODES: usize = 1_000_000;

pub(super) struct Scene<'a> {
    pub models: &'a [Model],
    pub nodes: HashMap<u32, &'a SceneNode>,
    pub hidden_layers: HashSet<u32>,
}

/// A turn by right angles, which may mirror, and then a move by whole cells.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    /// For each axis of the result, the axis that it is taken from and its sign.
    rows: [(usize, i64); 3],
    shift: [i64; 3],
}

impl Placement {
    const IDENTITY: Self = Self { rows: [(0, 1), (1, 1), (2, 1)], shift: [0; 3] };

    /// `None` if the frame's turn is not one that the format has.
    fn of(frame: &Frame) -> Option<Self> {
        let shift = frame.position().map_or([0; 3], |at| [at.x, at.y, at.z].map(i64::from));
        // Read here because `Frame::orientation` panics on a wrong value.
        let Some(turn) = frame.attributes.get("_r") else {
            return Some(Self { shift, ..Self::IDENTITY });
        };
        let bits = usize::from(turn.parse::<u8>().ok()?);
        let (first, second) = (bits & 3, bits >> 2 & 3);
        let row = |axis, sign_bit: u32| (axis, if bits >> sign_bit & 1 == 0 { 1 } else { -1 });
        (first < 3 && second < 3 && first != second).then(|| Self {
            rows: [row(first, 4), row(second, 5), row(3 - first - second, 6)],
            shift,
        })
    }

    /// The placement of something that `inner` places within this one.
    fn around(&self, inner: &Self) -> Self {
        let rows = self.rows.map(|(axis, sign)| (inner.rows[axis].0, inner.rows[axis].1 * sign));
        let shift = std::array::from_fn(|row| {
            let (axis, sign) = self.rows[row];
            inner.shift[axis] * sign + self.shift[row]
        });
        Self { rows, shift }
    }

    /// Where a voxel goes. A model turns about the corner of the cell at half its size.
    #[inline]
    pub fn cell(&self, model: &Model, voxel: &Voxel) -> [i64; 3] {
        let from_pivot = |at: u8, size: u32| i64::from(at) - i64::from(size / 2);
        let size = model.size;
        let local =
            [from_pivot(voxel.x, size.x), from_pivot(voxel.y, size.y), from_pivot(voxel.z, size.z)];
        let along = |row: usize| {
            let (axis, sign) = self.rows[row];
            // The cell from n to n + 1 is mirrored to the one from -n - 1 to -n.
            self.shift[row] + if sign < 0 { -local[axis] - 1 } else { local[axis] }
        };
        [along(0), along(1), along(2)]
    }
}

/// Every use of a model that is not hidden. With no graph, the models are an animation's frames.
pub(super) fn place_models<'a>(scene: &Scene<'a>) -> Result<Vec<(&'a Model, Placement)>> {
    if scene.nodes.is_empty() {
        return Ok(scene.models.iter().take(1).map(|model| (model, Placement::IDENTITY)).collect());
    }
    let mut placed = Vec::new();
    let mut waiting = vec![(0, Placement::IDENTITY, 0)];
    let mut uses = 1;
    while let Some((id, at, depth)) = waiting.pop() {
        let damaged = |fault: &str| Error::damaged(FORMAT, format!("scene node {id} {fault}"));
        if depth > MAX_DEPTH {
            return Err(damaged(&format!("is inside itself, or more than {MAX_DEPTH} others")));
        }
        let mut count = |more: usize| {
            uses += more;
            if uses > MAX_NODES { Err(too_many_nodes()) } else { Ok(()) }
        };
        match scene.nodes.get(&id).ok_or_else(|| damaged("is used but missing"))? {
            SceneNode::Transform { attributes, layer_id, .. }
                if is_hidden(attributes) || scene.hidden_layers.contains(layer_id) => {}
            SceneNode::Transform { frames, child, .. } => {
                let inner = frames.first().map_or(Some(Placement::IDENTITY), Placement::of);
                let inner = inner.ok_or_else(|| damaged("has an impossible rotation"))?;
                count(1)?;
                waiting.push((*child, at.around(&inner), depth + 1));
            }
            SceneNode::Group { children, .. } => {
                count(children.len())?;
                waiting.extend(children.iter().map(|&child| (child, at, depth + 1)));
            }
            SceneNode::Shape { models, .. } => {
                if let Some(first_frame) = models.first() {
                    let model = scene.models.get(first_frame.model_id as usize);
                    placed.push((model.ok_or_else(|| damaged("shows a missing model"))?, at));
                }
            }
        }
    }
    Ok(placed)
}

pub(super) fn too_many_nodes() -> Error {
    Error::TooLarge { found: "this scene graph".into(), limit: format!("{MAX_NODES} nodes") }
}

fn is_hidden(attributes: &Dict) -> bool {
    attributes.get("_hidden").is_some_and(|hidden| hidden == "1")
}
