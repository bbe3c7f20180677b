//! The task that keeps the diagnostics of closed files up to date. It takes one file at a time.

use std::time::{Duration, Instant};

use tokio::sync::Notify;
use tokio::task::spawn_blocking;
use tokio::time::{sleep, timeout};
use tower_lsp::Client;

use super::Workspace;
use super::results::Results;
use crate::locks::lock;
use crate::server::progress::Progress;
use crate::server::publisher;
use crate::server::session::Shared;

/// The edited document goes first, and a burst of changes is looked at once.
const HEAD_START: Duration = Duration::from_millis(30);

/// After this long without a change, what the last changes have not needed is freed.
const PAUSE_IN_TYPING: Duration = Duration::from_secs(3);

/// A later round shows no progress if it ends sooner.
const PATIENCE: Duration = Duration::from_millis(500);

pub(in crate::server) async fn run(client: Client, shared: Shared) {
    let wake = lock(&shared).closed.wake_checker.clone();
    let mut results = Results::default();
    let mut is_first = true;
    loop {
        if timeout(PAUSE_IN_TYPING, wake.notified()).await.is_err() {
            let project = lock(&shared).project.clone();
            spawn_blocking(move || project.trim());
            wake.notified().await;
        }
        sleep(HEAD_START).await;
        let patience = if std::mem::take(&mut is_first) { Duration::ZERO } else { PATIENCE };
        results = check_stale_files(&client, &shared, results, patience).await;
    }
}

/// One round. It goes in short steps, so that a change on the way is followed at once.
async fn check_stale_files(client: &Client, shared: &Shared, mut results: Results, patience: Duration) -> Results {
    let wake = lock(shared).closed.wake_checker.clone();
    let (started, mut done) = (Instant::now(), 0);
    let mut progress = None;
    loop {
        let workspace = indexed_workspace(shared, &wake).await;
        let (epoch, shows_progress) = (workspace.epoch, workspace.abilities.shows_progress);
        let step;
        (step, results) = spawn_blocking(move || (results.step(workspace), results)).await.unwrap_or_default();
        done += step.files.len();
        {
            let mut session = lock(shared);
            step.files.into_iter().for_each(|(path, diagnostics)| session.accept_closed_file(path, diagnostics));
            step.config_errors.into_iter().for_each(|errors| session.accept_config_errors(errors));
        }
        if progress.is_none() && shows_progress && done + step.left > 0 && started.elapsed() >= patience {
            progress = Some(Progress::begin(client, "Checking the workspace").await);
        }
        if let Some(progress) = &mut progress {
            progress.report(done, done + step.left).await;
        }
        if step.is_last {
            lock(shared).finish_closed_files(epoch);
            break;
        }
    }
    if let Some(progress) = progress {
        // A client may take the end of the progress to mean that it has all the diagnostics.
        publisher::flushed(shared).await;
        progress.end().await;
    }
    tracing::debug!(files = done, took = ?started.elapsed(), "closed files are checked");
    results
}

async fn indexed_workspace(shared: &Shared, wake: &Notify) -> Workspace {
    loop {
        if let Some(workspace) = lock(shared).indexed_workspace() {
            return workspace;
        }
        wake.notified().await;
    }
}
