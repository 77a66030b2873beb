//! A graphics library for the 256-colour modes, built on the bus alone.
//!
//! All drawing is done on a [`Canvas`], which may be a [`Bitmap`] in RAM, the screen of mode 13h
//! or an unchained [`Page`]. Routines use the card as an expert's did, cost what those cost, and
//! are traced to the line that called them.
//!
//! ```
//! use retrace_dos::gfx::{Font, Video};
//! use retrace_dos::{Mode, Pc, Profile, RustGuest, Session};
//!
//! fn ball(pc: &mut Pc) {
//!     let mut pages = Video::new(pc, Mode::X).pages(2, 240);
//!     for x in 0.. {
//!         let mut canvas = pages.back().canvas(pc);
//!         canvas.clear(1);
//!         canvas.disc((x % 320, 120), 30, 14);
//!         canvas.text((8, 8), "No flicker", Font::SMALL, 15);
//!         pages.flip(pc);
//!     }
//! }
//!
//! let mut session = Session::new(Profile::Dx386, Box::new(RustGuest::new(ball)));
//! assert_eq!(session.run_frames(20).rgb(30, 240), [255, 255, 85]);
//! ```

mod beam;
mod bitmap;
mod blit;
mod canvas;
mod cycles;
mod fill;
mod flip;
mod mapping;
pub mod palette;
mod rect;
mod shapes;
mod sprites;
mod text;
mod tiles;
mod video;

pub use beam::{BackBuffer, Beam};
pub use bitmap::{Bitmap, TRANSPARENT};
pub use blit::Source;
pub use canvas::Canvas;
pub use flip::Pages;
pub use mapping::Mapping;
pub use rect::{DirtyRects, Point, Rect};
pub use sprites::{CompiledSprite, ShiftedSprite};
pub use text::Font;
pub use tiles::{TileMap, TileView};
pub use video::{Page, Video};
