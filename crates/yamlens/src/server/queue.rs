//! A document's edits and requests, which one worker at a time runs in the order of their arrival.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use ropey::Rope;
use yamlens_analysis::{DeploymentFacts, Document, Mode, Proof, Span};
use yamlens_workspace::{Cancellation, Cancelled, Lookup};

use super::pool::{Pool, Priority};
use super::view::{Context, View};
use crate::config::FileSettings;
use crate::locks::lock;

/// The work ended in a panic, which is a bug in yamlens.
pub(super) struct Panicked;

#[derive(Default)]
pub(super) struct Queue(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    jobs: VecDeque<Job>,
    /// A worker has it while it runs the jobs. There is none before the first piece of work, nor after a panic.
    parsed: Option<Parsed>,
    is_running: bool,
    /// The priority at which the pool has been asked for a worker that has not come yet.
    awaited: Option<Priority>,
}

struct Parsed {
    document: Document,
    settings: Arc<FileSettings>,
    /// The latest that are known, moved with the edits since. `None` if they are not deferred, or not yet known.
    deployment_facts: Option<DeploymentFacts>,
}

type Work = Box<dyn FnOnce(&mut Option<Parsed>) + Send>;

enum Job {
    Edit(Span, String),
    Work(Cancellation, Work),
}

impl Queue {
    /// It is applied when work next needs the document.
    pub(super) fn push_edit(&self, span: Span, text: String) {
        lock(&self.0).push(Job::Edit(span, text));
    }

    /// `done` gets the result on the worker's thread, unless the work is cancelled first. Work with a context is to
    /// be pushed after all the edits that led to the context's text, and before any later one.
    pub(super) fn push_work<T>(
        &self,
        context: Context,
        cancellation: Cancellation,
        work: impl FnOnce(&mut View<'_>) -> T + Send + 'static,
        done: impl FnOnce(Result<T, Panicked>) + Send + 'static,
    ) {
        let work = |parsed: &mut Parsed, context: &Context| {
            parsed.use_deployment_facts(context);
            work(&mut View { document: &mut parsed.document, context })
        };
        self.push_job(context, cancellation, work, done);
    }

    /// Has later work use these facts, which are those of the context's text. `done` is told whether that changes the
    /// findings.
    pub(super) fn push_deployment_facts(
        &self,
        context: Context,
        cancellation: Cancellation,
        facts: Option<DeploymentFacts>,
        done: impl FnOnce(Result<bool, Panicked>) + Send + 'static,
    ) {
        self.push_job(context, cancellation, |parsed, _| parsed.replace_deployment_facts(facts), done);
    }

    fn push_job<T>(
        &self,
        mut context: Context,
        cancellation: Cancellation,
        work: impl FnOnce(&mut Parsed, &Context) -> T + Send + 'static,
        done: impl FnOnce(Result<T, Panicked>) + Send + 'static,
    ) {
        context.snapshot = context.snapshot.cancelled_by(cancellation.clone());
        let contained = move |parsed: &mut Option<Parsed>| {
            let started = Instant::now();
            let outcome =
                catch_unwind(AssertUnwindSafe(|| Cancelled::catch(|| work(prepared(parsed, &context), &context))));
            if let Some(parsed) = parsed {
                parsed.document.set_snapshot(None);
            }
            let (uri, took) = (&context.uri, started.elapsed());
            match outcome {
                Ok(Ok(result)) => {
                    tracing::debug!(%uri, ?took, "work is done");
                    done(Ok(result));
                }
                Ok(Err(Cancelled)) => tracing::debug!(%uri, ?took, "work is cancelled"),
                Err(_) => {
                    tracing::error!(%uri, "work failed, which is a bug in yamlens");
                    *parsed = None;
                    done(Err(Panicked));
                }
            }
        };
        lock(&self.0).push(Job::Work(cancellation, Box::new(contained)));
    }

    /// Has a worker run the jobs, unless one is at it or on its way.
    pub(super) fn start(&self, pool: &Pool, priority: Priority) {
        let mut state = lock(&self.0);
        if !state.is_running && state.awaited < Some(priority) {
            state.awaited = Some(priority);
            let state = self.0.clone();
            pool.run(priority, move || run_jobs(&state));
        }
    }

    /// Runs the jobs that are left, and frees the document on a worker, since a huge one takes a while.
    pub(super) fn finish(self, pool: &Pool) {
        pool.run(Priority::Foreground, move || run_jobs(&self.0));
    }
}

impl Parsed {
    /// The first facts are waited for, since without them a patch would be taken for a whole object.
    fn use_deployment_facts(&mut self, context: &Context) {
        if context.defers_deployments() {
            let snapshot = context.snapshot.clone().in_background();
            let first = || context.deployment_facts(&Lookup::new(&context.project, &snapshot));
            self.document.set_deployment_facts(self.deployment_facts.get_or_insert_with(first));
        }
    }

    /// Returns whether the findings change. If it is cancelled, the earlier facts stay.
    fn replace_deployment_facts(&mut self, facts: Option<DeploymentFacts>) -> bool {
        let mut findings_with = |facts| {
            self.document.set_deployment_facts(facts);
            self.document.findings_with(Proof::None, |_| true)
        };
        let changes_findings = match (&self.deployment_facts, &facts) {
            (Some(old), Some(new)) if old.is_same_as(new) => false,
            (Some(old), Some(new)) if old.has_usage_of(new) => findings_with(old) != findings_with(new),
            _ => true,
        };
        self.deployment_facts = facts;
        changes_findings
    }
}

impl State {
    fn push(&mut self, job: Job) {
        // Otherwise a busy document would collect a snapshot for each keystroke.
        while matches!(self.jobs.back(), Some(Job::Work(cancellation, _)) if cancellation.is_cancelled()) {
            self.jobs.pop_back();
        }
        self.jobs.push_back(job);
    }
}

fn run_jobs(shared: &Mutex<State>) {
    let mut state = lock(shared);
    state.awaited = None;
    if state.is_running {
        return;
    }
    state.is_running = true;
    let mut parsed = state.parsed.take();
    while let Some(job) = state.jobs.pop_front() {
        drop(state);
        match job {
            Job::Edit(span, text) => edit(&mut parsed, span, &text),
            Job::Work(cancellation, _) if cancellation.is_cancelled() => {}
            Job::Work(_, work) => work(&mut parsed),
        }
        state = lock(shared);
    }
    state.parsed = parsed;
    state.is_running = false;
}

/// Without a document there is nothing to edit: the next piece of work parses the text that it brings along.
fn edit(parsed: &mut Option<Parsed>, span: Span, text: &str) {
    let Some(Parsed { document, deployment_facts, .. }) = parsed else { return };
    let apply = || {
        let (replaced, length) = differing_part(document.rope(), &span, text);
        document.edit(span, text);
        if let Some(facts) = deployment_facts {
            facts.note_edit(replaced, length);
        }
    };
    if catch_unwind(AssertUnwindSafe(apply)).is_err() {
        *parsed = None;
    }
}

/// The part of a span that an edit really changes, and the length of its new text. Some clients always send all the text.
fn differing_part(rope: &Rope, span: &Span, text: &str) -> (Span, usize) {
    let old = rope.byte_slice(span.clone());
    let is_same = |(old, new): &(u8, u8)| old == new;
    let before = old.bytes().zip(text.bytes()).take_while(is_same).count();
    let backwards = old.bytes_at(span.len()).reversed().zip(text.bytes().rev());
    let after = backwards.take(span.len().min(text.len()) - before).take_while(is_same).count();
    (span.start + before..span.end - after, text.len() - before - after)
}

/// The document with the context's text, settings and snapshot.
fn prepared<'a>(parsed: &'a mut Option<Parsed>, context: &Context) -> &'a mut Parsed {
    let parsed = parsed.get_or_insert_with(|| {
        let (text, settings) = (context.text.to_string(), context.settings.clone());
        let document = settings.open(&text, context.path.clone(), context.project.clone(), Mode::Editor);
        Parsed { document, settings, deployment_facts: None }
    });
    if !Arc::ptr_eq(&parsed.settings, &context.settings) {
        parsed.settings = context.settings.clone();
        parsed.settings.apply_to(&mut parsed.document);
        parsed.deployment_facts = None;
    }
    parsed.document.set_snapshot(Some(context.snapshot.clone()));
    parsed
}
