//! Reads files on a snapshot, and notes what was read.

use std::cell::RefCell;
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use yamlens_schema::{CustomResources, Field, KubernetesRelease};

use super::basis::{Access, Reads};
use super::claim::Frame;
use super::what_if::Trial;
use crate::archive::{MAX_UNPACKED_BYTES, Texts, archive_around, unpack};
use crate::{Basis, DEFINITIONS, FETCHED_CHARTS, FileId, Project, Query, RemoteChart, Snapshot, Store};

/// One piece of work's way to the project. It reads files, and asks for stored results with [`Self::get`].
pub struct Lookup<'a> {
    pub(crate) project: &'a Project,
    pub(crate) snapshot: &'a Snapshot,
    /// The stored result that is being worked out through it, if any.
    pub(crate) frame: Option<&'a Frame<'a>>,
    pub(crate) trial: Option<&'a Trial<'a>>,
    pub(crate) reads: RefCell<Reads>,
}

impl<'a> Lookup<'a> {
    pub fn new(project: &'a Project, snapshot: &'a Snapshot) -> Self {
        Self { project, snapshot, frame: None, trial: None, reads: RefCell::default() }
    }

    /// A lookup for the work on a stored result.
    pub(crate) fn within(&self, frame: &'a Frame<'a>) -> Self {
        Self { frame: Some(frame), trial: self.trial, ..Self::new(self.project, self.snapshot) }
    }

    /// Whether a result with this basis would come out the same on this snapshot.
    ///
    /// To tell, it may compute queries whose files have changed. So it can take long, be cancelled or panic.
    pub fn holds(&self, basis: &Basis) -> bool {
        basis.holds(self)
    }

    /// All that was read through it.
    pub fn into_basis(self) -> Arc<Basis> {
        Basis::new(self.reads.take(), &self)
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

    /// A file's bytes, with any byte order mark. Those of an open file are its text.
    pub fn read_bytes(&self, path: &Path, most_bytes: u64) -> Option<Vec<u8>> {
        self.note(path, Access::Text);
        let is_open = self.snapshot.buffers.contains_key(path);
        let on_disk = if is_open { None } else { self.project.files.read_bytes(path, most_bytes) };
        on_disk.or_else(|| self.read(path).ok().map(String::into_bytes))
    }

    /// Whether a file is known to have more bytes than this. It is not read.
    pub fn is_larger_than(&self, path: &Path, bytes: u64) -> bool {
        self.note(path, Access::Text);
        match self.snapshot.buffers.get(path) {
            Some(text) => text.len_bytes() as u64 > bytes,
            None => self.project.files.size(path).is_some_and(|size| size > bytes),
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
        let exists = self.is_there(path);
        self.note(path, Access::Exists(exists));
        exists
    }

    pub(crate) fn is_there(&self, path: &Path) -> bool {
        self.snapshot.buffers.contains_key(path) || self.project.files.exists(path)
    }

    /// The files in a folder and, if `deep`, in those below it, in order.
    pub fn list(&self, folder: &Path, deep: bool) -> Vec<PathBuf> {
        let is_wanted = |path: &&PathBuf| deep || path.parent() == Some(folder);
        let packed = self.in_archive(folder, |texts| packed_under(folder, texts).filter(is_wanted).cloned().collect());
        if let Some(files) = packed {
            return files;
        }
        self.get(&Listing { folder: FileId::new(folder), deep }).to_vec()
    }

    /// The top of the workspace that holds a folder: its Git repository, or else the working directory if that holds
    /// it, or else the folder that was named or opened. No result may depend on which of the three it is.
    pub fn workspace_of(&self, folder: &Path) -> Option<PathBuf> {
        self.get(&WorkspaceOf(FileId::new(folder))).map(|top| top.to_path_buf())
    }

    /// See [`Files::is_outside`](crate::Files::is_outside). Ask this before reporting that a file is missing.
    pub fn is_outside(&self, path: &Path) -> bool {
        self.note(path, Access::Presence);
        !self.snapshot.buffers.contains_key(path) && self.project.files.is_outside(path)
    }

    /// See [`Files::read_named`](crate::Files::read_named).
    pub fn read_named(&self, path: &Path) -> Result<String, String> {
        self.read(path).or_else(|_| self.project.files.read_named(path))
    }

    /// Like a deep [`Self::list`], for YAML files and without those that Git ignores.
    pub fn workspace_files(&self, top: &Path) -> Vec<PathBuf> {
        self.get(&WorkspaceFiles(FileId::new(top))).to_vec()
    }

    /// Whether a file in a folder is open. It is not noted, so it may decide what is kept in memory, but no result.
    pub fn has_open_file(&self, folder: &Path) -> bool {
        self.snapshot.buffers.keys().any(|file| file.parent() == Some(folder))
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

    /// See [`Files::fetched_copy`](crate::Files::fetched_copy).
    pub fn fetched_copy(&self, chart: &RemoteChart, file: &Path) -> Option<FileId> {
        self.note(Path::new(FETCHED_CHARTS), Access::Presence);
        self.project.files.fetched_copy(chart, file).map(|copy| FileId::new(&copy))
    }

    /// See [`Files::checkout_of`](crate::Files::checkout_of).
    pub fn checkout_of(&self, url: &str, file: &Path) -> Option<FileId> {
        self.note(Path::new(FETCHED_CHARTS), Access::Presence);
        self.project.files.checkout_of(url, file).map(|top| FileId::new(&top))
    }

    /// See [`Files::kubernetes_version`](crate::Files::kubernetes_version).
    pub fn kubernetes_version(&self, file: &Path) -> Option<KubernetesRelease> {
        self.note(Path::new(FETCHED_CHARTS), Access::Presence);
        self.project.files.kubernetes_version(file)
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

    /// See [`Files::definers_for`](crate::Files::definers_for).
    pub fn definers_for(&self, file: &Path, api_version: &str, kind: &str) -> Vec<PathBuf> {
        self.note(Path::new(DEFINITIONS), Access::Presence);
        self.project.files.definers_for(file, api_version, kind)
    }

    /// The project's store, for a result of [`Self::update`] that documents share.
    pub fn shared_store(&self) -> &'a Store {
        self.trial.map_or(&self.project.store, |trial| &trial.store)
    }

    fn note(&self, path: &Path, access: Access) {
        self.reads.borrow_mut().add_file(FileId::new(path), access);
    }
}

/// The paths in an archive that are at or below a path.
fn packed_under<'a>(path: &'a Path, texts: &'a Texts) -> impl Iterator<Item = &'a PathBuf> {
    let from_path = texts.range::<Path, _>((Bound::Included(path), Bound::Unbounded));
    from_path.map(|(packed, _)| packed).take_while(move |packed| packed.starts_with(path))
}

/// Every file asks, so the disk is looked at once for each folder.
#[derive(Clone, PartialEq, Eq, Hash)]
struct WorkspaceOf(FileId);

impl Query for WorkspaceOf {
    type Value = Option<FileId>;

    const STAYS_IN_MEMORY: bool = true;

    fn compute(&self, lookup: &Lookup<'_>) -> Option<FileId> {
        if let Some(repository) = self.0.ancestor_ids().find(|above| lookup.exists(&above.join(".git"))) {
            return Some(repository);
        }
        // No such file exists, so only a change at or above the folder touches it, as when a workspace is opened.
        lookup.note(&self.0.join("<workspace>"), Access::Presence);
        lookup.project.files.workspace_of(&self.0).map(|top| FileId::new(&top))
    }

    fn is_unchanged(old: &Option<FileId>, new: &Option<FileId>) -> bool {
        old == new
    }
}

/// A listing is a query, so that a file that is replaced leaves valid what has only listed its folder.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Listing {
    folder: FileId,
    deep: bool,
}

impl Query for Listing {
    type Value = Vec<PathBuf>;

    const STAYS_IN_MEMORY: bool = true;

    fn compute(&self, lookup: &Lookup<'_>) -> Vec<PathBuf> {
        lookup.with_buffers(lookup.project.files.list(&self.folder, self.deep), &self.folder, self.deep)
    }

    fn is_unchanged(old: &Vec<PathBuf>, new: &Vec<PathBuf>) -> bool {
        old == new
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct WorkspaceFiles(FileId);

impl Query for WorkspaceFiles {
    type Value = Vec<PathBuf>;

    const STAYS_IN_MEMORY: bool = true;

    fn compute(&self, lookup: &Lookup<'_>) -> Vec<PathBuf> {
        lookup.with_buffers(lookup.project.files.workspace_files(&self.0), &self.0, true)
    }

    fn is_unchanged(old: &Vec<PathBuf>, new: &Vec<PathBuf>) -> bool {
        old == new
    }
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
