//! The scenes of the intro, packed. Their sources are beside them, in `scenes/`.

/// Each scene's name and its packed file, in the order in which they play.
pub static INTRO: [(&str, &[u8]); 5] = [
    ("title", include_bytes!("../scenes/title.rsc")),
    ("island", include_bytes!("../scenes/island.rsc")),
    ("town", include_bytes!("../scenes/town.rsc")),
    ("chess", include_bytes!("../scenes/chess.rsc")),
    ("ship", include_bytes!("../scenes/ship.rsc")),
];
