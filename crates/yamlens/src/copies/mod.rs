//! Finds what is at hand of remote charts and Git repositories, without the network.
//!
//! [`Copies`] answers for the analysis. [`Source`] tells where a chart comes from once `[mirrors]` is applied, and
//! [`stored_path`] where `yamlens fetch` keeps it.

mod folder;
mod source;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use yamlens_analysis::KubernetesRelease;
use yamlens_deploy::index::repository_name;
use yamlens_model::mirrors::{Mirrors, below, within};
use yamlens_workspace::RemoteChart;

use crate::config::{Config, Configs, cached_charts};
use crate::disk::Disk;
use crate::disk::workspaces::repository_of;
use crate::locks::lock;
pub(crate) use source::{Source, stored_path};

pub(crate) struct Copies {
    configs: Arc<Configs>,
    disk: Disk,
    /// Each copy and checkout that was handed out, and the file that named it. What is declared in one has the
    /// settings of that file, and not any that lie near the copy.
    named_by: Mutex<BTreeMap<PathBuf, PathBuf>>,
}

impl Copies {
    pub(crate) fn new(configs: Arc<Configs>, disk: Disk) -> Self {
        Self { configs, disk, named_by: Mutex::default() }
    }

    /// The archive or the folder that holds a chart that `file` names. It may be read from then on.
    pub(crate) fn chart(&self, chart: &RemoteChart, file: &Path) -> Option<PathBuf> {
        let copy = match chart {
            RemoteChart::Git { url, path, .. } => {
                folder::chart_at(within(&self.checkout(url, file)?, path)?, &self.disk)?
            }
            _ => match self.source(chart, file) {
                Source::Folder(place) => {
                    let found = folder::find(chart, &place, &self.disk)?;
                    // An unpacked chart may depend on others in its repository.
                    if let (Some(top), Some(config)) = (repository_of(&found), self.config(file)) {
                        self.admit(top, &config, file);
                    }
                    found
                }
                Source::Remote(source) => {
                    Some(stored_path(&self.folder(file)?, &source)).filter(|path| self.disk.is_file(path))?
                }
            },
        };
        if self.configs.workspaces.is_outside(&copy) {
            // A link in a checkout or a committed folder may lead anywhere, and settings have not named its target.
            if copy.is_symlink() {
                return None;
            }
            self.configs.workspaces.admit_chart(&copy);
        }
        self.note_namer(&copy, file);
        Some(copy)
    }

    /// The folder that the settings of `file` map a Git repository to. It may be read from then on.
    pub(crate) fn checkout(&self, url: &str, file: &Path) -> Option<PathBuf> {
        let (config, name) = (self.config(file)?, repository_name(url));
        let folder =
            config.mirrors().folders().find_map(|(from, to)| within(to, below(&repository_name(from), &name)?))?;
        if self.disk.exists(&folder) && self.admit(&folder, &config, file) { Some(folder) } else { None }
    }

    fn admit(&self, checkout: &Path, config: &Config, file: &Path) -> bool {
        let is_admitted =
            config.path.parent().is_some_and(|base| self.configs.workspaces.admit_checkout(checkout, base));
        if is_admitted {
            self.note_namer(checkout, file);
        }
        is_admitted
    }

    pub(crate) fn source(&self, chart: &RemoteChart, file: &Path) -> Source {
        Source::of(chart, &self.mirrors(file))
    }

    pub(crate) fn mirrors(&self, file: &Path) -> Arc<Mirrors> {
        self.config(file).map(|config| config.mirrors().clone()).unwrap_or_default()
    }

    /// Where the fetched charts of a file are kept. `None` if its settings are broken, or the user has no cache.
    pub(crate) fn folder(&self, file: &Path) -> Option<PathBuf> {
        let config = self.configs.above(&self.in_workspace(file)).transpose().ok()?;
        config.and_then(|config| config.fetched_charts.clone()).or_else(cached_charts)
    }

    /// The setting for the releases that a file declares.
    pub(crate) fn kubernetes_version(&self, file: &Path) -> Option<KubernetesRelease> {
        self.configs.settings_for(&self.in_workspace(file)).ok()?.settings.kubernetes_version
    }

    pub(crate) fn has_broken_settings(&self, file: &Path) -> bool {
        matches!(self.configs.above(&self.in_workspace(file)), Some(Err(_)))
    }

    fn config(&self, file: &Path) -> Option<Arc<Config>> {
        self.configs.above(&self.in_workspace(file))?.ok()
    }

    /// The file itself, or for one in a copy or a checkout, the user's file that has led to it.
    pub(crate) fn in_workspace(&self, file: &Path) -> PathBuf {
        if lock(&self.named_by).is_empty() || self.configs.workspaces.holds(file) {
            return file.into();
        }
        let named_by = lock(&self.named_by);
        file.ancestors().find_map(|above| named_by.get(above)).map_or_else(|| file.into(), PathBuf::clone)
    }

    fn note_namer(&self, place: &Path, file: &Path) {
        if !self.configs.workspaces.holds(place) {
            let namer = self.in_workspace(file);
            lock(&self.named_by).entry(place.into()).or_insert(namer);
        }
    }
}
