//! `workspace/diagnostic`: the diagnostics of the workspace, for a client that pulls them.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::Duration;

use tokio::time::{Instant, timeout_at};
use tower_lsp::lsp_types::*;

use super::caught_up;
use crate::locks::lock;
use crate::server::diagnostics;
use crate::server::session::{Session, Shared};

/// A request that has no news is answered after this long.
const LONGEST_HOLD: Duration = Duration::from_secs(120);

/// The result id of a closed file without diagnostics.
const CLEAN: &str = "clean";

type Item = WorkspaceDocumentDiagnosticReport;

/// A client that is ready for partial results expects a long request, and asks again after each answer. So its request
/// is held until there is news, and an idle editor asks for nothing.
pub(in crate::server) async fn answer(shared: &Shared, params: &WorkspaceDiagnosticParams) -> Vec<Item> {
    let mut checked = lock(shared).closed.checked.subscribe();
    let is_first = !std::mem::replace(&mut lock(shared).closed.is_pulled, true);
    let may_wait = params.partial_result_params.partial_result_token.is_some() && !is_first;
    let deadline = Instant::now() + LONGEST_HOLD;
    loop {
        caught_up(shared).await;
        checked.mark_unchanged();
        let items = items(shared, &params.previous_result_ids).await;
        let has_news = items.iter().any(|item| matches!(item, Item::Full(_)));
        if has_news || !may_wait || timeout_at(deadline, checked.changed()).await.is_err() {
            return items;
        }
    }
}

async fn items(shared: &Shared, previous: &[PreviousResultId]) -> Vec<Item> {
    let open: Vec<Url> = lock(shared).documents.keys().cloned().collect();
    for uri in &open {
        Session::validated(shared, uri).await;
    }
    // Clients spell a file's URI in different ways.
    let mut known: HashMap<PathBuf, &PreviousResultId> =
        previous.iter().filter_map(|previous| Some((previous.uri.to_file_path().ok()?, previous))).collect();
    let (mut items, mut changed_documents) = (Vec::new(), Vec::new());
    {
        let session = lock(shared);
        for (uri, open) in &session.documents {
            let Some(path) = &open.path else { continue };
            let (id, version) = (open.revision.to_string(), Some(open.version.into()));
            if known.remove(path).is_some_and(|previous| previous.value == id) {
                items.push(unchanged(uri.clone(), version, id));
            } else if session.closed.files.contains(path) {
                changed_documents.push((uri.clone(), version, id));
            }
        }
        for (path, report) in &session.closed.reports {
            let (previous, id) = (known.remove(path), format!("closed-{}", report.id));
            let uri = previous.map(|previous| previous.uri.clone()).or_else(|| Url::from_file_path(path).ok());
            items.extend(uri.map(|uri| match previous.is_some_and(|previous| previous.value == id) {
                true => unchanged(uri, None, id),
                false => full(uri, None, id, report.diagnostics.clone()),
            }));
        }
    }
    let cleared = known.into_values().filter(|previous| previous.value != CLEAN);
    items.extend(cleared.map(|previous| full(previous.uri.clone(), None, CLEAN.into(), Vec::new())));
    for (uri, version, id) in changed_documents {
        let found = Session::ask(shared, &uri, diagnostics::of_document).await;
        let found = found.unwrap_or_else(|_| Some(diagnostics::of_panic()));
        items.extend(found.map(|diagnostics| full(uri, version, id, diagnostics)));
    }
    items
}

fn full(uri: Url, version: Option<i64>, id: String, items: Vec<Diagnostic>) -> Item {
    let full_document_diagnostic_report = FullDocumentDiagnosticReport { result_id: Some(id), items };
    WorkspaceFullDocumentDiagnosticReport { uri, version, full_document_diagnostic_report }.into()
}

fn unchanged(uri: Url, version: Option<i64>, result_id: String) -> Item {
    let unchanged_document_diagnostic_report = UnchangedDocumentDiagnosticReport { result_id };
    WorkspaceUnchangedDocumentDiagnosticReport { uri, version, unchanged_document_diagnostic_report }.into()
}
