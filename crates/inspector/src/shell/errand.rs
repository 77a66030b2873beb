//! Waiting done on another thread, which wakes the window when it has news.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, SystemTime};
use std::{fs, thread};

/// One slow call, such as a file dialog, made without stopping the window.
#[derive(Debug)]
pub struct Errand<T>(Receiver<T>);

impl<T: Send + 'static> Errand<T> {
    /// Starts `work`.
    pub fn start(context: &egui::Context, work: impl FnOnce() -> T + Send + 'static) -> Self {
        let (context, (sender, receiver)) = (context.clone(), mpsc::channel());
        thread::spawn(move || sender.send(work()).map(|()| context.request_repaint()).is_ok());
        Self(receiver)
    }

    /// Its result, once.
    pub fn finished(&self) -> Option<T> {
        self.0.try_recv().ok()
    }
}

/// Notices when a file is saved or rebuilt.
#[derive(Debug)]
pub struct FileWatch {
    changes: Receiver<()>,
    /// Dropping this ends the thread.
    _alive: Sender<()>,
}

const WATCH_PERIOD: Duration = Duration::from_millis(200);

fn version(path: &Path) -> Option<(SystemTime, u64)> {
    fs::metadata(path).and_then(|file| Ok((file.modified()?, file.len()))).ok()
}

impl FileWatch {
    /// Starts watching. A change is reported once the file has stopped changing, so that a
    /// half-written one is not read.
    pub fn start(context: &egui::Context, path: PathBuf) -> Self {
        let ((changed, changes), (_alive, alive)) = (mpsc::channel(), mpsc::channel());
        let (context, mut reported) = (context.clone(), version(&path));
        thread::spawn(move || {
            let mut last = reported;
            while alive.recv_timeout(WATCH_PERIOD) == Err(RecvTimeoutError::Timeout) {
                let now = version(&path);
                if now.is_some() && now == last && now != reported && changed.send(()).is_ok() {
                    reported = now;
                    context.request_repaint();
                }
                last = now;
            }
        });
        Self { changes, _alive }
    }

    /// Whether the file has changed since the last call.
    pub fn changed(&self) -> bool {
        self.changes.try_iter().count() > 0
    }
}
