//! Reads the keywords that mean the same in every dialect.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde_json::Value;

use crate::constraints::{Constraints, Pattern};
use crate::model::{Edge, NodeId, Shape};

/// Keeps one copy of each name, description and pattern. A CRD repeats most of them many times.
#[derive(Default)]
pub(super) struct KeywordReader<'a> {
    texts: FxHashMap<&'a str, Arc<str>>,
    patterns: FxHashMap<String, Pattern>,
}

impl<'a> KeywordReader<'a> {
    pub(super) fn text(&mut self, text: &'a str) -> Arc<str> {
        self.texts.entry(text).or_insert_with(|| text.into()).clone()
    }

    pub(super) fn pattern(&mut self, text: &str) -> Pattern {
        self.patterns.entry(text.to_owned()).or_insert_with(|| Pattern::new(text)).clone()
    }

    pub(super) fn constraints(&mut self, schema: &Value) -> Constraints {
        let read = |keywords| Constraints::read(keywords, &mut |text| self.pattern(text));
        schema.as_object().map(read).unwrap_or_default()
    }

    /// Adds a property, with the description and default of the first of `schemas` that has each.
    pub(super) fn add_property(&mut self, shape: &mut Shape, name: &'a str, node: NodeId, schemas: &[&'a Value]) {
        let text = |keyword: &str| schemas.iter().find_map(|schema| schema[keyword].as_str());
        let description = text("description").or_else(|| text("title")).map(|text| self.text(text));
        let default = schemas.iter().find_map(|schema| schema.get("default"));
        let edge = Edge { node, description, default: default.cloned().map(Box::new) };
        shape.properties.insert(self.text(name), edge);
    }

    /// The names in `required`, but for those that a default fills in.
    pub(super) fn required(&mut self, schema: &'a Value) -> Box<[Arc<str>]> {
        let names = schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
        names.filter(|name| schema["properties"][name]["default"].is_null()).map(|name| self.text(name)).collect()
    }
}
