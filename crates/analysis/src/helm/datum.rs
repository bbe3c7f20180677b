//! What an expression in a template stands for, as far as that is known.

use std::rc::Rc;
use std::sync::Arc;

use yamlens_readers::go_float;

use super::setting::{Content, Setting};
use super::text::{Text, Way};
use super::values::Key;

#[derive(Clone)]
pub(super) struct Datum<'a> {
    pub data: Data<'a>,
    /// The value that it is, or that it was made from.
    pub origin: Option<Key>,
    /// A function has made it from its origin.
    pub derived: bool,
}

#[derive(Clone)]
pub(super) enum Data<'a> {
    Unknown,
    Nil,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(Rc<Text<'a>>),
    /// A list or a mapping in a values file.
    Stored(&'a Setting, Key),
    Built(Rc<Collection<'a>>),
}

/// In a list the names are empty. In a mapping they are sorted.
pub(super) type Children<'a> = Vec<(Arc<str>, Datum<'a>)>;

/// A list or a mapping that a template has built.
pub(super) struct Collection<'a> {
    pub key: Key,
    pub is_list: bool,
    pub children: Children<'a>,
    pub depth: usize,
}

impl<'a> From<Data<'a>> for Datum<'a> {
    fn from(data: Data<'a>) -> Self {
        Self { data, origin: None, derived: false }
    }
}

impl<'a> From<Text<'a>> for Datum<'a> {
    fn from(text: Text<'a>) -> Self {
        Data::Text(Rc::new(text)).into()
    }
}

impl<'a> Datum<'a> {
    pub(super) const UNKNOWN: Self = Self { data: Data::Unknown, origin: None, derived: false };

    pub(super) fn forgotten(&self) -> Self {
        Self { data: Data::Unknown, ..*self }
    }

    /// Its content, if it is a string that is known in full.
    pub(super) fn as_str(&self) -> Option<&str> {
        self.as_text().filter(|text| !text.vague).map(|text| &*text.string)
    }

    pub(super) fn as_text(&self) -> Option<&Text<'a>> {
        match &self.data {
            Data::Text(text) => Some(text),
            _ => None,
        }
    }

    pub(super) fn as_int(&self) -> Option<i64> {
        match self.data {
            Data::Int(number) => Some(number),
            _ => None,
        }
    }

    /// Go's name for its kind.
    pub(super) fn kind(&self) -> Option<&'static str> {
        Some(match &self.data {
            Data::Unknown => return None,
            Data::Nil => "invalid",
            Data::Bool(_) => "bool",
            Data::Int(_) => "int",
            Data::Float(_) => "float64",
            Data::Text(_) => "string",
            Data::Stored(Setting { content: Content::List(_), .. }, _) => "slice",
            Data::Built(collection) if collection.is_list => "slice",
            Data::Stored(..) | Data::Built(_) => "map",
        })
    }

    pub(super) fn is_list(&self) -> bool {
        self.kind() == Some("slice")
    }

    pub(super) fn is_map(&self) -> bool {
        self.kind() == Some("map")
    }

    pub(super) fn is_nil(&self) -> bool {
        matches!(self.data, Data::Nil)
    }

    /// The identity of a collection.
    pub(super) fn key(&self) -> Option<Key> {
        match &self.data {
            Data::Stored(_, key) => Some(*key),
            Data::Built(collection) => Some(collection.key),
            _ => None,
        }
    }

    /// What an action prints for it. Helm prints nothing for a missing value.
    pub(super) fn printed(&self) -> Text<'a> {
        let string = match &self.data {
            Data::Text(text) if self.derived && text.marks.is_empty() => {
                return Text::clone(text).of_value(self.origin, Way::Converted);
            }
            Data::Text(text) => return Text::clone(text),
            Data::Nil => String::new(),
            Data::Bool(truth) => truth.to_string(),
            Data::Int(number) => number.to_string(),
            Data::Float(number) => go_float(*number),
            _ => return Text::hole().of_value(self.origin, Way::Unknown),
        };
        Text::new(string).of_value(self.origin, if self.derived { Way::Converted } else { Way::Printed })
    }
}
