//! A small name for a path, for the many values and results that say which file they come from.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex};

use rustc_hash::FxHashMap;

use crate::store::lock;

/// A file or a folder. Copying, comparing and hashing it take no look at its path.
///
/// Ids are shared by the whole process and never freed, so make them only for paths, not for any text.
#[derive(Clone, Copy)]
pub struct FileId(&'static PathBuf);

impl FileId {
    pub fn new(path: &Path) -> Self {
        static IDS: LazyLock<Mutex<FxHashMap<&'static Path, FileId>>> = LazyLock::new(Mutex::default);
        let mut ids = lock(&IDS);
        if let Some(id) = ids.get(path) {
            return *id;
        }
        let id = Self(Box::leak(Box::new(path.to_owned())));
        ids.insert(id.path(), id);
        id
    }

    pub fn path(self) -> &'static Path {
        self.0
    }
}

impl Deref for FileId {
    type Target = Path;

    fn deref(&self) -> &Path {
        self.0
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
        if self == other { Ordering::Equal } else { self.0.cmp(other.0) }
    }
}

impl PartialOrd for FileId {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Debug for FileId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}
