//! A chart's subcharts, and the names under which their values stand.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use yamlens_model::Span;
use yamlens_model::value::Value;
use yamlens_workspace::{Lookup, Query, is_archive};

use super::helmignore::is_ignored;
use super::layout::CHART_FILE;
use super::{nearby, values};

/// The search for a circle among charts gives up after this many.
const MAX_LINKED_CHARTS: usize = 1000;

/// One use of a subchart. A subchart with several aliases has one for each.
pub struct Dependency {
    pub folder: Arc<Path>,
    /// The key of its values in the parent's.
    pub name: Arc<str>,
    /// The paths of the values that switch it on or off. The first that is a boolean counts.
    pub conditions: Vec<String>,
    pub tags: Vec<String>,
    pub imports: Vec<Import>,
    /// Helm would download it, and the folder is only likely to hold the same.
    pub is_presumed: bool,
}

/// An item of `import-values`: a mapping of the subchart's values that its parent takes over. Both paths have dots.
pub struct Import {
    pub child: String,
    pub parent: String,
}

impl Import {
    fn of(item: &Value) -> Option<Self> {
        Some(match values::printed(item) {
            Some(name) => Self { child: format!("exports.{name}"), parent: ".".into() },
            None => Self { child: text(item, "child")?, parent: text(item, "parent")? },
        })
    }
}

#[derive(Default)]
pub struct Dependencies {
    pub all: Vec<Dependency>,
    first_by_name: FxHashMap<Arc<str>, usize>,
    by_folder: FxHashMap<Arc<Path>, Span>,
}

impl Dependencies {
    pub fn of(chart: &Path, lookup: &Lookup<'_>) -> Arc<Self> {
        lookup.get(&DependenciesOf(chart.into()))
    }

    /// The index of the one whose values stand under this key.
    pub fn position(&self, name: &str) -> Option<usize> {
        self.first_by_name.get(name).copied()
    }

    /// The indices of those that use the subchart in this folder.
    pub fn in_folder(&self, subchart: &Path) -> Span {
        self.by_folder.get(subchart).cloned().unwrap_or_default()
    }

    /// `entry` is its item in the parent's `dependencies`.
    fn add(&mut self, folder: &Arc<Path>, chart_name: &str, entry: Option<&Value>, is_presumed: bool) {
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
        self.all.push(Dependency { folder: folder.clone(), name, conditions, tags, imports, is_presumed });
    }
}

/// The folder of the subchart whose values stand under this key.
pub fn subchart_under(key: &str, chart: &Path, lookup: &Lookup<'_>) -> Option<Arc<Path>> {
    let dependencies = Dependencies::of(chart, lookup);
    Some(dependencies.all[dependencies.position(key)?].folder.clone())
}

/// The keys whose values also reach templates by a way that is not followed: those of a dependency that is not
/// at hand for certain, or that has `import-values`.
pub fn unfollowed_keys(chart: &Path, lookup: &Lookup<'_>) -> Arc<Vec<String>> {
    lookup.get(&UnfollowedKeys(chart.into()))
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct UnfollowedKeys(PathBuf);

impl Query for UnfollowedKeys {
    type Value = Vec<String>;

    fn compute(&self, lookup: &Lookup<'_>) -> Vec<String> {
        let unpacked = Dependencies::of(&self.0, lookup);
        let keys = listed_entries(&self.0, lookup).into_iter().filter_map(|entry| {
            let key = text(&entry, "alias").or_else(|| text(&entry, "name"))?;
            let is_at_hand = unpacked.position(&key).is_some_and(|index| !unpacked.all[index].is_presumed);
            (!is_at_hand || entry.get("import-values").is_some()).then_some(key)
        });
        keys.collect()
    }
}

/// The items of a chart's `dependencies`.
fn listed_entries(chart: &Path, lookup: &Lookup<'_>) -> Vec<Arc<Value>> {
    let files = [CHART_FILE, "requirements.yaml"].map(|name| values::in_file(chart.join(name), lookup));
    files.iter().filter_map(|file| file.get("dependencies")).flat_map(|list| list.items()).cloned().collect()
}

/// The keys of the dependencies that the chart lists, but that are not at hand.
pub fn missing_keys(chart: &Path, lookup: &Lookup<'_>) -> Arc<Vec<String>> {
    lookup.get(&MissingKeys(chart.into()))
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct MissingKeys(PathBuf);

impl Query for MissingKeys {
    type Value = Vec<String>;

    fn compute(&self, lookup: &Lookup<'_>) -> Vec<String> {
        let at_hand = Dependencies::of(&self.0, lookup);
        let mut keys = unfollowed_keys(&self.0, lookup).to_vec();
        keys.retain(|key| at_hand.position(key).is_none());
        keys
    }
}

fn text(mapping: &Value, key: &str) -> Option<String> {
    values::printed(mapping.get(key)?)
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct DependenciesOf(PathBuf);

impl Query for DependenciesOf {
    type Value = Dependencies;

    fn compute(&self, lookup: &Lookup<'_>) -> Dependencies {
        let chart = &self.0;
        let listed = listed_entries(chart, lookup);
        let mut entries_by_chart: FxHashMap<String, Vec<&Value>> = FxHashMap::default();
        for entry in &listed {
            if let Some(name) = text(entry, "name") {
                entries_by_chart.entry(name).or_default().push(entry);
            }
        }

        let mut dependencies = Dependencies::default();
        for folder in lookup.get(&SubchartFolders(chart.clone())).iter() {
            let Some(name) = text(&values::in_file(folder.join(CHART_FILE), lookup), "name") else { continue };
            let is_presumed = |entry: &Value| !is_inside(folder, chart) && nearby::local_path(entry).is_none();
            match entries_by_chart.get(&name) {
                Some(entries) => {
                    entries.iter().for_each(|entry| dependencies.add(folder, &name, Some(entry), is_presumed(entry)));
                }
                // Helm also installs a subchart that is not listed.
                None if is_inside(folder, chart) => dependencies.add(folder, &name, None, false),
                None => {}
            }
        }
        dependencies
    }
}

fn is_inside(subchart: &Path, chart: &Path) -> bool {
    subchart.parent().is_some_and(|folder| folder.ends_with("charts") && folder.parent() == Some(chart))
}

/// The folders of a chart's subcharts. A packed one is read like a folder. None of them leads back to the chart.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct SubchartFolders(pub PathBuf);

impl Query for SubchartFolders {
    type Value = Vec<Arc<Path>>;

    fn compute(&self, lookup: &Lookup<'_>) -> Vec<Arc<Path>> {
        let chart = &self.0;
        let mut folders = lookup.get(&NamedFolders(chart.clone())).to_vec();
        folders.retain(|folder| is_inside(folder, chart) || !may_lead_to(chart, folder, lookup));
        folders
    }
}

/// Whether `start` is the chart, or depends on it by way of others.
fn may_lead_to(chart: &Path, start: &Arc<Path>, lookup: &Lookup<'_>) -> bool {
    let (mut seen, mut waiting) = (FxHashSet::default(), vec![start.clone()]);
    while let Some(folder) = waiting.pop() {
        if *folder == *chart || seen.len() > MAX_LINKED_CHARTS {
            return true;
        }
        if seen.insert(folder.clone()) {
            waiting.extend(lookup.get(&NamedFolders(folder.to_path_buf())).iter().cloned());
        }
    }
    false
}

/// The charts under a chart's `charts`, and its other dependencies that are in the repository.
#[derive(Clone, PartialEq, Eq, Hash)]
struct NamedFolders(PathBuf);

impl Query for NamedFolders {
    type Value = Vec<Arc<Path>>;

    fn compute(&self, lookup: &Lookup<'_>) -> Vec<Arc<Path>> {
        let chart = &self.0;
        let files = lookup.list(&chart.join("charts"), true);
        let unpacked = files.iter().filter(|file| file.ends_with(CHART_FILE)).filter_map(|file| file.parent());
        let inside = unpacked.chain(files.iter().map(PathBuf::as_path).filter(|file| is_archive(file)));
        let is_subchart = |it: &&Path| is_inside(it, chart) && !is_ignored(&it.join(CHART_FILE), chart, lookup);
        let mut folders: Vec<Arc<Path>> = inside.filter(is_subchart).map(Arc::from).collect();

        let name_of = |folder: &Arc<Path>| text(&values::in_file(folder.join(CHART_FILE), lookup), "name");
        let mut names: FxHashSet<String> = folders.iter().filter_map(name_of).collect();
        for entry in listed_entries(chart, lookup) {
            if text(&entry, "name").is_some_and(|name| names.insert(name)) {
                let folder = nearby::folder_of(&entry, chart, lookup).map(Arc::from);
                folders.extend(folder.filter(|folder| name_of(folder) == text(&entry, "name")));
            }
        }
        folders
    }
}
