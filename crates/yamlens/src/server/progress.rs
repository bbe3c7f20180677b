//! Shows the progress of long work in the editor.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use tower_lsp::Client;
use tower_lsp::lsp_types::request::WorkDoneProgressCreate;
use tower_lsp::lsp_types::*;

/// How long a client gets to agree to show progress.
const PATIENCE: Duration = Duration::from_millis(500);

/// The default shows nothing.
#[derive(Default)]
pub(super) struct Progress {
    shown: Option<(Client, ProgressToken)>,
    percentage: u32,
}

impl Progress {
    /// For a client that has said that it shows progress.
    pub(super) async fn begin(client: &Client, title: &str) -> Self {
        static BEGUN: AtomicU64 = AtomicU64::new(0);
        let token = ProgressToken::String(format!("yamlens-{}", BEGUN.fetch_add(1, Ordering::Relaxed)));
        let (asker, params) = (client.clone(), WorkDoneProgressCreateParams { token: token.clone() });
        // tower-lsp panics on the answer to a request that nobody waits for, so a task of its own does.
        let answer = tokio::spawn(async move { asker.send_request::<WorkDoneProgressCreate>(params).await });
        let has_agreed = matches!(tokio::time::timeout(PATIENCE, answer).await, Ok(Ok(Ok(()))));
        let progress = Self { shown: has_agreed.then(|| (client.clone(), token)), percentage: 0 };
        let begin = WorkDoneProgressBegin { title: title.into(), percentage: Some(0), ..Default::default() };
        progress.send(WorkDoneProgress::Begin(begin)).await;
        progress
    }

    /// The bar never goes back, even if the total grows.
    pub(super) async fn report(&mut self, done: usize, total: usize) {
        let percentage = (100 * done / total.max(1)) as u32;
        if percentage > self.percentage {
            self.percentage = percentage;
            let message = Some(format!("{done} of {total} files"));
            let report = WorkDoneProgressReport { percentage: Some(percentage), message, cancellable: None };
            self.send(WorkDoneProgress::Report(report)).await;
        }
    }

    pub(super) async fn end(self) {
        self.send(WorkDoneProgress::End(WorkDoneProgressEnd::default())).await;
    }

    async fn send(&self, progress: WorkDoneProgress) {
        if let Some((client, token)) = &self.shown {
            let params = ProgressParams { token: token.clone(), value: ProgressParamsValue::WorkDone(progress) };
            client.send_notification::<notification::Progress>(params).await;
        }
    }
}
