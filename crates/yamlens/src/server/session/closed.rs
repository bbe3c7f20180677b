//! The workspace's files, and the diagnostics of those that are not open.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tokio::sync::{Notify, watch};
use tower_lsp::lsp_types::{Diagnostic, Url};

use super::Session;
use crate::config::ConfigError;
use crate::disk::paths::has_any_under;
use crate::server::workspace::Workspace;

/// How many files' diagnostics are pushed before those of an open document get their turn.
const MAX_PUSHES_AT_ONCE: usize = 16;

/// Counts the changes that may matter to closed files.
pub(in crate::server) type Epoch = u64;

#[derive(Default)]
pub(in crate::server) struct Closed {
    /// What `check` would take of the workspace folders, open or not.
    pub files: Arc<BTreeSet<PathBuf>>,
    /// Only for closed files that have diagnostics.
    pub reports: BTreeMap<PathBuf, Report>,
    pub epoch: Epoch,
    /// The epoch up to which `reports` is complete.
    pub checked: watch::Sender<Epoch>,
    pub wake_checker: Arc<Notify>,
    /// Whether the client has ever asked for the workspace's diagnostics.
    pub is_pulled: bool,
    pub(super) config_errors: Vec<Arc<ConfigError>>,
    /// The files whose report has changed since the client was told.
    untold: BTreeSet<PathBuf>,
    last_report: u64,
}

pub(in crate::server) struct Report {
    /// No other report has had it.
    pub id: u64,
    pub diagnostics: Vec<Diagnostic>,
}

impl Closed {
    pub(in crate::server) fn diagnostics_of(&self, uri: &Url) -> Vec<Diagnostic> {
        let report = uri.to_file_path().ok().filter(|_| uri.scheme() == "file").and_then(|it| self.reports.get(&it));
        report.map(|report| report.diagnostics.clone()).unwrap_or_default()
    }

    pub(in crate::server) fn has_untold_files(&self) -> bool {
        !self.untold.is_empty()
    }

    pub(super) fn has_files_under(&self, path: &Path) -> bool {
        has_any_under(&self.files, path)
    }

    /// From now on the document's own diagnostics stand for the file.
    pub(super) fn note_opening(&mut self, path: &Path) {
        self.reports.remove(path);
        self.untold.remove(path);
    }

    /// Has the checker look for stale results.
    pub(in crate::server) fn look_again(&mut self) {
        self.epoch += 1;
        self.wake_checker.notify_one();
    }
}

impl Session {
    /// `None` while the indexer has work, since that may change both the files and their types.
    pub(in crate::server) fn indexed_workspace(&self) -> Option<Workspace> {
        (self.unindexed.places.is_empty() && !self.unindexed.is_being_indexed).then(|| self.workspace())
    }

    pub(in crate::server) fn workspace(&self) -> Workspace {
        Workspace {
            epoch: self.closed.epoch,
            files: self.closed.files.clone(),
            configs: self.configs.clone(),
            editor_settings: self.editor_settings.clone(),
            abilities: self.abilities,
            project: self.project.clone(),
        }
    }

    /// Replaces the workspace's files at and below these places.
    pub(in crate::server) fn accept_files(&mut self, places: &BTreeSet<PathBuf>, found: &BTreeSet<PathBuf>) {
        let files = &self.closed.files;
        let under = |place| files.range::<PathBuf, _>(place..).take_while(move |file| file.starts_with(place));
        let gone: Vec<PathBuf> = places.iter().flat_map(under).filter(|file| !found.contains(*file)).cloned().collect();
        // The checker tells by the address whether the list has changed.
        if !gone.is_empty() || !found.is_subset(files) {
            let files = Arc::make_mut(&mut self.closed.files);
            gone.iter().for_each(|file| _ = files.remove(file));
            files.extend(found.iter().cloned());
        }
        // A new workspace folder may have broken settings and no files.
        self.unsent.config_errors = true;
        self.wake_publisher();
    }

    pub(in crate::server) fn accept_closed_file(&mut self, path: PathBuf, diagnostics: Vec<Diagnostic>) {
        let closed = &mut self.closed;
        let before = closed.reports.get(&path).map_or(&[][..], |report| &report.diagnostics);
        if before == diagnostics || self.project.buffer(&path).is_some() {
            return;
        }
        if diagnostics.is_empty() {
            closed.reports.remove(&path);
        } else {
            closed.last_report += 1;
            closed.reports.insert(path.clone(), Report { id: closed.last_report, diagnostics });
        }
        closed.untold.insert(path);
        if closed.untold.len() == 1 {
            self.wake_publisher();
        }
    }

    pub(in crate::server) fn accept_config_errors(&mut self, errors: Vec<Arc<ConfigError>>) {
        self.closed.config_errors = errors;
        self.unsent.config_errors = true;
        self.wake_publisher();
    }

    /// All closed files have been checked as they were at this epoch.
    pub(in crate::server) fn finish_closed_files(&mut self, epoch: Epoch) {
        self.closed.checked.send_replace(epoch);
        if self.abilities.pulls_diagnostics && !std::mem::take(&mut self.closed.untold).is_empty() {
            self.unsent.refresh |= self.closed.is_pulled;
            self.wake_publisher();
        }
        if !self.unindexed.buffers.is_empty() {
            // One of the files may be the first that needs their definitions.
            self.wake_indexer.notify_one();
        }
    }

    /// The next few closed files whose diagnostics are to be pushed.
    pub(in crate::server) fn take_untold_files(&mut self) -> Vec<Url> {
        if self.abilities.pulls_diagnostics {
            return Vec::new();
        }
        let paths = std::iter::from_fn(|| self.closed.untold.pop_first()).take(MAX_PUSHES_AT_ONCE);
        let uris = paths.filter_map(|path| Url::from_file_path(path).ok()).collect();
        if !self.closed.untold.is_empty() {
            self.wake_publisher();
        }
        uris
    }
}
