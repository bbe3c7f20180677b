//! Between a path and the file or folder that it names.

use std::path::{Path, PathBuf};

use yamlens_deploy::{index, kustomize};
use yamlens_model::endings::KUSTOMIZATION_NAMES;
use yamlens_workspace::{FileId, Lookup};

use super::{Cursor, Location, Name};
use crate::paths::{self, NamedPath};

pub(super) fn path(cursor: Cursor<'_>) -> Option<Name> {
    let (file, leaf) = (cursor.file, cursor.leaf?);
    let all = paths::in_source(file.source, FileId::new(file.path?), file.lookup);
    let named = all.into_iter().find(|named| named.is_here && named.at.span == leaf.span())?;
    let targets = files_at(&named, file.lookup);
    let uses = match &targets[..] {
        [only] if cursor.wants_uses => listings_of(only, file.lookup),
        _ => Vec::new(),
    };
    let declarations = targets.iter().map(|target| Location::new(target, 0..0)).collect();
    Some(Name { span: leaf.span(), declarations, uses, leads_to_uses: false })
}

/// A folder stands for its kustomization or its chart, or else for the manifests that are found in it.
fn files_at(named: &NamedPath, lookup: &Lookup<'_>) -> Vec<PathBuf> {
    let (path, chart) = (named.path(), named.path().join("Chart.yaml"));
    if named.written.contains('*') {
        return paths::gitlab::included_files(named, lookup);
    }
    match kustomize::file_in(FileId::new(&path), lookup) {
        Some(kustomization) => vec![kustomization.to_path_buf()],
        None if lookup.exists(&chart) => vec![chart],
        None if lookup.exists(&path) && lookup.read(&path).is_ok() => vec![path],
        None => index::files_below(FileId::new(&path), lookup).iter().map(|file| file.to_path_buf()).collect(),
    }
}

/// The paths in the workspace that name a file. That of a kustomization is named by its folder.
fn listings_of(file: &Path, lookup: &Lookup<'_>) -> Vec<Location> {
    let is_kustomization = KUSTOMIZATION_NAMES.iter().any(|name| file.ends_with(name));
    let listed_as = if is_kustomization { file.parent().unwrap_or(file) } else { file };
    let all = paths::in_workspace(file, lookup).into_iter();
    all.filter(|named| named.path() == listed_as).map(|named| Location::of(named.at)).collect()
}

/// The references from any other place in a file are the paths that name that file.
pub(super) fn own_file(cursor: Cursor<'_>) -> Option<Name> {
    if !cursor.wants_uses {
        return None;
    }
    Some(Name { uses: listings_of(cursor.file.path?, cursor.file.lookup), ..Name::default() })
}
