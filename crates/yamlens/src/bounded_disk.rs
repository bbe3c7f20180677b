//! The disk as the analysis sees it: nothing outside the workspaces is there.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ignore::{DirEntry, WalkBuilder};

use crate::disk::workspaces::OUTSIDE;
use crate::disk::{Disk, Workspaces};
use crate::walk;

pub(crate) struct BoundedDisk {
    /// For what the user's settings name.
    pub unbounded: Disk,
    pub workspaces: Arc<Workspaces>,
}

impl BoundedDisk {
    /// A file's text, or a sentence that says why it cannot be had.
    pub(crate) fn read(&self, path: &Path) -> Result<String, String> {
        if self.is_outside(path) {
            return Err(OUTSIDE.into());
        }
        self.unbounded.read(path)
    }

    pub(crate) fn read_bytes(&self, path: &Path, most_bytes: u64) -> Option<Vec<u8>> {
        if self.is_outside(path) && !self.workspaces.is_named_chart(path) {
            return None;
        }
        self.unbounded.read_bytes(path, most_bytes)
    }

    pub(crate) fn size(&self, path: &Path) -> Option<u64> {
        if self.is_outside(path) {
            return None;
        }
        Some(path.metadata().ok()?.len())
    }

    pub(crate) fn exists(&self, path: &Path) -> bool {
        self.unbounded.exists(path) && !self.workspaces.is_outside(path)
    }

    pub(crate) fn is_outside(&self, path: &Path) -> bool {
        // A link may be pointed elsewhere.
        self.unbounded.announce(path);
        self.workspaces.is_outside(path)
    }

    /// The regular files below a folder that Git does not ignore.
    pub(crate) fn list_tracked(&self, top: &Path) -> Vec<PathBuf> {
        if self.is_outside(top) {
            return Vec::new();
        }
        let walk = walk::as_git_would(top, &self.workspaces).filter_entry(|entry| entry.file_name() != ".git").build();
        walk.flatten().filter(|entry| self.is_file_inside(entry)).map(DirEntry::into_path).collect()
    }

    /// The regular files in a folder and, if `deep`, in those below it, in order. A link that leads out is among them,
    /// so that the folder is not taken to be fully known.
    pub(crate) fn list(&self, folder: &Path, deep: bool) -> Vec<PathBuf> {
        if !self.exists(folder) {
            return Vec::new();
        }
        let walk = WalkBuilder::new(folder).standard_filters(false).max_depth((!deep).then_some(1)).build();
        let mut files = Vec::new();
        for entry in walk.flatten() {
            if entry.path().is_file() {
                files.push(entry.into_path());
            } else if deep {
                self.unbounded.announce(entry.path());
            }
        }
        files.sort();
        files
    }

    /// A walk enters no linked folder, so only an entry that is a link itself can lead out.
    fn is_file_inside(&self, entry: &DirEntry) -> bool {
        if entry.path_is_symlink() {
            return entry.path().is_file() && !self.workspaces.is_outside(entry.path());
        }
        entry.file_type().is_some_and(|kind| kind.is_file())
    }
}
