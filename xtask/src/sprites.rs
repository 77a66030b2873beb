//! Writes `docs/sprites.md`: each sprite technique's verdict on each machine, and what it sustains.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, thread};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::shell;

const MACHINES: [&str; 3] = ["286", "386", "486"];
const MOST_SPRITES: u32 = 999;
/// Pictures are counted between these frames, the first being past the slowest machine's start-up.
const COUNTED: [u32; 2] = [70, 210];
const REFRESH_HZ: u64 = 70;

const INTRODUCTION: &str = "\
# Sprite techniques

Written by `cargo xtask sprites`; do not edit. `retrace list` says what each technique does.

Each cell gives the verdict of `check` on the default scene of eight 24x24 sprites, and then how many
sprites the technique sustains: the most for which it keeps 95% of the rate that it has with one and,
if it is clean on the 386, stays clean. The rate is in pictures a second, up to the beam's 70. It is
66 where a timer sets the pace.

`erase-redraw` and `flip-no-wait` also spend 165,000 clocks on game logic between erasing and
drawing. To try a cell:

```console
$ retrace check sprites:compiled --machine 486 --set sprites=40 --frames 100
```

| technique | 286 | 386 | 486 |
| --- | --- | --- | --- |
";

#[derive(clap::Args)]
pub struct Args {
    /// Use this binary, and build none
    #[arg(long, value_name = "FILE")]
    retrace: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<()> {
    let binary = args.retrace.clone().map_or_else(shell::build_binary, Ok)?;
    let page = measured_page(&binary, &fs::read_to_string(path()).unwrap_or_default())?;
    Ok(fs::write(path(), page)?)
}

/// Fails if the page is not what `binary` would give.
pub fn ensure_current(binary: &Path) -> Result<()> {
    let written = fs::read_to_string(path())?;
    let is_current = measured_page(binary, &written)?.lines().eq(written.lines());
    ensure!(is_current, "docs/sprites.md is out of date; run `cargo xtask sprites`");
    Ok(())
}

fn path() -> PathBuf {
    shell::root().join("docs/sprites.md")
}

/// The counts in the `earlier` page are tried first, which spares most of the search.
fn measured_page(binary: &Path, earlier: &str) -> Result<String> {
    let mut page = String::from(INTRODUCTION);
    for entry in json(binary, &["list"])?.as_array().context("`list` gave no array")? {
        let name = entry["name"].as_str().unwrap_or_default();
        let Some(technique) = name.strip_prefix("sprites:") else { continue };
        let meant_clean = entry["expect"].as_array().is_some_and(Vec::is_empty);
        let heading = format!("| `{technique}` |");
        let row = earlier.lines().find(|row| row.starts_with(&heading)).unwrap_or_default();
        let mut counts = row.split("**").filter_map(|count| count.parse().ok());
        let cells = thread::scope(|scope| {
            let trials = MACHINES.map(|machine| {
                let likely = counts.next().unwrap_or(0);
                scope.spawn(move || Trial { binary, name, machine }.cell(meant_clean, likely))
            });
            trials.map(|trial| trial.join().expect("a trial does not panic"))
        });
        let cells = cells.into_iter().collect::<Result<Vec<String>>>()?;
        writeln!(page, "{heading} {} |", cells.join(" | "))?;
    }
    Ok(page)
}

fn json(binary: &Path, args: &[&str]) -> Result<Value> {
    let output = Command::new(binary).args(args).arg("--json").output()?;
    serde_json::from_slice(&output.stdout)
        .with_context(|| String::from_utf8_lossy(&output.stderr).into_owned())
}

/// One technique on one machine.
struct Trial<'a> {
    binary: &'a Path,
    name: &'a str,
    machine: &'a str,
}

impl Trial<'_> {
    fn cell(&self, meant_clean: bool, likely: u32) -> Result<String> {
        let found: Vec<String> = self.check(8, 300)?.1.into_iter().collect();
        let verdict = if found.is_empty() { "clean".into() } else { found.join(", ") };
        let best_rate = self.measure(1)?.0.min(REFRESH_HZ);
        let sustains = |sprites: u32| -> Result<bool> {
            let (rate, kinds) = self.measure(sprites)?;
            Ok(100 * rate >= 95 * best_rate && (kinds.is_empty() || !meant_clean))
        };

        let (mut most, mut too_many) = (0, MOST_SPRITES + 1);
        let mut first_tries = [likely, likely + 1].into_iter();
        while most + 1 < too_many {
            let sprites = (first_tries.find(|&sprites| most < sprites && sprites < too_many))
                .unwrap_or((2 * most + 1).min(most.midpoint(too_many)));
            *(if sustains(sprites)? { &mut most } else { &mut too_many }) = sprites;
        }
        Ok(format!("{verdict}; **{most}** at {best_rate}"))
    }

    /// Pictures a second, and the kinds of artefact.
    fn measure(&self, sprites: u32) -> Result<(u64, BTreeSet<String>)> {
        let [first, last] = COUNTED;
        let ((before, _), (after, kinds)) =
            (self.check(sprites, first)?, self.check(sprites, last)?);
        let frames = u64::from(last - first);
        Ok((((after - before) * REFRESH_HZ + frames / 2) / frames, kinds))
    }

    /// How many pictures there were, and the kinds of artefact.
    fn check(&self, sprites: u32, frames: u32) -> Result<(u64, BTreeSet<String>)> {
        let (setting, frames) = (format!("sprites={sprites}"), frames.to_string());
        let args =
            ["check", self.name, "--machine", self.machine, "--set", &setting, "--frames", &frames];
        let report = json(self.binary, &args)?;
        let artefacts = report["artefacts"].as_array().into_iter().flatten();
        let kinds = artefacts.filter_map(|finding| finding["kind"].as_str()).map(String::from);
        Ok((
            report["pictures_judged"].as_u64().context("`check` counted no pictures")?,
            kinds.collect(),
        ))
    }
}
