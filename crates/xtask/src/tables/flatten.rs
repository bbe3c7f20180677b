//! Flattens JSON Schemas into types without alternatives.
//!
//! The alternatives of a field are merged: a key takes every type that any of them declares for it. What a
//! field refuses beyond its type is taken from the compiled schema, so that it holds in every alternative.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ptr;

use anyhow::{Context, Result};
use serde_json::Value;
use yamlens_schema::Field;

use super::graph::{Graph, ITEMS, OTHER_KEY, Type, VALUES};
use super::{entries, items};

/// A key that the usual patterns for names match.
const PLAIN_KEY: &str = "anyname";

/// Adds the schemas of one document to a graph.
pub(super) struct Flattener<'a> {
    graph: &'a mut Graph,
    document: &'a Value,
    /// Starts the name of each type.
    prefix: &'a str,
    /// The values of `format` that the table keeps in place of `type`.
    formats: &'a [&'a str],
    known: HashMap<(BTreeSet<*const Value>, Option<Field>), usize>,
    /// The parts and the id of each type that is being added, outermost first.
    open: Vec<(BTreeSet<*const Value>, usize)>,
}

impl<'a> Flattener<'a> {
    pub(super) fn new(graph: &'a mut Graph, document: &'a Value, prefix: &'a str, formats: &'a [&'a str]) -> Self {
        Self { graph, document, prefix, formats, known: HashMap::new(), open: Vec::new() }
    }

    /// Adds `schema`, of which `compiled` is the compiled form, as an entry point.
    pub(super) fn add_root(&mut self, root: &str, schema: &'a Value, compiled: &Field, name: &str) -> Result<()> {
        let id = self.add(&[schema], Some(compiled), name).with_context(|| format!("flattening {root}"))?;
        self.graph.add_root(root, id);
        Ok(())
    }

    fn add(&mut self, alternatives: &[&'a Value], compiled: Option<&Field>, name: &str) -> Result<usize> {
        let mut parts = Vec::new();
        for schema in alternatives {
            self.collect_parts(schema, &mut parts)?;
        }
        let key: (BTreeSet<_>, _) = (parts.iter().map(|part| ptr::from_ref(*part)).collect(), compiled.cloned());
        if let Some(id) = self.known.get(&key) {
            return Ok(*id);
        }
        // Alternatives that hold themselves compile to a new field at every level.
        let mut repeats = self.open.iter().filter(|(outer, _)| *outer == key.0);
        if let Some((_, id)) = repeats.nth(1) {
            return Ok(*id);
        }
        let id = self.graph.types.len();
        let own_parts = key.0.clone();
        self.known.insert(key, id);
        let definition = parts.iter().find_map(|part| part["$ref"].as_str()?.rsplit(['/', ':']).next());
        let name = definition.unwrap_or(name);
        let accepts = self.accepts_of_either(alternatives.iter().copied(), &mut Vec::new())?.unwrap_or_default();
        let is_known = !accepts.is_empty();
        self.graph.add(Type { name: format!("{}{name}", self.prefix), accepts, ..Type::default() });
        if !is_known {
            return Ok(id);
        }
        self.open.push((own_parts, id));
        for (key, schemas) in children(&parts) {
            let compiled_child = compiled.and_then(|field| match key {
                ITEMS => field.child_at(usize::MAX).known(),
                VALUES => field.child(OTHER_KEY).known().or_else(|| field.child(PLAIN_KEY).known()),
                _ => field.child(key).known(),
            });
            let child_name = if [ITEMS, VALUES].contains(&key) { name } else { key };
            let child = self.add(&schemas, compiled_child.as_ref(), child_name)?;
            self.graph.types[id].children.insert(key.to_owned(), child);
        }
        self.open.pop();
        if let Some(compiled) = compiled {
            self.add_facts(id, compiled, &parts);
        }
        Ok(id)
    }

    fn add_facts(&mut self, id: usize, compiled: &Field, parts: &[&'a Value]) {
        let untyped = self.graph.add(Type::default());
        let other_keys = self.graph.types[id].children.get(VALUES);
        let types_other_keys = other_keys.is_some_and(|child| !self.graph.types[*child].accepts.is_empty());
        let found = &mut self.graph.types[id];
        found.learn_from(compiled);
        if types_other_keys {
            // The type of the pattern's values stands for every key, so no key is forbidden.
            if found.accepts.remove("record") {
                found.accepts.insert("object".to_owned());
            }
            found.required.retain(|name| found.children.contains_key(name));
            return;
        }
        let is_closed = found.accepts.contains("record");
        let patterns = parts.iter().flat_map(|part| entries(&part["patternProperties"])).filter(|_| is_closed);
        let patterns = patterns.map(|(pattern, _)| format!("~{pattern}"));
        let names = compiled.properties().into_iter().map(|property| property.name.to_owned());
        for key in names.chain(found.required.iter().cloned()).chain(patterns) {
            found.children.entry(key).or_insert(untyped);
        }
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
