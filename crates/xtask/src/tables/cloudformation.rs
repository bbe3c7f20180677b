//! The properties of every CloudFormation and SAM resource type, from cfn-lint's copies of AWS's schemas.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::flatten::Flattener;
use super::graph::{Graph, compile};
use super::render::render;
use super::{entries, package, read_json};

const CFN_LINT: &str = "1.64.0";

/// Maps of strings that cfn-lint declares as maps of anything.
const STRING_MAPS: [(&str, &str); 2] = [
    ("AWS::CloudFormation::Stack", "/properties/Parameters"),
    ("AWS::Lambda::Function", "/definitions/Environment/properties/Variables"),
];

pub(super) fn table() -> Result<String> {
    let folder = package("cfn-lint", CFN_LINT)?.join("cfnlint/data/schemas");
    let mut graph = Graph::default();
    let mut globals = read_json(&folder.join("other/sam/globals.json"))?;
    for (resource_type, file) in schema_files(&folder.join("providers"))? {
        let mut schema = read_json(&folder.join(format!("resources/{file}.json")))?;
        for (_, pointer) in STRING_MAPS.iter().filter(|(name, _)| *name == resource_type) {
            *schema.pointer_mut(pointer).with_context(|| format!("{resource_type} has no {pointer}"))? =
                json!({"type": "object", "additionalProperties": {"type": "string"}});
        }
        let (namespace, name) = resource_type.rsplit_once("::").context("a resource type has no namespace")?;
        let prefix = format!("{}.", namespace.trim_start_matches("AWS::"));
        Flattener::new(&mut graph, &schema, &prefix, &[]).add_root(
            &resource_type,
            &schema,
            &compile(&schema)?,
            name,
        )?;
        if namespace == "AWS::Serverless" {
            type_globals(&mut globals, name, schema);
        }
    }
    Flattener::new(&mut graph, &globals, "Globals.", &[]).add_root(
        "Globals",
        &globals,
        &compile(&globals)?,
        "Section",
    )?;
    render(graph)
}

/// The schema file of each resource type: that of us-east-1, which gets changes first, or else of any region.
fn schema_files(providers: &Path) -> Result<BTreeMap<String, String>> {
    let mut regions = fs::read_dir(providers)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    regions.retain(|path| path.extension().is_some_and(|extension| extension == "json"));
    regions.sort_by_key(|path| (path.ends_with("us-east-1.json"), path.clone()));
    let mut files = BTreeMap::new();
    for region in regions {
        for (resource_type, file) in entries(&read_json(&region)?) {
            if resource_type.contains("::") {
                files.insert(resource_type.clone(), file.as_str().context("a schema has no file name")?.to_owned());
            }
        }
    }
    Ok(files)
}

/// The schema of `Globals` leaves most properties untyped. SAM copies each into the resource, so it has that type.
fn type_globals(globals: &mut Value, name: &str, mut resource: Value) {
    let Some(Value::Object(section)) = globals.pointer_mut(&format!("/properties/{name}/properties")) else { return };
    for (key, schema) in section.iter_mut().filter(|(key, _)| resource["properties"].get(key).is_some()) {
        *schema = json!({"$ref": format!("#/{name}/properties/{key}")});
    }
    move_references(&mut resource, name);
    globals[name] = resource;
}

fn move_references(schema: &mut Value, under: &str) {
    if let Some(Value::String(reference)) = schema.get_mut("$ref") {
        *reference = reference.replacen('#', &format!("#/{under}"), 1);
    }
    match schema {
        Value::Object(object) => object.values_mut().for_each(|child| move_references(child, under)),
        Value::Array(array) => array.iter_mut().for_each(|child| move_references(child, under)),
        _ => {}
    }
}
