//! How Helm loads a values file or a Chart.yaml, and how one set of values overrides another.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use yamlens_model::file::parse_once;
use yamlens_model::value::{Content, Entries, FileRange, KeyNames, Loader, Origin, Reason, Value};
use yamlens_readers::{Reader, go_float};
use yamlens_syntax::{Kind, Node, Source};
use yamlens_workspace::{FileId, Lookup, Query};

/// The values in a text. Each of its documents overrides those before it.
pub fn load(source: &Source, path: &Path) -> Arc<Value> {
    let mut loader = Loader::new(FileId::new(path), Reader::Kubectl, KeyNames::AsKubectl);
    let mappings = source.roots().filter(|root| root.kind() == Kind::Mapping && source.refusal().is_none());
    let documents = mappings.map(|root| loader.load(root));
    documents.reduce(|earlier, later| overridden(&earlier, &later)).unwrap_or_else(|| empty(path))
}

/// The documents that Helm 4 merges in, and that Helm 3 does not read.
pub fn later_documents(source: &Source) -> impl Iterator<Item = Node<'_>> {
    source.roots().filter(|root| root.kind() == Kind::Mapping).skip(1)
}

/// Whether a value is written in one of the [`later_documents`] of its file.
pub fn is_in_later_document(value: &Value, lookup: &Lookup<'_>) -> bool {
    lookup.get(&SecondDocumentIn(value.origin.file)).is_some_and(|start| start <= value.origin.span.start)
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct SecondDocumentIn(FileId);

impl Query for SecondDocumentIn {
    type Value = Option<usize>;

    fn compute(&self, lookup: &Lookup<'_>) -> Option<usize> {
        later_documents(&parse_once(&lookup.read(&self.0).ok()?)).next().map(|root| root.span().start)
    }
}

/// Where a file first fails to be YAML.
pub fn first_syntax_error(path: PathBuf, lookup: &Lookup<'_>) -> Option<FileRange> {
    lookup.get(&ValuesIn(path)).first_syntax_error.clone()
}

pub fn empty(path: &Path) -> Arc<Value> {
    Value::new(Content::Map(Entries::new()), Origin::new(FileId::new(path), 0..0))
}

/// The values in a file. One that is missing is empty, and one outside the workspace unknown.
pub fn in_file(path: PathBuf, lookup: &Lookup<'_>) -> Arc<Value> {
    lookup.get(&ValuesIn(path)).values.clone()
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct ValuesIn(PathBuf);

struct Loaded {
    values: Arc<Value>,
    first_syntax_error: Option<FileRange>,
}

impl Query for ValuesIn {
    type Value = Loaded;

    fn compute(&self, lookup: &Lookup<'_>) -> Loaded {
        let text = lookup.read(&self.0);
        if text.is_err() && lookup.is_outside(&self.0) {
            let values = empty(&self.0).with_content(Content::Unknown(Reason::Missing));
            return Loaded { values, first_syntax_error: None };
        }
        let source = parse_once(&text.unwrap_or_default());
        let error = source.harmful_faults().find(|fault| !fault.near_placeholder);
        let first_syntax_error = error.map(|fault| FileRange { file: FileId::new(&self.0), span: fault.span });
        Loaded { values: load(&source, &self.0), first_syntax_error }
    }
}

/// Mappings are merged, and all else replaces the default. What is not overridden is shared, not copied.
pub fn overridden(defaults: &Value, overrides: &Arc<Value>) -> Arc<Value> {
    let (Some(default_entries), Some(overriding_entries)) = (defaults.entries(), overrides.entries()) else {
        return overrides.clone();
    };
    let mut entries = default_entries.clone();
    for (name, value) in overriding_entries {
        let merged = default_entries.get(name).map_or_else(|| value.clone(), |default| overridden(default, value));
        entries.insert(name.clone(), merged);
    }
    overrides.with_content(Content::Map(entries))
}

/// What Go prints for a scalar.
pub fn printed(value: &Value) -> Option<String> {
    match &value.content {
        Content::Bool(truth) => Some(truth.to_string()),
        Content::Number(number) => Some(go_float(*number)),
        Content::Text(text) => Some(text.to_string()),
        _ => None,
    }
}
