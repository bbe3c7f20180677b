//! Follows changes outside the documents: to files, settings, workspace folders and definitions.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering;

use serde_json::Value as Json;
use tower_lsp::lsp_types::Url;
use yamlens_analysis::{DEFINITIONS, FETCHED_CHARTS};

use super::Session;
use crate::config::Configs;
use crate::disk::workspaces::SETTINGS_FILE;
use crate::locks::lock;
use crate::server::view::settings_of;
use crate::walk;

impl Session {
    /// Files or folders have changed, appeared or gone. Most matter to nothing, and cost nothing.
    pub(in crate::server) fn disk_changed(&mut self, paths: impl IntoIterator<Item = PathBuf>) {
        let (mut settings_are_stale, mut copies_are_stale, mut results_are_stale) = (false, false, false);
        for path in paths {
            let is_dependency = self.watcher.release_dependencies(&path);
            settings_are_stale |= self.configs.forget_if_affected_by(&path);
            copies_are_stale |= self.files.copies.is_affected_by(&path);
            let place = self.place_to_index(&path);
            // An open file's text comes from the editor, so saving it changes nothing. A listing of the workspace
            // makes no dependency of each folder, but rests on all that is indexed.
            if (is_dependency || place.is_some()) && self.project.buffer(&path).is_none() {
                tracing::debug!(path = %path.display(), "a dependency has changed");
                self.project.forget(&path);
                results_are_stale = true;
            }
            if let Some(place) = place {
                self.index_place(place.into());
            }
        }
        if settings_are_stale {
            self.reload_settings();
        }
        if settings_are_stale || copies_are_stale {
            self.project.forget(Path::new(FETCHED_CHARTS));
            results_are_stale = true;
        }
        if results_are_stale {
            self.project_changed();
        }
    }

    fn reload_settings(&mut self) {
        let disk = &self.files.disk;
        self.configs = Arc::new(Configs::tracking(disk.unbounded.clone(), disk.workspaces.clone()));
        self.files.copies.set_configs(self.configs.clone());
        self.closed.look_again();
        for uri in self.documents.keys().cloned().collect::<Vec<Url>>() {
            let (settings, excluded) = settings_of(&self.configs, self.documents[&uri].path.as_deref());
            if let Some(open) = self.documents.get_mut(&uri)
                && (*open.settings != settings || open.excluded != excluded)
            {
                open.settings = Arc::new(settings);
                open.excluded = excluded;
                open.deployments.cancel();
                open.deployments.holds_at = None;
                self.check_again(&uri);
                self.build_deployments(&uri);
            }
        }
        self.unsent.config_errors = true;
        self.wake_publisher();
    }

    /// Takes in the editor's settings, and returns a complaint for each value that makes no sense.
    pub(in crate::server) fn configure(&mut self, settings: &Json) -> Vec<String> {
        let complaints = Arc::make_mut(&mut self.editor_settings).update(settings);
        for uri in self.documents.keys().cloned().collect::<Vec<Url>>() {
            let Some(open) = self.documents.get_mut(&uri) else { continue };
            let preferences = self.editor_settings.for_file(open.path.as_deref(), &open.language);
            if *open.preferences != preferences {
                open.preferences = Arc::new(preferences);
                self.check_again(&uri);
            }
        }
        self.closed.look_again();
        complaints
    }

    pub(in crate::server) fn add_folder(&mut self, folder: PathBuf) {
        self.folders.push(folder.clone());
        self.unindexed.has_new_folder = true;
        self.folder_changed(folder);
    }

    pub(in crate::server) fn remove_folder(&mut self, folder: PathBuf) {
        self.folders.retain(|kept| *kept != folder);
        self.folder_changed(folder);
    }

    /// Outside a Git repository, the workspace folder decides where a file's kustomizations are looked for.
    fn folder_changed(&mut self, folder: PathBuf) {
        self.update_workspaces();
        self.project.forget(&folder);
        self.project_changed();
        self.index_place(folder);
    }

    /// The workspaces are those of the editor's folders and of the open documents.
    pub(super) fn update_workspaces(&mut self) {
        let documents = self.documents.values().filter_map(|open| open.path.clone());
        let named: Vec<PathBuf> = self.folders.iter().cloned().chain(documents).collect();
        for place in self.files.disk.workspaces.set(&self.folders, &named) {
            self.project.forget(&place);
        }
    }

    /// Where a change on disk may have changed the workspace's files or definitions.
    fn place_to_index<'a>(&self, path: &'a Path) -> Option<&'a Path> {
        let selects_files = path.ends_with(SETTINGS_FILE) || path.ends_with(".gitignore");
        let place = if selects_files { path.parent()? } else { path };
        let touches_workspace =
            self.folders.iter().any(|folder| place.starts_with(folder) || folder.starts_with(place));
        let may_hold_files = || {
            walk::is_checked(place)
                || place.is_dir()
                || self.closed.has_files_under(place)
                || self.has_definitions_under(place)
        };
        (touches_workspace && self.project.buffer(place).is_none() && may_hold_files()).then_some(place)
    }

    fn has_definitions_under(&self, path: &Path) -> bool {
        !lock(&self.files.definitions).files_under(path).is_empty()
    }

    pub(super) fn index_place(&mut self, place: PathBuf) {
        self.unindexed.places.insert(place);
        self.closed.look_again();
        self.wake_indexer.notify_one();
    }

    /// Has an edited document indexed if it holds definitions, or did.
    pub(super) fn note_definitions(&mut self, uri: &Url, defines_resources: bool) {
        let Some(open) = self.documents.get_mut(uri).filter(|open| open.is_edited) else { return };
        open.is_edited = false;
        let defined_resources = std::mem::replace(&mut open.defines_resources, defines_resources);
        let name = open.name.clone();
        if defines_resources || defined_resources || self.has_definitions_under(&name) {
            self.unindexed.buffers.insert(name);
            self.wake_indexer.notify_one();
        }
    }

    /// Whether any file has asked for a custom resource's type.
    pub(in crate::server) fn needs_definitions(&self) -> bool {
        self.files.are_definitions_used.load(Ordering::Relaxed)
    }

    pub(in crate::server) fn definitions_changed(&mut self) {
        self.project.forget(Path::new(DEFINITIONS));
        self.project_changed();
    }
}
