//! `.Values` and `.Chart`: the two trees that a chart's templates read.

use std::path::Path;
use std::sync::Arc;

use yamlens_consumers::chart::values;
use yamlens_gotemplate::{Reads, Selector};
use yamlens_model::value::{Content, Entries, Reason, Value};
use yamlens_readers::kubectl_key;

pub(super) const VALUES: &str = "Values";
pub(super) const CHART: &str = "Chart";
/// The types that Go gives to `.Values` and to `.Capabilities.APIVersions`.
pub(super) const VALUES_TYPE: &str = "common.Values";
pub(super) const API_VERSIONS_TYPE: &str = "common.VersionSet";

/// The fields of `.Chart`, each with its key in Chart.yaml.
const CHART_FIELDS: [(&str, &str); 14] = [
    ("Name", "name"),
    ("Version", "version"),
    ("AppVersion", "appVersion"),
    ("APIVersion", "apiVersion"),
    ("Description", "description"),
    ("Home", "home"),
    ("Icon", "icon"),
    ("KubeVersion", "kubeVersion"),
    ("Type", "type"),
    ("Annotations", "annotations"),
    ("Keywords", "keywords"),
    ("Sources", "sources"),
    ("Condition", "condition"),
    ("Tags", "tags"),
];

#[derive(Clone)]
pub(super) struct Inputs {
    pub values: Arc<Value>,
    pub chart: Arc<Value>,
}

impl Inputs {
    /// For a template with no chart around it.
    pub(super) fn empty(path: &Path) -> Self {
        Self { values: values::empty(path), chart: values::empty(path) }
    }

    /// The value that each read finds here. The reads may be those of a rendering with other inputs.
    pub(super) fn resolve(&self, reads: &Reads) -> Vec<Option<&Arc<Value>>> {
        let mut found: Vec<Option<&Arc<Value>>> = Vec::with_capacity(reads.all().len());
        for read in reads.all() {
            let value = match (read.parent, &read.selector) {
                (None, Selector::Name(root)) if **root == *VALUES => Some(&self.values),
                (None, _) => Some(&self.chart),
                (Some(parent), Selector::Name(name)) => found[parent].and_then(|mapping| mapping.get(name)),
                (Some(parent), Selector::Index(index)) => found[parent].and_then(|list| list.items().get(*index)),
            };
            found.push(value);
        }
        found
    }
}

/// `.Chart`, from the contents of Chart.yaml.
pub(super) fn chart_metadata(chart_file: &Value) -> Arc<Value> {
    let unset = || chart_file.with_content(Content::Text("".into()));
    let entries = CHART_FIELDS.map(|(field, key)| (field.into(), chart_file.get(key).map_or_else(unset, as_text)));
    chart_file.with_content(Content::Map(Entries::from_iter(entries)))
}

/// Helm makes text of every scalar in these fields.
fn as_text(value: &Arc<Value>) -> Arc<Value> {
    let content = match &value.content {
        Content::Text(_) | Content::Unknown(_) => return value.clone(),
        Content::Null => Content::Text("".into()),
        Content::Bool(_) | Content::Number(_) => value
            .spelling
            .as_deref()
            .and_then(kubectl_key)
            .map_or(Content::Unknown(Reason::Broken), |text| Content::Text(text.into())),
        Content::List(items) => Content::List(items.iter().map(as_text).collect()),
        Content::Map(entries) => Content::Map(entries.iter().map(|(name, it)| (name.clone(), as_text(it))).collect()),
    };
    value.with_content(content)
}
