//! When each file last changed.

use rustc_hash::FxHashMap;

use crate::FileId;

/// Counts the changes that a project has been told of.
pub(crate) type Revision = u64;

#[derive(Default)]
pub(crate) struct Changes {
    pub latest: Revision,
    /// When every file last counted as changed.
    everything: Revision,
    /// Edits, which leave a file where it is.
    texts: FxHashMap<FileId, Revision>,
    /// Files and folders that have appeared, gone or been replaced, with all that is in them.
    entries: FxHashMap<FileId, Revision>,
    /// The folders that hold those entries.
    holders: FxHashMap<FileId, Revision>,
    last_entry: Revision,
}

impl Changes {
    pub(crate) fn note_edit(&mut self, file: FileId) {
        self.latest += 1;
        self.texts.insert(file, self.latest);
    }

    pub(crate) fn note_entry(&mut self, file: FileId) {
        self.latest += 1;
        self.last_entry = self.latest;
        self.entries.insert(file, self.latest);
        for folder in file.ancestor_ids().skip(1) {
            self.holders.insert(folder, self.latest);
        }
    }

    pub(crate) fn note_everything(&mut self) {
        let latest = self.latest + 1;
        *self = Self { latest, everything: latest, ..Self::default() };
    }

    pub(crate) fn has_everything_changed(&self, since: Revision) -> bool {
        self.everything > since
    }

    pub(crate) fn has_text_changed(&self, file: FileId, since: Revision) -> bool {
        self.texts.get(&file).is_some_and(|edited| *edited > since)
    }

    /// Whether something has appeared or gone at, above or below a path.
    pub(crate) fn has_entry_changed(&self, file: FileId, since: Revision) -> bool {
        // While the user types, nothing has.
        if self.last_entry <= since {
            return false;
        }
        let at_or_above = file.ancestor_ids().filter_map(|ancestor| self.entries.get(&ancestor));
        at_or_above.chain(self.holders.get(&file)).any(|changed| *changed > since)
    }
}
