//! A values file as Helm loads it, with the place of each value, and how one file overrides another.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use yamlens_readers::{Reader, Value, go_float, kubectl_key};
use yamlens_syntax::{Kind, MAX_DEPTH, Node, Source, Style};

use crate::Span;

/// Aliases may add this many values to a file, which stops an alias bomb.
const MOST_ALIASED_VALUES: usize = 50_000;

pub(super) type Entries = BTreeMap<Arc<str>, Arc<Setting>>;

#[derive(Clone)]
pub(super) struct Setting {
    pub content: Content,
    pub file: Arc<Path>,
    pub span: Span,
    /// How a number or a boolean is spelt in the file.
    pub spelling: Option<Box<str>>,
}

#[derive(Clone)]
pub(super) enum Content {
    /// Broken, or left to another tool to fill in.
    Unknown,
    Null,
    Bool(bool),
    Number(f64),
    Text(Arc<str>),
    List(Vec<Arc<Setting>>),
    Map(Entries),
}

impl Setting {
    pub(super) fn load(source: &Source, file: &Path) -> Arc<Self> {
        let mut loader = Loader { file: file.into(), budget: MOST_ALIASED_VALUES };
        let empty = Self { content: Content::Map(Entries::new()), file: file.into(), span: 0..0, spelling: None };
        let documents = source.roots().filter(|root| root.kind() == Kind::Mapping && source.refusal().is_none());
        let mut documents = documents.map(|root| loader.load(root, 0, false));
        let first = documents.next().unwrap_or_else(|| Arc::new(empty));
        documents.fold(first, |below, above| below.under(&above))
    }

    pub(super) fn entries(&self) -> Option<&Entries> {
        match &self.content {
            Content::Map(entries) => Some(entries),
            _ => None,
        }
    }

    pub(super) fn get(&self, key: &str) -> Option<&Arc<Self>> {
        self.entries()?.get(key)
    }

    pub(super) fn items(&self) -> &[Arc<Self>] {
        match &self.content {
            Content::List(items) => items,
            _ => &[],
        }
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

struct Loader {
    file: Arc<Path>,
    budget: usize,
}

impl Loader {
    fn load(&mut self, written: Node<'_>, depth: usize, aliased: bool) -> Arc<Setting> {
        let aliased = aliased || written.kind() == Kind::Alias;
        self.budget = self.budget.saturating_sub(usize::from(aliased));
        let node = written.resolved().filter(|_| depth < MAX_DEPTH && (self.budget > 0 || !aliased)).unwrap_or(written);
        let content = match node.kind() {
            _ if aliased && self.budget == 0 => Content::Unknown,
            Kind::Alias => Content::Unknown,
            Kind::Scalar(style) => scalar(node, style),
            Kind::Sequence => {
                Content::List(node.children().map(|item| self.load(item.value, depth + 1, aliased)).collect())
            }
            Kind::Mapping => Content::Map(self.entries(node, depth + 1, aliased)),
        };
        let is_guessed = matches!(content, Content::Bool(_) | Content::Number(_)) && node.tag_span().is_none();
        let spelling = is_guessed.then(|| node.written().into());
        Arc::new(Setting { content, file: self.file.clone(), span: node.span(), spelling })
    }

    fn entries(&mut self, mapping: Node<'_>, depth: usize, aliased: bool) -> Entries {
        let mut entries = Entries::new();
        for (key, value) in mapping.children().filter_map(|child| Some((child.key?.resolved()?, child.value))) {
            let value = self.load(value, depth, aliased);
            if key.written() == "<<" {
                // go-yaml v2 lets a merge override the keys that stand before it.
                let merged = value.items().iter().rev().chain([&value]).filter_map(|map| map.entries());
                merged.for_each(|map| entries.extend(map.clone()));
            } else if let Some(name) = key_name(key) {
                entries.insert(name, value);
            }
        }
        entries
    }
}

/// The text that a key becomes.
pub(super) fn key_name(key: Node<'_>) -> Option<Arc<str>> {
    let is_guessed = key.kind() == Kind::Scalar(Style::Plain) && !yamlens_readers::is_ordinary(key.written());
    if is_guessed { kubectl_key(&key.text()).map(Arc::from) } else { Some(key.text().into()) }
}

pub(super) fn scalar(node: Node<'_>, style: Style) -> Content {
    let text = node.text();
    let value = match (node.tag(), style) {
        _ if (style == Style::Plain && node.is_opaque()) || text.starts_with("ENC[") => Value::Error,
        (Some(tag), _) if tag == "!!binary" => Value::Error,
        (Some(tag), _) => Reader::Kubectl.read_tagged(&tag, &text),
        (None, Style::Plain) => Reader::Kubectl.read(&text),
        (None, _) => Value::Str,
    };
    match value {
        Value::Str => Content::Text(text.into()),
        Value::Null => Content::Null,
        Value::Bool(truth) => Content::Bool(truth),
        value => value.as_f64().map_or(Content::Unknown, Content::Number),
    }
}
