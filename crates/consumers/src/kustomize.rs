//! Tells what a file is to Kustomize, from the kustomizations that list it.

use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};
use yamlens_model::endings::{is_template, is_yaml_file};
use yamlens_model::file::{File, parse_once};
use yamlens_syntax::{Kind, Node};
use yamlens_workspace::{Lookup, Query, joined};

use super::workspace::{files_in, workspace_of};
use super::{Context, flux};

pub const FILE_NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

/// What rests on a search of other files is worked out again after many edits, so only for a file of this many bytes.
pub const MAX_SEARCHED_BYTES: usize = 256 * 1024;

/// In how many folders, from a file's own upwards, a kustomization that lists it is looked for first.
const MAX_LEVELS_UP: usize = 4;

/// The whole workspace is searched only for a file that has a sign in a folder above it: one of these folders, or a
/// file with one of these words in its name.
const SIGN_FOLDERS: [&str; 9] =
    ["base", "bases", "overlays", "components", "patches", "cluster", "clusters", "flux", "flux-system"];
const SIGN_WORDS: [&str; 4] = ["kustomization", "flux", "ks", "sync"];

const LISTS: [(&str, Listed); 6] = [
    ("resources", Listed::Resource),
    ("bases", Listed::Resource),
    ("components", Listed::Component),
    ("patches", Listed::Patch),
    ("patchesStrategicMerge", Listed::Patch),
    ("patchesJson6902", Listed::Patch),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Listed {
    Resource,
    Component,
    Patch,
}

pub enum Role {
    Kustomization,
    Patch,
    /// Any other file of Kubernetes objects.
    Manifest,
    Other,
}

/// `context` is that of the file's first document.
pub fn role(file: File<'_>, context: &Context) -> Role {
    let name = context.profile().name;
    let is_manifest = matches!(name, "kubernetes" | "kustomize");
    let is_operation = |item: yamlens_syntax::Child<'_>| item.value.get("op").is_some();
    let is_json_patch = |root: Node<'_>| root.kind() == Kind::Sequence && root.children().take(1).any(is_operation);
    // What a template lists is there only once it has been rendered.
    if file.path.is_some_and(is_template) {
        Role::Other
    } else if name == "kustomization" {
        Role::Kustomization
    } else if (is_manifest || file.source.roots().take(1).any(is_json_patch)) && listing(file) == Some(Listing::Patch) {
        Role::Patch
    } else if is_manifest {
        Role::Manifest
    } else {
        Role::Other
    }
}

/// How a file gets to Kustomize.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Listing {
    Resource,
    Patch,
    /// It is in a folder for which Flux generates a kustomization.
    Generated {
        is_patched: bool,
    },
}

pub(super) fn listing(file: File<'_>) -> Option<Listing> {
    #[derive(Clone, PartialEq, Eq, Hash)]
    struct OwnListing;

    // Every document of the file asks.
    (file.nesting == 0).then(|| *file.cached(&OwnListing, find_listing))?
}

fn find_listing(file: File<'_>) -> Option<Listing> {
    let (path, folder, lookup) = (file.path?, file.folder()?, file.lookup);
    let of = |is_patch: bool| if is_patch { Listing::Patch } else { Listing::Resource };
    if let Some((_, listed)) = nearest_lister(path, lookup) {
        return Some(of(listed == Listed::Patch));
    }
    (file.source.rope().len_bytes() <= MAX_SEARCHED_BYTES).then_some(())?;
    let workspace = Option::clone(&lookup.get(&SearchedWorkspace(folder.into())))?;
    match lookup.get(&Listers(workspace.clone())).get(path) {
        Some(listers) => Some(of(listers.iter().any(|(_, listed)| *listed == Listed::Patch))),
        None => flux::takes_in_unlisted(path, &workspace, lookup).map(|is_patched| Listing::Generated { is_patched }),
    }
}

/// The folder of each kustomization in the workspace that lists a file or a folder.
pub fn listers(path: &Path, lookup: &Lookup<'_>) -> Vec<(PathBuf, Listed)> {
    let workspace = path.parent().and_then(|folder| workspace_of(folder, lookup));
    let mut all = workspace.and_then(|top| lookup.get(&Listers(top)).get(path).cloned()).unwrap_or_default();
    all.extend(nearest_lister(path, lookup).filter(|nearest| !all.contains(nearest)));
    all
}

/// Whether a file lies among files that kustomizations elsewhere pick one by one. If none picks this one, it is most
/// likely a base or a patch that is out of use, and was never meant to be applied alone.
pub(super) fn is_among_picked_files(file: File<'_>) -> bool {
    let Some(folder) = file.folder().filter(|_| listing(file).is_none()) else { return false };
    let Some(workspace) = Option::clone(&file.lookup.get(&SearchedWorkspace(folder.into()))) else { return false };
    let is_beside = |other: &PathBuf| other.parent() == folder.parent() && other.parent() != Some(&workspace);
    file.lookup.get(&PickedFrom(workspace.clone())).iter().any(|other| other == folder || is_beside(other))
}

/// The folders of a workspace from which a kustomization elsewhere takes single files.
#[derive(Clone, PartialEq, Eq, Hash)]
struct PickedFrom(PathBuf);

impl Query for PickedFrom {
    type Value = FxHashSet<PathBuf>;

    fn compute(&self, lookup: &Lookup<'_>) -> Self::Value {
        let listed = lookup.get(&Listers(self.0.clone()));
        let is_picked = |path: &Path, listers: &[(PathBuf, Listed)]| {
            is_yaml_file(path) && listers.iter().any(|(lister, _)| !path.starts_with(lister))
        };
        let picked = listed.iter().filter(|(path, listers)| is_picked(path, listers));
        picked.filter_map(|(path, _)| path.parent().map(Path::to_owned)).collect()
    }
}

fn nearest_lister(path: &Path, lookup: &Lookup<'_>) -> Option<(PathBuf, Listed)> {
    let mut above = path.ancestors().skip(1).take(MAX_LEVELS_UP);
    above.find_map(|folder| Some((folder.into(), *lookup.get(&ListedIn(folder.into())).get(path)?)))
}

/// The workspace of a folder, if there is a sign of Kustomize or Flux on the way up.
#[derive(Clone, PartialEq, Eq, Hash)]
struct SearchedWorkspace(PathBuf);

impl Query for SearchedWorkspace {
    type Value = Option<PathBuf>;

    fn compute(&self, lookup: &Lookup<'_>) -> Option<PathBuf> {
        let workspace = workspace_of(&self.0, lookup)?;
        let mut above = self.0.ancestors().take_while(|folder| folder.starts_with(&workspace));
        above.any(|folder| *lookup.get(&HasSign(folder.into()))).then(|| workspace.clone())
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct HasSign(PathBuf);

impl Query for HasSign {
    type Value = bool;

    fn compute(&self, lookup: &Lookup<'_>) -> bool {
        let is_sign = |file: &PathBuf| {
            let stem = file.file_stem().unwrap_or_default().to_string_lossy();
            is_yaml_file(file) && stem.split(['-', '_', '.']).any(|word| SIGN_WORDS.contains(&word))
        };
        SIGN_FOLDERS.iter().any(|name| lookup.exists(&self.0.join(name)))
            || lookup.list(&self.0, false).iter().any(is_sign)
    }
}

/// All that a workspace's kustomizations list, each with the folders of those that list it.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Listers(PathBuf);

impl Query for Listers {
    type Value = FxHashMap<PathBuf, Vec<(PathBuf, Listed)>>;

    fn compute(&self, lookup: &Lookup<'_>) -> Self::Value {
        let (files, mut listers) = (files_in(&self.0, lookup), Self::Value::default());
        let kustomizations = files.iter().filter(|path| FILE_NAMES.iter().any(|name| path.ends_with(name)));
        for folder in kustomizations.filter_map(|path| path.parent()) {
            for (path, listed) in lookup.get(&ListedIn(folder.into())).iter() {
                listers.entry(path.clone()).or_default().push((folder.into(), *listed));
            }
        }
        listers
    }
}

/// The files and folders that the kustomization in one folder lists.
#[derive(Clone, PartialEq, Eq, Hash)]
struct ListedIn(PathBuf);

impl Query for ListedIn {
    type Value = FxHashMap<PathBuf, Listed>;

    fn compute(&self, lookup: &Lookup<'_>) -> Self::Value {
        let folder = &self.0;
        let text = FILE_NAMES.iter().find_map(|name| lookup.read(&folder.join(name)).ok());
        let source = parse_once(&text.unwrap_or_default());
        let mut files = FxHashMap::default();
        for (root, (key, listed)) in source.roots().flat_map(|root| LISTS.map(|list| (root, list))) {
            let items = root.get(key).into_iter().flat_map(Node::children);
            let paths = items.map(|item| item.value.get("path").unwrap_or(item.value));
            files.extend(paths.map(|path| (joined(folder, &*path.text()), listed)));
        }
        files
    }
}
