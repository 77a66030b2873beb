//! Procedural scenes for Retrace: generators, modifiers, text and packed formats.

mod animate;
pub mod limits;
pub mod model;
pub mod schema;

pub use model::Scene;
