//! The fetched charts and the checkouts of `[mirrors]`, which may come and go while the server runs.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use crate::config::Configs;
use crate::copies::Copies;
use crate::disk::Disk;
use crate::disk::paths::has_any_under;
use crate::locks::lock;

pub(super) struct WatchedCopies {
    current: Mutex<Arc<Copies>>,
    disk: Disk,
    /// The files and folders in which a copy was looked for.
    consulted: Arc<Mutex<BTreeSet<PathBuf>>>,
}

impl WatchedCopies {
    pub(super) fn new(configs: Arc<Configs>, watched: Disk) -> Self {
        let consulted: Arc<Mutex<BTreeSet<PathBuf>>> = Arc::default();
        let noted = consulted.clone();
        let disk = Disk::observed_by(move |path| {
            lock(&noted).insert(path.into());
            watched.announce(path);
        });
        Self { current: Mutex::new(Arc::new(Copies::new(configs, disk.clone()))), disk, consulted }
    }

    pub(super) fn current(&self) -> Arc<Copies> {
        lock(&self.current).clone()
    }

    pub(super) fn set_configs(&self, configs: Arc<Configs>) {
        *lock(&self.current) = Arc::new(Copies::new(configs, self.disk.clone()));
    }

    pub(super) fn is_affected_by(&self, path: &Path) -> bool {
        let consulted = lock(&self.consulted);
        has_any_under(&consulted, path) || path.parent().is_some_and(|folder| consulted.contains(folder))
    }
}
