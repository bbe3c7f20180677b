//! Tells which roots the clusters of a workspace leave aside: retired applications, and bases that no overlay lists.

use yamlens_workspace::Lookup;

use super::cluster::Cluster;
use crate::graph;
use crate::index;

/// Whether Flux or Argo CD deploys the workspace from other roots, all that they deploy is known, and this is no part
/// of it. What the real clusters have or lack then says nothing about it.
pub fn is_left_aside(cluster: &Cluster, lookup: &Lookup<'_>) -> bool {
    let workspace = index::workspace_of(&cluster.id.path(), lookup);
    !cluster.is_whole(lookup) && workspace.is_some_and(|workspace| graph::has_known_clusters(workspace, lookup))
}
