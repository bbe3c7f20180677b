//! Tells which folders a Flux Kustomization points at.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use yamlens_model::file::parse_once;
use yamlens_syntax::Node;
use yamlens_workspace::{Lookup, Query, joined};

use super::kustomize::{FILE_NAMES, MAX_SEARCHED_BYTES};
use super::workspace::{files_in, workspace_of};

/// What the `apiVersion` of a Flux Kustomization begins with.
pub const GROUP: &str = "kustomize.toolkit.fluxcd.io/";

/// Flux's Kustomizations are mostly kept in a folder or a file that has one of these words in its name.
const WORDS: [&str; 8] = ["flux", "fluxcd", "cluster", "clusters", "ks", "sync", "kustomization", "kustomizations"];

/// The folder that the `spec` of a Flux Kustomization points at, if that is at hand.
///
/// The path counts from the top of a source, which is taken to be the highest folder from which it leads somewhere.
pub fn built_folder(spec: Node<'_>, written_in: &Path, lookup: &Lookup<'_>) -> Option<PathBuf> {
    let (path, workspace) = (spec.get_text("path")?, workspace_of(written_in, lookup));
    let top = workspace.as_deref().unwrap_or(written_in);
    if path.trim_matches(['.', '/']).is_empty() {
        // This leads somewhere in any source, so only the source's name tells that it is this one.
        let is_own = spec.get("sourceRef").and_then(|it| it.get_text("name")).is_some_and(|it| it == "flux-system");
        return (is_own || written_in == top).then(|| top.into());
    }
    let tops = written_in.ancestors().take_while(|folder| folder.starts_with(top));
    tops.map(|top| joined(top, path.trim_start_matches('/'))).filter(|folder| lookup.exists(folder)).last()
}

/// The files of a workspace whose names or places suggest a Flux Kustomization.
pub fn likely_files(workspace: &Path, lookup: &Lookup<'_>) -> Arc<Vec<PathBuf>> {
    lookup.get(&LikelyFiles(workspace.into()))
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct LikelyFiles(PathBuf);

impl Query for LikelyFiles {
    type Value = Vec<PathBuf>;

    fn compute(&self, lookup: &Lookup<'_>) -> Vec<PathBuf> {
        let is_likely = |path: &&PathBuf| {
            let within = path.strip_prefix(&self.0).unwrap_or(path).to_string_lossy();
            let has_word = within.split(|c: char| !c.is_ascii_alphabetic()).any(|word| WORDS.contains(&word));
            has_word && !FILE_NAMES.iter().any(|name| path.ends_with(name))
        };
        files_in(&self.0, lookup).iter().filter(is_likely).cloned().collect()
    }
}

/// If Flux takes a file in with no kustomization between them, whether it also patches what it takes.
pub(super) fn takes_in_unlisted(path: &Path, workspace: &Path, lookup: &Lookup<'_>) -> Option<bool> {
    let built = lookup.get(&BuiltFolders(workspace.into()));
    let has_kustomization = |folder: &Path| FILE_NAMES.iter().any(|name| lookup.exists(&folder.join(name)));
    let above = path.ancestors().skip(1).take_while(|folder| folder.starts_with(workspace));
    above.take_while(|folder| !built.is_empty() && !has_kustomization(folder)).find_map(|it| built.get(it).copied())
}

/// Each folder that is pointed at, and whether there are patches for it.
#[derive(Clone, PartialEq, Eq, Hash)]
struct BuiltFolders(PathBuf);

impl Query for BuiltFolders {
    type Value = FxHashMap<PathBuf, bool>;

    fn compute(&self, lookup: &Lookup<'_>) -> Self::Value {
        let mut built = Self::Value::default();
        for path in likely_files(&self.0, lookup).iter() {
            for (folder, is_patched) in lookup.get(&BuiltBy(path.clone())).iter() {
                *built.entry(folder.clone()).or_default() |= is_patched;
            }
        }
        built
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct BuiltBy(PathBuf);

impl Query for BuiltBy {
    type Value = Vec<(PathBuf, bool)>;

    fn compute(&self, lookup: &Lookup<'_>) -> Self::Value {
        let text = lookup.read(&self.0).unwrap_or_default();
        if text.len() > MAX_SEARCHED_BYTES || !text.contains(GROUP) {
            return Vec::new();
        }
        let built = |object: Node<'_>| {
            let spec = object.get("spec").filter(|_| is_kustomization(object))?;
            let is_patched = spec.get("patches").or(spec.get("components")).is_some();
            Some((built_folder(spec, self.0.parent()?, lookup)?, is_patched))
        };
        parse_once(&text).roots().filter_map(built).collect()
    }
}

pub fn is_kustomization(object: Node<'_>) -> bool {
    object.get_text("apiVersion").is_some_and(|version| version.starts_with(GROUP))
}
