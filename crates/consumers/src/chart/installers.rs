//! Looks around a chart for signs that whoever installs it gives it a value.

use std::path::{Path, PathBuf};

use yamlens_model::endings::is_yaml_file;
use yamlens_model::scripts::is_script;
use yamlens_model::value::Value;
use yamlens_workspace::{Lookup, Query};

use super::dependencies::Dependencies;
use super::layout::{CHART_FILE, SCHEMA_FILE, VALUES_FILE, is_chart, is_named_like_values, override_files};
use super::values;

/// Beside the folders above a chart, these hold commands that may install it.
const SCRIPT_FOLDERS: [&str; 5] = [".github/workflows", ".circleci", "scripts", "hack", "bin"];

/// Whether a values file, a parent or a `--set` gives the value at these keys, or the chart's schema demands it of the installer.
pub fn is_given_at_install(keys: &[&str], chart: &Path, lookup: &Lookup<'_>) -> bool {
    let is_in_file = |file: PathBuf| has_value(&values::in_file(file, lookup), keys);
    let name = keys.join(".");
    let sets_it = |setting: &String| setting.strip_prefix(&name).is_some_and(|rest| rest.starts_with(['.', '=', '[']));
    override_files(chart, lookup).into_iter().chain(values_files_above(chart, lookup)).any(is_in_file)
        || is_given_by_parent(keys, chart, lookup)
        || is_required_by_schema(keys, chart, lookup)
        || lookup.get(&SettingsAround(chart.into())).iter().any(sets_it)
}

/// `deploy/values-live.yaml` or `global-values.yaml` for the chart `deploy/shop`, unless that is another chart's.
fn values_files_above(chart: &Path, lookup: &Lookup<'_>) -> Vec<PathBuf> {
    let top = lookup.workspace_of(chart).filter(|top| top != chart);
    let top = top.as_deref().or(chart.parent()).unwrap_or(chart);
    let above = chart.ancestors().skip(1).take_while(|folder| folder.starts_with(top) && !is_chart(folder, lookup));
    let folders = above.flat_map(|folder| [folder.to_path_buf(), folder.join("values")]);
    folders
        .flat_map(|folder| lookup.list(&folder, false))
        .filter(|file| is_yaml_file(file) && is_named_like_values(file))
        .collect()
}

/// A chart in a folder above may take this one in from anywhere below it, with a `file://` path or as a packed copy.
fn is_given_by_parent(keys: &[&str], chart: &Path, lookup: &Lookup<'_>) -> bool {
    let description = values::in_file(chart.join(CHART_FILE), lookup);
    chart.ancestors().skip(1).filter(|folder| is_chart(folder, lookup)).any(|parent| {
        let (defaults, dependencies) =
            (values::in_file(parent.join(VALUES_FILE), lookup), Dependencies::of(parent, lookup));
        let uses = dependencies.entries.iter().filter(|entry| Some(&*entry.name) == description.text_at("name"));
        uses.filter_map(|entry| defaults.get(&entry.key)).any(|given| has_value(given, keys))
    })
}

fn has_value(values: &Value, keys: &[&str]) -> bool {
    keys.iter().try_fold(values, |mapping, key| mapping.get(key).map(|value| &**value)).is_some()
}

fn is_required_by_schema(keys: &[&str], chart: &Path, lookup: &Lookup<'_>) -> bool {
    let text = lookup.read(&chart.join(SCHEMA_FILE)).unwrap_or_default();
    let (Ok(schema), Some((last, outer))) = (serde_json::from_str::<serde_json::Value>(&text), keys.split_last())
    else {
        return false;
    };
    let holder = outer.iter().fold(&schema, |schema, key| &schema["properties"][key]);
    holder["required"].as_array().is_some_and(|names| names.iter().any(|name| name == last))
}

/// The words on the lines with a `--set`, in the scripts, pipelines and instructions in and above a chart's folder.
#[derive(Clone, PartialEq, Eq, Hash)]
struct SettingsAround(PathBuf);

impl Query for SettingsAround {
    type Value = Vec<String>;

    fn compute(&self, lookup: &Lookup<'_>) -> Vec<String> {
        let top = lookup.workspace_of(&self.0).unwrap_or_else(|| self.0.clone());
        let above = self.0.ancestors().take_while(|folder| folder.starts_with(&top)).map(Path::to_path_buf);
        let folders = above.chain(SCRIPT_FOLDERS.iter().map(|name| top.join(name)));
        let scripts = folders.flat_map(|folder| lookup.list(&folder, false)).filter(|file| may_have_commands(file));
        let mut settings = Vec::new();
        for text in scripts.filter_map(|script| lookup.read(&script).ok()) {
            let lines = text.lines().filter(|line| line.contains("--set"));
            let words = lines.flat_map(|line| line.split([' ', ',', '"', '\'']));
            let words = words.map(|word| word.strip_prefix("--set=").unwrap_or(word));
            settings.extend(words.filter(|word| word.contains('=')).map(str::to_owned));
        }
        settings
    }
}

fn may_have_commands(file: &Path) -> bool {
    is_yaml_file(file) || is_script(file) || file.extension().is_some_and(|ending| ending == "md")
}
