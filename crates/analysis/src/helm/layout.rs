//! What a file is to Helm, going by its path.

use std::path::Path;

use crate::model::file::File;

pub(super) const CHART_FILE: &str = "Chart.yaml";
pub(super) const VALUES_FILE: &str = "values.yaml";
pub(crate) const SCHEMA_FILE: &str = "values.schema.json";

fn is_chart(folder: &Path, file: File<'_>) -> bool {
    file.lookup.exists(&folder.join(CHART_FILE))
}

/// The folder of the chart that has this file among its templates.
pub(crate) fn chart_of_template<'a>(file: File<'a>) -> Option<&'a Path> {
    let above = file.folder()?.ancestors().filter(|folder| folder.ends_with("templates"));
    above.filter_map(Path::parent).find(|folder| is_chart(folder, file))
}

/// Whether Helm makes manifests of a template with this name.
pub(crate) fn is_manifest(name: &str) -> bool {
    !name.starts_with('_') && !name.ends_with("NOTES.txt")
}

/// The folder of the chart that this is a values file for.
pub(crate) fn chart_of_values<'a>(file: File<'a>) -> Option<&'a Path> {
    let (folder, name) = (file.folder()?, file.name());
    let stem = name.strip_suffix(".yaml").or(name.strip_suffix(".yml"))?;
    let is_named = stem.split(['-', '_', '.']).any(|word| word == "values") && !stem.contains("schema");
    if is_named && is_chart(folder, file) {
        return Some(folder);
    }
    let is_kept_apart = folder.ends_with("values") || (is_named && !folder.ends_with("templates"));
    folder.parent().filter(|chart| is_kept_apart && is_chart(chart, file))
}

pub(crate) fn is_chart_file(file: File<'_>) -> bool {
    file.name() == CHART_FILE
}

pub(crate) fn holds_defaults(file: File<'_>, chart: &Path) -> bool {
    file.name() == VALUES_FILE && file.folder() == Some(chart)
}

/// The chart whose values reach this one: itself, or the outermost that holds it under `charts`.
pub(super) fn outermost<'a>(chart: &'a Path, file: File<'_>) -> &'a Path {
    let parent = chart.parent().filter(|folder| folder.ends_with("charts")).and_then(Path::parent);
    parent.filter(|parent| is_chart(parent, file)).map_or(chart, |parent| outermost(parent, file))
}

/// The nearest chart at or above the file's folder.
pub(crate) fn chart_above<'a>(file: File<'a>) -> Option<&'a Path> {
    file.folder()?.ancestors().find(|folder| is_chart(folder, file))
}

/// A file that a setting calls a values file may stand anywhere below its chart.
pub(crate) fn chart_for_values<'a>(file: File<'a>) -> Option<&'a Path> {
    chart_of_values(file).or_else(|| chart_above(file))
}
