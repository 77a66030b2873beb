//! Times Retrace beside DOSBox on the same DOS programs. `xtask/bench/README.md` has the method.

use std::ffi::OsString;
use std::process::Command;

use anyhow::Result;

use crate::shell;

#[derive(clap::Args)]
pub struct Args {
    /// A folder of other workloads, `--only NAME`, `--rounds N`, or `--check` to time `retrace check`
    #[arg(allow_hyphen_values = true)]
    options: Vec<OsString>,
}

pub fn run(args: &Args) -> Result<()> {
    let runner = shell::root().join("xtask/bench/versus.py");
    shell::run(Command::new("python3").arg(runner).arg(shell::build_binary()?).args(&args.options))
}
