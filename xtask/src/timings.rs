//! Times each command and output format beside the emulation behind it, and each demo's start.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Result, ensure};

use crate::shell;

#[derive(clap::Args)]
pub struct Args {
    /// The guests to time the commands on
    #[arg(default_values = ["copper", "sprites:erase-redraw", "terrain:fly-over"])]
    guests: Vec<String>,

    /// Use this binary, and build none
    #[arg(long, value_name = "FILE")]
    retrace: Option<PathBuf>,
}

/// The first is the baseline.
const COMMANDS: [&str; 10] = [
    "run --headless",
    "render --out x.png",
    "render --out x-%04d.png",
    "render --out x.apng",
    "render --out x.gif",
    "render --out x.wav",
    "check",
    "check --report x.html",
    "trace",
    "trace --json",
];
const FRAMES: [u32; 2] = [70, 700];
const TRIES: usize = 3;

pub fn run(args: &Args) -> Result<()> {
    let retrace = args.retrace.clone().map_or_else(shell::build_binary, Ok)?.canonicalize()?;
    let scratch = tempfile::tempdir()?;
    let time = |command: &str, guest: &str, frames: u32| {
        millis(&retrace, scratch.path(), &format!("{command} {guest} --frames {frames}"))
    };

    let mut starts = Vec::new();
    for name in shell::demo_names(&retrace)? {
        starts.push((time(COMMANDS[1], &name, 1)?, name));
    }
    starts.sort_by(|one, other| one.0.total_cmp(&other.0));
    println!("A one-frame render: median {:.0} ms; the slowest:", starts[starts.len() / 2].0);
    starts.iter().rev().take(3).for_each(|(millis, name)| println!("  {millis:4.0} ms  {name}"));

    for guest in &args.guests {
        println!("\n{guest:26}{}", FRAMES.map(|frames| format!("{frames:12} frames")).concat());
        let mut baselines = [None; FRAMES.len()];
        for command in COMMANDS {
            print!("  {command:24}");
            for (frames, baseline) in FRAMES.into_iter().zip(&mut baselines) {
                let millis = time(command, guest, frames)?;
                print!("{millis:9.0} ms {:5.1}x", millis / *baseline.get_or_insert(millis));
            }
            println!();
        }
    }
    Ok(())
}

/// The best of a few tries, by the clock.
fn millis(retrace: &Path, folder: &Path, arguments: &str) -> Result<f64> {
    let mut best = f64::INFINITY;
    for _ in 0..TRIES {
        let began = Instant::now();
        let mut command = Command::new(retrace);
        let status = command
            .current_dir(folder)
            .args(arguments.split(' '))
            .stdout(Stdio::null())
            .status()?;
        ensure!(matches!(status.code(), Some(0 | 1)), "`retrace {arguments}` failed with {status}");
        best = best.min(began.elapsed().as_secs_f64() * 1000.0);
    }
    Ok(best)
}
