//! Which values each chart of a release gets: its own, under its parent's, under a file given with `-f`.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::chart::{self, Subcharts};
use super::layout::{self, CHART_FILE, VALUES_FILE};
use super::setting::{Content, Setting};
use super::values::Values;
use crate::model::file::File;
use yamlens_workspace::Lookup;

/// Aliases can multiply subcharts at every level.
const MOST_INSTANCES: usize = 1000;

/// A chart with its values. A subchart with several aliases has one for each.
pub(super) struct Instance {
    pub folder: PathBuf,
    /// No `condition` or tag switches it off.
    pub enabled: bool,
    settings: Arc<Setting>,
    metadata: Arc<Setting>,
    values: OnceLock<Values>,
}

impl Instance {
    pub(super) fn values(&self) -> &Values {
        self.values.get_or_init(|| Values::new(&self.settings, &self.metadata))
    }
}

pub(super) struct Release {
    /// The folder of the outermost chart.
    pub top: PathBuf,
    pub instances: Vec<Instance>,
}

impl Release {
    /// The release that a chart is part of, with no values but the defaults.
    pub(super) fn around(chart: &Path, file: File<'_>) -> Arc<Self> {
        let top = layout::outermost(chart, file);
        super::by_path(file.lookup, top, |lookup| {
            Installer { lookup, edited: None, instances: Vec::new() }.release(top, None)
        })
    }

    /// The release that this values file or Chart.yaml makes, in its present state.
    pub(super) fn with(file: File<'_>, chart: &Path, path: &Path) -> Self {
        let edited = Setting::load(file.source, path);
        let installer = Installer { lookup: file.lookup, edited: Some(&edited), instances: Vec::new() };
        if layout::is_chart_file(file) || layout::holds_defaults(file, chart) {
            installer.release(layout::outermost(chart, file), None)
        } else {
            installer.release(chart, Some(&edited))
        }
    }
}

/// How a parent uses a subchart.
struct Dependency {
    folder: PathBuf,
    /// The key of its values in the parent's.
    name: String,
    /// Its entry in the parent's `dependencies`.
    entry: Option<Arc<Setting>>,
}

impl Dependency {
    fn all(chart: &Path, lookup: &Lookup<'_>) -> Vec<Self> {
        let files = [CHART_FILE, "requirements.yaml"].map(|name| chart::settings(&chart.join(name), lookup));
        let entries = || files.iter().filter_map(|file| file.get("dependencies")).flat_map(|list| list.items());
        let text = |setting: &Setting, key| setting.get(key).and_then(|value| value.printed());
        let mut dependencies = Vec::new();
        for folder in &Subcharts::of(chart, lookup).0 {
            let Some(name) = text(&chart::settings(&folder.join(CHART_FILE), lookup), "name") else { continue };
            let before = dependencies.len();
            for entry in entries().filter(|entry| text(entry, "name").as_ref() == Some(&name)) {
                let name = text(entry, "alias").unwrap_or_else(|| name.clone());
                dependencies.push(Self { folder: folder.clone(), name, entry: Some(entry.clone()) });
            }
            if dependencies.len() == before {
                dependencies.push(Self { folder: folder.clone(), name, entry: None });
            }
        }
        dependencies
    }

    fn is_enabled(&self, values: &Arc<Setting>) -> bool {
        let Some(entry) = &self.entry else { return true };
        let switch = |path: &str| match path.trim().split('.').try_fold(values, |map, key| map.get(key))?.content {
            Content::Bool(truth) => Some(truth),
            _ => None,
        };
        let condition = entry.get("condition").and_then(|condition| condition.printed()).unwrap_or_default();
        let tags = entry.get("tags").into_iter().flat_map(|tags| tags.items());
        let tagged = tags.filter_map(|tag| switch(&format!("tags.{}", tag.printed()?))).max();
        condition.split(',').find_map(switch).or(tagged).unwrap_or(true)
    }
}

/// The folder of the subchart whose values stand under this key.
pub(crate) fn subchart_under(key: &str, chart: &Path, lookup: &Lookup<'_>) -> Option<PathBuf> {
    let dependencies = super::by_path(lookup, chart, |lookup| Dependency::all(chart, lookup));
    dependencies.iter().find(|dependency| dependency.name == key).map(|dependency| dependency.folder.clone())
}

struct Installer<'a> {
    lookup: &'a Lookup<'a>,
    /// Stands in for the file that it was loaded from.
    edited: Option<&'a Arc<Setting>>,
    instances: Vec<Instance>,
}

impl Installer<'_> {
    fn release(mut self, top: &Path, given: Option<&Arc<Setting>>) -> Release {
        self.install(top, given);
        Release { top: top.into(), instances: self.instances }
    }

    fn read(&self, path: &Path) -> Arc<Setting> {
        self.edited
            .filter(|edited| *edited.file == *path)
            .cloned()
            .unwrap_or_else(|| chart::settings(path, self.lookup))
    }

    /// Adds a chart and its subcharts, and returns its values.
    fn install(&mut self, folder: &Path, given: Option<&Arc<Setting>>) -> Arc<Setting> {
        let defaults = self.read(&folder.join(VALUES_FILE));
        let mut settings = given.map_or_else(|| defaults.clone(), |given| defaults.under(given));
        for dependency in super::by_path(self.lookup, folder, |lookup| Dependency::all(folder, lookup)).iter() {
            let first = self.instances.len();
            if first >= MOST_INSTANCES {
                break;
            }
            let own = settings.get(&dependency.name).filter(|own| own.entries().is_some());
            let mut passed = own.cloned().unwrap_or_else(|| settings.holding(Content::Map(Default::default())));
            if let Some(global) = settings.get("global").filter(|global| global.entries().is_some()) {
                passed = passed.with("global", passed.get("global").unwrap_or(global).under(global));
            }
            passed = passed.passed_down_to(&self.read(&dependency.folder.join(VALUES_FILE)));
            settings = settings.with(&dependency.name, self.install(&dependency.folder, Some(&passed)));
            if !dependency.is_enabled(&settings) {
                self.instances[first..].iter_mut().for_each(|instance| instance.enabled = false);
            }
        }
        let metadata = chart::metadata(&self.read(&folder.join(CHART_FILE)));
        let (folder, values) = (folder.into(), OnceLock::new());
        self.instances.push(Instance { folder, enabled: true, settings: settings.clone(), metadata, values });
        settings
    }
}
