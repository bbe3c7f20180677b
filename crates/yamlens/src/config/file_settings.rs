//! All that `yamlens.toml` says of one file.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use yamlens_analysis::{Document, Fingerprint, Mode, NamedSchema, Project, Settings};

use crate::disk::paths::absolute;

/// Names a folder to use instead of yamlens's own in the user's cache folder.
pub(crate) const CACHE_VARIABLE: &str = "YAMLENS_CACHE_DIR";

#[derive(Debug, PartialEq)]
pub(crate) struct FileSettings {
    pub(crate) settings: Arc<Settings>,
    /// The file's entries in the baseline.
    pub(crate) baseline: Arc<[Fingerprint]>,
    /// The settings or the baseline do not load, and defaults stand in for them. Nothing is fixed automatically then.
    pub(crate) is_broken: bool,
}

/// Those of a file with no `yamlens.toml`.
impl Default for FileSettings {
    fn default() -> Self {
        let settings = Settings { fetched_schemas: cached_schemas(), ..Settings::default() };
        Self { settings: Arc::new(settings), baseline: Arc::default(), is_broken: false }
    }
}

/// yamlens's own folder in the user's cache.
pub(crate) fn cache_folder() -> Option<&'static Path> {
    static FOLDER: LazyLock<Option<PathBuf>> =
        LazyLock::new(|| match env::var_os(CACHE_VARIABLE).filter(|folder| !folder.is_empty()) {
            Some(folder) => Some(absolute(&env::current_dir().ok()?, Path::new(&folder))),
            None => Some(dirs::cache_dir()?.join("yamlens")),
        });
    FOLDER.as_deref()
}

/// Where fetched schemas are kept, unless the project has a folder for them.
pub(super) fn cached_schemas() -> Option<PathBuf> {
    Some(cache_folder()?.join("schemas"))
}

/// Where fetched charts are kept, unless the project has a folder for them.
pub(crate) fn cached_charts() -> Option<PathBuf> {
    Some(cache_folder()?.join("charts"))
}

impl FileSettings {
    pub(crate) fn in_place_of_broken() -> Self {
        Self { is_broken: true, ..Self::default() }
    }

    /// The schema in a file, as it is applied to a document that has these settings.
    pub(crate) fn schema_in(&self, path: &Path) -> Option<NamedSchema> {
        NamedSchema::in_file(path, &self.settings)
    }

    /// Parses a text that has these settings.
    pub(crate) fn open(&self, text: &str, path: Option<PathBuf>, project: Arc<Project>, mode: Mode) -> Document {
        let mut document = Document::new(text, path, self.settings.clone(), project, mode);
        self.apply_to(&mut document);
        document
    }

    pub(crate) fn apply_to(&self, document: &mut Document) {
        document.set_settings(self.settings.clone());
        document.set_baseline(self.baseline.clone());
    }
}
