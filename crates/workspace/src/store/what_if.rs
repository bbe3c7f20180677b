//! Work on the project as it would be if some files had other texts: [`Lookup::with_texts`].
//!
//! Each query is first answered for the real files. That answer is used unless it rests on one of the texts, and early
//! cutoff applies on the way. Only the rest is computed again, and kept apart from the project's store.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use ropey::Rope;
use rustc_hash::FxHashMap;

use super::basis::{Access, Dependency};
use super::query::{Answer, AnswerId};
use super::{Content, lock};
use crate::{Basis, FileId, Lookup, Query, Snapshot, Store};

/// One call of [`Lookup::with_texts`].
pub(crate) struct Trial<'a> {
    pub id: u64,
    /// The results that differ from the real ones.
    pub store: Store,
    real: &'a Snapshot,
    edited: Vec<FileId>,
    /// Those of the edited files that do not really exist.
    created: Vec<FileId>,
    /// Whether each real answer that has been looked at holds here too.
    verdicts: Mutex<FxHashMap<AnswerId, bool>>,
}

struct Recomputed<V>(Option<Arc<V>>);

impl<V> Default for Recomputed<V> {
    fn default() -> Self {
        Self(None)
    }
}

impl<V: Send + Sync + 'static> Content for Recomputed<V> {}

impl Lookup<'_> {
    /// Runs `work` as if these files had these texts. No other work sees them.
    ///
    /// What it has read is not traced, so a result that calls this lasts only until the project next changes.
    pub fn with_texts<T>(&self, texts: &[(FileId, Rope)], work: impl FnOnce(&Lookup<'_>) -> T) -> T {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);

        self.reads.borrow_mut().is_untraced = true;
        let mut snapshot = self.snapshot.clone();
        let mut edited = self.trial.map(|outer| outer.edited.clone()).unwrap_or_default();
        for (file, text) in texts {
            Arc::make_mut(&mut snapshot.buffers).insert(file.path().into(), text.clone());
            edited.push(*file);
        }
        let real = self.real();
        let trial = Trial {
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            store: Store::default(),
            real: real.snapshot,
            created: edited.iter().copied().filter(|file| !real.is_there(file)).collect(),
            edited,
            verdicts: Mutex::default(),
        };
        work(&Lookup { snapshot: &snapshot, trial: Some(&trial), ..real })
    }

    /// A lookup of the files as they really are.
    pub(crate) fn real(&self) -> Self {
        let snapshot = self.trial.map_or(self.snapshot, |trial| trial.real);
        Self { frame: self.frame, ..Self::new(self.project, snapshot) }
    }
}

impl Trial<'_> {
    /// Whether a basis that holds for the real files holds here too.
    pub(crate) fn keeps(&self, basis: &Basis, lookup: &Lookup<'_>) -> bool {
        let is_touched = |(file, access): &(FileId, Access)| {
            (*access == Access::Text && self.edited.contains(file))
                || self.created.iter().any(|new| new.ancestor_ids().any(|above| above == *file))
        };
        !basis.is_untraced
            && !basis.files.iter().any(is_touched)
            && basis.dependencies.iter().all(|dependency| self.keeps_answer(dependency, lookup))
    }

    pub(crate) fn keeps_answer(&self, dependency: &Dependency, lookup: &Lookup<'_>) -> bool {
        if let Some(verdict) = lock(&self.verdicts).get(&dependency.answer) {
            return *verdict;
        }
        let verdict = dependency.query.is_kept_by(self, dependency.answer, lookup);
        lock(&self.verdicts).insert(dependency.answer, verdict);
        verdict
    }

    /// Whether a query's real answer is also its answer here.
    pub(crate) fn gives_same<Q: Query>(&self, query: &Q, real: &Answer<Q::Value>, lookup: &Lookup<'_>) -> bool {
        self.keeps(&real.basis, lookup) || real.is_same_as::<Q>(&self.recomputed(query, lookup))
    }

    pub(crate) fn recomputed<Q: Query>(&self, query: &Q, lookup: &Lookup<'_>) -> Arc<Q::Value> {
        let slot = self.store.slot::<Q, Recomputed<Q::Value>>(query);
        let frame = slot.enter(lookup).unwrap_or_else(|cycle| panic!("{cycle}"));
        if let Some(value) = &lock(&slot.content).0 {
            return value.clone();
        }
        lookup.stop_if_cancelled();
        let value = Arc::new(query.compute(&lookup.within(&frame)));
        lock(&slot.content).0 = Some(value.clone());
        value
    }
}
