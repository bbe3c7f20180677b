//! The ways in which a chart is installed, as far as its files tell.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use yamlens_consumers::chart::layout;
use yamlens_model::value::Value;
use yamlens_workspace::{Lookup, Query};

use crate::helm::branches::instances::{Installed, Installer, Standalone};

/// `helm install TOP -f OVERRIDES`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct KnownRelease {
    pub top: PathBuf,
    pub overrides: Option<PathBuf>,
}

impl KnownRelease {
    /// A chart, and each chart above it, with its defaults and with each of its other values files.
    pub(super) fn all_with(chart: &Path, lookup: &Lookup<'_>) -> Vec<Self> {
        let tops = std::iter::successors(Some(chart), |chart| layout::parent_chart(chart, lookup));
        tops.flat_map(|top| lookup.get(&ReleasesOf(top.into())).to_vec()).collect()
    }

    /// Its instances, with `edited` in place of the file that it names. If that is the file of overrides, the
    /// subcharts that it does not reach are left out.
    pub(super) fn install_with(&self, edited: &Arc<Value>, lookup: &Lookup<'_>) -> Vec<Installed> {
        let mut installer = Installer::new(lookup, Some(edited));
        if self.overrides.as_deref() != Some(&*edited.origin.file) {
            return installer.release(&self.top, self.overrides.as_deref());
        }
        let standalone = lookup.get(&Standalone(self.top.clone()));
        let top = installer.with_overrides(&standalone, edited);
        installer.with_subcharts(top, Some(&standalone))
    }
}

impl Query for KnownRelease {
    type Value = Vec<Installed>;

    fn compute(&self, lookup: &Lookup<'_>) -> Vec<Installed> {
        Installer::new(lookup, None).release(&self.top, self.overrides.as_deref())
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct ReleasesOf(PathBuf);

impl Query for ReleasesOf {
    type Value = Vec<KnownRelease>;

    fn compute(&self, lookup: &Lookup<'_>) -> Vec<KnownRelease> {
        let overrides = layout::override_files(&self.0, lookup).into_iter().map(Some);
        [None].into_iter().chain(overrides).map(|overrides| KnownRelease { top: self.0.clone(), overrides }).collect()
    }
}
