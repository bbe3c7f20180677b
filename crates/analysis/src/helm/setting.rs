//! A values file as Helm loads it, with the place of each value, and how one file overrides another.

use std::path::Path;
use std::sync::Arc;

use yamlens_readers::{Reader, go_float};
use yamlens_syntax::{Kind, Source};

pub(super) use crate::model::value_tree::{Content, Entries, ValueNode as Setting};
use crate::model::value_tree::{KeyNames, Loader};

/// Aliases may add this many values to a file, which stops an alias bomb.
const MOST_ALIASED_VALUES: usize = 50_000;

impl Setting {
    pub(super) fn load(source: &Source, file: &Path) -> Arc<Self> {
        let mut loader = Loader::new(file, Reader::Kubectl, KeyNames::AsKubectl, MOST_ALIASED_VALUES);
        let empty = Self { content: Content::Map(Entries::new()), file: file.into(), span: 0..0, spelling: None };
        let documents = source.roots().filter(|root| root.kind() == Kind::Mapping && source.refusal().is_none());
        let mut documents = documents.map(|root| loader.load(root));
        let first = documents.next().unwrap_or_else(|| Arc::new(empty));
        documents.fold(first, |below, above| below.under(&above))
    }

    /// What Go prints for a scalar.
    pub(super) fn printed(&self) -> Option<String> {
        match &self.content {
            Content::Bool(truth) => Some(truth.to_string()),
            Content::Number(number) => Some(go_float(*number)),
            Content::Text(text) => Some(text.to_string()),
            _ => None,
        }
    }

    pub(super) fn holding(&self, content: Content) -> Arc<Self> {
        Arc::new(Self { content, file: self.file.clone(), span: self.span.clone(), spelling: self.spelling.clone() })
    }

    /// Whether a collection has anything in it. Helm drops the nulls in a mapping, though not from every file.
    pub(super) fn is_filled(&self) -> Option<bool> {
        match self.entries().filter(|entries| !entries.is_empty()) {
            Some(entries) => entries.values().any(|value| !matches!(value.content, Content::Null)).then_some(true),
            None => Some(!self.items().is_empty()),
        }
    }

    /// Whether a parent's null takes a subchart's default away depends on Helm's version, and on the other files given.
    pub(super) fn passed_down_to(self: &Arc<Self>, defaults: &Self) -> Arc<Self> {
        match (&self.content, &defaults.content) {
            (Content::Null, Content::Null) => self.clone(),
            (Content::Null, _) => self.holding(Content::Unknown),
            (Content::Map(entries), Content::Map(_)) => {
                let passed = |(key, value): (&Arc<str>, &Arc<Self>)| {
                    (
                        key.clone(),
                        defaults.get(key).map_or_else(|| value.clone(), |default| value.passed_down_to(default)),
                    )
                };
                self.holding(Content::Map(entries.iter().map(passed).collect()))
            }
            _ => self.clone(),
        }
    }

    /// This mapping with one entry set.
    pub(super) fn with(&self, key: &str, value: Arc<Self>) -> Arc<Self> {
        let mut entries = self.entries().cloned().unwrap_or_default();
        entries.insert(key.into(), value);
        self.holding(Content::Map(entries))
    }

    /// These defaults under an override. Mappings are merged, and all else replaces the default.
    pub(super) fn under(&self, above: &Arc<Self>) -> Arc<Self> {
        let (Some(defaults), Some(overrides)) = (self.entries(), above.entries()) else { return above.clone() };
        let mut entries = defaults.clone();
        for (key, value) in overrides {
            entries
                .insert(key.clone(), defaults.get(key).map_or_else(|| value.clone(), |default| default.under(value)));
        }
        above.holding(Content::Map(entries))
    }
}
