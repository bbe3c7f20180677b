//! Opening, editing and closing documents.

use std::path::PathBuf;
use std::sync::Arc;

use ropey::Rope;
use tower_lsp::lsp_types::{
    Diagnostic, PublishDiagnosticsParams, TextDocumentContentChangeEvent, TextDocumentItem, Url,
};
use yamlens_workspace::Cancellation;

use super::deployments::Deployments;
use super::validation::KnownBasis;
use super::{Generation, Revision, Session};
use crate::config::{ConfigError, FileSettings};
use crate::disk::workspaces::SETTINGS_FILE;
use crate::server::diagnostics;
use crate::server::pool::Priority;
use crate::server::preferences::Preferences;
use crate::server::queue::Queue;
use crate::server::view::settings_of;

pub(in crate::server) struct Open {
    pub version: i32,
    pub path: Option<PathBuf>,
    pub text: Rope,
    pub excluded: bool,
    pub preferences: Arc<Preferences>,
    /// Changes whenever the diagnostics may have.
    pub revision: Revision,
    /// The name of its text in the project. An unsaved buffer's is no real path.
    pub(super) name: PathBuf,
    pub(super) language: String,
    pub(super) settings: Arc<FileSettings>,
    pub(super) queue: Queue,
    pub(super) deployments: Deployments,
    /// What the findings of this revision rest on, once they are known.
    pub(super) basis: Option<KnownBasis>,
    /// Stops the check and the validations of this revision.
    pub(super) check: Cancellation,
    /// The diagnostics of a check during which other files have changed. They wait for its basis to be validated.
    pub(super) unpushed: Option<Vec<Diagnostic>>,
    /// When the diagnostics that the client shows were last known to be right. `None` if no other file matters to them.
    pub(super) marks_hold_at: Option<Generation>,
    /// The version that diagnostics were last pushed for, and their digest.
    pub(super) last_push: Option<(i32, u64)>,
    /// Whether the text has changed since `defines_resources` was worked out.
    pub(super) is_edited: bool,
    pub(super) defines_resources: bool,
}

impl Open {
    /// Whether diagnostics that were worked out at this revision still hold. Ask after [`Session::validated`].
    pub(in crate::server) fn is_unchanged_since(&self, revision: Revision) -> bool {
        self.revision == revision && self.basis.is_some()
    }

    pub(super) fn is_validated_at(&self, generation: Generation) -> bool {
        self.basis.as_ref().is_some_and(|known| known.holds_at == generation)
    }

    /// The diagnostics that wait to be pushed, unless the client has them already.
    pub(super) fn take_push(&mut self, uri: &Url) -> Option<PublishDiagnosticsParams> {
        let diagnostics = self.unpushed.take()?;
        // Most changes to other files make no difference, and an editor redraws at every push.
        let push = Some((self.version, diagnostics::digest(&diagnostics)));
        if std::mem::replace(&mut self.last_push, push) == push {
            return None;
        }
        Some(PublishDiagnosticsParams { uri: uri.clone(), diagnostics, version: Some(self.version) })
    }
}

impl Session {
    pub(in crate::server) fn open(&mut self, TextDocumentItem { uri, language_id, version, text }: TextDocumentItem) {
        self.close(&uri);
        self.unsent.closed.retain(|(closed, _)| *closed != uri);
        let path = uri.to_file_path().ok().filter(|path| uri.scheme() == "file" && path.file_name().is_some());
        let (settings, excluded) = settings_of(&self.configs, path.as_deref());
        path.iter().for_each(|path| self.closed.note_opening(path));
        let open = Open {
            version,
            name: path.clone().unwrap_or_else(|| uri.as_str().into()),
            preferences: Arc::new(self.editor_settings.for_file(path.as_deref(), &language_id)),
            language: language_id,
            path,
            excluded,
            revision: self.revision,
            text: Rope::from(text),
            settings: Arc::new(settings),
            queue: Queue::default(),
            deployments: Deployments::default(),
            basis: None,
            check: Cancellation::default(),
            unpushed: None,
            marks_hold_at: None,
            last_push: None,
            is_edited: true,
            defines_resources: false,
        };
        self.documents.insert(uri.clone(), open);
        self.update_workspaces();
        self.text_changed(&uri);
        self.unsent.config_errors = true;
        self.wake_publisher();
    }

    pub(in crate::server) fn change(&mut self, uri: &Url, version: i32, changes: Vec<TextDocumentContentChangeEvent>) {
        let Some(open) = self.documents.get_mut(uri) else { return };
        open.version = version;
        open.is_edited = true;
        open.check.cancel();
        open.deployments.cancel();
        for change in changes {
            let text = &mut open.text;
            let span = change.range.map_or(0..text.len_bytes(), |range| self.abilities.encoding.span(range, text));
            let characters = text.byte_to_char(span.start)..text.byte_to_char(span.end);
            text.remove(characters.clone());
            text.insert(characters.start, &change.text);
            open.queue.push_edit(span, change.text);
        }
        self.text_changed(uri);
    }

    pub(in crate::server) fn close(&mut self, uri: &Url) {
        let Some(mut closed) = self.documents.remove(uri) else { return };
        closed.check.cancel();
        closed.deployments.cancel();
        self.update_workspaces();
        closed.queue.finish(&self.pool);
        if self.closed.files.contains(&closed.name) && self.files.disk.unbounded.is_file(&closed.name) {
            self.project.set_buffer_of_saved_file(&closed.name, None);
        } else {
            self.project.remove_buffer(&closed.name);
        }
        self.project_changed();
        // What is on disk may be other than what was in the editor.
        self.unindexed.buffers.remove(&closed.name);
        self.index_place(closed.name);
        if !self.abilities.pulls_diagnostics {
            self.unsent.closed.push((uri.clone(), self.generation));
        }
        self.unsent.config_errors = true;
        self.wake_publisher();
    }

    fn text_changed(&mut self, uri: &Url) {
        let open = &self.documents[uri];
        if self.closed.files.contains(&open.name) {
            self.project.set_buffer_of_saved_file(&open.name, Some(open.text.clone()));
        } else {
            self.project.set_buffer(&open.name, open.text.clone());
        }
        // Its own check goes before all that follows from the change.
        self.generation += 1;
        self.start_revision(uri);
        self.check(uri, Priority::Foreground);
        self.follow_new_generation();
    }

    /// What is wrong with the settings of the open documents, the workspace folders and the closed files.
    pub(in crate::server) fn config_errors(&self) -> Vec<Arc<ConfigError>> {
        let open = self.documents.values().filter_map(|open| open.path.clone());
        let paths = open.chain(self.folders.iter().map(|folder| folder.join(SETTINGS_FILE)));
        let mut errors: Vec<Arc<ConfigError>> = paths.filter_map(|path| self.configs.error_above(&path)).collect();
        errors.extend(self.closed.config_errors.iter().cloned());
        errors.sort_by(|a, b| a.path.cmp(&b.path));
        errors.dedup_by(|later, earlier| later.path == earlier.path);
        errors
    }

    /// The closed documents whose marks can be cleared.
    ///
    /// Closing discards a text that other marks may rest on. Those that were stale by then are replaced first, so a
    /// client that sees the clearing has seen all its effects. A document that is still being opened holds up nothing.
    pub(in crate::server) fn take_closed(&mut self) -> Vec<Url> {
        let oldest_marks =
            self.documents.values().flat_map(|open| [open.marks_hold_at, open.deployments.holds_at]).flatten().min();
        let is_due = |closed_at: Generation| oldest_marks.is_none_or(|oldest| oldest >= closed_at);
        self.unsent.closed.extract_if(.., |(_, closed_at)| is_due(*closed_at)).map(|(uri, _)| uri).collect()
    }
}
