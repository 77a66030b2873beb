//! The pictures of the window in `docs/images`.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::thread::sleep;
use std::time::Duration;

use anyhow::Result;

use crate::desktop::Desktop;
use crate::shell::root;

/// Longer than a notice stays up.
const SETTLED: Duration = Duration::from_millis(4500);

/// A window is photographed until it is still, unless it never is.
const MOST_TRIES: usize = 4;

pub struct Screenshot {
    pub file: &'static str,
    /// The arguments of `retrace`.
    arguments: &'static str,
    size: [u32; 2],
    /// What is done in the window, as xdotool's commands.
    actions: &'static str,
}

const fn shot(
    file: &'static str,
    arguments: &'static str,
    size: [u32; 2],
    actions: &'static str,
) -> Screenshot {
    Screenshot { file, arguments, size, actions }
}

pub const SCREENSHOTS: &[Screenshot] = &[
    shot(
        "editor.png",
        "scene edit roms/scenes/chess.toml",
        [1280, 860],
        "sleep 2 mousemove 100 475 sleep 1 click 1 sleep 1 key period period mousemove 1919 1199",
    ),
    shot("compare.png", "run tear:wait-retrace --frames 61", [1280, 690], "key F4"),
    shot("gallery.png", "run tear --frames 1", [1280, 850], "key F2 sleep 8"),
    shot(
        "inspector.png",
        "run sprites:flip-no-wait --frames 90",
        [1500, 1000],
        "key ctrl+3 ctrl+6 ctrl+2 ctrl+7 F8",
    ),
    shot("tutorial-finding.png", "run tear:wait-retrace --frames 60", [1100, 720], "key F8 ctrl+1"),
    shot(
        "tutorial-dots.png",
        "run tear:wait-retrace --frames 60",
        [1200, 720],
        "key F8 shift+F9 ctrl+2 ctrl+7 sleep 2 mousemove 835 290",
    ),
];

impl Screenshot {
    pub fn take(&self, retrace: &Path, path: &Path) -> Result<()> {
        let mut program = Command::new(retrace);
        let desktop = Desktop::open(
            program.current_dir(root()).args(self.arguments.split_whitespace()),
            self.size,
        )?;
        desktop.await_title(if self.arguments.starts_with("scene") { ".toml" } else { "frame" })?;
        desktop.xdotool(self.actions)?;
        let mut last = Vec::new();
        for _ in 0..MOST_TRIES {
            sleep(SETTLED);
            desktop.photograph(path)?;
            if std::mem::replace(&mut last, fs::read(path)?) == last {
                break;
            }
        }
        Ok(())
    }
}
