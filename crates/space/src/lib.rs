//! 3D for Retrace: transforms, cameras, clipping, a rasteriser and voxels. It draws palette indices
//! into memory and knows nothing of the VGA.
//!
//! # Convention
//!
//! x is right, y is forward and z is up. Turns are right-handed and in radians, and matrices act on
//! column vectors, all as in [`glam`]. Places in the world are `f64`; places within an object are
//! `f32`. The same calls give the same pixels on every CPU and with any number of threads.
//!
//! ```
//! use retrace_space::glam::{DVec3, vec3};
//! use retrace_space::{Camera, Lens, Material, Mesh, Paint, Pose, Ramp, Renderer};
//!
//! let mut wall = Mesh::default();
//! wall.push_quad([vec3(-1., 0., -1.), vec3(1., 0., -1.), vec3(1., 0., 1.), vec3(-1., 0., 1.)]);
//! let mut pose = Pose::default();
//! pose.turn_local(DVec3::Z, 0.5);
//!
//! let mut renderer = Renderer::new(320, 200);
//! renderer.look(&Camera::new(DVec3::Y * -5.0, DVec3::ZERO), &Lens::for_tube(320, 200));
//! renderer.clear(0);
//! renderer.draw_mesh(&wall, &pose.matrix(), &Material::flat(Paint::Ramp(Ramp::new(16, 31))));
//!
//! let pixels = renderer.frame().pixels();
//! assert!((16..=31).contains(&pixels[100 * 320 + 160]));
//! assert_eq!(pixels[0], 0);
//! ```

mod bounds;
mod camera;
mod clip;
mod colour;
mod controls;
mod fill;
mod frame;
mod material;
mod mesh;
mod polygons;
mod pose;
pub mod raster;
mod renderer;
mod sky;
mod view;
pub mod voxel;

pub use glam;

pub use bounds::Bounds;
pub use camera::{Camera, Lens};
pub use colour::{Matcher, Ramp, ShadeTable, Texture, dither};
pub use controls::{Action, Controls, Input};
pub use frame::{Frame, MAX_SIDE, NO_ID};
pub use material::{Light, Material, Paint, Shading};
pub use mesh::Mesh;
pub use pose::Pose;
pub use renderer::Renderer;
pub use view::{Projected, View};
