//! Turns the schema objects that a root can reach into terms.

use std::ptr;

use regex_lite::Regex;
use rustc_hash::FxHashMap;
use serde_json::Value;
use typed_arena::Arena;

use super::documents::{Documents, Load, Located};
use super::rule::{Rule, SchemaId};
use super::terms::{Term, Terms};
use crate::Accepts;

/// Keywords that can evaluate children on a schema's behalf, and so exempt them from `unevaluated…`.
const EVALUATORS: [&str; 9] =
    ["$ref", "$dynamicRef", "$recursiveRef", "allOf", "anyOf", "oneOf", "if", "dependentSchemas", "contains"];

/// One schema object.
struct Node {
    own: Term,
    /// A value must also satisfy one schema of each group.
    groups: Vec<Vec<SchemaId>>,
    nullable: bool,
}

struct Compiler<'a> {
    documents: Documents<'a>,
    terms: Terms,
    ids: FxHashMap<*const Value, SchemaId>,
    /// Each schema object, and the words that name it in an error.
    found: Vec<(Located<'a>, String)>,
}

pub(super) fn compile(location: &str, load: Load<'_>) -> Result<(Terms, Term), String> {
    let arena = Arena::new();
    let mut documents = Documents::new(&arena, load);
    let root = documents.open(location)?;
    let mut compiler = Compiler { documents, terms: Terms::new(), ids: FxHashMap::default(), found: Vec::new() };
    let root = compiler.id(root, "the top level");
    let mut nodes = Vec::new();
    while let Some((located, name)) = compiler.found.get(nodes.len()).cloned() {
        nodes.push(compiler.node(&located, &name)?);
    }
    let mut terms = compiler.terms;
    terms.schemas = link(&nodes, &mut terms);
    let root = terms.schemas[root];
    Ok((terms, root))
}

/// Builds each node's term after those of its groups. Where a node depends on itself, that use accepts anything.
fn link(nodes: &[Node], terms: &mut Terms) -> Vec<Term> {
    let mut linked = vec![Term::ANYTHING; nodes.len()];
    let mut entered = vec![false; nodes.len()];
    let mut pending: Vec<(SchemaId, bool)> = (0..nodes.len()).rev().map(|id| (id, false)).collect();
    while let Some((id, groups_are_linked)) = pending.pop() {
        let node = &nodes[id];
        if groups_are_linked {
            let groups = node.groups.iter().map(|group| terms.either(group.iter().map(|id| linked[*id]).collect()));
            let parts = groups.chain([node.own]).collect();
            let strict = terms.all(parts);
            let null = if node.nullable { terms.types(Accepts::NULL) } else { Term::NOTHING };
            linked[id] = terms.either(vec![strict, null]);
        } else if !entered[id] {
            entered[id] = true;
            pending.push((id, true));
            pending.extend(node.groups.iter().flatten().map(|id| (*id, false)));
        }
    }
    linked
}

impl<'a> Compiler<'a> {
    fn id(&mut self, located: Located<'a>, name: &str) -> SchemaId {
        *self.ids.entry(ptr::from_ref(located.schema)).or_insert_with(|| {
            self.found.push((located, name.to_owned()));
            self.found.len() - 1
        })
    }

    fn node(&mut self, at: &Located<'a>, name: &str) -> Result<Node, String> {
        let schema = at.schema;
        let mut node = Node { own: Term::ANYTHING, groups: Vec::new(), nullable: schema["nullable"] == true };
        match schema {
            Value::Object(_) => {}
            Value::Bool(true) => return Ok(node),
            Value::Bool(false) => return Ok(Node { own: Term::NOTHING, ..node }),
            _ => return Err(format!("{name} in {} is not a schema: it must be an object or a boolean", at.scope.file)),
        }
        let mut object = Object { compiler: self, at, name };
        if let Some(reference) = object.keyword("$ref", "a string", Value::as_str)? {
            let target = object.compiler.documents.follow(reference, &at.scope)?;
            node.groups.extend(target.map(|target| vec![object.compiler.id(target, &format!("`{reference}`"))]));
            if at.scope.ignores_ref_siblings {
                return Ok(node);
            }
        }
        node.groups.extend(object.list("allOf")?.into_iter().map(|id| vec![id]));
        node.groups.extend([object.list("anyOf")?, object.list("oneOf")?].into_iter().filter(|ids| !ids.is_empty()));
        // Whatever the condition gives, one of the branches applies.
        if ["if", "then", "else"].iter().all(|keyword| schema.get(keyword).is_some()) {
            node.groups.push([object.single("then"), object.single("else")].into_iter().flatten().collect());
        }
        let rule = object.rule()?;
        Ok(Node { own: self.terms.rule(rule), ..node })
    }
}

/// Reads the keywords of one schema object.
struct Object<'a, 'b> {
    compiler: &'b mut Compiler<'a>,
    at: &'b Located<'a>,
    name: &'b str,
}

impl<'a> Object<'a, '_> {
    fn rule(&mut self) -> Result<Rule, String> {
        let mut rule = Rule::new(self.accepts()?);
        rule.properties = self.map("properties")?.into_iter().map(|(key, id)| (key.to_owned(), id)).collect();
        for (pattern, id) in self.map("patternProperties")? {
            match Regex::new(pattern) {
                Ok(pattern) => rule.patterns.push((pattern, id)),
                Err(_) => rule.undecidable_patterns.push(id),
            }
        }
        rule.other_properties = self.single("additionalProperties");
        (rule.first_items, rule.other_items) = if self.at.schema["items"].is_array() {
            (self.list("items")?, self.single("additionalItems"))
        } else {
            (self.list("prefixItems")?, self.single("items"))
        };
        if EVALUATORS.iter().all(|keyword| self.at.schema.get(keyword).is_none()) {
            rule.other_properties = rule.other_properties.or_else(|| self.single("unevaluatedProperties"));
            rule.other_items = rule.other_items.or_else(|| self.single("unevaluatedItems"));
        }
        Ok(rule)
    }

    fn accepts(&self) -> Result<Accepts, String> {
        let expected = "string, integer, number, boolean, null, object or array, or a list of those";
        let declared = self.keyword("type", expected, declared_types)?;
        let listed = self.keyword("enum", "a list", Value::as_array)?;
        let listed = listed.map(|values| values.iter().map(type_of).fold(Accepts::NOTHING, Accepts::union));
        let constant = self.at.schema.get("const").map(type_of);
        Ok([declared, listed, constant].into_iter().flatten().fold(Accepts::ANY, Accepts::intersection))
    }

    fn keyword<T>(&self, keyword: &str, expected: &str, read: fn(&'a Value) -> Option<T>) -> Result<Option<T>, String> {
        let wrong = || format!("`{keyword}` of {} in {} must be {expected}", self.name, self.at.scope.file);
        self.at.schema.get(keyword).map(|value| read(value).ok_or_else(wrong)).transpose()
    }

    fn child(&mut self, schema: &'a Value, name: &str) -> SchemaId {
        let located = self.compiler.documents.locate(schema, &self.at.scope);
        self.compiler.id(located, name)
    }

    fn single(&mut self, keyword: &str) -> Option<SchemaId> {
        self.at.schema.get(keyword).map(|schema| self.child(schema, &format!("`{keyword}`")))
    }

    fn list(&mut self, keyword: &str) -> Result<Vec<SchemaId>, String> {
        let schemas = self.keyword(keyword, "a list of schemas", Value::as_array)?.into_iter().flatten();
        Ok(schemas.map(|schema| self.child(schema, &format!("an entry of `{keyword}`"))).collect())
    }

    fn map(&mut self, keyword: &str) -> Result<Vec<(&'a str, SchemaId)>, String> {
        let schemas = self.keyword(keyword, "an object of schemas", Value::as_object)?.into_iter().flatten();
        Ok(schemas.map(|(key, schema)| (key.as_str(), self.child(schema, &format!("property `{key}`")))).collect())
    }
}

fn declared_types(declared: &Value) -> Option<Accepts> {
    let names = declared.as_array().map_or(std::slice::from_ref(declared), Vec::as_slice);
    names.iter().try_fold(Accepts::NOTHING, |union, name| {
        // A schema written in YAML often leaves the name `null` unquoted.
        Some(union.union(if name.is_null() { Accepts::NULL } else { Accepts::of_type(name.as_str()?)? }))
    })
}

fn type_of(value: &Value) -> Accepts {
    match value {
        Value::Null => Accepts::NULL,
        Value::Bool(_) => Accepts::BOOLEAN,
        Value::Number(number) if number.as_f64().is_some_and(|number| number.fract() == 0.0) => Accepts::INTEGER,
        Value::Number(_) => Accepts::NUMBER,
        Value::String(_) => Accepts::STRING,
        Value::Array(_) => Accepts::SEQUENCE,
        Value::Object(_) => Accepts::MAPPING,
    }
}
