//! The files around a file: its Git repository, or else what the user has opened or named.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use yamlens_workspace::{Lookup, Query};

/// See [`Lookup::workspace_of`].
pub fn workspace_of(folder: &Path, lookup: &Lookup<'_>) -> Option<PathBuf> {
    lookup.workspace_of(folder)
}

/// The YAML files in a workspace that Git does not ignore, in order.
pub fn files_in(workspace: &Path, lookup: &Lookup<'_>) -> Arc<Vec<PathBuf>> {
    lookup.get(&FilesIn(workspace.into()))
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct FilesIn(PathBuf);

impl Query for FilesIn {
    type Value = Vec<PathBuf>;

    fn compute(&self, lookup: &Lookup<'_>) -> Vec<PathBuf> {
        let is_yaml = |path: &PathBuf| {
            path.extension().is_some_and(|ending| ending == "yaml" || ending == "yml")
                || path.ends_with("Kustomization")
        };
        lookup.workspace_files(&self.0).into_iter().filter(is_yaml).collect()
    }
}
