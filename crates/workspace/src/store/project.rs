//! The files that all documents of a run or an editor session share, and snapshots of them.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard};

use ropey::Rope;

use super::changes::{Changes, Revision};
use super::claim::Waiters;
use crate::{Basis, Cancellation, FileId, Files, Lookup, Store};

/// The texts of the files that are open in an editor. They stand in for those on disk.
pub(crate) type Buffers = BTreeMap<Arc<Path>, Rope>;

/// Shared by all the documents of a run or an editor session.
pub struct Project {
    pub(crate) files: Arc<dyn Files>,
    pub(crate) store: Store,
    pub(crate) waiters: Waiters,
    state: RwLock<State>,
}

#[derive(Default)]
pub(crate) struct State {
    pub changes: Changes,
    buffers: Arc<Buffers>,
}

/// The open buffers as they were at one moment. Later edits do not show in it.
#[derive(Clone)]
pub struct Snapshot {
    pub(crate) revision: Revision,
    pub(crate) buffers: Arc<Buffers>,
    pub(crate) cancellation: Cancellation,
    pub(crate) is_background: bool,
}

impl Snapshot {
    /// The same snapshot, for work that this switch can stop.
    pub fn cancelled_by(self, cancellation: Cancellation) -> Self {
        Self { cancellation, ..self }
    }

    /// The same snapshot, for work that no keystroke waits for. [`Project::trim`] frees what only such work has used.
    pub fn in_background(self) -> Self {
        Self { is_background: true, ..self }
    }
}

impl Project {
    pub fn new(files: Arc<dyn Files>) -> Self {
        Self { files, store: Store::default(), waiters: Waiters::default(), state: RwLock::default() }
    }

    pub fn snapshot(&self) -> Snapshot {
        let state = self.state();
        Snapshot {
            revision: state.changes.latest,
            buffers: state.buffers.clone(),
            cancellation: Cancellation::default(),
            is_background: false,
        }
    }

    /// Gives a file the text that it has in an editor, whether or not it is on disk.
    pub fn set_buffer(&self, path: &Path, text: Rope) {
        self.change(|state| match Arc::make_mut(&mut state.buffers).insert(path.into(), text) {
            Some(_) => state.changes.note_edit(FileId::new(path)),
            None => state.changes.note_entry(FileId::new(path)),
        });
    }

    /// Has a file read from disk again.
    pub fn remove_buffer(&self, path: &Path) {
        self.change(|state| {
            Arc::make_mut(&mut state.buffers).remove(path);
            state.changes.note_entry(FileId::new(path));
        });
    }

    /// Like [`Self::set_buffer`], or with no text [`Self::remove_buffer`], for a file that is known to be on disk. No
    /// folder's listing changes, so only what has read the file is worked out again.
    pub fn set_buffer_of_saved_file(&self, path: &Path, text: Option<Rope>) {
        self.change(|state| {
            let buffers = Arc::make_mut(&mut state.buffers);
            match text {
                Some(text) => buffers.insert(path.into(), text),
                None => buffers.remove(path),
            };
            state.changes.note_edit(FileId::new(path));
        });
    }

    /// The text of a file that is open in an editor.
    pub fn buffer(&self, path: &Path) -> Option<Rope> {
        self.state().buffers.get(path).cloned()
    }

    /// Forgets what was worked out from a file or folder that has changed, appeared or gone.
    pub fn forget(&self, path: &Path) {
        self.change(|state| state.changes.note_entry(FileId::new(path)));
    }

    /// Forgets what was worked out from the text of a file that has been edited.
    pub fn forget_text(&self, path: &Path) {
        self.change(|state| state.changes.note_edit(FileId::new(path)));
    }

    pub fn forget_all(&self) {
        self.change(|state| state.changes.note_everything());
        self.store.clear();
    }

    /// [`Lookup::holds`], for the files as they are now.
    pub fn is_current(&self, basis: &Basis) -> bool {
        Lookup::new(self, &self.snapshot()).holds(basis)
    }

    /// Frees the values that have not been asked for since the last call, nor lately by work in the foreground. What
    /// rests on them stays valid, and they are computed again when they are next asked for.
    pub fn trim(&self) {
        let now = self.state().changes.latest;
        self.store.trim(now);
    }

    pub(crate) fn state(&self) -> RwLockReadGuard<'_, State> {
        self.state.read().unwrap_or_else(PoisonError::into_inner)
    }

    fn change(&self, apply: impl FnOnce(&mut State)) {
        apply(&mut self.state.write().unwrap_or_else(PoisonError::into_inner));
    }
}
