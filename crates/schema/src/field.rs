//! A place in a document, and what is known about the values there and below.

use std::borrow::Cow;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::Accepts;
use crate::json_schema::{Position, Step};
use crate::table::Entry;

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
    /// The value under `key` when this field holds a mapping, or `None` if nothing is known about it.
    pub fn property(&self, key: &str) -> Option<Field> {
        match &self.0 {
            Source::Leaf(_) => None,
            Source::Table(entry) => entry.shape().property(key),
            Source::CustomResource(shape) => shape.property(key),
            Source::JsonSchema(position) => position.step(Step::Property(key)),
        }
    }

    /// The item at `index` when this field holds a sequence, or `None` if nothing is known about it.
    pub fn item(&self, index: usize) -> Option<Field> {
        match &self.0 {
            Source::Leaf(_) => None,
            Source::Table(entry) => entry.shape().items.clone(),
            Source::CustomResource(shape) => shape.items.clone(),
            Source::JsonSchema(position) => position.step(Step::Item(index)),
        }
    }

    pub fn accepts(&self) -> Accepts {
        match &self.0 {
            Source::Leaf(accepts) => *accepts,
            Source::Table(entry) => entry.shape().accepts,
            Source::CustomResource(shape) => shape.accepts,
            Source::JsonSchema(position) => position.accepts(),
        }
    }

    fn identity(&self) -> Identity {
        match &self.0 {
            Source::Leaf(accepts) => Identity::Leaf(*accepts),
            Source::Table(entry) => Identity::Table(*entry),
            Source::CustomResource(shape) => Identity::CustomResource(Arc::as_ptr(shape)),
            Source::JsonSchema(position) => Identity::JsonSchema(position.identity()),
        }
    }
}

#[derive(PartialEq, Eq, Hash)]
enum Identity {
    Leaf(Accepts),
    Table(*const Entry),
    CustomResource(*const Shape),
    JsonSchema((usize, usize)),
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
