//! Finds the `yamlens.toml` that applies to a file.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::{Config, ConfigError, FileSettings, KubernetesRelease, Patterns};
use crate::disk::paths::{absolute, has_any_under};
use crate::disk::workspaces::SETTINGS_FILE;
use crate::disk::{Disk, Workspaces};
use crate::locks::lock;

pub(crate) type Found = Option<Result<Arc<Config>, Arc<ConfigError>>>;

/// The nearest `yamlens.toml` of each folder that was asked about.
#[derive(Default)]
pub(crate) struct Configs {
    /// They learn of the charts that the settings name.
    pub workspaces: Arc<Workspaces>,
    by_folder: Mutex<HashMap<PathBuf, Found>>,
    /// It applies to every file, and no other is looked for.
    only: Option<Arc<Config>>,
    also_excluded: Option<Exclusions>,
    /// The command line gives it for every file.
    kubernetes_version: Option<KubernetesRelease>,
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
    pub(crate) fn new(workspaces: Arc<Workspaces>) -> Self {
        Self { workspaces, ..Self::default() }
    }

    /// Settings that can follow changes to files, through [`Self::forget_if_affected_by`].
    pub(crate) fn tracking(disk: Disk, workspaces: Arc<Workspaces>) -> Self {
        let consulted: Arc<Mutex<BTreeSet<PathBuf>>> = Arc::default();
        let noted = consulted.clone();
        let disk = Disk::observed_by(move |path| {
            lock(&noted).insert(path.into());
            disk.announce(path);
        });
        Self { disk, consulted, ..Self::new(workspaces) }
    }

    /// One file of settings for all files.
    pub(crate) fn only(file: &Path, cwd: &Path, workspaces: Arc<Workspaces>) -> Result<Self, ConfigError> {
        let config = Config::load(file, Some(cwd), &Disk::default())?;
        config.charts().for_each(|chart| workspaces.admit_chart(chart));
        Ok(Self { only: Some(Arc::new(config)), ..Self::new(workspaces) })
    }

    pub(crate) fn with_kubernetes_version(self, kubernetes_version: Option<KubernetesRelease>) -> Self {
        Self { kubernetes_version, ..self }
    }

    /// What its `yamlens.toml` and the command line say of a file.
    pub(crate) fn settings_for(&self, path: &Path) -> Result<FileSettings, Arc<ConfigError>> {
        let config = self.above(path).transpose()?;
        let mut found = config.map_or_else(FileSettings::default, |config| config.settings_for(path));
        if self.kubernetes_version.is_some() {
            Arc::make_mut(&mut found.settings).kubernetes_version = self.kubernetes_version;
        }
        Ok(found)
    }

    /// Whether the command line has named the settings.
    pub(crate) fn is_given(&self) -> bool {
        self.only.is_some()
    }

    /// The same settings with more left out. Outside `cwd`, the patterns start from the `given` folders.
    pub(crate) fn excluding(&self, lines: &[String], cwd: &Path, given: &[PathBuf]) -> Result<Self, ignore::Error> {
        let folders = given.iter().filter(|path| path.is_dir()).cloned();
        let bases: Vec<PathBuf> = [cwd.into()].into_iter().chain(folders).collect();
        let patterns = Patterns::new(lines.iter().map(String::as_str), &bases).map_err(|(_, error)| error)?;
        let paths = lines.iter().map(|line| absolute(cwd, Path::new(line))).collect();
        let also_excluded = Some(Exclusions { patterns, paths });
        let (only, kubernetes_version) = (self.only.clone(), self.kubernetes_version);
        Ok(Self { only, also_excluded, kubernetes_version, ..Self::new(self.workspaces.clone()) })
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
        let file = folder.join(SETTINGS_FILE);
        let found = match self.disk.exists(&file) {
            true => Some(self.load(&file).map(Arc::new).map_err(Arc::new)),
            false => self.above(folder),
        };
        lock(&self.by_folder).insert(folder.into(), found.clone());
        found
    }

    fn load(&self, file: &Path) -> Result<Config, ConfigError> {
        // Settings above the workspace are the user's own. A link in it may be anybody's.
        let is_in_workspace = file.parent().is_some_and(|folder| !self.workspaces.is_outside(folder));
        if is_in_workspace && file.is_file() && self.workspaces.is_link_out(file) {
            let message = "it is a link that leads out of the workspace; name that file with --config".into();
            return Err(ConfigError { path: file.into(), text: String::new(), span: 0..0, message });
        }
        let config = Config::load(file, None, &self.disk)?;
        config.charts().for_each(|chart| self.workspaces.admit_chart(chart));
        Ok(config)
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
