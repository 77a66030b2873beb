//! Retrace's chores, run as `cargo xtask CHORE`.

mod bench;
mod ci;
mod cpu_suites;
mod desktop;
mod differential;
mod install;
mod pictures;
mod programs;
mod screenshots;
mod shell;
mod sprites;
mod timings;

use clap::Parser;

/// Retrace's chores.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Chore {
    /// Time Retrace beside DOSBox
    Bench(bench::Args),
    /// Run every check that CI runs
    Ci(ci::Args),
    /// Run the 80286 and 8086 hardware suites on the CPU
    CpuSuites(cpu_suites::Args),
    /// Check the 32-bit and x87 instructions against the host's CPU
    Differential(differential::Args),
    /// Install the last commit from a git URL, delete its source, and run every demo
    Install,
    /// Make the pictures in docs/images again
    Pictures(pictures::Args),
    /// Assemble the DOS programs of roms/ and the tests again
    Programs,
    /// Measure the sprite techniques, and write docs/sprites.md again
    Sprites(sprites::Args),
    /// Time each command and output format beside the emulation behind it
    Timings(timings::Args),
}

fn main() -> anyhow::Result<()> {
    match Chore::parse() {
        Chore::Bench(args) => bench::run(&args),
        Chore::Ci(args) => ci::run(&args),
        Chore::CpuSuites(args) => cpu_suites::run(&args),
        Chore::Differential(args) => differential::run(&args),
        Chore::Install => install::run(),
        Chore::Pictures(args) => pictures::run(&args),
        Chore::Programs => programs::run(),
        Chore::Sprites(args) => sprites::run(&args),
        Chore::Timings(args) => timings::run(&args),
    }
}
