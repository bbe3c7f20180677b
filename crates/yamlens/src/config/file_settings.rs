//! All that `yamlens.toml` says of one file.

use std::path::PathBuf;
use std::sync::Arc;

use yamlens_analysis::{Document, ExtraSettings, Mode, Project, Settings};

#[derive(Debug, Default, PartialEq)]
pub(crate) struct FileSettings {
    pub(super) settings: Arc<Settings>,
    pub(super) extra: Arc<ExtraSettings>,
    /// These are the defaults, in place of settings that do not load. Nothing is fixed automatically under them.
    pub(crate) is_broken: bool,
}

impl FileSettings {
    pub(crate) fn in_place_of_broken() -> Self {
        Self { is_broken: true, ..Self::default() }
    }

    /// Parses a text that has these settings.
    pub(crate) fn open(&self, text: &str, path: Option<PathBuf>, project: Arc<Project>, mode: Mode) -> Document {
        let mut document = Document::new(text, path, self.settings.clone(), project, mode);
        document.set_extra_settings(self.extra.clone());
        document
    }

    pub(crate) fn apply_to(&self, document: &mut Document) {
        document.set_settings(self.settings.clone());
        document.set_extra_settings(self.extra.clone());
    }
}
