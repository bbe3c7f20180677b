//! The open documents, and which of them a change makes stale.

use std::collections::{BTreeSet, HashMap};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tokio::sync::Notify;
use tower_lsp::lsp_types::{TextDocumentContentChangeEvent, Url};
use yamlens_analysis::{DEFINITIONS, Document, Mode, Project, Settings};

use super::capabilities::{Abilities, Preferences};
use crate::config::{self, ConfigError, Configs};
use crate::walk;
use crate::workspace::Workspace;

pub(super) struct Open {
    pub document: Document,
    pub version: i32,
    pub path: Option<PathBuf>,
    pub excluded: bool,
    /// Changes whenever the diagnostics may have.
    pub revision: u64,
    /// Whether it held definitions of custom resources when it was last looked at.
    defines_resources: bool,
}

/// Work that is left for the background tasks.
#[derive(Default)]
pub(super) struct Pending {
    /// Documents whose diagnostics are to be pushed, the edited one first. A closed one gets none.
    pub publish: Vec<Url>,
    /// Something other than a document's own text has changed, which a client that pulls cannot know.
    pub refresh: bool,
    pub check_configs: bool,
    pub index_files: BTreeSet<PathBuf>,
    pub index_folders: Vec<PathBuf>,
}

pub(super) struct Session {
    pub abilities: Abilities,
    pub preferences: Preferences,
    pub documents: HashMap<Url, Open>,
    pub folders: Vec<PathBuf>,
    pub workspace: Arc<Workspace>,
    pub configs: Arc<Configs>,
    project: Arc<Project>,
    revision: u64,
    pub pending: Pending,
    pub wake_publisher: Arc<Notify>,
    pub wake_indexer: Arc<Notify>,
}

/// The name under which a document's text is known to the workspace. An unsaved buffer's is no real path.
fn workspace_name(uri: &Url, open: &Open) -> PathBuf {
    open.path.clone().unwrap_or_else(|| uri.as_str().into())
}

impl Session {
    pub(super) fn new() -> Self {
        let workspace = Arc::new(Workspace::default());
        Self {
            abilities: Abilities::default(),
            preferences: Preferences::default(),
            documents: HashMap::new(),
            folders: Vec::new(),
            configs: Arc::new(Configs::new(workspace.stamps.clone())),
            project: Arc::new(Project::new(workspace.clone())),
            workspace,
            revision: 0,
            pending: Pending::default(),
            wake_publisher: Arc::default(),
            wake_indexer: Arc::default(),
        }
    }

    /// With broken settings, a file is checked as if it had none.
    fn settings(&self, path: Option<&Path>) -> (Arc<Settings>, bool) {
        let config = path.and_then(|path| Some((path, self.configs.above(path)?.ok()?)));
        config.map_or_else(Default::default, |(path, config)| {
            (Arc::new(config.settings_for(path)), self.configs.excludes(path, false))
        })
    }

    /// What is wrong with the settings of the open documents.
    pub(super) fn config_errors(&self) -> Vec<Arc<ConfigError>> {
        let paths = self.documents.values().filter_map(|open| open.path.as_deref());
        let mut errors: Vec<Arc<ConfigError>> = paths.filter_map(|path| self.configs.above(path)?.err()).collect();
        errors.sort_by(|a, b| a.path.cmp(&b.path));
        errors.dedup();
        errors
    }

    pub(super) fn open(&mut self, uri: Url, version: i32, text: &str) {
        let path = uri.to_file_path().ok().filter(|path| uri.scheme() == "file" && path.file_name().is_some());
        let (settings, excluded) = self.settings(path.as_deref());
        let document = Document::new(text, path.clone(), settings, self.project.clone(), Mode::Editor);
        let defines_resources = path.as_deref().is_some_and(|path| !self.workspace.indexed_under(path).is_empty());
        let open = Open { document, version, path, excluded, revision: 0, defines_resources };
        // It may be a file that is not on disk yet.
        self.forget(&workspace_name(&uri, &open));
        self.documents.insert(uri.clone(), open);
        self.pending.check_configs = true;
        self.text_changed(&uri);
    }

    pub(super) fn change(&mut self, uri: &Url, version: i32, changes: Vec<TextDocumentContentChangeEvent>) {
        let Some(open) = self.documents.get_mut(uri) else { return };
        open.version = version;
        let mut intact = true;
        for change in changes {
            let rope = open.document.rope();
            let span = change.range.map_or(0..rope.len_bytes(), |range| self.abilities.encoding.span(range, rope));
            intact &= catch_unwind(AssertUnwindSafe(|| open.document.edit(span, &change.text))).is_ok();
        }
        if intact {
            self.text_changed(uri);
        } else {
            // The text is edited before anything can fail, so the document can start afresh from it.
            let text = open.document.rope().to_string();
            self.open(uri.clone(), version, &text);
        }
    }

    pub(super) fn close(&mut self, uri: &Url) {
        let Some(closed) = self.documents.remove(uri) else { return };
        let name = workspace_name(uri, &closed);
        self.workspace.set_open(&name, None);
        self.pending.check_configs = true;
        self.mark(uri);
        self.forget(&name);
        if closed.defines_resources {
            self.drop_stray_definitions();
        }
        // What is on disk may be other than what was in the editor.
        self.reindex(&name);
    }

    fn text_changed(&mut self, uri: &Url) {
        let Some(open) = self.documents.get_mut(uri) else { return };
        let name = workspace_name(uri, open);
        self.workspace.set_open(&name, Some(open.document.rope().clone()));
        let defined = std::mem::replace(&mut open.defines_resources, open.document.defines_resources());
        let reindex = defined || open.defines_resources;
        self.mark(uri);
        // The user is waiting for this one, so it goes before any that are left from earlier changes.
        if let Some(at) = self.pending.publish.iter().position(|waiting| waiting == uri) {
            self.pending.publish[..=at].rotate_right(1);
        }
        self.project.forget_text(&name);
        self.invalidate(|document| document.depends_on_text(&name), Some(uri));
        if reindex {
            self.index(name);
        }
    }

    /// A file or folder has changed on disk.
    pub(super) fn disk_changed(&mut self, path: &Path) {
        let has_broken_settings =
            |open: &Open| open.path.as_deref().is_some_and(|file| matches!(self.configs.above(file), Some(Err(_))));
        if path.ends_with(config::FILE_NAME) {
            self.reload_settings();
            // What is excluded may have changed.
            self.folders.clone().into_iter().for_each(|folder| self.index_folder(folder));
        } else if self.documents.values().any(has_broken_settings) {
            // They may have been waiting for this file.
            self.reload_settings();
        }
        // An open file's text comes from the editor, so saving it changes nothing.
        if !self.workspace.is_open(path) {
            self.forget(path);
            self.reindex(path);
        }
    }

    fn reload_settings(&mut self) {
        self.configs.forget();
        self.project.forget_all();
        let uris: Vec<Url> = self.documents.keys().cloned().collect();
        for uri in uris {
            let (settings, excluded) = self.settings(self.documents[&uri].path.as_deref());
            if let Some(open) = self.documents.get_mut(&uri) {
                open.document.set_settings(settings);
                open.excluded = excluded;
            }
        }
        self.pending.check_configs = true;
        self.mark_all();
    }

    /// Drops what was worked out from a file, and has the documents that relied on it checked again.
    fn forget(&mut self, path: &Path) {
        self.project.forget(path);
        self.invalidate(|document| document.depends_on(path), None);
    }

    pub(super) fn definitions_changed(&mut self) {
        self.forget(Path::new(DEFINITIONS));
    }

    fn invalidate(&mut self, is_stale: impl Fn(&Document) -> bool, edited: Option<&Url>) {
        let mut stale = Vec::new();
        for (uri, open) in self.documents.iter_mut().filter(|(_, open)| is_stale(&open.document)) {
            open.document.invalidate();
            stale.push(uri.clone());
        }
        for uri in stale.iter().filter(|uri| Some(*uri) != edited) {
            self.pending.refresh = true;
            self.mark(uri);
        }
    }

    pub(super) fn mark_all(&mut self) {
        self.pending.refresh = true;
        self.wake_publisher.notify_one();
        for uri in self.documents.keys().cloned().collect::<Vec<_>>() {
            self.mark(&uri);
        }
    }

    fn mark(&mut self, uri: &Url) {
        self.revision += 1;
        if let Some(open) = self.documents.get_mut(uri) {
            open.revision = self.revision;
        }
        if !self.abilities.pulls_diagnostics && !self.pending.publish.contains(uri) {
            self.pending.publish.push(uri.clone());
        }
        self.wake_publisher.notify_one();
    }

    fn index(&mut self, file: PathBuf) {
        self.pending.index_files.insert(file);
        self.wake_indexer.notify_one();
    }

    /// Has the definitions at or under a path read from disk again.
    fn reindex(&mut self, path: &Path) {
        let own = self.is_in_workspace(path).then(|| path.into());
        self.workspace.indexed_under(path).into_iter().chain(own).for_each(|file| self.index(file));
    }

    fn index_folder(&mut self, folder: PathBuf) {
        if !self.pending.index_folders.contains(&folder) {
            self.pending.index_folders.push(folder);
            self.wake_indexer.notify_one();
        }
    }

    fn is_in_workspace(&self, file: &Path) -> bool {
        walk::is_yaml(file)
            && self.folders.iter().any(|folder| file.starts_with(folder))
            && !self.configs.excludes(file, false)
    }

    /// Only the definitions in the workspace and in open documents count.
    pub(super) fn drop_stray_definitions(&mut self) {
        if self.workspace.keep_indexed(|file| self.workspace.is_open(file) || self.is_in_workspace(file)) {
            self.definitions_changed();
        }
    }

    /// Whether any open document has asked for a custom resource's type. Until one does, indexing can wait.
    pub(super) fn needs_definitions(&self) -> bool {
        self.documents.values().any(|open| open.document.depends_on(Path::new(DEFINITIONS)))
    }

    pub(super) fn add_folder(&mut self, folder: PathBuf) {
        self.folders.push(folder.clone());
        self.index_folder(folder);
    }

    pub(super) fn remove_folder(&mut self, folder: &Path) {
        self.folders.retain(|kept| kept != folder);
        self.drop_stray_definitions();
    }
}
