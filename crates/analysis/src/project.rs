//! The files around a document, and a cache of what was worked out from them.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};
use yamlens_schema::Field;

/// Stands, among the paths that a result depends on, for the workspace's custom resource definitions.
pub const DEFINITIONS: &str = "<definitions>";

/// The analysis's only way to the world. Paths are absolute.
pub trait Files: Send + Sync {
    /// A file's text as the user sees it, saved or not, or a sentence that says why it cannot be had.
    fn read(&self, path: &Path) -> Result<String, String>;

    fn exists(&self, path: &Path) -> bool;

    /// The files in a folder and, if `deep`, in those below it.
    fn list(&self, folder: &Path, deep: bool) -> Vec<PathBuf>;

    /// The type of a resource whose definition is somewhere in the workspace.
    fn custom_resource(&self, api_version: &str, kind: &str) -> Option<Field>;
}

/// The paths that a result was worked out from.
#[derive(Clone, Debug, Default)]
pub(crate) struct Dependencies {
    /// Everything that was looked for, listed or read. A folder stands for everything in it.
    paths: FxHashSet<Arc<Path>>,
    /// The files whose text was read, which are the only ones that typing can make a difference in.
    texts: FxHashSet<Arc<Path>>,
    /// Those of the cached results that were used. They are shared, since all of a chart's files use the same ones.
    inherited: FxHashMap<MemoKey, Arc<Self>>,
}

impl Dependencies {
    pub(crate) fn include(&self, path: &Path) -> bool {
        (!self.paths.is_empty() && path.ancestors().any(|ancestor| self.paths.contains(ancestor)))
            || self.inherited.values().any(|inherited| inherited.include(path))
    }

    pub(crate) fn include_text(&self, path: &Path) -> bool {
        self.texts.contains(path) || self.inherited.values().any(|inherited| inherited.include_text(path))
    }

    pub(crate) fn extend(&mut self, other: &Self) {
        self.paths.extend(other.paths.iter().cloned());
        self.texts.extend(other.texts.iter().cloned());
        self.inherited.extend(other.inherited.clone());
    }
}

type MemoKey = (TypeId, PathBuf);
type Memo = FxHashMap<MemoKey, (Arc<dyn Any + Send + Sync>, Arc<Dependencies>)>;

/// Shared by all the documents of a run or an editor session.
pub struct Project {
    files: Arc<dyn Files>,
    memo: Mutex<Memo>,
}

impl Project {
    pub fn new(files: Arc<dyn Files>) -> Self {
        Self { files, memo: Mutex::default() }
    }

    /// Forgets what was worked out from a file that has changed, appeared or gone.
    pub fn forget(&self, path: &Path) {
        self.memo().retain(|_, (_, dependencies)| !dependencies.include(path));
    }

    /// Forgets what was worked out from the text of a file that has been edited.
    pub fn forget_text(&self, path: &Path) {
        self.memo().retain(|_, (_, dependencies)| !dependencies.include_text(path));
    }

    pub fn forget_all(&self) {
        self.memo().clear();
    }

    fn memo(&self) -> MutexGuard<'_, Memo> {
        self.memo.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Reads from a project, and notes what was read.
pub(crate) struct Lookup<'a> {
    project: &'a Project,
    read: RefCell<Dependencies>,
}

impl<'a> Lookup<'a> {
    pub(crate) fn new(project: &'a Project) -> Self {
        Self { project, read: RefCell::default() }
    }

    pub(crate) fn into_dependencies(self) -> Dependencies {
        self.read.into_inner()
    }

    fn note(&self, path: &Path) -> &dyn Files {
        self.read.borrow_mut().paths.insert(path.into());
        &*self.project.files
    }

    pub(crate) fn read(&self, path: &Path) -> Result<String, String> {
        self.read.borrow_mut().texts.insert(path.into());
        self.note(path).read(path)
    }

    /// Has the result forgotten when a file changes that it will be filled in from later.
    pub(crate) fn depend_on(&self, path: &Path) {
        self.read.borrow_mut().texts.insert(path.into());
        self.note(path);
    }

    pub(crate) fn exists(&self, path: &Path) -> bool {
        self.note(path).exists(path)
    }

    pub(crate) fn list(&self, folder: &Path, deep: bool) -> Vec<PathBuf> {
        self.note(folder).list(folder, deep)
    }

    pub(crate) fn custom_resource(&self, api_version: &str, kind: &str) -> Option<Field> {
        self.note(Path::new(DEFINITIONS)).custom_resource(api_version, kind)
    }

    /// The `T` of a path. It is computed once, and again only after a file that `compute` read has changed.
    pub(crate) fn cached<T: Any + Send + Sync>(&self, path: &Path, compute: impl FnOnce(&Lookup<'_>) -> T) -> Arc<T> {
        let key = (TypeId::of::<T>(), path.to_owned());
        let known = self.project.memo().get(&key).cloned();
        let (value, dependencies) = known.unwrap_or_else(|| {
            let inner = Lookup::new(self.project);
            let entry = (Arc::new(compute(&inner)) as Arc<dyn Any + Send + Sync>, Arc::new(inner.into_dependencies()));
            self.project.memo().insert(key.clone(), entry.clone());
            entry
        });
        self.read.borrow_mut().inherited.insert(key, dependencies);
        value.downcast().expect("the key holds the type")
    }
}

/// Joins two paths and resolves `.` and `..` without asking the file system.
pub(crate) fn joined(folder: &Path, relative: impl AsRef<Path>) -> PathBuf {
    let mut path = PathBuf::new();
    for part in folder.join(relative).components() {
        if part != Component::ParentDir || !path.pop() {
            path.push(part);
        }
    }
    path
}
