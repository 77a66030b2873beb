//! Pictures, palettes, models and music from the files that people bring.
//!
//! Every reader takes the file's bytes and tells the format from them, not from a name. A file
//! that is cut short, damaged or past a stated limit gives an [`Error`] that names the cause.
//!
//! ```
//! use retrace_assets::Palette;
//!
//! let palette = Palette::decode(b"JASC-PAL\r\n0100\r\n2\r\n0 0 0\r\n255 128 0\r\n")?;
//! assert_eq!(palette.to_dac()[1], [63, 32, 0]);
//! # Ok::<(), retrace_assets::Error>(())
//! ```

mod error;
mod file;
mod model;
mod palette;
mod picture;
mod song;
mod text;

pub use error::{Error, Result};
pub use file::{MAX_FILE_BYTES, read_file};
pub use model::{MAX_FACE_CORNERS, MAX_MODEL_TRIANGLES, MAX_VOXELS, Model, Part, VoxelModel};
pub use palette::Palette;
pub use picture::{Cycle, MAX_PICTURE_PIXELS, MAX_PICTURE_SIDE, Picture};
pub use song::{Cell, MAX_SONG_CELLS, MAX_SONG_CHANNELS, Note, Player, Position, Song};
