//! A small name for a path, for the many values and results that say which file they come from.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex, PoisonError};

use rustc_hash::FxHashMap;

/// A file or a folder. Copying, comparing and hashing it take no look at its path.
///
/// Ids are shared by the whole process and never freed, so make them only for paths, not for any text.
#[derive(Clone, Copy)]
pub struct FileId(&'static Interned);

struct Interned {
    path: PathBuf,
    parent: Option<FileId>,
}

impl FileId {
    pub fn new(path: &Path) -> Self {
        static IDS: LazyLock<Mutex<FxHashMap<&'static Path, FileId>>> = LazyLock::new(Mutex::default);
        Self::intern(path, &mut IDS.lock().unwrap_or_else(PoisonError::into_inner))
    }

    fn intern(path: &Path, ids: &mut FxHashMap<&'static Path, Self>) -> Self {
        if let Some(id) = ids.get(path) {
            return *id;
        }
        let unknown: Vec<&Path> = path.ancestors().take_while(|above| !ids.contains_key(above)).collect();
        let mut last = path.ancestors().nth(unknown.len()).map(|known| ids[known]);
        for path in unknown.into_iter().rev() {
            // `a/b/` and `a/./b` are equal to `a/b`, and the first to come must not decide how all are spelt.
            let id = Self(Box::leak(Box::new(Interned { path: path.components().collect(), parent: last })));
            ids.insert(id.path(), id);
            last = Some(id);
        }
        last.expect("a path is its own first ancestor")
    }

    pub fn path(self) -> &'static Path {
        &self.0.path
    }

    /// Itself and the folders above it.
    pub(crate) fn ancestor_ids(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |id| id.0.parent)
    }
}

impl Deref for FileId {
    type Target = Path;

    fn deref(&self) -> &Path {
        self.path()
    }
}

impl PartialEq for FileId {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for FileId {}

impl Hash for FileId {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self.0, state);
    }
}

/// By path, so that results do not depend on which file was seen first.
impl Ord for FileId {
    fn cmp(&self, other: &Self) -> Ordering {
        if self == other { Ordering::Equal } else { self.path().cmp(other.path()) }
    }
}

impl PartialOrd for FileId {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Debug for FileId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path().fmt(formatter)
    }
}
