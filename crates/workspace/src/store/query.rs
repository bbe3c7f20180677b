//! Questions about files, whose answers all documents share. Ask with [`Lookup::get`].
//!
//! An answer is used again while its [`Basis`] holds. When it is computed again and comes out the same, it keeps its
//! [`AnswerId`], so the bases that name it still hold. That is early cutoff.

use std::marker::PhantomData;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::basis::Dependency;
use super::changes::Revision;
use super::claim::Cycle;
use super::what_if::Trial;
use super::{Content, Slot, lock};
use crate::{Basis, Key, Lookup};

/// A question about files, whose answer all documents share.
///
/// `compute` sees nothing but the key and the files, so a result cannot depend on who asked first. If it asks for its
/// own key, directly or by way of other queries, that is a panic.
pub trait Query: Key {
    type Value: Send + Sync + 'static;

    /// Whether [`Project::trim`](crate::Project::trim) leaves the answer for as long as any result rests on it. Set it
    /// for a small answer that shields many results from change, or one that takes long to compute.
    const STAYS_IN_MEMORY: bool = false;

    fn compute(&self, lookup: &Lookup<'_>) -> Self::Value;

    /// Whether a new answer is as good as the old one. If so, what was worked out from the old one is kept.
    fn is_unchanged(_old: &Self::Value, _new: &Self::Value) -> bool {
        false
    }
}

/// Stands for one answer to one query.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct AnswerId(u64);

impl AnswerId {
    fn new() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

pub(crate) struct Answer<V> {
    id: AnswerId,
    /// `None` once it has been freed. The rest is enough to validate what rests on it.
    value: Option<Arc<V>>,
    pub basis: Arc<Basis>,
    /// The value was freed and computed again under the same id. A file may have changed in between without our having
    /// heard yet, so being equal to this value does not show that a new one is equal to the first.
    is_restored: bool,
}

impl<V> Answer<V> {
    /// Whether it can stand for a value that has just been computed.
    pub(crate) fn is_same_as<Q: Query<Value = V>>(&self, new: &V) -> bool {
        !self.is_restored && self.value.as_ref().is_some_and(|old| Q::is_unchanged(old, new))
    }
}

impl<V> Clone for Answer<V> {
    fn clone(&self) -> Self {
        Self { value: self.value.clone(), basis: self.basis.clone(), ..*self }
    }
}

struct Answers<Q: Query> {
    latest: Option<Answer<Q::Value>>,
    /// For work on an older snapshot, which must not displace the latest.
    older: Option<Answer<Q::Value>>,
    query: PhantomData<Q>,
}

impl<Q: Query> Default for Answers<Q> {
    fn default() -> Self {
        Self { latest: None, older: None, query: PhantomData }
    }
}

impl<Q: Query> Content for Answers<Q> {
    fn trim(&mut self, is_in_use: bool) {
        self.older = None;
        if !is_in_use
            && !Q::STAYS_IN_MEMORY
            && let Some(latest) = &mut self.latest
        {
            // Giving up a value that others hold would free nothing.
            latest.value.take_if(|value| Arc::strong_count(value) == 1);
        }
    }
}

impl<Q: Query> Answers<Q> {
    fn verified_at(&self, revision: Revision) -> Option<&Answer<Q::Value>> {
        self.latest.iter().chain(&self.older).find(|answer| answer.basis.is_verified_at(revision))
    }

    fn insert(&mut self, answer: Answer<Q::Value>, revision: Revision) {
        match &self.latest {
            Some(latest) if latest.basis.last_verified() > revision => self.older = Some(answer),
            _ => self.latest = Some(answer),
        }
    }
}

/// A query of any type, as a basis sees it.
pub(crate) trait AnyQuery: Send + Sync {
    /// Brings the answer up to date. `None` if it is being worked out further up the stack.
    fn answer_id(&self, lookup: &Lookup<'_>) -> Option<AnswerId>;

    /// Whether this is the query's answer for the real files, and for those of a trial too.
    fn is_kept_by(&self, trial: &Trial<'_>, id: AnswerId, lookup: &Lookup<'_>) -> bool;
}

impl<Q: Query> AnyQuery for Slot<Q, Answers<Q>> {
    fn answer_id(&self, lookup: &Lookup<'_>) -> Option<AnswerId> {
        if let Some(answer) = lock(&self.content).verified_at(lookup.snapshot.revision) {
            return Some(answer.id);
        }
        Some(self.refreshed(lookup)?.id)
    }

    fn is_kept_by(&self, trial: &Trial<'_>, id: AnswerId, lookup: &Lookup<'_>) -> bool {
        let verified = lock(&self.content).verified_at(lookup.snapshot.revision).cloned();
        let real = verified.or_else(|| self.refreshed(&lookup.real()));
        real.is_some_and(|real| real.id == id && trial.gives_same(&self.key, &real, lookup))
    }
}

impl<Q: Query> Slot<Q, Answers<Q>> {
    /// An up-to-date answer, which may lack its value.
    fn refreshed(&self, lookup: &Lookup<'_>) -> Option<Answer<Q::Value>> {
        let frame = self.enter(lookup).ok()?;
        let inner = lookup.within(&frame);
        Some(self.valid_answer(&inner).unwrap_or_else(|| self.compute(inner, None)))
    }

    /// An up-to-date answer that has its value.
    fn answer(&self, lookup: &Lookup<'_>) -> Result<(AnswerId, Arc<Q::Value>), Cycle> {
        if let Some(Answer { id, value: Some(value), .. }) = lock(&self.content).verified_at(lookup.snapshot.revision) {
            return Ok((*id, value.clone()));
        }
        let frame = self.enter(lookup)?;
        let inner = lookup.within(&frame);
        let answer = match self.valid_answer(&inner) {
            Some(answer) if answer.value.is_some() => answer,
            freed => self.compute(inner, freed.map(|answer| answer.id)),
        };
        Ok((answer.id, answer.value.expect("a computed answer has a value")))
    }

    fn valid_answer(&self, lookup: &Lookup<'_>) -> Option<Answer<Q::Value>> {
        let answers = lock(&self.content);
        let candidate = answers.verified_at(lookup.snapshot.revision).or(answers.latest.as_ref()).cloned();
        drop(answers);
        candidate.filter(|answer| answer.basis.holds(lookup))
    }

    /// `freed` is the id of an answer that still holds, and only lacks its value.
    fn compute(&self, lookup: Lookup<'_>, freed: Option<AnswerId>) -> Answer<Q::Value> {
        lookup.stop_if_cancelled();
        let snapshot = lookup.snapshot;
        let value = self.key.compute(&lookup);
        let basis = lookup.into_basis();
        let latest = lock(&self.content).latest.clone();
        let answer = match (freed, &latest) {
            (Some(id), _) => Answer { id, value: Some(Arc::new(value)), basis, is_restored: true },
            (None, Some(old)) if old.is_same_as::<Q>(&value) => Answer { basis, ..old.clone() },
            (None, _) => Answer { id: AnswerId::new(), value: Some(Arc::new(value)), basis, is_restored: false },
        };
        self.note_use(snapshot);
        lock(&self.content).insert(answer.clone(), snapshot.revision);
        answer
    }
}

impl Lookup<'_> {
    /// The answer to a query. It is computed once, and again only after something that it read has changed.
    pub fn get<Q: Query>(&self, query: &Q) -> Arc<Q::Value> {
        let (value, dependency) = self.ask(query);
        self.reads.borrow_mut().add_dependency(dependency);
        value
    }

    /// Takes something small from a large answer. Background work frees that answer at once, unless others use it, so
    /// that it can go through all files without holding them all.
    pub fn extract<Q: Query, T>(&self, query: &Q, take: impl FnOnce(&Q::Value) -> T) -> T {
        let taken = take(&self.get(query));
        self.free(query);
        taken
    }

    /// In background work, frees a query's answer unless others use it.
    pub fn free<Q: Query>(&self, query: &Q) {
        if self.snapshot.is_background {
            let slot = self.project.store.slot::<Q, Answers<Q>>(query);
            lock(&slot.content).trim(slot.is_kept_at(self.snapshot.revision));
        }
    }

    /// Like [`Self::get`], but leaves it to the caller to note the dependency.
    pub(crate) fn ask<Q: Query>(&self, query: &Q) -> (Arc<Q::Value>, Dependency) {
        let slot = self.project.store.slot::<Q, Answers<Q>>(query);
        slot.note_use(self.snapshot);
        let (answer, value) = slot.answer(&self.real()).unwrap_or_else(|cycle| panic!("{cycle}"));
        let dependency = Dependency { query: slot, answer };
        match self.trial {
            Some(trial) if !trial.keeps_answer(&dependency, self) => (trial.recomputed(query, self), dependency),
            _ => (value, dependency),
        }
    }
}
