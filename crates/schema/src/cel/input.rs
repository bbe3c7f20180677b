//! Makes the `self` of an expression: the parts of a value that it reads, as the API server has them by then.
//!
//! The server has dropped null fields, filled in defaults and checked the rest of the schema before it runs a rule.

use std::collections::HashMap;

use kube_cel::cel::Value;
use serde_json::Value as Json;

use super::expression::Reads;
use super::functions::converted;
use crate::accepts::Format;
use crate::constraints::{Scalar, Verdict};
use crate::model::{Child, Field};

/// Aliases can make a short text stand for any number of values.
const MAX_VALUES: usize = 20_000;
const MAX_DEPTH: usize = 64;

/// A value that is read one level at a time, since a rule looks at little of it.
pub trait Data: Sized {
    fn content(&self) -> Content<Self>;
}

pub enum Content<D> {
    Unknown,
    Null,
    Boolean(bool),
    Number(f64),
    Text(String),
    List(Vec<D>),
    Mapping(Vec<(String, D)>),
}

impl Data for &Json {
    fn content(&self) -> Content<Self> {
        match *self {
            Json::Null => Content::Null,
            Json::Bool(flag) => Content::Boolean(*flag),
            Json::Number(number) => number.as_f64().map_or(Content::Unknown, Content::Number),
            Json::String(text) => Content::Text(text.clone()),
            Json::Array(items) => Content::List(items.iter().collect()),
            Json::Object(entries) => {
                Content::Mapping(entries.iter().map(|(key, value)| (key.clone(), value)).collect())
            }
        }
    }
}

pub(super) enum Unread {
    /// A part that is read is unknown, or is refused by the schema and so has a finding of its own.
    Unknown,
    TooLarge,
}

pub(super) fn read(value: &impl Data, field: &Field, reads: &Reads) -> Result<Value, Unread> {
    let content = value.content();
    // No rule is run on a null.
    if matches!(content, Content::Null) {
        return Err(Unread::Unknown);
    }
    let extent = if reads.compares_anything { Extent::Whole } else { Extent::Selected };
    Reader { reads, budget: MAX_VALUES, depth: 0 }.value(content, Some(field), extent)
}

/// Which fields of an object are read.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Extent {
    Selected,
    Whole,
}

struct Reader<'a> {
    reads: &'a Reads,
    budget: usize,
    depth: usize,
}

impl Reader<'_> {
    fn value<D: Data>(&mut self, content: Content<D>, field: Option<&Field>, extent: Extent) -> Result<Value, Unread> {
        if self.budget == 0 || self.depth == MAX_DEPTH {
            return Err(Unread::TooLarge);
        }
        self.budget -= 1;
        self.depth += 1;
        let accepts = field.map(Field::accepts);
        let value = match content {
            Content::Null if accepts.is_none_or(|accepts| accepts.null) => Ok(Value::Null),
            Content::Boolean(flag) => scalar(Scalar::Boolean(flag), field).ok_or(Unread::Unknown),
            Content::Number(number) => scalar(Scalar::Number(number), field).ok_or(Unread::Unknown),
            Content::Text(text) => scalar(Scalar::String(&text), field).ok_or(Unread::Unknown),
            Content::List(items) if accepts.is_none_or(|accepts| accepts.sequence) => self.list(&items, field, extent),
            Content::Mapping(entries) if accepts.is_none_or(|accepts| accepts.mapping) => {
                self.mapping(entries, field, extent)
            }
            _ => Err(Unread::Unknown),
        };
        self.depth -= 1;
        value
    }

    fn list(&mut self, items: &[impl Data], field: Option<&Field>, extent: Extent) -> Result<Value, Unread> {
        let item_field = field.and_then(|field| field.item(0));
        let values = items.iter().map(|item| self.value(item.content(), item_field.as_ref(), extent));
        Ok(values.collect::<Result<Vec<Value>, Unread>>()?.into())
    }

    fn mapping<D: Data>(
        &mut self,
        entries: Vec<(String, D)>,
        field: Option<&Field>,
        extent: Extent,
    ) -> Result<Value, Unread> {
        let mut values: HashMap<String, Value> = HashMap::new();
        let mut kept_nulls = Vec::new();
        for (key, data) in entries {
            let child = match field.map_or(Child::Open, |field| field.child(&key)) {
                // It may be a misspelling of what the rule looks for.
                Child::Forbidden => return Err(Unread::Unknown),
                child => child.known(),
            };
            let is_property = field.is_some_and(|field| field.has_property(&key));
            if is_property && !self.is_read(&key, extent) {
                continue;
            }
            let content = data.content();
            if matches!(content, Content::Null) {
                let is_nullable = child.as_ref().is_none_or(|child| child.accepts().null);
                if !is_nullable {
                    continue;
                }
                // A property that may be null gets no default, and is absent to a rule.
                if is_property {
                    kept_nulls.push(key);
                    continue;
                }
            }
            let value = self.value(content, child.as_ref(), self.extent_of(&key, extent))?;
            values.insert(key, value);
        }
        let Some(field) = field else { return Ok(values.into()) };
        let is_absent = |name: &str| !values.contains_key(name) && !kept_nulls.iter().any(|key| key == name);
        if field.required().into_iter().any(|name| self.is_read(name, extent) && is_absent(name)) {
            return Err(Unread::Unknown);
        }
        let mut defaults = field.defaults();
        defaults.retain(|(name, _)| self.is_read(name, extent) && is_absent(name));
        for (name, default) in defaults {
            let child = field.child(name).known();
            values.insert(name.into(), self.value(default.content(), child.as_ref(), self.extent_of(name, extent))?);
        }
        Ok(values.into())
    }

    fn is_read(&self, name: &str, extent: Extent) -> bool {
        extent == Extent::Whole || self.reads.selected.contains(name)
    }

    fn extent_of(&self, name: &str, outer: Extent) -> Extent {
        if self.reads.compared.contains(name) { Extent::Whole } else { outer }
    }
}

/// The value in the type that CEL gives its field. `None` if the field refuses it.
fn scalar(scalar: Scalar<'_>, field: Option<&Field>) -> Option<Value> {
    if field.is_some_and(|field| !scalar.fits(field.accepts()) || matches!(field.check(scalar), Verdict::Breaks(_))) {
        return None;
    }
    match scalar {
        Scalar::Boolean(flag) => Some(Value::Bool(flag)),
        Scalar::Number(number) => {
            let is_double = field.map(Field::accepts).is_some_and(|accepts| accepts.fraction && !accepts.string);
            if is_double || number.fract() != 0.0 {
                return Some(Value::Float(number));
            }
            // A larger one has lost digits on its way here.
            if number.abs() < 2_f64.powi(53) { Some(Value::Int(number as i64)) } else { None }
        }
        Scalar::String(_) if field.is_some_and(|field| field.accepts().format == Format::Bytes) => None,
        Scalar::String(text) => match field.and_then(|field| field.constraints().format.clone()).as_deref() {
            Some("duration") => converted("duration", text),
            Some("date-time") => converted("timestamp", text),
            Some("date") => converted("timestamp", &format!("{text}T00:00:00Z")),
            _ => Some(text.into()),
        },
    }
}
