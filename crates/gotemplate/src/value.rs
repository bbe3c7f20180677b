//! What an expression in a template stands for, as far as that is known.

use std::rc::Rc;
use std::sync::Arc;

use yamlens_readers::go_float;

use crate::id::ValueId;
use crate::input::{Input, InputKind};
use crate::text::{Output, Text};

#[derive(Clone)]
pub struct Value<'a> {
    pub data: Data<'a>,
    /// The input that it is, or that it was made from.
    pub origin: Option<ValueId>,
    /// A function has made it from its origin.
    pub is_derived: bool,
    /// Its type as Go prints it, unless that is the usual one for its data: `int`, `[]any` or `map[string]any`.
    pub go_type: Option<&'static str>,
    /// It is unknown, but likely not to be empty, as a random password is. What `lookup` finds is likely to be empty.
    pub seems_true: bool,
}

/// How a failure describes a nil.
pub const NOTHING: &str = "nothing";
pub const INT64: &str = "int64";
pub const STRINGS: &str = "[]string";
/// A key that is missing from it has an empty text, and not nil.
pub const STRING_MAP: &str = "map[string]string";
/// A mapping that has a [`Value::go_type`] stands for a struct, and is printed as the entry of this name if it has one.
pub const STRING_METHOD: &str = "String";

#[derive(Clone)]
pub enum Data<'a> {
    Unknown,
    Nil,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(Rc<Text<'a>>),
    /// A list or a mapping of the host's. The number tells its deep copies apart, and is 0 for itself.
    Input(&'a dyn Input, ValueId, usize),
    Built(Rc<Collection<'a>>),
}

/// In a list the names are empty. In a mapping they are sorted.
pub type Children<'a> = Vec<(Arc<str>, Value<'a>)>;

/// A list or a mapping that a template has built.
pub struct Collection<'a> {
    pub(crate) id: ValueId,
    pub(crate) is_list: bool,
    pub(crate) children: Children<'a>,
    /// How many built collections are nested here, this one included.
    pub(crate) depth: usize,
}

impl<'a> Collection<'a> {
    pub(crate) fn entry(&self, name: &str) -> Option<&Value<'a>> {
        let index = self.children.binary_search_by(|(other, _)| (**other).cmp(name)).ok()?;
        Some(&self.children[index].1)
    }
}

/// The kinds of Go's `reflect` that a value can have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Nil,
    Bool,
    Int,
    Float,
    Text,
    List,
    Map,
}

impl Kind {
    pub(crate) fn described(self) -> &'static str {
        match self {
            Self::Nil => NOTHING,
            Self::Bool => "a boolean",
            Self::Int => "an integer",
            Self::Float => "a float",
            Self::Text => "text",
            Self::List => "a list",
            Self::Map => "a mapping",
        }
    }

    pub(crate) fn go_name(self) -> &'static str {
        match self {
            Self::Nil => "invalid",
            Self::Bool => "bool",
            Self::Int => "int",
            Self::Float => "float64",
            Self::Text => "string",
            Self::List => "slice",
            Self::Map => "map",
        }
    }
}

impl<'a> From<Text<'a>> for Data<'a> {
    fn from(text: Text<'a>) -> Self {
        Self::Text(Rc::new(text))
    }
}

impl<'a> From<Data<'a>> for Value<'a> {
    fn from(data: Data<'a>) -> Self {
        Self { data, ..Self::UNKNOWN }
    }
}

impl<'a> From<Text<'a>> for Value<'a> {
    fn from(text: Text<'a>) -> Self {
        Data::from(text).into()
    }
}

impl<'a> Value<'a> {
    pub const UNKNOWN: Self =
        Self { data: Data::Unknown, origin: None, is_derived: false, go_type: None, seems_true: false };

    /// What a function has made from an input, or from none.
    pub fn derived(data: Data<'a>, origin: Option<ValueId>) -> Self {
        Self { data, origin, is_derived: true, ..Self::UNKNOWN }
    }

    pub fn typed(self, go_type: &'static str) -> Self {
        Self { go_type: Some(go_type), ..self }
    }

    /// A text that is made from a part of this one.
    pub(crate) fn part(&self, part: &str) -> Self {
        Self::derived(Text::new(part).made_from(self.origin, Output::Converted).into(), self.origin)
    }

    /// An unknown value with the same origin.
    pub fn made_unknown(&self) -> Self {
        Self { data: Data::Unknown, ..*self }
    }

    /// Its content, if it is a string that is known in full.
    pub fn as_str(&self) -> Option<&str> {
        self.as_text().filter(|text| !text.is_vague).map(|text| &*text.string)
    }

    pub fn as_text(&self) -> Option<&Text<'a>> {
        match &self.data {
            Data::Text(text) => Some(text),
            _ => None,
        }
    }

    /// Its text as an argument that has to be a string. An unknown value is taken to be one.
    pub fn as_string_argument(&self) -> Option<Text<'a>> {
        self.may_be_text().then(|| self.printed())
    }

    pub(crate) fn may_be_text(&self) -> bool {
        matches!(self.data, Data::Text(_) | Data::Unknown)
    }

    pub(crate) fn as_int(&self) -> Option<i64> {
        match self.data {
            Data::Int(number) => Some(number),
            _ => None,
        }
    }

    pub(crate) fn kind(&self) -> Option<Kind> {
        Some(match &self.data {
            Data::Unknown => return None,
            Data::Nil => Kind::Nil,
            Data::Bool(_) => Kind::Bool,
            Data::Int(_) => Kind::Int,
            Data::Float(_) => Kind::Float,
            Data::Text(_) => Kind::Text,
            Data::Input(input, ..) if input.kind() == InputKind::List => Kind::List,
            Data::Built(collection) if collection.is_list => Kind::List,
            Data::Input(..) | Data::Built(_) => Kind::Map,
        })
    }

    /// For messages: "text", "a float".
    pub(crate) fn described(&self) -> &'static str {
        match self.go_type {
            Some(INT64) => "an `int64`",
            Some(_) if self.is_map() => "an object of Helm's own type",
            _ => self.kind().map_or("something unknown", Kind::described),
        }
    }

    pub fn is_list(&self) -> bool {
        self.kind() == Some(Kind::List)
    }

    pub fn is_map(&self) -> bool {
        self.kind() == Some(Kind::Map)
    }

    pub fn is_nil(&self) -> bool {
        matches!(self.data, Data::Nil)
    }

    /// The identity of a list or a mapping.
    pub fn collection_id(&self) -> Option<ValueId> {
        match &self.data {
            Data::Input(_, id, _) => Some(*id),
            Data::Built(collection) => Some(collection.id),
            _ => None,
        }
    }

    /// What an action prints for it. A missing value prints nothing.
    pub fn printed(&self) -> Text<'a> {
        let string = match &self.data {
            Data::Text(text) if self.is_derived && text.marks.is_empty() => {
                return Text::clone(text).made_from(self.origin, Output::Converted);
            }
            Data::Text(text) => return Text::clone(text),
            Data::Nil => String::new(),
            Data::Bool(truth) => truth.to_string(),
            Data::Int(number) => number.to_string(),
            Data::Float(number) => go_float(*number),
            Data::Unknown | Data::Input(..) | Data::Built(_) => {
                return Text::hole().made_from(self.origin, Output::Unknown);
            }
        };
        let output = if self.is_derived { Output::Converted } else { Output::Printed };
        Text::new(string).made_from(self.origin, output)
    }
}
