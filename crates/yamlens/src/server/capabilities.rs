//! What the client can do, and what the server offers in return.

use serde_json::json;
use tower_lsp::lsp_types::*;

use super::actions::{APPLY_EDIT, FIX_ALL};
use super::completion;
use super::positions::Encoding;
use super::workspace;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Abilities {
    pub encoding: Encoding,
    pub pulls_diagnostics: bool,
    pub refreshes_diagnostics: bool,
    pub refreshes_inlay_hints: bool,
    pub refreshes_code_lenses: bool,
    pub shows_progress: bool,
    pub watches_files: bool,
    pub answers_configuration: bool,
    pub applies_edits: bool,
    pub takes_versioned_edits: bool,
    /// It takes code actions only in the form of commands.
    pub needs_commands: bool,
    pub hovers_in_markdown: bool,
    pub takes_links: bool,
    pub takes_symbol_trees: bool,
    pub prepares_renames: bool,
    /// It has a command of its own that runs `yamlens fetch`.
    pub runs_fetch: bool,
    /// It has a command of its own that opens a preview.
    pub shows_previews: bool,
    pub max_folds: Option<u32>,
    pub completion: completion::Support,
}

impl Abilities {
    pub(super) fn of(client: &ClientCapabilities) -> Self {
        let encodings =
            client.general.as_ref().and_then(|general| general.position_encodings.as_deref()).unwrap_or_default();
        let workspace = client.workspace.clone().unwrap_or_default();
        let applies_edits = workspace.apply_edit == Some(true);
        let code_actions = client.text_document.as_ref().and_then(|text| text.code_action.as_ref());
        let text = client.text_document.clone().unwrap_or_default();
        let hover_formats = text.hover.and_then(|it| it.content_format);
        let own_commands = client.experimental.as_ref().and_then(|it| it["commands"].as_array());
        let has_command = |name: &str| own_commands.is_some_and(|commands| commands.contains(&json!(name)));
        Self {
            runs_fetch: has_command(super::fetch_offer::COMMAND),
            shows_previews: has_command(super::previews::COMMAND),
            max_folds: text.folding_range.and_then(|it| it.range_limit),
            // Hovers were Markdown before a client could name its formats.
            hovers_in_markdown: hover_formats.is_none_or(|formats| formats.contains(&MarkupKind::Markdown)),
            takes_links: text.definition.and_then(|it| it.link_support) == Some(true),
            takes_symbol_trees: text.document_symbol.and_then(|it| it.hierarchical_document_symbol_support)
                == Some(true),
            prepares_renames: text.rename.and_then(|it| it.prepare_support) == Some(true),
            completion: completion::Support::of(client),
            encoding: if encodings.contains(&PositionEncodingKind::UTF8) { Encoding::Utf8 } else { Encoding::Utf16 },
            pulls_diagnostics: client.text_document.as_ref().is_some_and(|text| text.diagnostic.is_some()),
            refreshes_diagnostics: workspace.diagnostic.and_then(|it| it.refresh_support) == Some(true),
            refreshes_inlay_hints: workspace.inlay_hint.and_then(|it| it.refresh_support) == Some(true),
            refreshes_code_lenses: workspace.code_lens.and_then(|it| it.refresh_support) == Some(true),
            shows_progress: client.window.as_ref().and_then(|it| it.work_done_progress) == Some(true),
            watches_files: workspace.did_change_watched_files.and_then(|it| it.dynamic_registration) == Some(true),
            answers_configuration: workspace.configuration == Some(true),
            applies_edits,
            takes_versioned_edits: workspace.workspace_edit.and_then(|it| it.document_changes) == Some(true),
            // A client that says nothing of actions or of applying edits could do nothing with a command.
            needs_commands: code_actions.map_or(applies_edits, |it| it.code_action_literal_support.is_none()),
        }
    }

    pub(super) fn offer(self) -> ServerCapabilities {
        let sync = TextDocumentSyncOptions {
            open_close: Some(true),
            change: Some(TextDocumentSyncKind::INCREMENTAL),
            will_save_wait_until: Some(true),
            save: Some(TextDocumentSyncSaveOptions::Supported(true)),
            ..Default::default()
        };
        let actions = CodeActionOptions {
            code_action_kinds: Some(vec![CodeActionKind::QUICKFIX, FIX_ALL]),
            ..Default::default()
        };
        let mut commands = vec![workspace::fixes::COMMAND.into()];
        commands.extend(self.needs_commands.then(|| APPLY_EDIT.into()));
        let diagnostics = DiagnosticOptions {
            identifier: Some("yamlens".into()),
            inter_file_dependencies: true,
            workspace_diagnostics: true,
            ..Default::default()
        };
        let folders =
            WorkspaceFoldersServerCapabilities { supported: Some(true), change_notifications: Some(OneOf::Left(true)) };
        let renames = RenameOptions { prepare_provider: Some(true), work_done_progress_options: Default::default() };
        // A generator may take a file of any name.
        let pattern = FileOperationPattern { glob: "**/*".into(), ..Default::default() };
        let filters = vec![FileOperationFilter { scheme: Some("file".into()), pattern }];
        let will_rename = Some(FileOperationRegistrationOptions { filters });
        let moves = WorkspaceFileOperationsServerCapabilities { will_rename, ..Default::default() };
        ServerCapabilities {
            position_encoding: Some(if self.encoding == Encoding::Utf8 {
                PositionEncodingKind::UTF8
            } else {
                PositionEncodingKind::UTF16
            }),
            text_document_sync: Some(sync.into()),
            hover_provider: Some(true.into()),
            completion_provider: Some(completion::options()),
            definition_provider: Some(OneOf::Left(true)),
            references_provider: Some(OneOf::Left(true)),
            rename_provider: Some(if self.prepares_renames { OneOf::Right(renames) } else { OneOf::Left(true) }),
            document_symbol_provider: Some(OneOf::Left(true)),
            workspace_symbol_provider: Some(OneOf::Left(true)),
            code_action_provider: Some(if self.needs_commands { true.into() } else { actions.into() }),
            execute_command_provider: Some(ExecuteCommandOptions { commands, ..Default::default() }),
            document_formatting_provider: Some(OneOf::Left(true)),
            folding_range_provider: Some(true.into()),
            selection_range_provider: Some(true.into()),
            code_lens_provider: self.shows_previews.then_some(CodeLensOptions { resolve_provider: None }),
            inlay_hint_provider: Some(OneOf::Left(true)),
            diagnostic_provider: self.pulls_diagnostics.then_some(DiagnosticServerCapabilities::Options(diagnostics)),
            workspace: Some(WorkspaceServerCapabilities {
                workspace_folders: Some(folders),
                file_operations: Some(moves),
            }),
            ..Default::default()
        }
    }
}

pub(super) fn file_watchers() -> Registration {
    let edited = [
        "**/*.{yaml,yml,json,tpl}",
        "**/*.{erb,gotmpl,j2,tftpl,tmpl,tf,tofu,sh}",
        "**/{Kustomization,user-data,vendor-data,network-config}",
        "**/yamlens.toml",
        "**/.gitignore",
    ];
    let mut watchers = Vec::from(edited.map(|pattern| json!({ "globPattern": pattern, "kind": WatchKind::Change })));
    // A folder that is moved or deleted is reported under its own name, with no word of the files in it.
    watchers.push(json!({ "globPattern": "**/*", "kind": WatchKind::Create | WatchKind::Delete }));
    Registration {
        id: "yamlens-files".into(),
        method: "workspace/didChangeWatchedFiles".into(),
        register_options: Some(json!({ "watchers": watchers })),
    }
}
