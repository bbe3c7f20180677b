//! Tells which roots the clusters of a workspace leave aside: retired applications, and bases that no overlay lists.

use yamlens_workspace::{FileId, Lookup, Query};

use super::cluster::Cluster;
use crate::graph::{self, Deployment};
use crate::index;

/// Whether Flux or Argo CD deploys the workspace from other roots, all that they deploy is known, and this is no part
/// of it. What the real clusters have or lack then says nothing about it.
pub fn is_left_aside(cluster: &Cluster, lookup: &Lookup<'_>) -> bool {
    let workspace = index::workspace_of(&cluster.id.path(), lookup);
    !cluster.is_whole(lookup) && workspace.is_some_and(|workspace| *lookup.get(&HasKnownClusters(workspace)))
}

/// Whether a workspace has a [whole](Cluster::is_whole) cluster, and no generator that may deploy any folder.
#[derive(Clone, PartialEq, Eq, Hash)]
struct HasKnownClusters(FileId);

impl Query for HasKnownClusters {
    type Value = bool;
    const STAYS_IN_MEMORY: bool = true;

    fn compute(&self, lookup: &Lookup<'_>) -> bool {
        let graph = graph::graph(&self.0, lookup);
        let may_deploy_more = |deployment: &Deployment| {
            matches!(deployment, Deployment::Declared(it) if it.id.tool().generates_declarations())
                && graph::rendered(deployment, lookup).is_partial()
        };
        graph.deployments.iter().any(Deployment::is_declared_by_its_own_kind)
            && !graph.deployments.iter().any(may_deploy_more)
    }

    fn is_unchanged(old: &bool, new: &bool) -> bool {
        old == new
    }
}
