//! What a result was worked out from, and whether that has changed since.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use rustc_hash::{FxHashMap, FxHashSet};

use super::changes::Revision;
use super::query::{AnswerId, AnyQuery};
use crate::{FileId, Lookup};

/// What was asked about a path.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Access {
    /// Only whether it is there, with the answer.
    Exists(bool),
    /// What is at it or below it. Typing does not change that.
    Presence,
    Text,
}

/// A query that was asked, and the answer that it gave.
#[derive(Clone)]
pub(crate) struct Dependency {
    pub query: Arc<dyn AnyQuery>,
    pub answer: AnswerId,
}

/// All that one piece of work has read so far.
#[derive(Default)]
pub(crate) struct Reads {
    files: FxHashMap<FileId, Access>,
    /// In the order in which they were first asked.
    dependencies: Vec<Dependency>,
    answers: FxHashSet<AnswerId>,
    /// It has read more than is listed here.
    pub is_untraced: bool,
}

impl Reads {
    pub(crate) fn is_empty(&self) -> bool {
        self.files.is_empty() && self.dependencies.is_empty() && !self.is_untraced
    }

    pub(crate) fn add_file(&mut self, file: FileId, access: Access) {
        let known = self.files.entry(file).or_insert(access);
        if *known != access {
            *known = access.max(*known).max(Access::Presence);
        }
    }

    pub(crate) fn add_dependency(&mut self, dependency: Dependency) {
        if self.answers.insert(dependency.answer) {
            self.dependencies.push(dependency);
        }
    }

    /// Takes over what a part of the work has read on another thread.
    pub(crate) fn append(&mut self, other: Self) {
        self.is_untraced |= other.is_untraced;
        other.files.into_iter().for_each(|(file, access)| self.add_file(file, access));
        other.dependencies.into_iter().for_each(|dependency| self.add_dependency(dependency));
    }

    /// Takes over what a result has read that is no query's, and so cannot be worked out again by itself.
    pub(crate) fn add_all(&mut self, basis: &Basis) {
        self.is_untraced |= basis.is_untraced;
        for (file, access) in &basis.files {
            self.add_file(*file, *access);
        }
        for dependency in &basis.dependencies {
            if !self.answers.contains(&dependency.answer) {
                self.add_dependency(dependency.clone());
            }
        }
    }
}

/// The files that a result has read itself, and the queries that it has asked. See [`Lookup::holds`].
///
/// It points to those queries and not to their bases, so it keeps no earlier result alive.
pub struct Basis {
    pub(crate) files: Box<[(FileId, Access)]>,
    pub(crate) dependencies: Box<[Dependency]>,
    pub(crate) is_untraced: bool,
    /// The id of the trial in which it was made. It holds nowhere else.
    trial: Option<u64>,
    /// The latest revision at which it is known to hold.
    verified: AtomicU64,
    /// Another such revision, so that work on two snapshots does not have it validated by turns.
    also_verified: AtomicU64,
}

impl Basis {
    pub(crate) fn new(reads: Reads, lookup: &Lookup<'_>) -> Arc<Self> {
        let revision = lookup.snapshot.revision;
        Arc::new(Self {
            files: reads.files.into_iter().collect(),
            dependencies: reads.dependencies.into(),
            is_untraced: reads.is_untraced,
            trial: lookup.trial.map(|trial| trial.id),
            verified: revision.into(),
            also_verified: revision.into(),
        })
    }

    pub(crate) fn last_verified(&self) -> Revision {
        self.verified.load(Ordering::Relaxed)
    }

    pub(crate) fn is_verified_at(&self, revision: Revision) -> bool {
        self.last_verified() == revision || self.also_verified.load(Ordering::Relaxed) == revision
    }

    pub(crate) fn holds(&self, lookup: &Lookup<'_>) -> bool {
        match (self.trial, lookup.trial) {
            (None, None) => self.validate(lookup),
            (None, Some(trial)) => self.validate(&lookup.real()) && trial.keeps(self, lookup),
            (Some(id), trial) => trial.is_some_and(|trial| trial.id == id),
        }
    }

    /// The queries are brought up to date in the order in which they were asked, and only until one has a new answer.
    /// So none is computed that the work would no longer ask.
    fn validate(&self, lookup: &Lookup<'_>) -> bool {
        let revision = lookup.snapshot.revision;
        if self.is_verified_at(revision) {
            return true;
        }
        let has_same_answer = |used: &Dependency| used.query.answer_id(lookup) == Some(used.answer);
        if self.is_untraced || !self.has_same_files(lookup) || !self.dependencies.iter().all(has_same_answer) {
            return false;
        }
        let before = self.verified.fetch_max(revision, Ordering::Relaxed);
        self.also_verified.store(before.min(revision), Ordering::Relaxed);
        true
    }

    /// Only the last change to each file is known, so for an old snapshot this may say no where nothing differs.
    fn has_same_files(&self, lookup: &Lookup<'_>) -> bool {
        let since = self.last_verified().min(lookup.snapshot.revision);
        let mut state = lookup.project.state();
        if state.changes.has_everything_changed(since) {
            return false;
        }
        for &(file, access) in &self.files {
            if access == Access::Text && state.changes.has_text_changed(file, since) {
                return false;
            }
            if state.changes.has_entry_changed(file, since) {
                // An edit must not wait for the disk.
                drop(state);
                if !matches!(access, Access::Exists(existed) if existed == lookup.is_there(&file)) {
                    return false;
                }
                state = lookup.project.state();
            }
        }
        true
    }
}

impl fmt::Debug for Basis {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Basis({} files, {} queries)", self.files.len(), self.dependencies.len())
    }
}
