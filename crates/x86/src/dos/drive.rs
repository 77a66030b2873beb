//! Drive C: the program's folder, under an overlay in memory.
//!
//! The folder is reached only through a [`Dir`], which refuses any path or link that leads out of
//! it. A file is read whole when it is first opened, and changed only in memory. If the drive is
//! writable, changed files then replace the folder's, each in one step.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use cap_std::fs::{Dir, OpenOptions};

use super::error::{Error, Result};
use super::names;

/// The most that the files in memory may come to. Past it, the disk is full.
pub const CAPACITY: usize = 256 << 20;
/// The most files and directories that a program can open or make.
const MOST_NODES: usize = 16_384;

#[derive(Default)]
pub struct Contents {
    pub bytes: Vec<u8>,
    /// Whether the folder's copy is out of date.
    pub changed: bool,
}

pub type File = Rc<RefCell<Contents>>;

/// What the overlay has at a path, in place of whatever the folder has.
enum Node {
    File(File),
    Directory,
    Removed,
}

/// What there is at a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    File { size: u64 },
    Directory,
}

impl Entry {
    /// Its size as DOS gives it.
    pub fn size(self) -> u32 {
        match self {
            Entry::File { size } => u32::try_from(size).unwrap_or(u32::MAX),
            Entry::Directory => 0,
        }
    }
}

/// Paths here are relative to the folder, and spelt as the host spells them.
#[derive(Default)]
pub struct Drive {
    folder: Option<Dir>,
    writable: bool,
    overlay: BTreeMap<PathBuf, Node>,
    /// The bytes that have been read into memory or written there, less those that were dropped.
    used: usize,
    pub current: PathBuf,
    /// The files that could not be written to the folder, and why.
    pub failures: BTreeMap<PathBuf, io::Error>,
}

impl Drive {
    pub fn new(folder: &Path, writable: bool) -> io::Result<Drive> {
        let mut drive = Drive::default();
        drive.folder = Some(Dir::open_ambient_dir(folder, cap_std::ambient_authority())?);
        drive.writable = writable;
        Ok(drive)
    }

    /// Whether a program has changed files that the folder will not get.
    pub fn has_unsaved_changes(&self) -> bool {
        !self.writable
            && self
                .overlay
                .values()
                .any(|node| !matches!(node, Node::File(file) if !file.borrow().changed))
    }

    fn writable_folder(&self) -> Option<&Dir> {
        self.folder.as_ref().filter(|_| self.writable)
    }

    /// Devices, pipes and links that lead outside are not there.
    pub fn entry(&self, path: &Path) -> Option<Entry> {
        match self.overlay.get(path) {
            Some(Node::File(file)) => Some(Entry::File { size: file.borrow().bytes.len() as u64 }),
            Some(Node::Directory) => Some(Entry::Directory),
            Some(Node::Removed) => None,
            None if path.as_os_str().is_empty() => Some(Entry::Directory),
            None => match self.folder.as_ref()?.metadata(path).ok()? {
                metadata if metadata.is_dir() => Some(Entry::Directory),
                metadata => metadata.is_file().then(|| Entry::File { size: metadata.len() }),
            },
        }
    }

    /// The names in a directory, in order. Some may have been removed.
    pub fn names(&self, directory: &Path) -> BTreeSet<String> {
        let on_host = self
            .folder
            .iter()
            .flat_map(|folder| folder.read_dir(Path::new(".").join(directory)))
            .flatten()
            .flatten();
        let in_overlay = self
            .overlay
            .keys()
            .filter(|path| path.parent() == Some(directory))
            .filter_map(|path| path.file_name());
        on_host
            .map(|entry| entry.file_name())
            .chain(in_overlay.map(Into::into))
            .filter_map(|name| name.into_string().ok())
            .collect()
    }

    /// The path that a program means by `name`. Its last part need not exist.
    pub fn resolve(&self, name: &str) -> Result<PathBuf> {
        let name = match name.split_once(':') {
            Some(("C" | "c", rest)) => rest,
            Some(_) => return Err(Error::PathNotFound),
            None => name,
        };
        let mut path =
            if name.starts_with(['\\', '/']) { PathBuf::new() } else { self.current.clone() };
        for part in name.split(['\\', '/']).map(str::trim_ascii).filter(|part| !part.is_empty()) {
            match part {
                _ if self.entry(&path) != Some(Entry::Directory) => {
                    return Err(Error::PathNotFound);
                }
                "." => {}
                ".." if path.pop() => {}
                _ => path.push(self.find(&path, part).ok_or(Error::PathNotFound)?),
            }
        }
        Ok(path)
    }

    /// The host's name for `part` in a directory, or the name that a new file would get. A name
    /// that is too long for DOS matches in full, or else cut short if no other is then the same.
    fn find(&self, directory: &Path, part: &str) -> Option<String> {
        let (names, short) = (self.names(directory), names::short(part));
        let in_full = |wanted: &str| names.iter().find(|name| name.eq_ignore_ascii_case(wanted));
        let mut alike = names
            .iter()
            .filter(|name| short.eq_ignore_ascii_case(part) && names::short(name) == short);
        let found = in_full(part)
            .or_else(|| in_full(&short))
            .or(alike.next().filter(|_| alike.next().is_none()));
        let is_legal = !short.is_empty()
            && !short.starts_with('.')
            && !short.contains(|c: char| c.is_control() || "\"*:<>?|".contains(c));
        found.cloned().or(is_legal.then_some(short))
    }

    fn put(&mut self, path: &Path, node: Node) -> Result {
        if self.overlay.len() >= MOST_NODES && !self.overlay.contains_key(path) {
            return Err(Error::AccessDenied);
        }
        if let Some(Node::File(old)) = self.overlay.insert(path.into(), node)
            && Rc::strong_count(&old) == 1
        {
            self.used -= old.borrow().bytes.len();
        }
        Ok(())
    }

    pub fn open(&mut self, path: &Path) -> Result<File> {
        match (self.overlay.get(path), self.entry(path), &self.folder) {
            (Some(Node::File(file)), ..) => Ok(file.clone()),
            (_, Some(Entry::File { size }), Some(folder)) if size <= self.free() as u64 => {
                let file = File::new(Contents { bytes: folder.read(path)?, changed: false }.into());
                self.put(path, Node::File(file.clone()))?;
                self.used += file.borrow().bytes.len();
                Ok(file)
            }
            (_, Some(_), _) => Err(Error::AccessDenied),
            (_, None, _) => Err(Error::FileNotFound),
        }
    }

    /// Makes an empty file, in place of any that is there.
    pub fn create(&mut self, path: &Path) -> Result<File> {
        if self.entry(path) == Some(Entry::Directory) {
            return Err(Error::AccessDenied);
        }
        let file = File::new(Contents { bytes: Vec::new(), changed: true }.into());
        self.put(path, Node::File(file.clone()))?;
        Ok(file)
    }

    pub fn free(&self) -> usize {
        CAPACITY.saturating_sub(self.used)
    }

    /// Makes a file `length` bytes long, and says whether there was room.
    pub fn set_length(&mut self, contents: &mut Contents, length: usize) -> bool {
        let has_room = length <= contents.bytes.len() + self.free();
        if has_room {
            self.used = self.used + length - contents.bytes.len();
            contents.bytes.resize(length, 0);
            contents.bytes.shrink_to(2 * length);
            contents.changed = true;
        }
        has_room
    }

    pub fn remove(&mut self, path: &Path) -> Result {
        match self.entry(path).ok_or(Error::FileNotFound)? {
            Entry::Directory => Err(Error::AccessDenied),
            Entry::File { .. } => {
                self.on_host(
                    |folder| if folder.exists(path) { folder.remove_file(path) } else { Ok(()) },
                )?;
                self.put(path, Node::Removed)
            }
        }
    }

    /// Moves a file. Directories stay where they are.
    pub fn rename(&mut self, from: &Path, to: &Path) -> Result {
        let file = self.open(from)?;
        if self.entry(to).is_some() {
            return Err(Error::AccessDenied);
        }
        self.flush();
        self.on_host(|folder| folder.rename(from, folder, to))?;
        self.put(to, Node::File(file))?;
        self.put(from, Node::Removed)
    }

    pub fn make_directory(&mut self, path: &Path) -> Result {
        if self.entry(path).is_some() {
            return Err(Error::AccessDenied);
        }
        self.on_host(|folder| folder.create_dir(path))?;
        self.put(path, Node::Directory)
    }

    pub fn remove_directory(&mut self, path: &Path) -> Result {
        if self.entry(path) != Some(Entry::Directory) {
            return Err(Error::PathNotFound);
        }
        if self.current.starts_with(path)
            || self.names(path).iter().any(|name| self.entry(&path.join(name)).is_some())
        {
            return Err(Error::AccessDenied);
        }
        self.on_host(|folder| folder.remove_dir(path))?;
        self.put(path, Node::Removed)
    }

    fn on_host(&self, change: impl FnOnce(&Dir) -> io::Result<()>) -> Result {
        Ok(self.writable_folder().map_or(Ok(()), change)?)
    }

    /// Writes the changed files to the folder, if it is writable.
    pub fn flush(&mut self) {
        let Some(folder) = self.folder.as_ref().filter(|_| self.writable) else { return };
        for (path, node) in &self.overlay {
            if let Node::File(file) = node
                && std::mem::take(&mut file.borrow_mut().changed)
                && let Err(error) = replace(folder, path, &file.borrow().bytes)
            {
                self.failures.insert(path.clone(), error);
            }
        }
    }
}

/// A run may be stopped while its program still has files open.
impl Drop for Drive {
    fn drop(&mut self) {
        self.flush();
    }
}

fn replace(folder: &Dir, path: &Path, bytes: &[u8]) -> io::Result<()> {
    let permissions = folder.metadata(path).ok().map(|old| old.permissions());
    if permissions.as_ref().is_some_and(|permissions| permissions.readonly()) {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    let draft = path.with_added_extension(format!("retrace-{}", std::process::id()));
    let mut file = folder.open_with(&draft, OpenOptions::new().write(true).create_new(true))?;
    file.write_all(bytes)
        .and_then(|()| permissions.map_or(Ok(()), |permissions| file.set_permissions(permissions)))
        .and_then(|()| folder.rename(&draft, folder, path))
        .inspect_err(|_| _ = folder.remove_file(&draft))
}
