//! The files that the analysis may look at: those on disk, those open in the editor, and the definitions of custom
//! resources among them.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError};
use std::time::SystemTime;

use ignore::WalkBuilder;
use ropey::Rope;
use yamlens_analysis::{CustomResources, Field, Files, custom_resources};

use crate::text_file::TextFile;

/// Whatever tells that a file has changed. `None` is a file that does not exist.
type Stamp = Option<(u64, Option<SystemTime>)>;

type Search = Box<dyn Fn() -> Vec<PathBuf> + Send + Sync>;

/// A panic is contained where it happens, and none leaves these maps half-changed.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(Default)]
pub(crate) struct Workspace {
    /// Texts that stand in for the files on disk.
    open: Mutex<HashMap<PathBuf, Rope>>,
    definitions: Mutex<BTreeMap<PathBuf, CustomResources>>,
    /// Lists the files to look for definitions in, which is put off until one is needed.
    search: Option<(Once, Search)>,
    pub stamps: Arc<Stamps>,
}

impl Workspace {
    pub(crate) fn searching(search: impl Fn() -> Vec<PathBuf> + Send + Sync + 'static) -> Self {
        Self { search: Some((Once::new(), Box::new(search))), ..Self::default() }
    }

    pub(crate) fn set_open(&self, path: &Path, text: Option<Rope>) {
        match text {
            Some(text) => lock(&self.open).insert(path.into(), text),
            None => lock(&self.open).remove(path),
        };
    }

    fn text(&self, path: &Path) -> Result<String, String> {
        let open = lock(&self.open).get(path).cloned();
        match open {
            Some(rope) => Ok(rope.to_string()),
            // Reading a pipe or a device might never end.
            None if !path.is_file() => Err("there is no such file".into()),
            None => TextFile::open(path).map(|file| file.text).map_err(|error| error.to_string()),
        }
    }

    /// Reads a file's definitions again. Tells whether it has or had any.
    pub(crate) fn index(&self, path: &Path) -> bool {
        let stamp = Stamps::of(path);
        let found = custom_resources(&self.text(path).unwrap_or_default());
        let matters = if found.is_empty() {
            lock(&self.definitions).remove(path).is_some()
        } else {
            lock(&self.definitions).insert(path.into(), found);
            true
        };
        // Also if they have gone: the file may be half written, or on another branch.
        if matters {
            lock(&self.stamps.0).insert(path.into(), stamp);
        }
        matters
    }

    /// The files at or under a path that hold definitions.
    pub(crate) fn indexed_under(&self, path: &Path) -> Vec<PathBuf> {
        lock(&self.definitions).keys().filter(|file| file.starts_with(path)).cloned().collect()
    }

    /// Drops the definitions of the other files. Tells whether there were any.
    pub(crate) fn keep_indexed(&self, is_wanted: impl Fn(&Path) -> bool) -> bool {
        lock(&self.definitions).extract_if(.., |file, _| !is_wanted(file)).count() > 0
    }

    pub(crate) fn is_open(&self, path: &Path) -> bool {
        lock(&self.open).contains_key(path)
    }
}

impl Files for Workspace {
    fn read(&self, path: &Path) -> Result<String, String> {
        self.stamps.note(path);
        self.text(path)
    }

    fn exists(&self, path: &Path) -> bool {
        self.stamps.note(path) || self.is_open(path)
    }

    fn list(&self, folder: &Path, deep: bool) -> Vec<PathBuf> {
        self.stamps.note(folder);
        let walk = WalkBuilder::new(folder).standard_filters(false).max_depth((!deep).then_some(1)).build();
        let (mut files, folders): (Vec<PathBuf>, _) =
            walk.flatten().map(ignore::DirEntry::into_path).partition(|path| path.is_file());
        folders.iter().filter(|_| deep).for_each(|below| _ = self.stamps.note(below));
        let is_inside = |path: &&PathBuf| if deep { path.starts_with(folder) } else { path.parent() == Some(folder) };
        files.extend(lock(&self.open).keys().filter(is_inside).cloned());
        files.sort();
        files.dedup();
        files
    }

    fn custom_resource(&self, api_version: &str, kind: &str) -> Option<Field> {
        if let Some((once, search)) = &self.search {
            once.call_once(|| search().iter().for_each(|path| _ = self.index(path)));
        }
        Field::any_of(lock(&self.definitions).values().filter_map(|resources| resources.get(api_version, kind)))
    }
}

/// How the files that were consulted looked then. Not every editor watches files for its language servers.
#[derive(Default)]
pub(crate) struct Stamps(Mutex<HashMap<PathBuf, Stamp>>);

impl Stamps {
    fn of(path: &Path) -> Stamp {
        path.metadata().ok().map(|metadata| (metadata.len(), metadata.modified().ok()))
    }

    /// Tells whether the file exists.
    pub(crate) fn note(&self, path: &Path) -> bool {
        let stamp = Self::of(path);
        lock(&self.0).entry(path.into()).or_insert(stamp);
        stamp.is_some()
    }

    /// The files that have changed since they were noted. They count as noted no longer.
    pub(crate) fn take_changed(&self) -> Vec<PathBuf> {
        let mut changed = lock(&self.0).clone();
        changed.retain(|path, stamp| Self::of(path) != *stamp);
        lock(&self.0).retain(|path, _| !changed.contains_key(path));
        changed.into_keys().collect()
    }
}
