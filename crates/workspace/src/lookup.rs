//! Reads files and stored results on a snapshot, and notes what was read.

use std::cell::RefCell;
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use yamlens_schema::{CustomResources, Field};

use crate::archive::{MAX_UNPACKED_BYTES, Texts, archive_around, unpack};
use crate::basis::{Access, Reads};
use crate::store::{OnEdit, Stored, lock};
use crate::{Basis, Cancelled, DEFINITIONS, Key, Project, Snapshot, Store};

/// A question about files, whose answer all documents share.
///
/// `compute` sees nothing but the key and the files, so a result cannot depend on who asked first. It must not ask
/// for its own key, directly or by way of other queries.
pub trait Query: Key {
    type Value: Send + Sync + 'static;

    fn compute(&self, lookup: &Lookup<'_>) -> Self::Value;

    /// Whether a new answer is as good as the old one. If so, what was worked out from the old one is kept.
    fn is_unchanged(_old: &Self::Value, _new: &Self::Value) -> bool {
        false
    }
}

/// One piece of work's way to the project.
pub struct Lookup<'a> {
    project: &'a Project,
    snapshot: &'a Snapshot,
    reads: RefCell<Reads>,
}

impl<'a> Lookup<'a> {
    pub fn new(project: &'a Project, snapshot: &'a Snapshot) -> Self {
        Self { project, snapshot, reads: RefCell::default() }
    }

    /// All that was read through it.
    pub fn into_basis(self) -> Arc<Basis> {
        Basis::new(self.reads.into_inner(), self.snapshot.revision)
    }

    /// Long work calls this now and then. It unwinds if the work is no longer wanted.
    pub fn stop_if_cancelled(&self) {
        self.snapshot.cancellation.stop_if_cancelled();
    }

    /// A file's text as the user sees it, saved or not, or a sentence that says why it cannot be had.
    pub fn read(&self, path: &Path) -> Result<String, String> {
        if let Some(text) = self.in_archive(path, |texts| texts.get(path).cloned()) {
            return text.ok_or_else(|| "the archive has no such file".into());
        }
        self.note(path, Access::Text);
        match self.snapshot.buffers.get(path) {
            Some(text) => Ok(text.to_string()),
            None => self.project.files.read(path),
        }
    }

    /// Asks about the files of the archive that a path leads into, if it does.
    fn in_archive<T>(&self, path: &Path, ask: impl FnOnce(&Texts) -> T) -> Option<T> {
        let unpacked = self.get(&Unpacked(archive_around(path)?.into()));
        Option::as_ref(&unpacked).map(ask)
    }

    pub fn exists(&self, path: &Path) -> bool {
        if let Some(exists) = self.in_archive(path, |texts| packed_under(path, texts).next().is_some()) {
            return exists;
        }
        self.note(path, Access::Presence);
        self.snapshot.buffers.contains_key(path) || self.project.files.exists(path)
    }

    /// The files in a folder and, if `deep`, in those below it, in order.
    pub fn list(&self, folder: &Path, deep: bool) -> Vec<PathBuf> {
        let is_wanted = |path: &&PathBuf| deep || path.parent() == Some(folder);
        let packed = self.in_archive(folder, |texts| packed_under(folder, texts).filter(is_wanted).cloned().collect());
        if let Some(files) = packed {
            return files;
        }
        self.with_buffers(self.project.files.list(folder, deep), folder, deep)
    }

    /// See [`Files::workspace_of`](crate::Files::workspace_of).
    pub fn workspace_of(&self, folder: &Path) -> Option<PathBuf> {
        self.project.files.workspace_of(folder)
    }

    /// Like a deep [`Self::list`], for YAML files and without those that Git ignores.
    pub fn workspace_files(&self, top: &Path) -> Vec<PathBuf> {
        self.with_buffers(self.project.files.workspace_files(top), top, true)
    }

    fn with_buffers(&self, mut files: Vec<PathBuf>, folder: &Path, deep: bool) -> Vec<PathBuf> {
        self.note(folder, Access::Presence);
        let after_folder = self.snapshot.buffers.range::<Path, _>((Bound::Excluded(folder), Bound::Unbounded));
        let open = after_folder.map(|(path, _)| path.to_path_buf()).take_while(|path| path.starts_with(folder));
        files.extend(open.filter(|path| deep || path.parent() == Some(folder)));
        files.sort();
        files.dedup();
        files
    }

    /// The definitions in a file. `None` if it is open or cannot be streamed, so that it has to be [read](Self::read).
    pub fn stream_definitions(&self, path: &Path) -> Option<CustomResources> {
        self.note(path, Access::Text);
        if self.snapshot.buffers.contains_key(path) { None } else { self.project.files.stream_definitions(path) }
    }

    /// The type of a resource in `file`, if the workspace has its definition. An unsaved buffer has no path.
    pub fn custom_resource(&self, file: Option<&Path>, api_version: &str, kind: &str) -> Option<Field> {
        self.note(Path::new(DEFINITIONS), Access::Presence);
        match file {
            Some(file) => self.project.files.custom_resource_for(file, api_version, kind),
            None => self.project.files.custom_resource(api_version, kind),
        }
    }

    /// See [`Files::defined_kinds`](crate::Files::defined_kinds).
    pub fn defined_kinds(&self) -> Vec<(String, String, PathBuf)> {
        self.note(Path::new(DEFINITIONS), Access::Presence);
        self.project.files.defined_kinds()
    }

    /// The answer to a query. It is computed once, and again only after a file that it read has changed.
    pub fn get<Q: Query>(&self, query: &Q) -> Arc<Q::Value> {
        self.get_in(self.shared_store(), query, |lookup| query.compute(lookup))
    }

    /// The project's store, for a result that [`Self::get`] cannot express.
    pub fn shared_store(&self) -> &'a Store {
        &self.project.store
    }

    /// Like [`Self::get`], for a result that also rests on the text that owns `store`.
    pub fn get_in<K: Key, V: Send + Sync + 'static>(
        &self,
        store: &Store,
        key: &K,
        compute: impl FnOnce(&Lookup<'_>) -> V,
    ) -> Arc<V> {
        let slot = store.slot::<K, Arc<V>>(key, OnEdit::Drop);
        let mut slot = lock(&slot);
        let stored = match &mut *slot {
            Some(stored) if self.project.holds_for(self.snapshot, &stored.basis) => stored,
            stale => {
                self.stop_if_cancelled();
                let inner = Lookup::new(self.project, self.snapshot);
                let value = Arc::new(compute(&inner));
                stale.insert(Stored { value, basis: inner.into_basis() })
            }
        };
        if std::ptr::eq(store, self.shared_store()) {
            self.reads.borrow_mut().add_result(&stored.basis);
        } else {
            self.reads.borrow_mut().add_all(&stored.basis.reads);
        }
        stored.value.clone()
    }

    /// Hands `work` a result that is brought up to date piece by piece, and so outlasts edits to the text that owns
    /// `store`. It starts from its default again when any file that was read for it has changed.
    ///
    /// If `work` is cancelled, the result is kept as it stands, so `work` must never leave it half-changed.
    pub fn update<K: Key, V: Default + Send + 'static, T>(
        &self,
        store: &Store,
        key: &K,
        work: impl FnOnce(&Lookup<'_>, &mut V) -> T,
    ) -> T {
        let slot = store.slot::<K, V>(key, OnEdit::Keep);
        let mut slot = lock(&slot);
        let (mut value, reads) = match slot.take() {
            Some(stored) if self.project.holds_for(self.snapshot, &stored.basis) => {
                (stored.value, stored.basis.reads.clone())
            }
            _ => Default::default(),
        };
        let inner = Lookup { project: self.project, snapshot: self.snapshot, reads: RefCell::new(reads) };
        let answer = Cancelled::catch(|| work(&inner, &mut value));
        let stored = slot.insert(Stored { value, basis: inner.into_basis() });
        self.reads.borrow_mut().add_all(&stored.basis.reads);
        answer.unwrap_or_else(|cancelled| cancelled.resume())
    }

    fn note(&self, path: &Path, access: Access) {
        self.reads.borrow_mut().add_path(path, access);
    }
}

/// The paths in an archive that are at or below a path.
fn packed_under<'a>(path: &'a Path, texts: &'a Texts) -> impl Iterator<Item = &'a PathBuf> {
    let from_path = texts.range::<Path, _>((Bound::Included(path), Bound::Unbounded));
    from_path.map(|(packed, _)| packed).take_while(move |packed| packed.starts_with(path))
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Unpacked(PathBuf);

impl Query for Unpacked {
    type Value = Option<Texts>;

    fn compute(&self, lookup: &Lookup<'_>) -> Option<Texts> {
        lookup.note(&self.0, Access::Text);
        unpack(&lookup.project.files.read_bytes(&self.0, MAX_UNPACKED_BYTES)?, &self.0)
    }
}
