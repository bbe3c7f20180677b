//! A place in a document, and the way from there to its children.

use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;
use std::{fmt, ptr};

use super::schema::{Operator, Schema};
use super::shape::{NodeId, Shape, Step};
use crate::accepts::{Accepts, Format};
use crate::source::{KindFacts, Source};

/// What is expected at one place in a document. Cloning is cheap, and equal fields behave alike on every path.
#[derive(Clone, PartialEq, Eq)]
pub struct Field(Definition);

#[derive(Clone, PartialEq, Eq)]
enum Definition {
    /// A node, and the types that it accepts. Those are asked for so often that they are kept at hand.
    One(SchemaRef, NodeId, Accepts),
    /// Several definitions of one thing, of which it is not known which is in force.
    AnyOf(Arc<[Field]>),
}

/// A schema, compared by its address. Built-in ones live for ever, so threads share them without counting.
#[derive(Clone)]
enum SchemaRef {
    BuiltIn(&'static Schema),
    Compiled(Arc<Schema>),
}

/// What a field says about one key or item.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Child {
    /// The schema describes it, though perhaps as any value.
    Known(Field),
    /// The schema allows it and says nothing about it. That is also the answer when the parent is of the wrong type.
    Open,
    /// No valid document has it.
    Forbidden,
}

impl Child {
    pub fn known(self) -> Option<Field> {
        match self {
            Self::Known(field) => Some(field),
            Self::Open | Self::Forbidden => None,
        }
    }
}

impl Field {
    pub(crate) fn built_in(schema: &'static Schema, node: NodeId) -> Self {
        SchemaRef::BuiltIn(schema).field(node)
    }

    pub(crate) fn compiled(schema: Arc<Schema>, node: NodeId) -> Self {
        SchemaRef::Compiled(schema).field(node)
    }

    /// A field that takes whatever one of these takes. `None` if there are none.
    pub fn any_of(fields: impl IntoIterator<Item = Field>) -> Option<Field> {
        let mut fields: Vec<Field> = fields.into_iter().collect();
        fields.dedup();
        if fields.len() > 1 { Some(Field(Definition::AnyOf(fields.into()))) } else { fields.pop() }
    }

    /// What may stand under `key` when this field holds a mapping.
    pub fn child(&self, key: &str) -> Child {
        self.step(Step::Key(key))
    }

    /// What may stand at `index` when this field holds a sequence.
    pub fn child_at(&self, index: usize) -> Child {
        self.step(Step::Item(index))
    }

    /// The value under `key` when this field holds a mapping, or `None` if nothing is known about its type.
    pub fn property(&self, key: &str) -> Option<Field> {
        self.typed_child(Step::Key(key))
    }

    /// The item at `index` when this field holds a sequence, or `None` if nothing is known about its type.
    pub fn item(&self, index: usize) -> Option<Field> {
        self.typed_child(Step::Item(index))
    }

    #[inline]
    pub fn accepts(&self) -> Accepts {
        match &self.0 {
            Definition::One(_, _, accepts) => *accepts,
            Definition::AnyOf(fields) => Self::accepted_by_any(fields),
        }
    }

    fn accepted_by_any(fields: &[Field]) -> Accepts {
        let format = fields[0].accepts().format;
        let agreed = fields.iter().all(|field| field.accepts().format == format);
        let union = fields.iter().map(Field::accepts).fold(Accepts::NOTHING, Accepts::union);
        Accepts { format: if agreed { format } else { Format::Plain }, ..union }
    }

    /// Where the types come from. Of several definitions, the first is named.
    pub fn source(&self) -> &Source {
        match &self.0 {
            Definition::One(schema, ..) => &schema.source,
            Definition::AnyOf(fields) => fields[0].source(),
        }
    }

    /// What each CRD that gives this field says of the resource's kind. Other sources say nothing.
    pub fn kind_facts(&self) -> Vec<&KindFacts> {
        match &self.0 {
            Definition::One(schema, ..) => schema.facts.iter().collect(),
            Definition::AnyOf(fields) => fields.iter().flat_map(Field::kind_facts).collect(),
        }
    }

    /// The URLs that a `$ref` anywhere in this field's schema names and that were not at hand. They accept anything.
    pub fn missing_urls(&self) -> Vec<&str> {
        match &self.0 {
            Definition::One(schema, ..) => schema.missing_urls.iter().map(String::as_str).collect(),
            Definition::AnyOf(fields) => fields.iter().flat_map(Field::missing_urls).collect(),
        }
    }

    fn step(&self, step: Step<'_>) -> Child {
        match &self.0 {
            Definition::One(schema, node, _) => match schema.step(*node, step) {
                NodeId::OPEN => Child::Open,
                NodeId::FORBIDDEN => Child::Forbidden,
                child => Child::Known(schema.field(child)),
            },
            Definition::AnyOf(fields) => Self::step_in_alternatives(fields, step),
        }
    }

    fn step_in_alternatives(fields: &[Field], step: Step<'_>) -> Child {
        let (mut known, mut open, mut is_forbidden) = (Vec::new(), None, false);
        for field in fields.iter().filter(|field| step.is_possible_in(field.accepts())) {
            match field.step(step) {
                Child::Known(child) => known.push(child),
                Child::Open => open = Some(field),
                Child::Forbidden => is_forbidden = true,
            }
        }
        if known.is_empty() {
            return if is_forbidden && open.is_none() { Child::Forbidden } else { Child::Open };
        }
        known.extend(open.map(Field::anything));
        Field::any_of(known).map_or(Child::Open, Child::Known)
    }

    /// A field of the same schema that takes any value.
    fn anything(&self) -> Field {
        match &self.0 {
            Definition::One(schema, ..) => schema.field(NodeId::OPEN),
            Definition::AnyOf(fields) => fields[0].anything(),
        }
    }

    fn typed_child(&self, step: Step<'_>) -> Option<Field> {
        match &self.0 {
            Definition::One(schema, node, _) => {
                let child = schema.step(*node, step);
                // A key that is forbidden outright is not a matter of types.
                if child == NodeId::OPEN || child == NodeId::FORBIDDEN {
                    return None;
                }
                let accepts = schema.accepts(child);
                let is_untyped = accepts == Accepts::ANY && schema.is_untyped(child);
                (!is_untyped).then(|| schema.field_accepting(child, accepts))
            }
            Definition::AnyOf(fields) => Self::typed_child_of_alternatives(fields, step),
        }
    }

    fn typed_child_of_alternatives(fields: &[Field], step: Step<'_>) -> Option<Field> {
        let having_a_say = fields.iter().filter(|field| !field.is_crd_without(step));
        Field::any_of(having_a_say.map(|field| field.typed_child(step)).collect::<Option<Vec<_>>>()?)
    }

    /// An older CRD that lists its properties, and lacks this one, has no say in its type.
    fn is_crd_without(&self, step: Step<'_>) -> bool {
        let (Definition::One(schema, node, _), Step::Key(key)) = (&self.0, step) else { return false };
        let lacks_key = |shape: &Shape| {
            let lists_children = !shape.properties.is_empty() || shape.other_items != NodeId::OPEN;
            let types_other_keys = ![NodeId::OPEN, NodeId::FORBIDDEN].contains(&shape.other_keys);
            lists_children && !types_other_keys && !shape.properties.contains_key(key)
        };
        matches!(schema.source, Source::Crd { .. }) && schema.shape(*node).is_some_and(lacks_key)
    }

    /// The shape of a field that has no alternatives.
    pub(super) fn only_shape(&self) -> Option<&Shape> {
        match &self.0 {
            Definition::One(schema, node, _) => schema.shape(*node),
            Definition::AnyOf(_) => None,
        }
    }

    /// [`Schema::fold`], over every definition.
    pub(super) fn fold<'a, T: Clone>(
        &'a self,
        relevant: &impl Fn(Accepts) -> bool,
        ask: &impl Fn(&'a Schema, &'a Shape) -> T,
        join: &impl Fn(Operator, Vec<T>) -> T,
    ) -> Option<T> {
        match &self.0 {
            Definition::One(schema, node, _) => schema.fold(*node, relevant, ask, join),
            Definition::AnyOf(fields) => {
                let answers: Vec<T> = fields.iter().filter_map(|field| field.fold(relevant, ask, join)).collect();
                (!answers.is_empty()).then(|| join(Operator::Any, answers))
            }
        }
    }
}

impl Hash for Field {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match &self.0 {
            Definition::One(schema, node, _) => (schema, node).hash(state),
            Definition::AnyOf(fields) => fields.hash(state),
        }
    }
}

impl fmt::Debug for Field {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Field").field(&self.accepts()).finish()
    }
}

impl SchemaRef {
    #[inline(always)]
    fn field(&self, node: NodeId) -> Field {
        self.field_accepting(node, self.accepts(node))
    }

    #[inline(always)]
    fn field_accepting(&self, node: NodeId, accepts: Accepts) -> Field {
        match &self.metadata {
            Some(metadata) if node == NodeId::METADATA => metadata.clone(),
            _ => Field(Definition::One(self.clone(), node, accepts)),
        }
    }
}

impl Deref for SchemaRef {
    type Target = Schema;

    fn deref(&self) -> &Schema {
        match self {
            Self::BuiltIn(schema) => schema,
            Self::Compiled(schema) => schema,
        }
    }
}

impl PartialEq for SchemaRef {
    fn eq(&self, other: &Self) -> bool {
        ptr::eq::<Schema>(&**self, &**other)
    }
}

impl Eq for SchemaRef {}

impl Hash for SchemaRef {
    fn hash<H: Hasher>(&self, state: &mut H) {
        ptr::hash::<Schema, H>(&**self, state);
    }
}
