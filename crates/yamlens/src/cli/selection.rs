//! Which files a run checks, and which it searches for definitions.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::report::Failure;
use crate::config::{self, Configs};
use crate::walk;

pub(super) fn shown(cwd: &Path, path: &Path) -> String {
    walk::relative(cwd, path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// The files to check, in order. One that is named is checked whatever its ending, unless the settings exclude it.
pub(super) fn collect(
    given: &[PathBuf],
    cwd: &Path,
    configs: &Arc<Configs>,
    failures: &mut Vec<Failure>,
) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for path in given {
        if !path.is_dir() {
            files.extend((!configs.excludes(path, false)).then(|| path.clone()));
            continue;
        }
        for found in walk::yaml_files(path, configs) {
            match found {
                Ok(file) => files.push(file),
                Err(error) => failures.push(Failure { path: shown(cwd, &path.join("")), message: error.to_string() }),
            }
        }
    }
    files.sort();
    files.dedup();
    files
}

/// Lists the checked files, and the others in the repositories or configured folders that they belong to.
pub(super) fn definition_search(
    given: Vec<PathBuf>,
    files: Vec<PathBuf>,
    configs: Arc<Configs>,
) -> impl Fn() -> Vec<PathBuf> {
    move || {
        let is_top = |folder: &&Path| folder.join(".git").exists() || folder.join(config::FILE_NAME).exists();
        let mut tops: Vec<&Path> = given.iter().filter_map(|path| path.ancestors().find(is_top)).collect();
        tops.sort();
        tops.dedup();
        let mut found: Vec<PathBuf> =
            tops.iter().flat_map(|top| walk::yaml_files(top, &configs).flatten()).chain(files.clone()).collect();
        found.sort();
        found.dedup();
        found
    }
}
