//! A private X display with one of Retrace's windows on it, worked as a person would. The window
//! tests use it too. It needs Xvfb, xdotool and ImageMagick.

use std::io::{self, BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

/// A software renderer on a busy machine is slow to start.
const PATIENCE: Duration = Duration::from_secs(90);
const POLL: Duration = Duration::from_millis(100);

/// A process that ends when this is dropped.
struct Owned(Child);

impl Drop for Owned {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

pub struct Desktop {
    _program: Owned,
    _server: Owned,
    display: String,
    window: String,
}

/// Tries until `attempt` gives something.
pub fn wait_for<T>(
    what: &str,
    mut attempt: impl FnMut() -> io::Result<Option<T>>,
) -> io::Result<T> {
    let began = Instant::now();
    while began.elapsed() < PATIENCE {
        match attempt()? {
            Some(result) => return Ok(result),
            None => sleep(POLL),
        }
    }
    Err(io::Error::other(format!("gave up waiting for {what}")))
}

impl Desktop {
    /// Starts `program` on a new display, and gives its window this size and the keyboard.
    pub fn open(program: &mut Command, size: [u32; 2]) -> io::Result<Self> {
        let mut xvfb = Command::new("Xvfb");
        xvfb.args([
            "-displayfd",
            "1",
            "-noreset",
            "-nolisten",
            "tcp",
            "-screen",
            "0",
            "1920x1200x24",
        ]);
        let mut server = Owned(xvfb.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?);
        let mut number = String::new();
        BufReader::new(server.0.stdout.as_mut().expect("it is piped")).read_line(&mut number)?;
        let display = format!(":{}", number.trim());
        let program =
            Owned(program.env("DISPLAY", &display).env_remove("WAYLAND_DISPLAY").spawn()?);

        let mut desktop =
            Self { _program: program, _server: server, display, window: String::new() };
        let find = || Ok(desktop.xdotool("search --onlyvisible --name Retrace").ok());
        desktop.window = wait_for("the window", find)?;
        desktop.xdotool("mousemove 1919 1199 windowmove WINDOW 0 0 windowfocus WINDOW")?;
        desktop.resize(size)?;
        Ok(desktop)
    }

    fn run(&self, program: &str, arguments: &[&str]) -> io::Result<String> {
        let output =
            Command::new(program).args(arguments).env("DISPLAY", &self.display).output()?;
        if !output.status.success() {
            let said = String::from_utf8_lossy(&output.stderr);
            return Err(io::Error::other(format!("{program} {arguments:?} failed: {said}")));
        }
        Ok(String::from_utf8_lossy(&output.stdout).trim().into())
    }

    /// Runs xdotool. `WINDOW` in the commands stands for the window.
    pub fn xdotool(&self, commands: &str) -> io::Result<String> {
        let commands = commands.replace("WINDOW", &self.window);
        self.run("xdotool", &commands.split_whitespace().collect::<Vec<_>>())
    }

    pub fn resize(&self, [width, height]: [u32; 2]) -> io::Result<()> {
        self.xdotool(&format!("windowsize WINDOW {width} {height}")).map(drop)
    }

    /// Waits for the title to hold `words`, and gives all of it.
    pub fn await_title(&self, words: &str) -> io::Result<String> {
        let title =
            || Ok(Some(self.xdotool("getwindowname WINDOW")?).filter(|it| it.contains(words)));
        wait_for(&format!("the title `{words}`"), title)
    }

    /// Saves the window as a PNG file.
    pub fn photograph(&self, path: &Path) -> io::Result<()> {
        // Given a window that has gone, `import` waits for a click.
        self.xdotool("getwindowname WINDOW")?;
        let file = format!("png24:{}", path.display());
        self.run("import", &["-silent", "-strip", "-window", &self.window, &file]).map(drop)
    }
}
