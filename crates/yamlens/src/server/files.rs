//! The files as the server shows them to the analysis. Open documents are laid over them by the project.

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use yamlens_analysis::{CustomResources, Field, Files, KubernetesRelease};
use yamlens_workspace::RemoteChart;

use super::copies::WatchedCopies;
use crate::bounded_disk::BoundedDisk;
use crate::definitions::{self, Index};
use crate::locks::lock;

pub(super) struct ServedFiles {
    pub disk: BoundedDisk,
    pub copies: WatchedCopies,
    /// Those of the workspace folders and the open documents, as far as they have been indexed.
    pub definitions: Mutex<Index>,
    /// Whether any file has ever asked for one.
    pub are_definitions_used: AtomicBool,
}

impl Files for ServedFiles {
    fn read(&self, path: &Path) -> Result<String, String> {
        self.disk.read(path)
    }

    fn read_named(&self, path: &Path) -> Result<String, String> {
        self.disk.unbounded.read(path)
    }

    fn is_outside(&self, path: &Path) -> bool {
        self.disk.is_outside(path)
    }

    fn read_bytes(&self, path: &Path, most_bytes: u64) -> Option<Vec<u8>> {
        self.disk.read_bytes(path, most_bytes)
    }

    fn size(&self, path: &Path) -> Option<u64> {
        self.disk.size(path)
    }

    fn exists(&self, path: &Path) -> bool {
        self.disk.exists(path)
    }

    fn list(&self, folder: &Path, deep: bool) -> Vec<PathBuf> {
        self.disk.list(folder, deep)
    }

    fn workspace_of(&self, folder: &Path) -> Option<PathBuf> {
        self.disk.workspaces.top_of(folder)
    }

    fn workspace_files(&self, top: &Path) -> Vec<PathBuf> {
        if self.disk.workspaces.is_searchable(top) { self.disk.list_tracked(top) } else { self.disk.list(top, false) }
    }

    fn fetched_copy(&self, chart: &RemoteChart, file: &Path) -> Option<PathBuf> {
        self.copies.current().chart(chart, file)
    }

    fn checkout_of(&self, url: &str, file: &Path) -> Option<PathBuf> {
        self.copies.current().checkout(url, file)
    }

    fn kubernetes_version(&self, file: &Path) -> Option<KubernetesRelease> {
        self.copies.current().kubernetes_version(file)
    }

    fn stream_definitions(&self, path: &Path) -> Option<CustomResources> {
        self.disk.unbounded.announce(path);
        Some(definitions::in_file(path))
    }

    fn custom_resource(&self, api_version: &str, kind: &str) -> Option<Field> {
        self.are_definitions_used.store(true, Ordering::Relaxed);
        Field::any_of(lock(&self.definitions).types(api_version, kind))
    }

    fn defined_kinds(&self) -> Vec<(String, String, PathBuf)> {
        self.are_definitions_used.store(true, Ordering::Relaxed);
        lock(&self.definitions).kinds()
    }
}
