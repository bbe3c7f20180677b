//! Field types from CustomResourceDefinitions.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde_json::Value;

use crate::field::{Shape, Source};
use crate::{Accepts, Field, Format, kubernetes_object};

/// Fields nested deeper than this are unknown, which bounds the recursion.
const MAX_DEPTH: usize = 128;

/// The kinds that a set of CustomResourceDefinitions declares. Within one set, the first definition of a kind wins.
#[derive(Clone, Debug, Default)]
pub struct CustomResources {
    /// By `group/kind`.
    kinds: FxHashMap<Arc<str>, Arc<[Version]>>,
}

#[derive(Debug)]
struct Version {
    name: String,
    field: Field,
}

impl CustomResources {
    /// Adds a `v1` or `v1beta1` CustomResourceDefinition, and ignores anything else.
    pub fn add(&mut self, crd: &Value) {
        let spec = &crd["spec"];
        if crd["kind"] == "CustomResourceDefinition"
            && crd["apiVersion"].as_str().is_some_and(|version| version.starts_with("apiextensions.k8s.io/"))
            && let (Some(group), Some(kind)) = (spec["group"].as_str(), spec["names"]["kind"].as_str())
            && let versions = versions(spec)
            // A patch to a definition may name the kind, but must not hide the definition.
            && !versions.is_empty()
        {
            self.kinds.entry(format!("{group}/{kind}").into()).or_insert_with(|| versions.into());
        }
    }

    /// Adds the kinds of `other`, sharing their types.
    pub fn extend(&mut self, other: &CustomResources) {
        for (kind, versions) in &other.kinds {
            self.kinds.entry(kind.clone()).or_insert_with(|| versions.clone());
        }
    }

    pub fn get(&self, api_version: &str, kind: &str) -> Option<Field> {
        let (group, name) = api_version.split_once('/')?;
        let versions = self.kinds.get(format!("{group}/{kind}").as_str())?;
        versions.iter().find(|version| version.name == name).map(|version| version.field.clone())
    }

    pub fn is_empty(&self) -> bool {
        self.kinds.is_empty()
    }
}

/// The versions that have a schema.
fn versions(spec: &Value) -> Vec<Version> {
    let resource = |holder: &Value| field(&holder["openAPIV3Schema"], 0);
    // v1beta1 may give one schema for all versions, and one version without a list.
    let shared = resource(&spec["validation"]);
    let listed = spec["versions"].as_array().into_iter().flatten().map(|entry| (&entry["name"], &entry["schema"]));
    listed
        .chain([(&spec["version"], &Value::Null)])
        .filter_map(|(name, schema)| {
            Some(Version { name: name.as_str()?.to_owned(), field: resource(schema).or_else(|| shared.clone())? })
        })
        .collect()
}

/// The API server requires a structural schema, in which `allOf`, `anyOf` and `oneOf` add no types.
fn field(schema: &Value, depth: usize) -> Option<Field> {
    if !schema.is_object() || depth > MAX_DEPTH {
        return None;
    }
    let mut shape = Shape::new(accepts(schema));
    shape.items = field(&schema["items"], depth + 1);
    shape.other_properties = field(&schema["additionalProperties"], depth + 1);
    for (key, property) in schema["properties"].as_object().into_iter().flatten() {
        shape.properties.insert(key.clone().into(), field(property, depth + 1));
    }
    if depth == 0 || schema["x-kubernetes-embedded-resource"] == true {
        let object = kubernetes_object();
        shape.properties.extend(["apiVersion", "kind", "metadata"].map(|key| (key.into(), object.property(key))));
    }
    if shape.properties.is_empty() && shape.other_properties.is_none() && shape.items.is_none() {
        return (shape.accepts != Accepts::ANY).then_some(Field(Source::Leaf(shape.accepts)));
    }
    Some(Field(Source::CustomResource(Arc::new(shape))))
}

fn accepts(schema: &Value) -> Accepts {
    let declared = if schema["x-kubernetes-int-or-string"] == true {
        Accepts::INTEGER.union(Accepts::STRING)
    } else {
        schema["type"].as_str().and_then(Accepts::of_type).unwrap_or(Accepts::ANY)
    };
    let format = match (declared, schema["format"].as_str()) {
        (Accepts::INTEGER, Some("int32")) => Format::Int32,
        (Accepts::INTEGER, Some("int64")) => Format::Int64,
        (Accepts::STRING, Some("byte")) => Format::Bytes,
        (Accepts::STRING, Some("date-time")) => Format::Time,
        _ => Format::Plain,
    };
    Accepts { null: declared.null || schema["nullable"] == true, format, ..declared }
}
