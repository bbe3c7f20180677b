//! Which values each chart of a release gets: its own, under its parent's, under those given with `-f`.
//!
//! An umbrella chart may have hundreds of subcharts. So a question about one of them installs only that one, and
//! looks at no more of the charts above it than the way down.

use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use yamlens_consumers::chart::dependencies::{Dependencies, Dependency};
use yamlens_consumers::chart::layout::{self, CHART_FILE, VALUES_FILE};
use yamlens_consumers::chart::values::{self, overridden};
use yamlens_model::value::{Content, Entries, Reason, Value};
use yamlens_workspace::{Lookup, Query};

use crate::helm::inputs::{Inputs, chart_metadata};

/// Aliases can multiply subcharts at every level.
const MAX_INSTANCES: usize = 1000;

/// Tells an instance from the others of its release: the index of each dependency on the way down from the top.
pub(super) type Route = Vec<usize>;

/// A chart with its values. A subchart with several aliases has one for each.
pub(super) struct Instance {
    pub folder: Arc<Path>,
    pub route: Route,
    pub inputs: Inputs,
    /// Its values before those of its subcharts were added to them.
    own_values: Arc<Value>,
    /// In the order of its dependencies.
    subcharts: Vec<Arc<Instance>>,
    /// How many instances it is, with all that are below it.
    count: usize,
}

impl Instance {
    /// The path of one of its chart's files within that chart.
    pub(super) fn name_of(&self, file: &Path) -> String {
        file.strip_prefix(&self.folder).unwrap_or(file).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
    }

    /// The instance at a route below this one.
    pub(super) fn at(&self, route: &[usize]) -> Option<&Self> {
        route.iter().try_fold(self, |instance, index| instance.subcharts.get(*index).map(Arc::as_ref))
    }
}

/// An instance in its place in a release.
#[derive(Clone)]
pub(super) struct Installed {
    pub instance: Arc<Instance>,
    /// No `condition` or tag switches it off, or a chart above it.
    pub is_enabled: bool,
    /// The `tags` of the chart at the top, which switch subcharts at every level.
    tags: Option<Arc<Value>>,
}

/// The instances of a chart in the release around it, with no values but the defaults.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct InstancesOf(pub PathBuf);

impl Query for InstancesOf {
    type Value = Vec<Installed>;

    fn compute(&self, lookup: &Lookup<'_>) -> Vec<Installed> {
        Installer::new(lookup, None).instances_of(&self.0)
    }
}

/// A chart that is installed on its own, even if it is a subchart, with no values but the defaults.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Standalone(pub PathBuf);

impl Query for Standalone {
    type Value = Instance;

    fn compute(&self, lookup: &Lookup<'_>) -> Instance {
        let mut installer = Installer::new(lookup, None);
        let defaults = installer.defaults(&self.0);
        installer.install(self.0.as_path().into(), Route::new(), defaults, None)
    }
}

/// Where an instance will be, before it is installed.
struct Placement {
    route: Route,
    own_values: Arc<Value>,
    is_enabled: bool,
    tags: Option<Arc<Value>>,
}

pub(super) struct Installer<'a> {
    lookup: &'a Lookup<'a>,
    /// An edited copy of a values.yaml or a Chart.yaml. It stands in for the file that it names.
    edited: Option<&'a Arc<Value>>,
    instance_count: usize,
    /// How many subcharts values were imported from.
    import_count: Cell<usize>,
}

impl<'a> Installer<'a> {
    pub(super) fn new(lookup: &'a Lookup<'a>, edited: Option<&'a Arc<Value>>) -> Self {
        Self { lookup, edited, instance_count: 0, import_count: Cell::new(0) }
    }

    /// The instances of a chart in the release of the outermost chart around it.
    pub(super) fn instances_of(&mut self, chart: &Path) -> Vec<Installed> {
        let placements = self.placements(chart);
        let install = |Placement { route, own_values, is_enabled, tags }| Installed {
            instance: Arc::new(self.install(chart.into(), route, own_values, None)),
            is_enabled,
            tags,
        };
        placements.into_iter().map(install).collect()
    }

    /// A [`Standalone`] chart with values given as by `-f`. Subcharts that they do not reach are shared with it.
    pub(super) fn with_overrides(&mut self, standalone: &Instance, overrides: &Arc<Value>) -> Installed {
        let own_values = overridden(&standalone.own_values, overrides);
        let instance = self.install(standalone.folder.clone(), Route::new(), own_values, Some(standalone));
        Installed { tags: instance.own_values.get("tags").cloned(), instance: Arc::new(instance), is_enabled: true }
    }

    /// All the instances of a chart that is installed on its own, perhaps with a file given by `-f`.
    pub(super) fn release(&mut self, top: &Path, overrides: Option<&Path>) -> Vec<Installed> {
        let mut own_values = self.defaults(top);
        if let Some(overrides) = overrides {
            own_values = overridden(&own_values, &self.read(overrides.into()));
        }
        let instance = Arc::new(self.install(top.into(), Route::new(), own_values, None));
        self.with_subcharts(
            Installed { tags: instance.own_values.get("tags").cloned(), instance, is_enabled: true },
            None,
        )
    }

    /// An instance after all that are below it. Those that it shares with `base` are left out.
    pub(super) fn with_subcharts(&self, top: Installed, base: Option<&Instance>) -> Vec<Installed> {
        let parent = &top.instance;
        let dependencies = Dependencies::of(&parent.folder, self.lookup);
        let mut all = Vec::new();
        for (index, instance) in parent.subcharts.iter().enumerate() {
            let base = base.and_then(|base| base.subcharts.get(index));
            if !base.is_some_and(|base| Arc::ptr_eq(base, instance)) {
                let is_enabled = top.is_enabled
                    && self.is_switched_on(index, &dependencies, &parent.own_values, top.tags.as_deref());
                all.extend(self.with_subcharts(
                    Installed { instance: instance.clone(), is_enabled, tags: top.tags.clone() },
                    base.map(Arc::as_ref),
                ));
            }
        }
        all.push(top);
        all
    }

    fn read(&self, path: PathBuf) -> Arc<Value> {
        match self.edited {
            Some(edited) if *edited.origin.file == *path => edited.clone(),
            _ => values::in_file(path, self.lookup),
        }
    }

    /// A chart's values.yaml, over what it imports from its subcharts. Values given with `-f` are never imported.
    fn defaults(&self, chart: &Path) -> Arc<Value> {
        let own = self.read(chart.join(VALUES_FILE));
        let mut defaults = own.clone();
        for dependency in Dependencies::of(chart, self.lookup).all.iter().filter(|it| !it.imports().is_empty()) {
            self.import_count.set(self.import_count.get() + 1);
            if self.import_count.get() > MAX_INSTANCES {
                break;
            }
            let values = self.values_for(dependency, &own);
            for imported in dependency.imports().iter().filter_map(|import| import.taken_from(&values)) {
                defaults = overridden(&imported, &defaults);
            }
        }
        defaults
    }

    fn placements(&self, chart: &Path) -> Vec<Placement> {
        let Some(parent_chart) = layout::parent_chart(chart, self.lookup) else {
            let own_values = self.defaults(chart);
            return vec![Placement {
                route: Route::new(),
                tags: own_values.get("tags").cloned(),
                own_values,
                is_enabled: true,
            }];
        };
        let dependencies = Dependencies::of(parent_chart, self.lookup);
        let parents = self.placements(parent_chart);
        let uses = parents.iter().flat_map(|parent| dependencies.in_folder(chart).map(move |index| (parent, index)));
        let placement = |(parent, index): (&Placement, usize)| Placement {
            route: [&parent.route[..], &[index]].concat(),
            own_values: self.values_for(&dependencies.all[index], &parent.own_values),
            is_enabled: parent.is_enabled
                && self.is_switched_on(index, &dependencies, &parent.own_values, parent.tags.as_deref()),
            tags: parent.tags.clone(),
        };
        uses.take(MAX_INSTANCES).map(placement).collect()
    }

    /// Installs a chart and its subcharts. `base` is the same chart with other values, whose subcharts may be reused.
    fn install(
        &mut self,
        folder: Arc<Path>,
        route: Route,
        own_values: Arc<Value>,
        base: Option<&Instance>,
    ) -> Instance {
        self.lookup.stop_if_cancelled();
        let count_before = self.instance_count;
        let dependencies = Dependencies::of(&folder, self.lookup);
        let mut subcharts = Vec::new();
        for (index, dependency) in dependencies.all.iter().enumerate() {
            if self.instance_count >= MAX_INSTANCES {
                break;
            }
            let base_subchart = base.and_then(|base| base.subcharts.get(index));
            let is_untouched = base.is_some_and(|base| hand_down_the_same(&base.own_values, &own_values, dependency));
            if let Some(shared) = base_subchart.filter(|_| is_untouched) {
                self.instance_count += shared.count;
                subcharts.push(shared.clone());
            } else {
                let route = [&route[..], &[index]].concat();
                let values = self.values_for(dependency, &own_values);
                let subchart = self.install(dependency.folder.clone(), route, values, base_subchart.map(Arc::as_ref));
                subcharts.push(Arc::new(subchart));
            }
        }
        self.instance_count += 1;

        // A parent sees its subcharts' defaults too.
        let names = dependencies.all.iter().map(|dependency| dependency.name.clone());
        let values = with_entries(&own_values, names.zip(subcharts.iter().map(|it| it.inputs.values.clone())));
        let inputs = Inputs { values, chart: chart_metadata(&self.read(folder.join(CHART_FILE))) };
        Instance { folder, route, inputs, own_values, subcharts, count: self.instance_count - count_before }
    }

    /// A subchart's defaults, under its parent's entry for it and its parent's `global`.
    fn values_for(&self, dependency: &Dependency, parent_values: &Value) -> Arc<Value> {
        let mapping_under = |key: &str| parent_values.get(key).filter(|value| value.entries().is_some());
        let mut handed_down = match mapping_under(&dependency.name) {
            Some(entry) => entry.clone(),
            None => parent_values.with_content(Content::Map(Entries::new())),
        };
        if let Some(global) = mapping_under("global") {
            let global = handed_down.get("global").map_or_else(|| global.clone(), |own| overridden(own, global));
            handed_down = with_entries(&handed_down, [("global".into(), global)].into_iter());
        }
        let defaults = self.defaults(&dependency.folder);
        overridden(&defaults, &with_nulls_unknown(&handed_down, &defaults))
    }

    /// Whether the `condition` of the dependency at `index` holds, or else any of its tags.
    fn is_switched_on(
        &self,
        index: usize,
        dependencies: &Dependencies,
        parent_values: &Arc<Value>,
        tags: Option<&Value>,
    ) -> bool {
        let Some(dependency) = &dependencies.all[index].entry else { return true };
        let switch = |path: &str| self.switch_at(path, parent_values, dependencies, index);
        let by_condition = dependency.conditions.iter().find_map(|path| switch(path));
        let by_tag = |tag: &String| match tags.and_then(|tags| tags.get(tag)).map(|value| &value.content) {
            Some(Content::Bool(truth)) => Some(*truth),
            _ => switch(&format!("tags.{tag}")),
        };
        let by_tags = || dependency.tags.iter().filter_map(by_tag).max();
        by_condition.or_else(by_tags).unwrap_or(true)
    }

    /// The boolean at a dotted path, which may lead into the defaults of the dependencies up to `last_index`.
    fn switch_at(
        &self,
        path: &str,
        values: &Arc<Value>,
        dependencies: &Dependencies,
        last_index: usize,
    ) -> Option<bool> {
        if let Some((name, rest)) = path.split_once('.')
            && let Some(index) = dependencies.position(name).filter(|index| *index <= last_index)
        {
            let dependency = &dependencies.all[index];
            let inner_dependencies = Dependencies::of(&dependency.folder, self.lookup);
            return self.switch_at(rest, &self.values_for(dependency, values), &inner_dependencies, usize::MAX);
        }
        match path.split('.').try_fold(values, |mapping, key| mapping.get(key))?.content {
            Content::Bool(truth) => Some(truth),
            _ => None,
        }
    }
}

/// Whether two sets of a parent's values give a subchart the very same nodes.
fn hand_down_the_same(one: &Value, other: &Value, dependency: &Dependency) -> bool {
    [&*dependency.name, "global"].iter().all(|key| one.get(key).map(Arc::as_ptr) == other.get(key).map(Arc::as_ptr))
}

/// A mapping with some entries set.
fn with_entries(mapping: &Arc<Value>, added: impl ExactSizeIterator<Item = (Arc<str>, Arc<Value>)>) -> Arc<Value> {
    if added.len() == 0 {
        return mapping.clone();
    }
    let mut entries = mapping.entries().cloned().unwrap_or_default();
    entries.extend(added);
    mapping.with_content(Content::Map(entries))
}

/// Whether a parent's null takes a subchart's default away depends on Helm's version, and on the other files given.
fn with_nulls_unknown(handed_down: &Arc<Value>, default: &Value) -> Arc<Value> {
    match (&handed_down.content, &default.content) {
        (Content::Null, Content::Null) => handed_down.clone(),
        (Content::Null, _) => handed_down.with_content(Content::Unknown(Reason::NotModelled("a null for a subchart"))),
        (Content::Map(entries), Content::Map(defaults)) => {
            let mut entries = entries.clone();
            for (name, value) in &mut entries {
                if let Some(default) = defaults.get(name) {
                    *value = with_nulls_unknown(value, default);
                }
            }
            handed_down.with_content(Content::Map(entries))
        }
        _ => handed_down.clone(),
    }
}
