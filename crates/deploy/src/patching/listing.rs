//! The files and folders that a kustomization names.

use std::path::Path;
use std::sync::Arc;

use yamlens_consumers::kustomize::FILE_NAMES;
use yamlens_workspace::Lookup;

use super::tree::{Documents, Leaf, Tree};

/// The kustomization in a folder.
pub fn kustomization_in(folder: &Path, lookup: &Lookup<'_>) -> Option<Arc<Tree>> {
    FILE_NAMES.iter().find_map(|name| (*lookup.get(&Documents(folder.join(name)))).as_ref()?.first().cloned())
}

/// Whether Kustomize would fetch this entry: a URL, or a repository such as `example.com/team/base`.
pub(super) fn is_remote(entry: &str) -> bool {
    let is_host = |part: &str| part.contains('.') && !part.starts_with('.');
    entry.contains([':', '?']) || entry.split_once('/').is_some_and(|(first, _)| is_host(first))
}

/// An entry of `patchesStrategicMerge` is either a path or the patch itself.
pub(super) fn is_inline(entry: &str) -> bool {
    entry.contains(['\n', '{']) || entry.contains(": ")
}

/// Each entry that names something on disk, with the path that it gives.
pub fn local_paths(kustomization: &Tree) -> Vec<(&Leaf, &str)> {
    let items = |list: &'static str| kustomization.items_of(list).iter();
    let lists = ["resources", "bases", "components", "patchesStrategicMerge", "crds", "configurations"];
    let direct = lists.into_iter().flat_map(items).filter_map(|item| item.leaf());
    let patches = ["patches", "patchesJson6902", "replacements"].into_iter().flat_map(items);
    let patches = patches.filter_map(|item| item.get("path")?.leaf());
    let mut paths: Vec<(&Leaf, &str)> = direct.chain(patches).map(|leaf| (leaf, leaf.text.as_str())).collect();
    for generator in ["configMapGenerator", "secretGenerator"].into_iter().flat_map(items) {
        let sources = generator.items_of("files").iter().chain(generator.items_of("envs"));
        // A file may be given as `key=path`.
        let sources = sources.filter_map(|item| item.leaf());
        paths.extend(sources.map(|leaf| (leaf, leaf.text.split_once('=').map_or(&*leaf.text, |(_, path)| path))));
    }
    paths.retain(|(_, path)| !is_remote(path) && !is_inline(path));
    paths
}
