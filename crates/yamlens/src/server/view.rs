//! What a piece of work on a document gets to see.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ropey::Rope;
use tower_lsp::lsp_types::Url;
use yamlens_analysis::{DeploymentFacts, Document, Project};
use yamlens_workspace::{Lookup, Snapshot};

use super::capabilities::Abilities;
use super::positions::Encoding;
use super::preferences::Preferences;
use crate::config::{Configs, FileSettings};
use crate::walk;

/// The session as it was when the work was asked for. Later messages do not show in it.
pub(super) struct Context {
    pub uri: Url,
    /// A file that is not open has none.
    pub version: Option<i32>,
    pub path: Option<PathBuf>,
    pub text: Rope,
    pub settings: Arc<FileSettings>,
    pub excluded: bool,
    pub project: Arc<Project>,
    pub snapshot: Snapshot,
    pub abilities: Abilities,
    pub encoding: Encoding,
    pub preferences: Arc<Preferences>,
}

impl Context {
    /// Whether the document's deployments are worked out behind its own check. The client has to be told when they are.
    pub(super) fn defers_deployments(&self) -> bool {
        let can_be_told = !self.abilities.pulls_diagnostics || self.abilities.refreshes_diagnostics;
        can_be_told && self.path.is_some() && !self.excluded
    }

    pub(super) fn deployment_facts(&self, lookup: &Lookup<'_>) -> DeploymentFacts {
        let path = self.path.as_deref().expect("only a file's deployments are deferred");
        DeploymentFacts::of(path, &self.settings.settings, lookup)
    }

    /// The text of another file, saved or not. One that cannot be read is empty.
    pub(super) fn other_text(&self, path: &Path) -> Rope {
        Lookup::new(&self.project, &self.snapshot).read(path).unwrap_or_default().into()
    }
}

/// A file's settings, and whether they exclude it. With broken settings, an open file is checked as if it had none.
pub(super) fn settings_of(configs: &Configs, path: Option<&Path>) -> (FileSettings, bool) {
    if path.is_some_and(is_stray_helper) {
        return (FileSettings::default(), true);
    }
    match path.and_then(|path| Some((path, configs.above(path)?))) {
        Some((path, Ok(config))) => (config.settings_for(path), configs.excludes(path, false)),
        Some((_, Err(_))) => (FileSettings::in_place_of_broken(), false),
        None => Default::default(),
    }
}

/// Editors send every file that is named like a chart's helpers or notes, but other projects have such names too.
fn is_stray_helper(path: &Path) -> bool {
    walk::is_named_like_helper(path) && !path.ancestors().any(|above| above.join("Chart.yaml").exists())
}

/// A document that has the text and the settings of its context.
pub(super) struct View<'a> {
    pub document: &'a mut Document,
    pub context: &'a Context,
}
