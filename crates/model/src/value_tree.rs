//! A document as a parser loads it, with aliases and merge keys resolved. Each value knows where it is written.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use serde_json::Value as Json;
use yamlens_readers::{Reader, Value, is_ordinary, kubectl_key};
use yamlens_syntax::{Kind, MAX_DEPTH, Node, Style};

use super::merge;
use crate::Span;

pub type Entries = BTreeMap<Arc<str>, Arc<ValueNode>>;

#[derive(Clone)]
pub struct ValueNode {
    pub content: Content,
    pub file: Arc<Path>,
    pub span: Span,
    /// The text of a scalar that the reader took for a number or a boolean, or whose value is unknown.
    pub spelling: Option<Box<str>>,
}

#[derive(Clone)]
pub enum Content {
    /// Broken, or left to another tool to fill in.
    Unknown,
    Null,
    Bool(bool),
    Number(f64),
    Text(Arc<str>),
    List(Vec<Arc<ValueNode>>),
    Map(Entries),
}

impl Content {
    pub fn of_scalar(node: Node<'_>, style: Style, reader: Reader) -> Self {
        let text = node.text();
        // SOPS leaves `ENC[…]` in place of a value of any type.
        if (style == Style::Plain && node.is_opaque()) || text.starts_with("ENC[") {
            return Self::Unknown;
        }
        let value = match (node.tag(), style) {
            (Some(tag), _) if tag == "!!binary" => return Self::Unknown,
            (Some(tag), _) => reader.read_tagged(&tag, &text),
            (None, Style::Plain) => reader.read(&text),
            (None, _) => Value::Str,
        };
        match value {
            Value::Str => Self::Text(text.into()),
            Value::Null => Self::Null,
            Value::Bool(truth) => Self::Bool(truth),
            value => value.as_f64().map_or(Self::Unknown, Self::Number),
        }
    }
}

impl ValueNode {
    pub fn entries(&self) -> Option<&Entries> {
        match &self.content {
            Content::Map(entries) => Some(entries),
            _ => None,
        }
    }

    pub fn get(&self, key: &str) -> Option<&Arc<Self>> {
        self.entries()?.get(key)
    }

    pub fn items(&self) -> &[Arc<Self>] {
        match &self.content {
            Content::List(items) => items,
            _ => &[],
        }
    }

    /// The same values without their origins. A scalar whose value is unknown is the text that stands there.
    pub fn to_json(&self) -> Json {
        match &self.content {
            Content::Unknown => self.spelling.as_deref().map_or(Json::Null, Json::from),
            Content::Null => Json::Null,
            Content::Bool(truth) => (*truth).into(),
            Content::Number(number) if number.fract() == 0.0 => (*number as i64).into(),
            Content::Number(number) => (*number).into(),
            Content::Text(text) => (**text).into(),
            Content::List(items) => items.iter().map(|item| item.to_json()).collect(),
            Content::Map(entries) => entries.iter().map(|(key, value)| (&**key, value.to_json())).collect(),
        }
    }
}

/// How a key becomes the name of an entry.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum KeyNames {
    AsWritten,
    /// It is read like a value and printed again, so `on` becomes `true`.
    AsKubectl,
}

impl KeyNames {
    /// `None` for a key that is rejected, or an alias that stands for nothing.
    pub fn of(self, key: Node<'_>) -> Option<Arc<str>> {
        let key = key.resolved()?;
        if self == Self::AsKubectl && key.kind() == Kind::Scalar(Style::Plain) && !is_ordinary(key.written()) {
            return kubectl_key(&key.text()).map(Arc::from);
        }
        Some(key.text().into())
    }
}

/// Loads the documents of one file.
pub struct Loader {
    file: Arc<Path>,
    reader: Reader,
    key_names: KeyNames,
    /// How many more values aliases may add. Those past that are unknown, which stops an alias bomb.
    alias_budget: usize,
}

impl Loader {
    pub fn new(file: &Path, reader: Reader, key_names: KeyNames, alias_budget: usize) -> Self {
        Self { file: file.into(), reader, key_names, alias_budget }
    }

    pub fn load(&mut self, node: Node<'_>) -> Arc<ValueNode> {
        self.value(node, 0, false)
    }

    fn value(&mut self, written: Node<'_>, depth: usize, is_aliased: bool) -> Arc<ValueNode> {
        let is_aliased = is_aliased || written.kind() == Kind::Alias;
        self.alias_budget = self.alias_budget.saturating_sub(usize::from(is_aliased));
        let is_over_budget = is_aliased && self.alias_budget == 0;
        let node = written.resolved().filter(|_| depth < MAX_DEPTH && !is_over_budget).unwrap_or(written);
        let content = match node.kind() {
            _ if is_over_budget => Content::Unknown,
            Kind::Alias => Content::Unknown,
            Kind::Scalar(style) => Content::of_scalar(node, style, self.reader),
            Kind::Sequence => {
                Content::List(node.children().map(|item| self.value(item.value, depth + 1, is_aliased)).collect())
            }
            Kind::Mapping => Content::Map(self.entries(node, depth + 1, is_aliased)),
        };
        let is_spelt = match content {
            Content::Bool(_) | Content::Number(_) => node.tag_span().is_none(),
            Content::Unknown => matches!(node.kind(), Kind::Scalar(_)),
            _ => false,
        };
        let spelling = is_spelt.then(|| node.text().into());
        Arc::new(ValueNode { content, file: self.file.clone(), span: node.span(), spelling })
    }

    fn entries(&mut self, mapping: Node<'_>, depth: usize, is_aliased: bool) -> Entries {
        let merged = if self.alias_budget == 0 {
            // Gathering the keys of merged mappings is work too, and must end with the budget.
            merge::own_entries(mapping)
        } else {
            merge::entries(mapping, self.reader.merge_order())
        };
        // Of entries with one name, `collect` keeps the last, so the weakest go first.
        let weakest_first = merged.into_iter().rev();
        let loaded = weakest_first.filter_map(|entry| {
            Some((self.key_names.of(entry.key)?, self.value(entry.value, depth, is_aliased || entry.is_aliased)))
        });
        loaded.collect()
    }
}
