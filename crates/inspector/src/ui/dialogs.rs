//! Files going in and out: the system's dialogs, screenshots and TWEAK's files.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use retrace_lab::export::{write_atomically, write_png};
use retrace_machine::Edit;
use retrace_vga::Card;
use rfd::FileDialog;

use crate::shell::Errand;
use crate::{Inspector, Purpose, Run, files};

/// Nobody cancels a dialog this soon: there was none.
const NEVER_SHOWN: Duration = Duration::from_millis(300);

/// A file dialog that is open.
pub struct Dialog {
    purpose: Purpose,
    /// The card as it was when the user asked.
    card: Option<Box<Card>>,
    answer: Errand<(Option<PathBuf>, Duration)>,
}

/// A run's name, fit to be part of a file's.
fn stem(run: &Run) -> String {
    let name = run.request().origin.to_string();
    name.replace(|character: char| !character.is_alphanumeric(), "-")
}

impl Dialog {
    pub fn open(context: &egui::Context, purpose: Purpose, inspector: &Inspector) -> Self {
        let name = inspector.run().map(stem).unwrap_or_default();
        let save = |what: &str, extensions: &[&str]| {
            FileDialog::new()
                .add_filter(what, extensions)
                .set_file_name(format!("{name}.{}", extensions[0]))
        };
        let dialog = match purpose {
            Purpose::OpenGuest => {
                FileDialog::new().set_title("Open a program, script, picture, module or model")
            }
            Purpose::LoadTweak => FileDialog::new().set_title("Load a TWEAK register file"),
            Purpose::SaveTweak => save("TWEAK registers", &files::TWEAK_EXTENSIONS),
            Purpose::SaveScript => save("Bus script", &["vga"]),
            Purpose::SavePalette => save("JASC or GIMP palette", &["pal", "gpl"]),
        };
        let ask = move || {
            let opened = Instant::now();
            let path = match purpose {
                Purpose::OpenGuest | Purpose::LoadTweak => dialog.pick_file(),
                _ => dialog.save_file(),
            };
            (path, opened.elapsed())
        };
        let card = inspector.run().map(|run| Box::new(run.cursor().card().clone()));
        Self { purpose, card, answer: Errand::start(context, ask) }
    }

    /// Once the dialog has closed, does what it was for, and gives any file to open as a guest.
    pub fn finish(&self, inspector: &mut Inspector) -> Option<Option<PathBuf>> {
        let (path, took) = self.answer.finished()?;
        if path.is_none() && took < NEVER_SHOWN {
            inspector.error = Some(
                "no file dialog could be shown: install xdg-desktop-portal or zenity. A file can \
                 also be dropped on the window."
                    .into(),
            );
        }
        let (Some(file), Some(card)) = (&path, &self.card) else { return Some(path) };
        let mut save_as = |bytes: &[u8]| save(inspector, file, |out| out.write_all(bytes));
        match self.purpose {
            Purpose::OpenGuest => return Some(path),
            Purpose::SaveTweak => save_as(&files::tweak_file(card.registers())),
            Purpose::SaveScript => save_as(files::bus_script(card).as_bytes()),
            Purpose::SavePalette => save_as(files::palette_file(card.dac(), file).as_bytes()),
            Purpose::LoadTweak => load_tweak(inspector, file),
        }
        Some(None)
    }
}

fn save(
    inspector: &mut Inspector,
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) {
    match write_atomically(path, |file| fill(file)) {
        Ok(()) => inspector.say(format!("Saved {}", path.display())),
        Err(error) => inspector.error = Some(format!("cannot write {}: {error}", path.display())),
    }
}

/// Saves the picture in the current folder, under a name that no file has.
pub fn screenshot(inspector: &mut Inspector) {
    let Some(run) = inspector.run() else { return };
    let (picture, name) = (inspector.picture(run), stem(run));
    let mut paths = (1..).map(|number| PathBuf::from(format!("{name}-{number:03}.png")));
    if let Some(path) = paths.find(|path| path.symlink_metadata().is_err()) {
        let path = std::path::absolute(&path).unwrap_or(path);
        save(inspector, &path, |out| write_png(&picture, out));
    }
}

/// Gives the running card the registers in a TWEAK file.
pub fn load_tweak(inspector: &mut Inspector, path: &Path) {
    let name = path.display();
    inspector.error = match files::read_tweak(path) {
        Err(error) => Some(format!("{name}: {error}")),
        Ok(_) if inspector.run().is_none() => {
            Some(format!("{name} holds only registers: open a guest first, then load it over that"))
        }
        Ok(registers) => {
            inspector.say(format!("Set {} registers from {name}", registers.len()));
            inspector.edit(
                registers.into_iter().map(|(register, value)| Edit::Register(register, value)),
            );
            None
        }
    };
}
