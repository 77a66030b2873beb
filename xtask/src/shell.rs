//! Running other programs.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

/// The repository.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is a folder of the repository")
}

/// Where cargo builds.
pub fn target_folder() -> PathBuf {
    root().join(env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

/// Cargo, in the repository, with arguments that are separated by spaces.
pub fn cargo(arguments: &str) -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    command.current_dir(root()).args(arguments.split_whitespace());
    command
}

/// Builds `retrace` for release, and says where it is.
pub fn build_binary() -> Result<PathBuf> {
    run(&mut cargo("build --release"))?;
    Ok(target_folder().join("release/retrace"))
}

/// Every variant of every demo that a binary has.
pub fn demo_names(retrace: &Path) -> Result<Vec<String>> {
    let list = output(Command::new(retrace).args(["list", "--json"]))?;
    let list: Vec<serde_json::Value> = serde_json::from_slice(&list)?;
    ensure!(!list.is_empty(), "{} has no demos", retrace.display());
    Ok(list.iter().filter_map(|demo| Some(demo["name"].as_str()?.to_owned())).collect())
}

/// Runs a command, and fails if it does.
pub fn run(command: &mut Command) -> Result<()> {
    output(command.stdout(Stdio::inherit())).map(drop)
}

/// As [`run`], and gives what it printed.
pub fn output(command: &mut Command) -> Result<Vec<u8>> {
    let started = command.stderr(Stdio::inherit()).output();
    let output =
        started.with_context(|| format!("cannot start {}", command.get_program().display()))?;
    ensure!(output.status.success(), "{command:?} failed with {}", output.status);
    Ok(output.stdout)
}
