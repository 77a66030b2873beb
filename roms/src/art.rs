//! Pictures made for Retrace. They share one palette, which `art/README.md` lays out.

/// A lake at sunset, 320x200, as an LBM whose water moves by colour cycling.
pub static DUSK: &[u8] = include_bytes!("../art/dusk.lbm");
/// Eight sprites of 24x24 in a row, as a PCX.
pub static TOYS: &[u8] = include_bytes!("../art/toys.pcx");
/// The tiles and sprites of the `cavern` game, in cells of 16x16, as a PCX.
pub static CAVERN: &[u8] = include_bytes!("../art/cavern.pcx");
/// Six kinds of land on hexagons of 32x32, as a PCX.
pub static HEXES: &[u8] = include_bytes!("../art/hexes.pcx");
