//! Finds out which open documents a change to other files affects.
//!
//! Whether a basis still holds may take queries to tell, so a worker is asked, outside the document's queue. A document
//! has one validation under way at most. If the project has changed again when it ends, the next begins.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use tower_lsp::lsp_types::{PublishDiagnosticsParams, Url};
use yamlens_workspace::{Basis, Cancelled, Lookup};

use super::{Event, Generation, Revision, Session, Shared};
use crate::locks::lock;
use crate::server::pool::Priority;

/// What the findings of a document's present revision rest on.
pub(super) struct KnownBasis {
    pub basis: Arc<Basis>,
    /// The last generation at which it is known to hold. A validation is under way while that is not the session's.
    pub holds_at: Generation,
}

/// A finished validation of a document's basis.
pub(in crate::server) struct Validated {
    uri: Url,
    revision: Revision,
    generation: Generation,
    holds: bool,
}

impl Session {
    /// To be called after each change to the project.
    pub(super) fn project_changed(&mut self) {
        self.generation += 1;
        self.follow_new_generation();
    }

    /// A document that is being checked has no basis yet, and is validated when its result comes in.
    pub(super) fn follow_new_generation(&mut self) {
        for uri in self.documents.keys().cloned().collect::<Vec<Url>>() {
            if self.documents[&uri].is_validated_at(self.generation - 1) {
                self.validate(&uri);
            }
            self.build_deployments(&uri);
        }
        self.closed.look_again();
        self.changes.send_replace(());
    }

    /// Takes the first basis of a document's revision, which held at `generation`.
    pub(super) fn accept_basis(&mut self, uri: &Url, revision: Revision, basis: Arc<Basis>, generation: Generation) {
        let Some(open) = self.documents.get_mut(uri) else { return };
        if open.revision != revision || open.basis.is_some() {
            return;
        }
        open.basis = Some(KnownBasis { basis, holds_at: generation });
        if generation != self.generation {
            self.validate(uri);
        }
        if !self.unindexed.buffers.is_empty() {
            // This document may be the first that needs their definitions.
            self.wake_indexer.notify_one();
        }
    }

    fn validate(&self, uri: &Url) {
        let open = &self.documents[uri];
        let Some(known) = &open.basis else { return };
        let (project, basis) = (self.project.clone(), known.basis.clone());
        let snapshot = project.snapshot().cancelled_by(open.check.clone());
        let (events, uri, revision, generation) = (self.events.clone(), uri.clone(), open.revision, self.generation);
        self.pool.run(Priority::Background, move || {
            let validate = || Cancelled::catch(|| Lookup::new(&project, &snapshot).holds(&basis));
            // After a panic the document is checked again, and that tells the user.
            if let Ok(holds) = catch_unwind(AssertUnwindSafe(validate)).unwrap_or(Ok(false)) {
                _ = events.send(Event::Validated(Validated { uri, revision, generation, holds }));
            }
        });
    }

    /// The diagnostics to push, if some were waiting for this.
    pub(in crate::server) fn accept_validation(&mut self, validated: Validated) -> Option<PublishDiagnosticsParams> {
        let Validated { uri, revision, generation, holds } = validated;
        let open = self.documents.get_mut(&uri).filter(|open| open.revision == revision)?;
        if !holds {
            self.check_again(&uri);
            return None;
        }
        open.basis.as_mut()?.holds_at = generation;
        open.marks_hold_at = Some(generation);
        let push = open.take_push(&uri);
        if generation != self.generation {
            self.validate(&uri);
        }
        self.validations.send_replace(());
        push
    }

    /// Waits until a document's revision has taken in all changes so far.
    pub(in crate::server) async fn validated(shared: &Shared, uri: &Url) {
        let (generation, mut validations) = {
            let session = lock(shared);
            (session.generation, session.validations.subscribe())
        };
        let is_behind = || {
            let session = lock(shared);
            session
                .documents
                .get(uri)
                .and_then(|open| open.basis.as_ref())
                .is_some_and(|known| known.holds_at < generation)
        };
        while is_behind() && validations.changed().await.is_ok() {}
    }
}
