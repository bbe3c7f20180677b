//! The tasks that talk to the client unasked: diagnostics, indexing with progress, and noticing changed files.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::task::spawn_blocking;
use tower_lsp::Client;
use tower_lsp::lsp_types::notification::Progress;
use tower_lsp::lsp_types::request::WorkDoneProgressCreate;
use tower_lsp::lsp_types::*;

use super::diagnostics;
use super::session::Session;
use crate::config::ConfigError;
use crate::walk;
use crate::workspace::lock;

/// How often the files that results depend on are looked at, for editors that do not watch them.
const POLL: Duration = Duration::from_secs(1);

/// How long a client gets to agree to show progress.
const PROGRESS_PATIENCE: Duration = Duration::from_millis(500);

type Shared = Arc<Mutex<Session>>;

pub(super) fn start(client: &Client, session: &Shared) {
    tokio::spawn(publish(client.clone(), session.clone()));
    tokio::spawn(index(client.clone(), session.clone()));
    tokio::spawn(poll(session.clone()));
}

/// Diagnostics are worked out here, at the moment of sending, so that none can overtake a newer one.
async fn publish(client: Client, shared: Shared) {
    let wake = lock(&shared).wake_publisher.clone();
    let mut shown_errors = Vec::new();
    loop {
        wake.notified().await;
        while let Some((uri, version, diagnostics)) = next_diagnostics(&shared) {
            client.publish_diagnostics(uri, diagnostics, version).await;
        }
        let (abilities, refresh, errors) = {
            let mut session = lock(&shared);
            let errors = std::mem::take(&mut session.pending.check_configs).then(|| session.config_errors());
            (session.abilities, std::mem::take(&mut session.pending.refresh), errors)
        };
        // The client's answers are of no interest, and it may be slow to give them.
        if refresh && abilities.pulls_diagnostics && abilities.refreshes_diagnostics {
            let client = client.clone();
            tokio::spawn(async move { client.workspace_diagnostic_refresh().await });
        }
        if refresh && abilities.refreshes_inlay_hints {
            let client = client.clone();
            tokio::spawn(async move { client.inlay_hint_refresh().await });
        }
        if let Some(errors) = errors {
            show_config_errors(&client, &shared, &shown_errors, &errors).await;
            shown_errors = errors;
        }
    }
}

fn next_diagnostics(shared: &Shared) -> Option<(Url, Option<i32>, Vec<Diagnostic>)> {
    let mut session = lock(shared);
    let uri = (!session.pending.publish.is_empty()).then(|| session.pending.publish.remove(0))?;
    let version = session.documents.get(&uri).map(|open| open.version);
    let diagnostics = diagnostics::of_document(&mut session, &uri);
    Some((uri, version, diagnostics))
}

async fn show_config_errors(client: &Client, shared: &Shared, shown: &[Arc<ConfigError>], errors: &[Arc<ConfigError>]) {
    for gone in shown.iter().filter(|old| errors.iter().all(|error| error.path != old.path)) {
        if let Ok(uri) = Url::from_file_path(&gone.path) {
            client.publish_diagnostics(uri, Vec::new(), None).await;
        }
    }
    for error in errors.iter().filter(|error| !shown.contains(error)) {
        let Ok(uri) = Url::from_file_path(&error.path) else { continue };
        let diagnostic = diagnostics::of_config(error, lock(shared).abilities.encoding);
        let line = diagnostic.range.start.line + 1;
        client.publish_diagnostics(uri, vec![diagnostic], None).await;
        // Editors make links of what looks like one in a message, so the user's text stays in the diagnostic.
        let message = format!("yamlens.toml has a mistake on line {line}, so yamlens is using its default settings.");
        client.show_message(MessageType::ERROR, message).await;
    }
}

/// Finds the definitions of custom resources. Edited ones are read again only when a document needs them.
async fn index(client: Client, shared: Shared) {
    let (wake, workspace) = {
        let session = lock(&shared);
        (session.wake_indexer.clone(), session.workspace.clone())
    };
    for round in 0.. {
        wake.notified().await;
        let (folders, files, shows_progress) = {
            let mut session = lock(&shared);
            let files = if session.needs_definitions() {
                std::mem::take(&mut session.pending.index_files)
            } else {
                Default::default()
            };
            (std::mem::take(&mut session.pending.index_folders), files, session.abilities.shows_progress)
        };
        if folders.is_empty() && files.is_empty() {
            continue;
        }
        let progress = Reporter::begin(&client, round, shows_progress && !folders.is_empty()).await;
        // Not the session's, which would go on polling every folder that is walked for a yamlens.toml.
        let configs = Arc::default();
        let found = move || {
            folders.iter().flat_map(|folder| walk::yaml_files(folder, &configs).flatten()).chain(files).collect()
        };
        let files: Vec<PathBuf> = spawn_blocking(found).await.unwrap_or_default();
        for (done, batch) in (0..).step_by(BATCH).zip(files.chunks(BATCH)) {
            let (workspace, batch) = (workspace.clone(), batch.to_vec());
            if spawn_blocking(move || batch.iter().filter(|file| workspace.index(file)).count())
                .await
                .is_ok_and(|changed| changed > 0)
            {
                lock(&shared).definitions_changed();
            }
            let percentage = Some((100 * done / files.len()) as u32);
            progress.send(WorkDoneProgress::Report(WorkDoneProgressReport { percentage, ..Default::default() })).await;
        }
        lock(&shared).drop_stray_definitions();
        progress.send(WorkDoneProgress::End(WorkDoneProgressEnd::default())).await;
    }
}

/// How many files are indexed between two reports.
const BATCH: usize = 200;

struct Reporter<'a> {
    client: &'a Client,
    token: Option<ProgressToken>,
}

impl<'a> Reporter<'a> {
    async fn begin(client: &'a Client, round: usize, wanted: bool) -> Self {
        let mut reporter = Self { client, token: None };
        if wanted {
            let token = ProgressToken::String(format!("yamlens-index-{round}"));
            let (client, params) = (client.clone(), WorkDoneProgressCreateParams { token: token.clone() });
            // tower-lsp panics on the answer to a request that nobody waits for, so a task of its own does.
            let agreed = tokio::spawn(async move { client.send_request::<WorkDoneProgressCreate>(params).await });
            reporter.token =
                matches!(tokio::time::timeout(PROGRESS_PATIENCE, agreed).await, Ok(Ok(Ok(())))).then_some(token);
        }
        let title = "Looking for custom resource definitions".into();
        reporter
            .send(WorkDoneProgress::Begin(WorkDoneProgressBegin { title, percentage: Some(0), ..Default::default() }))
            .await;
        reporter
    }

    async fn send(&self, progress: WorkDoneProgress) {
        if let Some(token) = self.token.clone() {
            self.client
                .send_notification::<Progress>(ProgressParams { token, value: ProgressParamsValue::WorkDone(progress) })
                .await;
        }
    }
}

async fn poll(shared: Shared) {
    let stamps = lock(&shared).workspace.stamps.clone();
    loop {
        tokio::time::sleep(POLL).await;
        let stamps = stamps.clone();
        for path in spawn_blocking(move || stamps.take_changed()).await.unwrap_or_default() {
            lock(&shared).disk_changed(&path);
        }
    }
}
