//! Write DOS-style VGA programs in Rust.
//!
//! A guest is a plain blocking function of a [`Pc`]. It reaches the picture only through ports and
//! memory, and every call takes the time that it took in 1993.
//!
//! ```
//! use retrace_dos::{Pc, Profile, RustGuest, Session, VRAM, Width};
//!
//! fn stripe(pc: &mut Pc) {
//!     pc.set_mode(0x13);
//!     pc.wait_retrace();
//!     pc.fill(VRAM + 100 * 320, 320, 15, Width::Word);
//! }
//!
//! let mut session = Session::new(Profile::Dx386, Box::new(RustGuest::new(stripe)));
//! assert_eq!(session.run_frames(10).rgb(0, 200), [255, 255, 255]);
//! ```

pub mod audio;
pub mod gfx;
mod guest;
mod mode;
mod pc;

pub use guest::RustGuest;
pub use mode::Mode;
pub use pc::{MouseState, Pc};
pub use retrace_machine::bios::Registers;
pub use retrace_machine::vga::port;
pub use retrace_machine::{Config, Key, Nanos, Profile, Session, Snow, Width};

/// Where display memory begins in graphics modes: A000:0000.
pub const VRAM: u32 = 0xA_0000;
/// Where it begins in colour text modes: B800:0000.
pub const TEXT_VRAM: u32 = 0xB_8000;
