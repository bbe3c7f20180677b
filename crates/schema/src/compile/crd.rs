//! The dialect of CRDs.
//!
//! The API server requires a structural schema: it has no `$ref`, and `allOf`, `anyOf` and `oneOf` add no types or
//! properties. So a CRD compiles to shapes alone.

use std::sync::Arc;

use serde_json::Value;

use super::common::KeywordReader;
use super::link::{Draft, Drafts};
use crate::accepts::{Accepts, Format};
use crate::model::{Edge, Field, NodeId, Schema, Shape};
use crate::source::{KindFacts, Source};

/// One version of a custom resource.
pub(crate) struct ResourceSchema<'a> {
    pub(crate) schema: &'a Value,
    /// Whether the CRD as a whole turns pruning off.
    pub(crate) preserves_unknown_fields: bool,
    pub(crate) has_status_subresource: bool,
    pub(crate) facts: KindFacts,
}

/// What a schema object inherits from those around it.
#[derive(Clone, Copy, Default)]
struct Context {
    is_root: bool,
    /// A list that preserves unknown fields does so in its items.
    preserves_unknown_fields: bool,
    /// The server drops a status that is a subresource before it validates a manifest.
    is_unvalidated: bool,
}

struct Compiler<'a> {
    resource: &'a ResourceSchema<'a>,
    keywords: KeywordReader<'a>,
    drafts: Drafts,
    pending: Vec<(NodeId, &'a Value, Context)>,
    /// The draft for `apiVersion` and `kind`.
    string: NodeId,
}

/// Compiles a custom resource's schema. Whatever is malformed in it accepts anything.
pub(crate) fn custom_resource(resource: &ResourceSchema<'_>, source: Source, metadata: Option<Field>) -> Field {
    let mut drafts = Drafts::default();
    let string = drafts.reserve();
    drafts.set(string, Draft::of(Shape::new(Accepts::STRING)));
    let mut compiler = Compiler { resource, keywords: KeywordReader::default(), drafts, pending: Vec::new(), string };
    let root = compiler.child(resource.schema, Context { is_root: true, ..Context::default() });
    while let Some((id, schema, context)) = compiler.pending.pop() {
        let shape = compiler.shape(schema, context);
        compiler.drafts.set(id, Draft::of(shape));
    }
    let mut schema = Schema::new(source);
    schema.metadata = metadata;
    schema.facts = Some(resource.facts.clone());
    let root = compiler.drafts.link(root, &mut schema);
    Field::compiled(Arc::new(schema), root)
}

impl<'a> Compiler<'a> {
    fn child(&mut self, schema: &'a Value, context: Context) -> NodeId {
        if !schema.is_object() {
            return NodeId::OPEN;
        }
        let id = self.drafts.reserve();
        self.pending.push((id, schema, context));
        id
    }

    fn shape(&mut self, schema: &'a Value, context: Context) -> Shape {
        let mut shape = Shape::new(accepts(schema));
        let below = Context { is_unvalidated: context.is_unvalidated, ..Context::default() };
        let preserves_unknown_fields =
            context.preserves_unknown_fields || schema["x-kubernetes-preserve-unknown-fields"] == true;

        for (name, property) in schema["properties"].as_object().into_iter().flatten() {
            let is_dropped = context.is_root && name == "status" && self.resource.has_status_subresource;
            let inherited = Context { is_unvalidated: below.is_unvalidated || is_dropped, ..below };
            let node = if property.is_object() { self.child(property, inherited) } else { NodeId::UNTYPED };
            self.keywords.add_property(&mut shape, name, node, &[property]);
        }
        if context.is_root || schema["x-kubernetes-embedded-resource"] == true {
            for (name, node) in [("apiVersion", self.string), ("kind", self.string), ("metadata", NodeId::METADATA)] {
                shape.properties.entry(self.keywords.text(name)).or_insert(Edge::to(node)).node = node;
            }
        }
        shape.other_items = self.child(&schema["items"], Context { preserves_unknown_fields, ..below });

        let prunes = schema["type"] == "object" && !preserves_unknown_fields && !self.resource.preserves_unknown_fields;
        shape.other_keys = match &schema["additionalProperties"] {
            Value::Null | Value::Bool(false) if prunes => NodeId::FORBIDDEN,
            others => self.child(others, below),
        };

        if !context.is_unvalidated {
            shape.required = self.keywords.required(schema);
            let mut constraints = self.keywords.constraints(schema);
            // Beside int-or-string, `anyOf` only spells out the two types.
            constraints.is_incomplete |= schema["x-kubernetes-int-or-string"] != true
                && ["allOf", "anyOf", "oneOf"].iter().any(|keyword| schema.get(keyword).is_some());
            shape.constrain(constraints);
        }
        shape
    }
}

fn accepts(schema: &Value) -> Accepts {
    let declared = if schema["x-kubernetes-int-or-string"] == true {
        Accepts::INTEGER.union(Accepts::STRING)
    } else if schema["format"] == "byte" && schema["x-kubernetes-preserve-unknown-fields"] == true {
        // controller-gen writes this for Go's `json.RawMessage`, and projects patch the type away before they install it.
        Accepts::ANY
    } else {
        schema["type"].as_str().and_then(Accepts::of_type).unwrap_or(Accepts::ANY)
    };
    let format = match (declared, schema["format"].as_str()) {
        // The API server does not hold a custom resource to 32 bits.
        (Accepts::INTEGER, Some("int32" | "int64")) => Format::Int64,
        (Accepts::STRING, Some("byte")) => Format::Bytes,
        (Accepts::STRING, Some("date-time")) => Format::Time,
        _ => Format::Plain,
    };
    Accepts { null: declared.null || schema["nullable"] == true, format, ..declared }
}
