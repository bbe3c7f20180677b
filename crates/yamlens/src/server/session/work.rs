//! Hands checks and requests to the documents' queues, and takes in what comes back.

use std::sync::Arc;

use tokio::sync::oneshot;
use tower_lsp::jsonrpc;
use tower_lsp::lsp_types::{Diagnostic, PublishDiagnosticsParams, Url};
use yamlens_analysis::Proof;
use yamlens_workspace::{Basis, Cancellation};

use super::{Event, Generation, Open, Revision, Session, Shared};
use crate::locks::lock;
use crate::server::diagnostics;
use crate::server::pool::Priority;
use crate::server::queue::Panicked;
use crate::server::view::{Context, View};

/// A finished check of a document at one revision.
pub(in crate::server) struct Checked {
    uri: Url,
    revision: Revision,
    generation: Generation,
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
        let (revision, generation) = {
            let session = lock(shared);
            let Some(open) = session.documents.get(uri) else { return Ok(None) };
            // For a client that pulls diagnostics, no check has worked out the basis.
            let needs_basis = session.abilities.pulls_diagnostics && open.basis.is_none();
            let work = move |view: &mut View<'_>| (answer(view), if needs_basis { basis_of(view) } else { None });
            open.queue
                .push_work(session.context(uri, open), cancellation.0.clone(), work, |done| _ = sender.send(done));
            open.queue.start(&session.pool, Priority::Foreground);
            (open.revision, session.generation)
        };
        let Ok(Ok((answer, basis))) = reply.await else { return Err(jsonrpc::Error::internal_error()) };
        if let Some(basis) = basis {
            lock(shared).accept_basis(uri, revision, basis, generation);
        }
        Ok(Some(answer))
    }

    /// Gives up what is known of a document's diagnostics, and stops the work on them.
    pub(super) fn start_revision(&mut self, uri: &Url) {
        let Some(open) = self.documents.get_mut(uri) else { return };
        self.revision += 1;
        open.revision = self.revision;
        (open.basis, open.unpushed) = (None, None);
        std::mem::take(&mut open.check).cancel();
        self.validations.send_replace(());
    }

    /// Checks a new revision of a document. For a client that pulls diagnostics, the check only parses.
    pub(super) fn check(&self, uri: &Url, priority: Priority) {
        let Some(open) = self.documents.get(uri) else { return };
        let pushes = !self.abilities.pulls_diagnostics;
        let work = move |view: &mut View<'_>| Report {
            defines_resources: view.document.defines_resources(),
            diagnostics: if pushes { diagnostics::of_document(view) } else { Vec::new() },
            basis: if pushes { basis_of(view) } else { None },
        };
        let (events, checked_uri) = (self.events.clone(), uri.clone());
        let (revision, generation) = (open.revision, self.generation);
        let done =
            move |report| _ = events.send(Event::Checked(Checked { uri: checked_uri, revision, generation, report }));
        open.queue.push_work(self.context(uri, open), open.check.clone(), work, done);
        open.queue.start(&self.pool, priority);
    }

    /// Checks a document for a reason that the client cannot know of.
    pub(super) fn check_again(&mut self, uri: &Url) {
        self.start_revision(uri);
        self.check(uri, Priority::Background);
        if !std::mem::replace(&mut self.unsent.refresh, true) {
            self.wake_publisher();
        }
    }

    /// The diagnostics to push for a finished check. There are none if a newer check is under way, or if other files
    /// have changed meanwhile and it is not yet known whether that matters.
    pub(in crate::server) fn accept_check(&mut self, checked: Checked) -> Option<PublishDiagnosticsParams> {
        let Checked { uri, revision, generation, report } = checked;
        self.documents.get(&uri).filter(|open| open.revision == revision)?;
        let diagnostics = match report {
            Ok(report) => {
                self.note_definitions(&uri, report.defines_resources);
                if let Some(basis) = report.basis {
                    self.accept_basis(&uri, revision, basis, generation);
                }
                report.diagnostics
            }
            Err(Panicked) => diagnostics::of_panic(),
        };
        if self.abilities.pulls_diagnostics {
            return None;
        }
        let open = self.documents.get_mut(&uri)?;
        open.unpushed = Some(diagnostics);
        if open.basis.is_some() && generation != self.generation {
            return None;
        }
        open.marks_hold_at = open.basis.as_ref().map(|known| known.holds_at);
        open.take_push(&uri)
    }

    pub(super) fn context(&self, uri: &Url, open: &Open) -> Context {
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
