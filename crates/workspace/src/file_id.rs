//! A small name for a path, for the many values and results that say which file they come from.

use std::cmp::Ordering;
use std::ffi::OsStr;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, PoisonError, RwLock};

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

#[derive(Default)]
struct Ids {
    by_path: FxHashMap<&'static Path, FileId>,
    /// A shortcut for the usual spelling, since bytes are several times quicker to hash than components.
    by_spelling: FxHashMap<&'static OsStr, FileId>,
}

impl FileId {
    pub fn new(path: &Path) -> Self {
        static IDS: LazyLock<RwLock<Ids>> = LazyLock::new(RwLock::default);
        let known = IDS.read().unwrap_or_else(PoisonError::into_inner).by_spelling.get(path.as_os_str()).copied();
        known.unwrap_or_else(|| Self::intern(path, &mut IDS.write().unwrap_or_else(PoisonError::into_inner)))
    }

    fn intern(path: &Path, ids: &mut Ids) -> Self {
        let unknown: Vec<&Path> = path.ancestors().take_while(|above| !ids.by_path.contains_key(above)).collect();
        let mut last = path.ancestors().nth(unknown.len()).map(|known| ids.by_path[known]);
        for path in unknown.into_iter().rev() {
            // `a/b/` and `a/./b` are equal to `a/b`, and the first to come must not decide how all are spelt.
            let id = Self(Box::leak(Box::new(Interned { path: path.components().collect(), parent: last })));
            ids.by_path.insert(id.path(), id);
            ids.by_spelling.insert(id.path().as_os_str(), id);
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
