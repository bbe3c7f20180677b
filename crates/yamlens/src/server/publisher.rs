//! The one task that pushes diagnostics, so that none can overtake a newer one.

use std::sync::Arc;

use tokio::sync::mpsc::UnboundedReceiver;
use tokio::sync::oneshot;
use tower_lsp::Client;
use tower_lsp::lsp_types::{MessageType, Url};

use super::diagnostics;
use super::positions::Encoding;
use super::session::{Event, Shared};
use crate::config::ConfigError;
use crate::locks::lock;

pub(super) async fn run(client: Client, shared: Shared, mut events: UnboundedReceiver<Event>) {
    let mut shown_errors = Vec::new();
    while let Some(event) = events.recv().await {
        let push = match event {
            Event::Checked(checked) => lock(&shared).accept_check(checked),
            Event::Validated(validated) => lock(&shared).accept_validation(validated),
            Event::Deployments(step) => {
                lock(&shared).accept_deployment_step(step);
                None
            }
            Event::Flush(done) => {
                let session = lock(&shared);
                if session.closed.has_untold_files() {
                    _ = session.events.send(Event::Flush(done));
                } else {
                    _ = done.send(());
                }
                None
            }
            Event::Unsent => None,
        };
        if let Some(push) = push {
            client.publish_diagnostics(push.uri, push.diagnostics, push.version).await;
        }
        let (abilities, closed, refresh, errors) = {
            let mut session = lock(&shared);
            let errors = std::mem::take(&mut session.unsent.config_errors).then(|| session.config_errors());
            let closed = [session.take_closed(), session.take_untold_files()].concat();
            let closed: Vec<_> = closed.into_iter().map(|uri| (session.closed.diagnostics_of(&uri), uri)).collect();
            (session.abilities, closed, std::mem::take(&mut session.unsent.refresh), errors)
        };
        for (diagnostics, uri) in closed {
            client.publish_diagnostics(uri, diagnostics, None).await;
        }
        // The client's answers are of no interest, and it may be slow to give them.
        if refresh && abilities.pulls_diagnostics && abilities.refreshes_diagnostics {
            let client = client.clone();
            tokio::spawn(async move { client.workspace_diagnostic_refresh().await });
        }
        if refresh && abilities.refreshes_inlay_hints {
            let client = client.clone();
            tokio::spawn(async move { client.inlay_hint_refresh().await });
        }
        if refresh && abilities.shows_previews && abilities.refreshes_code_lenses {
            let client = client.clone();
            tokio::spawn(async move { client.code_lens_refresh().await });
        }
        if let Some(errors) = errors {
            show_config_errors(&client, abilities.encoding, &shown_errors, &errors).await;
            shown_errors = errors;
        }
    }
}

/// Waits until the diagnostics that are known have been pushed.
pub(super) async fn flushed(shared: &Shared) {
    let (sender, done) = oneshot::channel();
    _ = lock(shared).events.send(Event::Flush(sender));
    _ = done.await;
}

async fn show_config_errors(
    client: &Client,
    encoding: Encoding,
    shown: &[Arc<ConfigError>],
    errors: &[Arc<ConfigError>],
) {
    for gone in shown.iter().filter(|old| errors.iter().all(|error| error.path != old.path)) {
        if let Ok(uri) = Url::from_file_path(&gone.path) {
            client.publish_diagnostics(uri, Vec::new(), None).await;
        }
    }
    for error in errors.iter().filter(|error| !shown.contains(error)) {
        let Ok(uri) = Url::from_file_path(&error.path) else { continue };
        let diagnostic = diagnostics::of_config(error, encoding);
        client.publish_diagnostics(uri, vec![diagnostic], None).await;
        // Editors make links of what looks like one in a message, so the user's text stays in the diagnostic.
        let open_files = match error.is_of_baseline() {
            false => "Open files are checked with the default settings.",
            true => "Open files are showing all findings.",
        };
        let message = format!(
            "{}. Until that is mended, yamlens has paused automatic fixes and the checking of closed files there. \
             {open_files}",
            error.summary()
        );
        client.show_message(MessageType::ERROR, message).await;
    }
}
