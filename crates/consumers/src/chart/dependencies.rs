//! A chart's subcharts, and the names under which their values stand.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use yamlens_gotemplate::semver::{Constraint, Version};
use yamlens_model::Span;
use yamlens_model::value::{Content, Entries, FileRange, Value};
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
    /// Helm also installs a subchart that is not listed.
    pub entry: Option<Arc<Entry>>,
    /// Helm would download it, and the folder is only likely to hold the same.
    pub is_presumed: bool,
}

impl Dependency {
    pub fn imports(&self) -> &[Import] {
        self.entry.as_ref().map_or(&[], |entry| &entry.imports)
    }
}

/// An item of a chart's `dependencies`.
pub struct Entry {
    /// Where its name is written.
    pub at: FileRange,
    pub name: String,
    /// Its alias, or else its name.
    pub key: Arc<str>,
    /// A range of versions.
    pub version: String,
    pub repository: String,
    /// The paths of the values that switch it on or off. The first that is a boolean counts.
    pub conditions: Vec<String>,
    pub tags: Vec<String>,
    pub imports: Vec<Import>,
}

impl Entry {
    fn of(item: &Value) -> Option<Self> {
        let name = text(item, "name")?;
        let conditions = text(item, "condition").unwrap_or_default();
        Some(Self {
            at: item.get("name")?.origin.range(),
            key: text(item, "alias").filter(|alias| !alias.is_empty()).as_deref().unwrap_or(&name).into(),
            name,
            version: text(item, "version").unwrap_or_default(),
            repository: text(item, "repository").unwrap_or_default(),
            conditions: conditions.split_terminator(',').map(|path| path.trim().to_owned()).collect(),
            tags: item.items_at("tags").iter().filter_map(|tag| values::printed(tag)).collect(),
            imports: item.items_at("import-values").iter().filter_map(|item| Import::of(item)).collect(),
        })
    }

    /// Whether the chart with this Chart.yaml has its name, and a version in its range.
    pub(super) fn is_met_by(&self, description: &Value) -> bool {
        let version = text(description, "version").and_then(|version| Version::parse(&version));
        text(description, "name").as_ref() == Some(&self.name)
            && Constraint::parse(&self.version).zip(version).is_some_and(|(range, version)| range.allows(&version))
    }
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

    /// The mapping that is imported from a subchart's values, in its place among the parent's.
    pub fn taken_from(&self, values: &Arc<Value>) -> Option<Arc<Value>> {
        let mapping = self.child.split('.').try_fold(values, |mapping, key| mapping.get(key))?;
        mapping.entries()?;
        let keys = self.parent.rsplit('.').filter(|key| !key.is_empty()).take(yamlens_syntax::MAX_DEPTH);
        Some(keys.fold(mapping.clone(), |inner, key| {
            mapping.with_content(Content::Map(Entries::from_iter([(key.into(), inner)])))
        }))
    }
}

#[derive(Default)]
pub struct Dependencies {
    pub all: Vec<Dependency>,
    /// All that the chart lists, whether or not they are at hand.
    pub entries: Vec<Arc<Entry>>,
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

    fn add(&mut self, dependency: Dependency) {
        let index = self.all.len();
        self.first_by_name.entry(dependency.name.clone()).or_insert(index);
        self.by_folder.entry(dependency.folder.clone()).or_insert(index..index).end += 1;
        self.all.push(dependency);
    }
}

/// The folder of the subchart whose values stand under this key.
pub(crate) fn subchart_under(key: &str, chart: &Path, lookup: &Lookup<'_>) -> Option<Arc<Path>> {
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
        let dependencies = Dependencies::of(&self.0, lookup);
        let is_at_hand =
            |key: &str| dependencies.position(key).is_some_and(|index| !dependencies.all[index].is_presumed);
        let unfollowed =
            dependencies.entries.iter().filter(|entry| !is_at_hand(&entry.key) || !entry.imports.is_empty());
        unfollowed.map(|entry| entry.key.to_string()).collect()
    }
}

/// The items of a chart's `dependencies`.
fn listed_entries(chart: &Path, lookup: &Lookup<'_>) -> Vec<Arc<Entry>> {
    let files = ["requirements.yaml", CHART_FILE].map(|name| values::in_file(chart.join(name), lookup));
    let items = files.iter().find_map(|file| file.get("dependencies")).map_or(&[][..], |list| list.items());
    items.iter().filter_map(|item| Entry::of(item)).map(Arc::new).collect()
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
        let entries = listed_entries(chart, lookup);
        let mut entries_by_name: FxHashMap<&str, Vec<&Arc<Entry>>> = FxHashMap::default();
        for entry in &entries {
            entries_by_name.entry(&entry.name).or_default().push(entry);
        }

        let mut dependencies = Dependencies { entries: entries.clone(), ..Dependencies::default() };
        for folder in lookup.get(&SubchartFolders(chart.clone())).iter() {
            let description = values::in_file(folder.join(CHART_FILE), lookup);
            let Some(name) = text(&description, "name") else { continue };
            let namesakes = entries_by_name.get(&*name).map_or(&[][..], Vec::as_slice);
            let mut uses: Vec<_> =
                namesakes.iter().filter(|it| it.is_met_by(&description)).map(|it| Some(*it)).collect();
            if uses.is_empty() && is_inside(folder, chart) {
                // It keeps its own name then, so only an entry with no alias applies to it.
                uses.push(namesakes.iter().find(|entry| *entry.key == name).copied());
            } else if uses.is_empty() {
                uses.extend(namesakes.iter().copied().map(Some));
            }
            for entry in uses {
                let key = entry.map_or(name.as_str().into(), |entry| entry.key.clone());
                let is_presumed =
                    entry.is_some_and(|entry| !is_inside(folder, chart) && nearby::is_presumed(entry, chart, lookup));
                if dependencies.position(&key).is_none() {
                    dependencies.add(Dependency {
                        folder: folder.clone(),
                        name: key,
                        entry: entry.cloned(),
                        is_presumed,
                    });
                }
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
        // Helm skips a name that begins with `_` or `.`.
        let is_hidden =
            |it: &Path| it.file_name().is_some_and(|name| matches!(name.as_encoded_bytes(), [b'_' | b'.', ..]));
        let is_subchart =
            |it: &&Path| is_inside(it, chart) && !is_hidden(it) && !is_ignored(&it.join(CHART_FILE), chart, lookup);
        let mut folders: Vec<Arc<Path>> = inside.filter(is_subchart).map(Arc::from).collect();

        let name_of = |folder: &Arc<Path>| text(&values::in_file(folder.join(CHART_FILE), lookup), "name");
        let names_inside: FxHashSet<String> = folders.iter().filter_map(name_of).collect();
        for entry in listed_entries(chart, lookup).iter().filter(|entry| !names_inside.contains(&entry.name)) {
            let folder = nearby::folder_of(entry, chart, lookup).map(Arc::from);
            let folder =
                folder.filter(|folder| name_of(folder).as_ref() == Some(&entry.name) && !folders.contains(folder));
            folders.extend(folder);
        }
        folders
    }
}
