//! The protocol's methods.
//!
//! tower-lsp interleaves handlers at every `.await`, so each one is done with the session before its first.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use serde::Deserialize;
use serde_json::Value as Json;
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};
use tokio::task::JoinHandle;
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::*;
use tower_lsp::{Client, LanguageServer};
use yamlens_analysis::Rule;

use super::capabilities::{self, Abilities};
use super::folders::Folders;
use super::formatting::{self, ShownReasons};
use super::preferences::Preferences;
use super::previews::{self, Previews};
use super::session::{Session, Shared};
use super::transport::Ending;
use super::view::View;
use super::watcher::Watcher;
use super::{actions, diagnostics, edits, indexer, inspection, parent, publisher, status, workspace};
use super::{completion, fetch_offer, navigation, ranges, rename, symbols};
use crate::locks::lock;

/// How many changes on disk are taken in at once, as after a switch of branches.
const MAX_CHANGES_AT_ONCE: usize = 256;

/// How long a client gets to answer with its settings before the workspace is checked without them.
const SETTINGS_PATIENCE: Duration = Duration::from_secs(2);

#[derive(Clone)]
pub(super) struct Backend {
    client: Client,
    session: Shared,
    ending: Arc<Ending>,
    previews: Arc<Mutex<Previews>>,
    shown_reasons: Arc<Mutex<ShownReasons>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct StatusParams {
    text_document: TextDocumentIdentifier,
    position: Option<Position>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct DocumentParams {
    text_document: TextDocumentIdentifier,
}

#[derive(Deserialize)]
pub(super) struct RuleParams {
    name: String,
}

impl Backend {
    pub(super) fn start(client: Client, ending: Arc<Ending>) -> Self {
        let (change_sender, changes) = unbounded_channel();
        let (event_sender, events) = unbounded_channel();
        let session = Arc::new(Mutex::new(Session::new(Watcher::start(change_sender), event_sender)));
        tokio::spawn(publisher::run(client.clone(), session.clone(), events));
        tokio::spawn(follow_disk(session.clone(), changes));
        Self { client, session, ending, previews: Arc::default(), shown_reasons: Arc::default() }
    }

    fn session(&self) -> MutexGuard<'_, Session> {
        lock(&self.session)
    }

    /// Has a worker answer, with the document as it is now. `None` if it is not open.
    async fn ask<T: Send + 'static>(
        &self,
        document: &TextDocumentIdentifier,
        answer: impl FnOnce(&mut View<'_>) -> T + Send + 'static,
    ) -> Result<Option<T>> {
        Session::ask(&self.session, &document.uri, answer).await
    }

    /// The editor's settings for a document. The defaults, if it is not open.
    fn preferences(&self, document: &TextDocumentIdentifier) -> Arc<Preferences> {
        self.session().documents.get(&document.uri).map(|open| open.preferences.clone()).unwrap_or_default()
    }

    fn configure(&self, settings: &Json) {
        for complaint in self.session().configure(settings) {
            let (client, message) = (self.client.clone(), format!("yamlens: the setting {complaint}"));
            tokio::spawn(async move { client.show_message(MessageType::WARNING, message).await });
        }
    }

    /// Asks the editor for its settings, if it answers that question.
    fn pull_settings(&self) -> JoinHandle<()> {
        let (backend, session) = (self.clone(), self.session());
        let (answers, pushed_before) = (session.abilities.answers_configuration, session.settings_pushed);
        tokio::spawn(async move {
            if !answers {
                return;
            }
            let section = ConfigurationItem { scope_uri: None, section: Some("yamlens".into()) };
            let answer = backend.client.configuration(vec![section]).await.unwrap_or_default();
            // Settings that were pushed meanwhile may be newer.
            if backend.session().settings_pushed == pushed_before {
                answer.iter().for_each(|settings| backend.configure(settings));
            }
        })
    }

    /// `yamlens/status`: who the document at a position is taken to be for.
    pub(super) async fn status(&self, StatusParams { text_document, position }: StatusParams) -> Result<Option<Json>> {
        let (config_file, broken) = {
            let session = self.session();
            let path = session.documents.get(&text_document.uri).and_then(|open| open.path.as_deref());
            let found = path.and_then(|path| session.configs.above(path));
            let file = found.map(|found| found.map_or_else(|error| error.path.clone(), |config| config.path.clone()));
            (file, path.and_then(|path| session.configs.error_above(path)))
        };
        let position = position.unwrap_or_default();
        let status =
            self.ask(&text_document, move |view| status::at(view, position, config_file.as_deref(), broken.as_deref()));
        Ok(status.await?.flatten())
    }

    /// `yamlens/missingCharts`: what `yamlens fetch` would get for a document, and the folder to run it in.
    pub(super) async fn missing_charts(
        &self,
        DocumentParams { text_document }: DocumentParams,
    ) -> Result<Option<Json>> {
        let Some(folder) = fetch_offer::folder(&self.session, &text_document.uri) else { return Ok(None) };
        let charts = fetch_offer::missing_charts(&self.session, &text_document.uri).await;
        Ok(Some(serde_json::json!({ "charts": charts, "folder": folder.to_string_lossy() })))
    }

    /// `yamlens/deployments`: those that a document can be shown rendered by, each with the URI of its preview.
    pub(super) async fn deployments(&self, DocumentParams { text_document }: DocumentParams) -> Result<Vec<Json>> {
        previews::choices(&self.session, &text_document.uri).await.ok_or_else(Error::internal_error)
    }

    /// `yamlens/rule`: a rule's manual.
    pub(super) async fn rule(&self, params: RuleParams) -> Result<Option<String>> {
        Ok(Rule::named(&params.name).map(Rule::manual))
    }

    /// `yamlens/panic`: fails at the worst moment, so that tests can see the server carry on. Given a document, it
    /// fails on that document's worker.
    #[cfg(debug_assertions)]
    pub(super) async fn panic(&self, params: Json) -> Result<Option<()>> {
        if let Ok(DocumentParams { text_document }) = serde_json::from_value(params) {
            return self.ask(&text_document, |_| panic!("as requested")).await;
        }
        let _session = self.session();
        panic!("as requested");
    }

    /// `yamlens/hold`: occupies a document's worker until it is cancelled, so that tests can order events without
    /// timing them. It logs a message to the client when it has begun.
    #[cfg(debug_assertions)]
    pub(super) async fn hold(&self, DocumentParams { text_document }: DocumentParams) -> Result<Option<()>> {
        let client = self.client.clone();
        let hold = move |view: &mut View<'_>| {
            tokio::spawn(async move { client.log_message(MessageType::LOG, "holding").await });
            loop {
                yamlens_workspace::Lookup::new(&view.context.project, &view.context.snapshot).stop_if_cancelled();
                std::thread::sleep(Duration::from_millis(1));
            }
        };
        self.ask(&text_document, hold).await
    }
}

async fn follow_disk(session: Shared, mut changes: UnboundedReceiver<PathBuf>) {
    let mut paths = Vec::new();
    while changes.recv_many(&mut paths, MAX_CHANGES_AT_ONCE).await > 0 {
        lock(&session).disk_changed(paths.drain(..));
    }
}

#[tower_lsp::async_trait]
impl LanguageServer for Backend {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        if let Some(process_id) = params.process_id {
            parent::exit_with(process_id);
        }
        let abilities = Abilities::of(&params.capabilities);
        self.session().abilities = abilities;
        let folders = params.workspace_folders.unwrap_or_default().into_iter().map(|folder| folder.uri);
        let mut folders: Vec<_> = folders.chain(params.root_uri).filter_map(|uri| uri.to_file_path().ok()).collect();
        folders.sort();
        folders.dedup();
        folders.into_iter().for_each(|folder| self.session().add_folder(folder));
        self.configure(&params.initialization_options.unwrap_or_default());
        let server_info = ServerInfo { name: "yamlens".into(), version: Some(env!("CARGO_PKG_VERSION").into()) };
        Ok(InitializeResult { capabilities: abilities.offer(), server_info: Some(server_info) })
    }

    async fn initialized(&self, _: InitializedParams) {
        let (settings, backend) = (self.pull_settings(), self.clone());
        tokio::spawn(async move {
            // The settings may say that closed files are not to be checked.
            _ = tokio::time::timeout(SETTINGS_PATIENCE, settings).await;
            workspace::checker::run(backend.client, backend.session).await;
        });
        tokio::spawn(indexer::run(self.client.clone(), self.session.clone()));
        if self.session().abilities.watches_files {
            let client = self.client.clone();
            tokio::spawn(async move { client.register_capability(vec![capabilities::file_watchers()]).await });
        }
    }

    async fn shutdown(&self) -> Result<()> {
        Ok(())
    }

    async fn did_open(&self, DidOpenTextDocumentParams { text_document }: DidOpenTextDocumentParams) {
        if previews::is_preview(&text_document.uri) {
            lock(&self.previews).open(text_document.uri, self.client.clone(), self.session.clone());
        } else {
            self.session().open(text_document);
        }
    }

    async fn did_change(
        &self,
        DidChangeTextDocumentParams { text_document, content_changes }: DidChangeTextDocumentParams,
    ) {
        self.session().change(&text_document.uri, text_document.version, content_changes);
    }

    async fn will_save_wait_until(&self, params: WillSaveTextDocumentParams) -> Result<Option<Vec<TextEdit>>> {
        // A save that a timer made comes in the middle of typing.
        if !self.preferences(&params.text_document).fix_on_save || params.reason == TextDocumentSaveReason::AFTER_DELAY
        {
            return Ok(None);
        }
        Ok(self.ask(&params.text_document, actions::fix_all).await?.flatten())
    }

    async fn did_save(&self, _: DidSaveTextDocumentParams) {
        self.session().watcher.catch_up();
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        lock(&self.previews).close(&params.text_document.uri);
        self.session().close(&params.text_document.uri);
    }

    async fn did_change_watched_files(&self, params: DidChangeWatchedFilesParams) {
        self.session().disk_changed(params.changes.iter().filter_map(|change| change.uri.to_file_path().ok()));
    }

    async fn did_change_workspace_folders(
        &self,
        DidChangeWorkspaceFoldersParams { event }: DidChangeWorkspaceFoldersParams,
    ) {
        let path = |folder: WorkspaceFolder| folder.uri.to_file_path().ok();
        event.removed.into_iter().filter_map(path).for_each(|folder| self.session().remove_folder(folder));
        event.added.into_iter().filter_map(path).for_each(|folder| self.session().add_folder(folder));
    }

    async fn did_change_configuration(&self, params: DidChangeConfigurationParams) {
        if params.settings.is_null() {
            self.pull_settings();
        } else {
            self.session().settings_pushed += 1;
            self.configure(&params.settings);
        }
    }

    async fn diagnostic(&self, params: DocumentDiagnosticParams) -> Result<DocumentDiagnosticReportResult> {
        let previous = params.previous_result_id.and_then(|id| id.parse().ok());
        Session::validated(&self.session, &params.text_document.uri).await;
        let (result_id, is_unchanged) = match self.session().documents.get(&params.text_document.uri) {
            Some(open) => (Some(open.revision.to_string()), previous.is_some_and(|at| open.is_unchanged_since(at))),
            None => (None, false),
        };
        let report = match result_id {
            Some(result_id) if is_unchanged => {
                DocumentDiagnosticReport::Unchanged(RelatedUnchangedDocumentDiagnosticReport {
                    related_documents: None,
                    unchanged_document_diagnostic_report: UnchangedDocumentDiagnosticReport { result_id },
                })
            }
            result_id => {
                let pull = |view: &mut View<'_>| {
                    // A client that pulls without having said so is never told to pull again.
                    if !view.context.abilities.pulls_diagnostics {
                        view.document.refresh_deployment_facts();
                    }
                    diagnostics::of_document(view)
                };
                let items = self.ask(&params.text_document, pull).await;
                let items = items.map_or_else(|_| diagnostics::of_panic(), Option::unwrap_or_default);
                DocumentDiagnosticReport::Full(RelatedFullDocumentDiagnosticReport {
                    related_documents: None,
                    full_document_diagnostic_report: FullDocumentDiagnosticReport { result_id, items },
                })
            }
        };
        Ok(report.into())
    }

    async fn workspace_diagnostic(&self, params: WorkspaceDiagnosticParams) -> Result<WorkspaceDiagnosticReportResult> {
        let items = self.ending.unless_closed(workspace::pull::answer(&self.session, &params)).await?;
        Ok(WorkspaceDiagnosticReport { items }.into())
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        let TextDocumentPositionParams { text_document, position } = params.text_document_position_params;
        Ok(self.ask(&text_document, move |view| inspection::hover(view, position)).await?.flatten())
    }

    async fn completion(&self, params: CompletionParams) -> Result<Option<CompletionResponse>> {
        let document = params.text_document_position.text_document.clone();
        Ok(self.ask(&document, move |view| completion::at(view, &params)).await?.flatten())
    }

    async fn goto_definition(&self, params: GotoDefinitionParams) -> Result<Option<GotoDefinitionResponse>> {
        let TextDocumentPositionParams { text_document, position } = params.text_document_position_params;
        let preview = lock(&self.previews).latest(&text_document.uri);
        if let Some(preview) = preview {
            return Ok(previews::definition(&self.session, preview, position).await.map(Into::into));
        }
        let folders = Folders::of(&self.session());
        Ok(self.ask(&text_document, move |view| navigation::definition(view, position, &folders)).await?.flatten())
    }

    async fn references(&self, params: ReferenceParams) -> Result<Option<Vec<Location>>> {
        let document = params.text_document_position.text_document.clone();
        let folders = Folders::of(&self.session());
        self.ask(&document, move |view| navigation::references(view, &params, &folders)).await
    }

    async fn prepare_rename(&self, params: TextDocumentPositionParams) -> Result<Option<PrepareRenameResponse>> {
        let position = params.position;
        self.ask(&params.text_document, move |view| rename::prepare(view, position)).await?.unwrap_or(Ok(None))
    }

    async fn rename(&self, params: RenameParams) -> Result<Option<WorkspaceEdit>> {
        let document = params.text_document_position.text_document.clone();
        let open = rename::OpenFiles::of(&self.session());
        self.ask(&document, move |view| rename::rename(view, &params, &open)).await?.transpose()
    }

    async fn will_rename_files(&self, params: RenameFilesParams) -> Result<Option<WorkspaceEdit>> {
        rename::before_moves(&self.session, params).await
    }

    async fn document_symbol(&self, params: DocumentSymbolParams) -> Result<Option<DocumentSymbolResponse>> {
        self.ask(&params.text_document, symbols::of_document).await
    }

    async fn symbol(&self, params: WorkspaceSymbolParams) -> Result<Option<Vec<SymbolInformation>>> {
        symbols::in_workspace(&self.session, params.query).await.map(Some)
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        let (asked, open) = (params.clone(), rename::OpenFiles::of(&self.session()));
        let Some(mut actions) = self.ask(&params.text_document, move |view| actions::at(view, &asked, &open)).await?
        else {
            return Ok(None);
        };
        actions.splice(..0, fetch_offer::action(&self.session, &params).await);
        Ok(Some(actions))
    }

    async fn execute_command(&self, mut params: ExecuteCommandParams) -> Result<Option<Json>> {
        match params.command.as_str() {
            actions::APPLY_EDIT => {
                let edit = params.arguments.pop().and_then(|edit| serde_json::from_value(edit).ok());
                let edit = edit.ok_or_else(|| Error::invalid_params("the command takes an edit"))?;
                self.ending.unless_closed(edits::apply(&self.client, None, edit)).await?.map(|_| None)
            }
            workspace::fixes::COMMAND => {
                self.ending.unless_closed(workspace::fixes::apply(&self.client, &self.session)).await?.map(Some)
            }
            _ => Err(Error::invalid_params("there is no such command")),
        }
    }

    async fn formatting(&self, params: DocumentFormattingParams) -> Result<Option<Vec<TextEdit>>> {
        let (document, indent) = (params.text_document, params.options.tab_size);
        if !self.preferences(&document).formatting {
            return Ok(None);
        }
        let reason = match self.ask(&document, move |view| formatting::edits(view, indent)).await?.transpose() {
            Ok(edits) => return Ok(edits),
            Err(reason) => reason,
        };
        if lock(&self.shown_reasons).is_news(&document.uri, &reason) {
            self.client.show_message(MessageType::INFO, formatting::message(&reason)).await;
        } else {
            self.client.log_message(MessageType::INFO, formatting::message(&reason)).await;
        }
        Ok(None)
    }

    async fn folding_range(&self, params: FoldingRangeParams) -> Result<Option<Vec<FoldingRange>>> {
        Ok(self.ask(&params.text_document, ranges::folds).await?.flatten())
    }

    async fn selection_range(&self, params: SelectionRangeParams) -> Result<Option<Vec<SelectionRange>>> {
        let positions = params.positions;
        Ok(self.ask(&params.text_document, move |view| ranges::selections(view, &positions)).await?.flatten())
    }

    async fn code_lens(&self, CodeLensParams { text_document, .. }: CodeLensParams) -> Result<Option<Vec<CodeLens>>> {
        if !self.preferences(&text_document).code_lens {
            return Ok(Some(Vec::new()));
        }
        Ok(Some(previews::lens(&self.session, &text_document.uri).await.into_iter().collect()))
    }

    async fn inlay_hint(&self, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
        let Some(level) = self.preferences(&params.text_document).inlay_hints else { return Ok(Some(Vec::new())) };
        let hints = self.ask(&params.text_document, move |view| inspection::inlay_hints(view, params.range, level));
        Ok(Some(hints.await?.unwrap_or_default()))
    }
}
