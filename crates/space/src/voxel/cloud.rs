//! How points are stored: sorted into bricks, so that neighbours in space are neighbours in memory.

use std::ops::Range;

use glam::{U8Vec3, U16Vec3};

use crate::Bounds;
use crate::frame::LANES;

/// The most points in a brick. Fewer would cull more closely, and cost more to place.
const BRICK_POINTS: usize = 4096;

/// A brick's side is at most 256 cells, so that a point's place in it is three bytes.
const BRICK_SIDE_BITS: u32 = 8;

/// A prime, so that steps of it visit every point of a brick once. Neighbours often share a pixel,
/// and drawn one after the other each would wait for the last one's store.
const SCRAMBLE: usize = 2_654_435_761;

/// A coloured point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Voxel {
    /// Its place in the object's coordinates: the centre of the unit cube that it stands for.
    pub cell: U16Vec3,
    /// A palette index.
    pub colour: u8,
}

/// A point in a brick: from the low byte up, its colour and its x, y and z from the brick's corner.
pub(super) type Packed = u32;

#[derive(Clone, Debug)]
pub(super) struct Brick {
    pub corner: U16Vec3,
    /// From the corner to the last cell.
    pub reach: U8Vec3,
    /// Its share of the cloud's points. The last batch is filled up with repeats.
    pub batches: Range<usize>,
    count: usize,
}

/// An object made of coloured points, ready to draw.
#[derive(Clone, Debug, Default)]
pub struct Cloud {
    pub(super) bricks: Vec<Brick>,
    pub(super) batches: Vec<[Packed; LANES]>,
}

impl Cloud {
    /// Packs points given in any order. The time taken is proportional to their number.
    pub fn new(voxels: &[Voxel]) -> Self {
        let sorted = Octree::sort(voxels);
        let mut cloud = Self::default();
        cloud.push_node(&sorted, 0, sorted.levels);
        cloud
    }

    /// How many points there are.
    pub fn len(&self) -> usize {
        self.bricks.iter().map(|brick| brick.count).sum()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.bricks.is_empty()
    }

    /// The box around the points' cubes, if there are any.
    pub fn bounds(&self) -> Option<Bounds> {
        Bounds::around(self.bricks.iter().flat_map(|brick| {
            let corner = brick.corner.as_dvec3();
            [corner - 0.5, corner + brick.reach.as_dvec3() + 0.5]
        }))
    }

    /// The points, in the order in which they are drawn.
    pub fn voxels(&self) -> impl Iterator<Item = Voxel> {
        self.bricks.iter().flat_map(|brick| {
            self.batches[brick.batches.clone()].as_flattened()[..brick.count].iter().map(|point| {
                let [colour, x, y, z] = point.to_le_bytes();
                Voxel { cell: brick.corner + U8Vec3::new(x, y, z).as_u16vec3(), colour }
            })
        })
    }

    /// Makes bricks of the node that starts at leaf `first` and is `height` levels above the leaves.
    fn push_node(&mut self, tree: &Octree, first: usize, height: u32) {
        let leaves = 1 << (3 * height);
        let voxels = &tree.voxels[tree.starts[first]..tree.starts[first + leaves]];
        let small = voxels.len() <= BRICK_POINTS && tree.leaf_bits + height <= BRICK_SIDE_BITS;
        if small || height == 0 || voxels.is_empty() {
            voxels.chunks(BRICK_POINTS).for_each(|voxels| self.push_brick(voxels));
        } else {
            (0..8).for_each(|child| self.push_node(tree, first + child * leaves / 8, height - 1));
        }
    }

    fn push_brick(&mut self, voxels: &[Voxel]) {
        let (corner, last) = extent(voxels);
        let first = self.batches.len();
        let batches = voxels.len().div_ceil(LANES);
        self.batches.resize(first + batches, [0; LANES]);
        let mut index = 0;
        let stride = SCRAMBLE % voxels.len();
        for point in self.batches[first..].as_flattened_mut() {
            let Voxel { cell, colour } = voxels[index];
            let [x, y, z] = (cell - corner).as_u8vec3().to_array();
            *point = Packed::from_le_bytes([colour, x, y, z]);
            index += stride;
            index -= if index >= voxels.len() { voxels.len() } else { 0 };
        }
        let (reach, count) = ((last - corner).as_u8vec3(), voxels.len());
        self.bricks.push(Brick { corner, reach, batches: first..first + batches, count });
    }
}

/// The least and the greatest coordinates.
pub(super) fn extent(voxels: &[Voxel]) -> (U16Vec3, U16Vec3) {
    let first = voxels.first().map_or(U16Vec3::ZERO, |voxel| voxel.cell);
    voxels
        .iter()
        .fold((first, first), |(min, max), voxel| (min.min(voxel.cell), max.max(voxel.cell)))
}

/// Points sorted by the leaf of a full octree that they are in, so that any node's are a slice.
struct Octree {
    voxels: Vec<Voxel>,
    /// Where each leaf's points start, and where the last one's end.
    starts: Vec<usize>,
    levels: u32,
    /// A leaf's side is 2 to this power.
    leaf_bits: u32,
}

impl Octree {
    fn sort(voxels: &[Voxel]) -> Self {
        let (corner, last) = extent(voxels);
        let side_bits = u16::BITS - (last - corner).max_element().leading_zeros();
        // Most clouds are surfaces, where each level down has a quarter of the points.
        let for_count = (16 * voxels.len() / BRICK_POINTS).max(1).ilog(4).min(6);
        let levels = for_count.clamp(side_bits.saturating_sub(BRICK_SIDE_BITS), side_bits);
        let leaf_bits = side_bits - levels;

        let spread: Vec<usize> = (0..1 << levels)
            .map(|index: usize| (0..levels).map(|bit| (index >> bit & 1) << (3 * bit)).sum())
            .collect();
        let leaf = |voxel: &Voxel| {
            let along =
                |axis: usize| spread[usize::from(voxel.cell[axis] - corner[axis]) >> leaf_bits];
            along(0) | along(1) << 1 | along(2) << 2
        };

        // A counting sort: find where each leaf ends, then fill it backwards to its start.
        let mut starts = vec![0; (1 << (3 * levels)) + 1];
        voxels.iter().for_each(|voxel| starts[leaf(voxel)] += 1);
        (1..starts.len()).for_each(|index| starts[index] += starts[index - 1]);
        let mut sorted = vec![Voxel::default(); voxels.len()];
        for voxel in voxels {
            let start = &mut starts[leaf(voxel)];
            *start -= 1;
            sorted[*start] = *voxel;
        }
        Self { voxels: sorted, starts, levels, leaf_bits }
    }
}
