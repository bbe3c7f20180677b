//! A document's edits and requests, which one worker at a time runs in the order of their arrival.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use yamlens_analysis::{Document, Mode, Span};
use yamlens_workspace::{Cancellation, Cancelled};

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
        mut context: Context,
        cancellation: Cancellation,
        work: impl FnOnce(&mut View<'_>) -> T + Send + 'static,
        done: impl FnOnce(Result<T, Panicked>) + Send + 'static,
    ) {
        context.snapshot = context.snapshot.cancelled_by(cancellation.clone());
        let contained = move |parsed: &mut Option<Parsed>| {
            let started = Instant::now();
            let outcome = catch_unwind(AssertUnwindSafe(|| Cancelled::catch(|| run(parsed, &context, work))));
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
    if let Some(Parsed { document, .. }) = parsed
        && catch_unwind(AssertUnwindSafe(|| document.edit(span, text))).is_err()
    {
        *parsed = None;
    }
}

fn run<T>(parsed: &mut Option<Parsed>, context: &Context, work: impl FnOnce(&mut View<'_>) -> T) -> T {
    let Parsed { document, settings } = parsed.get_or_insert_with(|| {
        let (text, settings) = (context.text.to_string(), context.settings.clone());
        let document = settings.open(&text, context.path.clone(), context.project.clone(), Mode::Editor);
        Parsed { document, settings }
    });
    if !Arc::ptr_eq(settings, &context.settings) {
        *settings = context.settings.clone();
        settings.apply_to(document);
    }
    document.set_snapshot(Some(context.snapshot.clone()));
    work(&mut View { document, context })
}
