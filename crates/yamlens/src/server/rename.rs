//! Renames, and the edits for files that are about to be moved, as the protocol's types.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use ropey::Rope;
use tokio::task::spawn_blocking;
use tower_lsp::jsonrpc::{Error, ErrorCode, Result};
use tower_lsp::lsp_types::*;
use yamlens_analysis::edits_for_moves;
use yamlens_workspace::{Cancellation, Cancelled, Lookup};

use super::edits::{self, FileEdits};
use super::positions::Encoding;
use super::session::{CancelOnDrop, Session, Shared};
use super::view::View;
use crate::locks::lock;

/// The protocol's code for a request that is well-formed and yet cannot be carried out.
const REQUEST_FAILED: i64 = -32803;

/// The URI and the version of each open file, as they were at one moment.
pub(super) struct OpenFiles(HashMap<PathBuf, (Url, i32)>);

impl OpenFiles {
    pub(super) fn of(session: &Session) -> Self {
        let open = session.documents.iter().filter_map(|(uri, it)| Some((it.path.clone()?, (uri.clone(), it.version))));
        Self(open.collect())
    }

    /// A file that has several names through links is edited once, by the name that is open if there is one.
    pub(super) fn edits(
        &self,
        mut files: Vec<yamlens_analysis::FileEdits>,
        encoding: Encoding,
        lookup: &Lookup<'_>,
    ) -> Result<Vec<FileEdits>> {
        files.sort_by_key(|file| file.path.as_ref().is_some_and(|path| !self.0.contains_key(path)));
        let (mut converted, mut seen) = (Vec::new(), HashSet::new());
        for file in files {
            let Some(path) = file.path else { continue };
            if path.metadata().is_ok_and(|metadata| metadata.permissions().readonly()) {
                return Err(refusal(format!("{} is read-only", path.display())));
            }
            let (uri, version) = match self.0.get(&path) {
                Some((uri, version)) => (uri.clone(), Some(*version)),
                None => (Url::from_file_path(&path).map_err(|()| Error::internal_error())?, None),
            };
            if seen.insert(path.canonicalize().unwrap_or_else(|_| path.clone())) {
                let text = Rope::from(lookup.read(&path).map_err(refusal)?);
                converted.push(FileEdits { uri, version, edits: encoding.edits(&file.edits, &text) });
            }
        }
        Ok(converted)
    }
}

fn refusal(why: String) -> Error {
    Error { code: ErrorCode::ServerError(REQUEST_FAILED), message: why.replace('`', "\"").into(), data: None }
}

pub(super) fn prepare(
    View { document, context }: &mut View<'_>,
    position: Position,
) -> Result<Option<PrepareRenameResponse>> {
    let span = document.renameable(context.encoding.offset(position, &context.text)).map_err(refusal)?;
    Ok(span.map(|span| PrepareRenameResponse::Range(context.encoding.range(&span, &context.text))))
}

pub(super) fn rename(
    View { document, context }: &mut View<'_>,
    params: &RenameParams,
    open: &OpenFiles,
) -> Result<WorkspaceEdit> {
    let offset = context.encoding.offset(params.text_document_position.position, &context.text);
    let mut files = document.rename(offset, &params.new_name).map_err(refusal)?;
    if let [yamlens_analysis::FileEdits { path: None, edits }] = &files[..] {
        return Ok(edits::of_document(context, context.encoding.edits(edits, &context.text)));
    }
    for file in &mut files {
        file.path = file.path.take().or_else(|| context.path.clone());
    }
    let lookup = Lookup::new(&context.project, &context.snapshot);
    Ok(edits::of_files(open.edits(files, context.encoding, &lookup)?, context.abilities))
}

/// `workspace/willRenameFiles`: the edits that keep paths right, if any are needed.
pub(super) async fn before_moves(shared: &Shared, params: RenameFilesParams) -> Result<Option<WorkspaceEdit>> {
    let path = |uri: &str| Url::parse(uri).ok()?.to_file_path().ok();
    let moves: Vec<_> = params.files.iter().filter_map(|file| path(&file.old_uri).zip(path(&file.new_uri))).collect();
    let cancellation = CancelOnDrop(Cancellation::default());
    let (open, project, snapshot, abilities) = {
        let session = lock(shared);
        let snapshot = session.project.snapshot().cancelled_by(cancellation.0.clone());
        (OpenFiles::of(&session), session.project.clone(), snapshot, session.abilities)
    };
    let work = move || {
        let files = edits_for_moves(&moves, &project, &snapshot);
        open.edits(files, abilities.encoding, &Lookup::new(&project, &snapshot))
    };
    let Ok(Ok(files)) = spawn_blocking(|| Cancelled::catch(work)).await else { return Err(Error::internal_error()) };
    let files = files?;
    Ok(if files.is_empty() { None } else { Some(edits::of_files(files, abilities)) })
}
