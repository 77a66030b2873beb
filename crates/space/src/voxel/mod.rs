//! Objects made of coloured points.
//!
//! A [`Cloud`] keeps its points in small bricks, four bytes a point. Each frame, a brick is placed
//! in `f64`, thrown away if it is out of sight, and otherwise projected eight points at a time in
//! `f32`. A point stands for a unit cube, and is drawn as a rectangle that covers every pixel that
//! the cube would, so a surface has no holes from any distance.
//!
//! ```
//! use retrace_space::glam::{DAffine3, DVec3, u16vec3};
//! use retrace_space::voxel::{Cloud, Voxel};
//! use retrace_space::{Camera, Lens, Renderer};
//!
//! let row: Vec<_> = (0..100).map(|x| Voxel { cell: u16vec3(x, 0, 0), colour: 7 }).collect();
//! let far_away = DVec3::splat(1e12);
//!
//! let mut renderer = Renderer::new(320, 240);
//! renderer.look(&Camera::new(far_away - DVec3::Y * 50.0, far_away), &Lens::default());
//! renderer.draw_clouds(&[(&Cloud::new(&row), DAffine3::from_translation(far_away))]);
//! assert!(renderer.frame().pixels()[120 * 320 + 160..121 * 320].iter().all(|&pixel| pixel == 7));
//! ```

mod cloud;
mod crew;
mod lanes;
mod placed;
mod shell;

pub use cloud::{Cloud, Voxel};
pub(crate) use crew::Crew;
pub use shell::{MAX_SAMPLED_SIDE, MeshPoint, SkinPoint, sample, skin};
