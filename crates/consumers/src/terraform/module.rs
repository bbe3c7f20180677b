//! The files of one module, and what it makes.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use hcl_edit::structure::Body;
use hcl_edit::template::Template;
use yamlens_model::endings::is_terraform_code;
use yamlens_workspace::{Lookup, Query};

use super::evaluator::Evaluator;
use super::outputs::Outputs;

/// A longer file is not parsed.
pub const MAX_BYTES: usize = 2 << 20;

/// A file with its syntax tree.
pub(super) struct Parsed<Tree> {
    pub path: Arc<Path>,
    pub text: String,
    pub tree: Tree,
}

impl<Tree> Parsed<Tree> {
    fn new<E>(path: &Path, text: String, parse: fn(&str) -> Result<Tree, E>) -> Option<Arc<Self>> {
        let tree = (text.len() <= MAX_BYTES).then(|| parse(&text).ok())??;
        Some(Arc::new(Self { path: path.into(), text, tree }))
    }
}

/// The text of the file that is being checked, which counts instead of what the project has at that path.
#[derive(Clone, Copy)]
pub(super) struct Edited<'a> {
    pub path: &'a Path,
    pub text: &'a str,
}

/// The way to a module's files.
#[derive(Clone, Copy)]
pub(super) struct Module<'a> {
    pub folder: &'a Path,
    pub lookup: &'a Lookup<'a>,
    pub edited: Option<Edited<'a>>,
    /// Without this, the text of any file but the code is unknown, so that no result rests on it.
    pub reads_data: bool,
}

impl Module<'_> {
    /// The files that parse. OpenTofu reads `a.tofu` instead of `a.tf`, and Terraform only the latter.
    pub(super) fn code(&self) -> Vec<Arc<Parsed<Body>>> {
        let mut paths = Vec::clone(&self.lookup.get(&CodeIn(self.folder.into())));
        if let Some(Edited { path: own, .. }) = self.edited.filter(|edited| is_terraform_code(edited.path)) {
            paths.retain(|path| path.file_stem() != own.file_stem());
            paths.push(own.into());
            paths.sort();
        }
        let parsed = |path: PathBuf| match self.edited_text(&path) {
            Some(text) => Parsed::new(&path, text.into(), hcl_edit::parser::parse_body),
            None => Option::clone(&self.lookup.get(&CodeFile(path))),
        };
        paths.into_iter().filter_map(parsed).collect()
    }

    pub(super) fn template(&self, path: &Path) -> Option<Arc<Parsed<Template>>> {
        match self.edited_text(path) {
            Some(text) => Parsed::new(path, text.into(), hcl_edit::parser::parse_template),
            None if self.reads_data => Option::clone(&self.lookup.get(&TemplateFile(path.into()))),
            None => None,
        }
    }

    pub(super) fn data(&self, path: &Path) -> Option<String> {
        let read = || self.lookup.read(path).ok().filter(|text| text.len() <= MAX_BYTES);
        self.edited_text(path).map(String::from).or_else(|| self.reads_data.then(read)?)
    }

    fn edited_text(&self, path: &Path) -> Option<&str> {
        self.edited.filter(|edited| edited.path == path).map(|edited| edited.text)
    }
}

/// What the module in `folder` makes, with `text` as the content of `path`.
pub fn outputs_with(folder: &Path, path: &Path, text: &str, lookup: &Lookup<'_>) -> Arc<Outputs> {
    let is_shared = !is_terraform_code(path) || lookup.get(&CodeIn(folder.into())).iter().any(|code| code == path);
    if is_shared && lookup.read(path).is_ok_and(|known| known == text) {
        return lookup.get(&OutputsOf { folder: folder.into(), reads_data: true });
    }
    Arc::new(Evaluator::run(Module { folder, lookup, edited: Some(Edited { path, text }), reads_data: true }))
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct OutputsOf {
    pub folder: PathBuf,
    pub reads_data: bool,
}

impl Query for OutputsOf {
    type Value = Outputs;

    fn compute(&self, lookup: &Lookup<'_>) -> Outputs {
        Evaluator::run(Module { folder: &self.folder, lookup, edited: None, reads_data: self.reads_data })
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct CodeIn(PathBuf);

impl Query for CodeIn {
    type Value = Vec<PathBuf>;

    fn compute(&self, lookup: &Lookup<'_>) -> Vec<PathBuf> {
        let all = lookup.list(&self.0, false);
        let has_twin = |path: &Path| {
            let twin = path.with_extension("tofu");
            twin != path && all.binary_search(&twin).is_ok()
        };
        all.iter().filter(|path| is_terraform_code(path) && !has_twin(path)).cloned().collect()
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct CodeFile(PathBuf);

impl Query for CodeFile {
    type Value = Option<Arc<Parsed<Body>>>;

    fn compute(&self, lookup: &Lookup<'_>) -> Self::Value {
        Parsed::new(&self.0, lookup.read(&self.0).ok()?, hcl_edit::parser::parse_body)
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct TemplateFile(PathBuf);

impl Query for TemplateFile {
    type Value = Option<Arc<Parsed<Template>>>;

    fn compute(&self, lookup: &Lookup<'_>) -> Self::Value {
        Parsed::new(&self.0, lookup.read(&self.0).ok()?, hcl_edit::parser::parse_template)
    }
}
