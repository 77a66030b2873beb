//! MagicaVoxel's .vox: blocks of coloured cubes, with or without a palette and a scene graph.
//!
//! The format is described in the ephtracy/voxel-model repository. An animation gives its first
//! frame. Materials are not read.

use super::vox_scene::{MAX_NODES, Scene, place_models, too_many_nodes};
use crate::{Error, Result};

pub(super) const FORMAT: &str = "MagicaVoxel";

/// The most cubes in a file, counting each use of a model: one solid block of the largest size.
pub const MAX_VOXELS: usize = 1 << 24;

/// The most chunks in a file: every node, and a size and a list of cubes for each that is a model.
const MAX_CHUNKS: usize = 3 * MAX_NODES;

/// The most cells in the box around a scene. MagicaVoxel's own world, 2000x2000x1000, fits.
const MAX_VOLUME: i128 = 1 << 32;

/// All the cubes of a scene, each where the scene puts it. x is right, y is forward and z is up.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VoxelModel {
    /// Each cube's cell, from the scene's least corner, and its index in `colours`. Never empty.
    pub cubes: Vec<([u16; 3], u8)>,
    /// The file's palette, or MagicaVoxel's default, as red, green and blue.
    pub colours: [[u8; 3]; 256],
}

impl VoxelModel {
    /// Reads a .vox file's bytes.
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        let chunks = chunks(bytes)?;
        let listed = |ids: &[&[u8; 4]]| -> Vec<&Chunk> {
            chunks.iter().filter(|chunk| ids.contains(&chunk.id)).collect()
        };
        let (nodes, layers) = (listed(&[b"nTRN", b"nGRP", b"nSHP"]), listed(&[b"LAYR"]));
        if nodes.len() > MAX_NODES {
            return Err(too_many_nodes());
        }
        let data = dot_vox::load_bytes(bytes).map_err(|cause| Error::damaged(FORMAT, cause))?;
        // dot_vox passes over a chunk that it cannot read, which would renumber all that follow.
        for (what, in_file, read) in [
            ("models", listed(&[b"XYZI"]).len(), data.models.len()),
            ("scene nodes", nodes.len(), data.scenes.len()),
            ("layers", layers.len(), data.layers.len()),
        ] {
            if in_file != read {
                let cause = format!("only {read} of its {in_file} {what} can be read");
                return Err(Error::damaged(FORMAT, cause));
            }
        }

        let hidden = layers.iter().zip(&data.layers).filter(|(_, layer)| layer.hidden());
        let placed = place_models(&Scene {
            models: &data.models,
            nodes: nodes.iter().map(|chunk| chunk.number()).zip(&data.scenes).collect(),
            hidden_layers: hidden.map(|(chunk, _)| chunk.number()).collect(),
        })?;
        let count: usize = placed.iter().map(|(model, _)| model.voxels.len()).sum();
        if count > MAX_VOXELS {
            let (found, limit) = (format!("a scene of {count} voxels"), MAX_VOXELS.to_string());
            return Err(Error::TooLarge { found, limit });
        }
        let cubes = || {
            placed.iter().flat_map(|(model, at)| {
                model.voxels.iter().map(move |voxel| (at.cell(model, voxel), voxel.i))
            })
        };
        let least = least_corner(cubes().map(|(cell, _)| cell))?;
        let from_least = |[x, y, z]: [i64; 3]| {
            [(x - least[0]) as u16, (y - least[1]) as u16, (z - least[2]) as u16]
        };
        Ok(Self {
            cubes: cubes().map(|(cell, colour)| (from_least(cell), colour)).collect(),
            colours: std::array::from_fn(|index| {
                data.palette.get(index).map_or([0; 3], |colour| [colour.r, colour.g, colour.b])
            }),
        })
    }
}

/// The least corner of the box around some cells, if there are any and the box is within limits.
fn least_corner(cells: impl Iterator<Item = [i64; 3]>) -> Result<[i64; 3]> {
    let (mut least, mut most) = ([i64::MAX; 3], [i64::MIN; 3]);
    cells.for_each(|cell| {
        for axis in 0..3 {
            least[axis] = least[axis].min(cell[axis]);
            most[axis] = most[axis].max(cell[axis]);
        }
    });
    if least > most {
        return Err(Error::Empty { format: FORMAT, lacks: "visible voxels" });
    }
    let [x, y, z] = [0, 1, 2].map(|axis| i128::from(most[axis] - least[axis] + 1));
    if x.max(y).max(z) > u16::MAX.into() || x * y * z > MAX_VOLUME {
        return Err(Error::TooLarge {
            found: format!("a scene of {x}x{y}x{z} cells"),
            limit: format!("{} a side and {MAX_VOLUME} in all", u16::MAX),
        });
    }
    Ok(least)
}

struct Chunk<'a> {
    id: &'a [u8; 4],
    content: &'a [u8],
    children: &'a [u8],
}

impl<'a> Chunk<'a> {
    /// Takes a chunk off the front of `bytes`.
    fn take(bytes: &mut &'a [u8]) -> Option<Self> {
        let (id, rest) = bytes.split_first_chunk()?;
        let (content_len, rest) = rest.split_first_chunk()?;
        let (children_len, rest) = rest.split_first_chunk()?;
        let (content, rest) = rest.split_at_checked(u32::from_le_bytes(*content_len) as usize)?;
        let (children, rest) = rest.split_at_checked(u32::from_le_bytes(*children_len) as usize)?;
        *bytes = rest;
        Some(Self { id, content, children })
    }

    /// The number by which other chunks refer to a node or a layer. dot_vox does not keep it.
    fn number(&self) -> u32 {
        self.content.first_chunk().map_or(0, |&number| u32::from_le_bytes(number))
    }
}

/// The chunks inside MAIN, once it is clear that they are whole and hold no chunks of their own.
fn chunks(bytes: &[u8]) -> Result<Vec<Chunk<'_>>> {
    let Some((b"VOX ", after_tag)) = bytes.split_first_chunk() else {
        return Err(Error::Unrecognised { expected: "a MagicaVoxel .vox file" });
    };
    let main = after_tag.get(4..).and_then(|mut after_version| Chunk::take(&mut after_version));
    let main = main.ok_or(Error::Truncated { format: FORMAT, part: "MAIN chunk" })?;
    let mut rest = main.children;
    let mut chunks = Vec::new();
    while !rest.is_empty() {
        if chunks.len() == MAX_CHUNKS {
            let limit = format!("{MAX_CHUNKS} chunks");
            return Err(Error::TooLarge { found: "this file".into(), limit });
        }
        let offset = 20 + main.content.len() + main.children.len() - rest.len();
        let chunk = Chunk::take(&mut rest).filter(|chunk| chunk.children.is_empty());
        let cause = || format!("the chunk at byte {offset} has a wrong length");
        chunks.push(chunk.ok_or_else(|| Error::damaged(FORMAT, cause()))?);
    }
    Ok(chunks)
}
