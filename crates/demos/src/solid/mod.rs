//! 3D: the FAQ's pipeline, world matrices, game cameras and voxels. `retrace-space` does the maths.

mod cube;
mod dungeon;
mod fly;
mod solids;
mod voxels;
mod walker;

mod island;
mod masonry;
mod maze;
mod model;
mod paintbox;
mod pilot;
mod shapes;
mod stage;
mod studio;

pub const DEMOS: &[crate::Demo] =
    &[cube::DEMO, solids::DEMO, walker::DEMO, fly::DEMO, dungeon::DEMO, voxels::DEMO];
