//! Runs the SingleStepTests suites, which were recorded from real chips, on Retrace's CPU.

use std::path::{self, PathBuf};

use anyhow::Result;

use crate::shell;

#[derive(clap::Args)]
pub struct Args {
    /// Checkouts of github.com/SingleStepTests/80286 and /8086, outside the repository
    #[arg(required = true)]
    folders: Vec<PathBuf>,
}

pub fn run(args: &Args) -> Result<()> {
    let folders = args.folders.iter().map(path::absolute).collect::<Result<Vec<_>, _>>()?;
    shell::run(
        shell::cargo("run --release --package retrace-x86 --example hardware --").args(folders),
    )
}
