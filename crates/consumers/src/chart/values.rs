//! How Helm loads a values file or a Chart.yaml, and how one set of values overrides another.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use yamlens_model::file::parse_once;
use yamlens_model::value_tree::{Content, Entries, KeyNames, Loader, ValueNode};
use yamlens_readers::{Reader, go_float};
use yamlens_syntax::{Kind, Node, Source};
use yamlens_workspace::{Lookup, Query};

/// Aliases may add this many values to a file, which stops an alias bomb.
pub(super) const MAX_ALIASED_VALUES: usize = 50_000;

/// The values in a text. Each of its documents overrides those before it.
pub fn load(source: &Source, path: &Path) -> Arc<ValueNode> {
    let mut loader = Loader::new(path, Reader::Kubectl, KeyNames::AsKubectl, MAX_ALIASED_VALUES);
    let mappings = source.roots().filter(|root| root.kind() == Kind::Mapping && source.refusal().is_none());
    let documents = mappings.map(|root| loader.load(root));
    documents.reduce(|earlier, later| overridden(&earlier, &later)).unwrap_or_else(|| empty(path))
}

/// The documents that Helm 4 merges in, and that Helm 3 does not read.
pub fn later_documents(source: &Source) -> impl Iterator<Item = Node<'_>> {
    source.roots().filter(|root| root.kind() == Kind::Mapping).skip(1)
}

/// Whether a value is written in one of the [`later_documents`] of its file.
pub fn is_in_later_document(value: &ValueNode, lookup: &Lookup<'_>) -> bool {
    lookup.get(&SecondDocumentIn(value.file.clone())).is_some_and(|start| start <= value.span.start)
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct SecondDocumentIn(Arc<Path>);

impl Query for SecondDocumentIn {
    type Value = Option<usize>;

    fn compute(&self, lookup: &Lookup<'_>) -> Option<usize> {
        later_documents(&parse_once(&lookup.read(&self.0).ok()?)).next().map(|root| root.span().start)
    }
}

pub fn empty(path: &Path) -> Arc<ValueNode> {
    Arc::new(ValueNode { content: Content::Map(Entries::new()), file: path.into(), span: 0..0, spelling: None })
}

/// The values in a file. One that is missing is empty.
pub fn in_file(path: PathBuf, lookup: &Lookup<'_>) -> Arc<ValueNode> {
    Arc::clone(&lookup.get(&ValuesIn(path)))
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct ValuesIn(PathBuf);

impl Query for ValuesIn {
    type Value = Arc<ValueNode>;

    fn compute(&self, lookup: &Lookup<'_>) -> Arc<ValueNode> {
        load(&parse_once(&lookup.read(&self.0).unwrap_or_default()), &self.0)
    }
}

/// Mappings are merged, and all else replaces the default. What is not overridden is shared, not copied.
pub fn overridden(defaults: &ValueNode, overrides: &Arc<ValueNode>) -> Arc<ValueNode> {
    let (Some(default_entries), Some(overriding_entries)) = (defaults.entries(), overrides.entries()) else {
        return overrides.clone();
    };
    let mut entries = default_entries.clone();
    for (name, value) in overriding_entries {
        let merged = default_entries.get(name).map_or_else(|| value.clone(), |default| overridden(default, value));
        entries.insert(name.clone(), merged);
    }
    with_content(overrides, Content::Map(entries))
}

/// Another value that is written in the same place.
pub fn with_content(value: &ValueNode, content: Content) -> Arc<ValueNode> {
    Arc::new(ValueNode {
        content,
        file: value.file.clone(),
        span: value.span.clone(),
        spelling: value.spelling.clone(),
    })
}

/// What Go prints for a scalar.
pub fn printed(value: &ValueNode) -> Option<String> {
    match &value.content {
        Content::Bool(truth) => Some(truth.to_string()),
        Content::Number(number) => Some(go_float(*number)),
        Content::Text(text) => Some(text.to_string()),
        _ => None,
    }
}
