//! Hands checks and requests to the documents' queues, and takes in what comes back.

use std::sync::Arc;

use tokio::sync::oneshot;
use tower_lsp::jsonrpc;
use tower_lsp::lsp_types::{Diagnostic, PublishDiagnosticsParams, Url};
use yamlens_analysis::Proof;
use yamlens_workspace::{Basis, Cancellation};

use super::documents::Marks;
use super::{Event, Open, Revision, Session, Shared};
use crate::locks::lock;
use crate::server::diagnostics;
use crate::server::pool::Priority;
use crate::server::queue::Panicked;
use crate::server::view::{Context, View};

/// A finished check of a document at one revision.
pub(in crate::server) struct Checked {
    uri: Url,
    revision: Revision,
    report: Result<Report, Panicked>,
}

struct Report {
    defines_resources: bool,
    diagnostics: Vec<Diagnostic>,
    basis: Option<Arc<Basis>>,
}

/// tower-lsp drops the future of a request that the client cancels, and so this.
pub(in crate::server) struct CancelOnDrop(pub Cancellation);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

impl Session {
    /// Answers a request on a worker, with the document as it is now. `None` if the document is not open.
    ///
    /// The request takes its place in the queue when the future is first polled, which is before the next message is
    /// read.
    pub(in crate::server) async fn ask<T: Send + 'static>(
        shared: &Shared,
        uri: &Url,
        answer: impl FnOnce(&mut View<'_>) -> T + Send + 'static,
    ) -> jsonrpc::Result<Option<T>> {
        let cancellation = CancelOnDrop(Cancellation::default());
        let (sender, reply) = oneshot::channel();
        let revision = {
            let session = lock(shared);
            let Some(open) = session.documents.get(uri) else { return Ok(None) };
            let work = |view: &mut View<'_>| (answer(view), basis_of(view));
            open.queue
                .push_work(session.context(uri, open), cancellation.0.clone(), work, |done| _ = sender.send(done));
            open.queue.start(&session.pool, Priority::Foreground);
            open.revision
        };
        let Ok(Ok((answer, basis))) = reply.await else { return Err(jsonrpc::Error::internal_error()) };
        lock(shared).accept_basis(uri, revision, basis);
        Ok(Some(answer))
    }

    /// Starts a new revision of a document, and stops the check of the one before. For a client that pulls
    /// diagnostics, the check only parses.
    pub(super) fn check(&mut self, uri: &Url, priority: Priority) {
        let Some(open) = self.documents.get_mut(uri) else { return };
        self.revision += 1;
        open.revision = self.revision;
        open.basis = None;
        std::mem::take(&mut open.check).cancel();
        if open.marks == Marks::Current {
            open.marks = Marks::StaleSince(self.revision);
        }

        let pushes = !self.abilities.pulls_diagnostics;
        let work = move |view: &mut View<'_>| Report {
            defines_resources: view.document.defines_resources(),
            diagnostics: if pushes { diagnostics::of_document(view) } else { Vec::new() },
            basis: if pushes { basis_of(view) } else { None },
        };
        let (events, checked_uri, revision) = (self.events.clone(), uri.clone(), self.revision);
        let done = move |report| _ = events.send(Event::Checked(Checked { uri: checked_uri, revision, report }));
        let open = &self.documents[uri];
        open.queue.push_work(self.context(uri, open), open.check.clone(), work, done);
        open.queue.start(&self.pool, priority);
    }

    /// Checks a document for a reason that the client cannot know of.
    pub(super) fn check_again(&mut self, uri: &Url) {
        self.check(uri, Priority::Background);
        if !std::mem::replace(&mut self.unsent.refresh, true) {
            self.wake_publisher();
        }
    }

    /// To be called after each change to the project. A document that is being worked on has no basis yet, and is
    /// looked at when its result comes in.
    pub(super) fn check_stale_documents(&mut self) {
        let is_stale = |open: &Open| open.basis.as_ref().is_some_and(|basis| !self.project.is_current(basis));
        let stale: Vec<Url> =
            self.documents.iter().filter(|(_, open)| is_stale(open)).map(|(uri, _)| uri.clone()).collect();
        for uri in stale {
            self.check_again(&uri);
        }
        if !self.folders.is_empty() {
            self.closed.look_again();
        }
    }

    /// The diagnostics to push for a finished check. There are none if anything has changed meanwhile, since a newer
    /// check is then under way, or if the client has them already.
    pub(in crate::server) fn accept_check(&mut self, checked: Checked) -> Option<PublishDiagnosticsParams> {
        let Checked { uri, revision, report } = checked;
        self.documents.get(&uri).filter(|open| open.revision == revision)?;
        let diagnostics = match report {
            Ok(report) => {
                self.note_definitions(&uri, report.defines_resources);
                self.accept_basis(&uri, revision, report.basis);
                report.diagnostics
            }
            Err(Panicked) => diagnostics::of_panic(),
        };
        let is_wanted = |open: &&mut Open| open.revision == revision && !self.abilities.pulls_diagnostics;
        let open = self.documents.get_mut(&uri).filter(is_wanted)?;
        open.marks = Marks::Current;
        // Most changes to other files make no difference, and an editor redraws at every push.
        let push = Some((open.version, diagnostics::digest(&diagnostics)));
        let is_news = std::mem::replace(&mut open.last_push, push) != push;
        is_news.then_some(PublishDiagnosticsParams { uri, diagnostics, version: Some(open.version) })
    }

    fn accept_basis(&mut self, uri: &Url, revision: Revision, basis: Option<Arc<Basis>>) {
        let open = self.documents.get_mut(uri).filter(|open| open.revision == revision);
        let Some((open, basis)) = open.zip(basis) else { return };
        if !self.project.is_current(&basis) {
            return self.check_again(uri);
        }
        open.basis = Some(basis);
        if !self.unindexed.buffers.is_empty() {
            // This document may be the first that needs their definitions.
            self.wake_indexer.notify_one();
        }
    }

    fn context(&self, uri: &Url, open: &Open) -> Context {
        Context {
            uri: uri.clone(),
            version: Some(open.version),
            path: open.path.clone(),
            text: open.text.clone(),
            settings: open.settings.clone(),
            excluded: open.excluded,
            project: self.project.clone(),
            snapshot: self.project.snapshot(),
            abilities: self.abilities,
            encoding: self.abilities.encoding,
            preferences: open.preferences.clone(),
        }
    }
}

/// What the findings rest on. Those of an excluded document are never worked out.
fn basis_of(view: &mut View<'_>) -> Option<Arc<Basis>> {
    if view.context.excluded {
        return None;
    }
    view.document.findings_with(Proof::None, |_| false);
    view.document.basis()
}
