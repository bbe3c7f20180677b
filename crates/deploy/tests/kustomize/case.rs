//! A case is a set of files in one text, in which `## PATH` starts each file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use yamlens_deploy::kustomize::build_folder;
use yamlens_deploy::rendered::Rendered;
use yamlens_model::value::FileRange;
use yamlens_schema::Field;
use yamlens_workspace::{FileId, Files, Lookup, Project};

pub(crate) const TOP: &str = "/case";

#[derive(Clone)]
pub(crate) struct Case {
    pub files: BTreeMap<PathBuf, String>,
}

impl Case {
    /// What comes before the first `##` is the top kustomization.
    pub(crate) fn parse(text: &str) -> Self {
        let mut files = BTreeMap::<PathBuf, String>::new();
        let mut path = Path::new(TOP).join("kustomization.yaml");
        for line in text.split_inclusive('\n') {
            match line.strip_prefix("## ") {
                Some(name) => path = Path::new(TOP).join(name.trim()),
                None => files.entry(path.clone()).or_default().push_str(line),
            }
        }
        Self { files }
    }

    pub(crate) fn with_lookup<T>(&self, work: impl FnOnce(&Lookup<'_>) -> T) -> T {
        let project = Project::new(Arc::new(self.clone()));
        work(&Lookup::new(&project, &project.snapshot()))
    }

    pub(crate) fn build(&self) -> Arc<Rendered> {
        self.with_lookup(|lookup| build_folder(FileId::new(Path::new(TOP)), lookup))
    }

    pub(crate) fn text_at(&self, range: &FileRange) -> &str {
        &self.files[range.file.path()][range.span.clone()]
    }

    pub(crate) fn line_at(&self, range: &FileRange) -> &str {
        let text = &self.files[range.file.path()];
        let start = text[..range.span.start].rfind('\n').map_or(0, |at| at + 1);
        text[start..].lines().next().unwrap_or_default()
    }
}

impl Files for Case {
    fn read(&self, path: &Path) -> Result<String, String> {
        self.files.get(path).cloned().ok_or_else(|| "there is no such file".into())
    }

    fn exists(&self, path: &Path) -> bool {
        self.files.keys().any(|file| file.starts_with(path))
    }

    fn list(&self, folder: &Path, deep: bool) -> Vec<PathBuf> {
        let is_in = |file: &&PathBuf| if deep { file.starts_with(folder) } else { file.parent() == Some(folder) };
        self.files.keys().filter(is_in).cloned().collect()
    }

    fn custom_resource(&self, _: &str, _: &str) -> Option<Field> {
        None
    }
}
