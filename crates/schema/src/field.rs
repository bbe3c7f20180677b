//! A place in a document, and what is known about the values there and below.

use std::borrow::Cow;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::json_schema::{Position, Step};
use crate::table::Entry;
use crate::{Accepts, Format};

/// What is expected at one place in a document. Cloning is cheap, and equal fields behave alike on every path.
#[derive(Clone)]
pub struct Field(pub(crate) Source);

#[derive(Clone)]
pub(crate) enum Source {
    /// Nothing is known about what lies below.
    Leaf(Accepts),
    Table(&'static Entry),
    CustomResource(Arc<Shape>),
    JsonSchema(Position),
    /// Several definitions of one thing, of which it is not known which is in force.
    AnyOf(Arc<[Field]>),
}

/// A field without alternatives: each key leads to one child.
pub(crate) struct Shape {
    pub(crate) accepts: Accepts,
    /// `None` marks a declared property of unknown type, to which `other_properties` does not apply.
    pub(crate) properties: FxHashMap<Cow<'static, str>, Option<Field>>,
    pub(crate) other_properties: Option<Field>,
    pub(crate) items: Option<Field>,
}

impl Shape {
    pub(crate) fn new(accepts: Accepts) -> Self {
        Self { accepts, properties: FxHashMap::default(), other_properties: None, items: None }
    }

    fn property(&self, key: &str) -> Option<Field> {
        self.properties.get(key).unwrap_or(&self.other_properties).clone()
    }
}

impl Field {
    /// A field that takes whatever one of these takes. `None` if there are none.
    pub fn any_of(fields: impl IntoIterator<Item = Field>) -> Option<Field> {
        let mut fields: Vec<Field> = fields.into_iter().collect();
        fields.dedup();
        if fields.len() > 1 { Some(Field(Source::AnyOf(fields.into()))) } else { fields.pop() }
    }

    /// The value under `key` when this field holds a mapping, or `None` if nothing is known about it.
    pub fn property(&self, key: &str) -> Option<Field> {
        match &self.0 {
            Source::Leaf(_) => None,
            Source::Table(entry) => entry.shape().property(key),
            Source::CustomResource(shape) => shape.property(key),
            Source::JsonSchema(position) => position.step(Step::Property(key)),
            Source::AnyOf(fields) => {
                let declaring = fields.iter().filter(|field| field.may_have(key));
                Field::any_of(declaring.map(|field| field.property(key)).collect::<Option<Vec<_>>>()?)
            }
        }
    }

    /// The item at `index` when this field holds a sequence, or `None` if nothing is known about it.
    pub fn item(&self, index: usize) -> Option<Field> {
        match &self.0 {
            Source::Leaf(_) => None,
            Source::Table(entry) => entry.shape().items.clone(),
            Source::CustomResource(shape) => shape.items.clone(),
            Source::JsonSchema(position) => position.step(Step::Item(index)),
            Source::AnyOf(fields) => {
                Field::any_of(fields.iter().map(|field| field.item(index)).collect::<Option<Vec<_>>>()?)
            }
        }
    }

    pub fn accepts(&self) -> Accepts {
        match &self.0 {
            Source::Leaf(accepts) => *accepts,
            Source::Table(entry) => entry.shape().accepts,
            Source::CustomResource(shape) => shape.accepts,
            Source::JsonSchema(position) => position.accepts(),
            Source::AnyOf(fields) => {
                let format = fields[0].accepts().format;
                let agreed = fields.iter().all(|field| field.accepts().format == format);
                let union = fields.iter().map(Field::accepts).fold(Accepts::NOTHING, Accepts::union);
                Accepts { format: if agreed { format } else { Format::Plain }, ..union }
            }
        }
    }

    /// An older definition that lacks a property has no say in its type.
    fn may_have(&self, key: &str) -> bool {
        match &self.0 {
            Source::CustomResource(shape) => shape.properties.contains_key(key) || shape.other_properties.is_some(),
            _ => true,
        }
    }

    fn identity(&self) -> Identity {
        match &self.0 {
            Source::Leaf(accepts) => Identity::Leaf(*accepts),
            Source::Table(entry) => Identity::Table(*entry),
            Source::CustomResource(shape) => Identity::CustomResource(Arc::as_ptr(shape)),
            Source::JsonSchema(position) => Identity::JsonSchema(position.identity()),
            Source::AnyOf(fields) => Identity::AnyOf(fields.iter().map(Field::identity).collect()),
        }
    }
}

#[derive(PartialEq, Eq, Hash)]
enum Identity {
    Leaf(Accepts),
    Table(*const Entry),
    CustomResource(*const Shape),
    JsonSchema((usize, usize)),
    AnyOf(Vec<Identity>),
}

impl PartialEq for Field {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for Field {}

impl Hash for Field {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}

impl fmt::Debug for Field {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Field").field(&self.accepts()).finish()
    }
}
