//! The deployments of a workspace, and which files each one reads.
//!
//! Start with [`users_of`] to go from a file to its deployments, and with [`rendered`] to go on to their objects.
//! [`usage`] is the part of that which a file's own rules need.

mod cluster;
mod deployment;
mod rendering;
mod roots;

use std::path::Path;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use yamlens_consumers::purpose::{Purpose, purpose_at};
use yamlens_model::usage::{Role, Usage};
use yamlens_workspace::{FileId, Lookup, Query};

use crate::index::{self, Index};
use crate::terraform;
pub use deployment::{Declaration, DeclarationId, Deployment, Root};
pub use rendering::{children, declaring_object, inputs, rendered, written_at};

#[derive(Default, PartialEq, Eq)]
pub struct Graph {
    /// Those of one root stand together, and each comes after its parent.
    pub deployments: Vec<Deployment>,
    /// For each file, the positions of the deployments that read it.
    users: FxHashMap<FileId, Vec<(usize, Role)>>,
    /// The folders from which a kustomization elsewhere takes single files.
    picked_from: FxHashSet<&'static Path>,
    /// The folders that hold those.
    above_picked: FxHashSet<&'static Path>,
}

impl Graph {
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

pub fn users_of(file: FileId, lookup: &Lookup<'_>) -> Arc<Vec<User>> {
    lookup.get(&UsersOf(file))
}

pub fn usage(file: FileId, lookup: &Lookup<'_>) -> Arc<Usage> {
    lookup.get(&UsageOf(file))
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
        }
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
            if is_elsewhere && matches!(input.role, Role::Resource | Role::Patch) && index.has(&input.file) {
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
        let uses = graph.users.get(&self.0).map_or(&[][..], Vec::as_slice);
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

#[derive(Clone, PartialEq, Eq, Hash)]
struct UsageOf(FileId);

impl Query for UsageOf {
    type Value = Usage;
    const STAYS_IN_MEMORY: bool = true;

    fn compute(&self, lookup: &Lookup<'_>) -> Usage {
        let (users, folder) = (users_of(self.0, lookup), self.0.path().parent().unwrap_or(&self.0));
        if users.is_empty() {
            let graph = graph(folder, lookup);
            let is_beside = folder.parent().is_some_and(|parent| graph.above_picked.contains(parent));
            return Usage {
                is_among_picked_files: is_beside || graph.picked_from.contains(folder),
                ..Usage::default()
            };
        }
        let mut roles: Vec<Role> = users.iter().flat_map(|user| user.roles.iter().copied()).collect();
        roles.sort();
        roles.dedup();
        let is_live = users.iter().any(|user| purpose_at(&user.deployment.root().path(), lookup) == Purpose::Use);
        Usage { roles, is_live, is_among_picked_files: false }
    }

    fn is_unchanged(old: &Usage, new: &Usage) -> bool {
        old == new
    }
}
