//! Data on its way from a file into a deployed object. Each part of it knows where it is written.
//!
//! A [`Loader`] makes a [`Value`] of a parsed document. Tools then make new values that share what they leave alone.
//! What cannot be known is [`Content::Unknown`], with its [`Reason`].

mod load;
mod origin;
mod reason;
mod template_input;

use std::sync::Arc;

use litemap::LiteMap;
use serde_json::Value as Json;

pub use load::{KeyNames, Loader};
pub use origin::{FileRange, Origin, PrintedTwice, Printing, Step, Substitution, VariableSource, VariableUse};
pub use reason::Reason;

/// In the order of their keys. Most mappings have a few, for which a tree would take several times the memory.
pub type Entries = LiteMap<Arc<str>, Arc<Value>>;

/// Among this many, a key is found sooner by going through all, since most differ in length.
const FEW_ENTRIES: usize = 16;

#[derive(Clone, Debug, PartialEq)]
pub struct Value {
    pub content: Content,
    pub origin: Origin,
    /// The text of a scalar that the reader took for a number or a boolean, or whose value is unknown.
    pub spelling: Option<Box<str>>,
    /// It is a scalar in quotes or in a block. Kustomize hands that on to a value that replaces it.
    pub is_quoted: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    Unknown(Reason),
    Null,
    Bool(bool),
    Number(f64),
    Text(Arc<str>),
    List(Vec<Arc<Value>>),
    Map(Entries),
}

/// This lets two `Arc`s of one value be equal at a glance. A NaN only makes a value seem changed.
impl Eq for Value {}

impl Value {
    pub fn new(content: Content, origin: Origin) -> Arc<Self> {
        Arc::new(Self { content, origin, spelling: None, is_quoted: false })
    }

    /// Another value that is written in the same place.
    pub fn with_content(&self, content: Content) -> Arc<Self> {
        Arc::new(Self { content, origin: self.origin.clone(), spelling: self.spelling.clone(), ..*self })
    }

    pub fn entries(&self) -> Option<&Entries> {
        match &self.content {
            Content::Map(entries) => Some(entries),
            _ => None,
        }
    }

    pub fn get(&self, key: &str) -> Option<&Arc<Self>> {
        let entries = self.entries()?;
        if entries.len() > FEW_ENTRIES {
            return entries.get(key);
        }
        entries.iter().find(|(name, _)| ***name == *key).map(|(_, value)| value)
    }

    /// The value at keys that are joined by `/`. A null counts as absent.
    pub fn at(&self, keys: &str) -> Option<&Arc<Self>> {
        let mut keys = keys.split('/');
        let first = self.get(keys.next()?)?;
        keys.try_fold(first, |mapping, key| mapping.get(key)).filter(|value| value.content != Content::Null)
    }

    pub fn items(&self) -> &[Arc<Self>] {
        match &self.content {
            Content::List(items) => items,
            _ => &[],
        }
    }

    pub fn items_at(&self, keys: &str) -> &[Arc<Self>] {
        self.at(keys).map_or(&[], |list| list.items())
    }

    /// Itself and all that is in it, in no order.
    pub fn descendants(self: &Arc<Self>) -> impl Iterator<Item = &Arc<Self>> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let value = pending.pop()?;
            pending.extend(value.items().iter().chain(value.entries().into_iter().flat_map(Entries::values)));
            Some(value)
        })
    }

    /// A known scalar's text. That of a number or a boolean is its spelling.
    pub fn text(&self) -> Option<&str> {
        match &self.content {
            Content::Text(text) => Some(text),
            Content::Bool(_) | Content::Number(_) => self.spelling.as_deref(),
            _ => None,
        }
    }

    pub fn text_at(&self, keys: &str) -> Option<&str> {
        self.at(keys)?.text()
    }

    pub fn is_true_at(&self, keys: &str) -> bool {
        self.at(keys).is_some_and(|value| value.content == Content::Bool(true))
    }

    /// The same values without their origins. A scalar whose value is unknown is the text that stands there.
    pub fn to_json(&self) -> Json {
        match &self.content {
            Content::Unknown(_) => self.spelling.as_deref().map_or(Json::Null, Json::from),
            Content::Null => Json::Null,
            Content::Bool(truth) => (*truth).into(),
            // A float has too few digits for the largest integers.
            Content::Number(number) if number.abs() >= 2_f64.powi(53) => {
                self.text().and_then(|text| text.parse::<i64>().ok()).map_or((*number).into(), Json::from)
            }
            Content::Number(number) if number.fract() == 0.0 => (*number as i64).into(),
            Content::Number(number) => (*number).into(),
            Content::Text(text) => (**text).into(),
            Content::List(items) => items.iter().map(|item| item.to_json()).collect(),
            Content::Map(entries) => entries.iter().map(|(key, value)| (&**key, value.to_json())).collect(),
        }
    }
}
