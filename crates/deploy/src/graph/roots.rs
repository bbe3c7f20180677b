//! Finds the deployments that no other one declares, and all that are reached from them.
//!
//! Any kustomization or file with a declaration may be a root. Only the output of others shows that it is not, so the
//! candidates are followed one after the other, and one that a later one reaches is dropped again.

use std::collections::{BTreeSet, VecDeque};
use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};
use yamlens_consumers::purpose::{Purpose, purpose_at};
use yamlens_model::usage::Role;
use yamlens_workspace::{FileId, Lookup};

use super::deployment::{DeclarationId, Deployment, Root};
use super::rendering::{children, inputs, prepare};
use crate::index::{Index, Location};
use crate::{helm, kustomize};

/// How many deployments may stand on one another, and how many one root may lead to.
const MAX_DEPTH: usize = 16;
const MAX_DEPLOYMENTS: usize = 20_000;

#[derive(Clone, Copy)]
struct Candidate {
    root: Root,
    /// It is no root if another deployment reads this file.
    file: FileId,
}

/// A root's deployments, and the files that they take objects or instructions from.
struct Tree {
    deployments: Vec<Deployment>,
    files: FxHashSet<FileId>,
}

pub(super) fn deployments(index: &Index, lookup: &Lookup<'_>) -> Vec<Deployment> {
    let mut waiting = candidates(index, lookup);
    let mut trees: Vec<(Candidate, Tree)> = Vec::new();
    let mut readers: FxHashMap<FileId, usize> = FxHashMap::default();
    loop {
        waiting.retain(|candidate| {
            let is_reached = readers.get(&candidate.file).is_some_and(|count| *count > 0);
            if !is_reached {
                let tree = Tree::of(*candidate, lookup);
                tree.files.iter().for_each(|file| *readers.entry(*file).or_default() += 1);
                trees.push((*candidate, tree));
            }
            is_reached
        });
        let count = trees.len();
        trees.retain(|(candidate, tree)| {
            let is_reached_by_another = readers[&candidate.file] > 1;
            if is_reached_by_another {
                tree.files.iter().for_each(|file| *readers.entry(*file).or_default() -= 1);
            }
            !is_reached_by_another
        });
        // What only a dropped tree has reached gets its turn now.
        if trees.len() == count {
            trees.sort_by_key(|(candidate, _)| candidate.file);
            return trees.into_iter().flat_map(|(_, tree)| tree.deployments).collect();
        }
    }
}

/// The likeliest roots come first, which saves building the others on their own.
fn candidates(index: &Index, lookup: &Lookup<'_>) -> Vec<Candidate> {
    let (mut listed, mut named_by) = (FxHashSet::default(), FxHashMap::<&Path, Vec<FileId>>::default());
    for (file, summary) in &index.files {
        listed.extend(summary.listed.iter().flatten().map(|input| input.file));
        for named in &summary.source_paths {
            if let Location::Here { path, .. } = named.locate(*file, lookup) {
                named_by.entry(path.path()).or_default().push(*file);
            }
        }
    }
    let mut candidates = Vec::new();
    for (file, summary) in &index.files {
        if summary.listed.is_some() {
            let folder = FileId::new(file.parent().unwrap_or(file));
            candidates.push(Candidate { root: Root::Overlay(folder), file: *file });
        } else if let Some(chart) = helm::installable_chart(*file, lookup) {
            candidates.push(Candidate { root: Root::Chart(chart), file: *file });
        } else if summary.is_helmfile {
            candidates.push(Candidate { root: Root::Helmfile(*file), file: *file });
        } else if summary.has_declaration && !index.is_chart_template(file) {
            candidates.push(Candidate { root: Root::Manifest(*file), file: *file });
        }
    }
    candidates.sort_by_cached_key(|candidate| {
        let is_named_from_outside = |folder: &Path| {
            named_by.get(folder).is_some_and(|files| files.iter().all(|file| !file.starts_with(folder)))
        };
        let is_declared = candidate.file.ancestors().any(is_named_from_outside);
        (listed.contains(&candidate.root.path()), is_declared, candidate.file.components().count())
    });
    // A cluster that has moved to the operator may still have the Kustomization that it was bootstrapped with.
    let synced = synced_folders(index, lookup).into_iter().filter(|folder| !named_by.contains_key(folder.path()));
    let synced = synced.map(|folder| Candidate {
        root: Root::Synced(folder),
        file: kustomize::file_in(folder, lookup).unwrap_or(folder),
    });
    synced.chain(candidates).collect()
}

/// Those that the Flux Operator is told to sync, each once.
fn synced_folders(index: &Index, lookup: &Lookup<'_>) -> BTreeSet<FileId> {
    let mut folders = BTreeSet::new();
    for (file, summary) in &index.files {
        if let Some(synced) = summary.synced_path.as_ref().filter(|synced| !synced.path.is_empty())
            && purpose_at(file, lookup) == Purpose::Use
            && !is_in_commented_out_folder(*file, index)
            && let Location::Here { path, .. } = synced.locate(*file, lookup)
        {
            folders.insert(path);
        }
    }
    folders
}

/// Whether a kustomization above a file has commented out its entry for the folder that holds the file, and lists
/// nothing else there.
fn is_in_commented_out_folder(file: FileId, index: &Index) -> bool {
    index.files.iter().filter(|(_, summary)| !summary.commented_out.is_empty()).any(|(kustomization, summary)| {
        let Some(holder) = file.ancestors().skip(1).find(|folder| folder.parent() == kustomization.parent()) else {
            return false;
        };
        summary.commented_out.iter().any(|entry| entry.starts_with(holder))
            && !summary.listed.iter().flatten().any(|input| input.file.starts_with(holder))
    })
}

impl Tree {
    fn of(candidate: Candidate, lookup: &Lookup<'_>) -> Self {
        let root = Deployment::Root(candidate.root);
        let files_of = |deployment: &Deployment| {
            let read = inputs(deployment, lookup);
            let taken = read.iter().filter(|input| !matches!(input.role, Role::Declaration | Role::Data));
            taken.map(|input| input.file).collect::<Vec<_>>()
        };
        let mut tree = Self { deployments: Vec::new(), files: FxHashSet::from_iter([candidate.file]) };

        // A cluster is started by hand with a declaration that then deploys the same files, with its own patches and
        // variables. That one's output is what counts.
        let of_root = children(&root, lookup);
        let (bootstraps, others): (Vec<_>, Vec<_>) =
            of_root.iter().cloned().partition(|child| files_of(child).contains(&candidate.file));
        let rounds = if bootstraps.is_empty() { vec![vec![root]] } else { vec![bootstraps, others] };

        let mut seen = FxHashSet::default();
        for round in rounds {
            let mut pending = VecDeque::from(round);
            while let Some(deployment) = pending.pop_front() {
                lookup.stop_if_cancelled();
                // Names that are only known in a cluster may be spelt alike and still differ.
                let mut is_repeated = |id: &DeclarationId| !id.name.contains("{{") && !seen.insert(id.clone());
                if matches!(&deployment, Deployment::Declared(declaration) if is_repeated(&declaration.id)) {
                    continue;
                }
                if deployment.ancestors().count() < MAX_DEPTH && tree.deployments.len() < MAX_DEPLOYMENTS {
                    let children = children(&deployment, lookup);
                    let is_new =
                        |child: &&Deployment| matches!(child, Deployment::Declared(it) if !seen.contains(&it.id));
                    prepare(children.iter().filter(is_new), lookup);
                    pending.extend(children.iter().cloned());
                }
                tree.files.extend(files_of(&deployment));
                tree.deployments.push(deployment);
            }
        }
        tree
    }
}
