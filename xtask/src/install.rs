//! Shows that an installed binary needs nothing from the checkout that built it.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::shell::{self, cargo, root};

pub fn run() -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let clone = tempfile::Builder::new().prefix("retrace-install-").tempdir()?;
    shell::run(Command::new("git").args(["clone", "--quiet"]).arg(root()).arg(clone.path()))?;

    // The window reads no files, and would double the time. The build starts from nothing, because
    // in a used target folder cargo takes the last commit's crates for this one's.
    let mut install =
        cargo("install retrace --locked --debug --no-default-features --features gallery,x86");
    install.args(["--config", "profile.dev.opt-level=0", "--config", "profile.dev.debug=false"]);
    install.arg("--git").arg(format!("file://{}", clone.path().display()));
    install.arg("--root").arg(scratch.path());
    let installed = shell::run(install.arg("--target-dir").arg(scratch.path().join("target")));
    forget_checkout(clone.path())?;
    clone.close()?;
    installed?;

    let binary = scratch.path().join("bin/retrace");
    let retrace = || {
        let mut command = Command::new(&binary);
        command.current_dir(scratch.path());
        command
    };
    let demos = shell::demo_names(&binary)?;
    for name in &demos {
        shell::run(retrace().args(["render", name, "--frames", "6", "--out", "frame.png"]))?;
    }
    let diagnostic = retrace().args(["check", "tear:unsynced", "--frames", "30"]).output()?.stdout;
    ensure!(
        String::from_utf8_lossy(&diagnostic).contains("^^^"),
        "`check` does not show a demo's source"
    );
    eprintln!("The installed binary ran {} demos.", demos.len());
    Ok(())
}

/// Deletes the copies that cargo made of a repository, which it names after it.
fn forget_checkout(repository: &Path) -> Result<()> {
    let name =
        repository.file_name().context("the clone has no name")?.to_string_lossy().to_lowercase();
    let home = env::var_os("CARGO_HOME").context("run this as `cargo xtask install`")?;
    for folder in ["git/checkouts", "git/db"] {
        for copy in fs::read_dir(Path::new(&home).join(folder))? {
            let copy = copy?;
            if copy.file_name().to_string_lossy().to_lowercase().starts_with(&name) {
                fs::remove_dir_all(copy.path())?;
            }
        }
    }
    Ok(())
}
