//! Which deployments and loose files make up each cluster of a workspace. Nothing is built or parsed for this.

use std::collections::BTreeMap;
use std::sync::Arc;

use yamlens_workspace::{FileId, Lookup, Query};

use super::contents::Source;
use crate::graph::{self, Deployment, Root};
use crate::index;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum ClusterId {
    /// All the deployments that are reached from this root.
    Root(Root),
    /// The manifests in a folder that nothing deploys, and all that is reached from those.
    Folder(FileId),
}

impl ClusterId {
    pub fn of(deployment: &Deployment) -> Self {
        match deployment.root() {
            Root::Manifest(file) => Self::around(file),
            root => Self::Root(root),
        }
    }

    pub fn of_source(source: &Source) -> Self {
        match source {
            Source::Deployment(deployment) => Self::of(deployment),
            Source::Loose(file) => Self::around(*file),
        }
    }

    fn around(file: FileId) -> Self {
        Self::Folder(FileId::new(file.parent().unwrap_or(&file)))
    }

    pub fn path(self) -> FileId {
        match self {
            Self::Root(root) => root.path(),
            Self::Folder(folder) => folder,
        }
    }

    /// A chart with its defaults is installed nowhere, so it shares nothing with the rest of the workspace.
    pub fn is_chart(self) -> bool {
        matches!(self, Self::Root(Root::Chart(_)))
    }
}

/// The clusters that get something from a file, in order.
pub fn clusters_of(file: FileId, lookup: &Lookup<'_>) -> Vec<ClusterId> {
    let mut clusters: Vec<_> = graph::users_of(file, lookup).iter().map(|it| ClusterId::of(&it.deployment)).collect();
    if clusters.is_empty() && index::summary(file, lookup).glance.is_involved() {
        clusters.push(ClusterId::around(file));
    }
    clusters.sort();
    clusters.dedup();
    clusters
}

/// The clusters whose references may lead to what some clusters make: those themselves, and others in their workspace.
pub fn clusters_that_may_refer_to(makers: &[ClusterId], lookup: &Lookup<'_>) -> Vec<ClusterId> {
    let may_refer = |source: &Source| match source {
        Source::Deployment(_) => true,
        Source::Loose(file) => index::summary(*file, lookup).glance.may_refer,
    };
    let layout = makers.first().map(|first| layout(*first, lookup)).unwrap_or_default();
    let wanted =
        layout.iter().filter(|(id, sources)| makers.contains(id) || (!id.is_chart() && sources.iter().any(may_refer)));
    wanted.map(|(id, _)| *id).collect()
}

pub(super) type Layout = BTreeMap<ClusterId, Vec<Source>>;

/// That of the workspace which holds a cluster.
pub(super) fn layout(cluster: ClusterId, lookup: &Lookup<'_>) -> Arc<Layout> {
    index::workspace_of(&cluster.path(), lookup).map(|top| lookup.get(&LayoutOf(top))).unwrap_or_default()
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct LayoutOf(pub FileId);

impl Query for LayoutOf {
    type Value = Layout;
    const STAYS_IN_MEMORY: bool = true;

    fn compute(&self, lookup: &Lookup<'_>) -> Layout {
        let (graph, index, mut layout) = (graph::graph(&self.0, lookup), index::index(self.0, lookup), Layout::new());
        for deployment in &graph.deployments {
            layout.entry(ClusterId::of(deployment)).or_default().push(Source::Deployment(deployment.clone()));
        }
        for (file, summary) in &index.files {
            if summary.glance.is_involved() && !graph.reads(*file) && !index.is_chart_template(file) {
                layout.entry(ClusterId::around(*file)).or_default().push(Source::Loose(*file));
            }
        }
        layout
    }

    fn is_unchanged(old: &Layout, new: &Layout) -> bool {
        old == new
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct SourcesOf(pub ClusterId);

impl Query for SourcesOf {
    type Value = Vec<Source>;
    const STAYS_IN_MEMORY: bool = true;

    fn compute(&self, lookup: &Lookup<'_>) -> Vec<Source> {
        layout(self.0, lookup).get(&self.0).cloned().unwrap_or_default()
    }

    fn is_unchanged(old: &Vec<Source>, new: &Vec<Source>) -> bool {
        old == new
    }
}
