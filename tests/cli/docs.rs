//! The manual's `console` blocks are run, from the repository's root.
//!
//! Files that a command writes go to a scratch folder. The lines under a command must appear in
//! its output, in order; `...` stands for any others.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use assert_cmd::Command;

use crate::support::{Desk, assert_all, files, root};

#[test]
fn the_commands_in_the_manual_do_what_it_shows() {
    let pages = [files("docs", "md"), vec![root().join("README.md")]].concat();
    assert!(examples(&fs::read_to_string(root().join("docs/commands.md")).unwrap()).len() > 3);
    assert_all(&pages, |page| run_page(page));
}

/// Each command, and the lines shown under it.
fn examples(page: &str) -> Vec<(&str, Vec<&str>)> {
    let mut examples: Vec<(&str, Vec<&str>)> = Vec::new();
    for block in page.split("```console").skip(1) {
        for line in block.split("```").next().unwrap().lines().map(str::trim) {
            match (line.strip_prefix("$ "), examples.last_mut()) {
                (Some(command), _) => examples.push((command, Vec::new())),
                (None, Some((_, shown))) if !line.is_empty() => shown.push(line),
                (None, _) => {}
            }
        }
    }
    examples
}

fn run_page(page: &Path) -> Result<(), String> {
    let (desk, mut written) = (Desk::new(), HashSet::new());
    for (line, shown) in examples(&fs::read_to_string(page).map_err(|error| error.to_string())?) {
        let words = shlex::split(line).unwrap();
        let words: Vec<String> =
            words.into_iter().take_while(|word| word != "|" && word != ">").collect();
        if words[0] != "retrace" {
            return Err(format!("`{line}` is not retrace, so it belongs in an `sh` block"));
        }
        let outputs =
            words.windows(2).filter(|pair| ["--out", "-o", "--report"].contains(&&*pair[0]));
        written.extend(outputs.map(|pair| pair[1].clone()));
        let arguments = words[1..]
            .iter()
            .map(|word| if written.contains(word) { desk.path(word) } else { word.into() });

        let output = Command::new(env!("CARGO_BIN_EXE_retrace"))
            .current_dir(root())
            .args(arguments)
            .output()
            .unwrap();
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        let said = said.replace(desk.path("").to_str().unwrap(), "");
        let found_fault = output.status.code() == Some(1) && words[1] == "check";
        let is_shown_error = shown.first().is_some_and(|line| line.starts_with("error"));
        if !output.status.success() && !found_fault && !is_shown_error {
            return Err(format!("`{line}` failed:\n{said}"));
        }
        let mut rest = said.lines().map(str::trim);
        let mut is_missing = |wanted: &str| match wanted.strip_suffix("...") {
            Some(start) => !start.is_empty() && !rest.any(|line| line.starts_with(start)),
            None => !rest.any(|line| line == wanted),
        };
        if let Some(missing) = shown.iter().find(|wanted| is_missing(wanted)) {
            return Err(format!("`{line}` does not print\n{missing}\nIt prints:\n{said}"));
        }
    }
    Ok(())
}
