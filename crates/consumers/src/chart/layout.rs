//! What a file is to Helm, going by its path.

use std::path::{Path, PathBuf};

use yamlens_model::file::File;
use yamlens_workspace::Lookup;

use super::helmignore::is_ignored;

pub const CHART_FILE: &str = "Chart.yaml";
pub const VALUES_FILE: &str = "values.yaml";
pub const SCHEMA_FILE: &str = "values.schema.json";

pub(super) fn is_chart(folder: &Path, lookup: &Lookup<'_>) -> bool {
    lookup.exists(&folder.join(CHART_FILE))
}

/// Whether Helm holds a chart's values to a schema. It does not see one that `.helmignore` lists.
pub fn has_schema(chart: &Path, lookup: &Lookup<'_>) -> bool {
    let schema = chart.join(SCHEMA_FILE);
    lookup.exists(&schema) && !is_ignored(&schema, chart, lookup)
}

/// The folder of the chart that has this file among its templates.
pub fn chart_of_template<'a>(file: File<'a>) -> Option<&'a Path> {
    // This is asked for every document, and a search of the bytes is much quicker than one of the folders.
    memchr::memmem::find(file.path?.as_os_str().as_encoded_bytes(), b"templates")?;
    let template_folders = file.folder()?.ancestors().filter(|folder| folder.ends_with("templates"));
    template_folders.filter_map(Path::parent).find(|folder| is_chart(folder, file.lookup))
}

/// Whether two templates are under the same `templates` folder.
pub fn are_of_one_chart(one: &Path, other: &Path) -> bool {
    one.ancestors().any(|folder| folder.ends_with("templates") && other.starts_with(folder))
}

/// Whether a file is what `helm template` has printed for a chart in a folder above it.
pub fn is_saved_output(file: File<'_>) -> bool {
    let Some((first, folder)) = file.source.segments().next().zip(file.folder()) else { return false };
    let source = first.text().lines().take(2).find_map(|line| line.strip_prefix("# Source: ")?.split_once('/'));
    let Some((_, template)) = source else { return false };
    let mut charts = folder.ancestors().filter(|above| is_chart(above, file.lookup));
    chart_of_template(file).is_none() && charts.any(|chart| file.lookup.exists(&chart.join(template.trim_end())))
}

/// Whether Helm makes manifests of a template with this name.
pub fn is_manifest(name: &str) -> bool {
    !name.starts_with('_') && !name.ends_with("NOTES.txt")
}

/// The folder of the chart that this is a values file for, going by its name and place.
pub fn chart_of_values<'a>(file: File<'a>) -> Option<&'a Path> {
    chart_of_values_named(file.name(), file.folder()?, file.lookup)
}

fn chart_of_values_named<'a>(name: &str, folder: &'a Path, lookup: &Lookup<'_>) -> Option<&'a Path> {
    let stem = name.strip_suffix(".yaml").or(name.strip_suffix(".yml"))?;
    let is_unit_test = folder.ends_with("tests") && stem.ends_with("_test");
    let is_named = has_word_values(stem) && !stem.contains("schema") && !is_unit_test;
    if is_named && is_chart(folder, lookup) {
        return Some(folder);
    }
    let is_kept_apart = folder.ends_with("values") || (is_named && !folder.ends_with("templates"));
    let above = folder.parent().filter(|_| is_kept_apart)?;
    // An example often has a folder of its own.
    let above_examples = above.parent().filter(|_| is_named && above.ends_with("examples"));
    [above].into_iter().chain(above_examples).find(|chart| is_chart(chart, lookup))
}

/// The files that override a chart's values, going by their names and places.
pub fn override_files(chart: &Path, lookup: &Lookup<'_>) -> Vec<PathBuf> {
    let is_for_chart = |path: &PathBuf| {
        let place = path.file_name().and_then(|name| name.to_str()).zip(path.parent());
        place.is_some_and(|(name, folder)| chart_of_values_named(name, folder, lookup) == Some(chart))
    };
    let defaults = chart.join(VALUES_FILE);
    lookup.list(chart, true).into_iter().filter(|path| *path != defaults && is_for_chart(path)).collect()
}

/// Whether a file has values for the tests of the chart above it: `tests/values/full.yaml`, or `test-values.yaml`
/// unless that is one environment among others. Those in `ci` are not, since chart-testing installs them.
pub fn holds_test_values(path: &Path, lookup: &Lookup<'_>) -> bool {
    let Some(chart) = path.ancestors().skip(1).find(|folder| is_chart(folder, lookup)) else { return false };
    let is_for_tests = |file: &Path| {
        let within = file.strip_prefix(chart).unwrap_or(file).to_string_lossy();
        matches!(within.split(|c: char| !c.is_ascii_alphabetic()).next(), Some("test" | "tests" | "unittests"))
    };
    let is_other_environment = |other: &PathBuf| other.parent() == Some(chart) && !is_for_tests(other);
    let is_environment =
        || path.parent() == Some(chart) && override_files(chart, lookup).iter().any(is_other_environment);
    is_for_tests(path) && is_named_like_values(path) && !is_environment()
}

/// Whether a file's name, or that of its folder, has the word `values`.
pub fn is_named_like_values(path: &Path) -> bool {
    let name = path.file_name().and_then(|name| name.to_str()).unwrap_or_default();
    let is_named = has_word_values(name) || path.parent().is_some_and(|folder| folder.ends_with("values"));
    is_named && !name.contains("schema")
}

fn has_word_values(name: &str) -> bool {
    name.split(['-', '_', '.']).any(|word| word == "values")
}

/// The chart of a file that is known to hold values. A file that several charts get has none. If only a `consumer`
/// setting says that it holds values, it is the nearest chart above the file.
pub fn chart_for_values(file: File<'_>) -> Option<PathBuf> {
    if let Some(chart) = &file.settings.chart {
        return Some(chart.clone());
    }
    if let Some(chart) = file.folder().filter(|folder| holds_defaults(file, folder) && is_chart(folder, file.lookup)) {
        return Some(chart.into());
    }
    let mut charts = file.usage().values_charts();
    if let Some(first) = charts.next() {
        return if charts.all(|other| other == first) { first.map(|chart| chart.to_path_buf()) } else { None };
    }
    let nearest = || file.folder()?.ancestors().find(|folder| is_chart(folder, file.lookup));
    chart_of_values(file).or_else(nearest).map(Path::to_path_buf)
}

pub fn is_chart_file(file: File<'_>) -> bool {
    file.name() == CHART_FILE
}

pub fn holds_defaults(file: File<'_>, chart: &Path) -> bool {
    file.name() == VALUES_FILE && file.folder() == Some(chart)
}

/// The chart that holds this one under `charts`.
pub fn parent_chart<'a>(chart: &'a Path, lookup: &Lookup<'_>) -> Option<&'a Path> {
    let charts_folder = chart.parent().filter(|folder| folder.ends_with("charts"))?;
    charts_folder.parent().filter(|parent| is_chart(parent, lookup))
}

/// The chart whose values reach this one: itself, or the outermost that holds it.
pub fn outermost_chart<'a>(chart: &'a Path, lookup: &Lookup<'_>) -> &'a Path {
    parent_chart(chart, lookup).map_or(chart, |parent| outermost_chart(parent, lookup))
}
