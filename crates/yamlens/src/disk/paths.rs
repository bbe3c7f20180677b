//! Arithmetic on paths.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound;
use std::path::{Component, Path, PathBuf};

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

/// The keys that are `path` or lie below it. Paths sort by their components, so these stand together.
pub(crate) fn keys_under<V>(map: &BTreeMap<PathBuf, V>, path: &Path) -> Vec<PathBuf> {
    let from_path = map.range::<Path, _>((Bound::Included(path), Bound::Unbounded));
    from_path.map(|(key, _)| key).take_while(|key| key.starts_with(path)).cloned().collect()
}

/// Whether the set has `path` or something below it.
pub(crate) fn has_any_under(set: &BTreeSet<PathBuf>, path: &Path) -> bool {
    let mut from_path = set.range::<Path, _>((Bound::Included(path), Bound::Unbounded));
    from_path.next().is_some_and(|first| first.starts_with(path))
}

/// The path with its links resolved, as far as it exists.
pub(crate) fn resolved(path: &Path) -> PathBuf {
    for above in path.ancestors() {
        if let (Ok(real), Ok(rest)) = (above.canonicalize(), path.strip_prefix(above)) {
            return absolute(&real, rest);
        }
    }
    path.into()
}

/// The deepest folder that is, or lies above, each of these.
pub(crate) fn common_ancestor(folders: &[PathBuf]) -> Option<PathBuf> {
    let holds_all = |above: &&Path| folders.iter().all(|folder| folder.starts_with(above));
    folders.first()?.ancestors().find(holds_all).map(Path::to_path_buf)
}
