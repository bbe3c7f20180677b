//! Changes to texts, in the form that the client takes.

use ropey::Rope;
use tower_lsp::lsp_types::request::ApplyWorkspaceEdit;
use tower_lsp::lsp_types::*;
use tower_lsp::{Client, jsonrpc};
use yamlens_analysis::Edit;

use super::capabilities::Abilities;
use super::view::Context;

/// The edits to one file.
pub(super) struct FileEdits {
    pub uri: Url,
    /// A file that is not open has none.
    pub version: Option<i32>,
    pub edits: Vec<TextEdit>,
}

pub(super) fn of_document(context: &Context, edits: Vec<TextEdit>) -> WorkspaceEdit {
    of_files(vec![FileEdits { uri: context.uri.clone(), version: context.version, edits }], context.abilities)
}

/// With versions, a client refuses edits to a text that has changed since.
pub(super) fn of_files(files: Vec<FileEdits>, abilities: Abilities) -> WorkspaceEdit {
    if !abilities.takes_versioned_edits {
        return WorkspaceEdit::new(files.into_iter().map(|file| (file.uri, file.edits)).collect());
    }
    let versioned = files.into_iter().map(|FileEdits { uri, version, edits }| TextDocumentEdit {
        text_document: OptionalVersionedTextDocumentIdentifier { uri, version },
        edits: edits.into_iter().map(OneOf::Left).collect(),
    });
    WorkspaceEdit { document_changes: Some(DocumentChanges::Edits(versioned.collect())), ..Default::default() }
}

/// Has the client make an edit, and tells whether it has. `label` names the edit for undoing.
pub(super) async fn apply(client: &Client, label: Option<&str>, edit: WorkspaceEdit) -> jsonrpc::Result<bool> {
    let (client, params) = (client.clone(), ApplyWorkspaceEditParams { label: label.map(str::to_owned), edit });
    // tower-lsp panics on the answer to a request that nobody waits for, and our caller may be cancelled.
    let answer = tokio::spawn(async move { client.send_request::<ApplyWorkspaceEdit>(params).await });
    Ok(answer.await.map_err(|_| jsonrpc::Error::internal_error())??.applied)
}

/// The edits that turn one text into another. One for each changed line leaves cursors and folds where they are.
pub(super) fn between(old: &Rope, new: &Rope) -> Vec<Edit> {
    let parts: Vec<_> = if old.len_lines() == new.len_lines() {
        old.lines().zip(new.lines()).collect()
    } else {
        vec![(old.slice(..), new.slice(..))]
    };
    let (mut edits, mut start) = (Vec::new(), 0);
    for (old, new) in parts {
        if old != new {
            let (old, new) = (old.to_string(), new.to_string());
            let head = shared_length(old.chars().zip(new.chars()));
            let tail = shared_length(old[head..].chars().rev().zip(new[head..].chars().rev()));
            edits.push(Edit { span: start + head..start + old.len() - tail, text: new[head..new.len() - tail].into() });
        }
        start += old.len_bytes();
    }
    edits
}

/// The bytes up to the first pair that differs.
fn shared_length(pairs: impl Iterator<Item = (char, char)>) -> usize {
    pairs.take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum()
}
