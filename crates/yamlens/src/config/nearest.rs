//! Finds the `yamlens.toml` that applies to a file.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::{Config, ConfigError, FILE_NAME, matches};
use crate::disk::Disk;
use crate::disk::paths::has_any_under;
use crate::locks::lock;

pub(crate) type Found = Option<Result<Arc<Config>, Arc<ConfigError>>>;

/// The nearest `yamlens.toml` of each folder that was asked about.
#[derive(Default)]
pub(crate) struct Configs {
    by_folder: Mutex<HashMap<PathBuf, Found>>,
    disk: Disk,
    /// The files that were looked for or read. Only [`Self::tracking`] notes them.
    consulted: Arc<Mutex<BTreeSet<PathBuf>>>,
}

impl Configs {
    /// Settings that can follow changes to files, through [`Self::forget_if_affected_by`].
    pub(crate) fn tracking(disk: Disk) -> Self {
        let consulted: Arc<Mutex<BTreeSet<PathBuf>>> = Arc::default();
        let noted = consulted.clone();
        let disk = Disk::observed_by(move |path| {
            lock(&noted).insert(path.into());
            disk.announce(path);
        });
        Self { by_folder: Mutex::default(), disk, consulted }
    }

    /// The one that applies to a file or folder, whose path is absolute.
    pub(crate) fn above(&self, path: &Path) -> Found {
        let folder = path.parent()?;
        if let Some(known) = lock(&self.by_folder).get(folder) {
            return known.clone();
        }
        let file = folder.join(FILE_NAME);
        let found = match self.disk.exists(&file) {
            true => Some(Config::load(&file, &self.disk).map(Arc::new).map_err(Arc::new)),
            false => self.above(folder),
        };
        lock(&self.by_folder).insert(folder.into(), found.clone());
        found
    }

    pub(crate) fn excludes(&self, path: &Path, is_folder: bool) -> bool {
        matches!(self.above(path), Some(Ok(config)) if matches(&config.exclude, path, is_folder))
    }

    /// Has all settings read again if they rest on this file or folder, and tells whether they do.
    pub(crate) fn forget_if_affected_by(&self, path: &Path) -> bool {
        let is_affected = has_any_under(&lock(&self.consulted), path);
        if is_affected {
            lock(&self.by_folder).clear();
            lock(&self.consulted).clear();
        }
        is_affected
    }
}
