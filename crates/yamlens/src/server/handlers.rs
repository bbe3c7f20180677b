//! The protocol's methods.

use std::sync::{Arc, Mutex, MutexGuard};

use serde::Deserialize;
use serde_json::{Value as Json, json};
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::*;
use tower_lsp::{Client, LanguageServer};
use yamlens_analysis::Rule;

use super::capabilities::{self, Abilities};
use super::session::Session;
use super::{actions, background, diagnostics};
use crate::workspace::lock;

#[derive(Clone)]
pub(super) struct Backend {
    pub client: Client,
    pub session: Arc<Mutex<Session>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct StatusParams {
    text_document: TextDocumentIdentifier,
    position: Option<Position>,
}

#[derive(Deserialize)]
pub(super) struct RuleParams {
    name: String,
}

impl Backend {
    fn session(&self) -> MutexGuard<'_, Session> {
        lock(&self.session)
    }

    fn configure(&self, settings: &Json) {
        let mut session = self.session();
        let before = session.preferences.clone();
        for complaint in session.preferences.update(settings) {
            let (client, message) = (self.client.clone(), format!("yamlens: the setting {complaint}"));
            tokio::spawn(async move { client.show_message(MessageType::WARNING, message).await });
        }
        if session.preferences != before && !session.documents.is_empty() {
            session.mark_all();
        }
    }

    /// `yamlens/status`: who the document at a position is taken to be for.
    pub(super) async fn status(&self, params: StatusParams) -> Result<Option<Json>> {
        let session = &mut *self.session();
        let Some(open) = session.documents.get_mut(&params.text_document.uri) else { return Ok(None) };
        let offset = session.abilities.encoding.offset(params.position.unwrap_or_default(), open.document.rope());
        let config = open.path.as_deref().and_then(|path| session.configs.above(path));
        let config = config.map(|found| found.map_or_else(|error| error.path.clone(), |config| config.path.clone()));
        Ok(open.document.status(offset).map(|status| {
            let labels: Vec<&str> = status.deciding_readers.iter().map(|reader| reader.label()).collect();
            let names: Vec<&str> =
                status.deciding_readers.iter().chain(&status.declared_readers).map(|reader| reader.name()).collect();
            json!({
                "consumer": status.consumer,
                "consumerLabel": status.label,
                "reason": status.reason,
                "reader": names.first().unwrap_or(&"lines"),
                "readerLabel": if labels.is_empty() { "line splitter".into() } else { labels.join(" and ") },
                "readers": names,
                "configFile": config.map(|path| path.display().to_string()),
                "excluded": open.excluded,
            })
        }))
    }

    /// `yamlens/rule`: a rule's manual.
    pub(super) async fn rule(&self, params: RuleParams) -> Result<Option<String>> {
        Ok(Rule::named(&params.name).map(Rule::manual))
    }

    /// `yamlens/panic`: fails at the worst moment, so that tests can see the server carry on.
    #[cfg(debug_assertions)]
    pub(super) async fn panic(&self, _: Json) -> Result<()> {
        let _session = self.session();
        panic!("as requested");
    }
}

#[tower_lsp::async_trait]
impl LanguageServer for Backend {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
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
        background::start(&self.client, &self.session);
        if self.session().abilities.watches_files {
            let client = self.client.clone();
            tokio::spawn(async move { client.register_capability(vec![capabilities::file_watchers()]).await });
        }
    }

    async fn shutdown(&self) -> Result<()> {
        Ok(())
    }

    async fn did_open(&self, DidOpenTextDocumentParams { text_document }: DidOpenTextDocumentParams) {
        self.session().open(text_document.uri, text_document.version, &text_document.text);
    }

    async fn did_change(
        &self,
        DidChangeTextDocumentParams { text_document, content_changes }: DidChangeTextDocumentParams,
    ) {
        self.session().change(&text_document.uri, text_document.version, content_changes);
    }

    async fn will_save_wait_until(&self, params: WillSaveTextDocumentParams) -> Result<Option<Vec<TextEdit>>> {
        let mut session = self.session();
        // A save that a timer made comes in the middle of typing.
        let wanted = session.preferences.fix_on_save && params.reason != TextDocumentSaveReason::AFTER_DELAY;
        Ok(wanted.then(|| actions::fix_all(&mut session, &params.text_document.uri)).flatten())
    }

    async fn did_save(&self, _: DidSaveTextDocumentParams) {
        let mut session = self.session();
        for path in session.workspace.stamps.take_changed() {
            session.disk_changed(&path);
        }
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        self.session().close(&params.text_document.uri);
    }

    async fn did_change_watched_files(&self, params: DidChangeWatchedFilesParams) {
        for path in params.changes.iter().filter_map(|change| change.uri.to_file_path().ok()) {
            self.session().disk_changed(&path);
        }
    }

    async fn did_change_workspace_folders(
        &self,
        DidChangeWorkspaceFoldersParams { event }: DidChangeWorkspaceFoldersParams,
    ) {
        let path = |folder: WorkspaceFolder| folder.uri.to_file_path().ok();
        event.removed.into_iter().filter_map(path).for_each(|folder| self.session().remove_folder(&folder));
        event.added.into_iter().filter_map(path).for_each(|folder| self.session().add_folder(folder));
    }

    async fn did_change_configuration(&self, params: DidChangeConfigurationParams) {
        if !params.settings.is_null() {
            self.configure(&params.settings);
        } else if self.session().abilities.answers_configuration {
            let backend = self.clone();
            tokio::spawn(async move {
                let section = ConfigurationItem { scope_uri: None, section: Some("yamlens".into()) };
                for settings in backend.client.configuration(vec![section]).await.unwrap_or_default() {
                    backend.configure(&settings);
                }
            });
        }
    }

    async fn diagnostic(&self, params: DocumentDiagnosticParams) -> Result<DocumentDiagnosticReportResult> {
        let (mut session, uri) = (self.session(), &params.text_document.uri);
        let result_id = session.documents.get(uri).map(|open| open.revision.to_string());
        let report = match params.previous_result_id.filter(|previous| Some(previous) == result_id.as_ref()) {
            Some(result_id) => DocumentDiagnosticReport::Unchanged(RelatedUnchangedDocumentDiagnosticReport {
                related_documents: None,
                unchanged_document_diagnostic_report: UnchangedDocumentDiagnosticReport { result_id },
            }),
            None => DocumentDiagnosticReport::Full(RelatedFullDocumentDiagnosticReport {
                related_documents: None,
                full_document_diagnostic_report: FullDocumentDiagnosticReport {
                    result_id,
                    items: diagnostics::of_document(&mut session, uri),
                },
            }),
        };
        Ok(report.into())
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        let TextDocumentPositionParams { text_document, position } = params.text_document_position_params;
        let mut session = self.session();
        let encoding = session.abilities.encoding;
        let Some(open) = session.documents.get_mut(&text_document.uri) else { return Ok(None) };
        Ok(open.document.hover(encoding.offset(position, open.document.rope())).map(|hover| Hover {
            range: Some(encoding.range(&hover.span, open.document.rope())),
            contents: HoverContents::Markup(MarkupContent { kind: MarkupKind::Markdown, value: hover.markdown }),
        }))
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        Ok(actions::at(&mut self.session(), &params))
    }

    async fn inlay_hint(&self, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
        let mut session = self.session();
        let (encoding, level) = (session.abilities.encoding, session.preferences.inlay_hints);
        let open = session.documents.get_mut(&params.text_document.uri).filter(|open| !open.excluded);
        let Some((open, level)) = open.zip(level) else { return Ok(Some(Vec::new())) };
        let hints = open.document.inlay_hints(encoding.span(params.range, open.document.rope()), level);
        let converted = hints.into_iter().map(|hint| InlayHint {
            position: encoding.position(hint.offset, open.document.rope()),
            padding_left: Some(!hint.label.starts_with(':')),
            label: hint.label.into(),
            kind: Some(InlayHintKind::TYPE),
            text_edits: None,
            tooltip: None,
            padding_right: None,
            data: None,
        });
        Ok(Some(converted.collect()))
    }
}
