//! When each file last changed.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

/// Counts the changes that a project has been told of.
pub(crate) type Revision = u64;

#[derive(Default)]
pub(crate) struct Changes {
    pub latest: Revision,
    /// When every file last counted as changed.
    everything: Revision,
    /// Edits, which leave a file where it is.
    texts: FxHashMap<PathBuf, Revision>,
    /// Files and folders that have appeared, gone or been replaced, with all that is in them.
    entries: FxHashMap<PathBuf, Revision>,
    /// The folders that hold those entries.
    holders: FxHashMap<PathBuf, Revision>,
    last_entry: Revision,
}

impl Changes {
    pub(crate) fn note_edit(&mut self, path: &Path) {
        self.latest += 1;
        self.texts.insert(path.into(), self.latest);
    }

    pub(crate) fn note_entry(&mut self, path: &Path) {
        self.latest += 1;
        self.last_entry = self.latest;
        self.entries.insert(path.into(), self.latest);
        for folder in path.ancestors().skip(1) {
            self.holders.insert(folder.into(), self.latest);
        }
    }

    pub(crate) fn note_everything(&mut self) {
        let latest = self.latest + 1;
        *self = Self { latest, everything: latest, ..Self::default() };
    }

    pub(crate) fn of_everything(&self) -> Revision {
        self.everything
    }

    /// The last edit of a file's text.
    pub(crate) fn of_text(&self, path: &Path) -> Revision {
        self.texts.get(path).copied().unwrap_or(0)
    }

    /// The last time that something appeared or went at, above or below a path.
    pub(crate) fn of_entry(&self, path: &Path) -> Revision {
        let at_or_above = path.ancestors().filter_map(|ancestor| self.entries.get(ancestor));
        at_or_above.chain(self.holders.get(path)).copied().max().unwrap_or(0)
    }

    /// Whether anything but edits has happened after a revision. While the user types, nothing has.
    pub(crate) fn has_entries_after(&self, revision: Revision) -> bool {
        self.last_entry > revision
    }
}
