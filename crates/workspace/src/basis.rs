//! What a result was worked out from, and whether that has changed since.

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use crate::changes::{Changes, Revision};

/// What was asked about a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Access {
    /// Whether it is there, or what is in the folder. Typing changes neither.
    Presence,
    Text,
}

/// All that one piece of work has read.
#[derive(Clone, Debug, Default)]
pub(crate) struct Reads {
    paths: FxHashMap<Arc<Path>, Access>,
    /// The bases of the stored results that it used, by address. Sharing them keeps a chart's many files cheap.
    results: FxHashMap<usize, Arc<Basis>>,
}

impl Reads {
    pub(crate) fn add_path(&mut self, path: &Path, access: Access) {
        match self.paths.get_mut(path) {
            Some(known) => *known = access.max(*known),
            None => _ = self.paths.insert(path.into(), access),
        }
    }

    /// Takes over what a short-lived result has read. Holding on to its basis would pile up one for each edit.
    pub(crate) fn add_all(&mut self, other: &Self) {
        other.paths.iter().for_each(|(path, access)| self.add_path(path, *access));
        other.results.values().for_each(|basis| self.add_result(basis));
    }

    pub(crate) fn add_result(&mut self, basis: &Arc<Basis>) {
        self.results.entry(Arc::as_ptr(basis).addr()).or_insert_with(|| basis.clone());
    }
}

/// The files that a result was worked out from, as they were at one revision.
#[derive(Debug)]
pub struct Basis {
    pub(crate) reads: Reads,
    pub(crate) revision: Revision,
    /// The last answer of [`Self::last_change`], which results that share this basis need not work out again.
    last_look: Mutex<Option<Look>>,
}

#[derive(Clone, Copy, Debug)]
struct Look {
    at: Revision,
    last_change: Revision,
}

impl Basis {
    pub(crate) fn new(reads: Reads, revision: Revision) -> Arc<Self> {
        Arc::new(Self { reads, revision, last_look: Mutex::default() })
    }

    /// Whether it matters that this file or folder appears, goes or is replaced.
    pub fn includes(&self, path: &Path) -> bool {
        self.reads.paths.keys().any(|read| path.starts_with(read) || read.starts_with(path))
            || self.reads.results.values().any(|used| used.includes(path))
    }

    /// Whether an edit to this file matters.
    pub fn includes_text(&self, path: &Path) -> bool {
        self.reads.paths.get(path) == Some(&Access::Text)
            || self.reads.results.values().any(|used| used.includes_text(path))
    }

    /// Whether the files were the same at another revision, earlier or later.
    pub(crate) fn holds_at(&self, revision: Revision, changes: &Changes) -> bool {
        self.last_change(changes) <= self.revision.min(revision)
    }

    /// The revision at which any of the files last changed.
    fn last_change(&self, changes: &Changes) -> Revision {
        let mut last_look = self.last_look.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(look) = last_look.filter(|look| look.at == changes.latest) {
            return look.last_change;
        }
        let entries_may_differ = last_look.is_none_or(|look| changes.has_entries_after(look.at));
        let mut last_change = last_look.map_or(0, |look| look.last_change).max(changes.of_everything());
        for (path, access) in &self.reads.paths {
            if *access == Access::Text {
                last_change = last_change.max(changes.of_text(path));
            }
            if entries_may_differ {
                last_change = last_change.max(changes.of_entry(path));
            }
        }
        for used in self.reads.results.values() {
            last_change = last_change.max(used.last_change(changes));
        }
        *last_look = Some(Look { at: changes.latest, last_change });
        last_change
    }
}
