//! The pictures in `docs/images`.

use std::fs;
use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::screenshots::SCREENSHOTS;
use crate::shell::{self, root};

/// Each file, and the arguments of `retrace render` that make it.
const RENDERS: &[(&str, &str)] = &[
    ("solids.png", "solids --frames 60"),
    ("voxels.png", "voxels --frames 150"),
    ("intro.png", "intro --set start=34.6 --frames 10"),
];

/// A screenshot of `retrace check --report`, which needs Chromium.
const REPORT: &str = "report.png";

#[derive(clap::Args)]
pub struct Args {
    /// Only these files
    files: Vec<String>,

    /// Use this binary, and build none
    #[arg(long, value_name = "FILE")]
    retrace: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<()> {
    let retrace = args.retrace.clone().map_or_else(shell::build_binary, Ok)?;
    let folder = root().join("docs/images");
    fs::create_dir_all(&folder)?;
    let is_wanted =
        |file: &str| args.files.is_empty() || args.files.iter().any(|wanted| wanted == file);
    for (file, arguments) in RENDERS.iter().filter(|(file, _)| is_wanted(file)) {
        let path = folder.join(file);
        let mut render = Command::new(&retrace);
        shell::run(
            render
                .current_dir(root())
                .arg("render")
                .args(arguments.split(' '))
                .arg("--out")
                .arg(&path),
        )?;
        if file.ends_with(".png") {
            squeeze(&path)?;
        }
    }
    for screenshot in SCREENSHOTS.iter().filter(|screenshot| is_wanted(screenshot.file)) {
        screenshot.take(&retrace, &folder.join(screenshot.file))?;
        squeeze(&folder.join(screenshot.file))?;
    }
    if is_wanted(REPORT) {
        photograph_report(&retrace, &folder.join(REPORT))?;
    }
    Ok(())
}

fn photograph_report(retrace: &Path, picture: &Path) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let page = scratch.path().join("report.html");
    // Finding the flicker makes this exit with status 1.
    Command::new(retrace)
        .args(["check", "sprites:erase-redraw", "--allow", "tear", "--report"])
        .arg(&page)
        .output()?;
    let mut browser = Command::new("chromium");
    browser.args([
        "--headless",
        "--no-sandbox",
        "--disable-gpu",
        "--disable-background-networking",
    ]);
    browser.args(["--hide-scrollbars", "--window-size=1200,1770"]);
    browser.arg(format!("--user-data-dir={}", scratch.path().display()));
    shell::run(
        browser.arg(format!("--screenshot={}", picture.display())).arg(page.canonicalize()?),
    )?;
    squeeze(picture)
}

/// Compresses a PNG as far as it goes. Retrace and Chromium both write for speed.
fn squeeze(path: &Path) -> Result<()> {
    let mut reader = png::Decoder::new(Cursor::new(fs::read(path)?)).read_info()?;
    let mut pixels = vec![0; reader.output_buffer_size().unwrap_or_default()];
    let info = reader.next_frame(&mut pixels)?;
    let mut smallest = fs::read(path)?;
    for filter in [png::Filter::NoFilter, png::Filter::Adaptive] {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, info.width, info.height);
        encoder.set_color(info.color_type);
        encoder.set_compression(png::Compression::High);
        encoder.set_filter(filter);
        encoder.write_header()?.write_image_data(&pixels)?;
        smallest = std::cmp::min_by_key(smallest, bytes, Vec::len);
    }
    Ok(fs::write(path, smallest)?)
}
