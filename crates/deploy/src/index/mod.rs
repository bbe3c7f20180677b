//! What the files of a workspace declare and name, found without building anything.
//!
//! [`index`] has the [`FileSummary`] of each file. [`inputs_of`] follows a kustomization to all that it reads, and
//! [`SourcePath::locate`] tells where the path of a Flux or Argo CD object leads.

mod sources;
mod summary;

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use yamlens_model::usage::Role;
use yamlens_model::value::Value;
use yamlens_workspace::{FileId, Lookup, Query};

pub use crate::input::Input;
use crate::kustomize;
use crate::rendered::Object;
pub use sources::{Location, SourcePath, repository_name, synced_repositories};
use summary::SummaryOf;
pub use summary::{FileSummary, is_declaration, summary};

#[derive(PartialEq, Eq)]
pub struct Index {
    /// The YAML files that Git does not ignore, in order.
    pub files: Vec<(FileId, Arc<FileSummary>)>,
}

impl Index {
    /// The files below a folder, at any depth.
    pub fn below(&self, folder: &Path) -> &[(FileId, Arc<FileSummary>)] {
        let from_folder = &self.files[self.files.partition_point(|(file, _)| file.path() < folder)..];
        &from_folder[..from_folder.partition_point(|(file, _)| file.starts_with(folder))]
    }

    pub fn is_chart_template(&self, file: &Path) -> bool {
        file.ancestors().any(|folder| folder.ends_with("templates") && self.has(&folder.with_file_name("Chart.yaml")))
    }

    pub fn has(&self, path: &Path) -> bool {
        self.files.binary_search_by(|(file, _)| file.path().cmp(path)).is_ok()
    }
}

pub fn index(workspace: FileId, lookup: &Lookup<'_>) -> Arc<Index> {
    lookup.get(&IndexOf(workspace))
}

/// Whether the workspace that holds a file sets up the operator of VictoriaMetrics, which loads Prometheus's rules too.
pub fn has_victoria_metrics(file: &Path, lookup: &Lookup<'_>) -> bool {
    let workspace = file.parent().and_then(|folder| workspace_of(folder, lookup));
    workspace.is_some_and(|workspace| *lookup.get(&HasVictoriaMetrics(workspace)))
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct HasVictoriaMetrics(FileId);

impl Query for HasVictoriaMetrics {
    type Value = bool;

    fn compute(&self, lookup: &Lookup<'_>) -> bool {
        index(self.0, lookup).files.iter().any(|(_, summary)| summary.has_victoria_metrics)
    }

    fn is_unchanged(old: &bool, new: &bool) -> bool {
        old == new
    }
}

/// The top of the workspace that holds a file or a folder.
pub fn workspace_of(path: &Path, lookup: &Lookup<'_>) -> Option<FileId> {
    lookup.workspace_of(path).map(|top| FileId::new(&top))
}

/// The YAML files below a folder that Git does not ignore, in order.
pub fn files_below(folder: FileId, lookup: &Lookup<'_>) -> Vec<FileId> {
    let Some(workspace) = workspace_of(&folder, lookup) else { return Vec::new() };
    let files = lookup.get(&FilesIn(workspace));
    let from_folder = &files[files.partition_point(|file| *file < folder)..];
    from_folder.iter().copied().take_while(|file| file.starts_with(folder.path())).collect()
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct FilesIn(FileId);

impl Query for FilesIn {
    type Value = Vec<FileId>;
    const STAYS_IN_MEMORY: bool = true;

    fn compute(&self, lookup: &Lookup<'_>) -> Vec<FileId> {
        let is_yaml = |path: &Path| {
            path.extension().is_some_and(|ending| ending == "yaml" || ending == "yml")
                || path.ends_with("Kustomization")
                || path.extension().is_some_and(|ending| ending == "gotmpl")
        };
        lookup.workspace_files(&self.0).iter().filter(|path| is_yaml(path)).map(|path| FileId::new(path)).collect()
    }

    fn is_unchanged(old: &Vec<FileId>, new: &Vec<FileId>) -> bool {
        old == new
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct IndexOf(FileId);

impl Query for IndexOf {
    type Value = Index;
    const STAYS_IN_MEMORY: bool = true;

    fn compute(&self, lookup: &Lookup<'_>) -> Index {
        let files = lookup.get(&FilesIn(self.0));
        let queries: Vec<SummaryOf> = files.iter().copied().map(SummaryOf).collect();
        Index { files: files.iter().copied().zip(lookup.get_all(&queries)).collect() }
    }

    fn is_unchanged(old: &Index, new: &Index) -> bool {
        old == new
    }
}

/// The files and folders that one kustomization names. A folder has the role of a resource.
fn listed_by(kustomization: &Value, folder: FileId) -> Vec<Input> {
    let input = |listed: kustomize::Listed| {
        let role = match listed.role {
            kustomize::Role::Resource | kustomize::Role::Component => Role::Resource,
            kustomize::Role::Patch => Role::Patch,
            kustomize::Role::Data => Role::Data,
            kustomize::Role::Config => Role::Config,
            // The release says which chart gets it.
            kustomize::Role::Values => Role::Data,
        };
        Input { file: listed.path, role }
    };
    kustomize::listed(kustomization, folder).into_iter().map(input).collect()
}

/// All the files that are read when a kustomization is built in a folder, its own file among them.
pub fn inputs_of(kustomization: &Value, folder: FileId, lookup: &Lookup<'_>) -> Vec<Input> {
    let mut inputs = with_folders_opened(listed_by(kustomization, folder), lookup);
    inputs.extend(kustomize::file_in(folder, lookup).map(|file| Input { file, role: Role::Kustomization }));
    inputs
}

/// Like [`inputs_of`], for the kustomization that the folder has.
pub fn inputs_of_folder(folder: FileId, lookup: &Lookup<'_>) -> Vec<Input> {
    with_folders_opened(vec![Input { file: folder, role: Role::Resource }], lookup)
}

fn with_folders_opened(listed: Vec<Input>, lookup: &Lookup<'_>) -> Vec<Input> {
    let mut pending: Vec<(Input, usize)> = listed.into_iter().map(|input| (input, 1)).collect();
    let (mut inputs, mut seen, mut is_endless) = (Vec::new(), FxHashSet::default(), false);
    while let Some((input, depth)) = pending.pop() {
        if !seen.insert(input) {
            continue;
        }
        let is_file = input.file.extension().is_some_and(|ending| ending == "yaml" || ending == "yml");
        let may_be_folder = matches!(input.role, Role::Resource | Role::Config) && !is_file;
        let kustomization = if may_be_folder { kustomize::file_in(input.file, lookup) } else { None };
        let Some(file) = kustomization else {
            inputs.push(input);
            continue;
        };
        inputs.push(Input { file, role: Role::Kustomization });
        // A folder that is a link to one above it has no end, and such a kustomization is not built.
        is_endless |= depth > kustomize::MAX_DEPTH;
        if is_endless || seen.len() > MAX_INPUTS {
            continue;
        }
        for listed in summary(file, lookup).listed.iter().flatten() {
            // The resources of a folder of transformers are transformers.
            let role = if listed.role == Role::Resource { input.role } else { listed.role };
            pending.push((Input { role, ..*listed }, depth + 1));
        }
    }
    inputs
}

const MAX_INPUTS: usize = 50_000;

/// The objects of a kind, as they are written anywhere in a workspace. Only some kinds are indexed.
pub fn objects_of_kind(workspace: FileId, kind: &str, lookup: &Lookup<'_>) -> Arc<Vec<Object>> {
    lookup.get(&OfKind { workspace, kind: kind.into() })
}

/// Those of the [`objects_of_kind`] that have a name.
pub fn namesakes(workspace: FileId, kind: &str, name: &str, lookup: &Lookup<'_>) -> Arc<Vec<Object>> {
    lookup.get(&Namesakes { all: OfKind { workspace, kind: kind.into() }, name: name.into() })
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct OfKind {
    workspace: FileId,
    kind: Arc<str>,
}

impl Query for OfKind {
    type Value = Vec<Object>;

    fn compute(&self, lookup: &Lookup<'_>) -> Vec<Object> {
        let mut found = Vec::new();
        for (file, summary) in &index(self.workspace, lookup).files {
            if summary.kinds.contains(&&*self.kind) {
                let documents = kustomize::documents(*file, lookup);
                let objects = documents.values.iter().cloned().map(Object::new);
                found.extend(objects.filter(|object| object.kind() == &*self.kind));
            }
        }
        found
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Namesakes {
    all: OfKind,
    name: Arc<str>,
}

impl Query for Namesakes {
    type Value = Vec<Object>;

    fn compute(&self, lookup: &Lookup<'_>) -> Vec<Object> {
        lookup.get(&self.all).iter().filter(|object| object.name() == Some(&self.name)).cloned().collect()
    }

    fn is_unchanged(old: &Vec<Object>, new: &Vec<Object>) -> bool {
        old == new
    }
}
