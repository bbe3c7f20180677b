//! Applies the safe fixes of the whole workspace as one edit.
//!
//! The fixes are made on a copy of the project, as `check --fix` makes them on disk, so each proof sees those before it.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ropey::Rope;
use serde_json::{Value as Json, json};
use tokio::task::spawn_blocking;
use tower_lsp::lsp_types::{MessageType, Url};
use tower_lsp::{Client, jsonrpc};
use yamlens_analysis::{Basis, Project, listed, printable};
use yamlens_model::wording::counted;
use yamlens_workspace::{Cancellation, Lookup};

use super::{Setup, Workspace, caught_up, is_too_large};
use crate::disk::Disk;
use crate::disk::paths::common_ancestor;
use crate::locks::lock;
use crate::server::actions::safely_fixed;
use crate::server::edits::{self, FileEdits};
use crate::server::markup::without_links;
use crate::server::preferences::Preferences;
use crate::server::session::{CancelOnDrop, Session, Shared};

pub(in crate::server) const COMMAND: &str = "yamlens.fixWorkspace";

/// A fix in one file can uncover a fault in another, as between a chart's values and its templates.
const MAX_ROUNDS: usize = 10;

const MAX_NAMED_FILES: usize = 3;

/// The open documents, by path.
type Buffers = HashMap<PathBuf, Buffer>;

#[derive(PartialEq)]
struct Buffer {
    uri: Url,
    version: i32,
    text: Rope,
    preferences: Arc<Preferences>,
}

struct Fixed {
    before: Rope,
    after: Rope,
    fixes: usize,
}

/// Returns the numbers of fixes and files, and the edit too if the client cannot be asked to apply it.
pub(in crate::server) async fn apply(client: &Client, shared: &Shared) -> jsonrpc::Result<Json> {
    caught_up(shared).await;
    let (workspace, buffers) = {
        let session = lock(shared);
        let project = Arc::new(Project::new(session.files.clone()));
        (Workspace { project, ..session.workspace() }, Arc::new(buffers_of(&session)))
    };
    let (abilities, cancellation) = (workspace.abilities, CancelOnDrop(Cancellation::default()));
    let paused = paused(&workspace);
    let (open, switch) = (buffers.clone(), cancellation.0.clone());
    let work = spawn_blocking(move || as_edits(&fix_until_settled(&workspace, &open, &switch), &workspace, &open));
    let found = work.await.map_err(|_| jsonrpc::Error::internal_error())?;
    let is_current = |_: &_| buffers_of(&lock(shared)) == *buffers;
    let Some((files, fixes)) = found.filter(is_current) else {
        let message = "Files changed while yamlens worked out their fixes, so it applied none. Try again.";
        client.show_message(MessageType::WARNING, message).await;
        return Ok(json!({ "applied": false, "fixes": 0, "files": 0 }));
    };

    let mut result = json!({ "applied": false, "fixes": fixes, "files": files.len() });
    let amount = format!("{} in {}", counted(fixes, "safe fix"), counted(files.len(), "file"));
    let how_to_undo = how_to_undo(&files);
    let edit = edits::of_files(files, abilities);
    if let Some(message) = &paused {
        result["paused"] = message.as_str().into();
        client.show_message(MessageType::WARNING, message).await;
    }
    if fixes == 0 {
        if paused.is_none() {
            client.show_message(MessageType::INFO, "yamlens has no safe fixes for this workspace.").await;
        }
    } else if !abilities.applies_edits {
        result["edit"] = json!(edit);
    } else if edits::apply(client, Some("Apply all safe yamlens fixes"), edit).await? {
        result["applied"] = true.into();
        client.show_message(MessageType::INFO, format!("yamlens applied {amount}. {how_to_undo}")).await;
    } else {
        client.show_message(MessageType::WARNING, format!("The editor did not apply the {amount}.")).await;
    }
    Ok(result)
}

/// An editor's Undo acts on the file at hand, which need not be among those that were changed.
fn how_to_undo(files: &[FileEdits]) -> String {
    let paths: Vec<PathBuf> = files.iter().filter_map(|file| file.uri.to_file_path().ok()).collect();
    let folders: Vec<PathBuf> = paths.iter().map(|path| path.with_file_name("")).collect();
    let shared = common_ancestor(&folders).unwrap_or_default();
    let name =
        |path: &PathBuf| without_links(&printable(&path.strip_prefix(&shared).unwrap_or(path).to_string_lossy()));
    let mut names: Vec<String> = paths.iter().take(MAX_NAMED_FILES).map(name).collect();
    if paths.len() > MAX_NAMED_FILES {
        names.push(format!("{} more", paths.len() - MAX_NAMED_FILES));
    }
    let files = if paths.len() == 1 { "file" } else { "files" };
    format!("To go back, use Undo in the changed {files}: {}.", listed(&names, "and"))
}

/// Says how many files are not fixed because their settings are broken, if any are.
fn paused(workspace: &Workspace) -> Option<String> {
    let errors: Vec<_> = workspace.files.iter().filter_map(|path| workspace.configs.error_above(path)).collect();
    let (why, files) = (errors.first()?.summary(), counted(errors.len(), "file"));
    Some(format!("{why}, so fixes are paused for {files}."))
}

fn buffers_of(session: &Session) -> Buffers {
    let buffers = session.documents.iter().filter_map(|(uri, open)| {
        let (text, preferences) = (open.text.clone(), open.preferences.clone());
        Some((open.path.clone()?, Buffer { uri: uri.clone(), version: open.version, text, preferences }))
    });
    buffers.collect()
}

/// The files that may be edited. One that has several names through links is taken once, by the name that is open if
/// there is one, since an editor would apply its edits twice.
fn editable_files<'a>(workspace: &'a Workspace, buffers: &Buffers) -> Vec<(&'a Path, Setup)> {
    let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.into());
    let is_writable = |path: &Path| path.metadata().is_ok_and(|metadata| !metadata.permissions().readonly());
    let mut taken: HashSet<PathBuf> = buffers.keys().map(|path| real(path)).collect();
    let mut paths: Vec<&PathBuf> = workspace.files.iter().collect();
    paths.sort_by_cached_key(|path| path.is_symlink());
    let editable = paths.into_iter().filter_map(|path| {
        let preferences = match buffers.get(path) {
            Some(open) => Preferences::clone(&open.preferences),
            None if is_writable(path) && !is_too_large(path) && taken.insert(real(path)) => workspace.preferences(path),
            None => return None,
        };
        Some((path.as_path(), workspace.setup(path, preferences)?))
    });
    editable.collect()
}

fn fix_until_settled(workspace: &Workspace, buffers: &Buffers, switch: &Cancellation) -> BTreeMap<PathBuf, Fixed> {
    let project = &workspace.project;
    buffers.iter().for_each(|(path, open)| project.set_buffer(path, open.text.clone()));
    let files = editable_files(workspace, buffers);
    let mut bases: Vec<Option<Arc<Basis>>> = vec![None; files.len()];
    let mut all = BTreeMap::<PathBuf, Fixed>::new();
    for _ in 0..MAX_ROUNDS {
        let mut rewritten = Vec::new();
        for ((path, setup), basis) in files.iter().zip(&mut bases) {
            let mut fix_if_stale = || {
                if switch.is_cancelled() || basis.as_ref().is_some_and(|basis| project.is_current(basis)) {
                    return None;
                }
                fix(workspace, path, setup, basis)
            };
            // A file that yamlens fails on is left as it is, and has a diagnostic that says so.
            let Ok(Some(fixed)) = catch_unwind(AssertUnwindSafe(&mut fix_if_stale)) else { continue };
            rewritten.push((path, fixed.after.clone()));
            let total = all.entry(path.into()).or_insert(Fixed { after: Rope::new(), fixes: 0, ..fixed });
            (total.after, total.fixes) = (fixed.after, total.fixes + fixed.fixes);
        }
        if rewritten.is_empty() {
            break;
        }
        rewritten.into_iter().for_each(|(path, text)| project.set_buffer_of_saved_file(path, Some(text)));
    }
    all
}

/// Leaves in `basis` what the outcome rests on.
fn fix(workspace: &Workspace, path: &Path, setup: &Setup, basis: &mut Option<Arc<Basis>>) -> Option<Fixed> {
    let snapshot = workspace.project.snapshot();
    let text = Lookup::new(&workspace.project, &snapshot).read(path).ok()?;
    let (mut document, context) = workspace.load(path, &text, setup, snapshot)?;
    let outcome = safely_fixed(&mut document, &context);
    *basis = outcome.as_ref().map_or(&document, |(fixed, _)| fixed).basis();
    let (fixed, fixes) = outcome?;
    // Other fixes wait for the end of the round, since each would have all that lists the file worked out again.
    if document.shares_effects() {
        workspace.project.set_buffer_of_saved_file(path, Some(fixed.rope().clone()));
    }
    Some(Fixed { before: context.text, after: fixed.rope().clone(), fixes })
}

/// The edits and the number of fixes. `None` if a closed file has changed meanwhile, which no version would tell.
fn as_edits(all: &BTreeMap<PathBuf, Fixed>, workspace: &Workspace, open: &Buffers) -> Option<(Vec<FileEdits>, usize)> {
    let mut files = Vec::new();
    for (path, Fixed { before, after, .. }) in all {
        let (uri, version) = match open.get(path) {
            Some(open) => (open.uri.clone(), Some(open.version)),
            None if Disk::default().read(path).is_ok_and(|text| *before == text) => {
                (Url::from_file_path(path).ok()?, None)
            }
            None => return None,
        };
        let edits = workspace.abilities.encoding.edits(&edits::between(before, after), before);
        files.push(FileEdits { uri, version, edits });
    }
    Some((files, all.values().map(|fixed| fixed.fixes).sum()))
}
