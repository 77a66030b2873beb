//! Retrace's chores, run as `cargo xtask CHORE`.

mod ci;
mod install;
mod pictures;
mod shell;
mod sprites;

use clap::Parser;
use shell::{build_binary, root};

/// Retrace's chores.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Chore {
    /// Run every check that CI runs
    Ci(ci::Args),
    /// Install the last commit from a git URL, delete its source, and run every demo
    Install,
    /// Make the pictures in docs/images again
    Pictures(pictures::Args),
    /// Measure the sprite techniques, and write docs/sprites.md again
    Sprites(sprites::Args),
}

fn main() -> anyhow::Result<()> {
    match Chore::parse() {
        Chore::Ci(args) => ci::run(&args),
        Chore::Install => install::run(),
        Chore::Pictures(args) => pictures::run(&args),
        Chore::Sprites(args) => sprites::run(&args),
    }
}
