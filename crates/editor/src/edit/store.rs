//! The scene's file, and the draft beside it that holds whatever has not been saved.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use retrace_lab::export::{folder_of, write_atomically};
use retrace_scene::{FileError, Form, Scene, SceneFile, limits};

/// Why a scene could not be opened or saved.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each variant's message describes it")]
pub enum StoreError {
    #[error("cannot read {}: {cause}; check the path", path.display())]
    Read { path: PathBuf, cause: io::Error },
    #[error("cannot write {}: {cause}; use Save as to put the scene elsewhere", path.display())]
    Write { path: PathBuf, cause: io::Error },
    #[error("there is no folder {}; make it, or give another path", .0.display())]
    NoFolder(PathBuf),
    #[error("{} has unsaved changes in another editor; use that window, or close it", .0.display())]
    Busy(PathBuf),
    #[error("the editor saves text; end the name in .toml, then use `retrace scene pack`")]
    Packed,
    #[error(transparent)]
    Scene(#[from] FileError),
}

/// One scene's place on disk.
#[derive(Debug)]
pub(super) struct Store {
    pub path: PathBuf,
    /// The scene as it was last read or saved.
    pub saved: Scene,
    /// The text that the file then held, if there was a file.
    text: Option<String>,
    /// Whether the work in hand began from that text, so that saving may replace it.
    may_replace: bool,
    /// Held while the draft is this editor's.
    lock: Option<Lock>,
}

impl Store {
    /// Opens a scene, or starts one if there is no such file. A packed scene has lost its names and
    /// its last digits, so it is never written back: it gets a text file that does not exist yet.
    pub fn open(path: &Path) -> Result<Self, StoreError> {
        let (saved, form) = read(path)?.map(|file| (file.scene, file.form)).unzip();
        let mut store = match form {
            Some(Form::Text(text)) => Self::at(path, Some(text))?,
            None if !is_packed(path) => Self::at(path, None)?,
            _ => Self::at(&unused(path.with_extension("toml")), None)?,
        };
        store.saved = saved.unwrap_or_default();
        Ok(store)
    }

    fn at(path: &Path, text: Option<String>) -> Result<Self, StoreError> {
        if !folder_of(path).is_dir() {
            return Err(StoreError::NoFolder(folder_of(path).to_owned()));
        }
        Ok(Self {
            path: path.to_owned(),
            saved: Scene::default(),
            text,
            may_replace: true,
            lock: None,
        })
    }

    pub fn draft_path(&self) -> PathBuf {
        self.path.with_added_extension("unsaved")
    }

    /// The work that an earlier run left unsaved.
    pub fn recover(&mut self) -> Result<Option<Scene>, StoreError> {
        let Some(draft) = read(&self.draft_path())? else { return Ok(None) };
        self.lock = Some(Lock::take(&self.path)?);
        if draft.scene == self.saved {
            return self.drop_draft().map(|()| None);
        }
        let written = |path: &Path| fs::metadata(path).and_then(|file| file.modified()).ok();
        self.may_replace = written(&self.path) <= written(&self.draft_path());
        Ok(Some(draft.scene))
    }

    /// Makes the draft hold `scene`, or removes it if that is what the file holds.
    pub fn keep_draft(&mut self, scene: &Scene) -> Result<(), StoreError> {
        if *scene == self.saved {
            return self.drop_draft();
        }
        if self.lock.is_none() {
            let lock = Lock::take(&self.path)?;
            // Any draft that is there was left by another editor since this one opened.
            back_up(&self.draft_path())?;
            self.lock = Some(lock);
        }
        self.write(&self.draft_path(), &scene.to_toml())
    }

    fn drop_draft(&mut self) -> Result<(), StoreError> {
        let (lock, path) = (self.lock.take(), self.draft_path());
        if lock.is_some() && path.is_file() {
            fs::remove_file(&path).map_err(|cause| StoreError::Write { path, cause })?;
        }
        Ok(())
    }

    /// Writes the file, keeping its comments. If it holds changes that were made elsewhere, they
    /// are first copied to the backup whose path is returned.
    pub fn save(&mut self, scene: &Scene) -> Result<Option<PathBuf>, StoreError> {
        let is_foreign = !self.may_replace || !matches!(self.news(), Ok(None));
        let backup = if is_foreign { back_up(&self.path)? } else { None };
        let text = match &self.text {
            Some(old) if *scene == self.saved => old.clone(),
            Some(old) => scene.to_toml_keeping_comments(old),
            None => scene.to_toml(),
        };
        self.write(&self.path, &text)?;
        self.agree(scene.clone(), text);
        self.drop_draft()?;
        Ok(backup)
    }

    /// As [`Store::save`], to another file, which becomes this scene's.
    pub fn save_as(&mut self, path: &Path, scene: &Scene) -> Result<Option<PathBuf>, StoreError> {
        if is_packed(path) {
            return Err(StoreError::Packed);
        }
        if path == self.path {
            return self.save(scene);
        }
        let mut other = Self {
            saved: self.saved.clone(),
            may_replace: false,
            ..Self::at(path, self.text.clone())?
        };
        let backup = other.save(scene)?;
        std::mem::replace(self, other).drop_draft()?;
        Ok(backup)
    }

    /// Writes the scene's file or its draft, which no more people may read than may read the scene.
    fn write(&self, path: &Path, text: &str) -> Result<(), StoreError> {
        let permissions = fs::metadata(&self.path).map(|scene| scene.permissions());
        let written = write_atomically(path, |file| {
            if let Ok(permissions) = permissions
                && !permissions.readonly()
            {
                file.get_ref().set_permissions(permissions)?;
            }
            file.write_all(text.as_bytes())?;
            file.flush()?;
            // Otherwise a power cut could leave the new name on an empty file.
            file.get_ref().sync_data()
        });
        written.map_err(|cause| StoreError::Write { path: path.to_owned(), cause })
    }

    /// The file's scene and text, if something else has changed them.
    pub fn news(&self) -> Result<Option<(Scene, String)>, StoreError> {
        Ok(match read(&self.path)? {
            None => None,
            Some(SceneFile { scene, form: Form::Text(text), .. }) => {
                (self.text.as_ref() != Some(&text)).then_some((scene, text))
            }
            Some(_) => return Err(StoreError::Packed),
        })
    }

    /// Takes note that the file holds this, and that work goes on from it.
    pub fn agree(&mut self, scene: Scene, text: String) {
        (self.saved, self.text, self.may_replace) = (scene, Some(text), true);
    }
}

fn is_packed(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("rsc"))
}

fn read(path: &Path) -> Result<Option<SceneFile>, StoreError> {
    let (mut bytes, most) = (Vec::new(), limits::TEXT_BYTES as u64 + 1);
    match File::open(path).and_then(|file| file.take(most).read_to_end(&mut bytes)) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(None),
        Err(cause) => return Err(StoreError::Read { path: path.to_owned(), cause }),
        // An empty file, as `touch` makes, is a new scene.
        Ok(0) if !is_packed(path) => return Ok(None),
        Ok(_) => {}
    }
    let file = SceneFile::decode(&path.to_string_lossy(), &bytes)?;
    // Edits are found by comparing scenes, and one that holds a `nan` differs even from itself.
    if !file.scene.eq(&file.scene) {
        file.build()?;
    }
    Ok(Some(file))
}

/// Copies a file, if there is one, to a name that is not in use.
fn back_up(path: &Path) -> Result<Option<PathBuf>, StoreError> {
    if !path.is_file() {
        return Ok(None);
    }
    let backup = unused(path.with_added_extension("bak"));
    match fs::copy(path, &backup) {
        Ok(_) => Ok(Some(backup)),
        Err(cause) => Err(StoreError::Write { path: backup, cause }),
    }
}

/// `a.toml`, or else `a.2.toml`, and so on.
fn unused(path: PathBuf) -> PathBuf {
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    let (mut free, mut number) = (path.clone(), 1);
    while free.exists() {
        number += 1;
        free = path.with_extension(format!("{number}.{extension}"));
    }
    free
}

/// Keeps two editors from sharing one draft. The system frees it if the process dies.
#[derive(Debug)]
struct Lock {
    path: PathBuf,
    /// `None` where there can be no lock file, as in a read-only folder.
    _file: Option<File>,
}

impl Lock {
    fn take(scene: &Path) -> Result<Self, StoreError> {
        let path = scene.with_added_extension("unsaved.lock");
        let file = File::options().create(true).append(true).open(&path).ok();
        match file.as_ref().map(File::try_lock) {
            Some(Err(TryLockError::WouldBlock)) => Err(StoreError::Busy(scene.to_owned())),
            _ => Ok(Self { path, _file: file }),
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // A file that is left behind locks nothing.
        let _ = fs::remove_file(&self.path);
    }
}
