//! Assembles the project's DOS programs: those in `roms/programs/`, each in its faulty and its fixed
//! form and with its listing, and those that the x86 crate's tests run.

use std::fs;
use std::process::Command;

use anyhow::Result;

use crate::shell;

pub fn run() -> Result<()> {
    assemble(
        "roms/programs",
        &["-o NAME.com -l NAME.lst", "-DFIXED -o NAMEfix.com -l NAMEfix.lst"],
    )?;
    assemble("crates/x86/tests/x86/programs", &["-o NAME.com"])
}

/// Runs NASM on each source in a folder, once for each set of options.
fn assemble(folder: &str, option_sets: &[&str]) -> Result<()> {
    let folder = shell::root().join(folder);
    for entry in fs::read_dir(&folder)? {
        let source = entry?.file_name().to_string_lossy().into_owned();
        let Some(name) = source.strip_suffix(".asm") else { continue };
        for options in option_sets {
            let options = options.replace("NAME", name);
            shell::run(
                Command::new("nasm").current_dir(&folder).args(options.split(' ')).arg(&source),
            )?;
        }
    }
    Ok(())
}
