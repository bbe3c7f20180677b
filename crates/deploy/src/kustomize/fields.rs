//! Reads the fields of a kustomization. Go decodes them as JSON, so their names match in any case.

use std::sync::Arc;

use yamlens_model::value::{Content, Value};
use yamlens_readers::{Reader, Value as Reading};

use crate::edit::{self, is_null, written};

pub(super) trait Fields {
    /// A null counts as absent.
    fn field_or_empty(&self, name: &str) -> Option<&Arc<Value>>;

    /// An empty text counts as absent too.
    fn field(&self, name: &str) -> Option<&Arc<Value>> {
        self.field_or_empty(name).filter(|value| value.text() != Some(""))
    }

    /// Empty if it is absent.
    fn text_field(&self, name: &str) -> &str {
        self.field(name).map_or("", |value| written(value))
    }

    fn list_field(&self, name: &str) -> &[Arc<Value>] {
        self.field(name).map_or(&[], |list| list.items())
    }

    /// The parser of kustomizations takes `yes` and `on` for `true`.
    fn flag(&self, name: &str) -> bool {
        self.field(name).is_some_and(|value| {
            value.content == Content::Bool(true) || Reader::Kubectl.read(written(value)) == Reading::Bool(true)
        })
    }
}

impl Fields for Value {
    fn field_or_empty(&self, name: &str) -> Option<&Arc<Value>> {
        let entries = self.entries()?;
        let in_other_case = || entries.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value);
        entries.get(name).or_else(in_other_case).filter(|value| !is_null(value))
    }
}

/// A value of `labels`, `commonLabels` or their like. Go decodes those into strings, and so a null is an empty one.
pub(super) fn pair_value(value: &Arc<Value>) -> Arc<Value> {
    if is_null(value) { edit::text("", &value.origin) } else { edit::as_text(value) }
}
