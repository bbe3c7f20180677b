//! Which Flux Kustomizations build a file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;
use yamlens_consumers::kustomize::FILE_NAMES;
use yamlens_consumers::workspace::workspace_of;
use yamlens_workspace::{Lookup, Query, joined};

use super::declarations::{Declarations, Kustomization, Search};
use crate::patching::listing::kustomization_in;
use crate::patching::tree::Tree;

/// The label or annotation with which an object is kept from substitution.
pub const SWITCH: &str = "kustomize.toolkit.fluxcd.io/substitute";

/// The keys of a kustomization, or of Flux's, through which a value may be replaced.
const CHANGERS: [&str; 6] =
    ["patches", "patchesStrategicMerge", "patchesJson6902", "components", "replacements", "transformers"];

/// A Flux Kustomization that takes a file in.
pub struct Builder {
    pub kustomization: Arc<Kustomization>,
    /// There are patches or the like on the way, so a value of the file may never arrive.
    pub is_patched: bool,
    /// Nothing on the way may turn substitution off.
    pub may_substitute: bool,
}

pub fn builders(path: &Path, lookup: &Lookup<'_>) -> Vec<Builder> {
    let Some(folder) = path.parent() else { return Vec::new() };
    let among = |declared: &[Arc<Declarations>]| {
        let mut seen = FxHashSet::default();
        let all = declared.iter().flat_map(|it| &it.kustomizations).filter(|it| seen.insert(Arc::as_ptr(it)));
        all.filter_map(|kustomization| builder(kustomization, path, lookup)).collect::<Vec<_>>()
    };
    let near = among(&likely_declarations(folder, lookup));
    match workspace_of(folder, lookup) {
        Some(workspace) if near.is_empty() => among(&[lookup.get(&Search::Everywhere(workspace))]),
        _ => near,
    }
}

/// What is declared in a folder, in those above it, and in the likely places of its workspace.
pub(super) fn likely_declarations(folder: &Path, lookup: &Lookup<'_>) -> Vec<Arc<Declarations>> {
    let workspace = workspace_of(folder, lookup);
    let above = folder.ancestors().take_while(|above| above.starts_with(workspace.as_deref().unwrap_or(folder)));
    let searches = above.map(|folder| Search::Folder(folder.into())).chain(workspace.clone().map(Search::Likely));
    searches.map(|search| lookup.get(&search)).collect()
}

/// Without a kustomization, Flux takes all files below a folder, but leaves a folder that has one to that.
pub(super) fn builder(kustomization: &Arc<Kustomization>, path: &Path, lookup: &Lookup<'_>) -> Option<Builder> {
    let (folder, spec) = (&kustomization.folder, kustomization.spec());
    let between = path.ancestors().skip(1).take_while(|between| between.starts_with(folder));
    let topmost = between.chain([&**folder]).filter(|it| kustomization_in(it, lookup).is_some()).last();
    let components = spec.items_of("components").iter().filter_map(|it| Some(joined(folder, &it.leaf()?.text)));
    let tops: Vec<Arc<Reach>> =
        topmost.map(PathBuf::from).into_iter().chain(components).map(|top| lookup.get(&Reached(top))).collect();

    let is_unlisted = topmost.is_none() && path.starts_with(folder);
    (is_unlisted || tops.iter().any(|reach| reach.paths.contains(path))).then(|| Builder {
        kustomization: kustomization.clone(),
        is_patched: has_changers(spec) || tops.iter().any(|reach| reach.is_patched),
        may_substitute: !mentions_switch(spec) && !tops.iter().any(|reach| reach.switched.contains(path)),
    })
}

fn has_changers(kustomization: &Tree) -> bool {
    CHANGERS.iter().any(|key| kustomization.get(key).is_some())
}

/// The files that a kustomization lists at any distance, and the kustomizations on the way.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Reached(PathBuf);

#[derive(Default)]
struct Reach {
    paths: FxHashSet<PathBuf>,
    /// Those below a kustomization that may turn substitution off for any object.
    switched: FxHashSet<PathBuf>,
    is_patched: bool,
}

impl Query for Reached {
    type Value = Reach;

    fn compute(&self, lookup: &Lookup<'_>) -> Reach {
        let (mut reach, mut pending) = (Reach::default(), vec![(self.0.clone(), false)]);
        while let Some((folder, is_switched)) = pending.pop() {
            let Some(kustomization) = kustomization_in(&folder, lookup) else { continue };
            reach.is_patched |= has_changers(&kustomization);
            // A generator turns it off only for its own object.
            let mut settings = kustomization.entries().iter().filter(|(key, _)| !key.text.contains("enerator"));
            let is_switched = is_switched || settings.any(|(_, value)| mentions_switch(value));
            let lists = ["resources", "bases"].iter().chain(&CHANGERS[..4]).flat_map(|key| kustomization.items_of(key));
            let entries = lists.filter_map(|entry| entry.get("path").unwrap_or(entry).leaf()).map(|leaf| &*leaf.text);
            for path in entries.chain(FILE_NAMES).map(|entry| joined(&folder, entry)) {
                let is_new = reach.paths.insert(path.clone()) | (is_switched && reach.switched.insert(path.clone()));
                if is_new && path.extension().is_none_or(|ending| ending != "yaml") {
                    pending.push((path, is_switched));
                }
            }
        }
        reach
    }
}

/// A JSON patch spells the slash in the switch's name as `~1`.
pub fn mentions_switch(tree: &Tree) -> bool {
    tree.leaf().is_some_and(|leaf| leaf.text.replace("~1", "/").contains(SWITCH))
        || tree.items().iter().any(|item| mentions_switch(item))
        || tree.entries().iter().any(|(key, value)| key.text == SWITCH || mentions_switch(value))
}
