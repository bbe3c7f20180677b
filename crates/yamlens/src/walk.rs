//! Finds the YAML files in a folder, as git would see it.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use ignore::WalkBuilder;

use crate::config::Configs;

const ENDINGS: [&str; 4] = [".yaml", ".yml", ".yaml.erb", ".yml.erb"];

pub(crate) fn is_yaml(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    ENDINGS.iter().any(|ending| name.ends_with(ending)) || path.ends_with("Kustomization")
}

/// Hidden folders are entered, linked ones are not, and what git ignores or the settings exclude is left out.
pub(crate) fn yaml_files(
    folder: &Path,
    configs: &Arc<Configs>,
) -> impl Iterator<Item = Result<PathBuf, ignore::Error>> + use<> {
    let configs = configs.clone();
    let is_wanted = move |entry: &ignore::DirEntry| {
        let is_folder = entry.file_type().is_some_and(|kind| kind.is_dir());
        let is_yaml_file = || is_yaml(entry.path()) && !(entry.path_is_symlink() && entry.path().is_dir());
        entry.file_name() != ".git" && (is_folder || is_yaml_file()) && !configs.excludes(entry.path(), is_folder)
    };
    let walk = WalkBuilder::new(folder).hidden(false).ignore(false).require_git(false).filter_entry(is_wanted).build();
    walk.filter_map(|entry| match entry {
        Ok(entry) => {
            entry.file_type().is_some_and(|kind| kind.is_file() || kind.is_symlink()).then(|| Ok(entry.into_path()))
        }
        // A pattern that git would pass over is no reason to fail.
        Err(error) => error.is_io().then_some(Err(error)),
    })
}

/// The absolute path, without `.` and `..`.
pub(crate) fn absolute(base: &Path, path: &Path) -> PathBuf {
    let mut result = PathBuf::new();
    for part in base.join(path).components() {
        if part != Component::ParentDir {
            result.push(part);
        } else {
            // Above a linked folder is the parent of its target.
            if result.is_symlink() {
                result = result.canonicalize().unwrap_or(result);
            }
            result.pop();
        }
    }
    result
}

/// The way from `base` to `path`, both absolute.
pub(crate) fn relative(base: &Path, path: &Path) -> PathBuf {
    let shared = base.components().zip(path.components()).take_while(|(a, b)| a == b).count();
    if shared == 0 {
        return path.into();
    }
    base.components().skip(shared).map(|_| Component::ParentDir).chain(path.components().skip(shared)).collect()
}
