//! Every built-in kind, from the OpenAPI definitions of each release.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use anyhow::{Context, Result, ensure};
use serde_json::{Map, Value, json};

use super::graph::{Flattener, Graph};
use super::render::render;
use super::{entries, items, package, read_json};

/// Versions of kubernetes-validate, and the minor releases of Kubernetes taken from each, oldest first.
const SOURCES: [(&str, RangeInclusive<u32>); 3] = [("1.19.0", 14..=19), ("1.28.0", 20..=24), ("1.37.0", 25..=37)];

const FORMATS: [&str; 6] = ["int32", "int64", "byte", "date-time", "int-or-string", "quantity"];

pub(super) fn table() -> Result<String> {
    let mut definitions = Map::new();
    for (version, minors) in SOURCES {
        let folder = package("kubernetes-validate", version)?.join("kubernetes_validate/kubernetes-json-schema");
        for minor in minors {
            let release = read_json(&folder.join(format!("v1.{minor}.0-local/_definitions.json")))?;
            let found = entries(release.get("$defs").unwrap_or(&release["definitions"]));
            ensure!(!found.is_empty(), "no definitions for Kubernetes 1.{minor}");
            for (name, schema) in found {
                merge(definitions.entry(short_name(name)).or_insert(Value::Null), normalize(schema));
            }
        }
    }
    describe_custom_decoders(&mut definitions);
    add_generic_kinds(&mut definitions);
    let roots = roots(&definitions)?;

    let document = Value::Object(definitions);
    let mut graph = Graph::default();
    let mut flattener = Flattener::new(&mut graph, &document, "", &FORMATS);
    for (root, name) in &roots {
        flattener.add_root(root, &document[name], name)?;
    }
    render(graph)
}

/// `io.k8s.api.core.v1.Pod` is `core.v1.Pod`.
fn short_name(name: &str) -> String {
    let segments: Vec<&str> = name.split('.').collect();
    segments[segments.len().saturating_sub(3)..].join(".")
}

fn reference(name: &str) -> Value {
    json!({"$ref": format!("#/{name}")})
}

/// Shortens references, and removes the `null` type that the package adds to optional fields.
fn normalize(schema: &Value) -> Value {
    if let Some((_, name)) = schema["$ref"].as_str().and_then(|reference| reference.rsplit_once('/')) {
        return reference(&short_name(name));
    }
    let keywords = entries(schema).into_iter().map(|(keyword, value)| {
        let value = match keyword.as_str() {
            "type" if value.is_array() => items(value).iter().filter(|name| *name != "null").cloned().collect(),
            "items" | "additionalProperties" => normalize(value),
            "properties" => entries(value).into_iter().map(|(key, value)| (key.clone(), normalize(value))).collect(),
            _ => value.clone(),
        };
        (keyword.clone(), value)
    });
    keywords.collect()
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
    for (name, schema) in definitions {
        let Some((package, name)) = name.rsplit_once('.') else { continue };
        let props = reference(&format!("{package}.JSONSchemaProps"));
        *schema = match name {
            "IntOrString" => json!({"format": "int-or-string"}),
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
    list["x-kubernetes-group-version-kind"] = json!([{"group": "", "version": "v1", "kind": "List"}]);
    definitions.insert("meta.v1.Object".to_owned(), with_metadata("meta.v1.ObjectMeta"));
    definitions.insert("meta.v1.List".to_owned(), list);
}

/// The definition behind each `apiVersion kind`, and behind `* kind` for its preferred version.
fn roots(definitions: &Map<String, Value>) -> Result<BTreeMap<String, String>> {
    let mut served = Vec::new();
    for (name, schema) in definitions {
        // DeleteOptions and WatchEvent are listed in every group, and are not resources.
        if let [identity] = items(&schema["x-kubernetes-group-version-kind"]) {
            let text = |key: &str| identity[key].as_str().with_context(|| format!("{name} has no {key}"));
            served.push((
                preference(text("group")?, text("version")?),
                text("group")?,
                text("version")?,
                text("kind")?,
                name,
            ));
        }
    }
    served.sort();
    let mut roots = BTreeMap::from([("object".to_owned(), "meta.v1.Object".to_owned())]);
    for (_, group, version, kind, name) in served {
        let slash = if group.is_empty() { "" } else { "/" };
        roots.insert(format!("{group}{slash}{version} {kind}"), name.clone());
        roots.insert(format!("* {kind}"), name.clone());
    }
    Ok(roots)
}

/// Sorts last what is most stable, then newest, then in the core group.
fn preference<'a>(group: &str, version: &'a str) -> (bool, bool, &'a str, bool) {
    (!version.contains("alpha"), !version.contains("beta"), version, group.is_empty())
}
