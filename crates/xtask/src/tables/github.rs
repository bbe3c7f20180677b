//! GitHub workflows and actions, from the definitions that GitHub's own parser reads them by.

use anyhow::{Context, Result, bail};
use serde_json::{Map, Value, json};

use super::flatten::Flattener;
use super::graph::{Graph, compile};
use super::render::render;
use super::{entries, items, read_json};
use crate::tools;

const PARSER: &str = "@actions/workflow-parser@0.3.61";

pub(super) fn table() -> Result<String> {
    let folder = tools::npm("tables-github", &[PARSER])?.join("node_modules/@actions/workflow-parser/dist");
    let mut workflow = read_json(&folder.join("workflow-v1.0.min.json"))?["definitions"].take();
    // The parser has another event's name here by mistake.
    workflow["repository-dispatch-string"] = json!({"string": {"constant": "repository_dispatch"}});
    let mut action = read_json(&folder.join("action-v1.0.min.json"))?["definitions"].take();
    describe_what_the_runner_takes(&mut action);

    let mut graph = Graph::default();
    for (root, definitions, top) in [("workflow", workflow, "workflow-root-strict"), ("action", action, "action-root")]
    {
        let converted = entries(&definitions).into_iter().map(|(name, definition)| {
            Ok((name.clone(), json_schema(definition).with_context(|| format!("converting {name}"))?))
        });
        let document = json!({"$ref": format!("#/$defs/{top}"), "$defs": converted.collect::<Result<Map<_, _>>>()?});
        let prefix = format!("{root}.");
        Flattener::new(&mut graph, &document, &prefix, &[]).add_root(root, &document, &compile(&document)?, top)?;
    }
    render(graph)
}

/// The strict definition of an action asks for what only the Marketplace needs, and the loose one names too little.
fn describe_what_the_runner_takes(action: &mut Value) {
    for (loose, strict) in [("action-root", "action-root-strict"), ("input", "input-strict")] {
        let names =
            Vec::from_iter(entries(&action[strict]["mapping"]["properties"]).into_iter().map(|(name, _)| name.clone()));
        for name in names {
            let property = &mut action[loose]["mapping"]["properties"][name];
            if property.is_null() {
                *property = json!("any");
            }
        }
    }
    action["action-root"]["mapping"]["properties"]["runs"] = json!("runs-strict");
    // The runner ignores the case of this value.
    action["using"] = json!({"string": {}});
}

fn json_schema(definition: &Value) -> Result<Value> {
    let has = |keyword: &str| definition.get(keyword).is_some();
    Ok(if has("one-of") {
        json!({"anyOf": Vec::from_iter(items(&definition["one-of"]).iter().map(named))})
    } else if has("allowed-values") {
        json!({"type": "string", "enum": definition["allowed-values"]})
    } else if has("mapping") {
        mapping(&definition["mapping"])
    } else if has("sequence") {
        json!({"type": "array", "items": named(&definition["sequence"]["item-type"])})
    } else if let Some(constant) = definition["string"].get("constant") {
        json!({"type": "string", "enum": [constant]})
    } else if let Some(scalar) = ["string", "boolean", "number", "null"].into_iter().find(|name| has(name)) {
        json!({"type": scalar})
    } else {
        bail!("{definition} is of no known form")
    })
}

fn mapping(definition: &Value) -> Value {
    let properties = entries(&definition["properties"]);
    let required = properties.iter().filter(|(_, property)| property["required"] == true).map(|(name, _)| name);
    let schemas =
        properties.iter().map(|(name, property)| ((*name).clone(), named(property.get("type").unwrap_or(property))));
    json!({
        "type": "object",
        "properties": Map::from_iter(schemas),
        "required": Vec::from_iter(required),
        "additionalProperties": definition.get("loose-value-type").map_or(json!(false), named),
    })
}

/// The schema for the name of a type, which is one of the parser's own or that of a definition.
fn named(name: &Value) -> Value {
    match name.as_str().unwrap_or("any") {
        "any" => json!({}),
        "scalar" => json!({"type": ["string", "number", "boolean", "null"]}),
        "sequence" => json!({"type": "array"}),
        "mapping" => json!({"type": "object"}),
        scalar @ ("string" | "boolean" | "number" | "null") => json!({"type": scalar}),
        defined => json!({"$ref": format!("#/$defs/{defined}")}),
    }
}
