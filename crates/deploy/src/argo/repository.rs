//! Finds the paths that Argo CD's objects name in a Git repository, and the files below them.

use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobMatcher};
use yamlens_model::value::{Content, Reason, Value};
use yamlens_workspace::{FileId, Lookup};

use crate::index::{self, Location, SourcePath};
use crate::release::MAIN_BRANCHES;

/// The text of a field that names something. An absent one is empty.
pub(super) fn name_in(value: Option<&Value>) -> Result<&str, Reason> {
    let Some(value) = value else { return Ok("") };
    match (&value.content, value.text()) {
        (Content::Unknown(reason), _) => Err(*reason),
        (_, Some(text)) if text.contains("{{") || text.contains("${") => Err(Reason::Placeholder),
        (_, Some(text)) => Ok(text),
        (_, None) => Err(Reason::Broken),
    }
}

/// Where a path leads in the repository of a source or a generator, which has a `repoURL`.
pub(super) fn locate(repository: &Value, path: &str, written_in: FileId, lookup: &Lookup<'_>) -> Location {
    let url = repository.at("repoURL").and_then(|url| url.text().or(url.spelling.as_deref())).unwrap_or_default();
    match SourcePath::in_repository(url, path).locate(written_in, lookup) {
        // A tag or another branch may well have the path.
        Location::Missing { .. } if !is_main_branch(repository) => Location::Elsewhere,
        location => location,
    }
}

pub(super) fn is_main_branch(repository: &Value) -> bool {
    let revision = repository.at("targetRevision").or(repository.at("revision"));
    name_in(revision.map(|it| &**it)).is_ok_and(|revision| MAIN_BRANCHES.contains(&revision))
}

/// The files at any depth below a folder, in order.
pub(super) fn files_below(folder: FileId, lookup: &Lookup<'_>) -> Vec<PathBuf> {
    if index::workspace_of(&folder, lookup) != Some(folder) {
        return lookup.list(&folder, true);
    }
    // The top also holds Git's own files and what Git ignores, so only its folders with YAML files are listed.
    let yaml_files = index::files_below(folder, lookup);
    let in_top = |file: &FileId| file.path().ancestors().skip(1).find(|above| above.parent() == Some(&folder));
    let mut folders: Vec<&Path> = yaml_files.iter().filter_map(in_top).collect();
    folders.dedup();
    let mut files = lookup.list(&folder, false);
    files.extend(folders.into_iter().flat_map(|folder| lookup.list(folder, true)));
    files.sort();
    files
}

/// Argo CD has three kinds of pattern.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Star {
    /// `*` matches `/` too: in `include` and `exclude`, and in a generator's `files`.
    CrossesFolders,
    /// It does not, and neither does `**`: in a generator's `directories`.
    StaysInFolder,
    /// Only `**` does: in `valueFiles`, and in a generator's `files` with the new globbing.
    CrossesIfDoubled,
}

/// `None` if the pattern is malformed, and so matches nothing.
pub(super) fn glob(pattern: &str, star: Star) -> Option<GlobMatcher> {
    let pattern = if star == Star::CrossesIfDoubled { pattern.to_owned() } else { pattern.replace("**", "*") };
    let glob = GlobBuilder::new(&pattern).literal_separator(star != Star::CrossesFolders).build();
    glob.ok().map(|glob| glob.compile_matcher())
}

/// The folders of a pattern before its first wildcard. A pattern with none is returned whole.
pub(super) fn fixed_part(pattern: &str) -> &str {
    match pattern.find(['*', '?', '[']) {
        Some(wildcard) => pattern[..wildcard].rsplit_once('/').map_or("", |(folders, _)| folders),
        None => pattern,
    }
}
