//! Finds a dependency that is not under `charts`, but elsewhere in the repository.

use std::path::{Path, PathBuf};

use yamlens_model::value::Value;
use yamlens_workspace::{Lookup, archive_around, joined};

use super::layout::{CHART_FILE, is_chart};
use super::values;

/// Where a repository keeps its library charts, seen from a folder above the chart that uses one.
const LIBRARY_FOLDERS: [&str; 5] = ["", "library", "libs", "charts", "charts/library"];
const MAX_LEVELS_UP: usize = 3;

/// The folder of the chart that an item of `dependencies` stands for.
pub(super) fn folder_of(entry: &Value, chart: &Path, lookup: &Lookup<'_>) -> Option<PathBuf> {
    // A packed chart has all its dependencies with it.
    if archive_around(chart).is_some() {
        return None;
    }
    match local_path(entry) {
        Some(path) => Some(joined(chart, path)).filter(|folder| is_chart(folder, lookup)),
        None => published_library(entry, chart, lookup),
    }
}

/// The path in a `repository` such as `file://../common`.
pub(super) fn local_path(entry: &Value) -> Option<String> {
    Some(values::printed(entry.get("repository")?)?.strip_prefix("file://")?.to_owned())
}

/// A library chart of the wanted name and version. A repository that publishes one installs it from its registry.
fn published_library(entry: &Value, chart: &Path, lookup: &Lookup<'_>) -> Option<PathBuf> {
    let text = |mapping: &Value, key: &str| values::printed(mapping.get(key)?);
    let (name, range) = (text(entry, "name").filter(|name| !name.contains(['/', '\\']))?, text(entry, "version")?);
    let top = lookup.workspace_of(chart);
    let is_inside = |folder: &&Path| top.as_ref().is_none_or(|top| folder.starts_with(top));
    let above = chart.ancestors().skip(1).take(MAX_LEVELS_UP).take_while(is_inside);
    let mut folders = above.flat_map(|folder| LIBRARY_FOLDERS.map(|inner| folder.join(inner).join(&name)));
    folders.find(|folder| {
        is_chart(folder, lookup) && {
            let description = values::in_file(folder.join(CHART_FILE), lookup);
            text(&description, "type").is_some_and(|kind| kind == "library")
                && text(&description, "version").is_some_and(|version| is_in_range(&version, &range))
        }
    })
}

/// Whether a version is one of `1.2.3`, `1.x.x`, `1.2.*`, `~1.2.0` or `^1.0.0`. No other range is understood.
fn is_in_range(version: &str, range: &str) -> bool {
    let (fixed_parts, lowest) = match range.trim().split_at_checked(1) {
        Some(("^", rest)) => (if rest.starts_with("0.") { 2 } else { 1 }, rest),
        Some(("~", rest)) => (2, rest),
        _ => (3, range.trim()),
    };
    let numbers = |text: &str| -> Vec<u64> { text.split('.').map_while(|part| part.parse().ok()).collect() };
    let (given, wanted) = (numbers(version), numbers(lowest));
    let is_understood = lowest.split('.').skip(wanted.len()).all(|part| matches!(part, "x" | "X" | "*"));
    version == range
        || (is_understood && given.starts_with(&wanted[..fixed_parts.min(wanted.len())]) && given >= wanted)
}
