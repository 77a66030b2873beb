//! Worlds from a few bytes, as 64k intros make them. A scene stores how to make things, never
//! their vertices.
//!
//! A [`Scene`] is plain data, kept as TOML or packed ([`SceneFile`]). A [`World`] is a scene once it
//! is built; after an edit it rebuilds only what changed. A [`Stage`] draws a world in 256 colours.
//!
//! ```
//! use retrace_scene::{Precision, Scene, SceneFile, Stage};
//!
//! let text = r#"
//!     version = 1
//!     objects = [
//!         { name = "bite", shape = "sphere", position = [0.4, -0.4, 0.4], hidden = true },
//!         { name = "cheese", modifiers = [{ kind = "difference", with = "bite" }] },
//!     ]
//! "#;
//! let file = SceneFile::decode("cheese.toml", text.as_bytes())?;
//! let world = file.build()?;
//! assert!(world.surfaces(1, 0.0)[0].volume() < 0.9);
//!
//! let mut stage = Stage::new(320, 240);
//! let (camera, lens) = world.camera(0.0);
//! stage.draw(&world, &camera, &lens, 0.0);
//! assert_eq!(stage.object_at(160, 120), Some(1));
//!
//! let packed = file.scene.pack(Precision::Bytes24)?;
//! assert!(packed.len() < 24);
//! assert_eq!(Scene::unpack(&packed)?.0.objects[0].transform, file.scene.objects[0].transform);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod animate;
mod check;
mod draw;
mod error;
mod export;
mod file;
mod geometry;
pub mod limits;
pub mod model;
mod packed;
mod particles;
mod random;
pub mod schema;
mod text;
mod texture;
mod world;

pub use draw::Stage;
pub use error::{Error, Problem, Step};
pub use export::Obj;
pub use file::{FileError, Form, SceneFile};
pub use geometry::{Face, Surface};
pub use model::Scene;
pub use packed::{ArticleSizes, PACKED_VERSION, Precision, Sizes, UnpackError};
pub use particles::Particle;
pub use text::TEXT_VERSION;
pub use texture::Image;
pub use world::{Rebuilt, World};
