//! The value of an HCL expression. Unlike a deployed value, it may be one of several, or a text with unknown parts.

use std::collections::BTreeMap;
use std::sync::Arc;

use yamlens_model::value::FileRange;
use yamlens_workspace::FileId;

use super::text::Text;

/// How many of the names on a value's route are kept.
const MAX_ROUTE: usize = 32;

#[derive(Clone, Default)]
pub struct Value {
    pub kind: Kind,
    /// The literal or the call that it comes from.
    pub written_at: Option<FileRange>,
    /// The variables and locals that it has passed through, in order.
    pub route: Vec<Arc<str>>,
    /// It rests on a variable's default or on a `.tfvars` file, either of which a caller may replace.
    pub is_default: bool,
}

#[derive(Clone, Default)]
pub enum Kind {
    #[default]
    Unknown,
    Null,
    Bool(bool),
    /// As Terraform prints it.
    Number(String),
    Text(Arc<Text>),
    /// If `is_open`, there may be further items anywhere.
    List {
        items: Arc<[Value]>,
        is_open: bool,
    },
    /// If `is_open`, there may be further keys.
    Object {
        entries: Arc<BTreeMap<String, Value>>,
        is_open: bool,
    },
    /// One of these, none of which is itself a choice.
    Either(Arc<[Value]>),
    /// A text in base64, which is taken to be decoded again wherever it goes.
    Base64(Arc<Value>),
}

/// A choice among more values than this is unknown.
const MAX_ALTERNATIVES: usize = 16;

impl From<Kind> for Value {
    fn from(kind: Kind) -> Self {
        Self { kind, ..Self::default() }
    }
}

impl From<Text> for Value {
    fn from(text: Text) -> Self {
        Self { is_default: text.has_default, ..Kind::Text(Arc::new(text)).into() }
    }
}

impl Value {
    pub(super) fn string(content: &str) -> Self {
        Text::made(content).into()
    }

    pub(super) fn list(items: impl IntoIterator<Item = Self>) -> Self {
        Kind::List { items: items.into_iter().collect(), is_open: false }.into()
    }

    pub(super) fn object(entries: BTreeMap<String, Self>) -> Self {
        Kind::Object { entries: Arc::new(entries), is_open: false }.into()
    }

    /// The same collection, which may have further items or keys if `condition` holds.
    pub(super) fn open_if(mut self, condition: bool) -> Self {
        if let Kind::List { is_open, .. } | Kind::Object { is_open, .. } = &mut self.kind {
            *is_open |= condition;
        }
        self
    }

    pub(super) fn written_in(self, range: FileRange) -> Self {
        Self { written_at: Some(range), ..self }
    }

    /// The `.tfvars` file that it is written in, if it is.
    pub fn tfvars_file(&self) -> Option<FileId> {
        self.written_at.as_ref().map(|range| range.file).filter(|file| file.extension() == Some("tfvars".as_ref()))
    }

    pub(super) fn is_unknown(&self) -> bool {
        matches!(self.kind, Kind::Unknown)
    }

    pub(super) fn either(values: impl IntoIterator<Item = Self>) -> Self {
        let all: Vec<Self> = values.into_iter().flat_map(|value| value.alternatives()).collect();
        match all.as_slice() {
            [only] => only.clone(),
            _ if all.is_empty() || all.len() > MAX_ALTERNATIVES => Self::default(),
            _ => Kind::Either(all.into()).into(),
        }
    }

    /// Each value that it may be.
    pub(super) fn alternatives(&self) -> Vec<Self> {
        match &self.kind {
            Kind::Either(values) => values.iter().map(|value| self.part(value)).collect(),
            _ => vec![self.clone()],
        }
    }

    /// One of its items or entries, which has come the same way.
    pub(super) fn part(&self, inner: &Self) -> Self {
        inner.clone().with_route(&self.route).resting_on_default(self.is_default)
    }

    pub(super) fn with_route(mut self, names: &[Arc<str>]) -> Self {
        let room = MAX_ROUTE.saturating_sub(self.route.len());
        self.route.extend(names.iter().take(room).cloned());
        self
    }

    pub(super) fn resting_on_default(self, is_default: bool) -> Self {
        Self { is_default: self.is_default || is_default, ..self }
    }

    /// The entry or item that a key or an index names.
    pub(super) fn get(&self, key: &str) -> Self {
        let found = match &self.kind {
            Kind::Object { entries, .. } => entries.get(key),
            Kind::List { items, is_open: false } => key.parse().ok().and_then(|index: usize| items.get(index)),
            Kind::Either(_) => return Self::either(self.alternatives().iter().map(|value| value.get(key))),
            _ => None,
        };
        found.map(|found| self.part(found)).unwrap_or_default()
    }

    /// The keys and values that a `for` goes through, if all are known.
    pub(super) fn elements(&self) -> Option<Vec<(Self, Self)>> {
        let numbered = |(index, item): (usize, &Self)| (Kind::Number(index.to_string()).into(), self.part(item));
        let named = |(key, value): (&String, &Self)| (self.part(&Self::string(key)), self.part(value));
        match &self.kind {
            Kind::List { items, is_open: false } => Some(items.iter().enumerate().map(numbered).collect()),
            Kind::Object { entries, is_open: false } => Some(entries.iter().map(named).collect()),
            _ => None,
        }
    }

    /// What a template prints for it. Parts of that may be unknown.
    pub fn printed(&self) -> Option<Arc<Text>> {
        match &self.kind {
            Kind::Text(text) => Some(text.clone()),
            Kind::Number(digits) => Some(Arc::new(Text::made(digits))),
            Kind::Bool(truth) => Some(Arc::new(Text::made(&truth.to_string()))),
            _ => None,
        }
    }

    /// What a template prints for it, if all of that is known.
    pub(super) fn known_text(&self) -> Option<String> {
        self.printed().filter(|text| !text.has_unknown).map(|text| text.content.clone())
    }

    pub(super) fn truth(&self) -> Option<bool> {
        self.known_text()?.parse().ok()
    }

    /// Its truth, if no caller can change that.
    pub(super) fn certain_truth(&self) -> Option<bool> {
        if self.is_default { None } else { self.truth() }
    }

    /// Whether it is null, or an empty text or collection.
    pub(super) fn is_blank(&self) -> bool {
        match &self.kind {
            Kind::Null => true,
            Kind::Text(text) => text.content.is_empty(),
            Kind::List { items, is_open } => items.is_empty() && !is_open,
            Kind::Object { entries, is_open } => entries.is_empty() && !is_open,
            _ => false,
        }
    }
}
