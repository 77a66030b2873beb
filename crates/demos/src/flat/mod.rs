//! The 2D techniques of the 1993 rec.games.programmer FAQ, on the graphics library.

pub(crate) mod art;
pub(crate) mod controls;
pub(crate) mod dice;
mod easel;
pub(crate) mod file;
mod fractal;
pub(crate) mod motion;
mod showcase;

mod cavern;
mod collide;
mod hex;
mod maze;
mod perspective;
mod random;
mod scale;
mod sprites;
mod terrain;
mod tracker;
mod view;

pub const DEMOS: &[crate::Demo] = &[
    sprites::DEMO,
    collide::DEMO,
    scale::DEMO,
    perspective::DEMO,
    maze::DEMO,
    terrain::DEMO,
    hex::DEMO,
    random::DEMO,
    view::DEMO,
    tracker::DEMO,
    cavern::DEMO,
];
