//! Documents in a project that exists only in memory.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use yamlens_analysis::{Document, Field, Files, InlayLevel, Mode, Project};

struct Memory(Vec<(PathBuf, String)>);

impl Files for Memory {
    fn read(&self, path: &Path) -> Result<String, String> {
        self.0.iter().find(|(name, _)| name == path).map(|(_, text)| text.clone()).ok_or("there is no such file".into())
    }

    fn exists(&self, path: &Path) -> bool {
        self.0.iter().any(|(name, _)| name.starts_with(path))
    }

    fn list(&self, folder: &Path, deep: bool) -> Vec<PathBuf> {
        let is_inside = |path: &&PathBuf| if deep { path.starts_with(folder) } else { path.parent() == Some(folder) };
        self.0.iter().map(|(name, _)| name).filter(is_inside).cloned().collect()
    }

    fn custom_resource(&self, _api_version: &str, _kind: &str) -> Option<Field> {
        None
    }
}

/// Each file is a path and a text.
pub(crate) fn project(files: &[(&str, &str)]) -> Arc<Project> {
    let memory = Memory(files.iter().map(|(path, text)| (path.into(), (*text).into())).collect());
    Arc::new(Project::new(Arc::new(memory)))
}

/// Opens the file `files[index]`.
pub(crate) fn open(files: &[(&str, &str)], index: usize, mode: Mode) -> Document {
    let (path, text) = files[index];
    Document::new(text, Some(path.into()), Arc::default(), project(files), mode)
}

/// All that an editor would show of a document, with a hover at each of these offsets.
pub(crate) fn shown(document: &mut Document, offsets: impl IntoIterator<Item = usize>) -> String {
    let text = document.rope().to_string();
    for finding in document.findings() {
        let edits = finding.fixes.iter().flat_map(|fix| &fix.edits).map(|edit| &edit.span);
        assert!(edits.chain([&finding.span]).all(|span| text.get(span.clone()).is_some()), "astray: {finding:?}");
    }
    let hovers: Vec<_> = offsets.into_iter().map(|at| document.hover(text.floor_char_boundary(at))).collect();
    let hints = document.inlay_hints(0..text.len(), InlayLevel::Surprising);
    format!("{:#?}\n{hovers:#?}\n{hints:?}", document.findings())
}
