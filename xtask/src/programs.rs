//! Assembles the DOS programs in `roms/programs/`, each in its faulty and its fixed form.

use std::fs;
use std::process::Command;

use anyhow::Result;

use crate::shell;

pub fn run() -> Result<()> {
    let folder = shell::root().join("roms/programs");
    for entry in fs::read_dir(&folder)? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        let Some(stem) = name.strip_suffix(".asm") else { continue };
        for (output, form) in [(stem.to_owned(), "-DFAULTY"), (format!("{stem}fix"), "-DFIXED")] {
            let (program, listing) = (format!("{output}.com"), format!("{output}.lst"));
            shell::run(
                Command::new("nasm")
                    .current_dir(&folder)
                    .args([form, "-o", &program, "-l", &listing, &name]),
            )?;
        }
    }
    Ok(())
}
