//! Work on all files of the workspace, open or not.

pub(super) mod checker;
pub(super) mod fixes;
pub(super) mod pull;
mod results;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ropey::Rope;
use tower_lsp::lsp_types::Url;
use yamlens_analysis::{Document, Mode, Project, Snapshot};

use super::capabilities::Abilities;
use super::preferences::{EditorSettings, Preferences};
use super::session::{Epoch, Shared};
use super::view::Context;
use crate::config::{Configs, FileSettings};
use crate::locks::lock;

/// A closed file of more megabytes than this is passed over. It is most likely a dump, and would take more memory
/// than all the rest.
const MAX_MEGABYTES: u64 = 8;

/// The editor does not tell the language of a file that is not open.
const LANGUAGE: &str = "yaml";

/// The session's workspace as it was at one moment.
#[derive(Clone)]
pub(super) struct Workspace {
    pub epoch: Epoch,
    pub files: Arc<BTreeSet<PathBuf>>,
    pub configs: Arc<Configs>,
    pub editor_settings: Arc<EditorSettings>,
    pub abilities: Abilities,
    pub project: Arc<Project>,
}

/// All the settings of one file.
#[derive(Clone, PartialEq)]
struct Setup {
    settings: Arc<FileSettings>,
    preferences: Arc<Preferences>,
}

impl Workspace {
    fn preferences(&self, path: &Path) -> Preferences {
        self.editor_settings.for_file(Some(path), LANGUAGE)
    }

    /// `None` for a file that `check` passes over: one that is excluded, or whose settings are broken.
    fn setup(&self, path: &Path, preferences: Preferences) -> Option<Setup> {
        let (settings, excluded) = super::view::settings_of(&self.configs, Some(path));
        (!excluded && !settings.is_broken).then(|| Setup { settings: settings.into(), preferences: preferences.into() })
    }

    /// Parses a file as `check` does.
    fn load(&self, path: &Path, text: &str, setup: &Setup, snapshot: Snapshot) -> Option<(Document, Context)> {
        let mut document = setup.settings.open(text, Some(path.into()), self.project.clone(), Mode::Batch);
        document.set_snapshot(Some(snapshot.clone()));
        let context = Context {
            uri: Url::from_file_path(path).ok()?,
            version: None,
            path: Some(path.into()),
            text: Rope::clone(document.rope()),
            settings: setup.settings.clone(),
            excluded: false,
            project: self.project.clone(),
            snapshot,
            abilities: self.abilities,
            encoding: self.abilities.encoding,
            preferences: setup.preferences.clone(),
        };
        Some((document, context))
    }
}

fn is_too_large(path: &Path) -> bool {
    path.metadata().is_ok_and(|metadata| metadata.len() > MAX_MEGABYTES << 20)
}

/// Waits until the list of files and their diagnostics have taken in all that has happened so far.
async fn caught_up(shared: &Shared) {
    let (epoch, mut checked) = {
        let closed = &lock(shared).closed;
        (closed.epoch, closed.checked.subscribe())
    };
    _ = checked.wait_for(|checked| *checked >= epoch).await;
}
