//! Follows the deployments of the open documents, behind the keystroke.
//!
//! A document's own check uses the [`DeploymentFacts`] that its queue has, which move with the edits. After each change
//! to the project a worker works out new ones, outside that queue. They are then put into the queue, and if that makes a
//! difference to the findings, the document is checked again.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use tower_lsp::lsp_types::Url;
use yamlens_analysis::DeploymentFacts;
use yamlens_workspace::{Cancellation, Cancelled, Lookup};

use super::{Event, Generation, Session};
use crate::server::pool::Priority;
use crate::server::queue::Panicked;

/// How long after an edit the work begins. By then the edit's own check is out, and has had the cores to itself.
const HEAD_START: Duration = Duration::from_millis(10);

/// The work on one document's deployments.
#[derive(Default)]
pub(super) struct Deployments {
    /// Stops the work for the document's present text and settings.
    switch: Cancellation,
    stage: Stage,
    /// The document has changed since the last round began.
    is_after_edit: bool,
    /// The facts that were last put into the queue for the present text.
    queued: Option<DeploymentFacts>,
    /// When the facts that the diagnostics rest on were last known to be right.
    pub holds_at: Option<Generation>,
}

/// One round of work at a time is enough, since another would only wait for the same queries.
#[derive(Default, PartialEq, Eq)]
enum Stage {
    #[default]
    Idle,
    Building,
    Queued,
}

impl Deployments {
    /// The document's text or settings have changed, or it has been closed.
    pub(super) fn cancel(&mut self) {
        std::mem::take(&mut self.switch).cancel();
        (self.queued, self.is_after_edit) = (None, true);
        // A cancelled build reports back, but a cancelled job in the queue does not.
        if self.stage == Stage::Queued {
            self.stage = Stage::Idle;
        }
    }
}

/// The work on a document's deployments, as they are at one generation, has come a step further.
pub(in crate::server) struct DeploymentStep {
    uri: Url,
    generation: Generation,
    switch: Cancellation,
    kind: StepKind,
}

enum StepKind {
    /// `None` if the work was cancelled.
    Built(Option<Result<DeploymentFacts, Panicked>>),
    /// The document's queue has taken the facts in.
    Applied { changes_findings: bool },
}

impl Session {
    /// Has a worker work out a document's facts. If one is at it, the next starts when that has finished.
    pub(super) fn build_deployments(&mut self, uri: &Url) {
        let Some(open) = self.documents.get(uri).filter(|open| open.deployments.stage == Stage::Idle) else { return };
        let (context, switch) = (self.context(uri, open), open.deployments.switch.clone());
        if !context.defers_deployments() {
            return;
        }
        let (events, generation) = (self.events.clone(), self.generation);
        let delay = open.deployments.is_after_edit.then_some(HEAD_START);
        self.pool.run_after(delay, Priority::Background, move || {
            let snapshot = context.snapshot.clone().in_background().cancelled_by(switch.clone());
            let build = || Cancelled::catch(|| context.deployment_facts(&Lookup::new(&context.project, &snapshot)));
            let built = catch_unwind(AssertUnwindSafe(build)).map(Result::ok).map_err(|_| Panicked).transpose();
            let step = DeploymentStep { uri: context.uri, generation, switch, kind: StepKind::Built(built) };
            _ = events.send(Event::Deployments(step));
        });
        if let Some(open) = self.documents.get_mut(uri) {
            (open.deployments.stage, open.deployments.is_after_edit) = (Stage::Building, false);
        }
    }

    pub(in crate::server) fn accept_deployment_step(&mut self, step: DeploymentStep) {
        let DeploymentStep { uri, generation, switch, kind } = step;
        let Some(open) = self.documents.get_mut(&uri) else { return };
        let is_known = |facts| open.deployments.queued.as_ref().is_some_and(|queued| queued.is_same_as(facts));
        let changes_findings = match kind {
            StepKind::Applied { .. } if switch.is_cancelled() => return,
            StepKind::Applied { changes_findings } => changes_findings,
            StepKind::Built(Some(Ok(ref facts))) if !switch.is_cancelled() && is_known(facts) => false,
            StepKind::Built(Some(facts)) if !switch.is_cancelled() => {
                return self.queue_facts(&uri, facts.ok(), generation);
            }
            StepKind::Built(_) => {
                open.deployments.stage = Stage::Idle;
                return self.build_deployments(&uri);
            }
        };
        open.deployments.stage = Stage::Idle;
        open.deployments.holds_at = Some(generation);
        if changes_findings {
            open.marks_hold_at = open.marks_hold_at.map(|at| at.min(generation.saturating_sub(1)));
            self.check_again(&uri);
        }
        if generation != self.generation {
            self.build_deployments(&uri);
        }
    }

    /// With no facts the document works them out itself, and so tells the user of the failure.
    fn queue_facts(&mut self, uri: &Url, facts: Option<DeploymentFacts>, generation: Generation) {
        if let Some(open) = self.documents.get_mut(uri) {
            open.deployments.stage = Stage::Queued;
            open.deployments.queued.clone_from(&facts);
        }
        let open = &self.documents[uri];
        let (events, switch, applied_uri) = (self.events.clone(), open.deployments.switch.clone(), uri.clone());
        let done = move |changes_findings: Result<bool, Panicked>| {
            let kind = StepKind::Applied { changes_findings: changes_findings.unwrap_or(true) };
            _ = events.send(Event::Deployments(DeploymentStep { uri: applied_uri, generation, switch, kind }));
        };
        open.queue.push_deployment_facts(self.context(uri, open), open.deployments.switch.clone(), facts, done);
        open.queue.start(&self.pool, Priority::Background);
    }
}
