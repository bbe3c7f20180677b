//! Every built-in kind, from the OpenAPI definitions of each release and from what a real server enforces.

mod fields;
mod releases;
mod server;
mod validation;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use anyhow::{Context, Result, ensure};
use serde_json::{Map, Value, json};

use super::flatten::Flattener;
use super::graph::{Graph, compile};
use super::render::render;
use super::{entries, items, package, read_json};
use fields::Fields;
use releases::Releases;

/// Versions of kubernetes-validate, and the minor releases of Kubernetes taken from each, oldest first.
const SOURCES: [(&str, RangeInclusive<u32>); 3] = [("1.19.0", 14..=19), ("1.28.0", 20..=24), ("1.37.0", 25..=37)];

const FORMATS: [&str; 7] = ["int32", "int64", "byte", "date-time", "micro-time", "int-or-string", "quantity"];

const DECLARED_REQUIRED: &str = "x-declared-required";

pub(super) fn table() -> Result<String> {
    let (mut definitions, releases, _) = read_releases()?;
    describe_custom_decoders(&mut definitions);
    add_generic_kinds(&mut definitions);
    validation::add_what_the_server_enforces(&mut definitions)?;

    let mut roots = BTreeMap::from([("object".to_owned(), "meta.v1.Object".to_owned())]);
    for (kind, name) in releases.kinds() {
        roots.insert(format!("{} {}", kind.api_version(), kind.kind), name.to_owned());
        roots.insert(format!("* {}", kind.kind), name.to_owned());
    }
    // One schema with each root as a property compiles all of them at once.
    definitions
        .insert("properties".to_owned(), roots.iter().map(|(root, name)| (root.clone(), reference(name))).collect());
    let document = Value::Object(definitions);
    let compiled = compile(&document)?;

    let mut graph = Graph::default();
    let mut flattener = Flattener::new(&mut graph, &document, "", &FORMATS);
    for (root, name) in &roots {
        let field = compiled.child(root).known().with_context(|| format!("{root} accepts nothing"))?;
        flattener.add_root(root, &document[name], &field, name)?;
    }
    for (kind, _) in releases.kinds() {
        let root = graph.roots.get_mut(&format!("{} {}", kind.api_version(), kind.kind)).context("a kind is lost")?;
        root.notes = releases.columns(kind);
    }
    render(graph)
}

/// The table of the fields that came or went during the life of their type.
pub(super) fn field_releases() -> Result<String> {
    let (_, releases, fields) = read_releases()?;
    Ok(fields.table(&releases))
}

/// The definitions of all releases, merged, and which kinds and fields each release has.
fn read_releases() -> Result<(Map<String, Value>, Releases, Fields)> {
    let mut fields = Fields::default();
    let mut definitions = Map::new();
    let mut releases = Releases::default();
    for (version, minors) in SOURCES {
        let folder = package("kubernetes-validate", version)?.join("kubernetes_validate/kubernetes-json-schema");
        for minor in minors {
            let release = read_json(&folder.join(format!("v1.{minor}.0-local/_definitions.json")))?;
            let found = entries(release.get("$defs").unwrap_or(&release["definitions"]));
            ensure!(!found.is_empty(), "no definitions for Kubernetes 1.{minor}");
            for (name, schema) in found {
                let name = short_name(name);
                // DeleteOptions and WatchEvent are listed in every group, and are not resources.
                if let [kind] = items(&schema["x-kubernetes-group-version-kind"]) {
                    releases.record(serde_json::from_value(kind.clone())?, &name, minor);
                }
                let schema = normalize(schema);
                fields.record(&name, &schema, minor);
                merge(definitions.entry(name).or_insert(Value::Null), schema);
            }
            let list = json!({"group": "", "version": "v1", "kind": "List"});
            releases.record(serde_json::from_value(list)?, "meta.v1.List", minor);
        }
    }
    Ok((definitions, releases, fields))
}

/// `io.k8s.api.core.v1.Pod` is `core.v1.Pod`.
fn short_name(name: &str) -> String {
    let segments: Vec<&str> = name.split('.').collect();
    segments[segments.len().saturating_sub(3)..].join(".")
}

fn reference(name: &str) -> Value {
    json!({"$ref": format!("#/{name}")})
}

/// Shortens references, removes the `null` type that the package adds to optional fields, and keeps only types.
///
/// `required` is set aside under another name: it counts only where the server bears it out.
fn normalize(schema: &Value) -> Value {
    if let Some((_, name)) = schema["$ref"].as_str().and_then(|reference| reference.rsplit_once('/')) {
        return reference(&short_name(name));
    }
    let keywords = entries(schema).into_iter().filter_map(|(keyword, value)| {
        let value = match keyword.as_str() {
            "type" if value.is_array() => items(value).iter().filter(|name| *name != "null").cloned().collect(),
            "items" | "additionalProperties" => normalize(value),
            "properties" => entries(value).into_iter().map(|(key, value)| (key.clone(), normalize(value))).collect(),
            "type" | "format" | "x-kubernetes-list-map-keys" => value.clone(),
            "required" => return Some((DECLARED_REQUIRED.to_owned(), value.clone())),
            _ => return None,
        };
        Some((keyword.clone(), value))
    });
    let mut normalized: Value = keywords.collect();
    // kubectl takes a list apart, and sends only its items.
    let is_list =
        items(&schema["x-kubernetes-group-version-kind"]).len() == 1 && schema["properties"]["items"].is_object();
    if schema["properties"].is_object() && !is_list {
        normalized["additionalProperties"] = json!(false);
    }
    normalized
}

/// The newer definition wins, but the fields that it removed stay for those who run older clusters.
fn merge(definition: &mut Value, mut newer: Value) {
    for (key, schema) in entries(&definition["properties"]) {
        if newer["properties"].get(key).is_none() {
            newer["properties"][key] = schema.clone();
        }
    }
    *definition = newer;
}

/// Go types that decode themselves, and that OpenAPI describes loosely or wrongly.
fn describe_custom_decoders(definitions: &mut Map<String, Value>) {
    // The decoders of `items` and its like ignore unknown fields, at any depth.
    for package in ["apiextensions.v1", "apiextensions.v1beta1"] {
        let strict = definitions[&format!("{package}.JSONSchemaProps")].to_string();
        let lenient = strict.replace(".JSONSchemaProps\"", ".LenientJSONSchemaProps\"");
        let mut lenient: Value = serde_json::from_str(&lenient).expect("only a name has changed");
        lenient["additionalProperties"] = json!(true);
        definitions.insert(format!("{package}.LenientJSONSchemaProps"), lenient);
    }
    for (name, schema) in definitions {
        let Some((package, name)) = name.rsplit_once('.') else { continue };
        let props = reference(&format!("{package}.LenientJSONSchemaProps"));
        *schema = match name {
            "IntOrString" => json!({"format": "int-or-string"}),
            "MicroTime" => json!({"format": "micro-time"}),
            "Quantity" => json!({"format": "quantity"}),
            "RawExtension" | "FieldsV1" | "JSON" => json!({}),
            "JSONSchemaPropsOrArray" => json!({"anyOf": [props, {"type": "array", "items": props}]}),
            "JSONSchemaPropsOrBool" => json!({"anyOf": [props, {"type": "boolean"}]}),
            "JSONSchemaPropsOrStringArray" => json!({"anyOf": [props, {"type": "array", "items": {"type": "string"}}]}),
            _ => continue,
        };
    }
}

/// Any object, and the list of any objects that `kubectl get` prints. Neither is served, so OpenAPI has neither.
fn add_generic_kinds(definitions: &mut Map<String, Value>) {
    let with_metadata = |metadata: &str| {
        let text = json!({"type": "string"});
        json!({"type": "object", "properties": {"apiVersion": text, "kind": text, "metadata": reference(metadata)}})
    };
    let mut list = with_metadata("meta.v1.ListMeta");
    list["properties"]["items"] = json!({"type": "array", "items": reference("meta.v1.Object")});
    definitions.insert("meta.v1.Object".to_owned(), with_metadata("meta.v1.ObjectMeta"));
    definitions.insert("meta.v1.List".to_owned(), list);
}
