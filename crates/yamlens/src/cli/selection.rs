//! Which files a run checks.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::report::Failure;
use crate::config::Configs;
use crate::disk::paths;
use crate::walk;

pub(super) fn shown(cwd: &Path, path: &Path) -> String {
    paths::relative(cwd, path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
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
