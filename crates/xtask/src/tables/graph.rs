//! The types of one table, before they are written.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, anyhow};
use serde_json::{Map, Value, json};
use yamlens_schema::{Bound, Child, Constraints, Count, Field};

/// The keys under which a type holds its list items, and the values of keys that it does not name.
pub(super) const ITEMS: &str = "[]";
pub(super) const VALUES: &str = "{}";

/// A key that no schema names and no pattern is meant to match.
pub(super) const OTHER_KEY: &str = "\u{1}";

#[derive(Default)]
pub(super) struct Graph {
    pub(super) types: Vec<Type>,
    pub(super) roots: BTreeMap<String, Root>,
}

/// An entry point.
pub(super) struct Root {
    pub(super) id: usize,
    /// The columns that follow the type.
    pub(super) notes: Vec<String>,
}

#[derive(Default)]
pub(super) struct Type {
    /// What to call it, should it need a line of its own.
    pub(super) name: String,
    /// Basic types. Empty when nothing is known.
    pub(super) accepts: BTreeSet<String>,
    pub(super) children: BTreeMap<String, usize>,
    pub(super) required: BTreeSet<String>,
    /// Its constraints, as JSON Schema keywords.
    pub(super) keywords: Map<String, Value>,
}

impl Graph {
    pub(super) fn add_root(&mut self, name: &str, id: usize) {
        self.roots.insert(name.to_owned(), Root { id, notes: Vec::new() });
    }

    pub(super) fn add(&mut self, new: Type) -> usize {
        self.types.push(new);
        self.types.len() - 1
    }
}

impl Type {
    /// Takes over what the compiled `field` is certain of: its required names, its constraints, and if it is closed.
    pub(super) fn learn_from(&mut self, field: &Field) {
        self.keywords = keywords(&field.constraints());
        if self.accepts.contains("object") {
            let defaults = field
                .properties()
                .into_iter()
                .filter_map(|found| Some((found.name.to_owned(), found.default?.clone())));
            let defaults: Map<String, Value> = defaults.collect();
            if !defaults.is_empty() {
                self.keywords.insert("defaults".to_owned(), Value::Object(defaults));
            }
            self.required = field.required().into_iter().map(str::to_owned).collect();
            if field.child(OTHER_KEY) == Child::Forbidden {
                self.accepts.remove("object");
                self.accepts.insert("record".to_owned());
            }
        }
    }
}

/// Compiles a schema that refers to no other document.
pub(super) fn compile(schema: &Value) -> Result<Field> {
    let location = "/schema.json";
    let mut load = |asked: &str| (asked == location).then(|| schema.clone()).ok_or_else(|| "it is absent".to_owned());
    yamlens_schema::json_schema(location, &mut load).map_err(|error| anyhow!(error))
}

/// The keywords that compile to these constraints, but for `format`.
fn keywords(constraints: &Constraints) -> Map<String, Value> {
    let mut keywords = Map::new();
    let mut add = |keyword: &str, value: Option<Value>| keywords.extend(value.map(|value| (keyword.to_owned(), value)));
    add("enum", constraints.values.clone().map(Value::Array));
    add("pattern", constraints.patterns.first().map(|pattern| json!(pattern.as_str())));
    for (noun, Count { min, max }) in
        [("Length", constraints.length), ("Items", constraints.items), ("Properties", constraints.keys)]
    {
        add(&format!("min{noun}"), (min > 0).then(|| json!(min)));
        add(&format!("max{noun}"), max.map(|max| json!(max)));
    }
    for (bound, inclusive, exclusive) in
        [(constraints.minimum, "minimum", "exclusiveMinimum"), (constraints.maximum, "maximum", "exclusiveMaximum")]
    {
        if let Some(Bound { limit, exclusive: is_exclusive }) = bound {
            add(if is_exclusive { exclusive } else { inclusive }, Some(number(limit)));
        }
    }
    add("x-yamlens-stable", constraints.is_stable.then_some(Value::Bool(true)));
    add("multipleOf", constraints.multiple_of.map(number));
    add("uniqueItems", constraints.unique_items.then_some(Value::Bool(true)));
    add("x-kubernetes-list-map-keys", (!constraints.list_keys.is_empty()).then(|| json!(constraints.list_keys)));
    keywords
}

/// A whole number is written without `.0`.
fn number(value: f64) -> Value {
    if value.fract() == 0.0 && value.abs() < 1e15 { json!(value as i64) } else { json!(value) }
}
