//! The names in a chart, as they are written: the keys of its values, and what its templates mention.
//!
//! Nothing here is rendered, so it also covers conditions, branches that are never taken and half-typed actions.

mod comments;
pub(super) mod defaults;
mod landing;
pub(super) mod metadata;
pub(super) mod outline;
pub(super) mod release;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use yamlens_consumers::chart::dependencies::{Dependencies, SubchartFolders};
use yamlens_consumers::chart::helmignore::is_ignored;
use yamlens_consumers::chart::layout;
use yamlens_consumers::{ChartPart, Context};
use yamlens_model::file::File;
use yamlens_model::merge::is_merge_key;
use yamlens_syntax::{Kind, Node};
use yamlens_workspace::{Lookup, Query};

use self::outline::Outline;

/// The values under this key reach every subchart.
const GLOBAL: &str = "global";

/// One step of a path through values.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Key {
    Named(Box<str>),
    /// An item of a list, or an entry whose name is not known.
    Any,
}

impl Key {
    pub(super) fn name(&self) -> Option<&str> {
        match self {
            Self::Named(name) => Some(name),
            Self::Any => None,
        }
    }

    pub(super) fn may_be(&self, other: &Self) -> bool {
        self == other || *self == Self::Any || *other == Self::Any
    }
}

/// A path below one chart's `.Values`.
#[derive(Clone, PartialEq)]
pub(super) struct ValuePath {
    pub chart: PathBuf,
    pub keys: Vec<Key>,
}

impl ValuePath {
    /// The path of a node in a values file, or in the values of a release. For a key it is that of its value.
    pub(super) fn of(node: Node<'_>, file: File<'_>, context: &Context) -> Option<Self> {
        if context.profile().chart_part != Some(ChartPart::Values) {
            return release::path_of(node, file);
        }
        let root = node.ancestors().last()?;
        if root.kind() != Kind::Mapping {
            return None;
        }
        Some(Self { chart: layout::chart_for_values(file)?, keys: keys_between(root, node) })
    }

    /// This path, and those by which the chart's subcharts and parents know the same value.
    pub(super) fn in_all_charts(&self, lookup: &Lookup<'_>) -> Vec<Self> {
        let mut paths = vec![self.clone()];
        self.add_subcharts(&mut paths, lookup);
        self.add_parents(&mut paths, lookup);
        paths
    }

    fn is_global(&self) -> bool {
        self.keys.first().and_then(Key::name) == Some(GLOBAL)
    }

    fn add_subcharts(&self, paths: &mut Vec<Self>, lookup: &Lookup<'_>) {
        for dependency in &Dependencies::of(&self.chart, lookup).all {
            let keys = match self.keys.split_first() {
                _ if self.is_global() => self.keys.clone(),
                Some((first, rest)) if first.name() == Some(&dependency.name) => rest.to_vec(),
                _ => continue,
            };
            let path = Self { chart: dependency.folder.to_path_buf(), keys };
            if !paths.contains(&path) {
                paths.push(path.clone());
                path.add_subcharts(paths, lookup);
            }
        }
    }

    fn add_parents(&self, paths: &mut Vec<Self>, lookup: &Lookup<'_>) {
        let Some(parent) = layout::parent_chart(&self.chart, lookup) else { return };
        let dependencies = Dependencies::of(parent, lookup);
        // Aliases multiply at each level, so only the first is followed further up.
        for (index, dependency) in dependencies.all[dependencies.in_folder(&self.chart)].iter().enumerate() {
            let name = (!self.is_global()).then(|| Key::Named((*dependency.name).into()));
            let path = Self { chart: parent.into(), keys: name.into_iter().chain(self.keys.clone()).collect() };
            if !paths.contains(&path) {
                paths.push(path.clone());
                if index == 0 {
                    path.add_parents(paths, lookup);
                }
            }
        }
    }
}

/// The way from a mapping of values down to a node in it.
fn keys_between(mapping: Node<'_>, node: Node<'_>) -> Vec<Key> {
    let below = node.ancestors().take_while(|node| *node != mapping);
    let written =
        below.map(|node| node.as_child().and_then(|child| child.key)).filter(|key| !key.is_some_and(is_merge_key));
    let named =
        |key: Option<Node<'_>>| key.and_then(Node::resolved).map_or(Key::Any, |key| Key::Named(key.text().into()));
    let mut keys: Vec<Key> = written.map(named).collect();
    keys.reverse();
    keys
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct OwnOutline;

pub(super) fn own_outline(file: File<'_>) -> Arc<Outline> {
    file.cached(&OwnOutline, |file| Outline::of(&file.source.rope().to_string()))
}

/// The templates of one chart. The text of `file` stands in for what is on disk.
pub(super) fn templates(chart: &Path, file: File<'_>) -> Vec<(Arc<Path>, Arc<Outline>)> {
    let outline = |path: &Arc<Path>| match Some(&**path) == file.path {
        true => own_outline(file),
        false => file.lookup.get(&OutlineOf(path.clone())),
    };
    template_paths(chart, file.lookup).iter().map(|path| (path.clone(), outline(path))).collect()
}

fn template_paths(chart: &Path, lookup: &Lookup<'_>) -> Arc<Vec<Arc<Path>>> {
    lookup.get(&TemplatePaths(chart.into()))
}

/// The charts that share their named templates with this one. Those whose definitions win come first.
pub(super) fn family(chart: &Path, lookup: &Lookup<'_>) -> Vec<Arc<Path>> {
    let mut charts: Vec<Arc<Path>> = vec![layout::outermost_chart(chart, lookup).into()];
    let mut next = 0;
    while let Some(chart) = charts.get(next) {
        charts.extend(lookup.get(&SubchartFolders(chart.to_path_buf())).iter().cloned());
        next += 1;
    }
    charts
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct TemplatePaths(PathBuf);

impl Query for TemplatePaths {
    type Value = Vec<Arc<Path>>;

    fn compute(&self, lookup: &Lookup<'_>) -> Self::Value {
        let paths = lookup.list(&self.0.join("templates"), true).into_iter();
        paths.filter(|path| !is_ignored(path, &self.0, lookup)).map(Arc::from).collect()
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct OutlineOf(Arc<Path>);

impl Query for OutlineOf {
    type Value = Outline;

    fn compute(&self, lookup: &Lookup<'_>) -> Outline {
        Outline::of(&lookup.read(&self.0).unwrap_or_default())
    }
}
