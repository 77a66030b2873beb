//! Making the points of a surface, from a mesh or from a solid block of cubes.

use glam::{DVec2, DVec3, IVec3, U16Vec3, Vec2, Vec3};

use super::cloud::{Voxel, extent};
use crate::Mesh;
use crate::mesh::{face_normal, gather};
use crate::raster::{Snapped, scan};

/// The most cells along a side that [`sample`] will use.
pub const MAX_SAMPLED_SIDE: u16 = 1024;

/// A place on a mesh, for [`sample`]'s caller to colour.
#[derive(Clone, Copy, Debug)]
pub struct MeshPoint {
    /// Where it is, in the mesh's coordinates.
    pub position: Vec3,
    /// The unit normal there.
    pub normal: Vec3,
    /// The texture coordinates there, or zero.
    pub uv: Vec2,
}

/// Turns a mesh's surface into points, with `side` cells along its longest side. A closed mesh
/// gives a shell that no ray can pass through.
pub fn sample(mesh: &Mesh, side: u16, mut colour: impl FnMut(MeshPoint) -> u8) -> Vec<Voxel> {
    let Some(bounds) = mesh.bounds() else { return Vec::new() };
    let side = side.clamp(2, MAX_SAMPLED_SIDE);
    let scale = f64::from(side - 1) / (bounds.max - bounds.min).max_element();
    let mut taken = Occupancy::new(U16Vec3::ZERO, U16Vec3::splat(side - 1));
    let mut voxels = Vec::new();
    for &triangle in &mesh.triangles {
        let Some(positions) = gather(&mesh.positions, triangle) else { continue };
        let normals = gather(&mesh.normals, triangle).unwrap_or([face_normal(positions); 3]);
        let uvs = gather(&mesh.uvs, triangle).unwrap_or_default();
        let corners = positions.map(|position| (position.as_dvec3() - bounds.min) * scale);
        for axis in 0..3 {
            pierce(corners, axis, side, |cell, [a, b, c]| {
                if taken.insert(cell) {
                    let colour = colour(MeshPoint {
                        position: positions[0] * a + positions[1] * b + positions[2] * c,
                        normal: (normals[0] * a + normals[1] * b + normals[2] * c)
                            .normalize_or_zero(),
                        uv: uvs[0] * a + uvs[1] * b + uvs[2] * c,
                    });
                    voxels.push(Voxel { cell, colour });
                }
            });
        }
    }
    voxels
}

/// Finds the cell in which each line of cells along `axis` meets a triangle, and each corner's
/// weight there. The rasteriser's exact edges leave no gap between triangles.
fn pierce(corners: [DVec3; 3], axis: usize, side: u16, mut hit: impl FnMut(U16Vec3, [f32; 3])) {
    let (across, down) = ((axis + 1) % 3, (axis + 2) % 3);
    let snapped =
        corners.map(|corner| Snapped::new(DVec2::new(corner[across], corner[down]) + 0.5));
    let [a, b, c] = snapped.map(Snapped::in_pixels);
    let per_area = (b - a).perp_dot(c - a).recip();
    let heights = DVec3::from(corners.map(|corner| corner[axis]));
    scan(snapped, side.into(), side.into(), |y, columns| {
        for x in columns {
            let p = DVec2::new(x as i32 as f64, y as i32 as f64);
            let areas = [(b - p).perp_dot(c - p), (c - p).perp_dot(a - p), (a - p).perp_dot(b - p)];
            let weights = DVec3::from(areas) * per_area;
            let mut cell = [0; 3];
            cell[axis] = ((weights.dot(heights) + 0.5) as u16).min(side - 1);
            (cell[across], cell[down]) = (x as u16, y as u16);
            hit(cell.into(), weights.as_vec3().to_array());
        }
    });
}

/// A place on the outside of a block of cubes, for [`skin`]'s caller to colour.
#[derive(Clone, Copy, Debug)]
pub struct SkinPoint {
    /// The colour of the cube that it is on.
    pub colour: u8,
    /// The unit normal there, or zero on a sheet that is one point thick.
    pub normal: Vec3,
    /// How much of the space in front of it is empty: 1 in the open, and less in a corner.
    pub openness: f32,
}

/// The outside of a solid model, with each cube made `magnify` points wide, so that a model of few
/// cubes keeps its square corners close up. Magnification stops where a coordinate would pass
/// 65,535. This sets aside a bit for each cell of the box around the model.
pub fn skin(solid: &[Voxel], magnify: u16, mut colour: impl FnMut(SkinPoint) -> u8) -> Vec<Voxel> {
    let (corner, last) = extent(solid);
    let magnify = magnify.min(u16::MAX / last.max_element().saturating_add(1)).max(1);
    let mut filled = Occupancy::new(corner, last);
    let distinct: Vec<&Voxel> = solid.iter().filter(|voxel| filled.insert(voxel.cell)).collect();

    let mut voxels = Vec::new();
    for voxel in distinct {
        let cell = voxel.cell.as_ivec3();
        let open =
            |sign| glam::BVec3::from(IVec3::AXES.map(|axis| !filled.has(cell + axis * sign)));
        let (open_below, open_above) = (open(-1), open(1));
        if !(open_below | open_above).any() {
            continue;
        }
        for part in cube(magnify) {
            let below = open_below & part.cmpeq(U16Vec3::ZERO);
            let above = open_above & part.cmpeq(U16Vec3::splat(magnify - 1));
            if (below | above).any() {
                let normal = (Vec3::from(above) - Vec3::from(below)).normalize_or_zero();
                let width = f32::from(magnify);
                let surface = cell.as_vec3() + (part.as_vec3() + 0.5 + normal / 2.0) / width;
                let openness = filled.openness(surface, normal);
                let colour = colour(SkinPoint { colour: voxel.colour, normal, openness });
                voxels.push(Voxel { cell: voxel.cell * magnify + part, colour });
            }
        }
    }
    voxels
}

/// Every cell of a cube of this side.
fn cube(side: u16) -> impl Iterator<Item = U16Vec3> {
    let along = move || 0..side;
    along()
        .flat_map(move |z| along().flat_map(move |y| along().map(move |x| U16Vec3::new(x, y, z))))
}

/// A bit for each cell of a box.
struct Occupancy {
    corner: IVec3,
    size: IVec3,
    bits: Vec<u64>,
}

impl Occupancy {
    fn new(corner: U16Vec3, last: U16Vec3) -> Self {
        let size = (last - corner).as_ivec3() + 1;
        let bits = vec![0; size.as_usizevec3().element_product().div_ceil(64)];
        Self { corner: corner.as_ivec3(), size, bits }
    }

    #[inline]
    fn index(&self, cell: IVec3) -> Option<usize> {
        let (at, size) = ((cell - self.corner).as_usizevec3(), self.size.as_usizevec3());
        at.cmplt(size).all().then(|| (at.z * size.y + at.y) * size.x + at.x)
    }

    #[inline]
    fn has(&self, cell: IVec3) -> bool {
        self.index(cell).is_some_and(|index| self.bits[index / 64] >> (index % 64) & 1 != 0)
    }

    /// Sets a cell's bit, and says whether it was clear.
    #[inline]
    fn insert(&mut self, cell: U16Vec3) -> bool {
        self.index(cell.as_ivec3()).is_some_and(|index| {
            let before = self.bits[index / 64];
            self.bits[index / 64] |= 1 << (index % 64);
            self.bits[index / 64] != before
        })
    }

    /// The share of the corners of a box, resting on a surface, that are in empty cells. Here a
    /// cell spans from its coordinates to the next.
    fn openness(&self, surface: Vec3, normal: Vec3) -> f32 {
        const HALF: f32 = 0.6;
        // Moved up by one, so that the cast rounds down beside the model too.
        let centre = surface + normal * (HALF + 0.05) + 1.0;
        let [low, high] = [centre - HALF, centre + HALF].map(|corner| corner.as_ivec3() - 1);
        let corners = (0..8)
            .map(|n| IVec3::select(glam::bvec3(n & 1 != 0, n & 2 != 0, n & 4 != 0), high, low));
        corners.filter(|&corner| !self.has(corner)).count() as f32 / 8.0
    }
}
