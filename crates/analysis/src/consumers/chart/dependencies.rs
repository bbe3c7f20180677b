//! A chart's subcharts, and the names under which their values stand.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use yamlens_workspace::{Lookup, Query, is_archive};

use super::helmignore::is_ignored;
use super::layout::CHART_FILE;
use super::values;
use crate::Span;
use crate::model::value_tree::ValueNode;

/// One use of a subchart. A subchart with several aliases has one for each.
pub(crate) struct Dependency {
    pub folder: Arc<Path>,
    /// The key of its values in the parent's.
    pub name: Arc<str>,
    /// The paths of the values that switch it on or off. The first that is a boolean counts.
    pub conditions: Vec<String>,
    pub tags: Vec<String>,
    pub imports: Vec<Import>,
}

/// An item of `import-values`: a mapping of the subchart's values that its parent takes over. Both paths have dots.
pub(crate) struct Import {
    pub child: String,
    pub parent: String,
}

impl Import {
    fn of(item: &ValueNode) -> Option<Self> {
        Some(match values::printed(item) {
            Some(name) => Self { child: format!("exports.{name}"), parent: ".".into() },
            None => Self { child: text(item, "child")?, parent: text(item, "parent")? },
        })
    }
}

#[derive(Default)]
pub(crate) struct Dependencies {
    pub all: Vec<Dependency>,
    first_by_name: FxHashMap<Arc<str>, usize>,
    by_folder: FxHashMap<Arc<Path>, Span>,
}

impl Dependencies {
    pub(crate) fn of(chart: &Path, lookup: &Lookup<'_>) -> Arc<Self> {
        lookup.get(&DependenciesOf(chart.into()))
    }

    /// The index of the one whose values stand under this key.
    pub(crate) fn position(&self, name: &str) -> Option<usize> {
        self.first_by_name.get(name).copied()
    }

    /// The indices of those that use the subchart in this folder.
    pub(crate) fn in_folder(&self, subchart: &Path) -> Span {
        self.by_folder.get(subchart).cloned().unwrap_or_default()
    }

    /// `entry` is its item in the parent's `dependencies`.
    fn add(&mut self, folder: &Arc<Path>, chart_name: &str, entry: Option<&ValueNode>) {
        let name: Arc<str> = entry.and_then(|entry| text(entry, "alias")).as_deref().unwrap_or(chart_name).into();
        let condition = entry.and_then(|entry| text(entry, "condition"));
        let conditions = condition.iter().flat_map(|list| list.split(',')).map(|path| path.trim().to_owned()).collect();
        let tags = entry.and_then(|entry| entry.get("tags")).map_or(&[][..], |tags| tags.items());
        let tags = tags.iter().filter_map(|tag| values::printed(tag)).collect();
        let imports = entry.and_then(|entry| entry.get("import-values")).map_or(&[][..], |list| list.items());
        let imports = imports.iter().filter_map(|item| Import::of(item)).collect();

        let index = self.all.len();
        self.first_by_name.entry(name.clone()).or_insert(index);
        self.by_folder.entry(folder.clone()).or_insert(index..index).end += 1;
        self.all.push(Dependency { folder: folder.clone(), name, conditions, tags, imports });
    }
}

/// The folder of the subchart whose values stand under this key.
pub(crate) fn subchart_under(key: &str, chart: &Path, lookup: &Lookup<'_>) -> Option<Arc<Path>> {
    let dependencies = Dependencies::of(chart, lookup);
    Some(dependencies.all[dependencies.position(key)?].folder.clone())
}

/// The keys whose values also reach templates by a way that is not followed: those of a dependency that is not
/// at hand, or that has `import-values`.
pub(crate) fn unfollowed_keys(chart: &Path, lookup: &Lookup<'_>) -> Vec<String> {
    let unpacked = Dependencies::of(chart, lookup);
    let files = [CHART_FILE, "requirements.yaml"].map(|name| values::in_file(chart.join(name), lookup));
    let entries = files.iter().filter_map(|file| file.get("dependencies")).flat_map(|list| list.items());
    let keys = entries.filter_map(|entry| {
        let key = text(entry, "alias").or_else(|| text(entry, "name"))?;
        (unpacked.position(&key).is_none() || entry.get("import-values").is_some()).then_some(key)
    });
    keys.collect()
}

/// The keys of the dependencies that the chart lists, but that are not under its `charts`.
pub(crate) fn missing_keys(chart: &Path, lookup: &Lookup<'_>) -> Arc<Vec<String>> {
    lookup.get(&MissingKeys(chart.into()))
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct MissingKeys(PathBuf);

impl Query for MissingKeys {
    type Value = Vec<String>;

    fn compute(&self, lookup: &Lookup<'_>) -> Vec<String> {
        let at_hand = Dependencies::of(&self.0, lookup);
        let mut keys = unfollowed_keys(&self.0, lookup);
        keys.retain(|key| at_hand.position(key).is_none());
        keys
    }
}

fn text(mapping: &ValueNode, key: &str) -> Option<String> {
    values::printed(mapping.get(key)?)
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct DependenciesOf(PathBuf);

impl Query for DependenciesOf {
    type Value = Dependencies;

    fn compute(&self, lookup: &Lookup<'_>) -> Dependencies {
        let chart = &self.0;
        let files = [CHART_FILE, "requirements.yaml"].map(|name| values::in_file(chart.join(name), lookup));
        let mut entries_by_chart: FxHashMap<String, Vec<&ValueNode>> = FxHashMap::default();
        for entry in files.iter().filter_map(|file| file.get("dependencies")).flat_map(|list| list.items()) {
            if let Some(name) = text(entry, "name") {
                entries_by_chart.entry(name).or_default().push(entry);
            }
        }

        let mut dependencies = Dependencies::default();
        for folder in lookup.get(&SubchartFolders(chart.clone())).iter() {
            let Some(name) = text(&values::in_file(folder.join(CHART_FILE), lookup), "name") else { continue };
            match entries_by_chart.get(&name) {
                Some(entries) => entries.iter().for_each(|entry| dependencies.add(folder, &name, Some(entry))),
                // Helm also installs a subchart that is not listed.
                None => dependencies.add(folder, &name, None),
            }
        }
        dependencies
    }
}

/// The folders of the charts under a chart's `charts`. A packed one is read like a folder.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct SubchartFolders(pub PathBuf);

impl Query for SubchartFolders {
    type Value = Vec<Arc<Path>>;

    fn compute(&self, lookup: &Lookup<'_>) -> Vec<Arc<Path>> {
        let charts_folder = self.0.join("charts");
        let files = lookup.list(&charts_folder, true);
        let charts = files.iter().filter(|file| file.ends_with(CHART_FILE)).filter_map(|file| file.parent());
        let charts = charts.chain(files.iter().map(PathBuf::as_path).filter(|file| is_archive(file)));
        let is_subchart = |chart: &&Path| chart.parent() == Some(&charts_folder);
        charts
            .filter(is_subchart)
            .filter(|chart| !is_ignored(&chart.join(CHART_FILE), &self.0, lookup))
            .map(Arc::from)
            .collect()
    }
}
