//! How large a scene may be. Past a limit it is refused before the memory is spent.

/// Triangles in all of a scene's objects together, hidden ones and clones included.
pub const TRIANGLES: u64 = 2_000_000;
/// Places where an edge of one solid passes through a face of the other, in a boolean.
pub const CROSSINGS: usize = 500_000;
/// Objects in a scene, and members of one clone.
pub const OBJECTS: usize = 50_000;
/// Levels of objects made from other objects.
pub const NESTING: usize = 64;
/// Textures, materials, particle emitters or captions in a scene.
pub const RESOURCES: usize = 255;
/// Modifiers on an object, layers in a texture, or stops in a gradient.
pub const STACK: usize = 32;
/// Keys on an object or on the camera.
pub const KEYS: usize = 4096;
/// Particles alive at once in a scene.
pub const PARTICLES: u32 = 20_000;
/// Points in a curve.
pub const POINTS: usize = 1024;
/// Corners of a loft's lid, which takes time as their square. A finer profile is thinned to fit.
pub const LID_POINTS: usize = 4096;
/// Bytes in a name, a title or a caption.
pub const TEXT: usize = 255;
/// The size of any coordinate, angle or factor.
pub const NUMBER: f32 = 100_000.0;
/// Seconds in a scene.
pub const SECONDS: f32 = 3600.0;
/// Bytes in a text file.
pub const TEXT_BYTES: usize = 32 << 20;
/// Bytes in a packed file.
pub const PACKED_BYTES: usize = 4 << 20;
