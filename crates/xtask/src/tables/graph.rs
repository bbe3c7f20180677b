//! Flattens JSON Schemas into types without alternatives.
//!
//! The alternatives of a field are merged: a key takes every type that any of them declares for it.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ptr;

use anyhow::{Context, Result};
use serde_json::Value;

use super::{entries, items};

/// The keys under which a type holds its list items, and the values of keys that it does not name.
pub(super) const ITEMS: &str = "[]";
pub(super) const VALUES: &str = "{}";

#[derive(Default)]
pub(super) struct Graph {
    pub(super) types: Vec<Type>,
    pub(super) roots: BTreeMap<String, usize>,
}

#[derive(Default)]
pub(super) struct Type {
    /// What to call it, should it need a line of its own.
    pub(super) name: String,
    /// Basic types. Empty when nothing is known.
    pub(super) accepts: BTreeSet<String>,
    pub(super) children: BTreeMap<String, usize>,
}

/// Adds the schemas of one document to a graph.
pub(super) struct Flattener<'a> {
    graph: &'a mut Graph,
    document: &'a Value,
    /// Starts the name of each type.
    prefix: &'a str,
    /// The values of `format` that the table keeps in place of `type`.
    formats: &'a [&'a str],
    known: HashMap<BTreeSet<*const Value>, usize>,
}

impl<'a> Flattener<'a> {
    pub(super) fn new(graph: &'a mut Graph, document: &'a Value, prefix: &'a str, formats: &'a [&'a str]) -> Self {
        Self { graph, document, prefix, formats, known: HashMap::new() }
    }

    pub(super) fn add_root(&mut self, root: &str, schema: &'a Value, name: &str) -> Result<()> {
        let id = self.add(&[schema], name).with_context(|| format!("flattening {root}"))?;
        self.graph.roots.insert(root.to_owned(), id);
        Ok(())
    }

    fn add(&mut self, alternatives: &[&'a Value], name: &str) -> Result<usize> {
        let mut parts = Vec::new();
        for schema in alternatives {
            self.collect_parts(schema, &mut parts)?;
        }
        let key = parts.iter().map(|part| ptr::from_ref(*part)).collect();
        if let Some(id) = self.known.get(&key) {
            return Ok(*id);
        }
        let id = self.graph.types.len();
        self.known.insert(key, id);
        let definition = parts.iter().find_map(|part| part["$ref"].as_str()?.rsplit(['/', ':']).next());
        let name = definition.unwrap_or(name);
        let accepts = self.accepts_of_either(alternatives.iter().copied(), &mut Vec::new())?.unwrap_or_default();
        let is_known = !accepts.is_empty();
        self.graph.types.push(Type { name: format!("{}{name}", self.prefix), accepts, children: BTreeMap::new() });
        for (key, schemas) in children(&parts).into_iter().filter(|_| is_known) {
            let child = self.add(&schemas, if [ITEMS, VALUES].contains(&key) { name } else { key })?;
            self.graph.types[id].children.insert(key.to_owned(), child);
        }
        Ok(id)
    }

    /// Gathers `schema` and those that apply to the same value.
    fn collect_parts(&self, schema: &'a Value, parts: &mut Vec<&'a Value>) -> Result<()> {
        if !parts.iter().any(|part| ptr::eq(*part, schema)) {
            parts.push(schema);
            let combined = ["allOf", "anyOf", "oneOf"].into_iter().flat_map(|keyword| items(&schema[keyword]));
            for part in self.target(schema)?.into_iter().chain(combined) {
                self.collect_parts(part, parts)?;
            }
        }
        Ok(())
    }

    fn target(&self, schema: &Value) -> Result<Option<&'a Value>> {
        let Some(pointer) = schema["$ref"].as_str().and_then(|reference| reference.strip_prefix('#')) else {
            return Ok(None);
        };
        self.document.pointer(pointer).map(Some).with_context(|| format!("#{pointer} points at nothing"))
    }

    /// The first statement of type that `schema` makes, itself or through its parts.
    fn accepts(&self, schema: &'a Value, open: &mut Vec<*const Value>) -> Result<Option<BTreeSet<String>>> {
        let declared = schema["format"].as_str().filter(|format| self.formats.contains(format));
        let names: BTreeSet<String> = match declared.or(schema["type"].as_str()) {
            Some(name) => [name.to_owned()].into(),
            None => items(&schema["type"]).iter().filter_map(Value::as_str).map(str::to_owned).collect(),
        };
        if !names.is_empty() {
            return Ok(Some(names));
        }
        if open.contains(&ptr::from_ref(schema)) {
            return Ok(None);
        }
        open.push(schema);
        let mut statements = Vec::new();
        for part in self.target(schema)?.into_iter().chain(items(&schema["allOf"])) {
            statements.push(self.accepts(part, open)?);
        }
        for keyword in ["anyOf", "oneOf"] {
            statements.push(self.accepts_of_either(items(&schema[keyword]).iter(), open)?);
        }
        open.pop();
        // Some CloudFormation schemas leave out a type that their other keywords make plain.
        let all_strings = matches!(items(&schema["enum"]), values @ [_, ..] if values.iter().all(Value::is_string));
        let implied = [("object", schema["properties"].is_object()), ("string", all_strings)];
        statements.extend(implied.map(|(name, holds)| holds.then(|| [name.to_owned()].into())));
        Ok(statements.into_iter().flatten().next())
    }

    fn accepts_of_either(
        &self,
        alternatives: impl Iterator<Item = &'a Value>,
        open: &mut Vec<*const Value>,
    ) -> Result<Option<BTreeSet<String>>> {
        let each: Option<Vec<_>> = alternatives.map(|schema| self.accepts(schema, open)).collect::<Result<_>>()?;
        Ok(each.filter(|each| !each.is_empty()).map(|each| each.into_iter().flatten().collect()))
    }
}

/// The schemas that `parts` give to each key. A pattern is taken to match every key that is not named.
fn children<'a>(parts: &[&'a Value]) -> BTreeMap<&'a str, Vec<&'a Value>> {
    let mut children: BTreeMap<&str, Vec<&Value>> = BTreeMap::new();
    for part in parts {
        let named = entries(&part["properties"]).into_iter().map(|(key, schema)| (key.as_str(), schema));
        let patterns = entries(&part["patternProperties"]).into_iter().map(|(_, schema)| (VALUES, schema));
        let others = [(VALUES, &part["additionalProperties"]), (ITEMS, &part["items"])];
        for (key, schema) in named.chain(patterns).chain(others).filter(|(_, schema)| schema.is_object()) {
            let schemas = children.entry(key).or_default();
            // A later part that only constrains a key (`required`, `maxItems`) does not undo its type.
            let states_type = ["type", "$ref", "allOf", "anyOf", "oneOf"].iter().any(|word| schema.get(word).is_some());
            if schemas.is_empty() || states_type || key == VALUES {
                schemas.push(schema);
            }
        }
    }
    children
}
