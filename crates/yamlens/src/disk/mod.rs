//! Reads the file system.

pub(crate) mod paths;
pub(crate) mod text_file;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ignore::WalkBuilder;

use text_file::TextFile;

type Observer = dyn Fn(&Path) + Send + Sync;

/// The way to the files that results and settings rest on.
#[derive(Clone, Default)]
pub(crate) struct Disk {
    /// Hears of each path just before it is looked at. The server watches those paths.
    observer: Option<Arc<Observer>>,
}

impl Disk {
    pub(crate) fn observed_by(observer: impl Fn(&Path) + Send + Sync + 'static) -> Self {
        Self { observer: Some(Arc::new(observer)) }
    }

    /// Tells the observer of a path that is about to be looked at.
    pub(crate) fn announce(&self, path: &Path) {
        if let Some(observer) = &self.observer {
            observer(path);
        }
    }

    /// A file's text, or a sentence that says why it cannot be had.
    pub(crate) fn read(&self, path: &Path) -> Result<String, String> {
        if !self.exists(path) {
            return Err("there is no such file".into());
        }
        TextFile::open_regular(path).map(|file| file.text).map_err(|error| error.to_string())
    }

    /// `None` for anything but a regular file of at most `most_bytes`.
    pub(crate) fn read_bytes(&self, path: &Path, most_bytes: u64) -> Option<Vec<u8>> {
        let fits = self.is_file(path) && path.metadata().ok()?.len() <= most_bytes;
        fits.then(|| std::fs::read(path).ok())?
    }

    pub(crate) fn exists(&self, path: &Path) -> bool {
        self.announce(path);
        path.exists()
    }

    pub(crate) fn is_file(&self, path: &Path) -> bool {
        self.announce(path);
        path.is_file()
    }

    /// The regular files below a folder that Git does not ignore.
    pub(crate) fn list_tracked(&self, top: &Path) -> Vec<PathBuf> {
        self.announce(top);
        let mut walk = WalkBuilder::new(top);
        walk.hidden(false).ignore(false).require_git(false).filter_entry(|entry| entry.file_name() != ".git");
        let is_file =
            |entry: &ignore::DirEntry| entry.file_type().is_some_and(|kind| kind.is_file()) || entry.path().is_file();
        walk.build().flatten().filter(is_file).map(ignore::DirEntry::into_path).collect()
    }

    /// The regular files in a folder and, if `deep`, in those below it, in order.
    pub(crate) fn list(&self, folder: &Path, deep: bool) -> Vec<PathBuf> {
        self.announce(folder);
        let walk = WalkBuilder::new(folder).standard_filters(false).max_depth((!deep).then_some(1)).build();
        let mut files = Vec::new();
        for path in walk.flatten().map(ignore::DirEntry::into_path) {
            if path.is_file() {
                files.push(path);
            } else if deep {
                self.announce(&path);
            }
        }
        files.sort();
        files
    }
}
