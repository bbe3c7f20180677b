//! The queries on a `Field` about its own value. Each is asked of every shape, and the answers are joined.

use std::borrow::Cow;
use std::collections::BTreeSet;

use serde_json::Value;

use super::field::Field;
use super::schema::{Operator, Schema};
use super::shape::{Edge, Shape};
use crate::accepts::Accepts;
use crate::constraints::{CelRule, Constraints, Scalar, Verdict};

/// A key that a mapping's schema names.
#[derive(Clone, Debug, PartialEq)]
pub struct Property<'a> {
    pub name: &'a str,
    pub field: Field,
    pub required: bool,
    /// The schema author's own text. Those of built-in types are in [`crate::DescribedType`].
    pub description: Option<&'a str>,
    /// The value that the schema gives when the key is absent, if that is a scalar.
    pub default: Option<&'a Value>,
}

impl Field {
    /// The keys that any alternative names and that are not forbidden, sorted by name.
    pub fn properties(&self) -> Vec<Property<'_>> {
        let names = self.fold(
            &is_mapping,
            &|_, shape| shape.properties.keys().map(|name| &**name).collect::<BTreeSet<&str>>(),
            &|_, each| each.into_iter().flatten().collect(),
        );
        let required = self.required();
        let properties = names.into_iter().flatten().filter_map(|name| {
            Some(Property {
                name,
                field: self.child(name).known()?,
                required: required.contains(&name),
                description: self.description(name),
                default: self.first_on_edge(name, |edge| edge.default.as_deref().filter(|value| is_scalar(value))),
            })
        });
        properties.collect()
    }

    /// The keys that the author must write when this field holds a mapping. One with a default is not among them.
    pub fn required(&self) -> Vec<&str> {
        if let Some(shape) = self.only_shape().filter(|shape| shape.accepts.mapping && shape.required.is_sorted()) {
            return shape.required.iter().map(|name| &**name).collect();
        }
        let names = self.fold(
            &is_mapping,
            &|_, shape| shape.required.iter().map(|name| &**name).collect::<BTreeSet<&str>>(),
            &|operator, each| {
                let joined = each.into_iter().reduce(|left, right| match operator {
                    Operator::All => &left | &right,
                    Operator::Any => &left & &right,
                });
                joined.unwrap_or_default()
            },
        );
        names.into_iter().flatten().collect()
    }

    /// The schema author's own text about the property `key`.
    pub fn description(&self, key: &str) -> Option<&str> {
        self.first_on_edge(key, |edge| edge.description.as_deref())
    }

    /// The constraints that hold whichever alternative is in force. To judge a scalar, [`Field::check`] is sharper.
    pub fn constraints(&self) -> Cow<'_, Constraints> {
        if let Some(shape) = self.only_shape() {
            return constraints_of(shape);
        }
        // An alternative that takes no strings has no say in the length of a string, and so on.
        let among = |relevant: fn(Accepts) -> bool| {
            let join = |operator: Operator, each: Vec<Constraints>| {
                let join = if operator == Operator::All { Constraints::and } else { Constraints::or };
                each.into_iter().reduce(join).unwrap_or_default()
            };
            self.fold(&relevant, &|_, shape| constraints_of(shape).into_owned(), &join).unwrap_or_default()
        };
        let Constraints { values, is_stable, is_incomplete, .. } =
            among(|accepts| accepts.string || accepts.integer || accepts.boolean);
        let Constraints { patterns, format, length, .. } = among(|accepts| accepts.string);
        let Constraints { minimum, maximum, multiple_of, .. } = among(|accepts| accepts.integer);
        let Constraints { items, unique_items, list_keys, .. } = among(|accepts| accepts.sequence);
        let Constraints { keys, .. } = among(is_mapping);
        Cow::Owned(Constraints {
            values,
            patterns,
            format,
            length,
            minimum,
            maximum,
            multiple_of,
            items,
            unique_items,
            list_keys,
            keys,
            rules: self.cel_rules().into_iter().cloned().collect(),
            is_stable,
            is_incomplete,
        })
    }

    /// The CEL rules that hold whichever alternative is in force.
    pub fn cel_rules(&self) -> Vec<&CelRule> {
        let rules = self.fold(
            &|_| true,
            &|_, shape| shape.constraints.iter().flat_map(|found| &found.rules).collect::<Vec<&CelRule>>(),
            &|operator, each| {
                let joined = each.into_iter().reduce(|mut left, right| {
                    match operator {
                        Operator::All => left.extend(right),
                        Operator::Any => left.retain(|rule| right.contains(rule)),
                    }
                    left
                });
                joined.unwrap_or_default()
            },
        );
        rules.unwrap_or_default()
    }

    /// Whether the schema names this key, as opposed to taking it among any others.
    pub(crate) fn has_property(&self, key: &str) -> bool {
        self.first_on_edge(key, Some).is_some()
    }

    /// Whether the schema fills this property in when it is absent.
    pub fn has_default(&self, key: &str) -> bool {
        self.first_on_edge(key, |edge| edge.default.as_deref()).is_some()
    }

    /// The properties that have a default, each with the first that an alternative gives.
    pub(crate) fn defaults(&self) -> Vec<(&str, &Value)> {
        let defaults = self.fold(
            &is_mapping,
            &|_, shape| {
                let edges = shape.properties.iter();
                edges.filter_map(|(name, edge)| Some((&**name, edge.default.as_deref()?))).collect::<Vec<_>>()
            },
            &|_, each| each.concat(),
        );
        let mut defaults = defaults.unwrap_or_default();
        defaults.sort_by_key(|(name, _)| *name);
        defaults.dedup_by_key(|(name, _)| *name);
        defaults
    }

    /// The values to offer: those that any alternative lists, but for null and the empty string. Others may be allowed.
    pub fn suggested_values(&self) -> Vec<&Value> {
        let listed = self.fold(
            &|_| true,
            &|_, shape| shape.constraints.iter().flat_map(|found| &found.values).flatten().collect::<Vec<&Value>>(),
            &|_, each| {
                let mut seen = rustc_hash::FxHashSet::default();
                each.into_iter().flatten().filter(|value| seen.insert(*value)).collect()
            },
        );
        let is_allowed =
            |scalar: Scalar<'_>| scalar.fits(self.accepts()) && !matches!(self.check(scalar), Verdict::Breaks(_));
        let worth_offering = |value: &&Value| match value {
            Value::Null => false,
            Value::String(text) => !text.is_empty() && is_allowed(Scalar::String(text)),
            Value::Number(number) => number.as_f64().is_some_and(|number| is_allowed(Scalar::Number(number))),
            Value::Bool(flag) => is_allowed(Scalar::Boolean(*flag)),
            Value::Array(_) | Value::Object(_) => true,
        };
        listed.into_iter().flatten().filter(worth_offering).collect()
    }

    /// False only if [`Field::check`] cannot refuse any scalar. It is much quicker.
    #[inline]
    pub fn may_have_constraints(&self) -> bool {
        self.only_shape().is_none_or(|shape| shape.constraints.is_some())
    }

    /// Whether a scalar satisfies the field's values, patterns, format, length and range, and if not, why.
    pub fn check(&self, scalar: Scalar<'_>) -> Verdict {
        let ask = |schema: &Schema, shape: &Shape| check_shape(schema, shape, scalar);
        self.fold(&|accepts| scalar.fits(accepts), &ask, &join_verdicts).unwrap_or(Verdict::Unknown)
    }

    /// Whether the text of a key satisfies `propertyNames`, and if not, why.
    pub fn check_key(&self, key: &str) -> Verdict {
        let scalar = Scalar::String(key);
        let ask = |schema: &Schema, shape: &Shape| {
            let ask_of_name = |schema: &Schema, shape: &Shape| check_shape(schema, shape, scalar);
            let verdict = schema.fold(shape.key_names, &|accepts| accepts.string, &ask_of_name, &join_verdicts);
            verdict.unwrap_or(Verdict::Unknown)
        };
        self.fold(&is_mapping, &ask, &join_verdicts).unwrap_or(Verdict::Unknown)
    }

    /// What `read` finds on the first edge called `key` that has it.
    fn first_on_edge<'a, T: ?Sized>(&'a self, key: &str, read: fn(&'a Edge) -> Option<&'a T>) -> Option<&'a T> {
        let ask = |_, shape: &'a Shape| shape.properties.get(key).and_then(read);
        self.fold(&is_mapping, &ask, &|_, each| each.into_iter().flatten().next()).flatten()
    }
}

fn is_scalar(value: &Value) -> bool {
    !value.is_object() && !value.is_array()
}

fn is_mapping(accepts: Accepts) -> bool {
    accepts.mapping
}

fn constraints_of(shape: &Shape) -> Cow<'_, Constraints> {
    shape.constraints.as_deref().map(Cow::Borrowed).unwrap_or_default()
}

pub(super) fn check_shape(schema: &Schema, shape: &Shape, scalar: Scalar<'_>) -> Verdict {
    constraints_of(shape).check(scalar, &schema.source)
}

pub(super) fn join_verdicts(operator: Operator, verdicts: Vec<Verdict>) -> Verdict {
    let join = if operator == Operator::All { Verdict::and } else { Verdict::or };
    verdicts.into_iter().reduce(join).unwrap_or(Verdict::Unknown)
}
