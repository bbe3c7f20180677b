//! Finds the `yamlens.toml` that applies to a file.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::{Config, ConfigError, FILE_NAME, Patterns};
use crate::disk::Disk;
use crate::disk::paths::{absolute, has_any_under};
use crate::locks::lock;

pub(crate) type Found = Option<Result<Arc<Config>, Arc<ConfigError>>>;

/// The nearest `yamlens.toml` of each folder that was asked about.
#[derive(Default)]
pub(crate) struct Configs {
    by_folder: Mutex<HashMap<PathBuf, Found>>,
    /// It applies to every file, and no other is looked for.
    only: Option<Arc<Config>>,
    also_excluded: Option<Exclusions>,
    disk: Disk,
    /// The files that were looked for or read. Only [`Self::tracking`] notes them.
    consulted: Arc<Mutex<BTreeSet<PathBuf>>>,
}

/// What the command line leaves out. Each argument counts as a pattern and as a path.
struct Exclusions {
    patterns: Patterns,
    paths: Vec<PathBuf>,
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
        Self { disk, consulted, ..Self::default() }
    }

    /// One file of settings for all files.
    pub(crate) fn only(file: &Path, cwd: &Path) -> Result<Self, ConfigError> {
        let config = Config::load(file, Some(cwd), &Disk::default())?;
        Ok(Self { only: Some(Arc::new(config)), ..Self::default() })
    }

    /// The same settings with more left out. Outside `cwd`, the patterns start from the `given` folders.
    pub(crate) fn excluding(&self, lines: &[String], cwd: &Path, given: &[PathBuf]) -> Result<Self, ignore::Error> {
        let folders = given.iter().filter(|path| path.is_dir()).cloned();
        let bases: Vec<PathBuf> = [cwd.into()].into_iter().chain(folders).collect();
        let patterns = Patterns::new(lines.iter().map(String::as_str), &bases).map_err(|(_, error)| error)?;
        let paths = lines.iter().map(|line| absolute(cwd, Path::new(line))).collect();
        Ok(Self { only: self.only.clone(), also_excluded: Some(Exclusions { patterns, paths }), ..Self::default() })
    }

    /// The one that applies to a file or folder, whose path is absolute.
    pub(crate) fn above(&self, path: &Path) -> Found {
        if let Some(only) = &self.only {
            return Some(Ok(only.clone()));
        }
        let folder = path.parent()?;
        if let Some(known) = lock(&self.by_folder).get(folder) {
            return known.clone();
        }
        let file = folder.join(FILE_NAME);
        let found = match self.disk.exists(&file) {
            true => Some(Config::load(&file, None, &self.disk).map(Arc::new).map_err(Arc::new)),
            false => self.above(folder),
        };
        lock(&self.by_folder).insert(folder.into(), found.clone());
        found
    }

    /// What is wrong with a file's settings, or with the baseline that they name.
    pub(crate) fn error_above(&self, path: &Path) -> Option<Arc<ConfigError>> {
        self.above(path)?.map_or_else(Some, |config| config.baseline.clone()?.err())
    }

    pub(crate) fn excludes(&self, path: &Path, is_folder: bool) -> bool {
        let is_left_out = |Exclusions { patterns, paths }: &Exclusions| {
            patterns.matches(path, is_folder) || paths.iter().any(|excluded| path.starts_with(excluded))
        };
        self.also_excluded.as_ref().is_some_and(is_left_out)
            || matches!(self.above(path), Some(Ok(config)) if config.exclude.matches(path, is_folder))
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
