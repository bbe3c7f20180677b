//! Finds a folder's kustomization, and the files and folders that it names.

use std::sync::Arc;

use yamlens_model::endings::KUSTOMIZATION_NAMES;
use yamlens_model::value::{FileRange, Value};
use yamlens_workspace::{FileId, Lookup, joined};

use super::documents::{Parser, documents, in_scalar};
use super::fields::Fields;

#[derive(Clone, Debug, PartialEq)]
pub struct Listed {
    pub path: FileId,
    pub role: Role,
    /// The scalar that names it.
    pub at: FileRange,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Resource,
    Component,
    Patch,
    /// One of a generator's `files` or `envs`.
    Data,
    /// It tells Kustomize what to do: a transformer, a generator, a replacement, field specs or a schema.
    Config,
    /// Values for one of the `helmCharts`.
    Values,
}

/// The kustomization file of a folder.
pub fn file_in(folder: FileId, lookup: &Lookup<'_>) -> Option<FileId> {
    let mut paths = KUSTOMIZATION_NAMES.iter().map(|name| folder.join(name));
    paths.find(|path| lookup.exists(path)).map(|path| FileId::new(&path))
}

/// `None` if there is none, or it is empty.
pub(super) fn kustomization_in(folder: FileId, lookup: &Lookup<'_>) -> Option<Arc<Value>> {
    documents(file_in(folder, lookup)?, lookup).values.first().cloned()
}

/// Whether Kustomize would fetch this entry, unless there is such a file: a URL, or a repository.
pub fn is_remote(entry: &str) -> bool {
    let is_scp = entry.split_once(':').is_some_and(|(host, _)| host.contains('@') && !host.contains('/'));
    let is_host = |part: &str| part.contains('.') && !part.starts_with('.');
    let is_repository = entry.split_once('/').is_some_and(|(first, _)| is_host(first))
        && (entry.starts_with("github.com")
            || ["?", "//", ".git", ".com/", ".org/"].iter().any(|it| entry.contains(it)));
    entry.contains("://") || is_scp || is_repository
}

/// Some entries are either a path or the text itself.
pub(super) fn is_inline(entry: &str) -> bool {
    entry.contains('\n') || entry.starts_with('{') || entry.contains(": ")
}

/// The documents of the patch that a scalar holds, or that it names in `folder`.
pub fn patches_at(scalar: &Value, folder: Option<FileId>, lookup: &Lookup<'_>) -> Vec<Arc<Value>> {
    match (scalar.text(), folder) {
        (Some(text), _) if is_inline(text) || text.starts_with('[') => {
            in_scalar(scalar, Parser::MergePatch, lookup).values
        }
        (Some(path), Some(folder)) => documents(FileId::new(&joined(&folder, path)), lookup).values.clone(),
        _ => Vec::new(),
    }
}

/// Every local file or folder that a kustomization in `folder` names.
pub fn listed(kustomization: &Value, folder: FileId) -> Vec<Listed> {
    listed_where(kustomization, folder, |path| !is_remote(path) && !is_inline(path))
}

pub(super) fn listed_where(kustomization: &Value, folder: FileId, is_local: impl Fn(&str) -> bool) -> Vec<Listed> {
    let mut all = Vec::new();
    let mut add = |entry: &Value, path: &str, role| {
        if !path.is_empty() && is_local(path) {
            all.push(Listed { path: FileId::new(&joined(&folder, path)), role, at: entry.origin.range() });
        }
    };
    // Each is a list of the kustomization, and the field of its items that has paths, if they are not paths themselves.
    let places = [
        ("resources", "", Role::Resource),
        ("bases", "", Role::Resource),
        ("components", "", Role::Component),
        ("patchesStrategicMerge", "", Role::Patch),
        ("patches", "path", Role::Patch),
        ("patchesJson6902", "path", Role::Patch),
        ("configMapGenerator", "files", Role::Data),
        ("configMapGenerator", "envs", Role::Data),
        ("configMapGenerator", "env", Role::Data),
        ("secretGenerator", "files", Role::Data),
        ("secretGenerator", "envs", Role::Data),
        ("secretGenerator", "env", Role::Data),
        ("transformers", "", Role::Config),
        ("generators", "", Role::Config),
        ("validators", "", Role::Config),
        ("configurations", "", Role::Config),
        ("crds", "", Role::Config),
        ("replacements", "path", Role::Config),
        ("helmCharts", "valuesFile", Role::Values),
        ("helmCharts", "additionalValuesFiles", Role::Values),
    ];
    for (list, field, role) in places {
        let items = kustomization.list_field(list).iter();
        let holders = items.filter_map(|item| if field.is_empty() { Some(item) } else { item.field(field) });
        for entry in holders.flat_map(|holder| holder.items().iter().chain([holder])) {
            let text = entry.text().unwrap_or_default();
            let path = if field == "files" { text.split_once('=').map_or(text, |(_, path)| path) } else { text };
            add(entry, path, role);
        }
    }
    if let Some(entry) = kustomization.field("openapi").and_then(|openapi| openapi.field("path")) {
        add(entry, entry.text().unwrap_or_default(), Role::Config);
    }
    all
}
