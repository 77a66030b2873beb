//! Every check that a change must pass.

use std::process::Command;
use std::time::Instant;

use anyhow::{Result, ensure};

use crate::shell::{self, cargo};
use crate::{install, sprites};

#[derive(clap::Args)]
pub struct Args {
    /// Only these steps
    #[arg(value_parser = STEPS.map(|(name, _)| name))]
    steps: Vec<String>,
}

type Step = fn() -> Result<()>;

const STEPS: [(&str, Step); 9] = [
    ("test", || shell::run(&mut cargo("test --workspace --locked"))),
    // These need Xvfb, xdotool, ImageMagick and nasm, which `.ci/run` installs.
    ("window", || {
        shell::run(&mut cargo("test --workspace --locked --tests -- --ignored --test-threads 1"))
    }),
    ("example", example),
    ("sprites", sprites),
    ("fmt", || shell::run(&mut cargo("fmt --all --check"))),
    ("clippy", || {
        shell::run(&mut cargo("clippy --workspace --all-targets --locked -- -D warnings"))
    }),
    ("features", features),
    ("doc", || {
        shell::run(cargo("doc --workspace --no-deps --locked").env("RUSTDOCFLAGS", "-D warnings"))
    }),
    ("install", install::run),
];

/// A user's own guest gets the commands.
fn example() -> Result<()> {
    shell::run(&mut cargo("build --workspace --examples --locked"))?;
    let bounce = shell::target_folder().join("debug/examples/bounce");
    shell::run(Command::new(bounce).args(["check", "--strict"]))
}

/// The table in docs/sprites.md is that of today's library and machines.
fn sprites() -> Result<()> {
    shell::run(&mut cargo("build --workspace --locked"))?;
    sprites::ensure_current(&shell::target_folder().join("debug/retrace"))
}

/// A user's guest may turn on any one feature, or none; an emulator takes the card alone.
fn features() -> Result<()> {
    for feature in ["", "gallery", "x86", "window"] {
        shell::run(cargo("check --locked --no-default-features --features").arg(feature))?;
    }
    shell::run(&mut cargo("check --locked --package retrace-vga"))
}

/// Runs on past a failure, so that one run shows them all.
pub fn run(args: &Args) -> Result<()> {
    let mut failed = Vec::new();
    for (name, step) in STEPS {
        if args.steps.is_empty() || args.steps.iter().any(|wanted| wanted == name) {
            eprintln!("== {name}");
            let began = Instant::now();
            if let Err(error) = step() {
                eprintln!("{error:#}");
                failed.push(name);
            }
            eprintln!("== {name} took {} s", began.elapsed().as_secs());
        }
    }
    ensure!(failed.is_empty(), "these steps failed: {}", failed.join(", "));
    Ok(())
}
