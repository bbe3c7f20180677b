//! Finds a dependency that is not under `charts`, but elsewhere in the repository.

use std::path::{Path, PathBuf};

use yamlens_workspace::{Lookup, RemoteChart, archive_around, joined};

use super::dependencies::Entry;
use super::layout::{CHART_FILE, is_chart};
use super::values;

/// Where a repository keeps its library charts, seen from a folder above the chart that uses one.
const LIBRARY_FOLDERS: [&str; 5] = ["", "library", "libs", "charts", "charts/library"];
const MAX_LEVELS_UP: usize = 3;

/// The folder or the archive of the chart that an item of `dependencies` stands for.
pub(super) fn folder_of(entry: &Entry, chart: &Path, lookup: &Lookup<'_>) -> Option<PathBuf> {
    // A packed chart has all its dependencies with it.
    if archive_around(chart).is_some() {
        return None;
    }
    match entry.repository.strip_prefix("file://") {
        Some(path) => Some(joined(chart, path)).filter(|folder| is_chart(folder, lookup)),
        None => fetched_copy(entry, chart, lookup).or_else(|| published_library(entry, chart, lookup)),
    }
}

/// Whether what [`folder_of`] finds is only likely to be what Helm would download.
pub(super) fn is_presumed(entry: &Entry, chart: &Path, lookup: &Lookup<'_>) -> bool {
    !entry.repository.starts_with("file://") && fetched_copy(entry, chart, lookup).is_none()
}

/// The copy of a dependency of `chart` that `yamlens fetch` has made.
fn fetched_copy(entry: &Entry, chart: &Path, lookup: &Lookup<'_>) -> Option<PathBuf> {
    let remote = RemoteChart::in_repository(&entry.repository, &entry.name, &entry.version);
    Some(lookup.fetched_copy(&remote, &chart.join(CHART_FILE))?.to_path_buf())
}

/// A library chart of the wanted name and version. A repository that publishes one installs it from its registry.
fn published_library(entry: &Entry, chart: &Path, lookup: &Lookup<'_>) -> Option<PathBuf> {
    if entry.name.contains(['/', '\\']) {
        return None;
    }
    let top = lookup.workspace_of(chart);
    let is_inside = |folder: &&Path| top.as_ref().is_none_or(|top| folder.starts_with(top));
    let above = chart.ancestors().skip(1).take(MAX_LEVELS_UP).take_while(is_inside);
    let mut folders = above.flat_map(|folder| LIBRARY_FOLDERS.map(|inner| folder.join(inner).join(&entry.name)));
    folders.find(|folder| {
        is_chart(folder, lookup) && {
            let description = values::in_file(folder.join(CHART_FILE), lookup);
            description.text_at("type") == Some("library") && entry.is_met_by(&description)
        }
    })
}
