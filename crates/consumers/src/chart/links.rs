//! Finds the declarations that name a values file.
//!
//! Only a few places around the file are looked at, and each folder once. A file that is named like values is never
//! searched for declarations, so typing in one leaves the search as it is.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use yamlens_model::file::{File, parse_once};
use yamlens_workspace::{Lookup, Query};

use super::declarations::{KUSTOMIZATION_FILES, Layer, declared_in, is_declaring_file};
use super::layout::is_named_like_values;

/// How many folders above a file are looked in, unless it is named like values and is in a workspace.
const MAX_LEVELS_UP: usize = 4;

const HELMFILES: [&str; 2] = ["helmfile.yaml", "helmfile.yml"];

/// Folders whose own files are searched. What is below them may be a whole program's source.
const FOLDERS: [&str; 5] = ["apps", "applications", "bootstrap", "helmfile.d", "releases"];

/// Folders that are searched with all that is below them.
const DEEP_FOLDERS: [&str; 6] = ["applicationsets", "appsets", "argo", "argo-cd", "argocd", "clusters"];

/// A file is parsed only if it has one of these.
const WATCHWORDS: [&str; 4] = ["valueFiles", "valuesFile", "ValuesFiles", "releases:"];

/// What declarations say of a values file.
pub struct Link {
    /// `None` if the chart is not in the repository, or if several charts get the file.
    pub chart: Option<PathBuf>,
}

/// `None` if no declaration is found that names the file.
pub fn link_of(file: File<'_>) -> Option<Link> {
    let (path, folder, lookup) = (file.path?, file.folder()?, file.lookup);
    if is_declaring_file(file.name()) {
        return None;
    }
    let is_named = is_named_like_values(path);
    let top = if is_named { lookup.workspace_of(folder) } else { None };
    let levels = top.map_or(MAX_LEVELS_UP, |top| folder.ancestors().take_while(|it| it.starts_with(&top)).count());

    let mut charts: Vec<Option<PathBuf>> = Vec::new();
    for above in folder.ancestors().take(levels) {
        let named = lookup.get(&NamedFrom { folder: above.into(), searches_manifests: is_named });
        charts.extend(named.get(path).into_iter().flatten().cloned());
    }
    let first = charts.first()?;
    Some(Link { chart: first.clone().filter(|_| charts.iter().all(|chart| chart == first)) })
}

/// The values files that are named in and around one folder, each with the charts that get it.
#[derive(Clone, PartialEq, Eq, Hash)]
struct NamedFrom {
    folder: PathBuf,
    /// Besides the kustomization and the helmfile, which are known by their names.
    searches_manifests: bool,
}

impl Query for NamedFrom {
    type Value = FxHashMap<PathBuf, Vec<Option<PathBuf>>>;

    fn compute(&self, lookup: &Lookup<'_>) -> Self::Value {
        let declaring: Arc<Vec<PathBuf>> = if self.searches_manifests {
            lookup.get(&ManifestsAround(self.folder.clone()))
        } else {
            Arc::new(KUSTOMIZATION_FILES.iter().chain(&HELMFILES).map(|name| self.folder.join(name)).collect())
        };
        let mut charts_by_file = Self::Value::default();
        for path in declaring.iter() {
            for (file, chart) in lookup.get(&NamedIn(path.clone())).iter().cloned() {
                charts_by_file.entry(file).or_default().push(chart);
            }
        }
        charts_by_file
    }
}

/// Apart from [`NamedFrom`], since typing changes a manifest but not the listing.
#[derive(Clone, PartialEq, Eq, Hash)]
struct ManifestsAround(PathBuf);

impl Query for ManifestsAround {
    type Value = Vec<PathBuf>;

    fn compute(&self, lookup: &Lookup<'_>) -> Vec<PathBuf> {
        let mut paths = lookup.list(&self.0, false);
        let is_in_workspace = lookup.workspace_of(&self.0).is_some();
        paths.extend(FOLDERS.iter().flat_map(|name| lookup.list(&self.0.join(name), false)));
        paths.extend(DEEP_FOLDERS.iter().flat_map(|name| lookup.list(&self.0.join(name), is_in_workspace)));
        let is_yaml = |path: &Path| path.extension().is_some_and(|ending| ending == "yaml" || ending == "yml");
        paths.retain(|path| is_yaml(path) && !is_named_like_values(path));
        paths
    }
}

/// The values files that one file names, each with its chart.
#[derive(Clone, PartialEq, Eq, Hash)]
struct NamedIn(PathBuf);

impl Query for NamedIn {
    type Value = Vec<(PathBuf, Option<PathBuf>)>;

    fn compute(&self, lookup: &Lookup<'_>) -> Self::Value {
        let text = lookup.read(&self.0).unwrap_or_default();
        let mut named = Vec::new();
        if WATCHWORDS.iter().any(|word| text.contains(word)) {
            let source = parse_once(&text);
            for declaration in declared_in(&source, &self.0, lookup) {
                for layer in declaration.layers {
                    if let Layer::File(path) = layer {
                        named.push((path, declaration.chart.clone()));
                    }
                }
            }
        }
        named
    }
}
