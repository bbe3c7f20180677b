//! JSON Schema, drafts 4 to 2020-12, with OpenAPI's `nullable`.

use std::collections::VecDeque;
use std::sync::Arc;
use std::{fmt, ptr};

use rustc_hash::FxHashMap;
use serde_json::Value;
use typed_arena::Arena;

use super::common::KeywordReader;
use super::documents::{Documents, Located};
use super::link::{Draft, Drafts};
use super::unevaluated::evaluated_keys;
use crate::accepts::Accepts;
use crate::constraints::Constraints;
use crate::model::{Edge, Field, NodeId, Schema, Shape};
use crate::source::Source;

/// Keywords that can evaluate children on a schema's behalf, and so exempt them from `unevaluated…`.
const EVALUATORS: [&str; 9] =
    ["$ref", "$dynamicRef", "$recursiveRef", "allOf", "anyOf", "oneOf", "if", "dependentSchemas", "contains"];

/// Compiles the schema at `location`, an absolute path or a URL, with or without a `#fragment`.
///
/// `load` is given a location without a fragment, and returns that document or a sentence saying why not.
/// A `$ref` to a URL that it refuses accepts anything, and [`Field::missing_urls`] lists it. Any other fault in the
/// types of the schema is an error.
pub fn json_schema(location: &str, load: &mut dyn FnMut(&str) -> Result<Value, String>) -> Result<Field, String> {
    let arena = Arena::new();
    let mut compiler = Compiler {
        documents: Documents::new(&arena, load),
        keywords: KeywordReader::default(),
        drafts: Drafts::default(),
        targets: FxHashMap::default(),
        pending: VecDeque::new(),
        optional: Vec::new(),
    };
    let root = compiler.documents.open(location)?;
    let root = compiler.target(root, Role::Root);
    compiler.read_all()?;

    let mut schema = Schema::new(Source::JsonSchema { location: location.to_owned() });
    schema.missing_urls = compiler.documents.missing_urls.into_iter().collect();
    // A root that refuses everything is not a matter of types.
    let root = Some(compiler.drafts.link(root, &mut schema)).filter(|root| *root != NodeId::FORBIDDEN);
    Ok(Field::compiled(Arc::new(schema), root.unwrap_or(NodeId::UNTYPED)))
}

/// How an error names a schema object.
#[derive(Clone, Copy)]
enum Role<'a> {
    Root,
    /// The value of this keyword, or the target of this reference.
    Named(&'a str),
    EntryOf(&'a str),
    Property(&'a str),
}

impl fmt::Display for Role<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Root => write!(formatter, "the top level"),
            Self::Named(name) => write!(formatter, "`{name}`"),
            Self::EntryOf(keyword) => write!(formatter, "an entry of `{keyword}`"),
            Self::Property(key) => write!(formatter, "property `{key}`"),
        }
    }
}

/// A schema object that has a number and is yet to be read.
struct Unread<'a> {
    id: NodeId,
    at: Located<'a>,
    role: Role<'a>,
}

struct Compiler<'a> {
    documents: Documents<'a>,
    keywords: KeywordReader<'a>,
    drafts: Drafts,
    /// The drafts that references lead to.
    targets: FxHashMap<*const Value, NodeId>,
    pending: VecDeque<Unread<'a>>,
    /// Schemas that no type depends on. They are read last, and one that has a fault accepts anything.
    optional: Vec<Unread<'a>>,
}

impl<'a> Compiler<'a> {
    fn read_all(&mut self) -> Result<(), String> {
        while let Some(unread) = self.pending.pop_front() {
            self.read(&unread)?;
        }
        while let Some(unread) = self.pending.pop_front().or_else(|| self.optional.pop()) {
            _ = self.read(&unread);
        }
        Ok(())
    }

    fn read(&mut self, unread: &Unread<'a>) -> Result<(), String> {
        let draft = Object { compiler: self, at: &unread.at, role: unread.role }.draft()?;
        self.drafts.set(unread.id, draft);
        Ok(())
    }

    fn queue(&mut self, at: Located<'a>, role: Role<'a>) -> NodeId {
        let id = self.drafts.reserve();
        self.pending.push_back(Unread { id, at, role });
        id
    }

    /// Stands for a schema that is not at hand. It accepts anything, but nothing is known to satisfy it.
    fn absent(&mut self) -> NodeId {
        let mut shape = Shape::new(Accepts::ANY);
        shape.constrain(Constraints { is_incomplete: true, ..Constraints::default() });
        let id = self.drafts.reserve();
        self.drafts.set(id, Draft::of(shape));
        id
    }

    fn target(&mut self, at: Located<'a>, role: Role<'a>) -> NodeId {
        let address = ptr::from_ref(at.schema);
        let id = self.targets.get(&address).copied().unwrap_or_else(|| self.queue(at, role));
        self.targets.insert(address, id);
        id
    }
}

/// Reads the keywords of one schema object.
struct Object<'a, 'b> {
    compiler: &'b mut Compiler<'a>,
    at: &'b Located<'a>,
    role: Role<'a>,
}

impl<'a> Object<'a, '_> {
    fn draft(&mut self) -> Result<Draft, String> {
        let Located { schema, scope } = self.at;
        let mut draft = Draft { nullable: schema["nullable"] == true, ..Draft::of(Shape::new(Accepts::ANY)) };
        match schema {
            Value::Object(_) => {}
            Value::Bool(true) => return Ok(draft),
            Value::Bool(false) => return Ok(Draft::of(Shape::new(Accepts::NOTHING))),
            _ => {
                return Err(format!(
                    "{} in {} is not a schema: it must be an object or a boolean",
                    self.role, scope.file
                ));
            }
        }
        if let Some(reference) = self.keyword("$ref", "a string", Value::as_str)? {
            let target = match self.compiler.documents.follow(reference, scope)? {
                Some(target) => self.compiler.target(target, Role::Named(reference)),
                None => self.compiler.absent(),
            };
            draft.groups.push(vec![target]);
            if scope.predates_2019 {
                return Ok(draft);
            }
        }
        draft.groups.extend(self.list("allOf")?.into_iter().map(|id| vec![id]));
        draft.groups.extend([self.list("anyOf")?, self.list("oneOf")?].into_iter().filter(|ids| !ids.is_empty()));
        draft.groups.extend(self.branches());
        draft.shape = self.shape()?;
        Ok(draft)
    }

    /// Whatever the condition gives, one of its branches applies. A branch that is absent allows anything.
    fn branches(&mut self) -> Option<Vec<NodeId>> {
        self.at.schema.get("if")?;
        if ["then", "else"].iter().all(|branch| self.at.schema.get(branch).is_some()) {
            return Some(vec![self.single("then"), self.single("else")]);
        }
        Some(vec![self.optional("then"), self.optional("else")])
    }

    fn shape(&mut self) -> Result<Shape, String> {
        let mut shape = Shape::new(self.accepts()?);
        shape.constrain(self.compiler.keywords.constraints(self.at.schema));
        self.read_keys(&mut shape)?;
        self.read_items(&mut shape)?;
        // The keywords for mappings say nothing where no mapping is allowed, and so for sequences.
        if !shape.accepts.mapping {
            let Shape { accepts, constraints, first_items, other_items, .. } = shape;
            shape = Shape { constraints, first_items, other_items, ..Shape::new(accepts) };
        }
        if !shape.accepts.sequence {
            (shape.first_items, shape.other_items) = (Box::default(), NodeId::OPEN);
        }
        Ok(shape)
    }

    fn read_keys(&mut self, shape: &mut Shape) -> Result<(), String> {
        let schema = self.at.schema;
        for (name, property) in self.entries("properties")? {
            let node = self.child(property, Role::Property(name));
            let describers = [property, self.referenced_by(property).unwrap_or(property)];
            self.compiler.keywords.add_property(shape, name, node, &describers);
        }
        for (pattern, property) in self.entries("patternProperties")? {
            let node = self.child(property, Role::Property(pattern));
            shape.key_patterns.push((self.compiler.keywords.pattern(pattern), node));
        }
        shape.required = self.compiler.keywords.required(schema);
        shape.key_names = self.optional("propertyNames");
        shape.other_keys = self.single("additionalProperties");
        if shape.other_keys == NodeId::OPEN && !self.at.scope.predates_2019 {
            if !self.has_evaluators() {
                shape.other_keys = self.single("unevaluatedProperties");
            } else if schema["unevaluatedProperties"] == false {
                self.forbid_unevaluated_keys(shape);
            }
        }
        Ok(())
    }

    fn forbid_unevaluated_keys(&mut self, shape: &mut Shape) {
        let Compiler { documents, keywords, .. } = &mut *self.compiler;
        let Some(evaluated) = evaluated_keys(self.at, documents) else { return };
        for name in evaluated.names {
            shape.properties.entry(keywords.text(name)).or_insert(Edge::to(NodeId::UNTYPED));
        }
        shape.key_patterns.extend(evaluated.patterns.iter().map(|text| (keywords.pattern(text), NodeId::UNTYPED)));
        shape.other_keys = NodeId::FORBIDDEN;
    }

    fn read_items(&mut self, shape: &mut Shape) -> Result<(), String> {
        let is_tuple = self.at.schema["items"].is_array();
        let (first, others) = if is_tuple { ("items", "additionalItems") } else { ("prefixItems", "items") };
        shape.first_items = self.list(first)?.into();
        shape.other_items = self.single(others);
        if shape.other_items == NodeId::OPEN && !self.at.scope.predates_2019 && !self.has_evaluators() {
            shape.other_items = self.single("unevaluatedItems");
        }
        Ok(())
    }

    fn has_evaluators(&self) -> bool {
        EVALUATORS.iter().any(|keyword| self.at.schema.get(keyword).is_some())
    }

    /// The schema that a property refers to, which often has the description.
    fn referenced_by(&mut self, property: &'a Value) -> Option<&'a Value> {
        let reference = property["$ref"].as_str().or_else(|| property["allOf"][0]["$ref"].as_str())?;
        let scope = self.compiler.documents.locate(property, &self.at.scope).scope;
        Some(self.compiler.documents.follow(reference, &scope).ok()??.schema)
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
        let wrong = || format!("`{keyword}` of {} in {} must be {expected}", self.role, self.at.scope.file);
        self.at.schema.get(keyword).map(|value| read(value).ok_or_else(wrong)).transpose()
    }

    fn child(&mut self, schema: &'a Value, role: Role<'a>) -> NodeId {
        let at = self.compiler.documents.locate(schema, &self.at.scope);
        self.compiler.queue(at, role)
    }

    fn single(&mut self, keyword: &'static str) -> NodeId {
        self.at.schema.get(keyword).map_or(NodeId::OPEN, |schema| self.child(schema, Role::Named(keyword)))
    }

    fn optional(&mut self, keyword: &'static str) -> NodeId {
        let Some(schema) = self.at.schema.get(keyword) else { return NodeId::OPEN };
        let at = self.compiler.documents.locate(schema, &self.at.scope);
        let id = self.compiler.drafts.reserve();
        self.compiler.optional.push(Unread { id, at, role: Role::Named(keyword) });
        id
    }

    fn list(&mut self, keyword: &'static str) -> Result<Vec<NodeId>, String> {
        let schemas = self.keyword(keyword, "a list of schemas", Value::as_array)?.into_iter().flatten();
        Ok(schemas.map(|schema| self.child(schema, Role::EntryOf(keyword))).collect())
    }

    fn entries(&self, keyword: &str) -> Result<Vec<(&'a String, &'a Value)>, String> {
        Ok(self.keyword(keyword, "an object of schemas", Value::as_object)?.into_iter().flatten().collect())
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
