//! What Flux does to the objects that Kustomize has built: it fills in `${NAME}`, and parses the result again.

mod declarations;
mod reach;
pub(crate) mod substitution;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use yamlens_workspace::{Lookup, joined};

use crate::model::file::File;
use declarations::{Declarations, DeclaredIn, Kustomization};
pub(crate) use reach::SWITCH;

/// In how many folders, from a file's own upwards, Flux's objects are looked for.
const MOST_LEVELS_UP: usize = 8;

/// The variables with which one Flux Kustomization builds a file.
pub(crate) struct Variables {
    pub kustomization: String,
    pub values: FxHashMap<String, String>,
    /// A source that is not at hand may set others.
    pub has_unseen: bool,
}

/// One entry for each Flux Kustomization that takes the file in and fills in variables.
pub(crate) fn variables_for(file: File<'_>) -> Vec<Variables> {
    let Some((path, folder)) = file.path.zip(file.folder()) else { return Vec::new() };
    let mut nearby: Vec<Arc<Declarations>> = Vec::new();
    for folder in within_repository(folder, file.lookup) {
        nearby.push(file.lookup.get(&DeclaredIn { folder: folder.into(), deep: false }));
        // Flux's own guides keep the Kustomizations in this folder, apart from what they build.
        if !path.starts_with(folder.join("clusters")) {
            nearby.push(file.lookup.get(&DeclaredIn { folder: folder.join("clusters"), deep: true }));
        }
    }
    let kustomizations = nearby.iter().flat_map(|declared| &declared.kustomizations);
    let takes_it_in = |it: &&Kustomization| {
        built_folder(it, file.lookup).is_some_and(|folder| reach::takes_in(&folder, path, file.lookup))
    };
    kustomizations.filter(takes_it_in).map(|kustomization| variables_of(kustomization, &nearby)).collect()
}

/// A folder and those above it, up to the top of its Git repository.
fn within_repository<'a>(folder: &'a Path, lookup: &Lookup<'_>) -> Vec<&'a Path> {
    let mut folders: Vec<&Path> = folder.ancestors().take(MOST_LEVELS_UP).collect();
    if let Some(top) = folders.iter().position(|folder| lookup.exists(&folder.join(".git"))) {
        folders.truncate(top + 1);
    }
    folders
}

/// `spec.path` counts from the top of a source, which is taken to be the nearest folder from which it leads somewhere.
fn built_folder(kustomization: &Kustomization, lookup: &Lookup<'_>) -> Option<PathBuf> {
    let tops = within_repository(&kustomization.written_in, lookup).into_iter();
    tops.map(|top| joined(top, kustomization.path.trim_start_matches('/'))).find(|folder| lookup.exists(folder))
}

fn variables_of(kustomization: &Kustomization, nearby: &[Arc<Declarations>]) -> Variables {
    let (mut values, mut has_unseen) = (FxHashMap::default(), false);
    for source in &kustomization.sources {
        let config_maps = nearby.iter().flat_map(|declared| &declared.config_maps);
        let mut namesakes = config_maps.filter(|(name, _)| Some(name) == source.as_ref());
        match (namesakes.next(), namesakes.next()) {
            (Some((_, data)), None) => set(&mut values, &mut has_unseen, data),
            // A later source wins, so this one may replace any value.
            _ => (values, has_unseen) = (FxHashMap::default(), true),
        }
    }
    set(&mut values, &mut has_unseen, &kustomization.values);
    Variables { kustomization: kustomization.name.clone(), values, has_unseen }
}

fn set(values: &mut FxHashMap<String, String>, has_unseen: &mut bool, new: &[(String, Option<String>)]) {
    for (name, value) in new {
        values.remove(name);
        values.extend(value.clone().map(|value| (name.clone(), value)));
        *has_unseen |= value.is_none();
    }
}
