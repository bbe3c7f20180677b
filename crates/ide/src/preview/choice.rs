//! The deployments that a user can pick for a file, and the names by which an editor asks for them again.

use std::path::Path;

use yamlens_deploy::graph::{self, Deployment, Root, User};
use yamlens_deploy::index;
use yamlens_model::usage::Role;
use yamlens_model::wording::printable;
use yamlens_workspace::{FileId, Lookup};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Choice {
    /// It stays the same while the deployment keeps its name and its parents.
    pub id: String,
    /// "Flux Kustomization flux-system/apps", or "kustomization overlays/prod".
    pub label: String,
    /// For one that another declares, where its cluster starts: "from clusters/prod". Otherwise it is empty.
    pub detail: String,
}

pub fn has_choices(file: FileId, lookup: &Lookup<'_>) -> bool {
    graph::users_of(file, lookup).iter().any(|user| user.deployment.transforms())
}

/// Those that take the file's content come before those that it only declares or configures.
pub fn choices(file: FileId, lookup: &Lookup<'_>) -> Vec<Choice> {
    let users = graph::users_of(file, lookup);
    let mut users: Vec<&User> = users.iter().filter(|user| user.deployment.transforms()).collect();
    users.sort_by_key(|user| user.roles == [Role::Declaration]);
    let top = top_of(file, lookup);
    users.into_iter().map(|user| Choice::of(&user.deployment, top)).collect()
}

/// A deployment may have stopped reading the file, as it does while its kustomization is half typed.
pub(super) fn deployment(file: FileId, id: &str, lookup: &Lookup<'_>) -> Option<Deployment> {
    let top = top_of(file, lookup);
    let is_meant = |deployment: &&Deployment| id_of(deployment, top) == id;
    if let Some(user) = graph::users_of(file, lookup).iter().map(|user| &user.deployment).find(is_meant) {
        return Some(user.clone());
    }
    graph::graph(top, lookup).deployments.iter().find(is_meant).cloned()
}

impl Choice {
    pub(super) fn of(deployment: &Deployment, top: &Path) -> Self {
        let label = format!("{} {}", deployment.label(), name_of(deployment, top));
        let detail = match deployment {
            Deployment::Root(_) => String::new(),
            Deployment::Declared(_) => format!("from {}", path_of(deployment.root(), top)),
        };
        Self { id: id_of(deployment, top), label: printable(&label).into(), detail: printable(&detail).into() }
    }
}

/// The folder that paths are shown from.
pub(super) fn top_of(file: FileId, lookup: &Lookup<'_>) -> &'static Path {
    let folder = file.path().parent().unwrap_or(file.path());
    index::workspace_of(folder, lookup).map_or(folder, FileId::path)
}

fn id_of(deployment: &Deployment, top: &Path) -> String {
    let chain = [deployment].into_iter().chain(deployment.ancestors());
    let names: Vec<String> = chain.map(|it| format!("{}:{}", it.label(), name_of(it, top))).collect();
    names.join(",")
}

fn name_of(deployment: &Deployment, top: &Path) -> String {
    match deployment {
        Deployment::Root(root) => path_of(*root, top),
        Deployment::Declared(it) if it.id.namespace.is_empty() => it.id.name.to_string(),
        Deployment::Declared(it) => format!("{}/{}", it.id.namespace, it.id.name),
    }
}

fn path_of(root: Root, top: &Path) -> String {
    shown_path(root.path().path(), top)
}

pub(super) fn shown_path(path: &Path, top: &Path) -> String {
    match path.strip_prefix(top) {
        Ok(inside) if inside.as_os_str().is_empty() => format!("{}/", top.file_name().unwrap_or_default().display()),
        Ok(inside) => inside.display().to_string(),
        Err(_) => graph::last_two_names(path),
    }
}
