//! Retrace's gallery, a file a demo.
//!
//! A demo reaches the picture only through the bus: this crate cannot name the card.
//!
//! ```
//! use retrace_demos::Setup;
//! use retrace_dos::Session;
//!
//! let entry = retrace_demos::find("tear:page-flip").unwrap();
//! let mut session = Session::new(entry.config(), Box::new(entry.start(&Setup::default())?));
//! assert_eq!(session.run_frames(10).width, 640);
//! # Ok::<(), retrace_demos::DemoError>(())
//! ```

mod beam;
mod demo;
mod flat;
mod intro;
mod solid;

pub use demo::{Demo, DemoError, Entry, Main, Setup, Start, Variant};
pub use intro::scene_player;

const GROUPS: [(&str, &[Demo]); 4] = [
    ("The beam", beam::DEMOS),
    ("2D", flat::DEMOS),
    ("3D", solid::DEMOS),
    ("Scenes", intro::DEMOS),
];

/// Every variant of every demo, in the gallery's order.
pub fn entries() -> impl Iterator<Item = Entry> {
    let demos =
        GROUPS.into_iter().flat_map(|(group, demos)| demos.iter().map(move |demo| (group, demo)));
    demos.flat_map(|(group, demo)| {
        demo.variants.iter().map(move |variant| Entry { group, demo, variant })
    })
}

/// The entry called `demo` or `demo:variant`, in any letter case.
pub fn find(name: &str) -> Option<Entry> {
    entries().find(|entry| {
        entry.demo.name.eq_ignore_ascii_case(name) || entry.name().eq_ignore_ascii_case(name)
    })
}

/// The entry in which files with this extension open.
pub fn opener_of(extension: &str) -> Option<Entry> {
    entries()
        .find(|entry| entry.demo.opens.iter().any(|opens| opens.eq_ignore_ascii_case(extension)))
}
