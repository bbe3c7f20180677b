//! Offers to fetch what a document lacks. The editor runs `yamlens fetch`, and the server only notices the copies.

use std::path::PathBuf;

use serde_json::json;
use tokio::task::spawn_blocking;
use tower_lsp::lsp_types::*;
use yamlens_analysis::printable;
use yamlens_deploy::wanted_charts;
use yamlens_workspace::{Cancellation, FileId, Lookup, RemoteChart};

use super::session::{CancelOnDrop, Shared};
use crate::locks::lock;

/// The client's own command, which it lists under `experimental.commands`. Its argument is the folder to run in.
pub(super) const COMMAND: &str = "yamlens.fetch";

/// The charts that a document's deployments lack, and that can be fetched: each by its name and version.
///
/// This may have to wait for the deployments, so it does not run on the document's worker.
pub(super) async fn missing_charts(shared: &Shared, uri: &Url) -> Vec<String> {
    let (project, path) = {
        let session = lock(shared);
        (session.project.clone(), session.documents.get(uri).and_then(|open| open.path.clone()))
    };
    let Some(path) = path else { return Vec::new() };
    let cancellation = CancelOnDrop(Cancellation::default());
    let snapshot = project.snapshot().cancelled_by(cancellation.0.clone());
    let wanted = spawn_blocking(move || wanted_charts(&[FileId::new(&path)], &Lookup::new(&project, &snapshot)));
    let mut wanted = wanted.await.unwrap_or_default();
    wanted.retain(|wanted| !wanted.is_at_hand() && !matches!(wanted.chart, RemoteChart::Git { .. }));
    let mut names: Vec<String> = wanted.iter().map(|wanted| printable(&wanted.chart.to_string()).into()).collect();
    names.dedup();
    names
}

/// The folder to fetch for: the top of the document's workspace.
pub(super) fn folder(shared: &Shared, uri: &Url) -> Option<PathBuf> {
    let session = lock(shared);
    let folder = session.documents.get(uri)?.path.as_deref()?.parent()?;
    let workspaces = &session.files.disk.workspaces;
    Some(workspaces.top_of(folder).filter(|top| workspaces.is_searchable(top)).unwrap_or_else(|| folder.into()))
}

pub(super) async fn action(shared: &Shared, params: &CodeActionParams) -> Option<CodeActionOrCommand> {
    let (uri, context) = (&params.text_document.uri, &params.context);
    let wants_fixes = context.only.as_ref().is_none_or(|only| only.contains(&CodeActionKind::QUICKFIX));
    if !lock(shared).abilities.runs_fetch || !wants_fixes {
        return None;
    }
    let not_fetched = Some(NumberOrString::String("schema-not-fetched".into()));
    let lacks_schema = context.diagnostics.iter().any(|diagnostic| diagnostic.code == not_fetched);
    // Editors ask at every move of the cursor, to decide on a light bulb. That is no time to wait for deployments.
    let is_idle = context.trigger_kind == Some(CodeActionTriggerKind::AUTOMATIC);
    if !lacks_schema && (is_idle || missing_charts(shared, uri).await.is_empty()) {
        return None;
    }
    let title = String::from("Fetch the charts and schemas that are not at hand");
    let command = Command::new(title.clone(), COMMAND.into(), Some(vec![json!(folder(shared, uri)?.to_str()?)]));
    Some(
        CodeAction { title, kind: Some(CodeActionKind::QUICKFIX), command: Some(command), ..Default::default() }.into(),
    )
}
