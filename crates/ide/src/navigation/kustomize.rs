//! Between a kustomization and the files that it lists.

use std::path::{Path, PathBuf};

use yamlens_model::Span;
use yamlens_model::endings::KUSTOMIZATION_NAMES;
use yamlens_model::file::parse_once;
use yamlens_syntax::{Kind, Source, Style};
use yamlens_workspace::{Lookup, Query, joined};

use super::{Cursor, Location, Name, nodes_at};

/// The fields that name a file or a folder.
const PATHS: [&str; 21] = [
    "resources/*",
    "components/*",
    "bases/*",
    "crds/*",
    "configurations/*",
    "generators/*",
    "transformers/*",
    "validators/*",
    "patches/*/path",
    "patchesStrategicMerge/*",
    "patchesJson6902/*/path",
    "replacements/*/path",
    "openapi/path",
    "configMapGenerator/*/files/*",
    "configMapGenerator/*/envs/*",
    "configMapGenerator/*/env",
    "secretGenerator/*/files/*",
    "secretGenerator/*/envs/*",
    "secretGenerator/*/env",
    "helmCharts/*/valuesFile",
    "helmCharts/*/additionalValuesFiles/*",
];

/// Each path that a kustomization in `folder` names, with where it does.
fn listed_in(source: &Source, folder: &Path) -> Vec<(PathBuf, Span)> {
    let mut listed = Vec::new();
    for (root, pattern) in source.roots().flat_map(|root| PATHS.map(|pattern| (root, pattern))) {
        for node in nodes_at(root, pattern) {
            let text = node.text();
            let is_name = matches!(node.kind(), Kind::Scalar(style) if style != Style::Literal) && !text.is_empty();
            // A generator's file may be given under another key, as `key=path`.
            let path = text.split_once('=').filter(|_| pattern.ends_with("/files/*")).map_or(&*text, |(_, path)| path);
            listed.extend(is_name.then(|| (joined(folder, path), node.span())));
        }
    }
    listed
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct ListedIn(PathBuf);

impl Query for ListedIn {
    type Value = Vec<(PathBuf, Span)>;

    fn compute(&self, lookup: &Lookup<'_>) -> Self::Value {
        listed_in(&parse_once(&lookup.read(&self.0).unwrap_or_default()), self.0.parent().unwrap_or(&self.0))
    }
}

fn is_kustomization(path: &Path) -> bool {
    KUSTOMIZATION_NAMES.iter().any(|name| path.ends_with(name))
}

/// The entries of all the workspace's kustomizations that name a file. That of a folder is named by the folder.
fn listings_of(file: &Path, cursor: Cursor<'_>) -> Vec<Location> {
    let listed_as = file.parent().filter(|_| is_kustomization(file)).unwrap_or(file);
    let nearby = file.ancestors().skip(1).take(4).flat_map(|folder| KUSTOMIZATION_NAMES.map(|name| folder.join(name)));
    let mut locations = Vec::new();
    for kustomization in (cursor.workspace)().into_iter().filter(|path| is_kustomization(path)).chain(nearby) {
        let listed = cursor.file.lookup.get(&ListedIn(kustomization.clone()));
        let entries = listed.iter().filter(|(path, _)| path == listed_as);
        locations.extend(entries.map(|(_, span)| Location::new(&kustomization, span.clone())));
    }
    locations
}

pub(super) fn listed_file(cursor: Cursor<'_>) -> Option<Name> {
    let (file, leaf) = (cursor.file, cursor.leaf.filter(|_| cursor.context.profile().name == "kustomization")?);
    let (path, span) = listed_in(file.source, file.folder()?).into_iter().find(|(_, span)| *span == leaf.span())?;
    let is_file = |path: &PathBuf| file.lookup.exists(path) && file.lookup.read(path).is_ok();
    let target = KUSTOMIZATION_NAMES.iter().map(|name| path.join(name)).chain([path.clone()]).find(is_file)?;
    let uses = if cursor.wants_uses { listings_of(&target, cursor) } else { Vec::new() };
    Some(Name { span, declarations: vec![Location::new(&target, 0..0)], uses, leads_to_uses: false })
}

/// The references from any other place in a file are the entries that list that file.
pub(super) fn own_file(cursor: Cursor<'_>) -> Option<Name> {
    let path = cursor.file.path.filter(|_| cursor.wants_uses)?;
    Some(Name { uses: listings_of(path, cursor), ..Name::default() })
}
