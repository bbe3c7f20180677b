//! Which files Flux builds from a folder.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use yamlens_workspace::{Lookup, Query, joined};

use crate::flow::kustomize::listing::kustomization_in;
use crate::flow::kustomize::tree::Tree;

/// The label or annotation with which an object is kept from substitution.
pub(crate) const SWITCH: &str = "kustomize.toolkit.fluxcd.io/substitute";

/// Without a kustomization, Flux takes all files below a folder, but leaves a folder that has one to that.
pub(super) fn takes_in(folder: &Path, file: &Path, lookup: &Lookup<'_>) -> bool {
    let between = file.ancestors().skip(1).take_while(|between| between.starts_with(folder));
    let topmost = between.chain([folder]).filter(|it| kustomization_in(it, lookup).is_some()).last();
    match topmost {
        Some(top) => lookup.get(&Reached(top.into())).contains(file),
        None => file.starts_with(folder),
    }
}

/// All that a kustomization lists as a resource or a component, at any distance.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Reached(PathBuf);

impl Query for Reached {
    type Value = FxHashSet<PathBuf>;

    fn compute(&self, lookup: &Lookup<'_>) -> Self::Value {
        let (mut reached, mut folders) = (FxHashSet::default(), vec![self.0.clone()]);
        while let Some(folder) = folders.pop() {
            let Some(kustomization) = kustomization_in(&folder, lookup) else { continue };
            // It may turn substitution off for any object below it. A generator does so only for its own.
            let mut settings = kustomization.entries().iter().filter(|(key, _)| !key.text.contains("enerator"));
            if settings.any(|(_, value)| mentions_switch(value)) {
                continue;
            }
            let entries =
                ["resources", "bases", "components"].into_iter().flat_map(|list| kustomization.items_of(list));
            for path in entries.filter_map(|entry| entry.leaf()).map(|entry| joined(&folder, &entry.text)) {
                if reached.insert(path.clone()) {
                    folders.push(path);
                }
            }
        }
        reached
    }
}

/// A JSON patch spells the slash in the switch's name as `~1`.
pub(super) fn mentions_switch(tree: &Tree) -> bool {
    tree.leaf().is_some_and(|leaf| leaf.text.replace("~1", "/").contains(SWITCH))
        || tree.items().iter().any(|item| mentions_switch(item))
        || tree.entries().iter().any(|(key, value)| key.text == SWITCH || mentions_switch(value))
}
