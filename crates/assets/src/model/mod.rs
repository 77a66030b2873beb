//! Three-dimensional models: Wavefront OBJ meshes and MagicaVoxel blocks.

mod mtl;
mod obj;
mod polygon;
mod statement;
mod vox;
mod vox_scene;

pub use obj::{MAX_FACE_CORNERS, MAX_MODEL_TRIANGLES, Model, Part};
pub use vox::{MAX_VOXELS, VoxelModel};
