//! Finds a dependency that is not under `charts`, but elsewhere in the repository.

use std::path::{Path, PathBuf};

use yamlens_workspace::{Lookup, RemoteChart, archive_around, joined};

use super::dependencies::Entry;
use super::layout::{CHART_FILE, is_chart};
use super::values;

/// Where a repository keeps its library charts, seen from a folder above the chart that uses one.
const LIBRARY_FOLDERS: [&str; 5] = ["", "library", "libs", "charts", "charts/library"];
const LOCK_FILES: [&str; 2] = ["Chart.lock", "requirements.lock"];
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
    Some(lookup.fetched_copy(&remote_chart(entry, chart, lookup)?, &chart.join(CHART_FILE))?.to_path_buf())
}

/// What `helm dependency build` would download for a dependency of `chart`. `None` if it names no repository.
///
/// The lock file has the version, unless it is out of date: Helm then asks for an update, which goes by the range.
pub fn remote_chart(entry: &Entry, chart: &Path, lookup: &Lookup<'_>) -> Option<RemoteChart> {
    let repository = entry.repository.as_str();
    let is_alias = repository.starts_with('@') || repository.starts_with("alias:");
    if !is_alias && !["https://", "http://", "oci://"].iter().any(|scheme| repository.starts_with(scheme)) {
        return None;
    }
    let locks = LOCK_FILES.map(|name| values::in_file(chart.join(name), lookup));
    let locked = locks.iter().flat_map(|lock| lock.items_at("dependencies")).find_map(|item| {
        // The lock file has the URL that an alias stood for.
        let url = item.text_at("repository")?;
        let is_same =
            entry.is_met_by(item) && (is_alias || url.trim_end_matches('/') == repository.trim_end_matches('/'));
        if is_same { Some((url, values::printed(item.get("version")?)?)) } else { None }
    });
    let (url, version) = locked.unwrap_or_else(|| (repository, entry.version.clone()));
    Some(RemoteChart::in_repository(url, &entry.name, &version))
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
