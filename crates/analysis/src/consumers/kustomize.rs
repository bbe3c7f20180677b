//! Tells what a file is to Kustomize, from the kustomizations in the folders above it.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use yamlens_syntax::{Kind, Node};
use yamlens_workspace::{Lookup, Query, joined};

use super::Context;
use crate::model::endings::is_template;
use crate::model::file::{File, parse_once};

pub(crate) const FILE_NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

/// In how many folders, from a file's own upwards, a kustomization that lists it is looked for.
const MOST_LEVELS_UP: usize = 4;

const LISTS: [&str; 4] = ["resources", "patches", "patchesStrategicMerge", "patchesJson6902"];

pub(crate) enum Role<'a> {
    Kustomization,
    Patch {
        listed_in: &'a Path,
    },
    /// Any other file of Kubernetes objects.
    Manifest,
    Other,
}

/// `context` is that of the file's first document.
pub(crate) fn role<'a>(file: File<'a>, context: &Context) -> Role<'a> {
    let name = context.profile().name;
    let is_manifest = matches!(name, "kubernetes" | "kustomize");
    let is_operation = |item: yamlens_syntax::Child<'_>| item.value.get("op").is_some();
    let is_json_patch = |root: Node<'_>| root.kind() == Kind::Sequence && root.children().take(1).any(is_operation);
    // What a template lists is there only once it has been rendered.
    if file.path.is_some_and(is_template) {
        Role::Other
    } else if name == "kustomization" {
        Role::Kustomization
    } else if (is_manifest || file.source.roots().take(1).any(is_json_patch))
        && let Some(Listing { folder, is_patch: true }) = listing(file)
    {
        Role::Patch { listed_in: folder }
    } else if is_manifest {
        Role::Manifest
    } else {
        Role::Other
    }
}

/// The nearest kustomization that lists a file.
pub(super) struct Listing<'a> {
    folder: &'a Path,
    pub is_patch: bool,
}

pub(super) fn listing(file: File<'_>) -> Option<Listing<'_>> {
    file.folder()?.ancestors().take(MOST_LEVELS_UP).find_map(|folder| {
        let is_patch = *file.lookup.get(&ListedFiles(folder.into())).get(file.path?)?;
        Some(Listing { folder, is_patch })
    })
}

/// The files that the kustomization in one folder lists, and whether each is a patch.
#[derive(Clone, PartialEq, Eq, Hash)]
struct ListedFiles(PathBuf);

impl Query for ListedFiles {
    type Value = FxHashMap<PathBuf, bool>;

    fn compute(&self, lookup: &Lookup<'_>) -> Self::Value {
        let folder = &self.0;
        let text = FILE_NAMES.iter().find_map(|name| lookup.read(&folder.join(name)).ok());
        let source = parse_once(&text.unwrap_or_default());
        let mut files = FxHashMap::default();
        for (root, key) in source.roots().flat_map(|root| LISTS.map(|key| (root, key))) {
            let items = root.get(key).into_iter().flat_map(Node::children);
            let paths = items.map(|item| item.value.get("path").unwrap_or(item.value));
            files.extend(paths.map(|path| (joined(folder, &*path.text()), key != "resources")));
        }
        files
    }
}
