//! The deployments of a workspace, and which files each one reads.
//!
//! Start with [`users_of`] to go from a file to its deployments, and with [`rendered`] to go on to their objects.
//! [`usage`] is the part of that which a file's own rules need.

mod cluster;
mod deployment;
mod leftovers;
mod releases;
mod rendering;
mod roots;

use std::path::Path;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use yamlens_consumers::purpose::{Purpose, purpose_at, suggests_disuse};
use yamlens_model::endings::is_yaml_file;
use yamlens_model::usage::{FetchedCharts, Role, Usage};
use yamlens_workspace::{FileId, Lookup, Query};

use crate::index::{self, Index};
use crate::terraform;
pub use deployment::{Declaration, DeclarationId, Deployment, Root, last_two_names};
pub use leftovers::{has_known_clusters, is_for_readers};
pub use releases::{releases, releases_reading, unseen_definers};
pub use rendering::{children, declaring_object, inputs, rendered, variables, written_at};

#[derive(Default, PartialEq, Eq)]
pub struct Graph {
    /// Those of one root stand together, and each comes after its parent.
    pub deployments: Vec<Deployment>,
    /// The roots whose declarations deploy further ones.
    nesting_roots: Vec<Root>,
    /// The roots of real clusters, in which a Flux Kustomization or an Application deploys another.
    cluster_roots: Vec<Root>,
    /// The files and folders whose entry in a kustomization is commented out, and that are not applied by hand.
    commented_out: FxHashSet<FileId>,
    /// For each file, the positions of the deployments that read it.
    users: FxHashMap<FileId, Vec<(usize, Role)>>,
    /// The folders from which a kustomization elsewhere takes single files.
    picked_from: FxHashSet<&'static Path>,
    /// The folders that hold those.
    above_picked: FxHashSet<&'static Path>,
    /// The copies of remote charts, each with the root of a cluster that installs it. In order.
    fetched_charts: Vec<(FileId, Root)>,
}

impl Graph {
    /// The fetched charts, as a deployment with one of these roots sees them.
    fn fetched_charts(&self, roots: &[Root]) -> FetchedCharts {
        let mut charts = FetchedCharts::default();
        for installs in self.fetched_charts.chunk_by(|a, b| a.0 == b.0) {
            let is_own = installs.iter().any(|(_, root)| roots.contains(root));
            if is_own { &mut charts.in_cluster } else { &mut charts.elsewhere }.push(installs[0].0);
        }
        charts
    }

    /// Whether a folder and all the roots that read its file seem to be out of use, and something is declared
    /// elsewhere.
    fn is_shelved(&self, folder: &Path, roots: &[Root], lookup: &Lookup<'_>) -> bool {
        let Some(top) = lookup.workspace_of(folder) else { return false };
        let seems_disused = |folder: &Path| folder.strip_prefix(&top).is_ok_and(suggests_disuse);
        seems_disused(folder)
            && roots.iter().all(|root| seems_disused(root.folder()))
            && self.deployments.iter().any(|it| it.parent().is_some() && !seems_disused(it.root().folder()))
    }

    /// The root of a cluster is applied by hand, unless it is another cluster that has ceased to list it.
    fn find_commented_out(&self, index: &Index) -> FxHashSet<FileId> {
        let mut entries = FxHashSet::default();
        for (kustomization, summary) in index.files.iter().filter(|(_, summary)| !summary.commented_out.is_empty()) {
            let users = self.users.get(kustomization).into_iter().flatten();
            let readers: Vec<Root> = users.map(|(position, _)| self.deployments[*position].root()).collect();
            let is_in_cluster = readers.iter().any(|reader| self.cluster_roots.contains(reader));
            let is_applied_by_hand = |entry: FileId| {
                let root = self.cluster_roots.iter().find(|root| root.path() == entry);
                root.is_some_and(|root| !is_in_cluster || readers.contains(root))
            };
            entries.extend(summary.commented_out.iter().copied().filter(|entry| !is_applied_by_hand(*entry)));
        }
        entries
    }

    /// Whether any deployment reads a file.
    pub fn reads(&self, file: FileId) -> bool {
        self.users.contains_key(&file)
    }
}

/// A deployment that reads a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct User {
    pub deployment: Deployment,
    pub roles: Vec<Role>,
}

/// The graph of the workspace that holds a file or a folder.
pub fn graph(path: &Path, lookup: &Lookup<'_>) -> Arc<Graph> {
    index::workspace_of(path, lookup).map(|workspace| lookup.get(&GraphOf(workspace))).unwrap_or_default()
}

/// Whether a deployment is an overlay that no cluster reaches, in a workspace whose clusters deploy declarations. Such a
/// parent would complete the overlay's own declarations with its patches.
pub fn is_outside_clusters(deployment: &Deployment, lookup: &Lookup<'_>) -> bool {
    let Deployment::Root(root @ Root::Overlay(folder)) = deployment else { return false };
    graph(folder, lookup).nesting_roots.iter().any(|other| other != root)
}

/// Whether a root is commented out, or lies in a folder for what is out of use.
pub fn is_retired(root: Root, lookup: &Lookup<'_>) -> bool {
    *lookup.get(&IsRetired(root))
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct IsRetired(Root);

impl Query for IsRetired {
    type Value = bool;
    const STAYS_IN_MEMORY: bool = true;

    fn compute(&self, lookup: &Lookup<'_>) -> bool {
        let (root, graph) = (self.0, graph(self.0.folder(), lookup));
        graph.commented_out.contains(&root.path())
            || graph.is_shelved(root.folder(), &[root], lookup)
            || purpose_at(&root.path(), lookup) == Purpose::Archived
    }

    fn is_unchanged(old: &bool, new: &bool) -> bool {
        old == new
    }
}

/// Those of the [users](users_of) of a file that have a say in it. A retired one has none in a file that is still
/// in use.
pub fn current_users_of(file: FileId, lookup: &Lookup<'_>) -> Vec<User> {
    let users = users_of(file, lookup);
    let has_one_root = users.iter().all(|user| user.deployment.root() == users[0].deployment.root());
    let is_current = |user: &&User| has_one_root || !is_retired(user.deployment.root(), lookup);
    let current: Vec<User> = users.iter().filter(is_current).cloned().collect();
    if current.is_empty() { users.to_vec() } else { current }
}

pub fn users_of(file: FileId, lookup: &Lookup<'_>) -> Arc<Vec<User>> {
    lookup.get(&UsersOf(file))
}

pub fn usage(file: FileId, lookup: &Lookup<'_>) -> Arc<Usage> {
    lookup.get(&UsageOf(file))
}

/// The fetched charts, as the deployments of one cluster see them.
pub fn fetched_charts(root: Root, lookup: &Lookup<'_>) -> FetchedCharts {
    FetchedCharts::clone(&lookup.get(&FetchedFor(root)))
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct FetchedFor(Root);

impl Query for FetchedFor {
    type Value = FetchedCharts;
    const STAYS_IN_MEMORY: bool = true;

    fn compute(&self, lookup: &Lookup<'_>) -> FetchedCharts {
        graph(self.0.folder(), lookup).fetched_charts(&[self.0])
    }

    fn is_unchanged(old: &FetchedCharts, new: &FetchedCharts) -> bool {
        old == new
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct GraphOf(FileId);

impl Query for GraphOf {
    type Value = Graph;
    const STAYS_IN_MEMORY: bool = true;

    fn compute(&self, lookup: &Lookup<'_>) -> Graph {
        let index = index::index(self.0, lookup);
        let mut graph = Graph { deployments: roots::deployments(&index, lookup), ..Graph::default() };
        let modules = terraform::modules(self.0, lookup);
        graph.deployments.extend(modules.iter().map(|folder| Deployment::Root(Root::Module(*folder))));
        for (position, deployment) in graph.deployments.iter().enumerate() {
            for input in inputs(deployment, lookup).iter() {
                graph.users.entry(input.file).or_default().push((position, input.role));
            }
            let copies = lookup.get(&releases::CopiesOf(deployment.clone()));
            graph.fetched_charts.extend(copies.iter().map(|copy| (*copy, deployment.root())));
        }
        let nested = graph.deployments.iter().filter(|deployment| deployment.ancestors().nth(1).is_some());
        graph.nesting_roots = nested.map(Deployment::root).collect();
        graph.nesting_roots.dedup();
        let in_clusters = graph.deployments.iter().filter(|deployment| deployment.is_declared_by_its_own_kind());
        graph.cluster_roots = in_clusters.map(Deployment::root).collect();
        graph.cluster_roots.dedup();
        graph.commented_out = graph.find_commented_out(&index);
        graph.fetched_charts.sort();
        graph.fetched_charts.dedup();
        graph.picked_from = picked_from(&index);
        graph.above_picked = graph.picked_from.iter().filter_map(|folder| folder.parent()).collect();
        graph.above_picked.remove(self.0.path());
        graph
    }

    fn is_unchanged(old: &Graph, new: &Graph) -> bool {
        old == new
    }
}

fn picked_from(index: &Index) -> FxHashSet<&'static Path> {
    let mut folders = FxHashSet::default();
    for (kustomization, summary) in &index.files {
        for input in summary.listed.iter().flatten() {
            let is_elsewhere = kustomization.parent().is_some_and(|own| !input.file.starts_with(own));
            if is_elsewhere && matches!(input.role, Role::Resource | Role::Patch) && is_yaml_file(&input.file) {
                folders.extend(input.file.path().parent());
            }
        }
    }
    folders
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct UsersOf(FileId);

impl Query for UsersOf {
    type Value = Vec<User>;
    const STAYS_IN_MEMORY: bool = true;

    fn compute(&self, lookup: &Lookup<'_>) -> Vec<User> {
        let graph = graph(self.0.parent().unwrap_or(&self.0), lookup);
        let Some(uses) = graph.users.get(&self.0) else { return declared_outside_index(self.0, lookup) };
        let user = |same: &[(usize, Role)]| User {
            deployment: graph.deployments[same[0].0].clone(),
            roles: same.iter().map(|(_, role)| *role).collect(),
        };
        uses.chunk_by(|a, b| a.0 == b.0).map(user).collect()
    }

    fn is_unchanged(old: &Vec<User>, new: &Vec<User>) -> bool {
        old == new
    }
}

/// A file that Git ignores, or that has another ending, is not searched. Its own declarations count when it is checked.
fn declared_outside_index(file: FileId, lookup: &Lookup<'_>) -> Vec<User> {
    let is_template = file.ancestors().any(|folder| folder.ends_with("templates"));
    if is_template || !index::summary(file, lookup).has_declaration {
        return Vec::new();
    }
    let workspace = file.parent().and_then(|folder| index::workspace_of(folder, lookup));
    if workspace.is_some_and(|workspace| index::index(workspace, lookup).has(&file)) {
        return Vec::new();
    }
    let declared = children(&Deployment::Root(Root::Manifest(file)), lookup);
    declared.iter().map(|deployment| User { deployment: deployment.clone(), roles: vec![Role::Declaration] }).collect()
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct UsageOf(FileId);

impl Query for UsageOf {
    type Value = Usage;
    const STAYS_IN_MEMORY: bool = true;

    fn compute(&self, lookup: &Lookup<'_>) -> Usage {
        let (users, folder) = (users_of(self.0, lookup), self.0.path().parent().unwrap_or(&self.0));
        let graph = graph(folder, lookup);
        let roots: Vec<Root> = users.iter().map(|user| user.deployment.root()).collect();
        let fetched_charts = graph.fetched_charts(&roots);
        let is_beside = folder.parent().is_some_and(|parent| graph.above_picked.contains(parent));
        // A file that only declares something is its own root, but nothing lists it either.
        let is_unlisted = roots.iter().all(|root| *root == Root::Manifest(self.0));
        let is_among_picked_files = is_unlisted && (is_beside || graph.picked_from.contains(folder));
        let is_shelved = graph.is_shelved(folder, &roots, lookup);
        let is_loose_manifest = users.is_empty() && index::summary(self.0, lookup).glance.is_involved();
        let is_leftover = (is_loose_manifest || !users.is_empty())
            && (is_shelved || leftovers::is_leftover(self.0, &users, &graph, lookup));
        if users.is_empty() {
            return Usage {
                is_leftover,
                is_shelved,
                is_among_picked_files,
                is_commented_out: graph.commented_out.contains(&self.0),
                is_loose_manifest,
                fetched_charts,
                ..Usage::default()
            };
        }
        let mut roles: Vec<Role> = users.iter().flat_map(|user| user.roles.iter().copied()).collect();
        roles.sort();
        roles.dedup();
        let is_live = users.iter().any(|user| purpose_at(&user.deployment.root().path(), lookup) == Purpose::Use);
        let is_commented_out = roots.iter().all(|root| graph.commented_out.contains(&root.path()));
        Usage {
            roles,
            is_leftover,
            is_live,
            is_commented_out,
            is_shelved,
            is_among_picked_files,
            fetched_charts,
            ..Usage::default()
        }
    }

    fn is_unchanged(old: &Usage, new: &Usage) -> bool {
        old == new
    }
}
